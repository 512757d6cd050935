"""Verdicts on simulated people who are sharp, noisy, lapsing or of two kinds."""

import numpy as np
import pytest
from pytest import approx

from alienminds.bayes.models.answers import ANSWER
from alienminds.bayes.models.fits import AnswerFitter, ChoiceFitter
from alienminds.bayes.models.priors import fit_prior
from alienminds.bayes.models.verdicts import Comparison, Rival
from alienminds.reporting.analysis.verdicts import in_words, verdict_of
from tests.support.commands import ok, refused, simulated
from tests.support.helpers import exported
from tests.support.simulated_studies import fitted_study

LAPSING = {"beta": 48, "tau": 0.05, "lapse": 0.35}


def test_em_finds_the_shares_of_two_kinds_of_coin():
    rng, rates = np.random.default_rng(0), np.array([0.2, 0.5, 0.8])
    heads = rng.binomial(30, rng.choice(rates, 4000, p=[0.7, 0, 0.3]))[:, None]
    assert fit_prior(heads * np.log(rates) + (30 - heads) * np.log(1 - rates)).weights == approx(
        [0.7, 0, 0.3], abs=0.02
    )


@pytest.mark.parametrize(
    ("leads", "kind", "models", "words"),
    [
        ({"a1": [1, 1.1] * 5, "a2": [0, 0.1] * 5}, "named", ["a1"], "“a1”. It beats"),
        ({"a1": [1, 1.1] * 5, "a2": [1, 1] * 5}, "named", ["a1", "a2"], "the family “a”"),
        ({"a1": [1, 1.1] * 5, "b1": [0.9, 0.9] * 5}, "not_told_apart", ["a1", "b1"], "beat guessing, but"),
        ({"a1": [0.2, 0.3] * 5}, "not_told_apart", ["a1", "guess"], "from guessing"),
        ({"a1": [30] + [0] * 9}, "not_told_apart", ["a1", "guess"], "from guessing"),
        ({"a1": [9, 0] * 10, "b1": [0, 8] * 10}, "people_differ", ["a1", "b1"], "about 50% “a”"),
        ({"a1": [9, 8, 9, 8]}, "not_told_apart", ["a1", "guess"], "at least 5"),
    ],
    ids=["member", "family", "close", "small lead", "one person's lead", "two kinds", "too few"],
)
def test_the_rule_by_hand(leads, kind, models, words):
    rivals = [Rival("guess", "guess", "guess", True), *(Rival(name, name, name[0]) for name in leads)]
    cells = {name: np.array(values, float)[:, None] for name, values in leads.items()}
    verdict = verdict_of(Comparison(rivals, cells | {"guess": 0 * cells["a1"]}))
    assert (verdict["kind"], verdict["models"]) == (kind, models)
    assert words in str(list(in_words(verdict, "tests")))


def test_noisy_testers_are_not_called_random(sqlite):
    ok("study create s --preset exp2")
    ok("simulate s --participants 200 --learner rational_test_2 --set beta=3 --seed 1")
    found = simulated()
    models = found["zap_models"]
    assert max(models, key=lambda name: models[name]["fixed_log_likelihood"]) == "random"
    assert found["zap_verdict"]["highest"] in ("rational_test_1", "rational_test_2")
    assert found["best_zap_model"] in (None, "rational_test_2")
    assert "weight" not in models["random"]


def test_a_thousand_noisy_testers_give_their_family_and_sharpness():
    fit = fitted_study("exp2", ChoiceFitter, {"rational_test_2": 1000}, {"beta": 3}, 0)
    assert (fit.verdict["kind"], fit.verdict["family"], fit.verdict["with_lapses"]) == ("named", "Rational test", False)
    assert fit.models()["rational_test_2"]["parameters"] == {"beta": approx(3, abs=1), "theta": 20, "lapse": 0}


@pytest.mark.parametrize("seed", range(3))
def test_guessers_give_no_verdict_and_no_strategies(seed):
    for kind, guesser in ((ChoiceFitter, "random"), (AnswerFitter, "guessing")):
        fit = fitted_study("exp2", kind, {guesser: 100}, {}, seed)
        assert (fit.verdict["kind"], fit.verdict["beats_guessing"]) == ("not_told_apart", False)
        assert {row["strategy"].lower() for row in fit.strategies(np.zeros(100)) if row["participants"] > 5} <= {
            guesser
        }


@pytest.mark.parametrize("people", [1, 3])
def test_a_few_who_all_guess_are_sorted_by_their_own_responses(people):
    """Their share of guessers is 1 but for rounding."""
    rivals = [Rival("random", "Random", "Random", True), Rival("other", "Other", "Other")]
    for lead, followed in ((30, 0), (1, -1)):
        cells = {"random": np.full((people, 1), -40, np.float32), "other": np.full((people, 1), -40 - lead, np.float32)}
        assert Comparison(rivals, cells).strategies.followed.tolist() == [followed] * people


