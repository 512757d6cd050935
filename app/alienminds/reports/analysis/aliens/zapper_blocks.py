"""A cohort's blocks with tests, as the arrays that the models take."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .... import bayes
from ....bayes.choice import Situation
from ....bayes.history import History, in_parts
from ....bayes.trials import Floats, Ints
from ....bayes.zapping import choice_weights
from ....bayes.zaps import places_of, zap_code
from ....errors import Refusal
from ....tasks.aliens.zapper import Zapper
from ..dataset import Cohort, Dataset
from .trials import read_words


@dataclass(frozen=True)
class Blocks:
    """Blocks of one world. `places` count through the cohort: one person's blocks, and then the next's.

    The history's tests are places in `world.zaps`. `answers` has a column for each of `task.asked`.
    """

    task: Zapper
    places: Ints
    truth: Ints
    history: History
    answers: NDArray[np.str_]
    confidence: Floats

    @property
    def world(self) -> bayes.World:
        return self.history.world

    @cached_property
    def shares(self) -> Floats:
        """Each network's share of each answer: (blocks, answers, networks)."""
        return self.world.candidates.shares(self.answers)

    @cached_property
    def chosen(self) -> Ints:
        """(blocks, choices)"""
        return self.history.zapped[:, list(self.task.spells)]

    @property
    def made(self) -> Floats:
        """1 for each test that was made: (blocks, choices, tests)."""
        return np.eye(len(self.world.zaps))[self.chosen]

    @cached_property
    def latest_answers(self) -> NDArray[np.str_]:
        """At each choice, or else empty."""
        columns = np.searchsorted(list(self.task.asked), list(self.task.spells), "right")
        return np.column_stack([np.full(len(self.truth), ""), self.answers])[:, columns]

    @cached_property
    def situation(self) -> Situation:
        return self.history.situation(slice(None), list(self.task.spells), self.latest_answers)

    @cached_property
    def chances(self) -> Floats:
        """(blocks, models, choices, tests)"""
        return np.stack([choice_weights(self.situation, model) for model in bayes.CHOICE_MODELS], 1)


def read_blocks(dataset: Dataset, cohort: Cohort) -> Iterator[Blocks]:
    task = cast(Zapper, cohort.task)
    rows = dataset.rows(cohort, "blocks", block=task.blocks).ravel()
    trials = dataset.rows(cohort, "trials", block=task.blocks, trial=task.length).reshape(-1, task.length)
    words, table = read_words(dataset, trials, task.shown), dataset.tables["blocks"]
    zapped, answers = _tests(dataset, cohort, trials, words), _answers(dataset, task, rows, trials)
    confidence = table.read("final_confidence", float, float, rows) if task.confidence else np.full(len(rows), np.nan)
    own = table.read("candidates", _in_order, str, rows) if task.candidates == "problem" else np.full(len(rows), "")
    for candidates in np.unique(own).tolist():
        world, places = (
            task.world_with(candidates.split("|") if candidates else None),
            np.flatnonzero(own == candidates),
        )
        truth = table.read("true_network", world.candidates.place, np.intp, rows[places])
        for answer in np.unique(answers[places]).tolist():
            try:
                list(map(world.candidates.place, answer.split("|")))
            except ValueError:
                raise Refusal(f"The answer {answer[:80]!r} is not among its block's candidate networks.") from None
        for part in in_parts(world, len(places), task.length):
            at = places[part]
            yield Blocks(task, at, truth[part], History(world, words[at], zapped[at]), answers[at], confidence[at])


def _in_order(candidates: str) -> str:
    return bayes.format_answer(bayes.parse_answer(candidates))


def _answers(dataset: Dataset, task: Zapper, rows: Ints, trials: Ints) -> NDArray[Any]:
    if task.answers == "after_each":
        return dataset.tables["trials"].read("response", _in_order, str, trials)
    return np.stack(
        [dataset.tables["blocks"].read(f"{x}_answer", _in_order, str, rows) for x in task.asked.values()], 1
    )


def _tests(dataset: Dataset, cohort: Cohort, trials: Ints, words: Ints) -> Ints:
    """The table names the fixed nodes, and their states tell on from off."""
    task = cast(Zapper, cohort.task)
    fixed = dataset.tables["trials"].read("zapped", lambda text: zap_code(text, task.nodes), np.intp, trials)
    places = places_of(fixed, words == 0 if task.is_device else np.zeros(task.nodes, bool), task.tests)
    observed = np.arange(task.length) < task.trials
    if (wrong := np.where(observed, fixed != 0, places == bayes.NO_ZAP).any(1)).any():
        person = dataset.people[cohort.places[wrong.argmax() // task.blocks]]
        raise Refusal(f"The zapped trials of participant {person.participant} are not those that the settings give.")
    return np.where(observed, bayes.NO_ZAP, places)
