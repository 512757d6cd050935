"""An observer who does not know how strong the links are, and learns that along with the network.

The prior is a weighted list of mechanisms. One of them holds for a whole block, whichever network is true. A belief
about strengths gives each mechanism's probability if each network is true: (..., networks, mechanisms).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import inf, prod
from typing import Any

import numpy as np

from ..graphs.candidates import Candidates
from ..mechanisms.interventions import Tests
from ..trials import Floats, Ints, Mechanism
from .forecasts import RowForecast
from .outcomes import Outcomes

MOST_MECHANISMS = 1024
MOST_NUMBERS = 16_000_000
"""The networks, times the mechanisms, times the kinds of trial."""
_POINTS_FOR_ONE, _POINTS_FOR_SEVERAL = 32, 16
_LEAST = 1e-250
"""A strength that is still possible keeps this much belief, as it may be the only one to explain a later trial."""


@dataclass(frozen=True)
class Beta:
    """A Beta distribution. The default is uniform."""

    a: float = 1
    b: float = 1

    def __post_init__(self) -> None:
        if not (0.01 <= self.a <= 1e6 and 0.01 <= self.b <= 1e6):
            raise ValueError("Each number of a Beta distribution must be from 0.01 to a million.")

    def __str__(self) -> str:
        return "uniform" if self == Beta() else f"Beta({self.a:g}, {self.b:g})"

    def points(self, count: int) -> dict[float, float]:
        """Gauss's points and weights, which integrate a polynomial of a degree below 2 * count exactly.

        They are found from the Jacobi matrix (Golub & Welsch, 1969), as the server's workers do without scipy.
        """
        a, b, k = self.a, self.b, np.arange(1.0, count)
        total = a + b + 2 * k
        means = np.append(a / (a + b), 0.5 + (a - b) * (a + b - 2) / (2 * total * (total - 2)))
        ratios = np.append(1, k[1:] * (a + b + k[1:] - 2) / (total[1:] - 3))
        variances = ratios * (a + k - 1) * (b + k - 1) / ((total - 2) ** 2 * (total - 1))
        values, vectors = np.linalg.eigh(np.diag(means) + np.diag(np.sqrt(variances), -1))
        return dict(zip(values.clip(0, 1).tolist(), np.maximum(vectors[0] ** 2, 1e-100).tolist(), strict=True))


Distribution = Beta | Mapping[float, float] | Sequence[float]
"""Values with their weights, or values that are equally likely."""


@dataclass(frozen=True)
class StrengthPrior:
    mechanisms: tuple[Mechanism, ...]
    weights: tuple[float, ...]
    description: str

    def __str__(self) -> str:
        return self.description

    def __hash__(self) -> int:
        """Hashing hundreds of mechanisms would take longer than most look-ups save."""
        return hash((self.mechanisms[0], self.description))

    @staticmethod
    def of(mechanism: Callable[..., Mechanism], **settings: Any) -> StrengthPrior:
        """As in `StrengthPrior.of(NoisyOr, strength=Beta(2, 2), background=0.1)`. Distributions are independent."""
        unknown = {key: x for key, x in settings.items() if isinstance(x, Beta | Mapping | list | tuple)}
        points = _POINTS_FOR_ONE if sum(isinstance(x, Beta) for x in unknown.values()) == 1 else _POINTS_FOR_SEVERAL
        grids = [_weighted(given, points) for given in unknown.values()]
        if prod(map(len, grids)) > MOST_MECHANISMS:
            raise ValueError(f"A prior over strengths can have {MOST_MECHANISMS:,} combinations of values.")
        mechanisms = [mechanism(**settings | dict(zip(unknown, values, strict=True))) for values in product(*grids)]
        weights = tuple(map(prod, product(*(grid.values() for grid in grids))))
        description = " and ".join(f"{key} {_in_words(given)}" for key, given in unknown.items())
        return StrengthPrior(tuple(mechanisms), weights, description)


def _weighted(given: Distribution, points: int) -> dict[float, float]:
    if isinstance(given, Beta):
        return given.points(points)
    weights = dict(given) if isinstance(given, Mapping) else dict.fromkeys(given, 1.0)
    if not weights or len(weights) < len(given) or not all(0 < weight < inf for weight in weights.values()):
        raise ValueError("A prior over strengths needs one or more values, each once and with a weight above 0.")
    return {value: weight / sum(weights.values()) for value, weight in weights.items()}


def _in_words(given: Distribution) -> str:
    if isinstance(given, Beta):
        return str(given)
    weights = _weighted(given, 0)
    is_even = len({*weights.values()}) == 1
    return " or ".join(f"{x:g}" if is_even else f"{x:g} (chance {p:.3g})" for x, p in weights.items())


class UnknownStrengths:
    """The likelihood table of one set of candidates, under each of a prior's mechanisms."""

    def __init__(self, prior: StrengthPrior, candidates: Candidates, tests: Tests) -> None:
        self._prior, self._candidates, self._tests = prior, candidates, tests
        self._kinds = Outcomes(prior.mechanisms[0], candidates.nodes, tests)
        self.before_any_trial: Floats = np.broadcast_to(prior.weights, (len(candidates), len(prior.weights)))
        if self._kinds.count * self.before_any_trial.size > MOST_NUMBERS:
            most = MOST_NUMBERS // self._kinds.count // len(prior.weights)
            raise ValueError(f"This prior over strengths allows for {most:,} candidates, not {len(candidates):,}.")

    @cached_property
    def _table(self) -> Floats:
        """(kinds, networks, mechanisms)"""
        table, kinds = np.empty((self._kinds.count, *self.before_any_trial.shape)), np.arange(self._kinds.count)
        parents = self._candidates.parents
        for column, mechanism in zip(table.T, self._prior.mechanisms, strict=True):
            column[:] = Outcomes(mechanism, self._candidates.nodes, self._tests).chances(parents, kinds)
        return table

    @cached_property
    def possible(self) -> Floats:
        """The chance of each outcome of the tests on offer: (networks, mechanisms, outcomes)."""
        return np.ascontiguousarray(np.moveaxis(self._table[self._kinds.possible], 0, -1))

    def update(self, strengths: Floats, kinds: Ints) -> tuple[Floats, Floats]:
        """The log likelihood of one more trial, (..., networks), and the belief about strengths after it.

        A network that the trial rules out keeps its belief, as a forgetful observer will come back to it.
        """
        joint = strengths * self._table[kinds]
        chances = joint.sum(-1, keepdims=True)
        with np.errstate(divide="ignore", invalid="ignore"):
            after = np.maximum(joint / chances, _LEAST * (joint > 0))
            return np.log(chances[..., 0]), np.where(chances > 0, after, strengths)

    def follow(self, kinds: Ints) -> tuple[Floats, Floats]:
        """Each trial's log likelihood given those before it, (..., trials, networks), and the final belief."""
        logs = np.empty((*kinds.shape, len(self._candidates)))
        strengths = np.broadcast_to(self.before_any_trial, (*kinds.shape[:-1], *self.before_any_trial.shape))
        for trial in range(kinds.shape[-1]):
            logs[..., trial, :], strengths = self.update(strengths, kinds[..., trial])
        return logs, strengths

    def forecast(self, strengths: Floats) -> RowForecast:
        """For as many beliefs about the networks as there are about strengths."""
        by_network = strengths.reshape(-1, *self.before_any_trial.shape).swapaxes(0, 1)
        return RowForecast((by_network @ self.possible).swapaxes(0, 1), self._kinds.test_of)
