"""A set of nodes is a number with a bit for each node, of which the first is the lowest."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from .trials import Bools, Ints


def set_of(nodes: Iterable[int]) -> int:
    """Each node must come only once."""
    return sum(1 << node for node in nodes)


def members(nodes: int) -> list[int]:
    return [node for node in range(nodes.bit_length()) if nodes >> node & 1]


@cache
def singletons(nodes: int) -> Ints:
    """For each node, the set of it alone."""
    return 1 << np.arange(nodes)


def bits(sets: ArrayLike, nodes: int) -> Bools:
    """From sets to marks along a new last axis."""
    marks: Bools = np.asarray(sets)[..., None] & singletons(nodes) > 0
    return marks


def sets_of(marks: Bools) -> Ints:
    """The reverse of `bits`."""
    sets: Ints = marks @ singletons(marks.shape[-1])
    return sets


def every_set(nodes: int) -> Bools:
    """As marks, in the order of their numbers: (2 ** nodes, nodes)."""
    return bits(np.arange(1 << nodes), nodes)


def parents_among(marks: Bools) -> Ints:
    """For each set of parents, how many of them are marked: (..., nodes) gives (..., 2 ** nodes)."""
    return np.asarray(marks @ every_set(marks.shape[-1]).T.astype(np.intp), np.intp)


def with_descendants(sets: Ints, parents: Ints) -> Ints:
    """Adds to each set the nodes that it leads to. `parents` has each node's set of them along its last axis."""
    while ((more := sets | sets_of(parents & sets[..., None] > 0)) != sets).any():
        sets = more
    return more
