"""The example package, built as a wheel and installed beside the product's, outside the checkout."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx
from scipy.stats import binom

from alienminds.store.schema import participants
from tests.browser.player import Player
from tests.browser.test_mechanism import DevicePlayer
from tests.support.commands import ok, refused
from tests.support.dashboard import signed_in, without_csrf
from tests.support.helpers import PASSWORD
from tests.support.plugin_processes import outputs_of, python

ROOT = Path(__file__).parents[2]
SERVE = (
    sys.executable,
    "-u",
    "-c",
    "from alienminds.cli import main; main(['serve', '--port', '0', '--workers', '1'])",
)
OPEN = "--set consent=Ours. --set blocks=1 --set zapped_trials=2"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment in which both wheels are found."""
    folder = tmp_path_factory.mktemp("installed")
    for project in (ROOT, ROOT / "examples"):
        python(project, {}, "-m", "hatchling", "build", "-t", "wheel", "-d", folder)
    pip = ["-m", "pip", "install", "--no-index", "--no-deps", "--no-compile", "--target", folder / "site"]
    subprocess.run([sys.executable, *pip, *folder.glob("*.whl")], check=True, capture_output=True)
    return {"PYTHONPATH": str(folder / "site")}


def table(folder, name):
    with next(folder.glob(f"data/*_table-{name}_data.csv")).open() as file:
        return list(csv.DictReader(file))


def ideal_accuracy(tosses):
    heads = np.arange(tosses + 1)
    return np.maximum(binom.pmf(heads, tosses, 0.5), binom.pmf(heads, tosses, 0.8)).sum() / 2


def test_its_own_tests_pass(installed, tmp_path):
    (tmp_path / "test_example.py").write_text((ROOT / "examples/tests/test_example.py").read_text())
    assert "2 passed" in python(tmp_path, installed | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}, "-m", "pytest", "-q")


def test_the_task_has_bots_a_report_and_a_plan(installed, tmp_path):
    listed, _, _, ideal, _, _, guessed, planned = outputs_of(
        tmp_path,
        installed,
        "plugins",
        "study create s --preset coins",
        "simulate s --participants 200 --seed 1",
        "analyze s --data simulated --json",
        "study create r --preset coins",
        "simulate r --participants 400 --learner random --seed 2",
        "analyze r --data simulated --json",
        "plan s --set conditions.few.tosses=2 --set conditions.many.tosses=30 --participants 20 --json",
    )
    assert "example: loaded, from the package alienminds-example (1.0.0)\n  task: coins\n" in listed
    assert json.loads(ideal)["means"]["correct"][0] == approx(ideal_accuracy(10), abs=0.04)
    assert json.loads(guessed)["means"]["correct"][0] == approx(0.5, abs=0.08)
    plan = json.loads(planned)
    for condition, tosses in (("few", 2), ("many", 30)):
        measure, right = plan["conditions"][condition]["measures"]["correct"], ideal_accuracy(tosses)
        assert [measure["mean"], measure["sd"]] == approx([right, np.sqrt(right * (1 - right) / 4)], abs=0.025)
    assert plan["contrasts"][0]["power"] > 0.9


def test_the_mechanism_and_the_model_reach_exports_the_report_and_the_plan(installed, tmp_path):
    *_, analysed, planned = outputs_of(
        tmp_path,
        installed,
        "study create s --preset and-devices --set tests=one --set reliability=1 --set spontaneity=0",
        "simulate s --participants 8 --learner overconfident --set exponent=8 --seed 1",
        "export s --out out --data simulated",
        "analyze out --json",
        "plan --preset and-devices --set blocks=40 --participants 10 --json",
    )
    truths = {(row["participant"], row["block"]): row["true_network"] for row in table(tmp_path / "out", "blocks")}
    for row in table(tmp_path / "out", "trials"):
        for light in "ABC":
            causes = [link[0] for link in truths[row["participant"], row["block"]].split() if link[-1] == light]
            is_caused = bool(causes) and all(row[f"state_{cause.lower()}"] == "1" for cause in causes)
            assert row[f"state_{light.lower()}"] == str(int(is_caused or row["zapped"] == light))
    assert "overconfident" in {row["model"] for row in table(tmp_path / "out", "zaps")}
    assert ("overconfident", "exponent") in {
        (row["model"], row["parameter"]) for row in table(tmp_path / "out", "fits")
    }
    assert "overconfident" in (tmp_path / "out/codebook.csv").read_text()
    assert "exponent" in json.loads(analysed)["zap_models"]["overconfident"]["parameters"]
    assert "(noisy-AND)" in analysed
    (plan,) = json.loads(planned)["conditions"].values()
    assert ("overconfident" in plan["models"], "(noisy-AND)" in plan["procedure"]) == (True, True)


