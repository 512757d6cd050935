"""How well a model's predictions fit ratings, allowing for a power law between the two."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .resampling import correlation
from .trials import Floats

GAMMA_RANGE = (0.1, 10.0)


class RatingFit(NamedTuple):
    r: float
    gamma: float
    points: int


def power_law(predictions: ArrayLike, gamma: ArrayLike) -> Floats:
    values = np.asarray(predictions)
    size = np.abs(values)  # A small γ would blow rounding error up.
    return np.asarray(np.sign(values) * np.where(size < 1e-9, 0, size) ** np.asarray(gamma))


def fit_ratings(predictions: ArrayLike, ratings: ArrayLike) -> RatingFit | None:
    """Pearson's r after sign(x)·|x|^γ, with the γ that makes it highest.

    Undefined predictions are left out. None means too few points, or that one side never varies.
    """
    x, y = np.asarray(predictions, dtype=float), np.asarray(ratings, dtype=float)
    x, y = x[known := np.isfinite(x) & np.isfinite(y)], y[known]
    if not np.abs(x).max(initial=0) > 1e-9:
        return None
    x = power_law(x, 1) / np.abs(x).max()
    low, high = GAMMA_RANGE
    for _ in range(4):
        gammas = np.geomspace(low, high, 201)
        if np.isnan(r := correlation(power_law(x, gammas[:, None]), y)).all():
            return None
        best = int(np.nanargmax(r))
        low, high = gammas[max(best - 1, 0)], gammas[min(best + 1, 200)]
    return RatingFit(float(r[best]), float(gammas[best]), len(x))
