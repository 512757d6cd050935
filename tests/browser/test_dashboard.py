"""A paid study from a preset to its archive, through the dashboard alone."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from alienminds.simulation.simulate import simulate
from tests.browser.player import COMMENT, PHONE, Player, assert_accessible
from tests.support.helpers import PASSWORD, open_study, tables_in

WORKERS = 2
SONA = "https://school.example/webstudy_credit.aspx?experiment_id=7&credit_token=abc&survey_code="


def create_admin(page, server):
    page.goto(server.links["Create the first admin"])
    assert_accessible(page)
    page.get_by_label("Name").fill("admin")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Create the first admin")


def sign_in(page, server):
    """Makes the same admin by plain requests, which share the page's cookies. The page stays blank."""
    link = server.links["Create the first admin"]
    token = re.search(r'name="csrf_token" value="(.+?)"', page.request.get(link).text())[1]
    form = {"csrf_token": token, "name": "admin", "password": PASSWORD}
    assert page.request.post(link, form=form, max_redirects=0).status == 302


def click(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).first.click()
    page.wait_for_load_state()


def downloaded(page, name):
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("link", name=name).click()
    return download.value.path()


def fill(page, values):
    for label, value in values.items():
        page.get_by_label(label, exact=True).fill(value)


def create_draft(page, name, preset):
    click(page, "New study")
    fill(page, {"Name": name})
    page.locator(f"[name=start][value={preset}]").check()
    click(page, "Create the draft")


def design_the_study(page):
    create_draft(page, "minds", "exp1")
    settings = {
        "Consent form": "Approved by **our** board.",
        "Blocks": "2",
        "Observed trials": "2",
        "Gap before a trial (ms)": "100",
        "Bonus per point": "0.25",
        "Bonus cap": "1.20",
        "Code for finishing": "DONE42",
        "Completion URL": f"{SONA}XXXX",
    }
    fill(page, settings)
    click(page, "Save as a new version")
    click(page, "Conditions")
    for number, (name, alpha) in enumerate([("clear", "0.9"), ("noisy", "0.6")], 1):
        condition = page.get_by_role("group", name=f"Condition {number}").last
        condition.get_by_role("textbox", name="Name", exact=True).fill(name)
        condition.get_by_text("Change a setting").click()
        condition.get_by_label("Mind-reading success").fill(alpha)
    click(page, "Save as a new version")
    click(page, "Recruit")
    click(page, "Open the study")
    return [
        page.get_by_role("textbox", name=n).input_value() for n in ("Prolific study URL", "SONA study URL", "Lab link")
    ]


