"""What both tasks share: a list of problems, each shown once and rated from 0 to 100."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import field_validator

from alienminds.api import (
    Appearance,
    Column,
    Json,
    Parameter,
    PlayerMaker,
    Refusal,
    Run,
    Step,
)
from alienminds.bayes.coincidences import theory_posterior
from alienminds.engine.problems import ProblemTask, read_each
from alienminds.engine.text_groups import TextGroup
from alienminds.plugins.ratings.rated_blocks import RATING, RATING_COLUMNS, RatedBlocks, Rater, RatingStep
from alienminds.plugins.ratings.text_groups import rating_group

PRIOR = Parameter("prior", "P(h)", 0.5, (), least=1e-12, most=1)
SUPPORT = Column("support", "number", "The natural log Bayes factor for the theory against chance.")

Problem = tuple[int, ...]
Question = Literal["theory", "coincidence"]
ABOUT_THE_QUESTION: Json = {
    "title": "Question",
    "description": "The report fits a prior only to ratings of how likely the theory is.",
    "json_schema_extra": {"labels": {"theory": "How likely the theory is", "coincidence": "How big a coincidence"}},
}


class Predicted(NamedTuple):
    """What the models make of a problem. `rivals` has the heuristics by name, each from 0 to 1."""

    label: str
    support: float
    rivals: dict[str, float]


class CoincidenceTask(ProblemTask):
    """`problems` holds a line for each, as `written` gives it."""

    length_settings = ("problems",)
    rivals: ClassVar[Mapping[str, str]]
    """The title of each heuristic."""
    shown: ClassVar[str]
    """What a problem was, for the methods."""

    problems: str
    question: Question

    @staticmethod
    @abstractmethod
    def read(line: str) -> Problem:
        """Raises `ValueError`, with words that can follow the problem's number."""

    @staticmethod
    @abstractmethod
    def written(problem: Problem) -> str: ...

    @classmethod
    @abstractmethod
    def predict(cls, problem: Problem) -> Predicted: ...

    @property
    @abstractmethod
    def asked(self) -> str:
        """The question, in a researcher's words. Ratings are pooled only where it is the same."""

    @field_validator("problems", mode="before")
    @classmethod
    def _tidied(cls, given: object) -> str:
        lines = given.splitlines() if isinstance(given, str) else given
        if not isinstance(lines, list | tuple):
            raise ValueError("give a list of problems, or a line for each")
        texts = [text for line in lines if (text := _as_text(line))]
        return "\n".join(map(cls.written, read_each(texts, cls.read)))

    @property
    def problem_lines(self) -> Sequence[str]:
        return self.problems.splitlines()

    @cached_property
    def listed(self) -> list[Problem]:
        return list(map(self.read, self.problem_lines))

    @cached_property
    def predictions(self) -> dict[Problem, Predicted]:
        return {problem: self.predict(problem) for problem in self.listed}

    def traits(self) -> set[str]:
        return {f"asks_{self.question}"}

    def text_groups(self) -> Iterator[TextGroup]:
        yield rating_group("rating", "rating")

    def public(self) -> Json:
        return {}

    def appearance(self) -> Appearance:
        return Appearance(f"plugins/coincidences/{self.name}.js")


def _as_text(line: object) -> str:
    return (", ".join(map(str, line)) if isinstance(line, list | tuple) else str(line)).strip()


@dataclass(frozen=True)
class Judgement(RatingStep):
    def show(self, run: Run) -> Json:
        return {"block": self.block, "evidence": self.stimuli(run)["evidence"]}


class Judgements(RatedBlocks[CoincidenceTask]):
    @staticmethod
    def with_columns(*own: Column) -> dict[str, tuple[Column, ...]]:
        return {"blocks": (*RATING_COLUMNS, *own)}

    def block_steps(self, block: int) -> Iterator[Step]:
        yield Judgement(RATING, block)

    def draw(self, rng: np.random.Generator) -> Json:
        stimuli = super().draw(rng)
        return stimuli | {"evidence": [self.task.listed[problem - 1] for problem in stimuli["problems"]]}

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        """The ideal observer rates the posterior. A heuristic's bot rates its value."""
        rater = Rater(name, ("ideal", "random", *self.task.rivals), options, *([PRIOR] if name == "ideal" else []))
        if (prior := rater.values.get("prior", PRIOR.default)) == 1:
            raise Refusal("A prior of 1 leaves nothing to learn. Give one below it.")
        meant = {
            problem: predicted.rivals.get(name, float(theory_posterior(predicted.support, prior)))
            for problem, predicted in self.task.predictions.items()
        }

        def play(rng: np.random.Generator, view: Json) -> int | None:
            return rater.rate(meant[tuple(view["evidence"])], rng) if view["kind"] == Judgement.kind else None

        return lambda rng: partial(play, rng)
