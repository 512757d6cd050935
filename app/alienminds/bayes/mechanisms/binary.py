"""Mechanisms whose nodes are on or off."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from ..node_sets import every_set, parents_among, sets_of, singletons
from ..trials import Bools, Floats, Ints


class OnOrOff(ABC):
    """A subclass is a frozen dataclass that defines `chances_among`. Likelihoods and trials both follow from that."""

    on: ClassVar[int] = 1
    switches_off: ClassVar[bool] = True

    @abstractmethod
    def chances_among(self, active: Ints, parents: Ints) -> Floats:
        """P(a node is on), given the set of its parents that are on and the set of them all: (..., nodes)."""

    def as_tested(self) -> Self:
        return self

    def numbering(self) -> Mapping[str, int]:
        return {"0": 0, "1": 1}

    def values(self, shown: NDArray[Any]) -> Ints:
        on, off = ("1", "0") if shown.dtype.kind == "U" else (1, 0)
        states: Bools = shown == on
        if not (states | (shown == off)).all():
            raise ValueError("A node's state is 0 or 1, with none missing.")
        return states.astype(np.intp)

    def outcomes(self, nodes: int) -> tuple[Ints, Floats]:
        return every_set(nodes).astype(np.intp), np.ones(1 << nodes)

    def given_parents(self, values: Ints) -> Floats:
        own, sets = singletons(values.shape[-1]), np.arange(1 << values.shape[-1])[:, None]
        active, parents, _ = np.broadcast_arrays(sets & sets_of(values == 1)[..., None, None], sets, own)
        on = self.chances_among(active, parents).swapaxes(-1, -2)
        return np.where(values[..., None] == 1, on, 1 - on)

    def noise(self, parents: Ints, rng: np.random.Generator) -> NDArray[Any]:
        """All that chance decides on a trial, whatever the test: a number for each node."""
        return rng.random(parents.shape)

    def states(self, noise: NDArray[Any], parents: Ints, on: Bools, off: Bools) -> Ints:
        """The trials that follow from `noise` and a test."""

        def comes_on(lit: Ints) -> Bools:
            return noise < self.chances_among(*np.broadcast_arrays(parents & lit, parents))

        return spread(on, off, comes_on, rounds=noise.shape[-1])

    def sample(self, parents: Ints, on: Bools, off: Bools, rng: np.random.Generator) -> Ints:
        return self.states(self.noise(parents, rng), parents, on, off)


class Binary(OnOrOff):
    """Where all nodes and links are alike, only the number of parents counts. A subclass defines `chance_on`."""

    nodes_are_alike: ClassVar[bool] = True

    @abstractmethod
    def chance_on(self, active: Ints, parents: Ints) -> Floats:
        """P(a node is on), given how many of its parents are on and how many it has. The arrays have one shape."""

    def chance_off(self, active: Ints, parents: Ints) -> Floats:
        return 1 - self.chance_on(active, parents)

    def chances_among(self, active: Ints, parents: Ints) -> Floats:
        return self.chance_on(_sizes(active), _sizes(parents))

    def given_parents(self, values: Ints) -> Floats:
        is_on = values == 1
        active = parents_among(is_on)[..., None, :]
        parents = np.broadcast_to(_sizes(np.arange(1 << values.shape[-1])), active.shape)
        return np.where(is_on[..., None], self.chance_on(active, parents), self.chance_off(active, parents))


def spread(on: Bools, off: Bools, comes_on: Callable[[Ints], Bools], rounds: int) -> Ints:
    """`comes_on` gives the nodes that a set of lit ones turns on. Each round settles the nodes one link further."""
    lit, free = on, ~off
    for _ in range(rounds):
        lit = on | free & comes_on(sets_of(lit)[..., None])
    return lit.astype(np.intp)


def _sizes(sets: Ints) -> Ints:
    sizes: Ints = np.bitwise_count(sets).astype(np.intp)
    return sizes
