"""The constraint-based learner: test for independence, and deduce the Markov class (Spirtes et al., 1993)."""

from dataclasses import dataclass
from itertools import combinations, permutations, product

import numpy as np
from numpy.typing import ArrayLike

from .families import categories
from .networks import LETTERS, Link, Network
from .trials import Ints, probability


@dataclass(frozen=True)
class MarkovClass:
    """`A>C B>C D-E`: the links that point one way in every member, and those that may point either way."""

    directed: frozenset[Link]
    undirected: frozenset[Link]

    def __str__(self) -> str:
        marked = [(link, ">") for link in self.directed] + [(link, "-") for link in self.undirected]
        return " ".join(f"{LETTERS[a]}{mark}{LETTERS[b]}" for (a, b), mark in sorted(marked)) or "none"

    def networks(self) -> list[Network]:
        """Its members, found by trying each undirected link both ways. Tests that contradict each other leave none."""
        ways = product(*((link, link[::-1]) for link in sorted(self.undirected)))
        found = (Network(self.directed | {*links}) for links in ways)
        return [
            n for n in found if not n.has_loop and all({(a, c), (b, c)} <= self.directed for a, b, c in n.colliders)
        ]


def independence(values: Ints, counts: Ints, one: int, other: int, given: tuple[int, ...]) -> float:
    """The p of Pearson's χ², summed over the states of `given`, with Yates's correction where a table is 2 by 2.

    `values` holds the different trials, and `counts` how often each occurs. A value that never occurs in a table
    adds no degree of freedom.
    """
    from scipy.special import chdtrc  # Slow to load.

    def split(cell: Ints, node: int) -> tuple[Ints, Ints]:
        """Each trial's cell when `node` is added, and a trial from each cell."""
        _, first, finer = np.unique(cell * (values.max() + 1) + values[:, node], return_index=True, return_inverse=True)
        return finer, first

    stratum = np.zeros(len(values), np.intp)
    for node in given:
        stratum = split(stratum, node)[0]
    (row, rows), (column, columns) = split(stratum, one), split(stratum, other)
    cell, cells = split(row, other)
    sizes, observed, table = np.bincount(stratum, counts), np.bincount(cell, counts), stratum[cells]
    expected = np.bincount(row, counts)[row[cells]] * np.bincount(column, counts)[column[cells]] / sizes[table]
    statistic = (np.bincount(table, observed**2 / expected) - sizes).clip(0)
    freedom = (np.bincount(stratum[rows]) - 1) * (np.bincount(stratum[columns]) - 1)
    # The four cells of a 2 by 2 table are all equally far from what is expected.
    gap = (np.bincount(table, abs(observed - expected)) / np.bincount(table)).clip(0.5)
    statistic *= np.where(freedom == 1, (1 - 0.5 / gap) ** 2, 1)
    return float(chdtrc(freedom.sum(), statistic.sum())) if freedom.any() else 1.0


def learn_class(words: ArrayLike, level: float = 0.05) -> MarkovClass:
    """The stable PC algorithm on observed trials, of the shape (trials, nodes). `level` is each test's."""
    values, counts = np.unique(categories(words)[0], axis=0, return_counts=True)
    nodes = range(values.shape[1])
    if not (len(values) and 2 <= len(nodes) <= len(LETTERS)):
        raise ValueError(f"The constraint-based learner needs one or more trials of 2 to {len(LETTERS)} nodes.")
    probability("level", level)
    linked, separated_by = set(permutations(nodes, 2)), {}
    for size in nodes:
        around = {a: [b for b in nodes if (a, b) in linked] for a in nodes}
        for a, b in combinations(nodes, 2):
            sets = {given for x in (a, b) for given in combinations([y for y in around[x] if y not in (a, b)], size)}
            if (a, b) in linked and sets:
                # Taking the set that separates them best keeps the result from depending on the nodes' order.
                p, given = max((independence(values, counts, a, b, given), given) for given in sets)
                if p >= level:
                    linked -= {(a, b), (b, a)}
                    separated_by[a, b] = given
    arrows = {
        (end, middle)
        for (a, b), given in separated_by.items()
        for middle in nodes
        if {(a, middle), (b, middle)} <= linked and middle not in given
        for end in (a, b)
    }
    # A link that the tests point both ways is left undirected.
    torn = {link for link in arrows if link[::-1] in arrows}
    arrows = _propagated(arrows - torn, linked, torn, nodes)
    return MarkovClass(
        frozenset(arrows), frozenset((a, b) for a, b in linked if a < b and not {(a, b), (b, a)} & arrows)
    )


def _propagated(arrows: set[Link], linked: set[Link], torn: set[Link], nodes: range) -> set[Link]:
    """Meek's rules: direct each link whose reverse would make a new collider or a loop."""

    def is_open(a: int, b: int) -> bool:
        return (a, b) in linked and not {(a, b), (b, a)} & arrows

    def is_forced(a: int, b: int) -> bool:
        beside = [c for c in nodes if is_open(a, c) and (c, b) in arrows]
        return (
            any((c, a) in arrows and (c, b) not in linked for c in nodes)
            or any({(a, c), (c, b)} <= arrows for c in nodes)
            or any(pair not in linked for pair in combinations(beside, 2))
        )

    while link := next((link for link in sorted(linked - torn) if is_open(*link) and is_forced(*link)), None):
        arrows.add(link)
    return arrows
