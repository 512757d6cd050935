"""What the models of answers know when a network is answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..inference.history import History
from ..inference.world import World, read_trials
from ..mechanisms.interventions import on_and_off
from ..slices import row_slices
from ..trials import Bools, Floats, Ints

IMPOSSIBLE = -1e6
"""Stands for the log of 0, so that sums over trials can be taken apart again."""
TYPICAL = 0.5
"""An outcome is typical of a network if it is at least this probable, beside that network's likeliest."""


@dataclass(frozen=True)
class Drawings:
    """Some of each block's answers. Every array has a row for each: one block's, and then the next's.

    `seen` gives the trials before each of a block's answers, and `given` marks the networks of those that are known,
    as (blocks, networks). The rows are for the answers from `first` on.
    """

    history: History
    seen: Sequence[int]
    given: Sequence[Bools]
    first: int = 0

    @property
    def world(self) -> World:
        return self.history.world

    def __len__(self) -> int:
        return len(self.history.words) * len(self._seen)

    @property
    def _seen(self) -> list[int]:
        return list(self.seen[self.first :])

    def _rows(self, values: Floats) -> Floats:
        return values.reshape(len(self), -1)

    def belief(self, forgetting: float = 0) -> Floats:
        return self._rows(self.history.belief(self._seen, forgetting))

    @cached_property
    def _before(self) -> list[Bools]:
        """A block starts from the empty network, which need not be a candidate."""
        candidates = self.world.candidates
        empty = np.arange(len(candidates)) == candidates.find(np.zeros(candidates.nodes, np.intp))
        return [np.tile(empty, (len(self.history.words), 1)), *self.given][: len(self.seen)]

    @cached_property
    def previous(self) -> Bools:
        """Marks the networks of the answer before."""
        return np.stack(self._before[self.first :], 1).reshape(len(self), -1)

    @cached_property
    def likelihood(self) -> Floats:
        """Of the latest trial."""
        trials = self.history.likelihoods()
        return self._rows(np.stack([trials[count - 1] for count in self._seen], 1))

    @cached_property
    def recent_logs(self) -> Floats:
        """The log likelihood of the trials since the answer last changed, and never below `IMPOSSIBLE`."""
        logs, recent, found = self.history.log_likelihoods(), np.zeros(self._before[0].shape), []
        for number, (start, stop) in enumerate(zip([0, *self.seen], self.seen, strict=False)):
            kept = (self._before[number] == self._before[max(number - 1, 0)]).all(1, keepdims=True)
            found.append(recent := np.maximum(recent * kept + sum(logs[start:stop]), IMPOSSIBLE))
        return self._rows(np.stack(found[self.first :], 1))

    @cached_property
    def _trials(self) -> tuple[Ints, Ints]:
        world = self.world
        return read_trials(world.mechanism, self.history.words, self.history.zapped, world.nodes, world.tests)

    @cached_property
    def latest_trial(self) -> tuple[Bools, Bools, Bools]:
        """Marks the nodes that were fixed on, the free ones that came on, and the free ones that did not."""
        values, codes = (part[:, np.subtract(self._seen, 1)] for part in self._trials)
        on, off = on_and_off(codes.ravel(), self.world.nodes)
        lit = values.reshape(on.shape) == self.world.mechanism.on
        free = ~on & ~off & (np.arange(self.world.nodes) < self.world.visible)
        return on, lit & free, ~lit & free

    @cached_property
    def typical_share(self) -> Floats:
        """The share of the block's trials so far that are typical of each network."""
        tests, which = np.unique(self._trials[1], return_inverse=True)
        least = np.array([_least_typical(self.world, code) for code in tests.tolist()])
        counts = [np.zeros((len(self.history.words), least.shape[1]), np.int16)]
        for logs, own in zip(self.history.logs_alone(), which.reshape(self._trials[1].shape).T, strict=True):
            counts.append(counts[-1] + (logs >= least[own]))
        return self._rows(np.stack([counts[seen] / max(seen, 1) for seen in self._seen], 1))


@lru_cache(maxsize=256)
def _least_typical(world: World, code: int) -> Floats:
    """For each network, the log probability from which an outcome of this test is typical."""
    parents, kinds = world.candidates.parents, world.outcomes.following(code)
    chances_in = world.outcomes.chances_of(kinds)
    likeliest = [chances_in(parents[rows]).max(1) for rows in row_slices(len(parents), len(kinds))]
    least: Floats = np.log(np.concatenate(likeliest) * TYPICAL) - 1e-9
    return least
