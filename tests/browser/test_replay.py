"""The replay of a block fits a laptop's screen."""

import pytest

from alienminds.collection.studies import create_study
from alienminds.simulation.simulate import simulate
from tests.browser.test_dashboard import sign_in
from tests.support.helpers import sql


@pytest.mark.parametrize(("preset", "last"), [("exp1", "Log odds"), ("devices", "Test RT (ms)")])
def test_every_column_of_the_trials_is_in_view(sqlite, server, new_page, preset, last):
    create_study(sqlite, "test", "s", {"preset": preset})
    simulate(sqlite, "s", 1, "random", {}, seed=0)
    sql(sqlite, "UPDATE responses SET rt_ms = 12345")
    sign_in(page := new_page(viewport={"width": 1280, "height": 720}), server)
    page.goto(f"{server.url}/admin/studies/s/participants/1/blocks/1")
    trials = page.get_by_role("region", name="Trials", exact=True)
    assert last in trials.get_by_role("columnheader").all_inner_texts()
    assert trials.evaluate("region => region.scrollWidth <= region.clientWidth")
