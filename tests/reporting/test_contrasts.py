"""Conditions compared, exclusion rules, and the tests of learning and of zap targets, against scipy on the export."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy import stats

from alienminds.web.app import create_app
from tests.support.cases import first_on_both_databases
from tests.support.commands import ok, results, simulated
from tests.support.helpers import exported, open_study, sql
from tests.support.visitor import Visitor


def frames(database, data="simulated"):
    tables = {name: pd.DataFrame(rows) for name, rows in exported(database, data=data).items() if rows}
    return {name: table.merge(tables["participants"][["participant", "condition"]]) for name, table in tables.items()}


def by_person(table, column, how="mean"):
    return table.assign(x=pd.to_numeric(table[column])).groupby(["condition", "participant"])["x"].agg(how)


def test_three_conditions_are_compared_by_welch_and_holm(sqlite, tmp_path):
    open_study(sqlite, "exp2", blocks=6, conditions={"a": {"alpha": 0.9}, "b": {"alpha": 0.6}, "c": {"alpha": 0.3}})
    ok("simulate s --participants 31 --set lapse=0.2 --seed 1")
    found, scores = simulated(), by_person(frames(sqlite)["blocks"], "final_score")
    rows = [row for row in found["contrasts"] if row["measure"] == "final"]
    assert [(row["a"], row["b"]) for row in rows] == [("a", "b"), ("a", "c"), ("b", "c")]
    tests = [stats.ttest_ind(scores[row["a"]], scores[row["b"]], equal_var=False) for row in rows]
    for row, test in zip(rows, tests, strict=True):
        assert row["difference"] == approx(
            [scores[row["a"]].mean() - scores[row["b"]].mean(), *test.confidence_interval()]
        )
    low, middle, high = sorted(test.pvalue for test in tests)
    assert sorted(row["p"] for row in rows) == approx(np.maximum.accumulate([3 * low, 2 * middle, high]).clip(max=1))
    assert found["accuracy_intervals"]["final"] == approx(stats.ttest_1samp(scores, 0).confidence_interval())
    ok(f"analyze s --data simulated --out {tmp_path}/report.html")
    assert (tmp_path / "report.html").read_text().count('alt="Differences between conditions"') == 1


def test_yoked_conditions_are_compared_in_pairs(sqlite):
    ok("study create s --preset devices-yoked --set zapped_trials=3")
    ok("simulate s --participants 13 --set lapse=0.3 --seed 1")
    tables = frames(sqlite)
    scores = by_person(tables["blocks"], "final_link_score").droplevel(0)
    pairs = tables["participants"].query("yoked_to != ''")
    test = stats.ttest_rel(scores[pairs["yoked_to"]], scores[pairs["participant"]])
    (row,) = [row for row in simulated()["contrasts"] if row["measure"] == "final_links"]
    assert (row["a"], row["paired"], row["participants"]) == ("active", True, [6, 6])
    assert [*row["difference"][1:], row["p"]] == approx([*test.confidence_interval(), test.pvalue])


@first_on_both_databases(
    "preset,table,column",
    [("exp1", "trials", "rt_ms"), ("devices", "trials", "response_rt_ms"), ("puzzles", "blocks", "final_rt_ms")],
)
def test_response_times_are_compared_by_each_persons_median(database, tmp_path, preset, table, column):
    more = {"zapped_trials": 2} if preset == "devices" else {}
    open_study(database, preset, conditions={"a": {}, "b": {"gap_ms": 200}}, **more)
    ok("simulate s --participants 8 --seed 1")
    sql(database, "UPDATE responses SET rt_ms = 500.5 + (seq * seq * 37 + participant_id * 911) % 1500")
    medians, found = by_person(frames(database)[table], column, "median"), simulated()
    (row,) = [row for row in found["contrasts"] if row["measure"] == "response_time"]
    assert row["p"] == approx(stats.ttest_ind(medians["a"], medians["b"], equal_var=False).pvalue)
    ok(f"export s --data simulated --out {tmp_path}/export")
    assert results(f"analyze {tmp_path}/export") == found


def test_exclusion_rules_are_applied_counted_and_lifted(database, tmp_path):
    rules = {
        "exclude_flags": "scripted",
        "exclude_pretest_mistakes": 1,
        "exclude_under_minutes": 2,
        "exclude_over_minutes": 60,
    }
    open_study(database, "exp2", zapped_trials=1, conditions={"a": {}, "b": {"alpha": 0.5}}, **rules)
    app = create_app(database)
    for number in range(1, 9):
        visitor = Visitor(app).play(until="check.direction")
        (visitor.answer("a") if number in (2, 3) else visitor).play(input="script" if number == 3 else "mouse")
    sql(
        database,
        "UPDATE participants SET started_at = last_seen_at - CASE id WHEN 4 THEN 119 WHEN 5 THEN 3601 ELSE 600 END",
    )
    found, tables = results("analyze s"), frames(database, "real")
    counts = {rule["rule"]: rule["participants"] for rule in found["exclusions"]["rules"]}
    assert counts == {"flag_scripted": 1, "pretest_mistakes": 2, "too_short": 1, "too_long": 1}
    assert ([person["participant"] for person in found["individuals"]], found["left_out"]["rules"]) == ([1, 6, 7, 8], 4)
    assert list(tables["participants"].query("left_out == ''")["participant"]) == ["1", "6", "7", "8"]
    scores, without = by_person(tables["blocks"], "final_link_score").droplevel(0), found["exclusions"]["without_rules"]
    assert found["partial_credit"]["link"]["final"][0] == approx(scores[["1", "6", "7", "8"]].mean())
    assert (without["participants"], without["partial_credit"]["link"]["final"][0]) == (8, approx(scores.mean()))
    assert without["contrasts"][0]["participants"] == [4, 4]
    assert "without the exclusion rules" in ok("analyze s")
    ok(f"export s --out {tmp_path}/export")
    assert results(f"analyze {tmp_path}/export") == found


def test_rules_that_leave_nobody_still_show_the_results_without_them(sqlite):
    open_study(sqlite, "exp1", exclude_under_minutes=5)
    Visitor(create_app(sqlite)).play()
    ok("simulate s --participants 2 --seed 1")
    assert (results("analyze s")["participants"], simulated()["participants"]) == (0, 2)
    assert "Everyone, without the exclusion rules  1" in ok("analyze s")


def test_learning_and_zap_targets_are_tested_over_people(sqlite):
    ok("study create s --preset exp2")
    ok("simulate s --participants 80 --learner rational_test_2 --set lapse=0.1 --seed 1")
    found, blocks = simulated(), frames(sqlite)["blocks"].astype({"block": int, "final_score": float})
    slopes = [stats.linregress(own["block"], own["final_score"]).slope for _, own in blocks.groupby("participant")]
    test = stats.ttest_1samp(slopes, 0)
    assert (found["learning"]["estimate"][0], found["learning"]["p"]) == approx((np.mean(slopes), test.pvalue))
    assert [row[0] for row in found["by_block"]] == approx(list(blocks.groupby("block")["final_score"].mean()))
    cells = {(row["type"], row["role"]): row for row in found["zap_targets_against_chance"]}
    assert [cells[kind, "source"]["chance"] for kind in ("common_effect", "chain")] == approx([2 / 3, 1 / 3])
    assert all(cells[kind, "source"]["p"] < 0.01 for kind in ("common_cause", "one_link"))
    assert cells["chain", "sink"]["difference"][2] < 0
    ranks = found["zap_ranks"]
    assert ranks["fitted"] == approx([row[0] for row in ranks["people"]], abs=0.05)
