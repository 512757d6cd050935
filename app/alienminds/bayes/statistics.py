"""Means and their differences, from one value for each person, as one person's trials are not independent.

People lie along the first axis, and NaN marks a value that someone lacks. An estimate is a value followed by the two
ends of its 95% interval, along a new last axis. The ends are NaN where nothing varies, or too few people contribute.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, nctdtr, stdtr, stdtrit

from .resampling import FEWEST_PEOPLE, divide
from .trials import Floats

LEVEL = 0.05
_NO_SPREAD = 1e-12
"""A standard error this small, beside the mean, is rounding."""


class Difference(NamedTuple):
    """A two-tailed t-test. The effect size is Hedges' g between people, and Cohen's dz within them."""

    estimate: Floats
    t: float
    df: float
    p: float
    effect_size: float


def critical_t(df: ArrayLike, level: ArrayLike = LEVEL) -> Floats:
    return np.asarray(stdtrit(np.asarray(df, float), 1 - np.asarray(level) / 2))


def estimate(value: ArrayLike, error: ArrayLike, df: ArrayLike) -> Floats:
    """A value with its t interval."""
    centre, spread = np.asarray(value), np.asarray(error)
    half = np.where(spread > _NO_SPREAD * np.maximum(abs(centre), 1), critical_t(df) * spread, np.nan)
    return np.stack([centre, centre - half, centre + half], -1)


def _ratio_and_error(parts: ArrayLike, wholes: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """With the standard error of a cluster sample, which is the usual one when all wholes are equal, and its df."""
    top, bottom = np.broadcast_arrays(np.asarray(parts, float), np.asarray(wholes, float))
    counted = ~np.isnan(top) & (bottom > 0)
    top, bottom, people = np.where(counted, top, 0), np.where(counted, bottom, 0), counted.sum(0)
    value = divide(top.sum(0), bottom.sum(0))
    squares = np.square(top - value * bottom).sum(0)
    return value, divide(np.sqrt(divide(squares * people, people - 1)), bottom.sum(0)), people - 1.0


def mean(parts: ArrayLike, wholes: ArrayLike = 1.0) -> Floats:
    """The sum of `parts` over the sum of `wholes`, with its t interval."""
    value, error, df = _ratio_and_error(parts, wholes)
    return estimate(value, np.where(df + 1 >= FEWEST_PEOPLE, error, np.nan), df)


def share(parts: ArrayLike, wholes: ArrayLike = 1.0) -> Floats:
    """As `mean`, for what lies from 0 to 1."""
    return mean(parts, wholes).clip(0, 1)


def share_of_people(marks: ArrayLike) -> Floats:
    """The share who are marked, with the exact interval of Clopper and Pearson. A t interval would be too short."""
    people, count = len(np.asarray(marks)), np.asarray(marks).sum(0)
    low = np.where(count > 0, betaincinv(count, people - count + 1, LEVEL / 2), 0)
    high = np.where(count < people, betaincinv(count + 1, people - count, 1 - LEVEL / 2), 1)
    ends = np.where(people >= FEWEST_PEOPLE, [low, high], np.nan)
    return np.stack([divide(count, people), *ends], -1)


def _tested(value: float, error: float, df: float, effect_size: float) -> Difference:
    found = estimate(value, error, df)
    if np.isnan(found[1]):
        return Difference(found, np.nan, np.nan, np.nan, np.nan)
    return Difference(found, value / error, df, float(2 * stdtr(df, -abs(value / error))), effect_size)


def within(differences: ArrayLike, wholes: ArrayLike = 1.0) -> Difference:
    """Tests the mean of each person's, or each pair's, own difference against 0. `wholes` is as for `mean`."""
    value, error, df = map(float, _ratio_and_error(differences, wholes))
    return _tested(value, error, df, float(divide(value, error * np.sqrt(df + 1))))


def between(one: ArrayLike, other: ArrayLike) -> Difference:
    """Welch's test of the first group's mean less the second's."""
    means, errors, dfs = np.array([_ratio_and_error(values, 1.0) for values in (one, other)]).T
    value, variances = float(means[0] - means[1]), errors**2
    pooled = np.sqrt(divide((variances * (dfs + 1)) @ dfs, dfs.sum()))
    hedges = divide(value, pooled) * (1 - 3 / (4 * dfs.sum() - 1))
    return _tested(value, float(np.sqrt(variances.sum())), _welch_df(variances, dfs), float(hedges))


def _welch_df(variances: Floats, dfs: Floats) -> float:
    return float(divide(variances.sum() ** 2, divide(variances**2, dfs).sum()))


def holm(p: ArrayLike) -> Floats:
    """p values, adjusted for their number by Holm's method. Those that are NaN do not count."""
    given = np.asarray(p, float)
    order = np.argsort(given)[: (~np.isnan(given)).sum()]
    adjusted = np.full(len(given), np.nan)
    adjusted[order] = np.maximum.accumulate(given[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def slopes(values: ArrayLike) -> Floats:
    """Each person's least-squares change from one column, such as a block, to the next. `within` tests them."""
    y = np.asarray(values, float)
    present = ~np.isnan(y)
    x = np.arange(y.shape[1]) * present
    centred = np.where(present, x - divide(x.sum(1), present.sum(1))[:, None], 0)
    return divide((centred * np.nan_to_num(y)).sum(1), np.square(centred).sum(1))


def power(difference: float, deviations: ArrayLike, people: float, level: float = LEVEL) -> float:
    """The chance that a t-test finds a difference, given the groups' standard deviations and the size of each.

    With one group it is the paired test, and with more it is Welch's test of a sum of their means.
    """
    if people < 2:
        return 0
    variances = np.square(np.asarray(deviations, float)) / people
    if not variances.sum() > 0:
        return np.nan
    df, shift = _welch_df(variances, np.full(len(variances), people - 1.0)), abs(difference) / np.sqrt(variances.sum())
    limit = critical_t(df, level)
    # Far out in a tail, where the chance is nothing, scipy gives NaN.
    return float(1 - np.nan_to_num(nctdtr(df, shift, limit)) + np.nan_to_num(nctdtr(df, shift, -limit)))