def test_a_two_condition_study_is_recruited_paid_and_archived(server, page, new_page):
    create_admin(page, server)
    prolific, sona, lab = design_the_study(page)
    players = {}
    for seed, name in enumerate(["pid1", "pid2", "pid3"]):
        link = (
            prolific.replace("{{%PROLIFIC_PID%}}", name)
            .replace("{{%SESSION_ID%}}", name * 6)
            .replace("{{%STUDY_ID%}}", "s1")
        )
        players[name] = Player(new_page(), seed=seed).consent(link).play()
        back = players[name].page.get_by_role("link", name="Return to Prolific")
        expect(back).to_have_attribute("href", "https://app.prolific.com/submissions/complete?cc=DONE42")
    student = players["007"] = Player(new_page())
    student.page.goto(sona)  # SONA failed to fill in the code.
    student.page.get_by_label("Your SONA ID").fill("007")
    expect(student.consent().play().page.get_by_role("link", name="Return to SONA")).to_have_attribute(
        "href", f"{SONA}007"
    )
    seat = new_page()
    seat.goto(lab)
    for label in ("L1", "L2"):
        seat.get_by_label("Participant label").fill(label)
        click(seat, "Next participant")
        players[label] = Player(seat).consent()
        assert players[label].step() == "guide.meet"
        if label == "L1":
            seat.go_back()
            click(seat, "Carry on with the unfinished session")
            expect(players[label].play().page.get_by_role("button", name="Withdraw")).to_be_hidden()
            players[label].button("Next participant")

    click(page, "Participants")
    page.get_by_role("searchbox").fill("pid2")
    click(page, "Search")
    click(page, "Participant 2")
    page.get_by_label("Reason").fill("Told us that they guessed")
    page.get_by_label("Leave them off the payment lists").check()
    click(page, "Exclude")

    click(page, "Data")
    tables = tables_in(downloaded(page, "Dataset (zip)"))
    people = tables["participants"]
    assert [(p["source"], p["status"], p["excluded"]) for p in people] == [
        *(("prolific", "finished", excluded) for excluded in "010"),
        *(("sona", "finished", "0"), ("lab", "finished", "0"), ("lab", "active", "0")),
    ]
    assert sorted(p["condition"] for p in people) == ["clear"] * 3 + ["noisy"] * 3
    private = json.loads(downloaded(page, "IDs and free text (JSON)").read_text())
    assert [(row["recruiter_id"], row["answer_comments"]) for row in private] == [
        (n, COMMENT if n != "L2" else None) for n in players
    ]

    expected = ""
    for number, name in [("1", "pid1"), ("3", "pid3")]:
        truths = {f"b{b['block']}": b["true_network"] for b in tables["blocks"] if b["participant"] == number}
        right = sum(answer == truths[step.partition(".")[0]] for step, answer in players[name].did.items())
        expected += f"{name},{0.25 * right:.2f}\n" if right else ""
    click(page, "Payments")
    click(page, "Make the Prolific bonus list")
    assert_accessible(page)
    expect(page.get_by_label("The list")).to_have_value(expected)
    click(page, "Mark as paid")
    expect(page.get_by_role("button", name="Make the Prolific bonus list")).to_have_count(0)


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_every_page_is_accessible_and_saving_it_unchanged_changes_nothing(sqlite, server, new_page, device):
    open_study(
        sqlite, "exp2", conditions={"a": {"quota": 5, "feedback": False}, "b": {"zap": "each_trial"}}, alpha=1 / 3
    )
    simulate(sqlite, "s", 2, "ideal", {}, seed=0)
    create_admin(page := new_page(**device), server)
    study = ["?data=simulated", "/participants?data=simulated", "/participants/1", "/participants/2/blocks/1"]
    study += ["/recruit", "/payments", "/data", "/manage"]
    for path in ["", "new", "account", "accounts", "log", *(f"studies/s{part}" for part in study)]:
        assert page.goto(f"{server.url}/admin/{path}").ok
        assert_accessible(page)
    for form in ("settings", "conditions", "texts", "texts?condition=a", "questions"):
        page.goto(f"{server.url}/admin/studies/s/{form}")
        assert_accessible(page)
        click(page, "Save as a new version")
        expect(page.get_by_role("status")).to_have_text("Nothing had changed.")


def test_the_live_page_keeps_itself_up_to_date(sqlite, server, page):
    open_study(sqlite)
    sign_in(page, server)
    page.goto(f"{server.url}/admin/studies/s?data=simulated")
    simulate(sqlite, "s", 3, "ideal", {})
    expect(page.locator(".figures dd").first).to_have_text("3", timeout=15_000)


@pytest.mark.parametrize(
    ("language", "command", "ending"),
    [
        ("pandas", [sys.executable], "print(len(trials), trials.word_a.isna().sum())"),
        ("R", ["Rscript"], "cat(nrow(trials), sum(is.na(trials$word_a)))"),
    ],
    ids=["pandas", "R"],
)
def test_the_snippets_run_as_shown(sqlite, server, page, tmp_path, language, command, ending):
    if not shutil.which(command[0]):
        pytest.skip(f"{language} is not installed")
    open_study(sqlite)
    simulate(sqlite, "s", 2, "ideal", {})
    sign_in(page, server)
    page.goto(f"{server.url}/admin/")
    click(page, "admin")
    page.get_by_label("What it is for").fill("A script")
    click(page, "Create a token")
    token = page.get_by_role("textbox", name="New token").input_value()
    page.goto(f"{server.url}/admin/studies/s/data?data=simulated")
    (script := tmp_path / "script").write_text(
        f"{page.get_by_role('textbox', name=language, exact=True).input_value()}\n{ending}"
    )
    assert subprocess.check_output([*command, script], env=os.environ | {"ALIENMINDS_TOKEN": token}).split() == [
        b"12",
        b"0",
    ]
