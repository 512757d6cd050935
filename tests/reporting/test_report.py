"""Who is counted, where the data may come from, and the report as a file."""

import csv
import io
import random
import re
import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from alienminds.collection.participants import erase, exclude
from alienminds.studies.presets import PRESETS
from alienminds.web.app import create_app
from tests.support.cases import first_on_both_databases
from tests.support.commands import ok, refused, results, simulated
from tests.support.helpers import edit, open_study, sql
from tests.support.visitor import Visitor


def assert_plain(text):
    assert not re.search(r"\b(nan|None|inf)\b", text)


@first_on_both_databases("preset", [name for name in PRESETS if name.startswith("exp")])
def test_a_study_and_its_export_give_identical_results(database, tmp_path, preset):
    open_study(database, preset, conditions={"a": {"alpha": 0.6}, "b": {"blocks": 3, "trials": 2}})
    ok("simulate s --participants 7 --seed 1")
    edit(database, vocabulary=5)
    ok("simulate s --participants 5 --learner random --seed 2")
    exclude(database, "test", "s", 2, "A reason", True)
    erase(database, "test", "s", 3)
    ok(f"export s --data simulated --out {tmp_path}/export")
    found = simulated()
    assert (found["participants"], [g["name"] for g in found["groups"]]) == (10, ["a", "b"])
    assert results(f"analyze {tmp_path}/export") == found
    for path in tmp_path.glob("export/data/*.csv"):
        header, *rows = path.read_text().splitlines()
        path.write_text("\n".join([header, *random.Random(0).sample(rows, len(rows))]))
    assert results(f"analyze {tmp_path}/export") == found


def test_reading_in_small_parts_changes_nothing(sqlite, monkeypatch):
    open_study(sqlite, "exp1", blocks=6)
    ok("simulate s --participants 9 --learner bayesian --seed 1")
    whole = simulated()
    monkeypatch.setattr("alienminds.reporting.analysis.dataset._STEPS_IN_A_COHORT", 100)
    parts = simulated()
    assert (parts["individuals"], parts["by_trial"]) == (whole["individuals"], whole["by_trial"])


def test_the_unfinished_and_excluded_are_counted_and_change_nothing(database):
    open_study(database, "exp2")
    app = create_app(database)
    Visitor(app).play()
    before = results("analyze s")
    Visitor(app).play()
    exclude(database, "test", "s", 2, "A private reason", True)
    Visitor(app).play(until="b2.t2")
    Visitor(app)
    after = results("analyze s")
    assert after["left_out"] == {"excluded": 1, "unfinished": 2, "screened_out": 0, "withdrawn": 0}
    assert "1 excluded by the researcher, 2 unfinished" in after["methods"][0]
    assert {key for key in after if after[key] != before[key]} == {"left_out", "methods"}


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("preset", ["exp1", "exp2-free10", "exp3"])
@pytest.mark.parametrize("settings", ["alpha=0", "alpha=1", "vocabulary=2 --set blocks=1 --set trials=1"])
def test_tiny_samples_and_extreme_settings_get_plain_words(sqlite, tmp_path, preset, settings):
    ok(f"study create s --preset {preset} --set blocks=2 --set {settings}")
    assert "nothing to analyse" in ok("analyze s --data simulated")
    assert simulated()["participants"] == 0
    for count in (1, 2):
        ok(f"simulate s --participants 1 --seed {count} --learner {['ideal', 'random'][count - 1]}")
        assert_plain(text := ok("analyze s --data simulated"))
        assert f"With only {count} participant" in text
        assert simulated()["participants"] == count
    ok(f"analyze s --data simulated --out {tmp_path}/report.html")
    ok("simulate s --participants 5 --seed 3")
    assert_plain(ok("analyze s --data simulated"))


