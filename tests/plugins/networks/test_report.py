"""The report's numbers, against hand calculation and against the export's own columns."""

from math import log
from statistics import mean

import pytest
from pytest import approx
from scipy.stats import ttest_rel

from alienminds.plugins.networks.report.published import _preset_design, published
from alienminds.studies.presets import PRESETS
from alienminds.studies.settings import parse_settings
from alienminds.web.app import create_app
from tests.support.commands import ok, results, simulated
from tests.support.helpers import edit, exported, open_study, sql
from tests.support.visitor import Visitor

CHAIN, CAUSE, EFFECT = "A>B B>C", "B>A B>C", "A>B C>B"


def play(app, first_answers, zap="A"):
    def answer(step):
        if step["kind"] == "answer":
            return first_answers[step["block"] - 1] if step["which"] == "first" else CHAIN
        return zap if step["kind"] == "zap" else None

    Visitor(app).play(answers=answer)


def test_the_papers_numbers_are_found_without_the_plugin_of_experiment_1(monkeypatch):
    task = parse_settings({"preset": "exp2"}).base.task
    monkeypatch.setattr(PRESETS, "_items", {name: x for name, x in PRESETS.items() if not name.startswith("exp1")})
    _preset_design.cache_clear()
    assert published([task], ["web"])["web"]["participants"] == 102


def test_several_answers_share_their_zap_and_fill_the_matrix(sqlite):
    open_study(sqlite, "exp3", blocks=3, zapped_trials=2)
    play(create_app(sqlite), [f"{CHAIN}|{CAUSE}", f"{CHAIN}|A>B", EFFECT], zap="A")
    found = results("analyze s")
    zaps = {(c["answered"], c["type"], c["role"]): c["zaps"] for c in found["zap_targets"] if c["zaps"]}
    assert zaps == {
        ("one", "common_effect", "source"): 1,
        ("several", "chain", "source"): 1,
        ("several", "common_cause", "sink"): 0.5,
        ("several", "one_link", "source"): 0.5,
    }
    matrix = found["markov_matrix"]
    middle, link = (next(i for i, c in enumerate(matrix["classes"]) if n in c.split("|")) for n in (CHAIN, "A>B"))
    cells = {(i, j): cell[0] for i, row in enumerate(matrix["people"]) for j, cell in enumerate(row) if cell[0]}
    assert cells == {(middle, middle): 0.5, (middle, link): 0.5, (link, middle): 1}
    assert [found["several"][key][0] for key in ("blocks", "common_effect", "other_types")] == approx([2 / 3, 0, 1])
    assert found["zap_models"]["random"]["log_likelihood"] == approx(3 * log(1 / 3))


def test_partial_credit_by_markov_class_and_by_link(sqlite):
    open_study(sqlite, "exp2", blocks=24, trials=1, zapped_trials=1)
    play(create_app(sqlite), [CHAIN] * 24)
    truths = [row["true_network"].split() for row in exported(sqlite)["blocks"]]
    credit = results("analyze s")["partial_credit"]
    assert credit["markov_class"]["first"][0] == approx(mean(" ".join(t) in (CHAIN, CAUSE, "B>A C>B") for t in truths))
    right = [("A>B" in t) + ("B>C" in t) + ("A>C" not in t and "C>A" not in t) for t in truths]
    assert credit["link"]["first"][0] == approx(mean(right) / 3)


def test_common_effect_is_compared_by_a_paired_t_test(sqlite):
    open_study(sqlite, "exp3", blocks=3, trials=1, zapped_trials=1)
    app, both, two = create_app(sqlite), f"{EFFECT}|A>C B>C", "A>B|B>A"
    for answers in [
        [EFFECT, two, two],
        [EFFECT, two, CHAIN],
        [both, EFFECT, two],
        [both, CHAIN, two],
        [both, two, two],
    ]:
        play(app, answers)
    expected = ttest_rel([1, 0.5, 1, 0.5, 1], [0, 0, 0.5, 1, 1])
    test = results("analyze s")["several"]["paired_test"]
    assert (test["t"], test["p"], test["df"]) == approx((expected.statistic, expected.pvalue, 4))


@pytest.mark.parametrize("preset", ["exp3", "exp2-free10"])
def test_each_person_is_modelled_with_their_own_settings(sqlite, preset):
    open_study(sqlite, preset, blocks=4, conditions={"a": {"alpha": 0.5}, "b": {"vocabulary": 4, "zapped_trials": 3}})
    ok("simulate s --participants 6 --learner rational_test_1 --seed 1")
    edit(sqlite, alpha=0.95)
    ok("simulate s --participants 4 --learner random --seed 2")
    found, tables = simulated(), exported(sqlite, data="simulated")
    for key in ("first", "final", "ideal_first", "ideal_final"):
        assert found["accuracy"][key] == approx(mean(float(row[f"{key}_score"]) for row in tables["blocks"]))
    for model, fit in found["zap_models"].items():
        chosen = [float(row["probability"]) for row in tables["zaps"] if (row["model"], row["chosen"]) == (model, "1")]
        assert fit["fixed_log_likelihood"] == approx(sum(map(log, chosen)))
    gains = dict.fromkeys((row["participant"] for row in tables["blocks"]), 0)
    for row in tables["blocks"]:
        gains[row["participant"]] += float(row["final_score"]) - float(row["first_score"])
    signs = [(gain > 1e-9) - (gain < -1e-9) for gain in gains.values()]
    assert found["changes"] == {"improved": signs.count(1), "worsened": signs.count(-1), "level": signs.count(0)}


def test_identification_is_grouped_by_its_own_best_networks(sqlite):
    open_study(sqlite, "exp2", blocks=12, trials=10, zapped_trials=1)
    play(create_app(sqlite), [CHAIN] * 12)
    cells = {(c["type"], c["role"]): c for c in results("analyze s")["zap_targets"]}
    assert cells["one_link", "source"]["people"][0] is None
    # Either end of a single link is as telling as the other (section 5.3.3).
    ends = [cells["one_link", role]["rational_identification"][0] for role in ("source", "sink")]
    assert ends == approx([0.5, 0.5], abs=0.02)


def test_lab_data_of_experiment_1_meets_the_paper_on_its_first_20_blocks(sqlite):
    ok("study create s --preset exp1-lab")
    ok("simulate s --participants 6 --learner bayesian --seed 1")
    sql(sqlite, "UPDATE participants SET source = CASE WHEN id < 3 THEN 'prolific' ELSE 'lab' END")
    found, blocks = simulated(), exported(sqlite, data="simulated")["blocks"]
    assert [(g["by"], g["name"], g["participants"]) for g in found["groups"][:2]] == [
        ("source", "lab", 4),
        ("source", "web", 2),
    ]
    first = found["groups"][2]
    assert (found["paper"], list(first["paper"]), len(first["by_block"])) == ({}, ["lab"], 20)
    assert found["accuracy"]["overall"] == approx(mean(float(b["accuracy"]) for b in blocks))
    for key, column in [("overall", "accuracy"), ("ideal", "ideal_accuracy")]:
        assert first["accuracy"][key] == approx(mean(float(b[column]) for b in blocks if int(b["block"]) <= 20))
    assert found["by_block"][29][0] == approx(mean(float(b["accuracy"]) for b in blocks if b["block"] == "30"))
