"""Larger networks and devices, from consent to what is stored."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import PHONE, QUICK_START, Player, assert_accessible
from tests.support.helpers import exported, open_study

PUZZLE = {"trials": 0, "blocks": 2}
DEVICE = {"trials": 0, "blocks": 1, "zapped_trials": 3}
SHORTENED = {"four-aliens": {"blocks": 1, "trials": 2, "zapped_trials": 2}, "puzzles": PUZZLE, "devices": DEVICE}
LABELS = {(False, "1"): "On", (False, "0"): "Off", (True, "1"): "Fixed on", (True, "0"): "Fixed off"}
FIVE = {"nodes": 5, "blocks": 1, "trials": 1, "zapped_trials": 1}


def start(database, server, page, preset, by="mouse", **settings):
    open_study(database, preset, **settings)
    return Player(page, by).enter(server)


def as_shown(row):
    """A stored trial, as its balloons or labels read."""
    return [
        value if key.startswith("word_") else LABELS[key[-1].upper() in row["zapped"], value]
        for key, value in row.items()
        if key.startswith(("word_", "state_"))
    ]


def made_test(row):
    fixed = [node + "=0" * (row.get(f"state_{node.lower()}") == "0") for node in row["zapped"].split()]
    return " ".join(fixed) or "none"


def trials_seen(player):
    return {name: seen for name, seen in player.saw.items() if ".t" in name}


def assert_stored(database, player, person=0):
    """Every trial is stored as it was seen, and every test, answer and rating as it was given."""
    tables = exported(database)
    participant = tables["participants"][person]
    assert participant["status"] == "finished"
    trials, blocks = (
        [row for row in tables[name] if row["participant"] == participant["participant"]]
        for name in ("trials", "blocks")
    )
    assert {f"b{row['block']}.t{row['trial']}": as_shown(row) for row in trials} == trials_seen(player)
    stored = {}
    for row in trials:
        after = f"b{row['block']}.after{row['trial']}"
        stored[f"b{row['block']}.zap{row['trial']}"] = made_test(row)
        stored |= {after: row["response"], f"{after}.confidence": row.get("confidence")}
    for row in blocks:
        for which in ("first", "final"):
            name = f"b{row['block']}.{which}"
            stored |= {name: row[f"{which}_answer"], f"{name}.confidence": row.get(f"{which}_confidence")}
    assert player.did and player.did.items() <= stored.items()
    assert {row["input"] for row in trials} == {player.by}
    return trials


@pytest.mark.parametrize("preset", SHORTENED)
def test_each_preset_by_touch_on_a_phone_with_every_screen_accessible(sqlite, server, new_page, preset):
    page = new_page(**PHONE)
    player = start(sqlite, server, page, preset, "touch", **SHORTENED[preset])
    expect(page.get_by_role("button", name="Instructions")).to_be_visible()
    expect(page.get_by_role("button", name="All networks")).to_have_count(int(preset == "devices"))
    player.play(before_each=lambda _: assert_accessible(page))
    assert_stored(sqlite, player)


@pytest.mark.parametrize("preset", ["puzzles", "devices"])
def test_by_keyboard_alone_with_the_lights_spoken(sqlite, server, page, preset):
    player = start(sqlite, server, page, preset, "keyboard", **SHORTENED[preset]).play(until="b1.t1")
    spoken = " ".join(f"Light {light}: {label}." for light, label in zip("ABCD", player.balloons(), strict=False))
    expect(page.locator("[aria-live]")).to_contain_text(spoken)
    assert_stored(sqlite, player.play())


def test_five_aliens_take_all_ten_arrows_and_refuse_a_loop(sqlite, server, new_page):
    page = new_page(**PHONE)
    player = start(sqlite, server, page, "four-aliens", "touch", **FIVE).play(until="b1.first")
    player.draw("A>B", "B>D", "D>E", "E>A")
    expect(page.locator("main .hint")).to_contain_text("would make a loop: E → A → B → D → E.")
    assert player.drawn() == ["A>B", "B>D", "D>E"]
    player.did["b1.first"] = "A>B A>C A>D A>E B>C B>D B>E C>D C>E D>E"
    player.give(player.did["b1.first"])
    player.play(before_each=lambda _: assert_accessible(page))
    assert len(as_shown(assert_stored(sqlite, player)[0])) == 5


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("four-aliens", {"nodes": 2, "answer": "grid", "answers": "after_each", "confidence": True}),
        ("four-aliens", {"networks": ["A>B C>D", "none", "D>A"], "answer": "pick", "zapped_trials": 0}),
        ("devices", {"nodes": 5, "problems": "", "history": True, "zap": "once", "answers": "before_and_after"}),
    ],
)
def test_other_combinations_of_settings(sqlite, server, page, preset, settings):
    player = start(sqlite, server, page, preset, **{"blocks": 1, "trials": 2, "zapped_trials": 2} | settings)
    assert_stored(sqlite, player.play())


def test_with_no_history_a_drawing_starts_from_the_last_one_of_its_block(sqlite, server, page):
    player = start(sqlite, server, page, "devices", trials=0, blocks=2, zapped_trials=2, **QUICK_START)
    player.play(until="b1.after1", before_each=lambda _: expect(page.get_by_role("table")).to_have_count(0))
    page.get_by_role("button", name="Light C").drag_to(page.get_by_role("button", name="Light A"), steps=4)
    player.button("Submit")
    player.play(until="b1.t2")
    expect(page.get_by_role("table")).to_have_count(0)
    player.play(until="b1.final")
    page.reload()
    assert (player.step(), player.drawn()) == ("b1.final", ["C>A"])
    player.button("Submit")

    player.play(until="b2.after1")
    assert player.drawn() == []
    player.button("Submit")
    expect(page.locator("main .hint")).to_contain_text("or press “No arrows”")
    player.button("No arrows")
    player.button("Submit")
    player.play(until="b2.final").button("Submit")
    player.step()
    expect(page.locator("main figure").first).to_contain_text("No arrows")
    player.play()
    assert [row["response"] for row in exported(sqlite)["trials"]] == ["C>A", "C>A", "none", "none"]
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.endsWith(':answer'))") == []


def test_a_drawing_must_lead_to_one_of_the_listed_networks(sqlite, server, page):
    networks = ["A>B B>C C>D", "B>A B>C"]
    player = start(sqlite, server, page, "four-aliens", networks=networks, blocks=1, trials=1, zapped_trials=0)
    player.play(until="b1.final").draw("C>D", "B>A")
    expect(page.locator("main .hint")).to_contain_text("None of the possible networks has that arrow")
    player.button("Submit")
    expect(page.locator("main .hint")).to_contain_text("It needs more arrows")
    expect(page.get_by_role("button", name="No arrows")).to_have_count(0)
    player.give(networks[0])
    player.play()
    assert exported(sqlite)["blocks"][0]["final_answer"] == networks[0]


def test_a_puzzle_keeps_its_candidates_in_view_and_takes_a_confidence_of_zero(sqlite, server, page):
    player = start(sqlite, server, page, "puzzles", trials=0, blocks=1, problems=["A>B B>C | B>A C>D"], **QUICK_START)
    for step in ("b1.zap1", "b1.t1"):
        player.play(until=step)
        shown = page.locator(".candidates .tile .unseen").all_text_contents()
        assert sorted(map(str.strip, shown)) == [player.in_words("A>B B>C"), player.in_words("B>A C>D")]
    player.play(until="b1.final.confidence").button("Submit")
    expect(page.locator("main")).to_contain_text("Choose a point on the line first")
    expect(page.locator(".own")).to_contain_text(player.in_words(player.did["b1.final"]))
    page.get_by_role("slider").press("Home")
    player.button("Submit")
    player.play()
    assert exported(sqlite)["blocks"][0]["final_confidence"] == "0"


def test_a_yoked_participant_sees_the_tests_and_outcomes_of_the_first(sqlite, server, new_page):
    first = start(sqlite, server, new_page(), "devices-yoked", **DEVICE | {"blocks": 2}).play()
    second = Player(page := new_page(**PHONE), "touch", seed=1).enter(server)
    steps = []
    second.play(until="b1.t1", before_each=steps.append)
    expect(page.locator("main")).to_contain_text("An earlier participant chose this")
    assert_accessible(page)
    second.play(before_each=steps.append)
    assert "guide.yoked" in steps
    assert [name for name in steps if "zap" in name] == ["check.zapped"]
    assert trials_seen(second) == trials_seen(first)
    own, watched = assert_stored(sqlite, first), assert_stored(sqlite, second, 1)
    assert [*map(made_test, watched)] == [*map(made_test, own)]
    assert [row["condition"] for row in exported(sqlite)["participants"]] == ["active", "yoked"]
