"""A set of nodes is a number with a bit for each node, of which the first is the lowest."""

import numpy as np
from numpy.typing import ArrayLike

from .trials import Bools, Ints


def bits(sets: ArrayLike, nodes: int) -> Bools:
    """Sets of nodes, from numbers to marks along a new last axis."""
    marks: Bools = np.asarray(sets)[..., None] & 1 << np.arange(nodes) > 0
    return marks


def parents_among(marks: Bools) -> Ints:
    """For each set of parents, how many of them are marked: (..., nodes) gives (..., 2 ** nodes)."""
    nodes = marks.shape[-1]
    return np.asarray(marks @ bits(np.arange(1 << nodes), nodes).T.astype(np.intp), np.intp)


def members(nodes: int) -> list[int]:
    """The nodes in a set, which is a number with a bit for each."""
    return [node for node in range(nodes.bit_length()) if nodes >> node & 1]
