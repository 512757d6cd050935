"""Tests of crossed factors that allow cells of unequal size and variance.

They are Johansen's (1980) form of the Welch-James test, on the unweighted means of the cells. With one factor it is
Welch's analysis of variance, and with one degree of freedom it is the square of Welch's t.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc, fdtri, ncfdtr

from .statistics import LEVEL, estimate
from .trials import Floats

_NO_VARIANCE = 1e-20


class Effect(NamedTuple):
    """`difference` is an estimate with its 95% interval where the effect has one degree of freedom, and else NaN."""

    difference: Floats
    f: float
    df: tuple[int, float]
    p: float


def weights_of(levels: Sequence[int], term: Collection[int]) -> Floats:
    """What a main effect or interaction asks of the cells' means: (degrees of freedom, cells).

    `levels` counts each factor's, and `term` holds the positions of some factors. For each of those, the first level
    is compared with every other. The other factors are averaged over. The last factor varies fastest among the cells.
    """
    each = [
        np.column_stack([np.ones(count - 1), -np.eye(count - 1)]) if factor in term else np.full((1, count), 1 / count)
        for factor, count in enumerate(levels)
    ]
    return reduce(np.kron, each)


def effect(cells: Sequence[Floats], weights: Floats) -> Effect:
    """Tests that the weighted sums of the cells' means are all 0.

    Each cell has the shape (people, values). With several values, such as a person's differences between parts, the
    test is of all of them together. A cell needs more people than values.
    """
    values = cells[0].shape[1]
    asked, sizes = np.kron(weights, np.eye(values)).astype(float), np.array([len(cell) for cell in cells], float)
    errors = [np.cov(cell, rowvar=False).reshape(values, values) / len(cell) for cell in cells]
    found, count = asked @ np.concatenate([cell.mean(0) for cell in cells]), len(asked)
    variance, wald, df = _wald(found, asked, errors, sizes)
    f = wald / (count + 2 * count * (count - 1) / (3 * df))
    difference = estimate(found[0], np.sqrt(variance[0, 0]), df) if count == 1 else np.full(3, np.nan)
    return Effect(difference, f, (count, df), float(fdtrc(count, df, f)))


def _wald(found: Floats, asked: Floats, errors: Sequence[Floats], sizes: Floats) -> tuple[Floats, float, float]:
    """The covariance of what was `found`, its Wald statistic, and the degrees of freedom for error.

    `errors` holds the covariance of each cell's means.
    """
    by_cell = [own @ error @ own.T for own, error in zip(np.hsplit(asked, len(sizes)), errors, strict=True)]
    variance, count = np.sum(by_cell, 0), len(asked)
    if np.linalg.matrix_rank(variance) < count or variance.max() < _NO_VARIANCE:
        return variance, np.nan, np.nan
    precision = np.linalg.inv(variance)
    shares = [precision @ own for own in by_cell]
    traces = np.array([np.trace(share @ share) + np.trace(share) ** 2 for share in shares])
    return variance, float(found @ precision @ found), count * (count + 2) / float(traces @ (1.5 / (sizes - 1)))


def power(means: Floats, deviations: Floats, weights: Floats, people: float) -> float:
    """The chance that `effect` is significant, with so many people in each cell, by the noncentral F distribution."""
    if people < 2:
        return 0
    errors = np.square(deviations)[:, None, None] / people
    _, wald, df = _wald(weights @ means, weights, list(errors), np.full(len(means), people, float))
    if np.isnan(wald):
        return np.nan
    # Far out in the tail, where the chance is nothing, scipy gives NaN.
    return float(1 - np.nan_to_num(ncfdtr(len(weights), df, wald, fdtri(len(weights), df, 1 - LEVEL))))
