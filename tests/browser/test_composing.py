"""A within-subject study, from an empty dashboard to its report, as a researcher with no code would make it."""

import re

from playwright.sync_api import expect

from alienminds.web.app import create_app
from tests.browser.player import PHONE, assert_accessible
from tests.browser.test_dashboard import click, create_admin, create_draft
from tests.browser.test_parts import PartsPlayer
from tests.browser.test_stories import NAMES, PICTURES, Brewer
from tests.support import pictures
from tests.support.helpers import exported
from tests.support.visitor import Visitor
from tests.web.test_design import settings_of

SAVE = "Save as a new version"


class BrewerInParts(PartsPlayer, Brewer):
    """Plays through several parts, and knows the variables by their names."""


def picture(name, colour):
    return {"name": name, "mimeType": "image/png", "buffer": pictures.picture(colour, size=(96, 96))}


def fill(within, values):
    for label, value in values.items():
        control = within.get_by_label(label, exact=True).first
        if control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)


def add_part(page, kind):
    page.get_by_text("Add a part").click()
    page.locator("#visit").get_by_role("link", name=kind, exact=True).click()


def build(page):
    create_draft(page, "s", "devices")
    click(page, "Images")
    page.get_by_label("Image files").set_input_files([picture("Dial high.png", "red"), picture("Dial low.png", "blue")])
    click(page, SAVE)

    click(page, "Settings")
    page.get_by_text("Your own variables").click()
    for letter, name in NAMES.items():
        words = {"Name": name, "Word for on": "High", "Word for off": "Low"}
        pictures = {"Picture for on": "dial_high", "Picture for off": "dial_low"}
        fill(page.get_by_role("group", name=f"Variable {letter}").last, words | pictures)
    fill(page, {"Title": "The brewery", "Consent form": "Approved by our board.", "Problems": "A>B B>C\nA>B"})
    fill(page, {"Blocks": "2", "Test trials": "1", "Gap before a trial (ms)": "100"})
    fill(page, {"Leave out from this many missed attention checks": "1"})
    page.get_by_label("Blocks", exact=True).press("Enter")

    add_part(page, "Practice")
    click(page, "Add the part")
    click(page, "main")
    fill(page, {"Name": "strong"})
    click(page, SAVE)
    add_part(page, "More blocks")
    page.get_by_text("Change a setting for this part").click()
    fill(page, {"Name": "weak", "Link strength": "sixty"})
    click(page, "Add the part")
    expect(page.get_by_role("alert")).to_contain_text("Link strength: give a plain number")
    assert_accessible(page)
    fill(page, {"Link strength": "0.6"})
    click(page, "Add the part")
    add_part(page, "Questionnaire")
    fill(page, {"Question": "Please choose Blue.", "Column name": "colour", "Kind": "One choice"})
    fill(page, {"Options": "Red\nBlue", "Right answer": "Blue"})
    click(page, "Add the part")
    fill(page, {"Order of the parts": "Balanced"})
    click(page, "Move questionnaire up")
    expect(page.locator(".timeline div > :first-child")).to_have_text(
        ["Consent", "practice", "strong", "questionnaire", "weak", "Closing questions", "Debrief"]
    )
    assert_accessible(page)
    click(page, "Recruit")
    click(page, "Open the study")


def others_take_part(database):
    """Two draw no arrows in the weak part, and the last misses the attention check."""
    app = create_app(database)
    for number, colour in enumerate(["Blue", "Blue", "Blue", "Red"]):

        def answer(step, number=number, colour=colour):
            if step["kind"] == "check":
                return "A C=0" if step["topic"] == "zap" else None
            if step["step"].endswith("items"):
                return {"colour": colour}
            return "none" if step["kind"] == "answer" and number % 2 and "weak" in step["step"] else None

        Visitor(app).play(answers=answer)


def test_a_within_subject_study_is_built_played_on_a_phone_and_reported_on(sqlite, server, page, new_page):
    create_admin(page, server)
    build(page)

    phone = new_page(**PHONE)
    player = BrewerInParts(phone, "touch").consent(f"{server.url}/s/s").play(until="b1.start")
    expect(phone.locator("main")).to_contain_text("This round is practice")
    player.play(until="b1.t1")
    images = settings_of(sqlite).options.images
    assert phone.evaluate(PICTURES)[:2] == [f"/images/{images[name]}" for name in ("dial_low", "dial_high")]
    assert_accessible(phone)
    player.play(until="items")
    phone.get_by_label("Please choose Blue").select_option("Blue")
    player.button("Next")
    expect(player.play().page.get_by_role("heading", name="Thank you!")).to_be_visible()
    others_take_part(sqlite)

    tables = exported(sqlite)
    first = [(row["part"], row["practice"], row["setting_strength"]) for row in tables["blocks"][:5]]
    assert (first[0], sorted(first[1:])) == (
        ("practice", "1", "0.85"),
        [("strong", "0", "0.85")] * 2 + [("weak", "0", "0.6")] * 2,
    )
    assert len({person["part_order"] for person in tables["participants"]}) == 2
    click(page, "Report")
    report = page.locator("#result")
    expect(report.get_by_role("row", name="1 or more missed attention checks")).to_contain_text(
        re.compile(r"checks\s*1")
    )
    # Each answer is right for one problem of the two, but one of the four who stay draws nothing in the weak part.
    paired = report.get_by_role("row", name="Final accuracy Part: strong").first
    expect(paired).to_contain_text(re.compile(r"weak\s*4\s*50.0% and 37.5%"))
    assert_accessible(page)
