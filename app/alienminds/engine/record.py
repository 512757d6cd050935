"""What a participant did, as a task reads it, and the columns that it turns into."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from ..bayes.trials import Floats
from .frames import Frame, Row
from .run import Json

_HYPOTHESES_SHOWN = 6


ColumnType = Literal["integer", "number", "string"]


class Column(NamedTuple):
    name: str
    type: ColumnType
    meaning: str


@dataclass(slots=True)
class Response:
    step: str
    answer: Any
    rt_ms: float | None
    input: str
    presentations: int = 1
    focus_losses: int = 0
    away_ms: float = 0.0
    instructions_opened: int = 0

    def timing(self) -> Row:
        return {column.name: getattr(self, column.name) for column in TIMING}


TIMING = (
    Column("rt_ms", "number", "Milliseconds from the frame that last showed the trial to the response."),
    Column("presentations", "integer", "Times the trial was shown: above 1 after a reload or in a second tab."),
    Column("focus_losses", "integer", "Times the window lost focus during the trial."),
    Column("away_ms", "number", "Milliseconds that the window was out of focus during the trial."),
    Column("instructions_opened", "integer", "Times the instructions were opened during the trial."),
    Column("input", "string", "What gave the response: mouse, touch, pen, keyboard, script or bot."),
)
PARTICIPANT = Column("participant", "integer", "The participant's number on this server.")
BLOCK = Column("block", "integer", "The block, from 1.")


def timing_frame(responses: Sequence[Response], wanted: Collection[str]) -> Frame:
    """Those of the `TIMING` columns that are wanted."""
    return {name: list(map(attrgetter(name), responses)) for name, _, _ in TIMING if name in wanted}


@dataclass
class Record:
    """`responses` holds the last response to each step that was answered, in order."""

    participant: int
    stimuli: Json
    responses: dict[str, Response] = field(default_factory=dict)
    block: int | None = None
    """If set, only this block is needed, and a task may leave out the others."""


class Performance(NamedTuple):
    """Points earned out of `possible`, beside what chance and the ideal observer would earn."""

    points: float
    possible: float
    chance: float
    ideal: float

    @classmethod
    def total(cls, scores: Iterable[Performance]) -> Self:
        return cls(*map(sum, zip(cls(0, 0, 0, 0), *scores, strict=True)))


class Belief(NamedTuple):
    """The ideal observer's probability for some hypotheses and for the `rest`, before any trial and after each."""

    hypotheses: tuple[str, ...]
    by_trial: list[list[float]]
    rest: list[float] | None = None

    @classmethod
    def leading(cls, beliefs: Floats, name: Callable[[int], str], truth: int) -> Self:
        """The true hypothesis, and then those that had the most belief over the block."""
        weight = beliefs.sum(0)
        weight[truth] = np.inf
        shown, others = np.split(np.argsort(-weight, stable=True), [_HYPOTHESES_SHOWN])
        rest = beliefs[:, others].sum(1).tolist() if len(others) else None
        return cls(tuple(map(name, shown.tolist())), beliefs[:, shown].tolist(), rest)
