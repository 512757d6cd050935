"""Predictions for a file of trials, as people save it."""

import csv
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from alienminds.bayes import CHOICE_MODELS
from tests.analysis.helpers import ok, refused
from tests.bayes import brute
from tests.helpers import exported, open_study

TRIALS = """participant,block,trial,zapped,word_a,word_b,word_c,first_answer
José,1,1,,TUS,TUS,JOF,A>B
José,1,2,,BAF,BAF,BAF,A>B
José,1,3,B,TUS,ZZZ,ZZZ,A>B
"""


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content):
    Path("t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return "t.csv"


def predicted(name, more=""):
    ok(f"predict {name} --out out {more}")
    path = "out/data/study-predictions_table-{}_data.csv"
    return {
        t: pd.read_csv(path.format(t), dtype=str, keep_default_na=False).to_dict("records")
        for t in ("posteriors", "zaps")
    }


def test_predictions_match_brute_force():
    found = predicted(saved(TRIALS), "--set alpha=0.6 --set vocabulary=4")
    words = brute.renamed([row[4:7] for row in csv.reader(TRIALS.splitlines()[1:])])
    for stage, seen in [("observed", 2), ("final", 3)]:
        rows = [row for row in found["posteriors"] if (row["stage"], row["trial"]) == (stage, str(seen))]
        assert len(rows) == 18
        expected = brute.posterior(words[:seen], ["", "", "B"][:seen], [row["network"] for row in rows], 0.6, 4)
        assert [float(row["probability"]) for row in rows] == approx(expected)
    zaps = [row for row in found["zaps"] if row["model"] == "rational_test_2"]
    assert [(row["participant"], row["trial"], row["chosen"]) for row in zaps] == [("José", "3", c) for c in "010"]
    expected = brute.choice(brute.rational_test_entropy("rational_test_2", ["A>B"], 0.6, 4, 20), 12)
    assert [float(row["probability"]) for row in zaps] == approx(expected)


@pytest.mark.parametrize("preset", ["exp2", "exp2-free10"])
def test_an_exports_trials_give_the_exports_predictions(sqlite, preset):
    open_study(sqlite, preset)
    ok("simulate s --participants 2 --learner random --seed 1")
    tables = exported(sqlite, data="simulated")
    answers = pd.DataFrame(tables["blocks"])[["participant", "block", "first_answer"]]
    pd.DataFrame(tables["trials"]).merge(answers).to_csv("t.csv", index=False)
    assert predicted("t.csv") == {name: tables[name] for name in ("posteriors", "zaps")}


@pytest.mark.parametrize(
    "content",
    [
        TRIALS.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TRIALS.replace(",", "\t").encode("utf-16"),
        f"My study, spring\n\n{TRIALS}\n,,,,,,,\n".encode("utf-8-sig"),
        TRIALS.replace("word_a", "Word A").replace(",", " , ").replace("BAF ", "baf ", 1),
        TRIALS.replace(",,", ",NA,")
        .replace(",1,", ",1.0,")
        .replace(",3,", ",3e+00,")
        .replace("A>B", "", 2)
        .replace("A>B", "a -> b"),
        "\n".join(TRIALS.splitlines()[i] for i in (0, 3, 1, 0, 2)),
    ],
    ids=["european excel", "unicode text", "title and empty rows", "typed", "from r", "pasted together"],
)
def test_other_ways_of_saving_give_the_same_predictions(content):
    assert predicted(saved(content)) == predicted(saved(TRIALS))


def test_a_workbook_is_read_from_the_sheet_with_the_trials():
    table = pd.read_csv(saved(TRIALS))
    with pd.ExcelWriter("t.xlsx") as book:
        pd.DataFrame({"notes": ["Spring"]}).to_excel(book, sheet_name="Notes")
        table.to_excel(book, sheet_name="One", startrow=2, startcol=1, index=False)
    assert predicted("t.xlsx") == predicted("t.csv")
    with pd.ExcelWriter("t.xlsx", mode="a", engine="openpyxl") as book:
        table.assign(trial=[1, 2, 2.5]).to_excel(book, sheet_name="Two", startrow=2, index=False)
    assert "'One', 'Two'. Choose one with --sheet" in refused("predict t.xlsx --out out")
    assert "line 6, column trial" in refused("predict t.xlsx --out out --sheet Two")


@pytest.mark.parametrize(("label", "written"), [("007", "007"), ("NA", "NA"), ("=1+1", "'=1+1"), ("@a", "'@a")])
def test_labels_stay_text(label, written):
    assert {row["participant"] for row in predicted(saved(TRIALS.replace("José", label)))["zaps"]} == {written}


def test_without_an_answer_the_test_models_are_left_out():
    models = {row["model"] for row in predicted(saved(TRIALS.replace("A>B", "")))["zaps"]}
    assert set(CHOICE_MODELS) - models == {"rational_test_1", "rational_test_2"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1,2,,", "1,two,,", "line 3, column trial: it needs a whole number"),
        ("1,2,,", "1.000,2,,", "line 3, column block: '1.000' could have a decimal mark"),
        ("1,2,,", "1,1,,", "line 3, column trial: line 2 is also trial 1"),
        ("1,3,B", "1,4,B", "line 4, column trial: this block has no trial 3"),
        ("3,B", "3,D", "line 4, column zapped"),
        ("3,B", "3,A", "line 4, column word_a: a zapped alien thinks ZZZ"),
        ("3,B", "3,", "line 4, column zapped: no alien is zapped"),
        ("BAF,BAF,BAF", "BAF,,BAF", "line 3, column word_b"),
        ("BAF,BAF,BAF", "BAF,BAF.,BAF", "line 3, column word_b"),
        ("José,1,2", ",1,2", "line 3, column participant"),
        ("BAF,A>B", "BAF,B>C", "line 3, column first_answer: line 2 gives"),
        ("JOF,A>B", "JOF,A>B B>A", "line 2, column first_answer"),
        ("JOF,A>B", "JOF,A>B,more", "line 2: it has more cells"),
        ("zapped", "zap", "lacks the column zapped"),
        ("first_answer", "Trial", "two columns called trial"),
        ("first_answer", "word_e", "without a gap"),
        ("word_c", "other", "lacks the column word_c"),
        (TRIALS.partition("\n")[2], "", "no rows"),
        (TRIALS, "", "lacks the columns"),
    ],
)
def test_a_bad_row_is_named_by_line_and_column(tmp_path, old, new, message):
    assert message in refused(f"predict {saved(TRIALS.replace(old, new))} --out out")
    assert not list(tmp_path.glob("out/**/*.csv"))


def test_trials_that_the_settings_rule_out_are_named():
    name = saved(TRIALS.replace("BAF,BAF,BAF", "BAF,TUS,JOF"))
    assert "line 3, column word_a to word_c" in refused(f"predict {name} --out out --set alpha=1")
