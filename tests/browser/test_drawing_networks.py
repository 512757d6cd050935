"""Networks are drawn in the dashboard's forms, as well as typed."""

from playwright.sync_api import expect

from tests.browser.player import PHONE, Finger, assert_accessible, middle
from tests.browser.test_dashboard import click, sign_in
from tests.support.helpers import open_study
from tests.web.test_design import settings_of


def test_problems_and_candidates_are_drawn_by_mouse_touch_and_keyboard(sqlite, server, new_page):
    open_study(sqlite, "devices", problems="")
    sign_in(page := new_page(**PHONE), server)
    page.goto(f"{server.url}/admin/studies/s/settings")
    problems, finger = page.get_by_role("textbox", name="Problems"), Finger(page)

    def node(letter):
        return page.get_by_role("button", name=f"Node {letter}")

    def keys(names):
        for name in names.split():
            page.keyboard.press(name)

    problems.fill("a -> b <- c\nA>Z")
    expect(page.get_by_role("button", name="Problem 2: A>Z")).to_have_text("Not a network")
    page.get_by_role("button", name="Problem 2: A>Z").click()
    click(page, "Remove")
    page.get_by_label("Nodes", exact=True).fill("4")

    page.get_by_role("button", name="Problem 1: a").click()
    node("B").drag_to(node("D"))
    node("D").click()
    node("A").click()
    expect(page.get_by_role("dialog")).to_contain_text("D>A would make a loop")
    assert_accessible(page)
    click(page, "Done")

    click(page, "Draw a problem")
    finger.swipe(middle(node("A")), middle(node("D")))
    for letter in "CD":
        finger.tap(middle(node(letter)))
    expect(page.get_by_role("dialog").get_by_role("status")).to_have_text("A>D C>D")
    click(page, "Done")

    # The focus is back on the picture. Its arrow from A to D is reversed, and a further change is cancelled.
    keys("Enter Tab Tab Tab Enter Shift+Tab Shift+Tab Shift+Tab Space Tab Tab Tab Tab Enter")
    expect(problems).to_have_value("A>B B>D C>B\nC>D D>A")
    keys("Enter Enter Tab Enter Escape")

    for links in (["AB", "BD", "CB"], ["CD", "DA"], []):
        click(page, "Draw a network")
        for letter in "".join(links):
            node(letter).click()
        click(page, "Done")
    click(page, "Save as a new version")
    task = settings_of(sqlite).base.task
    assert (task.problems, task.networks) == ("A>B B>D C>B\nC>D D>A", "A>B B>D C>B\nC>D D>A\nnone")
