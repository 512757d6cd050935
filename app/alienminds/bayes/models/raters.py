"""One person's ratings: how a model's predictions become ratings, and how well each model explains them.

A rating runs from `low` at the model's lowest prediction to `high` at its highest, after a power law, with noise.
Ratings have the shape (people, problems).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..numerics import TIE, first_least
from ..ratings import power_law
from ..resampling import divide
from ..trials import Floats, Ints
from .parameters import Parameter, bic, half_octaves

NOISE = Parameter("noise", "SD", 0, (), most=10_000)
GAMMAS = np.array(half_octaves(-6, 6))
FEWEST_PROBLEMS = 5
"""For a person's own parameters, of which there are four."""

_SIGNALS = 4.0 ** np.arange(8)
"""Zellner's g: how large a person's slope is expected to be, beside its standard error, as a ratio of variances."""
_TEMPER = 0.5
"""Ratings pile up at the ends of the scale and hold stray values, which normal noise does not allow for. At full
weight, a large sample that follows one model would be taken for a mixture."""
_ROUNDING_VARIANCE = 1 / 12
_LEAST_VARIANCE = 1 / (2 * np.pi)
"""With less, a density would give a whole-number rating a probability above 1."""


def varies(predictions: Floats) -> bool:
    return bool(np.fmax.reduce(predictions) - np.fmin.reduce(predictions) > TIE)


def stretched(predictions: Floats, gamma: ArrayLike = 1.0) -> Floats:
    """From 0 to 1, after the power law. Where the model has nothing to say, it is in the middle."""
    values = power_law(predictions, np.asarray(gamma)[..., None])
    low, high = (end.reduce(values, -1, keepdims=True) for end in (np.fmin, np.fmax))
    return np.nan_to_num(divide(values - low, (high - low) * varies(predictions)), nan=0.5)


def noisy_ratings(meant: ArrayLike, noise: float, lapse: ArrayLike, rng: np.random.Generator) -> Ints:
    """From what was meant, between 0 and 1. A lapse is any rating, with equal chances."""
    ratings = np.clip(np.round(rng.normal(100 * np.asarray(meant), noise)), 0, 100)
    if np.any(lapse):
        ratings = np.where(rng.random(ratings.shape) < lapse, rng.integers(101, size=ratings.shape), ratings)
    return np.asarray(ratings, int)


def _regress(shapes: Floats, ratings: Floats) -> tuple[Floats, Floats]:
    """Each person's slope on each shape, which may not be below 0, and the squared error that it removes."""
    centred = shapes - shapes.mean(1, keepdims=True)
    squares = np.square(centred).sum(1)
    slopes = np.nan_to_num(divide((ratings @ centred.T).clip(0), squares))
    return slopes, np.square(slopes) * squares


def log_evidence(predictions: Floats, ratings: Floats) -> Floats:
    """How far a model leads ratings that ignore the problem, for each person: (people, gammas * signals).

    The person's level, slope and noise are integrated out, by the g-prior of linear regression, so that people may use
    the scale as they like.
    """
    people, problems = ratings.shape
    if not varies(predictions):
        return np.zeros((people, len(GAMMAS) * len(_SIGNALS)))
    total = problems * (ratings.var(1, keepdims=True) + _ROUNDING_VARIANCE)
    unexplained = 1 - _regress(stretched(predictions, GAMMAS), ratings)[1] / total
    logs = (problems - 2) * np.log1p(_SIGNALS) - (problems - 1) * np.log1p(_SIGNALS * unexplained[..., None])
    return np.asarray(_TEMPER * logs / 2).reshape(people, -1)


class RaterFits(NamedTuple):
    """Each array has a value for each person."""

    parameters: dict[str, Floats]
    log_likelihood: Floats
    bic: Floats


def fit_raters(predictions: Floats, ratings: Floats) -> RaterFits:
    """By least squares. Gamma is NaN where all of its values fit alike."""
    shapes, people = stretched(predictions, GAMMAS), np.arange(len(ratings))
    slopes, explained = _regress(shapes, ratings)
    best = first_least(-explained)
    low = ratings.mean(1) - slopes[people, best] * shapes[best].mean(1)
    gamma = np.where(np.ptp(explained, 1) > 1e-6, GAMMAS[best], np.nan)
    variance = ratings.var(1) - explained[people, best] / ratings.shape[1]
    return _scored({"low": low, "high": low + slopes[people, best], "gamma": gamma}, variance, ratings.shape[1])


def fit_guessers(ratings: Floats) -> RaterFits:
    """Ratings that ignore the problem."""
    return _scored({"mean": ratings.mean(1)}, ratings.var(1), ratings.shape[1])


def _scored(parameters: dict[str, Floats], variance: Floats, problems: int) -> RaterFits:
    noise = np.maximum(variance, _LEAST_VARIANCE)
    log_likelihood = -problems / 2 * (np.log(2 * np.pi * noise) + variance / noise)
    parameters = parameters | {NOISE.name: np.sqrt(noise)}
    return RaterFits(parameters, log_likelihood, bic(log_likelihood, len(parameters), problems))