def test_people_who_lapse_are_not_taken_for_people_who_differ():
    fit = fitted_study("devices", ChoiceFitter, {"information_gain": 60}, LAPSING, 0)
    assert (fit.verdict["kind"], fit.verdict["models"]) == ("named", ["information_gain"])
    assert fit.models()["information_gain"]["parameters"]["lapse"] == approx(0.35, abs=0.16)


def test_forgetting_is_fitted():
    fit = fitted_study("exp2", ChoiceFitter, {"forgetful": 150}, {"forgetting": 0.75}, 0)
    assert (fit.verdict["models"], fit.models()["forgetful"]["parameters"]["forgetting"]) == (["forgetful"], 0.75)


def test_a_split_population_is_found_and_sorted():
    fit = fitted_study("exp2-lab", ChoiceFitter, {"rational_identification": 60, "rational_test_2": 40}, {}, 0)
    assert fit.verdict["kind"] == "people_differ"
    assert [fit.verdict["shares"][x] for x in ("Information gain", "Rational test")] == approx([0.6, 0.4], abs=0.08)
    sorted_ = [(i < 60, x["zap_strategy"]) for i, x in fit.individuals("zap", False).items() if x["zap_strategy"]]
    assert len(sorted_) > 70
    assert np.mean([name == ("Information gain" if first else "Rational test") for first, name in sorted_]) > 0.95


def test_a_noisy_split_is_not_called_a_mixture():
    split = {"information_gain": 150, "positive_testing": 150}
    assert "Mixture" not in [
        fitted_study("exp2", ChoiceFitter, split, {"tau": 0.5}, n).verdict["family"] for n in range(8)
    ]


@pytest.mark.parametrize("lapse", [0, 0.3])
@pytest.mark.parametrize("model", [name for name in ANSWER if name != "guessing"])
def test_each_model_of_answers_is_recovered(model, lapse):
    preset = "exp2" if model == "typical_pattern" else "devices"
    assert fitted_study(preset, AnswerFitter, {model: 20}, {"lapse": lapse}, 0).verdict["models"] == [model]


def test_a_ship_bot_is_found_with_its_parameters_in_the_report_and_the_export(sqlite):
    ok("study create s --preset devices")
    ok("simulate s --participants 12 --learner neuraths_ship --set lambda=1 --set omega=8 --set lapse=0.1 --seed 1")
    found = simulated()
    assert (found["answer_verdict"]["kind"], found["answer_verdict"]["models"]) == ("named", ["neuraths_ship"])
    ship = found["answer_models"]["neuraths_ship"]
    assert ship["parameters"] == {
        "lambda": approx(1, abs=0.5),
        "omega": approx(10, abs=6.1),
        "lapse": approx(0.1, abs=0.05),
    }
    kept = found["answer_curves"]["kept"]
    assert np.mean(kept["fitted"]["neuraths_ship"]) == approx(np.mean(kept["people"], 0)[0], abs=0.03)
    rows = [row for row in exported(sqlite, data="simulated")["fits"] if row["model"] == "neuraths_ship"]
    assert sum(float(row["bic"]) for row in rows if row["parameter"] == "omega") == approx(ship["bic"], rel=1e-4)
    own = [person["answer_fits"]["neuraths_ship"]["lambda"] for person in found["individuals"]]
    assert [float(row["value"]) for row in rows if row["parameter"] == "lambda"] == approx(own)


def test_any_bot_can_lapse(sqlite):
    ok("study create s --preset exp2")
    ok("simulate s --participants 150 --learner ideal --set lapse=0.6 --seed 1")
    accuracy = simulated()["accuracy"]
    assert accuracy["final"] == approx(0.4 * accuracy["ideal_final"] + 0.6 / 18, abs=0.04)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("neuraths_ship", "needs a design with one network answered after each trial"),
        ("planner", "several choices in a block"),
        ("ideal --set lapse=2", "lapse: must be 0 to 1"),
        ("mixture --set beta=2", "takes only tau, weight, lapse"),
    ],
)
def test_a_bot_that_does_not_fit_is_refused_before_any_enrols(sqlite, line, message):
    ok("study create s --preset exp2")
    assert message in refused(f"simulate s --participants 2 --learner {line}")
    assert simulated()["left_out"]["unfinished"] == 0


def test_planning_ahead_is_told_from_choosing_greedily():
    design = {"zap": "each_trial", "zapped_trials": 3}
    for model in ("planner", "rational_identification"):
        (variant,) = fitted_study("exp2", ChoiceFitter, {model: 100}, {"beta": 48}, 0, **design).variants()
        assert variant["winner"] == model
