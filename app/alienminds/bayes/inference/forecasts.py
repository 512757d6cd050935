"""What each test is expected to teach a learner with a given belief."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..graphs.candidates import Candidates
from ..numerics import peak
from ..slices import row_slices, slices
from ..trials import Floats
from .cuts import LikeCuts, cuts_of
from .outcomes import Outcomes

_LARGEST_TABLE = 1_000_000
_BELIEFS_AT_ONCE = 12
_NEGLIGIBLE, _TINY = 1e-15, np.finfo(float).tiny
_NUMBERS_AT_ONCE = 100_000


def _log2(p: Floats) -> Floats:
    logs: Floats = p + _TINY
    return np.log2(logs, out=logs)


def entropy(belief: Floats) -> Floats:
    """In bits, along the last axis."""
    bits: Floats = np.maximum(-np.vecdot(belief, _log2(belief)), 0)
    return bits


class Forecast(ABC):
    """Beliefs have the shape (..., networks), and results (..., tests). `test_of` marks each outcome's test."""

    def __init__(self, test_of: Floats) -> None:
        self._test_of = test_of

    @abstractmethod
    def _expected(self, beliefs: Floats) -> tuple[Floats, Floats]:
        """P(outcome), as (beliefs, outcomes), and the mean of H(outcome | network), as (beliefs, tests)."""

    @abstractmethod
    def _largest(self, beliefs: Floats) -> Floats:
        """P(network, outcome) for the network that makes it largest: (beliefs, outcomes)."""

    def information_gain(self, belief: Floats) -> Floats:
        """H(outcome) - H(outcome | network), which is the entropy of the belief less Eq. 7."""
        chances, noise = self._expected(belief.reshape(-1, belief.shape[-1]))
        gain = _entropies(chances, self._test_of) - noise
        return np.maximum(gain, 0).reshape(*belief.shape[:-1], self._test_of.shape[1])

    def probability_gain(self, belief: Floats) -> Floats:
        """How much the best network's probability is expected to rise."""
        flat = belief.reshape(-1, belief.shape[-1])
        gain: Floats = self._largest(flat) @ self._test_of - peak(flat)
        return np.maximum(gain, 0).reshape(*belief.shape[:-1], self._test_of.shape[1])


def _entropies(chances: Floats, test_of: Floats) -> Floats:
    bits: Floats = -((chances * _log2(chances)) @ test_of)
    return bits


def gain_for_one_belief(belief: Floats, chances: Floats, test_of: Floats) -> Floats:
    """The information gain, where no other belief will use the table of `chances`, (networks, outcomes)."""
    expected = belief @ chances
    gain: Floats = (belief @ (chances * _log2(chances)) - expected * _log2(expected)) @ test_of
    return np.maximum(gain, 0)


class TableForecast(Forecast):
    """`chances` is P(outcome), by network and outcome."""

    def __init__(self, chances: Floats, test_of: Floats) -> None:
        super().__init__(test_of)
        self._chances, self._noise = chances, _entropies(chances, test_of)

    def _expected(self, beliefs: Floats) -> tuple[Floats, Floats]:
        return beliefs.dot(self._chances), beliefs.dot(self._noise)

    def _largest(self, beliefs: Floats) -> Floats:
        return largest_products(beliefs, self._chances)


class RowForecast(Forecast):
    """Each belief has a table of its own, as it does where strengths are learnt: (beliefs, networks, outcomes)."""

    def __init__(self, chances: Floats, test_of: Floats) -> None:
        super().__init__(test_of)
        self._chances = chances

    @cached_property
    def _noise(self) -> Floats:
        return _entropies(self._chances, self._test_of)

    def _expected(self, beliefs: Floats) -> tuple[Floats, Floats]:
        return (beliefs[..., None] * self._chances).sum(1), (beliefs[:, None] @ self._noise)[:, 0]

    def _largest(self, beliefs: Floats) -> Floats:
        return np.asarray((beliefs[..., None] * self._chances).max(1))


