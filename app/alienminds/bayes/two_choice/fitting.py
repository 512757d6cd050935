"""Experiment 1: each person's gamma, delta and lapse rate, and the rivals of section 7.5."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..inference.world import World
from ..models.parameters import LAPSE, Parameter, bic, with_lapses
from ..numerics import TIE, first_least
from ..slices import in_threads, slices
from ..trials import Bools, Floats, Ints
from .evidence import accumulate, counting_heuristic, log_odds, p_common_cause

GAMMAS: Floats = np.concatenate(
    [np.arange(20) / 20, np.arange(10, 30) / 10, np.arange(12, 24) / 4, [6, 7, 8, 10, 15, 20, np.inf]]
)
DELTAS: Floats = np.concatenate(
    [[0], np.arange(2, 9) / 10, [1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, 6, 8, 10, 15, 20, 30, 50, np.inf]]
)
LAPSES: Floats = np.array([0, 0.01, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 1])
"""Fits search every combination of these values, so the limits 0 and infinity are candidates like any other."""

GRIDS = {"delta": DELTAS, "lapse": LAPSES, "gamma": GAMMAS}
"""Among equal fits, the smallest value of each is given, in this order."""
GAMMA, DELTA = Parameter("gamma", "γ", 1, tuple(GAMMAS)), Parameter("delta", "δ", np.inf, tuple(DELTAS))
RULES = {"guessing": (), "counting": (LAPSE,), "bayesian": (GAMMA, DELTA, LAPSE)}
"""Each rule's free parameters."""

_NORMAL_95 = 1.959964
_STRENGTHS = np.concatenate([[TIE, 2 * TIE], np.geomspace(0.02, 400, 100)])
_KNOTS = np.concatenate([-_STRENGTHS[::-1], _STRENGTHS])
"""Log odds at which the search works out an answer's likelihood. It interpolates between them."""
_IMPOSSIBLE = 1e-300
_PEOPLE_AT_ONCE = 32


@dataclass(frozen=True)
class Fits:
    """Each array has a row for each person."""

    estimates: dict[str, dict[str, Floats]]
    """The maximum-likelihood values, by rule and parameter."""
    intervals: dict[str, Floats]
    """The ends of the 95% profile-likelihood interval, for each parameter of the Bayesian rule."""
    chances: Floats
    """Of answering common cause on each trial, under each fitted rule: (people, rules, blocks, trials)."""
    log_likelihood: Floats
    bic: Floats
    """For each of `RULES`."""


class Answers(NamedTuple):
    """Each array has the shape (people, blocks, trials). A block that is shorter than others is padded at its end."""

    evidence: Floats
    """Each trial's own log likelihood ratio for common cause."""
    counted: Bools
    """Whether the counting heuristic says common cause."""
    said_cause: Bools
    asked: Bools
    """False for the padding."""

    @staticmethod
    def of(world: World, words: Ints, said_cause: Bools) -> Answers:
        """`words` has the shape (people, blocks, trials, aliens)."""
        evidence = log_odds(world, words, delta=0)
        return Answers(evidence, counting_heuristic(words), said_cause, np.ones(said_cause.shape, bool))

    def some(self, index: slice | tuple[slice, ...]) -> Answers:
        return Answers._make(values[index] for values in self)


def fit_people(world: World, words: Ints, said_cause: Bools) -> Fits:
    return fit_answers(Answers.of(world, words, said_cause))


def fit_answers(answers: Answers) -> Fits:
    evidence, counted, said_cause, asked = answers
    parts = map(answers.some, slices(len(asked), _PEOPLE_AT_ONCE))
    best, *profiles = map(np.concatenate, zip(*in_threads(_search, parts), strict=True))
    cells = np.unravel_index(best, [len(grid) for grid in GRIDS.values()])
    own = {name: grid[cell] for (name, grid), cell in zip(GRIDS.items(), cells, strict=True)}
    odds = accumulate(evidence, own["delta"][:, None])
    bayesian = with_lapses(p_common_cause(odds, own["gamma"][:, None, None]), own["lapse"][:, None, None])

    # Half of all lapses give the rule's own answer by luck.
    counting_lapse = np.minimum(2 * (counted != said_cause).mean((1, 2), where=asked), 1)
    counting = with_lapses(counted, counting_lapse[:, None, None])

    chances = np.stack([np.full(said_cause.shape, 0.5), counting, bayesian], 1)
    of_answers = np.where(said_cause[:, None], chances, 1 - chances)
    log_likelihood = np.log(np.where(asked[:, None], of_answers, 1)).sum((2, 3))
    return Fits(
        {
            "guessing": {},
            "counting": {"lapse": counting_lapse},
            "bayesian": {p.name: own[p.name] for p in RULES["bayesian"]},
        },
        {name: _interval(profile, grid) for (name, grid), profile in zip(GRIDS.items(), profiles, strict=True)},
        chances,
        log_likelihood,
        bic(log_likelihood, [len(free) for free in RULES.values()], asked.sum((1, 2))[:, None]),
    )