def test_people_play_them_and_researchers_set_them(installed, tmp_path, sqlite, page, start_server):
    signed_in(without_csrf(sqlite), sqlite, "owner", "admin")
    (tmp_path / "s.toml").write_text('preset = "coins"\ncoins = 2\nconsent = "Ours."\nquestions = []')
    lines = ("study create s --from s.toml", f"study create d --preset and-devices {OPEN}")
    outputs_of(tmp_path, installed, *lines, "study open s", "study open d")
    server = start_server(SERVE, cwd=tmp_path, env=os.environ | installed)

    player = Player(page).consent(f"{server.url}/s/s")
    block = [("start", "Start"), ("guess", "Bent")]
    for step, name in [("guide.coins", "Next"), *((f"b{b}.{key}", name) for b in "12" for key, name in block)]:
        assert player.step() == step
        player.button(name)
    page.get_by_text("Your completion code").wait_for()

    player = DevicePlayer(page).consent(f"{server.url}/s/d").play()
    assert "they switch it on 90% of the time" in player.saw["guide.slips"]

    page.goto(f"{server.url}/admin/studies/s/settings")
    page.get_by_label("Name").fill("owner")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_label("Tosses")).to_have_value("10")
    page.goto(f"{server.url}/admin/studies/d/settings")
    expect(page.get_by_label("Reliability")).to_be_visible()
    page.get_by_label("Mechanism").select_option(label="Device (noisy-or)")
    expect(page.get_by_label("Reliability")).to_be_hidden()
    page.goto(f"{server.url}/admin/studies/d/report")
    expect(page.get_by_role("row", name="Overconfident").first).to_be_visible(timeout=90_000)  # A job makes it.

    _, analysed, _ = outputs_of(
        tmp_path, installed, "export s --out s-data", "analyze s --json", "export d --out d-data"
    )
    rows = table(tmp_path / "s-data", "blocks")
    assert (list(rows[0]), len(rows)) == (["participant", "block", "heads", "correct"], 2)
    assert json.loads(analysed)["means"]["correct"][0] == sum(int(row["correct"]) for row in rows) / 2
    assert len(table(tmp_path / "d-data", "trials")) == 2


def test_removing_it_harms_only_its_own_studies(installed, tmp_path, sqlite):
    """This process is the one that lacks the package."""
    outputs_of(
        tmp_path,
        installed,
        "study create coins --preset coins",
        "study create mixed --preset devices --set conditions.a.blocks=5 --set conditions.b.mechanism=noisy-and",
        "study create plain --preset exp2 --set blocks=1",
        "simulate coins --participants 2",
    )
    remedy = "which is not installed on this server. Install the package alienminds-example."
    assert f"the task 'coins', {remedy}" in refused(f"export coins --out {tmp_path / 'out'}")
    assert f"the mechanism 'noisy-and', {remedy}" in refused("simulate mixed --participants 1")
    ok("simulate plain --participants 1")
    ok(f"backup {tmp_path / 'backup.db'}")

    admin = signed_in(without_csrf(sqlite), sqlite, "owner", "admin")
    assert admin.get("/admin/").text.count(remedy) == 2
    assert admin.get("/admin/plan").status_code == 200
    assert remedy in admin.get("/admin/studies/coins").text
    admin.post("/admin/studies/coins/participants/1/erase", data={"number": "1"})
    with sqlite.read() as connection:
        assert [row.version_id is None for row in connection.execute(participants.select().order_by("id"))][:2] == [
            True,
            False,
        ]
    admin.post("/admin/studies/coins/delete", data={"name": "coins"})
    assert admin.get("/admin/").text.count(remedy) == 1
