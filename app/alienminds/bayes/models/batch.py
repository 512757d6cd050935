"""A batch of like blocks with what people did in them, as the arrays that the models take."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..inference.history import History
from ..inference.schedule import Schedule
from ..inference.scoring import best_networks
from ..inference.world import World
from ..trials import Floats, Ints
from .choice import Situation
from .drawings import Drawings
from .mixture import mixture_grid


@dataclass(frozen=True)
class Batch:
    """Blocks of one world and schedule. Each array has a row for each block, and `person` is in rising order."""

    schedule: Schedule
    history: History
    person: Ints
    order: Ints
    """How many of that person's blocks came before."""
    chosen: Ints
    """The tests that they chose, as indices of `world.zaps`: (blocks, choices)."""
    answers: NDArray[np.str_]
    """(blocks, answers)"""
    truth: Ints | None = None
    confidence: Floats | None = None

    @property
    def world(self) -> World:
        return self.history.world

    def __len__(self) -> int:
        return len(self.person)

    @property
    def has_answers_to_fit(self) -> bool:
        """Someone who stopped before any trial had nothing to learn from."""
        return bool(self.answers.size and self.history.length)

    @cached_property
    def shares(self) -> Floats:
        """Each network's share of each answer: (blocks, answers, networks)."""
        return self.world.candidates.shares(self.answers)

    @property
    def made(self) -> Floats:
        """1 for each test that was made: (blocks, choices, tests)."""
        return np.eye(len(self.world.zaps))[self.chosen]

    @cached_property
    def situation(self) -> Situation:
        """At each choice: (blocks, choices)."""
        choices = self.schedule.choices
        latest = np.searchsorted(list(self.schedule.answers), choices, "right")
        answers = np.column_stack([np.full(len(self), ""), self.answers])[:, latest]
        left = len(self.schedule.design.choices) - np.arange(len(choices))
        return Situation.after(self.history, choices, answers, left)

    def entropies_after_zaps(self) -> Floats:
        """Eq. 7 for zapping each node after each trial: (blocks, trials, nodes). The choices already have theirs."""
        history, choices, nodes = self.history, self.schedule.choices, self.world.visible
        left = np.empty((len(self), 1 + history.length, nodes))
        if choices:
            left[:, choices] = self.situation.entropy_left()[..., :nodes]
        if others := [seen for seen in range(1, 1 + history.length) if seen not in choices]:
            world = self.world if choices else self.world.single_zaps
            situation = Situation(world, partial(history.belief, others), strengths=history.strengths(others))
            left[:, others] = situation.entropy_left()[..., :nodes]
        return left[:, 1:]

    def mixture_likelihoods(self, people: int) -> Floats:
        """Of the choices, over the mixture's grid, with a row for each person."""
        gain, positive = map(np.concatenate, (self.situation.information_gain, self.situation.positive_testing))
        return mixture_grid(gain, positive, self.chosen.ravel(), self.person.repeat(self.chosen.shape[1]), people)

    @cached_property
    def drawings(self) -> Drawings:
        return Drawings(self.history, list(self.schedule.answers), list((self.shares > 0).swapaxes(0, 1)))

    @cached_property
    def probes(self) -> Ints:
        """For each answer, two networks by which fits can be seen: the true one, and the one answered before.

        Where the truth is unknown, the ideal observer's best network stands in.
        """
        if self.truth is None:
            right = best_networks(self.drawings.belief()).argmax(1)
        else:
            right = self.truth.repeat(self.answers.shape[1])
        return np.column_stack([right, self.drawings.previous.argmax(1)])
