"""The ways in which online studies lose data, as a browser meets them."""

import resource

import pytest
import urllib3
from playwright.sync_api import expect

from tests.browser.player import QUICK_START, Player
from tests.support.helpers import exported, open_study, sql, words_of

WORKERS = 2
SAVES = "**/responses"
BLOCK_STORAGE = """for (const name of ['localStorage', 'sessionStorage', 'indexedDB'])
  Object.defineProperty(window, name, {get() { throw new DOMException('Blocked', 'SecurityError') }})"""


@pytest.fixture
def player(sqlite, server, page):
    open_study(sqlite, blocks=1, trials=4, **QUICK_START)
    return Player(page).enter(server)


def responses(database):
    return {f"b{row['block']}.t{row['trial']}": row["response"] for row in exported(database)["trials"]}


def stored(page, database, step):
    """Waits until the server's run is at this step."""
    for _ in range(200):
        if sql(database, "SELECT step FROM participants") == [(step,)]:
            return page.wait_for_timeout(100)
        page.wait_for_timeout(50)
    raise AssertionError(f"The run never reached {step}")


def test_no_code_until_the_last_response_is_stored(sqlite, page, player):
    player.play(until="survey")
    stored(page, sqlite, "survey")
    held = []
    page.route(SAVES, lambda route: held.append(route))
    player.answer()
    expect(page.get_by_role("status")).to_have_text("Saving…")
    assert sql(sqlite, "SELECT code FROM participants")[0][0] not in page.content()
    held[0].continue_()
    assert sql(sqlite, "SELECT code FROM participants") == [(player.code(),)]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Needs Linux, to stop the server's files from growing")
