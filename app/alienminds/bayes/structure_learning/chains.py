"""What the two kinds of MCMC share: many chains, a tempered start, and a check on whether they agree.

The chains start in the prior, and are resampled as the data are brought in by degrees, which keeps strong evidence from
trapping them at a lesser peak.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..numerics import softmax
from ..trials import Bools, Floats, Ints

GROUPS, CHAINS = 4, 64
"""Groups of chains share nothing, so their spread measures the error."""
TOLERATED_GAP = 0.1
_KEPT = 0.8
"""The effective share of chains that each rise in the data's weight leaves."""


class Moves(Protocol):
    """States have a row for each chain."""

    def start(self, rng: np.random.Generator) -> Ints: ...

    def fit(self, states: Ints) -> Floats:
        """Each chain's log likelihood."""

    def sweep(self, states: Ints, weight: float, rng: np.random.Generator) -> None:
        """Move every node, in place, with the likelihood raised to the power `weight`."""


@dataclass(frozen=True)
class Estimates:
    by_group: Floats
    """The probability of each link: (groups, causes, effects)."""

    @staticmethod
    def of(visits: Iterable[Floats | Bools]) -> Estimates:
        """Each visit has the shape (chains, effects, causes)."""
        shares = [visit.reshape(GROUPS, CHAINS, *visit.shape[1:]).mean(1) for visit in visits]
        return Estimates(np.mean(shares, 0).swapaxes(1, 2))

    @property
    def probability(self) -> Floats:
        return np.asarray(self.by_group.mean(0))

    @property
    def standard_error(self) -> Floats:
        return np.asarray(self.by_group.std(0, ddof=1) / GROUPS**0.5)

    @property
    def largest_gap(self) -> float:
        """Between the probabilities that two groups give one link."""
        return float(np.ptp(self.by_group, axis=0).max())

    @property
    def agree(self) -> bool:
        return self.largest_gap <= TOLERATED_GAP


def tempered_visits(moves: Moves, rng: np.random.Generator, sweeps: int) -> Iterator[Ints]:
    """The states after each sweep of the posterior. The next sweep overwrites them."""

    def sweep(times: int) -> None:
        for _ in range(times):
            moves.sweep(states, weight, rng)

    states, weight = moves.start(rng), 0.0
    sweep(10)
    while weight < 1:
        fits = moves.fit(states).reshape(GROUPS, CHAINS)
        rise = _rise(fits, 1 - weight)
        states, weight = states[_resampled(softmax(rise * fits), rng)], weight + rise if rise < 1 - weight else 1
        # Longer runs also warm up more slowly, since a group that misses a peak then seldom finds it later.
        sweep(max(3, sweeps // 33))
    sweep(10)
    for _ in range(sweeps):
        sweep(1)
        yield states


def _rise(fits: Floats, most: float) -> float:
    """The largest rise, to within a factor of 1.2, that leaves enough chains."""
    rises = most / 1.2 ** np.arange(150)
    kept = 1 / (softmax(rises[:, None, None] * fits) ** 2).sum(-1).mean(-1) / CHAINS
    return float(rises[(kept >= _KEPT).argmax()])


def _resampled(weights: Floats, rng: np.random.Generator) -> Ints:
    """Systematic resampling within each group."""
    marks = (np.arange(CHAINS) + rng.random((GROUPS, 1))) / CHAINS
    chosen = (weights.cumsum(1)[:, None, :-1] < marks[..., None]).sum(-1)
    indices: Ints = (chosen + CHAINS * np.arange(GROUPS)[:, None]).ravel()
    return indices
