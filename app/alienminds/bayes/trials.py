"""What every mechanism provides, and the arrays that trials are read into."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar, Protocol

import numpy as np
from numpy.typing import NDArray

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

    def as_tested(self) -> Mechanism:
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
