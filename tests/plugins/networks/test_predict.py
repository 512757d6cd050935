"""Predictions for a file of trials, as people save it."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from alienminds import bayes
from alienminds.bayes.mechanisms.interventions import on_and_off, read_zapped
from tests.bayes import brute
from tests.support.commands import ok, refused
from tests.support.helpers import exported, open_study

TRIALS = """participant,block,trial,zapped,word_a,word_b,word_c,first_answer
José,1,1,,TUS,TUS,JOF,A>B
José,1,2,,BAF,BAF,BAF,A>B
José,1,3,B,TUS,ZZZ,ZZZ,A>B
"""

pytestmark = pytest.mark.usefixtures("in_tmp_path")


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
        TRIALS.replace("answer\n", "answer,response\n").replace("B\n", "B,left\n"),
    ],
    ids=[
        "european excel",
        "unicode text",
        "title and empty rows",
        "typed",
        "from r",
        "pasted together",
        "keys pressed",
    ],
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
    assert set(bayes.CHOICE_MODELS) - models == {"rational_test_1", "rational_test_2"}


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


def table(name):
    return pd.read_csv(f"out/data/study-predictions_table-{name}_data.csv", keep_default_na=False)


def test_a_fourth_word_means_four_aliens_and_every_network():
    rows = [["TUS", "TUS", "JOF", "JOF"], ["TUS", "BAF", "ZZZ", "ZZZ"]]
    lines = [
        f"p,1,{i + 1},{zapped},{','.join(row)}" for i, (zapped, row) in enumerate(zip(["", "C"], rows, strict=True))
    ]
    name = saved("\n".join(["participant,block,trial,zapped,word_a,word_b,word_c,word_d", *lines]))
    assert "over 543 networks" in ok(f"predict {name} --out out --set vocabulary=5")
    final = table("posteriors").query("stage == 'final'")
    assert set(final["network"]) == brute.all_networks(4)
    assert list(final["probability"]) == approx(
        brute.posterior(brute.renamed(rows), ["", "C"], final["network"], 0.8, 5)
    )
    assert "have 3 nodes" in refused(f"predict {name} --out out --set networks=paper")


LIGHTS = """participant,block,trial,zapped,state_a,state_b,state_c,state_d,nodes,candidates
p,1,1,,0,1,1,,3,
p,1,2,A C,1,1,0,,3,
p,1,3,,1,1,1,,3,
p,2,1,B,0,1,1,1,4,B>C C>D | B>C B>D
"""


def test_devices_with_their_own_nodes_and_candidates():
    ok(f"predict {saved(LIGHTS)} --out out --set networks=all --set strength=0.7 --set background=0.1")
    for block, nodes, states, tests in [
        (1, 3, [[0, 1, 1], [1, 1, 0], [1, 1, 1]], ["", "A C=0", ""]),
        (2, 4, [[0, 1, 1, 1]], ["B"]),
    ]:
        final = table("posteriors").query("stage == 'final' and block == @block")
        assert len(final) == {1: 25, 2: 2}[block]
        expected = brute.forgetful(states, tests, list(final["network"]), brute.Lights(0.7, 0.1, nodes), 0)
        assert list(final["probability"]) == approx(list(expected.values()))
    assert list(table("zaps").query("model == 'random' and chosen == 1")["alien"]) == ["A C=0", "none", "B"]
    assert (len(table("beliefs")), list(table("mixtures")["choices"])) == (4, [3])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0,1,1,,3", "0,2,1,,3", "line 2, column state_b: it needs 0 or 1"),
        ("1,1,0,,3", "1,1,0,1,3", "line 3, column state_d: it must be empty"),
        (",nodes,", ",other,", "line 2, column state_d"),
        ("A C", "A D", "line 3, column zapped: it needs letters from A to C"),
        ("B>C B>D", "B>C C>D", "line 5, column candidates"),
        ("B>C B>D", "B>E", "line 5, column candidates: B>E does not fit"),
        ("p,1,3", "p,1,3", "line 2, column state_a to state_c: no candidate network"),
    ],
)
def test_a_bad_row_of_lights_is_named(old, new, message):
    assert message in refused(f"predict {saved(LIGHTS.replace(old, new))} --out out")


@pytest.mark.parametrize("preset", ["devices", "puzzles"])
def test_an_exports_lights_give_the_exports_predictions(sqlite, preset):
    ok(f"study create s --preset {preset} --set blocks=2")
    ok("simulate s --participants 2 --learner random --seed 1")
    tables = exported(sqlite, data="simulated")
    blocks = pd.DataFrame(tables["blocks"]).filter(["participant", "block", "candidates"])
    pd.DataFrame(tables["trials"]).merge(blocks).to_csv("t.csv", index=False)
    assert predicted("t.csv", f"--set preset={preset}") == {name: tables[name] for name in ("posteriors", "zaps")}


@pytest.fixture
def six_lights():
    rng, parents = np.random.default_rng(1), bayes.Network.parse("A>C B>C C>D E>F").parent_sets(6)
    zapped = rng.choice(["", "", "", "E"], 3000)
    states = bayes.NoisyOr(0.7, 0.2).sample(np.tile(parents, (3000, 1)), *on_and_off(read_zapped(zapped, 6), 6), rng)
    trials = pd.DataFrame(states, columns=[f"state_{x}" for x in "abcdef"])
    trials.assign(participant="p", block=1, trial=range(1, 3001), zapped=zapped).to_csv("t.csv", index=False)
    return "predict t.csv --out out"


@pytest.mark.parametrize("how", ["--set strength=0.7 --set background=0.2", "--learner mcmc_generic"])
def test_six_nodes_are_sampled(six_lights, how):
    assert "by MCMC" in ok(f"{six_lights} {how}")
    assert set(table("links").query("probability > 0.5")["link"]) == {"A>C", "B>C", "C>D", "E>F"}
    posterior = table("posteriors")
    assert (posterior["network"][0], posterior["probability"].sum()) == ("A>C B>C C>D E>F", approx(1))


def test_the_constraint_based_learner_gives_a_markov_class(six_lights):
    assert "leaves out" in ok(f"{six_lights} --learner constraints --set level=0.01")
    (row,) = table("classes").itertuples()
    assert (row.markov_class, row.networks) == ("A>C B>C C>D E-F", "A>C B>C C>D E>F|A>C B>C C>D F>E")
    assert "takes level, and not strength" in refused(f"{six_lights} --learner constraints --set strength=1")
    assert "use --learner mcmc" in refused(f"{six_lights} --learner ideal")


def test_a_preset_gives_its_networks_and_vocabulary():
    assert "vocabulary of 10, over 2 networks" in ok(f"predict {saved(TRIALS)} --out out --set preset=exp1")
    assert "has no networks" in refused("predict t.csv --out out --set preset=rates")


def test_settings_and_candidates_are_never_passed_over():
    name = saved(LIGHTS)
    assert "alpha does not apply" in refused(f"predict {name} --out out --set alpha=0.3")
    assert "line 2, column candidates" in refused(f"predict {name} --out out --set preset=puzzles")
    assert "line 2, column candidates" in refused(f"predict {name} --out out --set problems=A>B|B>C")
    assert "line 5, column candidates" in refused(f"predict {name} --out out --learner mcmc")
    ok(f"predict {name} --out out --set preset=devices")
    assert list(table("mixtures")["choices"]) == [4]
