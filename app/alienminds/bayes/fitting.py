"""Experiment 1: gamma and delta for each person, and the rivals of section 7.5. Needs scipy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from .scoring import TIE
from .trials import Bools, Floats, Ints
from .two_choice import accumulate, log_odds, p_common_cause
from .world import World

GAMMAS: Floats = np.concatenate(
    [np.arange(20) / 20, np.arange(10, 30) / 10, np.arange(12, 24) / 4, [6, 7, 8, 10, 15, 20, np.inf]]
)
DELTAS: Floats = np.concatenate(
    [[0], np.arange(2, 9) / 10, [1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5, 6, 8, 10, 15, 20, 30, 50, np.inf]]
)
"""Fits search every pair of these values, so the limits 0 and infinity are candidates like any other."""

RULES = ("guessing", "counting", "bayesian")
_FREE_PARAMETERS = np.array([0, 1, 2])
_PROFILE_DROP = 1.920729  # Half the 95% point of chi-square with one degree of freedom.


def grid_point(index: Ints) -> tuple[Floats, Floats]:
    """The gamma and delta of columns of `Fits.squared_error`."""
    delta, gamma = np.divmod(index, len(GAMMAS))
    return GAMMAS[gamma], DELTAS[delta]


def first_least(values: Floats, axis: int = -1) -> Ints:
    """The position of the least value. Among values that differ by rounding, the first."""
    found: Ints = (values <= values.min(axis, keepdims=True) + TIE).argmax(axis)
    return found


@dataclass(frozen=True)
class Fits:
    """Each array has a row for each person."""

    squared_error: Floats
    """Between Eq. 4 and the answers, summed over trials, at each point of the grid."""
    gamma: Floats
    delta: Floats
    """The maximum-likelihood values."""
    gamma_interval: Floats
    delta_interval: Floats
    """The least and greatest values in the 95% profile-likelihood interval."""
    lapse: Floats
    """The chance of going against the counting heuristic."""
    bic: Floats
    """For each of `RULES`."""


def counting_heuristic(words: Ints) -> Bools:
    """Section 7.5: common cause if and only if all three aliens agreed on most of the block's trials so far."""
    agreed = (words == words[..., :1]).all(-1)
    most: Bools = 2 * agreed.cumsum(-1) > np.arange(1, agreed.shape[-1] + 1)
    return most


def fit_people(world: World, words: Ints, said_cause: Bools) -> Fits:
    """`words` has the shape (people, blocks, trials, aliens), and `said_cause` (people, blocks, trials)."""
    return fit_first_blocks(world, words, said_cause, [words.shape[1]])[0]


def fit_first_blocks(world: World, words: Ints, said_cause: Bools, lengths: Sequence[int]) -> list[Fits]:
    """A fit to each of a rising series of numbers of blocks. Each adds its further blocks to the sums of the last."""
    words, said_cause, people = words[:, : lengths[-1]], said_cause[:, : lengths[-1]], len(words)
    ratios = log_odds(world, words.reshape(-1, *words.shape[2:]), 0)
    history, example, trial = _histories(ratios)
    shown, example = np.unique(example, return_inverse=True)
    # A column for each history and answer. Most recur, so Eq. 4 is evaluated far less often than once a trial.
    cases, column = _renumbered(2 * history.reshape(said_cause.shape) + said_cause)
    part = np.searchsorted(lengths, np.arange(words.shape[1]), "right")
    row = (np.arange(people)[:, None] + people * part).repeat(words.shape[2])
    counts = csc_array((np.ones(len(row)), (row, column.ravel())), (len(lengths) * people, len(cases)))

    def summed(values: Floats) -> Floats:
        sums: Floats = (counts @ values).reshape(len(lengths), people, len(GAMMAS))
        for length in range(1, len(lengths)):
            sums[length] += sums[length - 1]
        return sums

    squared_error = np.empty((len(lengths), people, len(DELTAS), len(GAMMAS)))
    by_gamma = np.full((len(lengths), people, len(GAMMAS)), -np.inf)
    by_delta, best_gamma = np.empty(squared_error.shape[:3]), np.empty(squared_error.shape[:3], np.intp)
    for d, delta in enumerate(DELTAS):
        odds = accumulate(ratios[shown], delta)[example, trial][cases // 2]
        chance = p_common_cause(np.where(cases % 2, odds, -odds)[:, None], GAMMAS)
        miss = 1 - chance
        squared_error[:, :, d] = summed(np.square(miss, out=miss))
        with np.errstate(divide="ignore"):
            log_likelihood = summed(np.log(chance, out=chance))
        np.maximum(by_gamma, log_likelihood, out=by_gamma)
        by_delta[..., d], best_gamma[..., d] = log_likelihood.max(-1), first_least(-log_likelihood)
    slipped = counting_heuristic(words) != said_cause
    return [
        _fits(squared_error[i], by_gamma[i], by_delta[i], best_gamma[i], slipped[:, :length])
        for i, length in enumerate(lengths)
    ]


def _fits(squared_error: Floats, by_gamma: Floats, by_delta: Floats, best_gamma: Ints, slipped: Bools) -> Fits:
    """From the profile log-likelihoods, the best gamma at each delta, and the answers that go against counting."""
    people, answers, slips = len(slipped), slipped[0].size, slipped.sum((1, 2))
    delta, lapse = first_least(-by_delta), np.minimum(slips / answers, 0.5)
    best = [
        np.full(people, answers * np.log(0.5)),
        slips * np.log(np.where(slips, lapse, 1)) + (answers - slips) * np.log(1 - lapse),
        by_delta.max(1),
    ]
    return Fits(
        squared_error.reshape(people, -1),
        GAMMAS[best_gamma[np.arange(people), delta]],
        DELTAS[delta],
        _interval(by_gamma, GAMMAS),
        _interval(by_delta, DELTAS),
        lapse,
        _FREE_PARAMETERS * np.log(answers) - 2 * np.stack(best, 1),
    )


def identified(interval: Floats) -> Bools:
    """Whether the data rule out either end of a parameter's range."""
    bounded: Bools = (interval[..., 0] > 0) | np.isfinite(interval[..., 1])
    return bounded


def _interval(profile: Floats, values: Floats) -> Floats:
    inside = profile >= profile.max(1, keepdims=True) - _PROFILE_DROP
    return np.stack([values[inside.argmax(1)], values[::-1][inside[:, ::-1].argmax(1)]], 1)


def _histories(ratios: Floats) -> tuple[Ints, Ints, Ints]:
    """Number the distinct runs of evidence from a block's start: each trial's, and a block and trial for each."""
    kinds = np.unique(ratios)
    symbols = kinds.searchsorted(ratios)
    history, so_far = np.empty_like(symbols), np.zeros(len(symbols), dtype=np.intp)
    examples: list[Ints] = []
    for trial in range(ratios.shape[1]):
        distinct, so_far = _renumbered(so_far * len(kinds) + symbols[:, trial])
        history[:, trial] = so_far + sum(map(len, examples))
        examples.append(np.empty_like(distinct))
        examples[-1][so_far] = np.arange(len(so_far))
    return history, np.concatenate(examples), np.repeat(np.arange(len(examples)), [len(e) for e in examples])


def _renumbered(numbers: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, for numbers small enough to count and so not to sort."""
    used = np.bincount(numbers.ravel()) > 0
    return np.flatnonzero(used), (used.cumsum() - 1)[numbers]
