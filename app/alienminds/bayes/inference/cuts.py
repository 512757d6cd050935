"""The networks that are left once a test has cut the links into the nodes that it fixes.

Networks that differ only in those links forecast the test alike, so their weights can be merged first. Where the nodes
are alike too, cutting A is cutting B under other letters, and one table serves both.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..graphs.candidates import Candidates, network_keys
from ..node_sets import bits, every_set, sets_of
from ..slices import row_slices
from ..trials import Floats, Ints
from .outcomes import Outcomes

_ROWS_AT_ONCE = 6000
"""So many rows of a dozen weights stay in the processor's cache."""


class _Cut(NamedTuple):
    """For one set of fixed nodes. Everything is listed in an order that does not depend on the nodes' letters."""

    parents: Ints
    """Of the networks left: (networks, nodes)."""
    members: list[Ints]
    """The networks of the cut before that each one stands for, in groups of one size: (size, networks)."""
    outcomes: Ints
    """The indices, among the possible outcomes, of those in which just these nodes are fixed."""
    shape: bytes
    """Two cuts have the same shape if they differ only in their letters."""


def _before(fixed: int) -> int:
    """The cut that this one continues, which lacks its first node."""
    return fixed & fixed - 1


def _cut(before: Ints, fixed: int, outcomes: Outcomes) -> _Cut:
    nodes, own = before.shape[1], np.flatnonzero(outcomes.fixed == fixed)
    if not fixed:
        return _Cut(before, [], own, b"")
    is_fixed = bits(fixed, nodes)
    free_first = is_fixed.argsort(stable=True)
    relabelled = sets_of(every_set(nodes)[:, free_first])
    keys = network_keys(relabelled[before[:, ~is_fixed]])
    order = keys.argsort()
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    sizes = np.diff(starts, append=len(keys))
    members = [order[starts[sizes == size] + np.arange(size)[:, None]] for size in np.flatnonzero(np.bincount(sizes))]
    firsts = np.concatenate([group[0] for group in members])

    # An outcome is known by the nodes that are on, and by the pairs of nodes that show the same.
    values = outcomes.values[own][:, free_first]
    marks = [*(values == outcomes.on).T, *(a == b for a, b in combinations(values.T, 2))]
    shape = np.concatenate([[fixed.bit_count()], keys[firsts], np.sort(sizes)]).tobytes()
    return _Cut(before[firsts] * ~is_fixed, members, own[np.lexsort(marks)], shape)


class LikeCuts:
    """Cuts that share a table. Their weights are the `rows` of an array that holds those of every cut."""

    def __init__(self, cuts: list[_Cut], rows_before: list[Ints], start: int, outcomes: Outcomes) -> None:
        self.parents = cuts[0].parents
        self.outcomes: Ints = np.array([cut.outcomes for cut in cuts])
        """(cuts, outcomes of each)"""
        tests = outcomes.test_of.argmax(1)[self.outcomes]
        self.tests: Ints = tests[:, np.unique(tests[0], return_index=True)[1]]
        """(cuts, tests of each)"""
        self.rows = slice(start, start + len(self.parents) * len(cuts))
        self._merges: list[tuple[Ints, slice]] = []
        for groups in zip(*(cut.members for cut in cuts), strict=True):
            members = np.stack([rows[group] for rows, group in zip(rows_before, groups, strict=True)], -1)
            members = members.reshape(len(members), -1)
            for part in row_slices(members.shape[1], len(members), _ROWS_AT_ONCE):
                some = members[:, part].copy()
                self._merges.append((some, slice(start, start := start + some.shape[1])))

    def merge(self, weights: Floats, combine: np.ufunc) -> Floats:
        """Fills its rows of `weights`, (rows, beliefs), from earlier ones. Gives them: (networks, cuts * beliefs)."""
        for members, rows in self._merges:
            combine.reduce(weights.take(members, 0), out=weights[rows])
        return weights[self.rows].reshape(len(self.parents), -1)


def cuts_of(outcomes: Outcomes, candidates: Candidates) -> list[LikeCuts]:
    """In the order in which they are to be merged. The first rows of the weights are for the candidates themselves."""
    every, found = np.unique(outcomes.fixed).tolist(), list[LikeCuts]()
    left = {0: (candidates.parents, np.arange(len(candidates)))}
    for count in range(candidates.nodes + 1):
        alike: dict[bytes | int, dict[int, _Cut]] = {}
        for fixed in (fixed for fixed in every if fixed.bit_count() == count):
            cut = _cut(left[_before(fixed)][0], fixed, outcomes)
            alike.setdefault(cut.shape if outcomes.nodes_are_alike else fixed, {})[fixed] = cut
        for cuts in alike.values():
            start = found[-1].rows.stop if found else len(candidates) if count else 0
            found.append(LikeCuts([*cuts.values()], [left[_before(fixed)][1] for fixed in cuts], start, outcomes))
            for number, (fixed, cut) in enumerate(cuts.items()):
                left[fixed] = cut.parents, np.arange(start + number, found[-1].rows.stop, len(cuts))
    return found
