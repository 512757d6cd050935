"""Blocks of equal length, with both observers' beliefs after each trial."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .choice import FORGETTING, Situation
from .trials import Floats
from .world import World

_NUMBERS_AT_ONCE = 400_000


@dataclass(frozen=True)
class History:
    """`words` has the shape (blocks, trials, nodes), and `zapped` (blocks, trials)."""

    world: World
    words: NDArray[Any]
    zapped: NDArray[Any]

    @cached_property
    def ideal(self) -> Floats:
        """The belief after 0, 1, 2... trials: (blocks, 1 + trials, networks)."""
        return self._from_the_prior(0)

    @cached_property
    def forgetful(self) -> Floats:
        return self._from_the_prior(FORGETTING)

    def _from_the_prior(self, forgetting: float) -> Floats:
        count = len(self.world.candidates)
        later = self.world.posterior_by_trial(self.words, self.zapped, forgetting)
        return np.concatenate([np.full((len(later), 1, count), 1 / count), later], 1)

    def situation(self, block: Any, seen: Any, answers: ArrayLike) -> Situation:
        """For choices made after `seen` trials. `block` and `seen` index the beliefs."""
        return Situation(self.world, self.ideal[block, seen], answers, self.forgetful[block, seen])


def in_parts(world: World, blocks: int, trials: int) -> Iterator[slice]:
    """Few enough blocks at a time that their beliefs take a few megabytes, however many the networks."""
    size = max(1, _NUMBERS_AT_ONCE // ((1 + trials) * max(len(world.candidates), len(world.zaps))))
    return (slice(start, start + size) for start in range(0, blocks, size))
