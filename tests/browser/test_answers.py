"""What is stored is what the person meant, and what the screen showed."""

import json

import pytest
from playwright.sync_api import expect

from alienminds.typed_numbers import NUMBER_RULE, NotANumber, read_number
from tests.browser import test_networks
from tests.browser.player import PHONE, QUICK_START, Finger, Player, assert_accessible, middle
from tests.browser.test_faults import BLOCK_STORAGE, SAVES, stored
from tests.browser.test_ratings import open_rating_study
from tests.support.helpers import exported, open_study, sql

DEVICE = {"trials": 0, "blocks": 1, "zapped_trials": 2}
SHORT = {"blocks": 1, "trials": 1, "zapped_trials": 1}
# Too low for any screen, so that the page scrolls.
SCROLLING_PHONE = PHONE | {"viewport": {"width": 360, "height": 200}}


def start(database, server, page, preset, by="mouse", **settings):
    return test_networks.start(database, server, page, preset, by, **QUICK_START | settings)


def start_rating(database, server, page, by="mouse"):
    open_rating_study(database, "rates", problems=[[5, 2, 1, 1]], pretest_questions=[])
    return Player(page, by).enter(server).play(until="b1.rating")


def answer_to(database, step):
    ((answer,),) = sql(database, "SELECT answer FROM responses WHERE step = :step", step=step)
    return json.loads(str(answer))


def test_a_screen_that_was_answered_offline_cannot_be_changed(sqlite, server, page):
    player = start(sqlite, server, page, "devices", **DEVICE)

    def meddle(step, answer, target):
        player.play(until=step)
        stored(page, sqlite, step)
        point = middle(target)
        page.route(SAVES, lambda route: route.abort())
        answer()
        expect(page.locator("#status")).to_contain_text("Reconnecting")
        shown = page.locator("main").inner_html()
        page.mouse.click(*point)
        for key in ["9", "Shift+Tab", "Space", "Shift+Tab", "Enter", "Escape"]:
            page.keyboard.press(key)
        assert page.locator("main").inner_html() == shown
        values = page.locator("main input").evaluate_all("all => all.map((input) => input.value)")
        page.unroute(SAVES)
        return values

    meddle("b1.zap1", lambda: player.test("A"), page.get_by_role("button", name="Light B"))
    meddle("b1.final", lambda: player.give("A>B"), page.get_by_role("button", name="Light C"))
    assert meddle("survey", player.answer, page.get_by_label("How old")) == ["34"]
    player.code()
    assert [answer_to(sqlite, step) for step in ("b1.zap1", "b1.final")] == ["A", "A>B"]
    assert answer_to(sqlite, "survey")["age"] == 34


def test_a_run_of_trials_keeps_the_focus_through_a_wait(sqlite, server, page):
    player = start(sqlite, server, page, "exp1", "keyboard", blocks=1, trials=5).play(until="b1.t1")
    stored(page, sqlite, "b1.t1")
    page.route(SAVES, lambda route: route.abort())
    player.play(until="b1.t3").button("The middle alien")
    expect(page.locator("main")).to_have_attribute("inert", "")
    page.unroute(SAVES)
    assert player.step() == "b1.t4"
    expect(page.get_by_role("button", name="The middle alien")).to_be_focused()


def test_a_slider_follows_taps_and_slides_but_not_scrolls(sqlite, server, new_page):
    page = new_page(**PHONE)
    player, finger = start_rating(sqlite, server, page, "touch"), Finger(page)
    page.set_viewport_size(SCROLLING_PHONE["viewport"])
    slider, shown = page.get_by_role("slider"), page.locator("main output")

    def at(value):
        slider.evaluate("slider => slider.scrollIntoView({block: 'center'})")
        box, handle = slider.bounding_box(), 1.8 * 16
        return box["x"] + handle / 2 + (box["width"] - handle) * value / 100, box["y"] + box["height"] / 2

    def scroll_from(value):
        x, y = at(value)
        before = page.evaluate("scrollY")
        finger.swipe((x, y), (x - 6, y + 60))
        assert page.evaluate("scrollY") < before

    scroll_from(38)
    expect(slider).to_have_attribute("aria-valuetext", "No rating yet")
    finger.tap(at(50))
    expect(shown).to_have_text("50")
    finger.swipe(at(50), at(20))
    expect(shown).to_have_text("20")
    finger.tap(at(90))
    expect(shown).to_have_text("90")
    for value in (38, 90):
        scroll_from(value)
        expect(slider).to_have_value("90")
    slider.press("ArrowLeft")
    expect(shown).to_have_text("89")
    player.button("Submit")
    player.play()
    assert answer_to(sqlite, "b1.rating") == 89


