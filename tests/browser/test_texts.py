"""Rewording a study in the dashboard, and what its participants then read."""

from playwright.sync_api import expect

from tests.browser.player import Player, assert_accessible
from tests.browser.test_dashboard import click, sign_in
from tests.support.helpers import edit, open_study


def test_a_reworded_page_follows_the_settings_and_the_condition(sqlite, server, page, new_page):
    open_study(sqlite, "exp2", conditions={"sure": {"alpha": 1}, "noisy": {"quota": 0}})
    sign_in(page, server)
    page.goto(f"{server.url}/admin/studies/s/texts")
    page.get_by_label("Page 1: Meet the aliens").fill("# Hallo\n\nEs sind {nodes} Wesen.")
    expect(page.locator(".preview", has_text="Hallo")).to_contain_text("Es sind 3 Wesen.")
    page.get_by_label("Page 1: Meet the aliens").fill("# Hallo\n\nEs sind {Nodes} Wesen.")
    page.get_by_label("Page 3: It does not always work").fill("# Meistens")
    click(page, "Save as a new version")
    expect(page.get_by_role("alert")).to_contain_text("did you mean {nodes}?")
    page.get_by_label("Page 1: Meet the aliens").fill("# Hallo\n\nEs sind {nodes} Wesen: {letters}.")
    click(page, "Save as a new version")
    expect(page.get_by_role("note")).to_contain_text("Participants in sure get the standard wording of guide_slips")
    page.set_viewport_size({"width": 320, "height": 640})
    click(page, "Withdrawing")
    expect(page.get_by_label("Button to withdraw")).to_be_visible()
    assert_accessible(page)
    click(page, "sure")
    expect(page.get_by_label("Page 3: It does not always work")).to_have_count(0)
    page.get_by_label("Page 3: It works every time").fill("# Immer")
    click(page, "Save as a new version")
    expect(page.get_by_role("note")).to_have_count(0)

    edit(sqlite, nodes=4, networks="all")
    player = Player(new_page()).consent(f"{server.url}/s/s")
    expect(player.page.locator("main")).to_contain_text("Es sind 4 Wesen: A, B, C, D.")
    player.play(until="guide.slips")
    expect(player.page.get_by_role("heading", name="Immer")).to_be_visible()
