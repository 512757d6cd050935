"""Every task in Firefox and WebKit. Each kind of screen is answered in the browser, and a bot answers the repeats."""

import numpy as np
import pytest

from alienminds.collection.studies import create_study, set_state
from alienminds.simulation.direct import respond
from alienminds.simulation.remote import Server
from alienminds.studies.presets import PRESETS
from alienminds.studies.settings import parse_settings
from tests.browser.conftest import fork_server  # noqa: F401
from tests.other_browsers import drivers
from tests.other_browsers.monkey import Monkey, until
from tests.support.helpers import sql


def screens_of(preset):
    condition = next(iter(parse_settings({"preset": preset}).conditions.values()))
    looks = [getattr(condition.task, key, None) for key in ("name", "mechanism", "answer", "tests", "theme")]
    return frozenset(step.kind for step in condition.script.steps), *looks


ONE_PRESET_OF_EACH_KIND = sorted({screens_of(preset): preset for preset in reversed(list(PRESETS))}.values())


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def browser(request, tmp_path_factory):
    with getattr(drivers, request.param)(tmp_path_factory.mktemp(request.param)) as running:
        yield running


@pytest.mark.parametrize("preset", ONE_PRESET_OF_EACH_KIND)
def test_a_visit_is_played_to_its_code(sqlite, server, browser, preset, tmp_path):
    """Each screen's picture is left in the test's folder, for whoever wants to look."""
    study = create_study(sqlite, "test", "s", {"preset": preset, "consent": "Our own form."})
    set_state(sqlite, "test", "s", "open")
    monkey, remote = Monkey(browser), Server(server.url, 1)
    browser.go(f"{server.url}/s/s")
    assert until(lambda: browser.evaluate("!document.querySelector('form button').disabled"))
    monkey.press("document.querySelector('form button')")
    [(token, name)] = until(lambda: sql(sqlite, "SELECT token, condition FROM participants"))
    assert monkey.state()["step"]
    run, condition = f"{server.url}/run/{token}", study.settings.conditions[name]
    bot = condition.learner("random", {})(np.random.default_rng(0))

    played = {"check"}  # The pretest has the controls of the real screens, and random answers would fail it.
    while steps := remote.post(f"/run/{token}/responses", {"responses": []})["steps"]:
        bots_response = respond(bot, condition.script, view := steps[0])  # A bot must see every step.
        if view["kind"] in played:
            remote.post(f"/run/{token}/responses", {"responses": [bots_response.model_dump()]})
            continue
        browser.go(run)
        assert monkey.state()["step"] == view["step"]
        (tmp_path / f"{type(browser).__name__}-{preset}-{view['kind']}.png").write_bytes(browser.screenshot())
        monkey.answer(view["step"])
        stored = "SELECT input FROM responses WHERE step = :step"
        assert until(lambda: sql(sqlite, stored, step=view["step"])) == [("mouse",)]  # noqa: B023
        played.add(view["kind"])
    browser.go(run)
    assert monkey.state()["ended"]
    assert browser.evaluate("document.querySelector('.code').textContent")
    assert sql(sqlite, "SELECT detail FROM events WHERE kind = 'error'") == []