def test_a_full_disk_is_reported_and_loses_nothing(sqlite, server, page, player):
    player.play(until="b1.t2")
    stored(page, sqlite, "b1.t2")
    for worker in server.workers():
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    player.answer()
    expect(page.get_by_role("status")).to_contain_text("cannot save just now")
    assert len(responses(sqlite)) == 1
    for worker in server.workers():
        resource.prlimit(worker, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    player.play()
    assert responses(sqlite) == player.did


def test_dropped_requests_and_replies_leave_one_row_each(sqlite, page, player):
    player.play(until="b1.t1")
    turns = iter(range(1000))

    def meddle(route):
        turn = next(turns) % 4
        if turn == 0:
            route.fetch()
        if turn == 2:
            return route.fulfill(status=200, content_type="text/html", body="Sign in to the Wi-Fi")
        return route.continue_() if turn == 3 else route.abort()

    page.route(SAVES, meddle)
    player.play()
    assert responses(sqlite) == player.did
    assert sql(sqlite, "SELECT count(*) - count(DISTINCT step) FROM responses") == [(0,)]


def test_a_killed_server_comes_back_and_the_run_carries_on(sqlite, server, fork_server, page, player):
    player.play(until="b1.t2")
    server.kill()
    player.answer()
    expect(page.get_by_role("status")).to_contain_text("Reconnecting")
    fork_server(server.port)
    player.play()
    assert responses(sqlite) == player.did


@pytest.mark.parametrize("blocked", [False, True], ids=["with storage", "without cookies or storage"])
def test_unsent_answers_survive_a_reload(sqlite, server, page, blocked):
    open_study(sqlite, blocks=1, trials=4, **QUICK_START)
    if blocked:
        page.add_init_script(BLOCK_STORAGE)
    player = Player(page).consent(f"{server.url}/s/s").play(until="b1.t1")
    if blocked:
        page.context.clear_cookies()
    stored(page, sqlite, "b1.t1")
    page.route(SAVES, lambda route: route.abort())
    player.play(until="b1.t3")
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    assert player.step() == "b1.t3"
    page.unroute(SAVES)
    player.play()
    assert responses(sqlite) == player.did
    assert [row["presentations"] for row in exported(sqlite)["trials"]] == ["1", "1", "2", "1"]


def test_a_closed_tab_sends_its_answers_when_the_link_is_opened_again(sqlite, server, page):
    open_study(sqlite, blocks=1, trials=4, **QUICK_START)
    player = Player(page).consent(f"{server.url}/s/s").play(until="b1.t1")
    stored(page, sqlite, "b1.t1")
    page.route(SAVES, lambda route: route.abort())
    player.play(until="b1.t3")
    player.page = page.context.new_page()
    page.close()
    player.page.goto(f"{server.url}/s/s")
    player.play()
    assert responses(sqlite) == player.did


def test_a_second_tab_cannot_zap_again(sqlite, server, page):
    open_study(sqlite, "exp2", blocks=1, trials=1, zapped_trials=1, **QUICK_START)
    first = Player(page).consent(f"{server.url}/s/s").play(until="b1.zap2")
    stored(page, sqlite, "b1.zap2")
    second = Player(page.context.new_page())
    second.page.goto(f"{server.url}/s/s")
    assert second.step() == "b1.zap2"
    second.page.route(
        SAVES, lambda route: route.continue_() if route.request.post_data_json["responses"] else route.abort()
    )
    first.button("Zap A")
    assert first.step() == "b1.t2"
    second.button("Zap C")
    expect(second.page.get_by_role("status")).to_contain_text("another window")
    assert (second.step(), second.balloons()) == ("b1.t2", first.balloons())
    second.play()
    row = exported(sqlite)["trials"][1]
    assert (row["zapped"], row["presentations"]) == ("A", "2")


def test_back_and_forward_keep_the_step(sqlite, server, page):
    open_study(sqlite, **QUICK_START)
    page.goto(f"{server.url}/healthz")
    player = Player(page).consent(f"{server.url}/s/s").play(until="b1.t2")
    words = player.balloons()
    page.go_back()
    assert page.url.endswith("/healthz")
    page.go_forward()
    assert (player.step(), player.balloons()) == ("b1.t2", words)


def test_translation_leaves_the_words_alone(sqlite, server, page):
    open_study(sqlite, "exp2", blocks=1, trials=2, zapped_trials=1)

    def translate(_):
        """As Chrome does: each text node is swapped for new elements, unless it is marked not to be."""
        page.evaluate("""() => {
          const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), nodes = [];
          while (walker.nextNode()) nodes.push(walker.currentNode);
          for (const node of nodes) {
            if (node.parentElement.closest('[translate=no], .notranslate, font, textarea')) continue;
            const font = document.createElement('font');
            font.textContent = node.data.replace(/\\b(?!ZZZ)[A-Z]{3}\\b/g, 'chat');
            node.replaceWith(font);
          }
        }""")
        assert "chat" not in page.locator("body").text_content()

    player = Player(page).enter(server).play(before_each=translate)
    assert [words_of(row) for row in exported(sqlite)["trials"]] == [player.saw[f"b1.t{t}"] for t in (1, 2, 3)]


def test_one_press_answers_one_trial(sqlite, page, player):
    player.play(until="b1.t1")
    button = page.get_by_role("button", name="The outer aliens")
    button.focus()
    for key, following in [("Enter", "b1.t2"), ("2", "b1.t3")]:
        for _ in range(10):  # After the first, these are repeats.
            page.keyboard.down(key)
            page.wait_for_timeout(50)
        page.keyboard.up(key)
        assert player.step() == following
    button.dblclick(delay=70)  # Slow enough that the second click comes after the gap.
    page.wait_for_timeout(300)
    assert player.step() == "b1.t4"


def test_a_double_click_ticks_nothing_on_the_next_screen(sqlite, server, page):
    open_study(sqlite, "exp3", trials=1, **QUICK_START)
    player = Player(page).enter(server).play(until="b1.t1")
    page.get_by_role("button", name="Next").dblclick(delay=60)
    assert player.step() == "b1.first"
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(0)


def test_a_lost_reply_to_consent_locks_nobody_out(sqlite, server, page):
    open_study(sqlite)
    page.goto(link := f"{server.url}/s/s?survey_code=4711")
    page.route(link, lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    with page.expect_request(link) as sent:
        page.get_by_role("button", name="I agree").click()
    assert urllib3.request("POST", link, json=sent.value.post_data_json).status == 200  # It did arrive.
    page.reload()
    assert Player(page).step() == "guide.meet"
    assert sql(sqlite, "SELECT count(*) FROM participants") == [(1,)]


def test_a_comment_being_typed_survives_a_reload(page, player):
    page.route("**/survey.css", lambda route: route.abort(), times=1)  # An outage while it is fetched ahead.
    player.play(until="survey")
    page.get_by_label("How did you go").fill("Half a thought")
    page.reload()
    expect(page.get_by_label("How did you go")).to_have_value("Half a thought")


def test_focus_loss_scripts_and_errors_are_logged(sqlite, page, player):
    player.play(until="b1.t2")
    page.evaluate("dispatchEvent(new Event('blur'))")
    page.wait_for_timeout(300)
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.evaluate("dispatchEvent(new ErrorEvent('error', {message: 'Broken', filename: location.href}))")
    page.get_by_role("button", name="Instructions").click()
    page.keyboard.press("Escape")
    page.evaluate("document.querySelector('.pair button').click()")
    player.play()
    row = exported(sqlite)["trials"][1]
    assert (row["focus_losses"], row["instructions_opened"], row["input"]) == ("1", "1", "script")
    assert float(row["away_ms"]) >= 300
    ((detail,),) = sql(sqlite, "SELECT detail FROM events WHERE kind = 'error'")
    assert "Broken" in detail
    assert page.url.rpartition("/")[2] not in detail


def test_a_refused_answer_is_asked_again(sqlite, page, player):
    player.play(until="b1.t1")
    stored(page, sqlite, "b1.t1")
    page.route(
        SAVES, lambda r: r.continue_(post_data=r.request.post_data.replace(">B", ">X").replace(">A", ">X")), times=1
    )
    player.answer()
    expect(page.get_by_role("status")).to_contain_text("give it again")
    assert player.step() == "b1.t1"
    player.play()
    assert responses(sqlite) == player.did


def test_a_participant_can_withdraw(sqlite, page, player):
    player.play(until="b1.t2")
    page.get_by_role("button", name="Withdraw").click()
    page.get_by_role("button", name="Erase my data").click()
    expect(page.locator("h1")).to_have_text("You have withdrawn")
    assert sql(sqlite, "SELECT count(*) FROM responses") == [(0,)]
    assert page.evaluate("localStorage.length") == 0
