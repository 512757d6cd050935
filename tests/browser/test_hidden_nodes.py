"""A device with a hidden light, on a phone."""

from playwright.sync_api import expect

from tests.browser.player import PHONE, Player, assert_accessible
from tests.browser.test_ratings import open_rating_study
from tests.plugins.tables.test_device import HIDDEN_CAUSE
from tests.support.helpers import exported


def test_a_hidden_light_is_never_shown_or_offered(sqlite, server, new_page):
    open_rating_study(sqlite, **HIDDEN_CAUSE | {"blocks": 1, "trials": 0, "zapped_trials": 1, "answers": "at_end"})
    page = new_page(**PHONE)
    player, main = Player(page, "touch").enter(server), page.locator("main")
    player.play(until="guide.slips")
    expect(main).to_contain_text("C is hidden. It is never seen or set")
    player.play(until="check.direction").button("A affects B")
    page.wait_for_selector("#screen[data-step='check.pick']")
    player.button("B affects A")
    page.wait_for_selector("#screen[data-step='check.zap']")
    for name in ("Light A", "Light B", "Light B", "Run the test", "It stays on", "Start"):
        player.button(name)
    page.wait_for_selector("#screen[data-step='b1.zap1']")
    assert [button.get_attribute("value") for button in main.locator(".targets button").all()] == ["A", "B"]
    player.button("Light A")
    player.button("Run the test")
    expect(main.locator("tbody td")).to_have_count(3)
    shown = player.balloons()
    assert (shown[0], shown[2], main.locator("tbody td").last.text_content()) == ("Fixed on", "Hidden", "?Hidden")
    assert_accessible(page)
    player.button("Next")
    page.wait_for_selector("#screen[data-step='b1.final']")
    player.button("C affects A. C affects B")
    page.wait_for_selector("#screen[data-step='b1.feedback']")
    tables = exported(sqlite)
    assert [tables["trials"][0][f"state_{x}"] for x in "abc"] == ["1", "1" if shown[1] == "On" else "0", ""]
    assert tables["blocks"][0]["final_answer"] == "C>A C>B"
