"""Structural EM (Friedman, 1998): fill in the missing cells from the network, and search again on the expected counts.

The expectation is taken by Gibbs sampling, with several completions of each row, since exact inference in whatever
network the search finds can take too long.
"""

import numpy as np

from ..node_sets import members
from ..numerics import drawn_index, softmax
from ..trials import Floats, Ints
from .cases import UNKNOWN, Cases
from .search import Found, search

_ROUNDS, _SWEEPS = 12, 4
_COMPLETED_ROWS = 20_000
_FEWEST_COMPLETIONS, _MOST_COMPLETIONS = 3, 50


def structural_em(cases: Cases, prior_size: float, orders: list[list[int]], rng: np.random.Generator) -> Found:
    """The score is that of the expected counts. Each round starts from the last one's order, and from some `orders`."""
    completions = _Completions(cases, prior_size, rng)
    found = Found(0, [0] * cases.nodes, orders[0])
    for number in range(_ROUNDS):
        for _ in range(_SWEEPS):
            completions.redraw(found.parents, rng)
        fresh = orders if number in (_ROUNDS // 3, _ROUNDS - 1) else [orders[number % len(orders)]]
        found = search(completions.joined(), prior_size, [found.order, *fresh])
    return found


class _Completions:
    """Each row with a missing cell is replaced by several filled ones, which share its count."""

    def __init__(self, cases: Cases, prior_size: float, rng: np.random.Generator) -> None:
        gaps = ~cases.complete
        each = np.clip(_COMPLETED_ROWS / cases.counts[gaps].sum(), _FEWEST_COMPLETIONS, _MOST_COMPLETIONS)
        copies = np.where(gaps, cases.counts * int(each), 1).astype(np.intp)
        values, fixed = cases.values.repeat(copies, 1), cases.fixed.repeat(copies, 1)
        self._missing = [np.flatnonzero(row == UNKNOWN) for row in values]
        self._cases = Cases(values, fixed, (cases.counts / copies).repeat(copies), cases.states)
        self._prior_size = prior_size
        for node, rows in enumerate(self._missing):
            known = cases.values[node] != UNKNOWN
            counts = cases.counts[known]
            values[node, rows] = rng.choice(cases.values[node, known], len(rows), p=counts / counts.sum())

    def joined(self) -> Cases:
        return Cases.of(self._cases.values, self._cases.states, self._cases.fixed, self._cases.counts)

    def redraw(self, parents: list[int], rng: np.random.Generator) -> None:
        """Fit each node's table to the completions, and draw each missing cell given the rest of its row."""
        cases = self._cases
        tables = [_Table(cases, node, members(own), self._prior_size) for node, own in enumerate(parents)]
        for node, rows in enumerate(self._missing):
            values, logs = cases.values[:, rows], np.zeros((len(rows), cases.states[node]))
            families = [other for other, own in enumerate(parents) if other == node or own >> node & 1]
            for value in range(cases.states[node]):
                values[node] = value
                logs[:, value] = sum(tables[other].logs(values) * ~cases.fixed[other, rows] for other in families)
            cases.values[node, rows] = drawn_index(softmax(logs).cumsum(1), rng)


class _Table:
    """The posterior mean of a node's table. It holds only the states of the parents that occur."""

    def __init__(self, cases: Cases, node: int, parents: list[int], prior_size: float) -> None:
        self._node, self._parents, states = node, parents, int(cases.states[node])
        # Past 2 ** 63 states the keys wrap round, and are then as good as a hash.
        self._strides = cases.states[parents].cumprod() // cases.states[parents]
        self._seen, which = np.unique(self._strides @ cases.values[parents], return_inverse=True)
        cells, weights = which * states + cases.values[node], cases.counts * ~cases.fixed[node]
        counts = np.bincount(cells, weights, (len(self._seen) + 1) * states).reshape(-1, states)
        counts += prior_size / states / cases.states[parents].prod(dtype=float)
        self._logs = np.log(counts / counts.sum(1, keepdims=True))
        """The last row is for the states that do not occur."""

    def logs(self, values: Ints) -> Floats:
        keys = self._strides @ values[self._parents]
        row = self._seen.searchsorted(keys)
        return np.asarray(self._logs[np.where(self._seen.take(row, mode="clip") == keys, row, -1), values[self._node]])