class CutForecast(Forecast):
    """For five nodes, where a table of every outcome in every network would take 60 to 240 MB. See `cuts`."""

    def __init__(self, outcomes: Outcomes, candidates: Candidates) -> None:
        super().__init__(outcomes.test_of)
        self._tables: dict[LikeCuts, Floats] = {}
        """By network left: a row of chances for each outcome, and then a row of entropies for each test."""
        for cuts in cuts_of(outcomes, candidates):
            own, tests = cuts.outcomes[0], cuts.tests[0]
            table = self._tables[cuts] = np.empty((len(own) + len(tests), len(cuts.parents)))
            chances_in, test_of = outcomes.chances_of(outcomes.possible[own]), outcomes.test_of[np.ix_(own, tests)]
            for part in row_slices(len(cuts.parents), len(own), _NUMBERS_AT_ONCE // 4):
                chances = chances_in(cuts.parents[part])
                table[: len(own), part], table[len(own) :, part] = chances.T, _entropies(chances, test_of).T
            self._rows = cuts.rows.stop

    def _merged(self, beliefs: Floats, combine: np.ufunc) -> Iterator[tuple[slice, LikeCuts, Floats]]:
        """For some beliefs at a time, the cuts with the weights of their networks: (networks, cuts * beliefs)."""
        for rows in slices(len(beliefs), _BELIEFS_AT_ONCE):
            weights = np.empty((self._rows, len(beliefs[rows])))
            weights[: beliefs.shape[1]] = beliefs[rows].T
            for cuts in self._tables:
                yield rows, cuts, cuts.merge(weights, combine)

    def _expected(self, beliefs: Floats) -> tuple[Floats, Floats]:
        chances, noise = (np.empty((len(beliefs), size)) for size in self._test_of.shape)
        for rows, cuts, weights in self._merged(beliefs, np.add):
            count, outcomes = cuts.outcomes.shape
            sums = (self._tables[cuts] @ weights).reshape(len(self._tables[cuts]), count, -1).T
            chances[rows, cuts.outcomes], noise[rows, cuts.tests] = sums[..., :outcomes], sums[..., outcomes:]
        return chances, noise

    def _largest(self, beliefs: Floats) -> Floats:
        largest = np.empty((len(beliefs), len(self._test_of)))
        for rows, cuts, weights in self._merged(beliefs, np.maximum):
            count, outcomes = cuts.outcomes.shape
            found = _largest_by_row(self._tables[cuts][:outcomes], weights.T.copy())
            largest[rows, cuts.outcomes] = found.reshape(count, -1, outcomes).swapaxes(0, 1)
        return largest


def _largest_by_row(chances: Floats, weights: Floats) -> Floats:
    """From (outcomes, networks) and (beliefs, networks) to each largest product: (beliefs, outcomes)."""
    largest = np.empty((len(weights), len(chances)))
    for rows in row_slices(len(weights), chances.size, _NUMBERS_AT_ONCE // 2):
        own, table = weights[rows], chances
        counts = (own > _NEGLIGIBLE).any(0)
        if np.count_nonzero(counts) < own.shape[1] / 3:  # Picking networks out is slower than going through them.
            own, table = own.compress(counts, 1), chances.compress(counts, 1)
        for part in row_slices(len(table), own.size + 1, _NUMBERS_AT_ONCE // 2):
            (own[:, None] * table[part]).max(2, out=largest[rows, part], initial=0)
    return largest


@lru_cache(maxsize=4)
def forecast_of(outcomes: Outcomes, candidates: Candidates) -> Forecast:
    """Few are kept, as one can take 25 MB."""
    if len(candidates) * len(outcomes.possible) > _LARGEST_TABLE:
        return CutForecast(outcomes, candidates)
    return TableForecast(outcomes.chances(candidates.parents), outcomes.test_of)


def largest_products(weights: NDArray[Any], table: NDArray[Any]) -> NDArray[Any]:
    """As `weights @ table`, with the largest product in place of their sum."""
    largest = np.zeros((len(weights), table.shape[1]), table.dtype)
    if table.size > _NUMBERS_AT_ONCE // 10:  # A row of weights then takes long enough to be worth its own pass.
        size = 1 + _NUMBERS_AT_ONCE // table.shape[1]
        for found, row in zip(largest, weights, strict=True):
            kept = np.flatnonzero(row > _NEGLIGIBLE)
            for rows in slices(len(kept), size):
                products = table.take(some := kept[rows], 0)
                if row.dtype != bool:  # Marks that are kept are all 1.
                    products *= row[some, None]
                np.maximum(found, products.max(0), out=found)
    else:
        for rows in slices(len(weights), 1 + _NUMBERS_AT_ONCE // table.size):
            part = np.ascontiguousarray(weights[rows].T)
            largest[rows] = (table[..., None] * part[:, None]).max(0).T
    return largest
