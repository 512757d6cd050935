"""The constraint-based learner: test for independence, and deduce the Markov class (Spirtes et al., 1993)."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, compress
from math import comb, prod

import numpy as np
from numpy.typing import ArrayLike

from ..graphs.networks import LETTERS, Link
from ..trials import Ints, probability
from .cases import Cases
from .independence import MOST_CELLS, Independence
from .markov_class import MarkovClass, Pattern

Given = tuple[int, ...]
Neighbours = list[list[int]]

LEVEL = 0.05
"""The default level of each test."""
MOST_TESTS = 500_000
"""With the same number of nodes given."""
_FEW_NUMBERS = 30_000
"""Tests times rows. Up to this, making every test takes less time than choosing which to try first."""
_TIE = 1e-9
"""Two p values this close differ only by rounding, which depends on the order of the nodes."""


def learn_class(words: ArrayLike, level: float = LEVEL) -> MarkovClass:
    """The stable PC algorithm on observed trials, of the shape (trials, nodes). `level` is each test's."""
    cases = Cases.of_words(words)
    if not (len(cases.counts) and 2 <= cases.nodes <= len(LETTERS)):
        raise ValueError(f"The constraint-based learner needs one or more trials of 2 to {len(LETTERS)} nodes.")
    return deduce_class(cases, level)[0]


def deduce_class(cases: Cases, level: float) -> tuple[MarkovClass, int | None]:
    """The class, and the most nodes that a test was given if there were too many tests to go on.

    Every step treats all nodes at once, so the result does not depend on their order.
    """
    skeleton = _Skeleton(cases, probability("level", level))
    around = skeleton.around
    pattern, colliders = Pattern(around), set()
    for (a, b), sets in skeleton.best_separators():
        for middle in around[a] & around[b]:
            given = [middle in own for own in sets]
            if not any(given):
                colliders |= {(a, middle), (b, middle)}
            elif not all(given):
                pattern.unsure |= {(a, middle, b), (b, middle, a)}
    return pattern.completed(colliders), skeleton.stopped_at


class _Skeleton:
    """A pair stays linked unless some set among the neighbours of one of its ends separates it."""

    def __init__(self, cases: Cases, level: float) -> None:
        self._independence, self._states, self._level = Independence(cases), cases.states.tolist(), level
        self._rows = len(cases.counts)
        self.stopped_at: int | None = None
        self._rounds: list[tuple[Neighbours, list[Link]]] = []
        """For each size of set from 1, the neighbours that the round began with, and the pairs that it separated."""
        self._tested: dict[Link, tuple[float, list[Given]]] = {}
        """For the pairs that a round gave all their tests: the highest p, and the sets that have it."""
        pairs = [*combinations(range(cases.nodes), 2)]
        p_values, statistics = self._independence.test(np.array(pairs))
        self._strengths = np.zeros((cases.nodes, cases.nodes))
        self._strengths[np.triu_indices(cases.nodes, 1)] = statistics
        self._strengths += self._strengths.T
        self.around = [{*range(cases.nodes)} - {node} for node in range(cases.nodes)]
        self._independent = self._separate(compress(pairs, ~(p_values < level)))
        while self._next_round():
            pass

    def _separate(self, pairs: Iterable[Link]) -> list[Link]:
        separated = list(pairs)
        for a, b in separated:
            self.around[a].remove(b)
            self.around[b].remove(a)
        return separated

    def _next_round(self) -> bool:
        """Returns whether there was one."""
        size, around = len(self._rounds) + 1, [sorted(own) for own in self.around]
        pairs = [(a, b) for a, own in enumerate(around) for b in own if a < b and max(len(own), len(around[b])) > size]
        if not pairs:
            return False
        tests = sum(comb(len(around[end]) - 1, size) for end in chain(*pairs))
        if tests > MOST_TESTS or prod(sorted(self._states)[-size - 2 :]) > MOST_CELLS:
            self.stopped_at = size - 1
            return False
        # Most pairs fall to their likeliest set, which spares them the others.
        at_once = np.zeros(len(pairs), bool)
        if tests * self._rows > _FEW_NUMBERS:
            at_once = self._independence.test(self._likeliest(pairs, around, size))[0] >= self._level
        self._test_in_full([*compress(pairs, ~at_once)], around, size)
        falls = (fell or self._tested[pair][0] >= self._level for pair, fell in zip(pairs, at_once, strict=True))
        self._rounds.append((around, self._separate(compress(pairs, falls))))
        for pair in compress(pairs, at_once):
            self._tested.pop(pair, None)
        return True

    def _likeliest(self, pairs: list[Link], around: Neighbours, size: int) -> Ints:
        """Each pair with those neighbours of one of its ends that go most strongly with both ends."""
        ends, rows = np.array(pairs), np.arange(len(pairs))
        linked = np.zeros(self._strengths.shape, bool)
        for node, own in enumerate(around):
            linked[node, own] = True
        scores = np.where(linked[ends], self._strengths[ends].min(1, keepdims=True), -np.inf)
        scores[rows[:, None], :, ends] = -np.inf
        best = np.argsort(-scores)[..., :size]
        return np.hstack([ends, best[rows, np.take_along_axis(scores, best, 2).sum(2).argmax(1)]])

    def _test_in_full(self, pairs: list[Link], around: Neighbours, size: int) -> None:
        if not pairs:
            return
        sets = [
            sorted({*chain(*(combinations([c for c in around[end] if c not in pair], size) for end in pair))})
            for pair in pairs
        ]
        lengths = np.array([len(own) for own in sets])
        given = np.fromiter(chain.from_iterable(chain(*sets)), np.intp).reshape(-1, size)
        # A test with no degree of freedom shows nothing, so it separates nothing.
        p_values = np.fmax(self._independence.test(np.hstack([np.repeat(pairs, lengths, 0), given]))[0], -1)
        highest = np.maximum.reduceat(p_values, lengths.cumsum() - lengths)
        is_best = iter((p_values > np.repeat(highest, lengths) - _TIE).tolist())
        for pair, own, p in zip(pairs, sets, highest.tolist(), strict=True):
            self._tested[pair] = p, [*compress(own, is_best)]

    def best_separators(self) -> Iterator[tuple[Link, list[Given]]]:
        """The sets with the highest p, for each separated pair that may have a collider between its ends."""
        yield from ((pair, [Given()]) for pair in self._independent)
        for size, (around, separated) in enumerate(self._rounds, 1):
            pairs = [(a, b) for a, b in separated if self.around[a] & self.around[b]]
            self._test_in_full([pair for pair in pairs if pair not in self._tested], around, size)
            yield from ((pair, self._tested[pair][1]) for pair in pairs)
