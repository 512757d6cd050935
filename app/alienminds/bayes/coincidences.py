"""Coincidences, after Griffiths & Tenenbaum (2007): evidence that supports a theory, which yet stays unlikely.

Support is the natural log of how much likelier the data are under the theory than by chance.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from .contingency import log_beta, read_counts
from .numerics import TIE, logistic
from .trials import Bools, Floats

MONTH_LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
YEAR = sum(MONTH_LENGTHS)
LONGEST_RUN = 30
LOG_ODDS = np.linspace(-30, 10, 2001)
"""The log prior odds that a fit tries."""


def count_support(hits: ArrayLike, tries: ArrayLike, chance: float = 0.5) -> Floats:
    """For an unknown rate, uniform from 0 to 1, against the known rate `chance`."""
    k, n = read_counts(hits, tries)
    if (k > n).any() or not 0 < chance < 1:
        raise ValueError("There cannot be more hits than tries, and the chance lies between 0 and 1.")
    return np.asarray(log_beta(k, n - k) - k * np.log(chance) - (n - k) * np.log1p(-chance))


def two_tailed_p(hits: int, tries: int) -> float:
    """The exact binomial test against a half."""
    tail = np.arange(min(hits, tries - hits) + 1)
    # A uniform rate gives each count the chance 1 / (tries + 1), and support is the log of that over the binomial's.
    return min(1.0, 2 * float(np.exp(-count_support(tail, tries)).sum()) / (tries + 1))


@cache
def _calendar_sets() -> Bools:
    """The months, and the days of the month: (sets, days of the year)."""
    month = np.repeat(np.arange(12), MONTH_LENGTHS)
    day = np.concatenate([np.arange(length) for length in MONTH_LENGTHS])
    return np.vstack([month == np.arange(12)[:, None], day == np.arange(31)[:, None]])


def shortest_run(days: Sequence[int]) -> int:
    """The fewest days in a row that hold all of these. The year wraps round."""
    ordered = sorted(days)
    return YEAR + 1 - int(np.diff(ordered, append=ordered[0] + YEAR).max())


def birthday_support(days: Sequence[int]) -> float:
    """For dates that all come from one set, against dates from the whole year. Days count from 1 January, as 1.

    The set is any run of 1 to 30 days, any month, or any day of the month, with equal chances. If none of them holds
    all of the dates, the support is minus infinity.
    """
    if not len(days) or any(day not in range(1, YEAR + 1) for day in days):
        raise ValueError(f"Give one or more days of the year, each a whole number from 1 to {YEAR}.")
    calendar, lengths = _calendar_sets(), np.arange(shortest_run(days), LONGEST_RUN + 1)
    # The shortest run that holds the dates has one start, and each further day gives it one more.
    runs = np.repeat(lengths, np.arange(len(lengths)) + 1)
    sizes = np.concatenate([runs, calendar[calendar[:, np.asarray(days, int) - 1].all(1)].sum(1)])
    return float(np.logaddexp.reduce(len(days) * np.log(YEAR / sizes)) - np.log(YEAR * LONGEST_RUN + len(calendar)))


def theory_posterior(support: ArrayLike, prior: float) -> Floats:
    """How likely the theory is after the data."""
    if not 0 < prior < 1:
        raise ValueError("A prior lies between 0 and 1.")
    return logistic(np.asarray(support) + np.log(prior) - np.log1p(-prior))


def prior_errors(support: Floats, judged: Floats) -> Floats:
    """How far each person's probabilities lie from the posterior, in all, for each of `LOG_ODDS`.

    `judged` is (people, problems), with NaN for a problem that someone lacked. The errors are absolute, so the least
    total is at the median person's prior. Squared errors would be drawn away by lapses and by the ends of the scale.
    """
    errors = np.zeros((len(judged), len(LOG_ODDS)))
    for evidence, given in zip(support, judged.T, strict=True):
        rated = ~np.isnan(given)
        errors[rated] += abs(given[rated, None] - logistic(evidence + LOG_ODDS))
    return errors


def best_log_odds(errors: Floats) -> Floats:
    """The log prior odds with the least error. Where several are as good, it is the middle of them."""
    best = errors <= errors.min(-1, keepdims=True) + TIE
    return np.asarray(best @ LOG_ODDS / best.sum(-1))
