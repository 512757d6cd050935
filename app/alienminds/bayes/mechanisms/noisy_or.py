"""Devices: lights that are on or off, with noisy-OR links."""

from dataclasses import dataclass

import numpy as np

from ..node_sets import sets_of, singletons
from ..trials import Bools, Floats, Ints, probability
from .binary import Binary, spread


@dataclass(frozen=True)
class NoisyOr(Binary):
    """Each link from a node that is on works with probability `strength`.

    A node is on if a link to it works, or else, with probability `background`, by itself.
    """

    strength: float = 0.8
    background: float = 0.0

    def __post_init__(self) -> None:
        probability("strength", self.strength)
        probability("background", self.background)

    def __str__(self) -> str:
        return f"strength {self.strength:g} and background {self.background:g}"

    def chance_on(self, active: Ints, parents: Ints) -> Floats:
        return 1 - self.chance_off(active, parents)

    def chance_off(self, active: Ints, parents: Ints) -> Floats:
        """This is computed directly, because it can be too small to survive a subtraction from 1."""
        by_count = (1.0 - self.background) * (1.0 - self.strength) ** np.arange(active.max(initial=0) + 1)
        return np.asarray(by_count[active])

    def noise(self, parents: Ints, rng: np.random.Generator) -> Ints:
        """Each node gets a set: the parents whose links would work, and the node itself if it comes on alone."""
        nodes = parents.shape[-1]
        works = rng.random((*parents.shape, nodes)) < self.strength
        alone = rng.random(parents.shape) < self.background
        sets: Ints = parents & sets_of(works) | alone * singletons(nodes)
        return sets

    def states(self, noise: Ints, parents: Ints, on: Bools, off: Bools) -> Ints:
        nodes = noise.shape[-1]
        sources = on | ~off & (noise & singletons(nodes) > 0)
        return spread(sources, off, lambda lit: noise & lit > 0, rounds=nodes - 1)
