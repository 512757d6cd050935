"""`analyze FILE`, and the same as an upload."""

import csv
import io

import pandas as pd
import pytest
from pytest import approx

from tests.support.commands import ok, refused, results, simulated
from tests.support.dashboard import signed_in, without_csrf
from tests.support.helpers import exported
from tests.support.outside import shared_file

pytestmark = pytest.mark.usefixtures("in_tmp_path")


@pytest.fixture
def trials(sqlite):
    """A study's own trials, laid out as someone else's file."""
    conditions = "--set conditions.a.strength=1 --set conditions.b.background=0.4"
    ok(f"study create s --preset devices --set blocks=2 --set zapped_trials=4 {conditions}")
    ok("simulate s --participants 12 --learner win_stay --set lapse=0.2 --seed 1")
    tables = {name: pd.DataFrame(rows) for name, rows in exported(sqlite, data="simulated").items()}
    table = tables["trials"].merge(tables["blocks"][["participant", "block", "true_network"]])
    table = table.merge(tables["participants"][["participant", "condition"]])
    in_a = table["condition"] == "a"
    return table.assign(strength=in_a.map({True: 1, False: 0.85}), background=in_a.map({True: 0.15, False: 0.4}))


def test_a_file_gives_the_results_of_the_study_that_it_came_from(trials):
    trials.to_csv("trials.csv", index=False)
    own, found = simulated(), results("analyze trials.csv --set trials=0")
    assert (found["participants"], found["answer_verdict"]["models"]) == (12, ["win_stay"])
    for key in ("answer_models", "zap_models"):
        for name, fit in own[key].items():
            assert [found[key][name][x] for x in ("log_likelihood", "bic")] == approx(
                [fit["log_likelihood"], fit["bic"]], abs=0.05
            )
    assert found["accuracy"]["final"] == approx(own["accuracy"]["final"])
    assert found["contrasts"][0]["difference"] == approx(own["contrasts"][0]["difference"])


@pytest.mark.parametrize(
    ("dropped", "words", "has_answers"),
    [(["true_network"], "no column true_network", True), (["response"], "no networks answered", False)],
)
def test_what_the_file_lacks_is_left_out_with_a_word(trials, dropped, words, has_answers):
    trials.drop(columns=dropped).to_csv("trials.csv", index=False)
    found = results("analyze trials.csv --out report.html")
    assert (found["accuracy"]["final"], bool(found["answer_verdict"]), bool(found["zap_verdict"])) == (
        None,
        has_answers,
        True,
    )
    assert words in ok("analyze trials.csv")


def test_bad_files_and_options_are_refused_with_the_cause(trials, tmp_path):
    trials.to_csv("trials.csv", index=False)
    assert "No such file" in refused("analyze missing.csv")
    assert "A file is analysed whole" in refused("analyze trials.csv --data real")
    assert "would replace the file" in refused("analyze trials.csv --out trials.csv")
    assert "are for a file" in refused("analyze s --set alpha=1")
    (tmp_path / "dark.csv").write_text("participant,block,trial,zapped,state_a,state_b\np,1,1,A,1,0\np,1,2,,1,1\n")
    assert "line 3" in refused("analyze dark.csv")
    (tmp_path / "seen.csv").write_text("participant,block,trial,zapped,word_a,word_b,word_c\np,1,1,,TUS,TUS,JOF\n")
    assert "nothing to analyse" in refused("analyze seen.csv")


def test_an_upload_gives_the_same_report(trials, sqlite):
    trials.assign(participant="<b>" + trials["participant"]).to_csv("trials.csv", index=False)
    app = without_csrf(sqlite)
    client = signed_in(app, sqlite, "viewer", "reader")

    def upload(content, **form):
        return client.post("/admin/analyze", data={"file": (io.BytesIO(content), "trials.csv"), **form})

    with open("trials.csv", "rb") as file:  # noqa: PTH123
        content = file.read()
    assert upload(content, settings="trials = 0\n", **{"as": "json"}).json == results(
        "analyze trials.csv --set trials=0"
    )
    one_trial = b"participant,block,trial,zapped,state_a,state_b,response\np,1,1,A,1,1,A>B"
    for reply, message in [
        (upload(b"a,b\n1,2"), "lacks the columns"),
        (upload(content, settings="all"), "name=value"),
        (upload(one_trial, settings="strength=2"), "less than or equal to 1"),
    ]:
        assert (reply.status_code, message in reply.text) == (422, True)


def test_bramley_dayan_and_lagnados_drawings_give_the_known_bics():
    """The expected figures were worked out apart from this project."""
    with shared_file("data/bramley_dayan_lagnado_2015_trials.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    table = [
        {key: row[key] for key in ("participant", "strength", "background")}
        | {"block": row["problem"], "trial": row["test"], "nodes": row["n_nodes"]}
        | {"zapped": " ".join(x for x, held in zip("ABCD", row["intervention"], strict=False) if held != ".")}
        | {f"state_{x}": state for x, state in zip("abcd", row["outcome"], strict=False)}
        | {"response": row["judged_graph"].translate(str.maketrans("1234", "ABCD")) or "none"}
        for row in rows
    ]
    pd.DataFrame(table).to_csv("bramley.csv", index=False)
    found = results("analyze bramley.csv")
    expected = {
        "guessing": (104_535, 0),
        "ideal": (88_326, 0),
        "conservative_forgetful": (66_921, 0),
        "endorsement": (49_429, 42),
        "win_stay": (57_991, 6),
        "edit_cost": (51_272, 40),
        "neuraths_ship": (50_464, 16),
        "random_edits": (54_686, 46),
    }
    assert {name: (round(fit["bic"]), fit["best_for"]) for name, fit in found["answer_models"].items()} == expected
    assert found["answer_verdict"]["kind"] == "people_differ"
    assert (
        found["zap_models"]["information_gain"]["log_likelihood"]
        > found["zap_models"]["random"]["log_likelihood"] + 1000
    )
