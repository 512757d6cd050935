"""Search for the network with the best BDeu marginal likelihood.

The search is over orders of the nodes, as in Andrews et al. (2023). Under an order, each node takes parents from those
before it, one at a time. A move takes a node to its best position, which can turn many links round at once.
"""

from collections.abc import Iterable
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np
lazy from scipy.sparse import csc_array
lazy from scipy.special import gammaln

from ..node_sets import members
from ..numbering import renumbered
from ..trials import Floats
from .cases import Cases
from .families import dirichlet_terms

_GAIN = 1e-6
"""Less than this is rounding."""


class Found(NamedTuple):
    score: float
    parents: list[int]
    """Each node's, as the bits of a number."""
    order: list[int]


class Scores:
    """The log marginal likelihood of a node given its parents, from the rows in which it was not set."""

    def __init__(self, cases: Cases, prior_size: float) -> None:
        self._cases, self._prior_size, self._states = cases, prior_size, cases.states.tolist()
        self._starts, rows = cases.states.cumsum() - cases.states, np.arange(len(cases.counts) + 1)
        self._marks = np.zeros((len(cases.counts), cases.states.sum()), np.float32)
        """For each row, a column for each value of each node."""
        self._marks[rows[:-1], cases.values + self._starts[:, None]] = 1
        self._rows, self._shares = rows, np.repeat(1 / cases.states, cases.states)
        self._weights = {-1: cases.counts.astype(np.float32)}
        self._weights |= {node: self._weights[-1] * ~row for node, row in enumerate(cases.fixed) if row.any()}
        self._table, self._tables_with_one_more = cache(self._log_table), cache(self._log_tables_with_one_more)

    def of(self, node: int, parents: int) -> float:
        rows = node if node in self._weights else -1
        return self._table(rows, parents | 1 << node) - self._table(rows, parents)

    def with_one_more(self, node: int, parents: int) -> Floats:
        """The score with each node added to the parents. It means nothing for the node itself or for a parent."""
        rows = node if node in self._weights else -1
        return self._tables_with_one_more(rows, parents | 1 << node) - self._tables_with_one_more(rows, parents)

    def _log_table(self, rows: int, nodes: int) -> float:
        """A family's score is this for the node with its parents, less this for the parents alone.

        The nodes that were never set use the same rows, so they share these terms.
        """
        own = members(nodes)
        return float(dirichlet_terms(np.bincount(self._cases.cells(own)[0], self._weights[rows]), self._prior(own)))

    def _log_tables_with_one_more(self, rows: int, nodes: int) -> Floats:
        own = members(nodes)
        cell, bound = self._cases.cells(own)
        if bound > 64:
            cell, bound = renumbered(cell, bound)
        counts = csc_array((self._weights[rows], cell, self._rows), (bound, len(cell))) @ self._marks
        prior = self._prior(own) * self._shares
        terms: Floats = gammaln(counts + prior).sum(0) - bound * gammaln(prior)
        return np.add.reduceat(terms, self._starts)

    def _prior(self, nodes: list[int]) -> float:
        return self._prior_size / prod(self._states[node] for node in nodes)


class _Parents:
    """One node's choice of parents. Each step is remembered, since most orders repeat most of them."""

    def __init__(self, scores: Scores, node: int, nodes: int) -> None:
        self._scores, self._node, self._nodes = scores, node, nodes
        self._additions: dict[int, list[int]] = {}
        self._known = {0: scores.of(node, 0)}
        self._pruned = cache(self._without_needless)
        self.among = cache(self._best_among)

    def _best_among(self, allowed: int) -> tuple[float, int]:
        """The score and the parents, after adding the best while one helps, and then dropping any that no longer do."""
        parents, additions = 0, self._additions
        while True:
            for addition in additions[parents] if parents in additions else self._helpful(parents):
                if addition & allowed:
                    parents |= addition
                    break
            else:
                return self._pruned(parents)

    def _helpful(self, parents: int) -> list[int]:
        """The nodes that would raise the score, best first."""
        scores, taken = self._scores.with_one_more(self._node, parents).tolist(), parents | 1 << self._node
        wider = {1 << other: score for other, score in enumerate(scores) if not taken >> other & 1}
        self._known.update({parents | addition: score for addition, score in wider.items()})
        least = self._known[parents] + _GAIN
        self._additions[parents] = sorted((one for one in wider if wider[one] > least), key=lambda one: -wider[one])
        return self._additions[parents]

    def _score(self, parents: int) -> float:
        if parents not in self._known:
            self._known[parents] = self._scores.of(self._node, parents)
        return self._known[parents]

    def _without_needless(self, parents: int) -> tuple[float, int]:
        fewer = max((parents ^ 1 << parent for parent in members(parents)), key=self._score, default=0)
        return self._pruned(fewer) if self._score(fewer) > self._score(parents) else (self._score(parents), parents)


def search(cases: Cases, prior_size: float, orders: Iterable[list[int]]) -> Found:
    """The best network that is reached from these orders, of which every third gives only a root for `_outwards`.

    No cell may be missing.
    """
    scores = Scores(cases, prior_size)
    choices = [_Parents(scores, node, cases.nodes) for node in range(cases.nodes)]
    gains = np.array([scores.with_one_more(node, 0) - scores.of(node, 0) for node in range(cases.nodes)])
    starts = (_outwards(gains, order[0]) if number % 3 == 1 else list(order) for number, order in enumerate(orders))
    return max(_climb(choices, order) for order in starts)


def _outwards(gains: Floats, root: int) -> list[int]:
    """An order that follows the strongest single links. From a random one, a long chain seldom lines up one way."""
    order, best = [root], gains[:, root].copy()
    while len(order) < len(gains):
        best[order] = -np.inf
        order.append(int(best.argmax()))
        best = np.maximum(best, gains[:, order[-1]])
    return order


def _climb(choices: list[_Parents], order: list[int]) -> Found:
    """Moves that change nothing can open the way to better ones, so nodes drift to either end by turns."""
    idle, end = 0, 0
    while idle < 2:
        gained = sum(_move(choices, order, node, end) for node in (order[:] if end else order[::-1]))
        idle, end = 0 if gained else idle + 1, -1 - end
    total, parents, before = 0.0, [0] * len(order), 0
    for node in order:
        score, parents[node] = choices[node].among(before)
        total, before = total + score, before | 1 << node
    return Found(total, parents, order)


def _move(choices: list[_Parents], order: list[int], node: int, end: int) -> bool:
    """Take the node to the first or last of its best positions, as `end` is 0 or -1. Returns whether the score rose."""
    index, own, bit = order.index(node), choices[node].among, 1 << node
    del order[index]
    totals, before, others = [own(0)[0]], 0, 0.0
    for other in order:
        among = choices[other].among
        others += among(before)[0] - among(before | bit)[0]
        before |= 1 << other
        totals.append(others + own(before)[0])
    least = max(totals) - _GAIN
    order.insert([index for index, total in enumerate(totals) if total > least][end], node)
    return totals[index] <= least
