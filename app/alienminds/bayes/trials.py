"""What every mechanism provides, and the arrays that trials are read into."""

from collections.abc import Hashable, Mapping
from functools import cache, reduce
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


class Mechanism(Hashable, Protocol):
    """How a node depends on its parents. A trial is reduced to `values`: a small number for each node."""

    on: ClassVar[int]
    """The value of a node that is zapped, or switched on."""
    switches_off: ClassVar[bool]
    """Whether a test can also hold a node at 0."""

    def numbering(self) -> Mapping[Any, int]:
        """A fresh table from what a node shows, as text, to numbers that `values` takes."""

    def values(self, shown: NDArray[Any]) -> Ints:
        """Check what was shown, of the shape (..., trials, nodes), and reduce it."""

    def outcomes(self, nodes: int) -> tuple[Ints, Floats]:
        """Every row of values, and how many different trials reduce to each."""

    def given_parents(self, values: Ints) -> Floats:
        """P(a node's value | its parents' values), for each set of parents: (..., nodes, 2 ** nodes)."""

    def sample(self, parents: Ints, on: Bools, off: Bools, rng: np.random.Generator) -> Ints:
        """Trials. All three arrays and the result have the shape (..., nodes)."""

    def as_tested(self) -> "Mechanism":
        """The mechanism as the rational test models see it."""


class ImpossibleDataError(ValueError):
    """A block could not have happened under the settings. `block` is its index in the batch.

    `trial` is the first that no candidate can follow, from 1, where one trial is to blame.
    """

    def __init__(self, block: tuple[int, ...], reason: str, trial: int | None = None) -> None:
        super().__init__(block, reason, trial)
        self.trial = trial
        self.block = block
        self.reason = reason

    def __str__(self) -> str:
        index = ", ".join(map(str, self.block))
        return f"The block{f' at index {index}' if index else ''} is impossible: {self.reason}."


def first_true(mask: Bools) -> tuple[int, ...]:
    return tuple(int(i) for i in np.unravel_index(mask.argmax(), mask.shape))


def bits(sets: ArrayLike, nodes: int) -> Bools:
    """Sets of nodes, from numbers to marks along a new last axis."""
    marks: Bools = np.asarray(sets)[..., None] & 1 << np.arange(nodes) > 0
    return marks


class Codes(dict[Hashable, int]):
    """Numbers values in the order in which they are first looked up."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


def numbered(texts: NDArray[Any]) -> tuple[list[Any], Ints]:
    """The different entries, and each entry's index among them. For text this is quicker than `np.unique`."""
    codes = Codes()
    indices = np.fromiter(map(codes.__getitem__, texts.ravel().tolist()), np.intp, texts.size)
    return list(codes), indices.reshape(texts.shape)


def peak(values: Floats) -> Floats:
    """The largest along the last axis, which is kept. Along a short one, numpy's own is several times as slow."""
    short = values.size >= 5000 and values.shape[-1] <= 24
    largest: Floats = reduce(np.maximum, np.moveaxis(values, -1, 0)) if short else np.maximum.reduce(values, -1)
    return largest[..., None]


def sums(values: Floats) -> Floats:
    """Along the last axis, which is kept. Along a short one, `sum` is several times as slow."""
    *batch, length = values.shape
    totals: Floats = values.reshape(-1, length).dot(_ones(length))
    return totals.reshape(*batch, 1)


_ones = cache(np.ones)


def all_within(values: NDArray[Any], least: float, most: float) -> bool:
    """NaN is not. On a few numbers, `argmin` and `argmax` take a third as long as `min` and `max`."""
    return not values.size or bool(least <= values.item(values.argmin()) and values.item(values.argmax()) <= most)


def parents_among(marks: Bools) -> Ints:
    """For each set of parents, how many of them are marked: (..., nodes) gives (..., 2 ** nodes)."""
    nodes = marks.shape[-1]
    return np.asarray(marks @ bits(np.arange(1 << nodes), nodes).T.astype(np.intp), np.intp)


def probability(name: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError(f"{name} is a probability from 0 to 1, not {value}.")
    return value


def family_logs(mechanism: Mechanism, values: Ints, fixed: Bools) -> Floats:
    """The log of `given_parents`, for trials with some nodes fixed. A network's log likelihood is a sum of these."""
    can_be_fixed = (values == mechanism.on) | mechanism.switches_off
    with np.errstate(divide="ignore"):
        if_fixed, if_free = np.log(can_be_fixed, dtype=float), np.log(mechanism.given_parents(values))
    return np.where(fixed[..., None], if_fixed[..., None], if_free)
