"""The models of ratings: their verdict, each person's fit, and the plan."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from alienminds.bayes.models import raters
from alienminds.bayes.rates import mean_added_rate
from alienminds.plugins.ratings import power as planning
from alienminds.plugins.ratings.pooled import Problems, Rated
from alienminds.plugins.ratings.report.analysis import compare
from alienminds.reporting.analysis.verdicts import verdict_of
from alienminds.simulation.power.planners import TaskSet
from alienminds.studies.settings import parse_settings
from tests.support.commands import ok, refused, simulated
from tests.support.helpers import edit, exported


def task_of(preset):
    return parse_settings({"preset": preset}).base.task


def varied_raters(predictions, people, rng):
    """Each has an own range of the scale, power law and noise, and a tenth of all ratings are guesses."""
    low, high = rng.uniform(0, 30, (people, 1)), rng.uniform(65, 100, (people, 1))
    meant = low + (high - low) * raters.stretched(predictions, 2 ** rng.normal(-0.3, 0.5, people))
    ratings = rng.normal(meant, 12 * 2 ** rng.normal(0, 0.5, (people, 1))).round().clip(0, 100)
    return np.where(rng.random(ratings.shape) < 0.1, rng.integers(101, size=ratings.shape), ratings)


def verdict_on(task, ratings):
    return verdict_of(compare([Rated(Problems((task,)), np.arange(len(ratings)), ratings * 1.0)]))


@pytest.mark.parametrize("preset", ["buehner-generative", "buehner-preventive", "delta-p-zero", "rates"])
def test_noisy_raters_who_use_the_scale_as_they_like_get_no_wrong_verdict(preset):
    task, rng, kinds = task_of(preset), np.random.default_rng(0), Counter()
    for truth, predictions in task.rivals().items():
        for people in (8, 150):
            verdict = verdict_on(task, varied_raters(predictions, people, rng))
            assert verdict["kind"] != "people_differ"
            if raters.varies(predictions):
                assert verdict["kind"] != "named" or truth in verdict["models"]
                kinds[people, verdict["kind"]] += 1
            else:
                assert not verdict["beats_guessing"]
    assert kinds[150, "named"] > kinds[150, "not_told_apart"]


def test_two_kinds_of_rater_are_not_taken_for_the_model_between_them():
    task, rng = task_of("buehner-generative"), np.random.default_rng(0)
    verdict = verdict_on(task, np.vstack([varied_raters(task.rivals()[m], 100, rng) for m in ("delta_p", "power")]))
    assert verdict["kind"] == "people_differ" and {"delta_p", "power"} <= set(verdict["models"])


def test_the_evidence_is_half_the_log_of_the_integral_over_the_slope():
    predictions, ratings = np.array([0.0, 1, 2, 3, 4, 5]), np.array([10.0, 35, 30, 60, 55, 90])
    basis = np.linalg.svd(np.eye(6) - 1 / 6)[0][:, :5]  # What is left once the level is integrated out.
    x, y = predictions @ basis, ratings @ basis

    def evidence(g):
        shape = np.eye(5) + g * np.outer(x, x) / (x @ x)
        return integrate.quad(lambda s: 1e12 * stats.multivariate_normal.pdf(y, cov=s**2 * shape) / s, 1, 900)[0]

    found = raters.log_evidence(predictions, ratings[None]).reshape(len(raters.GAMMAS), -1)[raters.GAMMAS == 1][0]
    assert found[:3] == approx([np.log(evidence(g) / evidence(0)) / 2 for g in (1, 4, 16)], abs=0.002)


@pytest.mark.parametrize(("on", "off", "long_on", "long_off"), [(12, 2, 1, 1), (3, 9, 0.5, 2)])
def test_the_strength_of_a_rate_is_its_posterior_mean(on, off, long_on, long_off):
    base, times = np.meshgrid(np.linspace(0.005, 30, 1500), np.linspace(0.005, 30, 3000))
    weight = stats.poisson.pmf(on, base * (1 + times) * long_on) * stats.poisson.pmf(off, base * long_off)
    weight *= np.exp(-times) / base
    assert mean_added_rate(on, off, long_on, long_off) == approx(np.average(base * times, weights=weight), rel=0.002)


def test_every_form_is_crossed_with_every_framing(sqlite):
    ok("study create s --preset delta-p-zero")
    ok("simulate s --participants 30 --learner support_noisy_or --set noise=3 --seed 1")
    generate, prevent = (
        q for form in ("noisy_or", "noisy_and_not") for q in simulated()["questions"] if q["form"] == form
    )
    assert generate["fits"]["support"]["r"] > 0.99 and generate["fits"]["support_noisy_and_not"]["r"] < 0
    assert prevent["fits"]["support_noisy_or"]["r"] > 0.99 and prevent["fits"]["support"]["r"] < 0
    assert prevent["best_model"] == "support_noisy_or"
    text = ok("analyze s --data simulated")
    assert "for each framing and each functional form" in text
    assert "Whether the cause prevents the effect: Support, noisy-OR" in text.partition("Everyone\n")[0]


def test_strength_bots_that_lapse_win_and_guessers_name_nothing(sqlite):
    for slug, learner in [("s", "strength --set noise=5 --set lapse=0.1"), ("t", "random")]:
        ok(f"study create {slug} --preset buehner-generative --set presentation=summary")
        ok(f"simulate {slug} --participants 40 --learner {learner} --seed 1")
    assert simulated()["questions"][0]["best_model"] == "strength"
    assert simulated("t")["questions"][0]["best_model"] is None
    assert "0 to 1" in refused("simulate s --participants 1 --learner ideal --set lapse=3")


def test_the_export_has_each_raters_least_squares_fit(sqlite):
    ok("study create s --preset rates")
    ok("simulate s --participants 2 --learner rate_difference --set noise=8 --seed 1")
    tables = exported(sqlite, data="simulated")
    x, y = np.array([[float(b[k]) for k in ("rate_difference", "rating")] for b in tables["blocks"][9:]]).T
    rows = [row for row in tables["fits"] if (row["participant"], row["model"]) == ("2", "rate_difference")]
    fit = {row["parameter"]: float(row["value"]) for row in rows}
    line = np.polyval(np.polyfit(x ** fit["gamma"], y, 1), x ** fit["gamma"])
    assert [fit["low"], fit["high"], fit["noise"]] == approx([line.min(), line.max(), (y - line).std()])
    assert float(rows[0]["log_likelihood"]) == approx(stats.norm.logpdf(y, line, fit["noise"]).sum())
    assert float(rows[0]["bic"]) == approx(4 * np.log(9) - 2 * float(rows[0]["log_likelihood"]))


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize(
    "problems", [["8,0,8,0"], ["8,0,8,0"] * 5, ["6,2,2,6", "4,4,4,4"], ["1,0,0,1"] * 2 + ["0,9,9,0", "3,3,1,5"]]
)
def test_short_and_changed_lists_get_a_report(sqlite, tmp_path, problems, few_studies_drawn):
    ok("study create s --preset buehner-generative --set presentation=summary")
    edit(sqlite, problems="\n".join(["a,b,c,d", *problems]))
    for people in (1, 5):
        ok(f"simulate s --participants {people} --learner power --set noise=5 --seed 1")
        ok(f"analyze s --data simulated --out {tmp_path}/report.html")
    assert (simulated()["questions"][0]["verdict"] is None) == (len(set(problems)) < 3)
    assert ("no verdict" in ok("plan s")) == (len(set(problems)) < 3)
    edit(sqlite, problems="a,b,c,d\n6,2,2,6\n4,4,4,4\n8,0,0,8\n8,0,4,4\n2,6,0,8")
    ok("simulate s --participants 5 --learner power --seed 1")
    assert simulated()["questions"][0]["participants"] == 11
    ok(f"export s --data simulated --out {tmp_path}/export")


def test_a_plan_shows_that_noisy_raters_need_a_larger_sample():
    def recovery(people, **learners):
        task_set = TaskSet.in_full(task_of("buehner-generative"))
        return planning.simulate(task_set, people, np.random.default_rng(0), learners).results["recovery"]

    sharp, noisy = recovery(10, noise="2"), recovery(10, noise="20", lapse="0.3")
    assert sharp["power"]["named"] > 0.95 and noisy["power"]["named"] < 0.5
    assert recovery(200, noise="20", lapse="0.3")["power"]["named"] > 0.8
    assert max(row["wrong"] for row in noisy.values()) <= 0.02
