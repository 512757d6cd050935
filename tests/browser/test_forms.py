"""The dashboard's forms show what applies, and lead to what is wrong."""

import pytest
from playwright.sync_api import expect

from alienminds.collection.studies import create_study
from tests.browser.player import assert_accessible
from tests.browser.test_dashboard import click, sign_in
from tests.support.helpers import PASSWORD, open_study


@pytest.fixture
def form(sqlite, server, page):
    open_study(sqlite, "devices-yoked")
    sign_in(page, server)
    return lambda name: page.goto(f"{server.url}/admin/studies/s/{name}")


def test_settings_follow_the_mechanism_and_a_fault_links_to_its_field(form, page):
    form("settings")
    alpha, strength = page.get_by_label("Mind-reading success"), page.get_by_label("Link strength")
    expect(alpha).to_be_hidden()
    expect(page.get_by_label("Yoked to")).to_have_count(0)
    strength.fill("high")
    page.get_by_label("Mechanism").select_option("copy")
    page.get_by_label("Kind of test").select_option("one")
    expect(alpha).to_be_visible()
    expect(strength).to_be_hidden()
    click(page, "Save as a new version")
    expect(page.get_by_role("alert")).to_contain_text("Link strength: give a plain number")
    assert_accessible(page)
    click(page, "Link strength")
    expect(strength).to_be_focused()


def test_a_condition_shows_what_differs_and_folds_the_rest(form, page):
    form("conditions")
    yoked = page.get_by_role("group", name="Condition 2").last
    expect(yoked.get_by_label("Yoked to")).to_have_value("active")
    expect(yoked.get_by_label("Feedback")).to_be_hidden()
    yoked.get_by_text("Change a setting").click()
    expect(yoked.get_by_label("Link strength")).to_be_visible()
    expect(yoked.get_by_label("Vocabulary")).to_be_hidden()
    yoked.get_by_label("Feedback").select_option("false")
    click(page, "Save as a new version")
    expect(page.get_by_role("status")).to_have_text("Saved as version 2.")
    expect(yoked.get_by_label("Feedback")).to_be_visible()


def test_a_fault_marks_its_own_question_although_an_earlier_one_is_removed(form, page):
    form("questions")
    page.get_by_label("Remove this question").first.check()
    page.get_by_label("Column name").nth(2).fill("Free Text")
    click(page, "Save as a new version")
    expect(page.get_by_role("alert").get_by_role("link")).to_have_text("Question 3, Column name")


def test_a_plan_offers_the_numbers_of_the_chosen_design(server, page):
    sign_in(page, server)
    page.goto(f"{server.url}/admin/")
    click(page, "Plan a study")
    for design, shown in [("exp1", "Vocabulary"), ("puzzles", "Link strength"), ("rates", None)]:
        page.get_by_label("Design").select_option(f"preset:{design}")
        for label in ("Vocabulary", "Link strength"):
            expect(page.get_by_label(label)).to_be_visible(visible=label == shown)


def test_a_double_click_on_a_slow_link_saves_once_and_says_so(form, page):
    form("settings")
    page.get_by_label("Title").fill("Ours")
    waiting = []
    page.route(
        "**/settings", lambda route: waiting.append(route) if route.request.method == "POST" else route.continue_()
    )
    save = page.get_by_role("button", name="Save as a new version").bounding_box()
    page.mouse.dblclick(save["x"] + 20, save["y"] + 10, delay=100)
    (route,) = waiting
    route.continue_()
    expect(page.get_by_role("status")).to_have_text("Saved as version 2.")


def test_typing_and_a_file_outlast_a_refusal_and_the_session(sqlite, server, page):
    create_study(sqlite, "test", "s", {"preset": "buehner-generative"})
    sign_in(page, server)
    page.goto(f"{server.url}/admin/studies/s/settings")
    table = "a,b,c,d\n6,2,1,7"
    page.get_by_label("Or upload the problems").set_input_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": table.encode()}
    )
    page.get_by_label("Consent form").fill("Hours\n\nof work")
    page.get_by_label("Time away").check()
    page.get_by_label("Quota").fill("1.000")
    click(page, "Save as a new version")
    expect(page.get_by_label("Use mine.csv")).to_be_checked()
    assert_accessible(page)
    page.get_by_label("Quota").fill("1000")
    page.context.clear_cookies()
    click(page, "Save as a new version")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    assert_accessible(page)
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in and save")
    expect(page.get_by_role("status")).to_have_text("Saved as version 2.")
    expect(page.get_by_label("Problems", exact=True)).to_have_value(table)
    expect(page.get_by_label("Consent form")).to_have_value("Hours\n\nof work")
    expect(page.get_by_label("Time away")).to_be_checked()


def test_a_link_asks_before_it_leaves_typing_behind(form, page):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    form("settings")
    click(page, "Conditions")
    name = page.get_by_role("textbox", name="Name", exact=True).last
    name.click()
    name.fill("third")
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Closing questions").click(no_wait_after=True)
    expect(name).to_have_value("third")
    click(page, "Save as a new version")
    expect(page.get_by_role("status")).to_have_text("Saved as version 2.")
    assert asked == ["beforeunload"]
