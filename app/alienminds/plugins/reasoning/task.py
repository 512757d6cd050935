"""People study a network, and then rate the chance of one variable at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from alienminds import bayes
from alienminds.bayes.models import raters
from alienminds.bayes.trials import Floats
from alienminds.engine.fits import FITS
from alienminds.engine.frames import Row, Tables
from alienminds.engine.instructions import Instructions
from alienminds.engine.phase import Phase, Player, PlayerMaker, Wanted
from alienminds.engine.pretest import Pretest, picked
from alienminds.engine.record import Column, Record
from alienminds.engine.run import Json, Run, Step
from alienminds.engine.steps import BlockStep
from alienminds.engine.task import Task
from alienminds.engine.text_groups import TextGroup
from alienminds.plugins.ratings.rated_blocks import RATING, RATING_COLUMNS, RatedBlocks, Rater, RatingStep, fits_table

from .layout import links_of, positions
from .models import EXACT, LENGTHS, SAMPLER, STATES, Predictions
from .questions import Question
from .settings import ReasoningSettings
from .text import TEXT, text_groups


@dataclass(frozen=True)
class Chances(BlockStep):
    kind = "chances"
    phase = "Studying the chances"
    seconds = 30


@dataclass(frozen=True)
class Rating(RatingStep):
    questions: tuple[Question, ...]

    def show(self, run: Run) -> Json:
        asked, seen, done = self.questions[self.stimuli(run)["problems"] - 1].arguments
        return {"block": self.block, "asked": asked, "seen": seen, "done": done}


class Reasoning(ReasoningSettings):
    name = "reasoning"
    length_settings = ("problems",)

    @property
    def sets_variables(self) -> bool:
        return any(question.done for question in self.listed)

    @property
    def links(self) -> list[tuple[str, str]]:
        return links_of(self.network)

    def phases(self) -> Iterator[Phase]:
        yield Instructions(["network", "known", "rating"])
        quizzes = [
            picked("arrow", ("backwards", "forwards"), "forwards"),
            picked("unknown", ("off", "either"), "either"),
        ]
        yield Pretest([*quizzes, picked("set", ("forced", "found"), "forced")] if self.sets_variables else quizzes)
        yield QuestionBlocks(self)

    def traits(self) -> set[str]:
        has_hidden = any(variable.hidden for variable in self.network.variables.values())
        may_hold = {"setting": self.sets_variables, "hidden": has_hidden, "chances": self.show_chances}
        return {trait for trait, holds in may_hold.items() if holds}

    def facts(self) -> Mapping[str, object]:
        return {"links": "; ".join(f"{self.words[a][0]} → {self.words[b][0]}" for a, b in self.links) or "–"}

    def public(self) -> Json:
        at = positions(self.network)
        variables = [
            {"name": name, "words": self.words[name], "at": at[name], "parents": own.parents, "hidden": own.hidden}
            | ({"chances": own.table[..., 1].ravel().tolist()} if self.show_chances else {})
            for name, own in self.network.variables.items()
        ]
        return {"network": variables, "show_chances": self.show_chances}

    def text_groups(self) -> Iterator[TextGroup]:
        return text_groups(self.show_chances, self.sets_variables)

    @classmethod
    def pooled_tables(cls, readings: Sequence[tuple[Task, Sequence[Record]]], wanted: Wanted) -> Tables:
        return fits_table(readings, _fits)

    @property
    def problem_columns(self) -> tuple[str, ...]:
        return ("question",)


class QuestionBlocks(RatedBlocks[Reasoning]):
    """A block is one question. They follow each other with no screen between."""

    text: ClassVar = TEXT
    predictions = ("fits",)
    columns: ClassVar = {
        "blocks": (
            *RATING_COLUMNS,
            Column("question", "string", "x | y=1, do(z=0) asks for the chance of x, with y seen on and z set off."),
            Column(EXACT, "number", "That chance by exact inference, in percent."),
            Column(SAMPLER, "number", f"The mutation sampler's answer with {STATES.default} states, in percent."),
        ),
        "fits": FITS,
    }

    def block_steps(self, block: int) -> Iterator[Step]:
        yield Rating(RATING, block, tuple(self.task.listed))

    def steps(self) -> Iterator[Step]:
        yield self.block_start(self.first_block)
        if self.task.show_chances:
            yield Chances("chances", self.first_block)
        for steps in self.steps_by_block.values():
            yield from steps

    def screens(self) -> int:
        return 1 + self.task.show_chances + self.block_count

    def about(self, index: int) -> Row:
        exact, sampler = self.task.predictions
        return {
            "question": str(self.task.listed[index]),
            EXACT: 100 * exact.item(index),
            SAMPLER: 100 * sampler.item(LENGTHS.index(STATES.default), index),
        }

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        """A bot rates the chance that its model gives, with noise."""
        rater = Rater(name, ("ideal", EXACT, SAMPLER, "random"), options, *([STATES] if name == SAMPLER else []))
        network = self.task.network

        def meant(step: Json) -> float:
            question = step["asked"], step["seen"], step["done"]
            if name == SAMPLER:
                return float(bayes.mutation_sampler(network, *question, int(rater.values[STATES.name])))
            return network.chance(*question)

        def player(rng: np.random.Generator) -> Player:
            return lambda step: rater.rate(meant(step), rng) if step["kind"] == Rating.kind else None

        return player


def _fits(tasks: list[Reasoning], ratings: Floats) -> dict[str, raters.RaterFits]:
    predictions = Predictions.joined([task.predictions for task in tasks])
    return predictions.fits(ratings) if predictions.can_be_compared else {}