def test_a_scroll_from_an_alien_draws_nothing_and_a_drag_does(sqlite, server, new_page):
    page = new_page(**PHONE)
    player, finger = start(sqlite, server, page, "four-aliens", "touch", **SHORT).play(until="b1.first"), Finger(page)

    def at(alien):
        return middle(page.get_by_role("button", name=f"Alien {alien}"))

    finger.swipe(at("C"), at("B"))  # Straight up, on a page with nowhere to scroll.
    assert player.drawn() == ["C>B"]
    page.set_viewport_size({"width": 360, "height": 481})
    page.wait_for_function("() => document.documentElement.scrollHeight > innerHeight")
    finger.swipe(at("A"), at("B"))
    finger.swipe(at("D"), at("A"))
    assert page.evaluate("scrollY") > 0
    assert player.drawn() == ["A>B", "C>B"]


def test_a_drag_may_curve_outside_the_picture(sqlite, server, page):
    player = start(sqlite, server, page, "exp2", **SHORT).play(until="b1.first")
    a, c = (middle(page.get_by_role("button", name=f"Alien {alien}")) for alien in "AC")
    for end, drawn in [((c[0], 5), []), (c, ["A>C"])]:
        page.mouse.move(*a)
        page.mouse.down()
        page.mouse.move((a[0] + c[0]) / 2, 5, steps=4)
        page.mouse.move(*end, steps=4)
        page.mouse.up()
        assert player.drawn() == drawn


def test_typed_numbers_are_read_as_meant_or_refused(sqlite, server, page):
    player = start(sqlite, server, page, "exp1", blocks=1, trials=1).play(until="survey")
    age = page.get_by_label("How old")
    for typed, message in [("1,500", "could be 1.5 or 1500"), ("twenty", "in digits"), ("121", "from 1 to 120")]:
        age.fill(typed)
        player.button("Finish")
        assert message in age.evaluate("input => input.validationMessage")
    age.fill("25")
    age.hover()
    page.mouse.wheel(0, 100)
    expect(age).to_have_value("25")
    age.clear()
    age.press_sequentially("7,5")
    player.button("Finish")
    player.code()
    assert answer_to(sqlite, "survey") == {"age": 7.5}


def test_the_browser_reads_numbers_as_the_server_does(server, page):
    meant = {"7.5": [7.5], " −3,25 ": [-3.25], "0,125": [0.125], "1 500": [1500], "1.500,25": [1500.25]}
    meant |= {"1,000,000": [1e6], "2e3": [2000], "\uff12\uff15": [25], "٢٥": [25], "२५": [25], "1.500": [1.5, 1500]}
    meant |= {"7,5,1": [], "0x10": [], "25 years": [], "1 5": [], "-": [], "2\u066b5": [2.5], "1’500": [1500]}
    page.goto(f"{server.url}/healthz")
    read = """async ([rule, texts]) => {
        const { possibleValues } = await import('/static/run/numbers.js');
        return texts.map((text) => possibleValues(rule, text));
    }"""
    assert page.evaluate(read, [NUMBER_RULE, list(meant)]) == list(meant.values())
    for text, values in meant.items():
        if len(values) == 1:
            assert read_number(text) == values[0]
        else:
            with pytest.raises(ValueError, match="thousands" if values else None) as refusal:
                read_number(text)
            assert isinstance(refusal.value, NotANumber) == (not values)


def test_enter_twice_is_one_step(sqlite, server, page):
    player = start(sqlite, server, page, "exp2", "keyboard", **SHORT).play(until="b1.final")
    player.draw("A>B")
    page.get_by_role("button", name="Submit").focus()
    session, first = page.context.new_cdp_session(page), page.evaluate("Date.now()") / 1000

    def enter(time):
        for kind in ({"type": "keyDown", "text": "\r"}, {"type": "keyUp"}):
            session.send("Input.dispatchKeyEvent", kind | {"key": "Enter", "windowsVirtualKeyCode": 13} | time)

    enter({"timestamp": first})
    assert player.step() == "b1.feedback"
    shown = page.evaluate("Date.now()") / 1000
    enter({"timestamp": max(first + 0.25, min(shown, first + 0.6))})
    assert player.step() == "b1.feedback"
    page.wait_for_timeout(700)
    enter({})
    assert player.step() == "survey"


def test_a_third_press_in_a_run_of_trials_counts_however_fast(sqlite, server, page):
    player = start(sqlite, server, page, "exp1", blocks=1, trials=4, gap_ms=400).play(until="b1.t1")
    page.keyboard.type("11")
    second = player.step()
    page.keyboard.press("1")
    assert player.step() != second


