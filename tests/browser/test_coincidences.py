"""Both coincidence tasks, played on a phone."""

import pytest
from playwright.sync_api import expect

from alienminds.collection.studies import create_study, set_state
from tests.browser.player import PHONE, Player, assert_accessible
from tests.browser.test_screens import OUT_OF_VIEW
from tests.support.helpers import exported

COUNTS = {"task": "counts", "story": "genetics", "problems": "63 of 100"}
BIRTHDAYS = {"task": "birthdays", "problems": "30 Dec, 2 Jan, 3 Jan, 1 Mar, 1 Mar, 9 May"}


@pytest.mark.parametrize(
    ("values", "right", "seen"),
    [(COUNTS, "About 50", "63 of 100 young rats were male"), (BIRTHDAYS, "one person’s birthday", "December 30")],
    ids=["counts", "birthdays"],
)
def test_a_problem_is_rated_on_a_phone(sqlite, server, new_page, values, right, seen):
    create_study(sqlite, "test", "s", values | {"consent": "Our own form.", "questions": []})
    set_state(sqlite, "test", "s", "open")
    player = Player(page := new_page(**PHONE), "touch").enter(server)
    while not player.step().startswith("check."):
        player.answer()
    player.button(right)
    player.play(until="b1.rating")
    expect(page.locator("figure")).to_contain_text(seen)
    assert page.locator(".hit").count() == (63 if values is COUNTS else 0)
    assert page.evaluate(OUT_OF_VIEW) == []
    assert_accessible(page)
    player.play().code()
    assert [row["rating"] for row in exported(sqlite)["blocks"]] == [player.did["b1.rating"]]