def test_the_methods_list_departures_and_the_paper_needs_the_same_design(sqlite):
    ok("study create s --preset exp2 --set conditions.usual.gap_ms=200 --set conditions.noisy.alpha=0.6")
    ok("simulate s --participants 2 --seed 1")
    found = simulated()
    assert {g["name"]: list(g["paper"]) for g in [found, *found["groups"]]} == {
        "all": [],
        "noisy": [],
        "usual": ["web"],
    }
    assert "α = 0.6" in found["methods"][1]
    assert "Mind-reading success (α): 0.6 instead of 0.8." in found["methods"][1]


@pytest.mark.parametrize(("preset", "figures"), [("exp1", 3), ("exp3", 5)])
def test_the_file_holds_each_figure_three_ways_and_is_repeatable(sqlite, tmp_path, preset, figures):
    ok(f"study create s --preset {preset} --set blocks=4")
    ok("simulate s --participants 8 --seed 1")
    for name in "ab":
        ok(f"analyze s --data simulated --out {tmp_path}/{name}.html")
    html = (tmp_path / "a.html").read_text()
    assert html == (tmp_path / "b.html").read_text()
    assert all(address.startswith(("data:", "#")) for address in re.findall(r'(?:src|href)="([^"]*)', html))
    found = re.findall("<figure>.*?</figure>", html, re.DOTALL)
    assert len(found) == figures
    for figure in found:
        svg, pdf, table = map(b64decode, re.findall(r'href="data:[^,]*,([^"]*)', figure))
        assert "Simulated data" in ElementTree.fromstring(svg).itertext()
        assert pdf.startswith(b"%PDF")
        assert len({len(row) for row in csv.reader(io.StringIO(table.decode()))}) == 1


@pytest.mark.parametrize(
    ("file", "pattern", "replacement", "message"),
    [
        ("data/*trials*", r"\n1,1,2,.*", "", "Participant 1 finished, but the trials table"),
        ("data/*trials*", r"\n1,1,2,", "\n1,1,1,", "Participant 1 finished, but the trials table"),
        ("data/*trials*", r"\n1,2,1,,\w+", "\n1,2,1,,ZZZ", "Block 2 of participant 1 is impossible"),
        ("data/*trials*", r"\n1,1,2,.*", "\n1,1", "line 3"),
        ("data/*trials*", "word_a", "word", "no column word_a"),
        ("data/*blocks*", r"\n1,1,[^,]*", "\n1,1,loop", "'loop' in its column true_network"),
        ("data/*participants*", "finished,0", "finished,yes", "excluded 0 or 1"),
        ("settings.json", "versions", "other", "not as an export writes it"),
    ],
)
def test_a_damaged_export_is_refused_with_the_cause(sqlite, tmp_path, file, pattern, replacement, message):
    open_study(sqlite, "exp2")
    ok("simulate s --participants 1 --seed 1")
    ok(f"export s --data simulated --out {tmp_path}/export")
    path = next(tmp_path.glob(f"export/{file}"))
    path.write_text(re.sub(pattern, replacement, path.read_text(), count=1))
    assert message in refused(f"analyze {tmp_path}/export")


_A_VISIT_TO_EACH_TASK = """
import sys, alienminds.cli, alienminds.web.app
from alienminds.collection.studies import create_study
from alienminds.simulation.simulate import simulate
from alienminds.store.migrate import open_database
from alienminds.studies.presets import PRESETS

database = open_database()
for preset in {PRESETS[name].values["task"]: name for name in reversed(list(PRESETS))}.values():
    simulate(database, create_study(database, "test", preset, {"preset": preset}).slug, 1, "random", {})
print({"scipy", "matplotlib", "polars"} & sys.modules.keys())
"""


def test_starting_and_scoring_visits_needs_no_scipy_matplotlib_or_polars(sqlite):
    """Loading one of them would hold up every save in the worker."""
    assert subprocess.check_output([sys.executable, "-c", _A_VISIT_TO_EACH_TASK], text=True) == "set()\n"
    assert sql(sqlite, "SELECT count(*) >= 6, count(*) = count(points) FROM participants") == [(1, 1)]
