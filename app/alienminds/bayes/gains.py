"""What each test is worth, to a learner with a given belief."""

from functools import cached_property, lru_cache

import numpy as np

from .candidates import Candidates
from .trials import Floats
from .zaps import Tests, fixed_set, zap_options

IN_THE_RUNNING = 1 / 20
"""Positive testing looks at the candidates that are at least this probable, beside the best."""
_NEGLIGIBLE = 1e-15
_NUMBERS_AT_ONCE = 500_000


def _surprise(p: Floats) -> Floats:
    terms: Floats = -p * np.log2(p + np.finfo(float).tiny)
    return terms


def entropy(belief: Floats) -> Floats:
    """In bits, along the last axis."""
    total: Floats = _surprise(belief).sum(-1)
    return np.maximum(total, 0)


class Forecast:
    """`chances` is P(outcome), by network and outcome. `test_of` marks the test that each outcome follows."""

    def __init__(self, chances: Floats, test_of: Floats) -> None:
        self._chances, self._test_of = chances, test_of

    @cached_property
    def _noise(self) -> Floats:
        parts = np.array_split(self._chances, 1 + self._chances.size // _NUMBERS_AT_ONCE)
        return np.concatenate([_surprise(part) @ self._test_of for part in parts])

    def expected_entropy(self, belief: Floats) -> Floats:
        """Eq. 7, H(network | outcome), as H(network) + H(outcome | network) - H(outcome): (..., tests)."""
        flat = belief.reshape(-1, belief.shape[-1])
        left = entropy(flat)[:, None] + flat @ self._noise - _surprise(flat @ self._chances) @ self._test_of
        return np.maximum(left, 0).reshape(*belief.shape[:-1], self._test_of.shape[1])

    def probability_gain(self, belief: Floats) -> Floats:
        """How much the best network's probability is expected to rise: (..., tests)."""
        gain: Floats = _largest(belief, self._chances) @ self._test_of - belief.max(-1, keepdims=True)
        return np.maximum(gain, 0)


def _largest(weights: Floats, table: Floats) -> Floats:
    """As `weights @ table`, with the largest product in place of their sum."""
    flat, size = weights.reshape(-1, len(table)), max(1, _NUMBERS_AT_ONCE // table.size)
    largest = np.zeros((len(flat), table.shape[1]))
    for start in range(0, len(flat), size):
        part, found = flat[start : start + size].T, largest[start : start + size]
        kept = np.flatnonzero((part > _NEGLIGIBLE).any(1))
        for rows in np.array_split(kept, 1 + len(kept) * found.size // _NUMBERS_AT_ONCE):
            np.maximum(found, (part[rows, :, None] * table[rows, None]).max(0, initial=0), out=found)
    return largest.reshape(*weights.shape[:-1], table.shape[1])


def positive_testing(candidates: Candidates, tests: Tests, belief: Floats) -> Floats:
    """The largest share of a candidate's links that lie downstream of the nodes switched on: (..., tests)."""
    running = belief >= IN_THE_RUNNING * belief.max(-1, keepdims=True)
    return _largest(running.astype(float), _downstream(candidates, tests))


@lru_cache(maxsize=64)
def _downstream(candidates: Candidates, tests: Tests) -> Floats:
    """By network and test. A link into a fixed node is cut, and so is not tested."""
    nodes, codes = candidates.nodes, np.array(zap_options(candidates.nodes, tests))
    fixed, reached = fixed_set(codes), (codes & (1 << nodes) - 1).astype(np.uint8)
    parents = [(candidates.parents[:, [node]]).astype(np.uint8) * (fixed >> node & 1 == 0) for node in range(nodes)]
    for _ in range(nodes - 1):
        for node, sets in enumerate(parents):
            reached = reached | (sets & reached > 0) * np.uint8(1 << node)
    links = sum(np.bitwise_count(sets & reached) for sets in parents)
    shares: Floats = links / np.bitwise_count(candidates.parents).sum(1, keepdims=True).clip(1)
    return shares
