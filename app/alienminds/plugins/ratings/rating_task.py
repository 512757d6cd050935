"""What the ratings of contingencies and of rates share: a table of counts, and models of one cause."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isnan
from typing import ClassVar, Self

import numpy as np
from pydantic import field_validator

from alienminds.bayes.models import raters
from alienminds.bayes.trials import Floats
from alienminds.engine.appearance import Appearance
from alienminds.engine.frames import Row, Tables
from alienminds.engine.phase import Player, PlayerMaker, Wanted
from alienminds.engine.problems import ProblemTask
from alienminds.engine.record import Record
from alienminds.engine.run import Json, Run
from alienminds.engine.task import Task

from .pooled import Problems
from .problems import Layout, Problem, as_setting, read_problems
from .rated_blocks import RATING, RatedBlocks, Rater, RatingStep, fits_table


@dataclass(frozen=True)
class Rating(RatingStep):
    summarised: bool

    def show(self, run: Run) -> Json:
        return {"block": self.block, "counts": self.stimuli(run)["counts"] if self.summarised else None}


class RatingTask(ProblemTask):
    line_key = "counts"
    layout: ClassVar[Layout]
    most_in_a_cell: ClassVar[int]

    problems: str

    @field_validator("problems", mode="before")
    @classmethod
    def _tidied(cls, given: object) -> str:
        problems = read_problems(given, cls.layout, cls.most_in_a_cell)
        for number, problem in enumerate(problems, 1):
            if fault := cls.fault(problem):
                raise ValueError(f"problem {number} {fault}")
        return as_setting(cls.layout, problems)

    @classmethod
    def is_table(cls, problem: object) -> bool:
        """A line can itself be a row with named columns."""
        return isinstance(problem, dict) and not problem.keys().isdisjoint({cls.line_key, "text", *cls.model_fields})

    @property
    def problem_lines(self) -> Sequence[object]:
        return list(map(list, self.listed))

    @staticmethod
    def fault(problem: Problem) -> str | None:
        return None

    @cached_property
    def listed(self) -> list[Problem]:
        lines = (map(float, line.split(",")) for line in self.problems.splitlines()[1:])
        return [tuple(int(cell) if cell.is_integer() else cell for cell in line) for line in lines]

    @cached_property
    def predictions(self) -> dict[str, Floats]:
        return self.layout.predict(*np.array(self.listed).T)

    @property
    @abstractmethod
    def asked(self) -> str:
        """The question, in a researcher's words. Ratings are pooled only where it is the same."""

    @property
    @abstractmethod
    def shown(self) -> str:
        """How the evidence was shown, for the methods."""

    @abstractmethod
    def rivals(self) -> dict[str, Floats]:
        """The models of the question, `support` among them. More means a higher rating."""

    @property
    def form(self) -> str | None:
        """The functional form that `support` has, where there is a choice. The others are `support_<form>`."""
        return None

    @abstractmethod
    def label(self, problem: Problem) -> tuple[str, str]:
        """What was seen with the cause, and without it."""

    @property
    def problem_columns(self) -> tuple[str, ...]:
        return self.layout.columns

    @classmethod
    def pooled_tables(cls, readings: Sequence[tuple[Task, Sequence[Record]]], wanted: Wanted) -> Tables:
        return fits_table(readings, _fits)

    def learner_among(self, problems: Sequence[Self], name: str, options: Mapping[str, str]) -> PlayerMaker:
        """A bot stretches its predictions over the scale, for which it needs those of the whole part."""
        listed = as_setting(self.layout, [problem for task in problems for problem in task.listed])
        return _shared(self.model_copy(update={"problems": listed})).learner(name, options)

    def appearance(self) -> Appearance:
        return Appearance(f"plugins/ratings/{self.name}.js")

    def public(self) -> Json:
        return self.model_dump(exclude={"problems", "problem_order"})


def _fits(tasks: list[RatingTask], ratings: Floats) -> dict[str, raters.RaterFits]:
    """Only ratings that are all in answer to one question are fitted."""
    if ratings.shape[1] < raters.FEWEST_PROBLEMS or len({task.asked for task in tasks}) > 1:
        return {}
    rivals = Problems(tuple(tasks)).rivals
    fits = {name: raters.fit_raters(x, ratings) for name, x in rivals.items() if raters.varies(x)}
    return {"guessing": raters.fit_guessers(ratings), **fits}


@lru_cache(maxsize=32)
def _shared(task: RatingTask) -> RatingTask:
    """Equal tasks become one, whose predictions are then worked out once."""
    return task


class RatingBlocks[Settings: RatingTask](RatedBlocks[Settings]):
    predictions = ("fits",)

    def rating(self, block: int, summarised: bool) -> Rating:
        return Rating(RATING, block, summarised)

    def draw(self, rng: np.random.Generator) -> Json:
        stimuli = super().draw(rng)
        return stimuli | {"counts": [self.task.listed[problem - 1] for problem in stimuli["problems"]]}

    @cached_property
    def _about_problems(self) -> list[Row]:
        """Each problem's counts, and what the models predict for it."""
        about: list[Row] = [dict(zip(self.task.layout.columns, problem, strict=True)) for problem in self.task.listed]
        for name, values in self.task.predictions.items():
            for row, value in zip(about, values.tolist(), strict=True):
                row[name] = None if isnan(value) else value
        return about

    def about(self, index: int) -> Row:
        return self._about_problems[index]

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        """A model's bot stretches its predictions over the scale, and says 50 where it has none."""
        models = self.task.rivals()
        models |= dict.fromkeys(
            ["ideal", *([f"support_{self.task.form}"] if self.task.form else [])], models["support"]
        )
        rater = Rater(name, ("random", *models), options)
        ratings = dict(
            zip(self.task.listed, raters.stretched(models.get(name, models["support"])).tolist(), strict=True)
        )

        def player(rng: np.random.Generator) -> Player:
            cases: Counter[tuple[int, int]] = Counter()

            def play(step: Json) -> int | None:
                if step["kind"] == "case":
                    cases[step["cause"], step["effect"]] += 1
                if step["kind"] != "rating":
                    return None
                seen = cases[1, 1], cases[1, 0], cases[0, 1], cases[0, 0]
                cases.clear()
                return rater.rate(ratings[tuple(step["counts"] or seen)], rng)

            return play

        return player
