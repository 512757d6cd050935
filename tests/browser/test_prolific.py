"""From a preset to approvals and bonuses on the stand-in for Prolific, although a reply is lost and the server dies."""

from itertools import product

from playwright.sync_api import expect

from alienminds.web.app import create_app
from tests.browser.player import PHONE, Player, assert_accessible
from tests.browser.test_dashboard import click, create_admin, create_draft, fill
from tests.plugins.prolific.lab import pid, prolific  # noqa: F401
from tests.plugins.prolific.stand_in import TOKEN
from tests.support.helpers import plan_of
from tests.support.visitor import Visitor, query_of

SETTINGS = {"Consent form": "Our own.", "Blocks": "2", "Observed trials": "2", "Gap before a trial (ms)": "100"}
SETTINGS |= {"Quota": "2", "Bonus per point": "0.25", "Bonus cap": "1"}


def publish(page):
    create_draft(page, "minds", "exp1")
    fill(page, SETTINGS)
    click(page, "Save as a new version")
    click(page, "Recruit")
    click(page, "Open the study")
    fill(page, {"API token": TOKEN})
    click(page, "Connect")
    click(page, "Create a listing")
    expect(page.get_by_label("Places")).to_have_value("2")
    fill(page, {"Description": "Work out who reads whose mind.", "Reward": "1.50"})
    assert_accessible(page)
    click(page, "Create the draft")
    assert_accessible(page)
    click(page, "Publish for 4.00 GBP")
    assert_accessible(page)


def finish(page, link, database):
    """As the third participant, answer every trial rightly, and give the completion code."""
    player = Player(page).consent(link)
    player.step()
    truths = plan_of(database, 3)["networks"]
    for block, trial in product((1, 2), repeat=2):
        player.play(name := f"b{block}.t{trial}").press(page.locator(f".pair button[value='{truths[block - 1]}']"))
        expect(page.locator("#screen")).not_to_have_attribute("data-step", name)
    return player.play().code()


def test_each_person_is_paid_once(fork_server, sqlite, prolific, new_page):  # noqa: F811
    page = new_page(viewport=PHONE["viewport"])
    create_admin(page, server := fork_server())
    publish(page)

    app = create_app(sqlite)
    _, second = (Visitor(app, query_of(prolific.start(pid(name))), "minds") for name in "ab")
    truths = plan_of(sqlite, 2)["networks"]
    second.play(answers=lambda step: truths[step["block"] - 1] if step["kind"] == "choice" else None)
    prolific.complete(pid("b"), second.state["end"]["code"])

    # The first bonus is paid, and the reply is dropped.
    click(page, "Payments")
    assert_accessible(page)
    click(page, "Pay 1 through Prolific")
    assert_accessible(page)
    prolific.fail("/pay/", "drop", after_acting=True)
    prolific.shows_payments = False
    click(page, "Pay 1.33 GBP")
    expect(page.get_by_text("Prolific may have paid it, so it is never sent again")).to_be_visible()
    assert_accessible(page)

    # The study is full, until the first person returns their submission.
    prolific.set_status(pid("a"), "RETURNED")
    prolific.complete(pid("c"), finish(new_page(), prolific.start(pid("c")), sqlite))

    # The second bonus is paid, and the server is killed while it waits for the reply.
    click(page, "Payments")
    click(page, "Pay 1 through Prolific")
    prolific.fail("/pay/", "stall", after_acting=True)
    page.get_by_role("button", name="Pay 1.33 GBP").click(no_wait_after=True)
    assert prolific.stalling.wait(60)
    with page.expect_event("framenavigated"):  # The browser's error page would otherwise interrupt the next.
        server.kill()
    again = fork_server()
    page.goto(f"{again.url}/admin/studies/minds/payments")
    expect(page.get_by_text("it is not known whether it was paid")).to_have_count(2)
    expect(page.get_by_role("button", name="Pay 1 through Prolific")).to_have_count(0)

    prolific.shows_payments = True
    click(page, "Approve 2 through Prolific")
    click(page, "Approve and pay 4.00 GBP")
    click(page, "Payments")
    assert_accessible(page)
    expect(page.get_by_text("Nobody is waiting")).to_be_visible()
    expect(page.get_by_text("not confirmed")).to_have_count(0)
    assert prolific.rewards == [pid("b"), pid("c")]
    assert prolific.bonuses == [(pid("b"), 100), (pid("c"), 100)]
    assert TOKEN not in server.output + again.output
