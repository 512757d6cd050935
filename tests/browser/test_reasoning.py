"""The reasoning task on a phone, from consent to the export and the replay."""

from playwright.sync_api import expect

from tests.browser.player import PHONE, Player, assert_accessible
from tests.browser.test_dashboard import sign_in
from tests.browser.test_ratings import open_rating_study
from tests.support.helpers import exported

QUESTIONS = ["psychic | pencil=1", "psychic | do(pencil=1)", "heads | psychic=0, trick_coin=1"]
BOXES = [
    ["present?", "Not known", "Not known", "Seen: floats"],
    ["present?", "Not known", "Not known", "Set: floats"],
    ["Seen: absent", "Seen: present", "heads?", "Not known"],
]


def test_questions_about_the_psychic_friend(sqlite, server, new_page):
    open_rating_study(sqlite, "psychic-friend", problems=QUESTIONS, problem_order="listed")
    page, ratings = new_page(**PHONE), []
    player, main = Player(page, "touch").enter(server), page.locator("main")
    for label in ["Next"] * 3 + ["starts affects", "It could be", "It was forced", "Start"]:
        name = player.step()
        player.button(label)
        expect(page.locator(f"#screen[data-step='{name}']")).to_have_count(0)
    expect(main.get_by_role("row", name="Psychic powers: present Trick coin: absent 90%")).to_be_visible()
    assert_accessible(page)
    player.button("Next")
    for block, boxes in enumerate(BOXES, 1):
        page.wait_for_selector(f"#screen[data-step='b{block}.rating']")
        assert main.locator(".network li > span").all_inner_texts() == boxes
        expect(main.get_by_role("slider")).to_have_attribute("aria-valuetext", "No rating yet")
        player.press(main.get_by_role("slider"))
        ratings.append(main.locator("output").inner_text())
        if block == 2:
            page.reload()
            expect(main.locator("output")).to_have_text(ratings[-1])
            expect(main.get_by_role("button", name="Submit")).to_be_in_viewport(ratio=1)
            assert_accessible(page)
        player.button("Submit")
    page.wait_for_selector("#screen:is([data-end], [data-step]:not([data-step$=rating]))")
    player.play()

    blocks = exported(sqlite)["blocks"]
    assert [(row["question"], row["rating"]) for row in blocks] == list(zip(QUESTIONS, ratings, strict=True))
    assert [round(float(row["exact"]), 2) for row in blocks] == [round(18 / 0.22, 2), 20, 100]
    sign_in(page, server)
    page.goto(f"{server.url}/admin/studies/s/participants/1/blocks/2")
    expect(page.locator(".figures")).to_contain_text(QUESTIONS[1], ignore_case=True)
