"""Each kind of task from consent to code, against real gunicorn."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.player import COMMENT, PHONE, QUICK_START, Player, assert_accessible
from tests.support.helpers import exported, open_study, sql, words_of

KINDS = {"exp1": {}, "exp2": {"zapped_trials": 2}, "exp3": {"zapped_trials": 2}, "exp2-free10": {"zapped_trials": 2}}


def assert_export_matches(tables, player):
    trials = {f"b{row['block']}.t{row['trial']}": row for row in tables["trials"]}
    assert {name: words_of(row) for name, row in trials.items()} == {
        name: words for name, words in player.saw.items() if isinstance(words, list)
    }
    clicks = {name: row["response"] for name, row in trials.items() if row["response"]}
    clicks |= {
        f"b{r['block']}.{w}": r[f"{w}_answer"]
        for r in tables["blocks"]
        for w in ("first", "final")
        if f"{w}_answer" in r
    }
    clicks |= {f"b{r['block']}.zap{r['trial']}": r["alien"] for r in tables["zaps"] if r["chosen"] == "1"}
    assert clicks == player.did
    assert {row["input"] for row in trials.values()} == {player.by}
    assert all(float(row["rt_ms"]) > 0 for row in trials.values())
    return trials


@pytest.mark.parametrize("preset", KINDS)
def test_a_visit_with_a_reload_and_a_dropped_connection(sqlite, server, new_page, preset):
    open_study(sqlite, preset, **KINDS[preset])
    page = new_page(reduced_motion="no-preference")
    player = Player(page).consent(f"{server.url}/s/s").play(until="b1.t2")
    before = player.balloons()
    page.reload()
    assert (player.step(), player.balloons()) == ("b1.t2", before)

    player.play(until="b2.t1")
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    player.answer()
    assert player.step() == "b2.t2"
    expect(page.get_by_role("status")).to_contain_text("Reconnecting")
    page.context.set_offline(False)
    player.play()

    assert sql(sqlite, "SELECT code, status FROM participants") == [(player.code(), "finished")]
    tables = exported(sqlite)
    trials = assert_export_matches(tables, player)
    assert {name: row["presentations"] for name, row in trials.items() if row["presentations"] != "1"} == {"b1.t2": "2"}
    assert len(trials) == (6 if preset == "exp1" else 10)
    ((survey,),) = sql(sqlite, "SELECT answer FROM responses WHERE step = 'survey'")
    assert json.loads(survey) == {"age": 34, "gender": "Non-binary", "comments": COMMENT}
    expected = {"window_width": "1280", "page_loads": "2"}
    assert expected.items() <= tables["participants"][0].items()
    assert tables["participants"][0]["total_focus_losses"] == "0"
    for block in tables["blocks"]:
        if feedback := player.saw.get(f"b{block['block']}.feedback"):
            assert ("That is right" in feedback) == (block["final_answer"] == block["true_network"])
            assert all(f"{link[2]} reads {link[0]}" in feedback for link in block["true_network"].split())


@pytest.mark.parametrize("preset", ["exp1", "exp2", "exp3"])
def test_by_touch_on_a_phone_with_every_screen_accessible(sqlite, server, new_page, preset):
    open_study(sqlite, preset, blocks=1, trials=1, **({} if preset == "exp1" else {"zapped_trials": 1}))
    page = new_page(**PHONE)
    page.goto(f"{server.url}/s/s")
    assert_accessible(page)
    player = Player(page, "touch").consent()
    for tool in ["Instructions", "Withdraw"] + ["All networks"] * (preset == "exp2"):
        page.get_by_role("button", name=tool).tap()
        assert_accessible(page)
        page.keyboard.press("Escape")
    player.play(before_each=lambda _: assert_accessible(page))
    assert_accessible(page)
    assert_export_matches(exported(sqlite), player)


@pytest.mark.parametrize("preset", ["exp1", "exp2", "exp3"])
def test_by_keyboard_alone_with_the_words_spoken(sqlite, server, page, preset):
    open_study(sqlite, preset, blocks=1, trials=2, **({} if preset == "exp1" else {"zapped_trials": 1}))
    player = Player(page, "keyboard").consent(f"{server.url}/s/s").play(until="b1.t2")
    a, b, c = player.balloons()
    expect(page.locator("[aria-live]")).to_contain_text(f"A thinks {a}. B thinks {b}. C thinks {c}.")
    player.play()
    assert_export_matches(exported(sqlite), player)


def test_the_pretest_explains_a_mistake_and_offers_the_instructions(sqlite, server, page):
    open_study(sqlite, pretest_tries=2)
    player = Player(page).consent(f"{server.url}/s/s?PROLIFIC_PID=p1").play(until="check.direction")
    player.button("A reads the mind of B")
    expect(page.locator("main")).to_contain_text("It starts at the thinker")
    assert_accessible(page)
    player.button("Read the instructions again")
    expect(page.get_by_role("dialog")).to_contain_text("Arrows follow the thought")
    page.keyboard.press("Escape")
    player.answer()
    assert player.step() == "check.copying"
    player.button("On every trial")
    expect(page.locator("h1")).to_have_text("The study ends here")
    assert exported(sqlite)["participants"][0]["status"] == "screened_out"


def test_drawing_by_dragging_allows_only_the_18(sqlite, server, page):
    open_study(sqlite, "exp2", trials=1, **QUICK_START)
    player = Player(page).enter(server).play(until="b1.first")
    alien = {name: page.get_by_role("button", name=f"Alien {name}") for name in "ABC"}
    player.button("Submit")
    expect(page.locator("main")).to_contain_text("Draw at least one arrow")
    for thinker, reader in ["AB", "BA", "AC", "BC"]:
        alien[thinker].drag_to(alien[reader], steps=4)
    expect(page.locator("main")).to_contain_text("at most two arrows")
    expect(page.locator(".links button")).to_have_text(["C reads A", "A reads B"])
    player.button("Remove: C reads A")
    player.button("Submit")
    player.play(until="b1.t2")
    assert exported(sqlite)["blocks"][0]["first_answer"] == "B>A"


def test_response_time_runs_from_the_stimulus_and_not_from_the_gap(sqlite, server, page):
    open_study(sqlite, blocks=1, trials=2, gap_ms=1000, **QUICK_START)
    player = Player(page).enter(server).play(until="b1.t1")
    page.evaluate("""() => {
      const balloon = document.querySelector('.balloon');
      new MutationObserver(() => { if (balloon.textContent) window.shown = performance.now() })
        .observe(balloon, {childList: true});
      addEventListener('keydown', (event) => { window.pressed = event.timeStamp });
      Date.now = () => 0;
    }""")
    player.answer()
    assert player.balloons() == ["", "", ""]
    page.keyboard.press("1")  # In the gap, so it answers nothing.
    player.step()
    page.keyboard.press("2")
    measured = page.evaluate("pressed - shown")
    player.play()
    row = exported(sqlite)["trials"][1]
    assert row["response"] == "A>B C>B"
    assert measured - 1 <= float(row["rt_ms"]) < measured + 500


def test_each_preset_starts_from_the_printed_page(sqlite, server, page):
    for preset in ["exp1", "exp1-lab", "exp2", "exp2-lab", "exp3", "exp2-free10", "exp2-free25"]:
        page.goto(server.links["Try the experiments"])
        page.get_by_role("link", name=f"Play {preset}", exact=True).click()
        assert Player(page).consent().step() == "guide.meet"
    assert sql(sqlite, "SELECT data, count(*) FROM participants GROUP BY data") == [("preview", 7)]
    page.goto(server.links["Try the experiments"])
    assert_accessible(page)
