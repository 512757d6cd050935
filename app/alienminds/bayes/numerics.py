"""Small operations on arrays that several models share."""

from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .trials import Bools, Floats, Ints

TIE = 1e-9
"""Logs and entropies this close are equal. Rounding alone would split a Markov class."""


def peak(values: Floats) -> Floats:
    """The largest along the last axis, which is kept. Along a short one, numpy's own is several times as slow."""
    short = values.size >= 5000 and values.shape[-1] <= 24
    largest: Floats = reduce(np.maximum, np.moveaxis(values, -1, 0)) if short else np.maximum.reduce(values, -1)
    return largest[..., None]


def sums(values: Floats) -> Floats:
    """Along the last axis, which is kept. Along a short one, `sum` is several times as slow."""
    *batch, length = values.shape
    totals: Floats = values.reshape(-1, length).dot(_ones(length))
    return totals.reshape(*batch, 1)


_ones = cache(np.ones)


def all_within(values: NDArray[Any], least: float, most: float) -> bool:
    """NaN is not. On a few numbers, `argmin` and `argmax` take a third as long as `min` and `max`."""
    return not values.size or bool(least <= values.item(values.argmin()) and values.item(values.argmax()) <= most)


def first_true(mask: Bools) -> tuple[int, ...]:
    return tuple(int(i) for i in np.unravel_index(mask.argmax(), mask.shape))


def softmax(scores: Floats, best: Floats | None = None) -> Floats:
    """Normalise log weights along the last axis. `best` is their `peak`, if that is known."""
    weights: Floats = scores - (peak(scores) if best is None else best)
    np.exp(weights, out=weights)
    weights /= sums(weights)
    return weights


def first_least(values: Floats, axis: int = -1) -> Ints:
    """The index of the least value. Among values that differ by rounding, the first."""
    found: Ints = (values <= values.min(axis, keepdims=True) + TIE).argmax(axis)
    return found


def drawn_index(ends: Floats, rng: np.random.Generator) -> Ints:
    """An index of the last axis, with a chance in proportion to its weight. `ends` are the weights' running sums."""
    return np.asarray((ends > ends[..., -1:] * rng.random((*ends.shape[:-1], 1))).argmax(-1))


def logistic(log_odds: ArrayLike) -> Floats:
    odds_against = np.asarray(-np.asarray(log_odds, float))
    with np.errstate(over="ignore"):  # Odds too small for a float give 0.
        np.exp(odds_against, out=odds_against)
    odds_against += 1
    return np.asarray(np.divide(1, odds_against, out=odds_against))
