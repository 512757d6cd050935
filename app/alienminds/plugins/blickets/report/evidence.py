"""How likely each person's ratings are under a model, for each way of using the scale: (people, ways), as logs.

A person gives few ratings, and the designs vary the evidence between people. So the level of a rating must count, which
it would not if each person's scale were integrated out freely.
"""

from itertools import product

import numpy as np
from scipy.special import ndtr

from alienminds.bayes.models.parameters import with_lapses
from alienminds.bayes.trials import Floats

_NOISES = (3, 7, 14, 28)
_LAPSE = 0.05
_TEMPER = 0.5
"""At full weight, the few ratings of people who all follow one model are too often taken for a mixture."""
_LOW, _HIGH, _POWER, _NOISE = np.transpose([*product((0, 12, 30), (70, 88, 100), (0.6, 1, 1.6), _NOISES)])
_LEVEL, _SPREAD = np.transpose([*product(range(0, 101, 10), _NOISES)])


def _log_chances(ratings: Floats, meant: Floats, noise: Floats) -> Floats:
    """Of a whole number, after normal noise that piles up at the ends of the scale, or else after a lapse."""
    above, below = np.where(ratings == 100, np.inf, ratings + 0.5), np.where(ratings == 0, -np.inf, ratings - 0.5)
    chances = ndtr((above[:, None] - meant) / noise) - ndtr((below[:, None] - meant) / noise)
    return np.asarray(_TEMPER * np.log(with_lapses(chances, _LAPSE, 101)))


def of_model(predictions: Floats, ratings: Floats) -> Floats:
    """Both are (people, items). A rating runs from a low end to a high one, with a power of the prediction."""
    meant = (_LOW + (_HIGH - _LOW) * own[:, None] ** _POWER for own in predictions.T)
    return np.asarray(sum(_log_chances(given, own, _NOISE) for given, own in zip(ratings.T, meant, strict=True)))


def of_guessing(ratings: Floats) -> Floats:
    """Ratings that ignore the object: around some level, or anywhere at all."""
    around = sum(_log_chances(given, _LEVEL, _SPREAD) for given in ratings.T)
    return np.column_stack([around, np.full(len(ratings), -_TEMPER * np.log(101) * ratings.shape[1])])
