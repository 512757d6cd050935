"""Simulated learners, for bots and for plans. Each plays many blocks at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..graphs.candidates import Candidates
from ..graphs.networks import format_answer
from ..inference.history import History
from ..inference.schedule import Schedule
from ..mechanisms.interventions import NO_ZAP
from ..numbering import distinct_rows
from ..numerics import drawn_index
from ..trials import Bools, Floats, Ints
from .answers import ANSWER
from .choice import CHOICE, Situation
from .drawings import Drawings
from .model import Model
from .stopping import Payoff, would_stop


def spelled(candidates: Candidates, marks: Bools) -> NDArray[np.str_]:
    """Each row of marked networks as an answer."""
    firsts, which = distinct_rows(np.packbits(marks, 1))
    names = [format_answer(map(candidates.name, np.flatnonzero(row).tolist())) for row in marks[firsts]]
    return np.array(names, np.str_)[which]


def learner_models() -> dict[str, Model]:
    """Every model is a learner of its own name."""
    return ANSWER | CHOICE


@dataclass(frozen=True)
class Learner:
    """`lapse` is the chance that a response is a guess: one for all blocks, or one for each."""

    choice: Model
    choice_values: Mapping[str, float]
    answer: Model
    answer_values: Mapping[str, float]
    lapse: ArrayLike = 0

    @staticmethod
    def of(name: str, given: Mapping[str, float]) -> Learner:
        """A model of answers makes the best test. A model of choices answers the best network of its own belief."""
        values, lapse = learner_models()[name].defaults | dict(given), given.get("lapse", 0)
        if name in ANSWER:
            return Learner(CHOICE["rational_identification"], {"beta": inf}, ANSWER[name], values, lapse)
        answer = ANSWER["guessing" if CHOICE[name].is_guessing else "conservative_forgetful"]
        own = {"theta": inf, "eta": 1, "forgetting": values.get("forgetting", 0)}
        return Learner(CHOICE[name], values, answer, own, lapse)

    def _lapsing(self, chances: Floats, rng: np.random.Generator) -> tuple[Ints, Bools]:
        lapsed: Bools = rng.random(len(chances)) < np.asarray(self.lapse)
        return drawn_index(np.where(lapsed[:, None], 1.0, chances).cumsum(-1, float), rng), lapsed

    def choose(self, history: History, latest: ArrayLike, tests_left: int, rng: np.random.Generator) -> Ints:
        """A test for each block, given its latest answer. A model guesses where it is undefined."""
        situation = Situation.after(history, [history.length], np.asarray(latest)[:, None], tests_left)
        chances = situation.predict(self.choice, self.choice_values).probability[:, 0]
        return self._lapsing(np.where(np.isnan(chances), 1, chances), rng)[0]

    def respond(
        self, history: History, seen: Sequence[int], given: Sequence[Bools], several: bool, rng: np.random.Generator
    ) -> Bools:
        """Marks an answer for each block, after the earlier ones `given`. With `several`, it holds any ties."""
        blocks, networks = len(history.words), np.arange(len(history.world.candidates))
        model, own = self.answer, self.answer_values
        if not history.length and not model.is_guessing:  # The other models need a trial to respond to.
            model, own = ANSWER["ideal"], ANSWER["ideal"].defaults
        values = [[own[p.name]] for p in model.without_lapse]
        drawings = Drawings(history, [*seen, history.length], given, first=len(given))
        logs = model.function(drawings, np.tile(networks, (blocks, 1)), *values).reshape(blocks, -1)
        drawn, lapsed = self._lapsing(np.exp(logs), rng)
        marks: Bools = networks == drawn[:, None]
        if several and not self.answer.is_guessing:
            marks |= np.isclose(logs, logs[marks][:, None], 0, 1e-5) & ~lapsed[:, None]
        return marks

    def confidence(self, history: History, answer: Bools) -> Floats:
        """Its belief in the networks that it answered."""
        seen = 0 if self.answer.is_guessing else history.length
        belief: Floats = (history.belief([seen], self.answer_values.get("forgetting", 0))[:, 0] * answer).sum(1)
        return belief

    def play(self, history: History, schedule: Schedule, truth: Ints, rng: np.random.Generator) -> NDArray[np.str_]:
        """Fills an empty history with blocks of the networks `truth`. Gives the answers: (blocks, answers)."""
        playing = Playing(self, history, schedule, rng)
        playing.go_on(truth, schedule.length)
        return playing.answers


class Playing:
    """A learner partway through like blocks. Whoever shows it the trials extends `history`."""

    def __init__(self, learner: Learner, history: History, schedule: Schedule, rng: np.random.Generator) -> None:
        self.learner, self.history, self._schedule, self._rng = learner, history, schedule, rng
        self._given: dict[int, Bools] = {}
        self._spelled = [np.full(len(history.words), "")]

    @property
    def answers(self) -> NDArray[np.str_]:
        """Those so far: (blocks, answers)."""
        return np.column_stack(self._spelled)[:, 1:]

    def choose(self) -> Ints:
        tests_left = sum(seen >= self.history.length for seen in self._schedule.tests)
        return self.learner.choose(self.history, self._spelled[-1], tests_left, self._rng)

    def stops(self, payoff: Payoff) -> Bools:
        """It stops where the ideal observer would after the same trials. A guess is the toss of a coin."""
        history, schedule = self.history, self._schedule
        made, limit = history.length - schedule.observed, schedule.length - schedule.observed
        beliefs = history.belief([history.length])[:, 0]
        ideal = [would_stop(history.world, payoff, belief, made, limit) for belief in beliefs]
        guesses = self._rng.random(len(beliefs)) < np.maximum(self.learner.lapse, self.learner.choice.is_guessing)
        return np.where(guesses, self._rng.random(len(beliefs)) < 0.5, ideal)

    def only(self, blocks: Bools) -> Playing:
        """The same, for some of the blocks."""
        history = History(self.history.world, self.history.words[blocks], self.history.zapped[blocks])
        learner = replace(self.learner, lapse=np.broadcast_to(self.learner.lapse, len(blocks))[blocks])
        part = Playing(learner, history, self._schedule, self._rng)
        part._given = {seen: marks[blocks] for seen, marks in self._given.items()}
        part._spelled = [answers[blocks] for answers in self._spelled]
        return part

    def go_on(self, truth: Ints, until: int) -> None:
        """Tests, sees trials of the networks `truth`, and answers, until it has seen so many trials."""
        history, schedule = self.history, self._schedule
        pauses = {seen for seen in (*schedule.tests, *schedule.answers) if history.length < seen < until}
        tests = np.full(len(truth), NO_ZAP)
        for start, stop in pairwise(sorted({history.length, *pauses, until})):
            if start in schedule.tests:
                tests = self.choose()
            zapped = tests[:, None].repeat(stop - start, 1)
            history.extend(history.world.sample_numbered(truth, zapped, self._rng), zapped)
            if stop in schedule.answers:
                self.answer()

    def answer(self) -> NDArray[np.str_]:
        history, given = self.history, self._given
        marks = self.learner.respond(history, [*given], [*given.values()], self._schedule.several, self._rng)
        given[history.length] = marks
        self._spelled.append(spelled(history.world.candidates, marks))
        return self._spelled[-1]

    def confidence(self) -> Floats:
        """In the answer that it has just given."""
        return self.learner.confidence(self.history, self._given[self.history.length])
