"""What a model declares about each of its parameters. Fits, bots, plans and exports follow from it."""

from dataclasses import dataclass, replace
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from ..trials import Floats


@dataclass(frozen=True)
class Parameter:
    """A number from `least` to `most`. Bots take `default` unless it is set, and fits try each value of `grid`.

    A model's score averages over the grid with equal weights, unless the parameter has a `population_prior`. That
    is fitted to all participants together, which suits a parameter that a few responses say little about.
    """

    name: str
    symbol: str
    default: float
    grid: tuple[float, ...]
    least: float = 0
    most: float = inf
    population_prior: bool = False
    whole: bool = False
    own_grid: tuple[float, ...] = ()
    """The values that one person's own fit may take, if not all of `grid`."""

    def checked(self, value: float) -> float:
        if self.whole and value % 1:
            raise ValueError(f"{self.name} must be a whole number, not {value!r}.")
        if not self.least <= value <= self.most:
            allowed = "or more (infinity is allowed)" if self.most == inf else f"to {self.most:g}"
            raise ValueError(f"{self.name} must be {self.least:g} {allowed}, not {value!r}.")
        return value


def half_octaves(first: int, last: int) -> tuple[float, ...]:
    """2^(k/2), for k from `first` to `last`."""
    return tuple(2 ** (k / 2) for k in range(first, last + 1))


LAPSE = Parameter("lapse", "ε", 0, (0.001, 0.01, 0.03, 0.06, 0.1, 0.15, *(k / 10 for k in range(2, 10))), most=1)
"""The chance that a response is a guess. Every bot takes it."""
POSSIBLE_LAPSE = replace(LAPSE, grid=(0, 0.1, 0.25, 0.5, 0.75), population_prior=True, own_grid=(0,))
"""For a model that was published without lapses. They enter a verdict only if the population's data call for them,
and never one person's own fit."""


def with_lapses(chance: ArrayLike, lapse: ArrayLike, options: int = 2) -> Floats:
    """The chance of a response from someone who guesses among so many options on a share `lapse` of the trials."""
    guessed = np.asarray(lapse)
    return np.asarray((1 - guessed) * np.asarray(chance) + guessed / options)


def bic(log_likelihood: Floats, parameters: ArrayLike, responses: ArrayLike) -> Floats:
    """The Bayesian information criterion, for so many free parameters and responses."""
    return np.asarray(np.multiply(parameters, np.log(np.maximum(responses, 1))) - 2 * log_likelihood)
