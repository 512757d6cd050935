"""Blocks of equal length, with the observers' beliefs after each trial."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..numerics import peak, sums
from ..slices import row_slices
from ..trials import Floats
from .world import World, update_forgetfully

_NUMBERS_AT_ONCE = 400_000
_NUMBERS_FOR_AN_ANSWER = 200
_LEAST_LOG = -700.0
"""Chances below this count as 0. The smallest that a float holds in full is near -708."""


class History:
    """`words` has the shape (blocks, trials, nodes), and `zapped` (blocks, trials).

    Beliefs are worked out only as far as they are asked for, so a simulated learner can add trials as it goes.
    """

    def __init__(self, world: World, words: NDArray[Any], zapped: NDArray[Any], prior: Floats | None = None) -> None:
        self.world, self.words, self.zapped = world, words, zapped
        self._prior = np.tile(world.prior, (len(words), 1)) if prior is None else prior
        self._strengths: list[Floats] = []
        if unknown := world.unknown_strengths:
            self._strengths.append(np.tile(unknown.before_any_trial, (len(words), 1, 1)))
        self._logs: list[Floats] = []
        self._likelihoods: list[Floats] = []
        with np.errstate(divide="ignore"):
            self._totals = [np.log(self._prior)]
        self._beliefs: dict[float, dict[int, Floats]] = {}
        """Those that were asked for, by the rate of forgetting and the number of trials seen."""

    @staticmethod
    def empty(world: World, blocks: int, prior: Floats | None = None) -> History:
        return History(world, np.empty((blocks, 0, world.nodes), int), np.empty((blocks, 0), int), prior)

    def resumed(self, seen: int, copies: int) -> History:
        """Empty blocks whose observers start where these stood after some trials. Each block comes `copies` times."""
        resumed = History.empty(self.world, len(self.words) * copies, self.belief([seen])[:, 0].repeat(copies, 0))
        resumed._strengths = [strengths.repeat(copies, 0) for strengths in self._strengths[seen : seen + 1]]
        return resumed

    @property
    def length(self) -> int:
        return int(self.words.shape[1])

    def extend(self, words: NDArray[Any], zapped: NDArray[Any]) -> None:
        if self.length:
            words, zapped = np.hstack([self.words, words]), np.hstack([self.zapped, zapped])
        self.words, self.zapped = words, zapped

    def log_likelihoods(self) -> list[Floats]:
        """For each trial: (blocks, networks). Refuses a block that no candidate could have produced."""
        if (known := len(self._logs)) < self.length:
            new = self.words[:, known:], self.zapped[:, known:]
            if unknown := self.world.unknown_strengths:
                logs, strengths = [*self._logs], [*self._strengths]
                for kinds in self.world.kinds(*new).T:
                    own, after = unknown.update(strengths[-1], kinds)
                    logs.append(own)
                    strengths.append(after)
                self.world.require_possible(np.stack(logs, 1))
                self._logs, self._strengths = logs, strengths
            else:
                self._logs += list(self.world.log_likelihood(*new).swapaxes(0, 1))
        return self._logs

    def strengths(self, seen: Sequence[int]) -> Floats | None:
        """The belief about strengths, where they are unknown: (blocks, len(seen), networks, mechanisms)."""
        if not self._strengths:
            return None
        self.log_likelihoods()
        return np.stack([self._strengths[count] for count in seen], 1)

    def logs_alone(self) -> list[Floats]:
        """As `log_likelihoods`, with each trial taken as if it were the first. That matters if strengths are learnt."""
        if not self._strengths:
            return self.log_likelihoods()
        logs, trials = self.world.logs_by_kind(self.world.kinds(self.words, self.zapped))
        return list(logs[trials.T])

    def likelihoods(self) -> list[Floats]:
        self._likelihoods += map(_exp, self.log_likelihoods()[len(self._likelihoods) :])
        return self._likelihoods

    def belief(self, seen: Sequence[int], forgetting: float = 0) -> Floats:
        """After each of these numbers of trials: (blocks, len(seen), networks)."""
        known = self._beliefs.setdefault(forgetting, {0: self._prior} if forgetting else {})
        for count in sorted({*seen} - known.keys()):
            known[count] = self._forgetful(count, forgetting) if forgetting else self._ideal(count)
        return np.stack([known[count] for count in seen], 1)

    def _ideal(self, seen: int) -> Floats:
        for logs in self.log_likelihoods()[len(self._totals) - 1 : seen]:
            self._totals.append(self._totals[-1] + logs)
        weights = _exp(self._totals[seen] - peak(self._totals[seen]))
        weights /= sums(weights)
        return weights

    def _forgetful(self, seen: int, forgetting: float) -> Floats:
        known, restored = self._beliefs[forgetting], forgetting * self.world.prior
        belief = known[start := max(count for count in known if count < seen)]
        for likelihood in self.likelihoods()[start:seen]:
            belief = update_forgetfully(belief, likelihood, forgetting, restored)
        return belief

    @cached_property
    def ideal(self) -> Floats:
        """The ideal observer's belief after 0, 1, 2... trials of blocks that are complete."""
        return self.belief(range(self.length + 1))


def _exp(logs: Floats) -> Floats:
    """Trials rule many networks out, and `np.exp` takes ten times as long where its result is 0."""
    found: Floats = logs.clip(_LEAST_LOG, np.inf)
    np.exp(found, out=found)
    found *= logs > _LEAST_LOG
    return found


def in_parts(world: World, blocks: int, trials: int, answers: int = 0) -> list[slice]:
    """Few enough blocks at a time that their beliefs, and the fits of their answers, take a few megabytes."""
    forecasts = len(world.candidates) * len(world.outcomes.possible) if world.strength_prior else len(world.zaps)
    numbers = (1 + trials) * max(world.hypotheses, forecasts)
    return row_slices(blocks, max(numbers, answers * _NUMBERS_FOR_AN_ANSWER), _NUMBERS_AT_ONCE)
