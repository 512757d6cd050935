"""Plans say beforehand what the report will find."""

import re

import numpy as np
import pytest
from pytest import approx
from scipy.stats import ttest_ind

from alienminds.bayes.models.fits import ChoiceFitter
from tests.support.commands import ok, refused, results
from tests.support.dashboard import signed_in, without_csrf
from tests.support.simulated_studies import fitted_study, played


def test_the_plan_for_experiment_2_matches_the_known_figures():
    plan = results("plan --preset exp2 --participants 500")["conditions"]["default"]
    model = plan["models"]["rational_test_2"]
    assert list(model["accuracy"].values()) == approx([0.50, 0.85, 0.53], abs=0.012)
    assert plan["ideal_best_zap"] == approx(0.96, abs=0.01)
    assert model["wins"]["rational_test_2"] > 0.95
    assert model["family_participants_needed"]["0.8"] <= 50 < 150 <= model["participants_needed"]["0.8"]
    assert plan["models"]["random"]["wrong"] <= 0.02
    assert list(plan["answer_models"]) == ["guessing", "ideal", "conservative_forgetful", "typical_pattern"]


def test_noisy_learners_power_and_the_preregistration_agree_with_fresh_studies(sqlite, tmp_path, few_answers_fitted):
    conditions = "--set conditions.easy.alpha=0.8 --set conditions.hard.alpha=0.5"
    rules = "--set exclude_flags=fast --set exclude_under_minutes=3"
    ok(f"study create s --preset exp2 --set blocks=4 {rules} {conditions}")
    plan = results(f"plan s --participants 40 --learners lapse=0.4 --preregistration {tmp_path}/draft.md")
    named = [
        fitted_study("exp2", ChoiceFitter, {"rational_identification": 40}, {"lapse": 0.4}, n, blocks=4).verdict
        for n in range(40)
    ]
    share = np.mean([verdict["family"] == "Information gain" for verdict in named])
    assert plan["conditions"]["easy"]["models"]["rational_identification"]["family_power"] == approx(share, abs=0.22)

    def accuracies(alpha):
        right = np.zeros(8000)
        for blocks in played("exp2", {"rational_identification": 8000}, {"lapse": 0.4}, 1, blocks=4, alpha=alpha):
            np.add.at(right, blocks.person, blocks.shares[np.arange(len(blocks)), -1, blocks.truth] / 4)
        return right.reshape(40, -1)

    (final,) = [row for row in plan["contrasts"] if row["measure"] == "final"]
    found = ttest_ind(accuracies(0.8), accuracies(0.5), equal_var=False).pvalue < 0.05
    assert final["power"] == approx(found.mean(), abs=0.1)
    assert plan["effect"]["participants_needed"] == 64  # Cohen's figure for d = 0.5.
    draft = (tmp_path / "draft.md").read_text()
    assert re.findall("^## (.+)", draft, re.MULTILINE) == [
        "Hypotheses",
        "Design",
        "Measures",
        "Sample size",
        "Exclusions",
        "Analyses",
    ]
    for words in ("α = 0.5", "80 in all", "Very fast answers", "under 3 minutes", "Welch", "lapse = 0.4"):
        assert words in draft


def test_a_plan_names_the_rival_of_a_model_that_it_cannot_recover():
    text = ok("plan --preset puzzles --set blocks=2")
    assert re.search(r"Forgetful +0% +0% +0% +over 2,000 +over 2,000 +(Rational ident|Information|Probability)", text)
    assert re.search(r"Ideal +0% +0% +0% ", text)  # After one trial, there is nothing to forget or to keep.
    assert "Observed trials" not in text


def test_no_sample_is_enough_when_reading_never_works(few_answers_fitted):
    assert "over 2,000" in ok("plan --preset exp2 --set alpha=0 --set blocks=1")
    assert "either" in refused("plan")
    assert "6 to 2,000" in refused("plan --preset exp2 --participants 0")
    assert "No learner has the setting lapses" in refused("plan --preset exp2 --learners lapses=0.2")
    assert "effect size" in refused("plan --preset exp2 --effect-size 0")


def test_a_setting_that_is_tried_holds_in_every_condition(sqlite, monkeypatch):
    monkeypatch.setattr("alienminds.plugins.two_choice.power._TRIALS_FOR_A_LEARNER", 0)
    ok("study create s --preset exp1 --set conditions.long.blocks=20 --set conditions.short.blocks=10")
    assert [x["settings"]["blocks"] for x in results("plan s --set blocks=1")["conditions"].values()] == [1, 1]


@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ("design=preset:rates&blocks=3&alpha=0.5", 200, "data-pending"),
        ("design=preset:exp2&nodes=4", 200, "data-pending"),
        ("design=preset:exp3&nodes=4", 422, "Way of answering"),
        ("design=preset:exp2&effect_size=big", 422, "Effect size"),
    ],
)
def test_the_planning_page_uses_or_explains_each_box(sqlite, query, status, words):
    app = without_csrf(sqlite)
    reply = signed_in(app, sqlite, "viewer", "reader").get(f"/admin/plan?participants=20&later=1&{query}")
    assert (reply.status_code, words in reply.text) == (status, True)
