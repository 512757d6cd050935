"""What a screen shows, and that it is in view."""

import pytest
from playwright.sync_api import expect

from alienminds.collection.studies import set_state
from tests.browser.player import QUICK_START, Player, assert_accessible, counting
from tests.browser.test_answers import DEVICE
from tests.browser.test_networks import start
from tests.browser.test_ratings import open_rating_study
from tests.support.helpers import open_study, sql

WINDOWS = [(375, 667), (740, 320), (1366, 650)]
# The presets that are left out differ from these in length or wording alone.
SHORTENED = {
    "exp1": {"blocks": 1, "trials": 1},
    "exp2": {"blocks": 1},
    "exp3": {"blocks": 1},
    "four-aliens": {"blocks": 1, "zapped_trials": 3},
    "puzzles": {"blocks": 1},
    "devices": {"blocks": 1, "zapped_trials": 2},
    "buehner-generative": {"problems": [[1, 0, 0, 1]]},
    "delta-p-zero": {"problems": [[4, 4, 4, 4]]},
    "rates": {"problems": [[100, 50, 1, 1]]},
}
OUT_OF_VIEW = """async () => {
  await new Promise(requestAnimationFrame);
  await Promise.all(document.querySelector('main').getAnimations({subtree: true}).map((one) => one.finished));
  const wanted = 'h1, .notice, .stage, .groups, .tile, input, button:not(.link), tbody tr:nth-last-child(-n + 10)';
  return [...document.querySelector('main').querySelectorAll(wanted)].filter((part) => {
    const box = part.getBoundingClientRect();
    const listed = part.closest('table')?.parentElement.getBoundingClientRect();
    const clipped = listed && (box.top < listed.top + box.height / 2 || box.bottom > listed.bottom + 1);
    return clipped || box.top < 0 || box.left < 0 || box.bottom > innerHeight + 1 || box.right > innerWidth;
  }).map((part) => part.textContent || part.className);
}"""


def out_of_view(page):
    found = {}
    for width, height in sorted(WINDOWS, key=lambda size: size[0] != page.viewport_size["width"]):  # One resize less.
        page.set_viewport_size({"width": width, "height": height})
        if parts := page.evaluate(OUT_OF_VIEW):
            found[width] = parts
    return found


@pytest.mark.parametrize("preset", SHORTENED)
def test_the_newest_evidence_the_question_and_the_button_are_in_view_together(sqlite, server, page, preset):
    quicker = {} if preset == "rates" else {"gap_ms": 100}
    if "blocks" in SHORTENED[preset]:
        quicker["instruction_pages"] = QUICK_START["instruction_pages"]
    open_rating_study(sqlite, preset, **SHORTENED[preset], **quicker)
    found = {}

    def look(step):
        if not step.startswith(("guide.", "survey")) and (parts := out_of_view(page)):
            found[step] = parts

    Player(page).enter(server).play(before_each=look)
    assert found == {}


@pytest.mark.parametrize("preset", ["exp1", "exp2", "exp3"])
def test_the_first_trial_needs_under_100_kb(sqlite, server, page, preset):
    sizes, _ = counting(page)
    open_study(sqlite, preset, trials=10)
    Player(page).consent(f"{server.url}/s/s").play(until="b1.t1")
    assert 50_000 < sum(sizes) < 100_000


def test_each_wrong_answer_in_the_pretest_shows_the_tries_left(sqlite, server, page):
    open_study(sqlite, pretest_tries=3, prolific_screened_out_code="OUT123")
    player = Player(page).consent(f"{server.url}/s/s?PROLIFIC_PID=p1").play(until="check.direction")
    expect(page.locator(".count")).to_contain_text("Tries left: 3")
    for told in ["Tries left: 2", "This is your last try"]:
        player.button("A reads the mind of B")
        expect(page.locator("#verdict")).to_contain_text(told)
        assert (player.step(), out_of_view(page)) == ("check.direction", {})
    player.button("A reads the mind of B")
    expect(page.locator("main")).to_contain_text("go back to Prolific with the button below, or enter this code")
    expect(page.locator("main")).not_to_contain_text("completion")
    assert player.code() == "OUT123"
    assert page.get_by_role("link", name="Return to Prolific").get_attribute("href").endswith("cc=OUT123")