def test_a_double_tap_spends_no_test(sqlite, server, new_page):
    page = new_page(**PHONE)
    player, finger = start(sqlite, server, page, "devices", "touch", **DEVICE).play(until="b1.after1"), Finger(page)
    player.draw("A>B")
    x, y = middle(page.get_by_role("button", name="Submit"))
    point = x, y - 18  # The next screen's button is a little higher.
    # With timers stopped, a busy machine cannot outlast the guard.
    page.evaluate("() => { window.later = setTimeout; window.setTimeout = () => 0 }")
    finger.tap(point)
    page.wait_for_selector("#screen[data-step='b1.zap2']")
    run = page.get_by_role("button", name="Run with nothing fixed")
    x, y = middle(run)
    assert abs(y - point[1]) < run.bounding_box()["height"] / 2
    finger.tap(point)
    page.wait_for_timeout(200)
    assert player.step() == "b1.zap2"
    page.evaluate("() => { window.setTimeout = later }")
    finger.tap((x + 70, y))
    page.wait_for_selector("#screen[data-step='b1.t2']")


def test_a_tap_is_a_touch_where_clicks_say_mouse(sqlite, server, new_page):
    page = new_page(**PHONE)
    page.add_init_script(
        "addEventListener('click', (event) => Object.defineProperty(event, 'pointerType', {value: 'mouse'}), true)"
    )
    open_study(sqlite, blocks=1, trials=1)
    Player(page, "touch").consent(f"{server.url}/s/s").play()
    assert sql(sqlite, "SELECT DISTINCT input FROM responses") == [("touch",)]


def test_the_top_row_answers_on_french_and_czech_keyboards(sqlite, server, page):
    player = start(sqlite, server, page, "exp1", blocks=1, trials=2).play(until="b1.t1")
    session = page.context.new_cdp_session(page)
    for key, code, following in [("&", "Digit1", "b1.t2"), ("ě", "Digit2", "survey")]:
        session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})
        assert player.step() == following
    player.play()
    assert [row["response"] for row in exported(sqlite)["trials"]] == ["B>A B>C", "A>B C>B"]


def test_what_is_entered_and_unsent_outlasts_a_reload(sqlite, server, page):
    player = start(sqlite, server, page, "devices", confidence=True, **DEVICE).play(until="b1.zap1")

    def reload():
        step = player.step()
        stored(page, sqlite, step)
        page.reload()
        assert player.step() == step

    player.button("Light B: Free")
    reload()
    player.button("Run the test")
    player.play(until="b1.after1").draw("A>B", "C>B")
    reload()
    assert player.drawn() == ["A>B", "C>B"]
    player.button("Submit")
    player.play(until="b1.after1.confidence")
    page.get_by_role("slider").press("Home")
    reload()
    player.button("Submit")
    player.play(until="b1.final.confidence")
    expect(page.locator("main output")).to_be_empty()
    player.play()
    steps = ("b1.zap1", "b1.after1", "b1.after1.confidence")
    assert [answer_to(sqlite, step) for step in steps] == ["B", "A>B C>B", 0]


def test_ticks_outlast_a_reload(sqlite, server, page):
    player = start(sqlite, server, page, "exp3", **SHORT).play(until="b1.first")
    page.locator("[value='A>B']").check()
    page.reload()
    expect(page.get_by_role("checkbox", checked=True)).to_have_value("A>B")
    player.button("Submit")
    player.play(until="b1.final")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)


def test_a_slider_has_a_line_in_forced_colours(sqlite, server, drawing_browser, new_page):
    page = new_page(drawing_browser, forced_colors="active")
    start_rating(sqlite, server, page)
    slider = page.get_by_role("slider")
    with_line = slider.screenshot()
    slider.evaluate("slider => { slider.style.opacity = 0 }")
    assert slider.screenshot() != with_line


@pytest.mark.parametrize("lost", ["main.js", "stage.js", "game.css", "aliens.css", "ring.css"])
def test_a_file_that_does_not_load_gives_a_message_and_a_retry(sqlite, server, new_page, lost):
    open_study(sqlite, "four-aliens")
    player = Player(page := new_page()).enter(server)
    player.step()
    page.route(f"**/static/**/{lost}", lambda route: route.abort(), times=1)
    page.reload()
    expect(page.get_by_text("check your connection and try again")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Try again").click()
    assert player.step() == "guide.meet"
    new_page.problems.clear()


def test_a_reload_while_saves_fail_says_so_and_then_carries_on(sqlite, server, page):
    page.add_init_script(BLOCK_STORAGE)
    player = start(sqlite, server, page, "exp2", **SHORT).play(until="b1.zap2")
    stored(page, sqlite, "b1.zap2")
    page.route(SAVES, lambda route: route.fulfill(status=503, json={"error": "The disk is full."}))
    player.button("Zap B")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    with page.expect_navigation():
        page.get_by_role("link", name="Try again").click()
    expect(page.locator("#status")).to_contain_text("Your answers are kept here")
    page.unroute(SAVES)
    assert player.step() == "b1.t2"
    assert answer_to(sqlite, "b1.zap2") == "B"