@cache
def _log_chances() -> Floats:
    """Of an answer that has the log odds of each knot in its favour: (knots, lapses * gammas)."""
    chances = with_lapses(p_common_cause(_KNOTS[:, None, None], GAMMAS), LAPSES[:, None])
    return np.log(np.maximum(chances, _IMPOSSIBLE)).reshape(len(_KNOTS), -1)


def _search(given: Answers) -> tuple[Ints, Floats, Floats, Floats]:
    """Each person's best cell of the grid, and their profile log-likelihood for each of `GRIDS`.

    Each answer is shared between the two knots around its log odds. One product of matrices then scores every cell,
    to within a thousandth of a nat an answer, in a small part of the time that a logarithm for each would take.
    """
    evidence, _, said_cause, asked = given
    people = len(evidence)
    odds = accumulate(evidence[:, None], DELTAS[:, None])
    # np.interp starts each search where the last one ended, and an answer's odds change little with delta.
    favouring = np.where(said_cause[:, None], odds, -odds).reshape(people, len(DELTAS), -1).swapaxes(1, 2)
    position = np.interp(favouring, _KNOTS, np.arange(len(_KNOTS)))
    below = np.minimum(position.astype(np.intp), len(_KNOTS) - 2)
    counts, size = asked.reshape(people, -1, 1), people * len(DELTAS) * len(_KNOTS)
    upper = (position - below) * counts
    bins = (below + np.arange(0, size, len(_KNOTS)).reshape(people, 1, -1)).ravel()
    answers = np.bincount(bins, (counts - upper).ravel(), size) + np.bincount(bins + 1, upper.ravel(), size)
    by_knot = answers.reshape(-1, len(_KNOTS))
    used = np.flatnonzero(by_knot.any(0))
    scores = (by_knot.take(used, 1) @ _log_chances()[used]).reshape(people, len(DELTAS), len(LAPSES), -1)
    by_lapse_and_gamma = scores.max(1)
    by_delta = scores.reshape(people, len(DELTAS), -1).max(2)
    delta = first_least(-by_delta)
    rest = first_least(-scores[np.arange(people), delta].reshape(people, -1))
    return delta * len(LAPSES) * len(GAMMAS) + rest, by_delta, by_lapse_and_gamma.max(2), by_lapse_and_gamma.max(1)


def identified(name: str, interval: Floats) -> Bools:
    """Whether the data rule out either end of a parameter's range."""
    bounded: Bools = (interval[..., 0] > GRIDS[name][0]) | (interval[..., 1] < GRIDS[name][-1])
    return bounded


def _interval(profile: Floats, grid: Floats) -> Floats:
    """An end lies between two points of the grid. The nearer point alone would leave the interval too narrow."""
    distance = np.sqrt(2 * (profile.max(1, keepdims=True) - profile))  # Close to straight on each side of the best.
    within, people = distance <= _NORMAL_95, np.arange(len(profile))[:, None]
    inner = np.stack([within.argmax(1), len(grid) - 1 - within[:, ::-1].argmax(1)], 1)
    outer = np.clip(inner + np.array([-1, 1]), 0, len(grid) - 1)
    near, far = distance[people, inner], distance[people, outer]
    step = (_NORMAL_95 - near) / np.where(inner == outer, np.inf, far - near)
    finite = 1 / (1 + grid)  # A scale on which infinity is a point like any other.
    with np.errstate(divide="ignore"):
        ends: Floats = 1 / (finite[inner] + step * (finite[outer] - finite[inner])) - 1
    outwards = np.stack([np.floor(100 * ends[:, 0] + TIE), np.ceil(100 * ends[:, 1] - TIE)], 1)
    return np.asarray(outwards / 100 + 0.0)
