"""The blicket task, played on a phone, and its replay."""

from playwright.sync_api import expect

from alienminds.collection.studies import create_study, set_state
from tests.browser.player import PHONE, Player, assert_accessible
from tests.browser.test_screens import OUT_OF_VIEW
from tests.support.helpers import exported

VALUES = {"task": "blickets", "problems": "objects=ABCDE blickets=AB AC- * ?ABC", "blickets_needed": 2}


def test_shown_and_chosen_tests_and_ratings_on_a_phone(sqlite, server, new_page):
    create_study(sqlite, "test", "s", VALUES | {"consent": "Our own form.", "questions": []})
    set_state(sqlite, "test", "s", "open")
    player = Player(page := new_page(**PHONE), "touch").enter(server)

    def reach(step):
        page.wait_for_selector(f'#screen[data-step="{step}"]')
        assert page.evaluate(OUT_OF_VIEW) == []

    while not player.step().startswith("check."):
        player.answer()
    player.button("By what the machine does")
    player.button("it stays what it is")
    player.button("Start")
    reach("b1.t1")
    page.get_by_role("button", name="Next").dispatch_event("click")  # Too early, so it does nothing.
    expect(page.locator(".outcome")).to_have_text("It stayed dark.")
    on_the_plate = page.locator(".plate text").all_text_contents()
    player.button("Next")

    reach("b1.c2")
    shown = dict(pair.split("=") for pair in exported(sqlite)["blocks"][0]["shown_as"].split())
    assert on_the_plate == sorted(shown[name] for name in "AC")
    player.button("Test")
    expect(page.locator(".outcome")).to_have_text("Put at least one object on first.")
    for name in "BEAE":
        page.get_by_role("button", name=f"Object {shown[name]}").tap()
    page.reload()
    reach("b1.c2")
    assert page.locator("[aria-pressed=true] text").all_text_contents() == sorted(shown[name] for name in "AB")
    assert_accessible(page)
    player.button("Test")
    expect(page.locator(".lit + .outcome")).to_have_text("It lit up!")
    player.button("Next")

    reach("b1.r2")
    assert page.locator(".tests li").evaluate_all("tiles => tiles.map((tile) => tile.className)") == ["", "went"]
    lines = {name: page.get_by_role("slider", name=f"Object {shown[name]}") for name in "ABC"}
    lines["A"].tap()
    player.button("Submit")
    expect(page.get_by_text("Choose a point on every line first.")).to_be_visible()
    lines["B"].press("End")
    lines["C"].press("Home")
    assert_accessible(page)
    player.button("Submit")
    player.code()
    tables = exported(sqlite)
    trials = [(row["placed"], row["lit_up"], row["chosen"]) for row in tables["trials"]]
    assert trials == [("AC", "0", "0"), ("AB", "1", "1")]
    assert {row["object"]: row["rating"] for row in tables["ratings"]} == {"A": "50", "B": "100", "C": "0"}
