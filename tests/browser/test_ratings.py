"""The contingency and rates tasks, from consent to the export and the report."""

import json

import pytest
from playwright.sync_api import expect
from scipy import stats

from alienminds.collection.studies import create_study, set_state
from tests.bayes.test_contingency import REFERENCE
from tests.browser.player import PHONE, Player, assert_accessible
from tests.browser.test_dashboard import click, sign_in
from tests.support.commands import ok
from tests.support.helpers import exported

TABLES = [table for table in REFERENCE["support"] if (table["a"], table["b"]) in [(1, 0), (6, 2), (7, 0)]]


def open_rating_study(database, preset, **settings):
    create_study(database, "test", "s", {"preset": preset, "consent": "Our own form."} | settings)
    set_state(database, "test", "s", "open")


def assert_report_agrees(page, server, blocks, model, title):
    (question,) = json.loads(ok("analyze s --json"))["questions"]
    in_order = sorted(blocks, key=lambda block: int(block["problem"]))
    ratings, predictions = ([float(block[column]) for block in in_order] for column in ("rating", model))
    assert [problem["rating"] for problem in question["problems"]] == ratings
    fit = question["fits"]["support"]
    shaped = [abs(x) ** fit["gamma"] * (1 if x > 0 else -1) for x in predictions]
    assert fit["r"] == pytest.approx(stats.pearsonr(shaped, ratings)[0])
    sign_in(page, server)
    for path in ("", "/participants/1", "/participants/1/blocks/1", "/data", "/report"):
        assert page.goto(f"{server.url}/admin/studies/s{path}").ok
        assert_accessible(page)
    correlation = f"{fit['r']:.3f}".replace("-", "−")
    expect(page.get_by_role("row", name=f"{title} {correlation}")).to_be_visible()


def test_cases_one_at_a_time(sqlite, server, page):
    open_rating_study(sqlite, "buehner-generative", problems=TABLES, gap_ms=100)
    player = Player(page).enter(server).play(until="b1.t2")
    before = page.locator("main").inner_text()
    page.reload()
    player.step()
    assert page.locator("main").inner_text() == before
    player.play(until="b1.rating").button("Submit")
    expect(page.locator("main")).to_contain_text("Choose a point on the line first")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", "No rating yet")
    player.play()

    tables = exported(sqlite)
    words = {"cause": ["No chemical", "Got the chemical"], "effect": ["Did not glow", "Glowed"]}
    stored = {f"b{t['block']}.t{t['trial']}": [words[c][int(t[c])] for c in words] for t in tables["trials"]}
    assert stored == {name: seen for name, seen in player.saw.items() if name[0] == "b" and ".t" in name}
    assert {f"b{block['block']}.rating": block["rating"] for block in tables["blocks"]} == player.did
    for block in tables["blocks"]:
        table = TABLES[int(block["problem"]) - 1]
        cells = [(t["cause"], t["effect"]) for t in tables["trials"] if t["block"] == block["block"]]
        counted = [cells.count((cause, effect)) for cause in "10" for effect in "10"]
        assert counted == [int(block[cell]) for cell in "abcd"] == [table[cell] for cell in "abcd"]
        assert float(block["support_noisy_or"]) == pytest.approx(table["noisy_or"], abs=1e-6)
    assert_report_agrees(page, server, tables["blocks"], "support_noisy_or", "Support, noisy-OR")


def test_rates_by_keyboard(sqlite, server, page):
    open_rating_study(sqlite, "rates", problems=REFERENCE["rate_support"])
    player = Player(page, "keyboard").enter(server).play(before_each=lambda _: assert_accessible(page))
    blocks = exported(sqlite)["blocks"]
    for block in blocks:
        case, step = REFERENCE["rate_support"][int(block["problem"]) - 1], f"b{block['block']}.rating"
        assert [text.split()[1] for text in player.saw[step]] == [str(case["with_cause"]), str(case["without_cause"])]
        assert (block["rating"], float(block["support_rate"])) == (
            player.did[step],
            pytest.approx(case["support"], abs=1e-6),
        )
    assert_report_agrees(page, server, blocks, "support_rate", "Support")


def test_uploaded_problems_as_a_summary_on_a_phone(sqlite, server, page, new_page):
    open_rating_study(sqlite, "delta-p-zero")
    sign_in(page, server)
    page.goto(f"{server.url}/admin/studies/s/settings")
    for content, message in [
        (b"A;B;C;D\r\n1;2;-3;4", "mine.csv, line 2, column c"),
        (b"Mine\r\nA;B;C;D\r\n70;30;0;5", "Saved"),
    ]:
        page.get_by_label("Or upload the problems").set_input_files(
            {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
        )
        click(page, "Save as a new version")
        expect(page.locator(".message")).to_contain_text(message)
    phone = new_page(**PHONE)
    player = Player(phone, "touch").enter(server).play(before_each=lambda _: assert_accessible(phone))
    assert player.saw["b1.rating"] == ["70 of 100 glowed", "0 of 5 glowed"]
    assert [(block["a"], block["rating"]) for block in exported(sqlite)["blocks"]] == [("70", player.did["b1.rating"])]
