"""Experiment 1's clusters, by the paper's method (section 4.4).

They have no intervals. People are put in a cluster because they are alike, so their spread would understate the error.
"""

import numpy as np

from alienminds import bayes
from alienminds.bayes import statistics
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Bools, Floats
from alienminds.bayes.two_choice import fitting
from alienminds.bayes.two_choice.clustering import cluster
from alienminds.bayes.two_choice.evidence import accumulate
from alienminds.bayes.two_choice.least_squares import grid_point
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Measures
from alienminds.reporting.analysis.numbers import histogram

GUESSING_GAIN = 0.02
"""A cluster guesses if its model removes less than this share of a coin's squared error."""
SENSITIVE_GAMMA, ONE_TRIAL_DELTA, INTEGRATING_DELTA = 0.5, 0.5, 2.0


def strategy(gamma: float, delta: float, gain: float) -> str | None:
    if gain < GUESSING_GAIN:
        return "guessers"
    if gamma < SENSITIVE_GAMMA or ONE_TRIAL_DELTA < delta < INTEGRATING_DELTA:
        return None
    return "one-trial Bayesians" if delta <= ONE_TRIAL_DELTA else "integrators"


def solution(m: Measures, count: int, rng: np.random.Generator) -> Json:
    """The best of the solutions with up to `count` clusters."""
    error = m["squared_error"]
    found = cluster(error, count, rng)
    memberships, clusters = found.members == np.arange(len(found.settings))[:, None], []
    for mine, setting, summed in zip(memberships, found.settings, memberships.astype(float) @ error, strict=True):
        gamma, delta = map(float, grid_point(setting))
        answers, causes, misfit = m["answers"][mine].sum(), m["said_cause"][mine].sum(), error[mine, setting].sum()
        gain = 1 - misfit / (answers / 4)
        about = {
            "gamma": gamma,
            "delta": delta,
            "size": mine.sum(),
            "name": strategy(gamma, delta, gain) if count > 1 else None,
            "r_squared": 1 - divide(misfit, causes * (1 - causes / answers)),
            "delta_identified": bool(gain >= GUESSING_GAIN and _delta_matters(summed)),
            "accuracy": _bare_mean(m["people"][mine]),
            "histogram": histogram(m["people"][mine], 20),
        }
        clusters.append(about | _curves(m, mine, gamma, delta))
    return {
        "count": count,
        "squared_error": found.error,
        "restarts": found.restarts,
        "found_best": found.found_best,
        "agreement": found.agreement,
        "clusters": clusters,
        "members": found.members,
    }


def _delta_matters(error: Floats) -> bool:
    """False where every delta fits alike, as with one trial a block."""
    profile = error.reshape(len(fitting.DELTAS), -1).min(1)
    return bool(np.ptp(profile) > 1e-6)


def _bare_mean(values: Floats) -> Floats:
    return statistics.mean(values) * [1, np.nan, np.nan]


def _curves(m: Measures, mine: Bools, gamma: float, delta: float) -> Json:
    """The members' accuracy by trial and by block, and what the cluster's parameters predict on the same trials."""
    by_trial, by_block = m["people_by_trial"][mine], m["people_by_block"][mine]
    had = m["asked"][mine]
    right = bayes.p_common_cause(accumulate(m["evidence"][mine], delta), gamma) * had
    curves: Json = {"fitted": {}}
    for curve, seen, other_axis in (("by_trial", by_trial, 1), ("by_block", by_block, 2)):
        reached = had.any((0, other_axis))
        curves[curve] = _bare_mean(seen)[reached]
        curves["fitted"][curve] = _bare_mean(divide(right.sum(other_axis), had.sum(other_axis)))[reached]
    return curves
