"""The distribution of a model's parameters over people, fitted by EM."""

from collections.abc import Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from ..trials import Floats

ROUNDS = 200
_LEAST = 1e-18
"""Keeps likelihoods and weights clear of subnormal numbers, which are slow."""


class Prior(NamedTuple):
    weights: Floats
    scores: Floats
    """Each person's log likelihood, averaged over the cells with those weights."""


def fit_prior(logs: Floats, start: Floats | None = None, rounds: int = ROUNDS, aim: float = -inf) -> Prior:
    """The share of people in each cell, by EM, from log likelihoods of the shape (people, cells).

    It stops early once no weights could bring the sum of the scores up to `aim`.
    """
    peaks, weights = logs.max(1), np.full(logs.shape[1], 1 / logs.shape[1]) if start is None else start
    likelihoods = np.exp((logs - peaks[:, None]).clip(log(_LEAST), 0), dtype=np.float32)
    weights, shortfall = weights.astype(np.float32), aim - peaks.sum(dtype=float)
    for _ in range(rounds if len(weights) > 1 else 0):
        each = likelihoods @ weights
        growth = (1 / each) @ likelihoods / len(logs)
        # By Jensen's inequality, no weights gain more for each person than the log of the fastest growth.
        if aim > -inf and np.log(each).sum(dtype=float) + len(logs) * log(growth.max()) < shortfall:
            break
        weights = np.maximum(weights * growth, _LEAST)
    return Prior(weights.astype(float), np.log(likelihoods @ weights, dtype=float) + peaks)


def pool(cells: Sequence[Floats]) -> Prior:
    """Over several models' cells together. Each model starts with the same weight."""
    start = np.concatenate([np.full(own.shape[1], 1 / own.shape[1] / len(cells)) for own in cells])
    return fit_prior(np.hstack(cells), start)
