"""The rating tasks' presets, bots and reports, and the command that scores a spreadsheet."""

import csv
import io
import json

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

from alienminds.bayes.rates import rate_support
from alienminds.cli import main
from alienminds.collection.studies import create_study
from alienminds.errors import Invalid
from alienminds.studies.settings import parse_settings
from alienminds.web.app import create_app
from tests.bayes.test_contingency import GENERATIVE, PAIRS, PREVENTIVE, REFERENCE
from tests.cli.test_commands import ok
from tests.support.cases import first_on_both_databases
from tests.support.helpers import exported, plan_of
from tests.support.visitor import Visitor

CHECKS = {"sample": "effect", "groups": "compare"}


def scored(tmp_path, text):
    (path := tmp_path / "tables.csv").write_text(text, encoding="utf-8")
    return CliRunner().invoke(main, ["contingency", str(path)], catch_exceptions=False)


@first_on_both_databases(
    "preset,means,expected",
    [
        ("buehner-generative", GENERATIVE, {"delta_p": 0.889, "power": 0.881, "support": 0.968}),
        ("buehner-preventive", PREVENTIVE, {"delta_p": 0.800, "power": 0.912, "support": 0.922}),
    ],
)
def test_people_who_give_the_published_means_get_the_published_fits(database, preset, means, expected):
    study = create_study(database, "test", "s", {"preset": preset, "consent": "Ours.", "presentation": "summary"})
    pairs = PAIRS if preset.endswith("generative") else [(8 - a, 8 - c) for a, c in PAIRS]
    assert [(a, c) for a, _, c, _ in study.settings.base.task.listed] == pairs
    ok("study open s")
    app = create_app(database)
    for person in range(1, 11):

        def answer(step, person=person):
            if step["kind"] != "rating":
                return CHECKS.get(step.get("topic"))
            mean = means[pairs.index(tuple(step["counts"][::2]))]
            return int(mean) + (person <= round(10 * (mean % 1)))  # Whole numbers with that mean, to a tenth.

        Visitor(app).play(answers=answer)
    (question,) = json.loads(ok("analyze s --json"))["questions"]
    assert [problem["rating"] for problem in question["problems"]] == approx(means, abs=0.051)
    assert {model: question["fits"][model]["r"] for model in expected} == approx(expected, abs=0.001)
    assert len({tuple(plan_of(database, person)["problems"]) for person in range(1, 11)}) == 10


@pytest.mark.parametrize(
    ("preset", "learner"), [("buehner-preventive", "power"), ("rates", "ideal"), ("delta-p-zero", "support")]
)
def test_bots_are_recognised_alike_in_the_study_and_its_export(sqlite, tmp_path, preset, learner, few_studies_drawn):
    ok(f"study create s --preset {preset}")
    ok(f"simulate s --participants 6 --learner {learner} --seed 1")
    ok(f"export s --data simulated --out {tmp_path}/out")
    results = json.loads(ok(f"analyze s --data simulated --json --out {tmp_path}/report.html"))
    assert results == json.loads(ok(f"analyze {tmp_path}/out --json"))
    assert len(results["questions"]) == (3 if preset == "delta-p-zero" else 1)
    for question in results["questions"]:
        assert question["fits"][learner.replace("ideal", "support")]["r"] > 0.999
    assert json.loads(ok("plan s --json"))["conditions"].popitem()[1]["mimicry"]["support"]["support"] == approx(1)


def test_a_rating_is_a_whole_number_and_cases_do_not_give_the_counts_away(database):
    create_study(
        database, "test", "s", {"preset": "buehner-generative", "consent": "Ours.", "problems": "a,b,c,d\n1,0,0,1"}
    )
    ok("study open s")
    visitor = Visitor(create_app(database)).play("b1.rating", answers=lambda step: CHECKS.get(step.get("topic")))
    assert visitor.step["counts"] is None
    assert {visitor.post(visitor.response(bad)).status_code for bad in (101, -1, 50.5, "50", True)} == {422}
    assert [block["rating"] for block in exported(database)["blocks"]] == [""]


@pytest.mark.parametrize(
    ("problems", "message"),
    [
        ("a,b,c,d\n1,2,3,4\n1,2.5,3,4", "line 3, column b"),
        ("a,b,c,d\n0,0,1,1", "problem 1 needs"),
        ("1,2,3,4", "header"),
        (7, "columns"),
    ],
)
def test_bad_problems_are_named(problems, message):
    with pytest.raises(Invalid, match=message):
        parse_settings({"preset": "delta-p-zero", "problems": problems})


def test_a_spreadsheet_of_tables_is_scored(tmp_path):
    tables = REFERENCE["support"]
    text = "My tables\n\nNote;A;B;C;D\n" + "".join(
        f"=é{i};{t['a']};{t['b']},0;{t['c']};{t['d']}\n;;;;\n" for i, t in enumerate(tables)
    )
    output = scored(tmp_path, text).stdout
    rows = list(csv.DictReader(io.StringIO(output)))
    for form in ("noisy_or", "noisy_and_not", "generic", "linear"):
        assert [float(row[f"support_{form}"]) for row in rows] == approx([t[form] for t in tables], abs=1e-6, rel=0)
    assert [rows[3][column] for column in ("Note", "b", "delta_p", "power_generative", "chi_square")] == [
        "'=é3",
        "0",
        "0.0",
        "",
        "",
    ]
    assert scored(tmp_path, output).stdout.splitlines()[0] == output.splitlines()[0]


def test_short_text_in_any_script_comes_back_as_it_was(tmp_path):
    output = scored(tmp_path, "study,a,b,c,d,\n胯户固江胯户,7,0,7,2,\nZoë,6,2,2,6,\n").stdout
    assert [line.split(",")[:6] for line in output.splitlines()[::2]] == [
        ["study", "a", "b", "c", "d", "delta_p"],
        ["Zoë", "6", "2", "2", "6", "0.5"],
    ]
    assert "胯户固江胯户" in output


def test_a_spreadsheet_of_rates_is_scored(tmp_path):
    output = scored(
        tmp_path, "with cause;without cause;exposure with;exposure without\n12;2;0,5;0,5\n12;2;3;1\n"
    ).stdout
    supports = [float(row["support_rate"]) for row in csv.DictReader(io.StringIO(output))]
    assert supports == approx([2.65011, float(rate_support(12, 2, 3, 1))], abs=1e-6)
    assert np.diff(supports) < 0


@pytest.mark.parametrize("count", ["-1", "2.5", "", "many", "2000000"])
def test_a_bad_count_is_named_by_line_and_column(tmp_path, count):
    result = scored(tmp_path, f"a,b,c,d\n1,2,3,4\n\n1,2,{count},4\n")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 4, column c" in result.stderr