def test_someone_who_withdraws_is_told_what_to_do_next(sqlite, server, page):
    open_study(sqlite)
    Player(page).consent(f"{server.url}/s/s?PROLIFIC_PID=p1").step()
    address = page.url
    page.goto("about:blank")
    page.goto(f"{address}#withdraw")
    page.get_by_role("button", name="Erase my data").click()
    expect(page.locator("main")).to_contain_text("go back to Prolific and return your submission")
    way_back = page.get_by_role("link", name="Return to Prolific")
    expect(way_back).to_have_attribute("href", "https://app.prolific.com/submissions")
    assert page.url == address
    assert_accessible(page)


def test_someone_stopped_by_closing_sees_their_code(sqlite, server, page):
    player = start(sqlite, server, page, "exp1", **QUICK_START).play(until="b1.t1")
    set_state(sqlite, "test", "s", "closed")
    player.play()
    expect(page.locator("h1")).to_have_text("This study has closed")
    assert sql(sqlite, "SELECT code FROM participants") == [(player.code(),)]


@pytest.mark.parametrize("answer", ["draw", "pick"])
def test_the_result_of_a_test_stays_in_view_while_answering(sqlite, server, page, answer):
    player = start(sqlite, server, page, "devices", answer=answer, **DEVICE, **QUICK_START).play(until="b1.t2")
    result = player.balloons()
    player.play(until="b1.final")
    if answer == "draw":
        assert player.balloons() == result
    else:
        assert page.locator("tbody .pilot").all_inner_texts() == [label.split()[-1].title() for label in result]
        expect(page.get_by_role("heading", name="The last trial")).to_be_visible()


def test_a_mineral_keeps_its_colour_and_its_times_are_rounded(sqlite, server, page):
    open_rating_study(sqlite, "rates", problems=[[5, 2, 1 / 3, 1234.5678]] * 2, pretest_questions=[])
    player, seen = Player(page).enter(server), []
    for block in (1, 2):
        colours = set()
        for step in ("start", "rating"):
            player.play(until=f"b{block}.{step}")
            colours |= {*page.locator("main .tinted").evaluate_all("all => all.map((x) => getComputedStyle(x).fill)")}
        seen += colours
    assert len(seen) == len(set(seen)) == 2
    assert [text.split()[-1] for text in page.locator(".groups p").all_inner_texts()] == ["0.33", "1234.57"]


@pytest.mark.parametrize(("background", "lights"), [(0, ["Fixed on", "Off", "Off"]), (0.2, ["On", "Off", "On"])])
def test_the_instructions_picture_only_what_a_device_can_do(sqlite, server, page, background, lights):
    player = start(sqlite, server, page, "devices", background=background, **DEVICE)
    assert (player.step(), player.balloons()) == ("guide.meet", lights)


@pytest.mark.parametrize("preset", ["puzzles", "four-aliens"])
def test_each_block_has_as_many_nodes_as_its_problem(sqlite, server, page, preset):
    problems = ["A>B | B>A", "A>B B>C | A>B A>C", "A>B B>C C>D | A>B A>C A>D"]
    settings = {"problems": problems, "blocks": 3, "trials": 1, "zapped_trials": 1, "answer": "pick", "feedback": True}
    player, seen = start(sqlite, server, page, preset, **settings), {}

    def count(step):
        if step[0] == "b":
            drawn = page.locator("main .scene").evaluate_all("all => all.map((x) => x.querySelectorAll('text').length)")
            seen.setdefault(step[:2], set()).update(drawn)

    player.play(before_each=count)
    assert sorted(map(sorted, seen.values())) == [[2], [3], [4]]
    assert sql(sqlite, "SELECT status FROM participants") == [("finished",)]
