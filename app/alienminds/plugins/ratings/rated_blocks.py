"""Blocks that each pose a problem of a list, and end with a rating from 0 to 100. Other plugins build on them too."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import ClassVar, cast

import numpy as np

from alienminds.bayes.models import raters
from alienminds.bayes.models.parameters import Parameter
from alienminds.bayes.trials import Floats
from alienminds.engine.blocks import Blocks
from alienminds.engine.fits import ModelFit, fits_frame
from alienminds.engine.frames import Row, Tables
from alienminds.engine.learners import read_parameters, require_learner
from alienminds.engine.phase import Wanted
from alienminds.engine.problems import ProblemTask
from alienminds.engine.record import BLOCK, PARTICIPANT, TIMING, Column, Record, Response
from alienminds.engine.run import Json
from alienminds.engine.steps import BlockStep, Percent
from alienminds.engine.task import Task

RATING = "rating"
"""The key of the step that takes a block's rating."""
RATING_COLUMNS = (
    PARTICIPANT,
    BLOCK,
    Column("problem", "integer", "The problem's place in the study's list, from 1. Blocks give the order shown."),
    Column("rating", "integer", "From 0 to 100."),
    *TIMING,
)


@dataclass(frozen=True)
class RatingStep(Percent, BlockStep):
    kind = "rating"
    phase = "Rating"
    too_fast_ms = 700


class RatedBlocks[Settings: ProblemTask](Blocks[Settings]):
    """A block for each problem. A table `fits`, if the task has one, comes from its `pooled_tables`."""

    analysed: ClassVar = {"blocks": ("participant", "block", "problem", "rating")}
    outcome = "rating"

    def __init__(self, task: Settings) -> None:
        super().__init__(task, len(task.problem_lines))

    def draw(self, rng: np.random.Generator) -> Json:
        return {"problems": [index + 1 for index in self.task.draw_problems(self.block_count, rng)]}

    @abstractmethod
    def about(self, index: int) -> Row:
        """The task's own columns of the blocks table, for the problem with this index in its list."""

    def rows(self, table: str, stimuli: Json, responses: Mapping[str, Response]) -> Iterator[Row]:
        if table == "blocks":
            problem, rated = stimuli["problems"], responses.get(RATING)
            answer = {"rating": rated.answer, **rated.timing()} if rated else {}
            yield {"problem": problem} | self.about(problem - 1) | answer

    def tables(self, records: Sequence[Record], wanted: Wanted) -> Tables:
        tables = super().tables(records, {table: wanted[table] for table in wanted if table != "fits"})
        return tables | (self.task.pooled_tables([(self.task, records)], wanted) if "fits" in wanted else {})

    def ratings(self, record: Record) -> list[float]:
        """In the order of the task's list. NaN stands for a problem that was not rated."""
        found = [nan] * self.block_count
        for block in self.block_numbers:
            if rated := self.responses_in(record, block).get(RATING):
                found[record.stimuli["problems"][block - 1] - 1] = rated.answer
        return found


def fits_table[Settings: ProblemTask](
    readings: Sequence[tuple[Task, Sequence[Record]]],
    fit: Callable[[list[Settings], Floats], Mapping[str, raters.RaterFits]],
) -> Tables:
    """Each person who rated all of their problems is fitted once, whichever settings those had.

    `fit` gets the tasks that some people had, and their ratings as (people, problems). It gives each model's fits.
    """
    people: dict[int, tuple[list[int], list[float]]] = {}
    for position, (task, records) in enumerate(readings):
        phase = next(phase for phase in task.numbered_phases if isinstance(phase, RatedBlocks))
        for record in records:
            positions, ratings = people.setdefault(record.participant, ([], []))
            positions.append(position)
            ratings += phase.ratings(record)
    participants = sorted(people)
    alike: dict[tuple[int, ...], dict[int, list[float]]] = {}
    for index, (positions, ratings) in enumerate(map(people.__getitem__, participants)):
        if not np.isnan(ratings).any():
            alike.setdefault(tuple(positions), {})[index] = ratings
    found: list[ModelFit] = []
    for had, group in alike.items():
        fits = fit([cast(Settings, readings[position][0]) for position in had], np.array([*group.values()], float))
        found += [ModelFit("ratings", model, np.array([*group]), *own) for model, own in fits.items()]
    return {"fits": fits_frame(participants, found)}


class Rater:
    """The settings of a bot that rates with noise. The learner `random` always lapses."""

    def __init__(self, name: str, learners: Collection[str], options: Mapping[str, str], *own: Parameter) -> None:
        require_learner(name, learners)
        self.values = read_parameters(name, [raters.NOISE, *own], options) | ({"lapse": 1} if name == "random" else {})

    def rate(self, meant: float, rng: np.random.Generator) -> int:
        """`meant` is from 0 to 1."""
        return int(raters.noisy_ratings(meant, self.values["noise"], self.values["lapse"], rng))
