"""Markov classes, and the rules that direct their links."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations, permutations, product

from ..graphs.networks import LETTERS, Link, Network
from ..node_sets import members
from .cases import Cases


@dataclass(frozen=True)
class MarkovClass:
    """`A>C B>C D-E`: the links that point one way in every member, and those that may point either way."""

    directed: frozenset[Link]
    undirected: frozenset[Link]
    conflicts: frozenset[Link] = frozenset()
    """Those of the undirected links on whose direction the tests contradict each other."""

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


class Pattern:
    """A skeleton whose links are being directed. `around` has each node's neighbours."""

    def __init__(self, around: list[set[int]]) -> None:
        self._around = around
        self._links = [(a, b) for a, others in enumerate(around) for b in others]
        self._arrows: set[Link] = set()
        self._conflicts: set[Link] = set()
        """Both ways round. These links stay undirected."""
        self.unsure: set[tuple[int, int, int]] = set()
        """The paths of two links where equally good tests disagree on whether the middle node is a collider."""

    def completed(self, arrows: set[Link]) -> MarkovClass:
        """The class with these arrows, and with all that follow from them."""
        while arrows:
            self._direct(arrows)
            arrows = {link for link in self._links if self._is_forced(*link)}
        undirected = frozenset((a, b) for a, b in self._links if a < b and self._is_open(a, b))
        disputed = self._conflicts | {(end, middle) for end, middle, _ in self.unsure}
        conflicts = frozenset(link for link in undirected if {link, link[::-1]} & disputed)
        return MarkovClass(frozenset(self._arrows), undirected, conflicts or undirected & self._cannot_be_directed())

    def _is_open(self, a: int, b: int) -> bool:
        return b in self._around[a] and (a, b) not in self._arrows and (b, a) not in self._arrows

    def _is_no_collider(self, a: int, middle: int, b: int) -> bool:
        return b not in self._around[a] and (a, middle, b) not in self.unsure

    def _is_forced(self, a: int, b: int) -> bool:
        """Meek's rules: the reverse would make a new collider or a loop."""
        if not self._is_open(a, b) or (a, b) in self._conflicts:
            return False
        around, arrows = self._around[a], self._arrows
        beside = [c for c in around if (c, b) in arrows and self._is_open(a, c)]
        return (
            any((c, a) in arrows and self._is_no_collider(c, a, b) for c in around)
            or any((a, c) in arrows and (c, b) in arrows for c in around)
            or any(self._is_no_collider(c, a, d) for c, d in combinations(beside, 2))
        )

    def _direct(self, proposed: set[Link]) -> None:
        """A link that is proposed both ways, or whose arrow would lie on a loop, is a conflict instead."""
        one_way = {link for link in proposed if link[::-1] not in proposed}
        below = _descendants(self._arrows | one_way, len(self._around))
        accepted = {(a, b) for a, b in one_way if not below[b] >> a & 1}
        self._arrows |= accepted
        self._conflicts |= {way for link in proposed - accepted for way in (link, link[::-1])}

    def _cannot_be_directed(self) -> set[Link]:
        """The open links that are left after taking away each node that can come last (Dor & Tarsi, 1992)."""
        left = set(range(len(self._around)))

        def can_come_last(node: int) -> bool:
            around = left & self._around[node]
            return not any((node, other) in self._arrows for other in around) and all(
                b in self._around[a] for a, b in permutations(around, 2) if self._is_open(a, node)
            )

        while last := set(filter(can_come_last, left)):
            left -= last
        return {link for link in permutations(left, 2) if self._is_open(*link)}


def _descendants(arrows: Iterable[Link], nodes: int) -> list[int]:
    below = [0] * nodes
    for a, b in arrows:
        below[a] |= 1 << b
    for middle in range(nodes):
        below = [reached | below[middle] if reached >> middle & 1 else reached for reached in below]
    return below


def class_of(parents: list[int], cases: Cases) -> MarkovClass:
    """The networks that these cases cannot tell from this one.

    A link keeps its direction if it is part of a collider, or if some row sets just one of its ends (Hauser &
    Bühlmann, 2012).
    """
    causes = list(map(members, parents))
    around = [{*own, *(b for b, theirs in enumerate(causes) if a in theirs)} for a, own in enumerate(causes)]
    arrows = {
        (a, b)
        for b, own in enumerate(causes)
        for a in own
        if {*own} - around[a] - {a} or (cases.fixed[a] != cases.fixed[b]).any()
    }
    return Pattern(around).completed(arrows)
