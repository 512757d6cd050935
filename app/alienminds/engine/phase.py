"""A phase is a stretch of a visit. The phase that names a step is the only code that reads its response back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from .frames import Tables
from .record import Belief, Column, Performance, Record
from .run import Json, Step

if TYPE_CHECKING:
    from polars import DataFrame

Player = Callable[[Json], Any]
"""A bot. It gets each step as the browser would, and returns an answer, or None for the step's plain answer."""
PlayerMaker = Callable[[np.random.Generator], Player]
Wanted = Mapping[str, Collection[str]]
"""The names of the columns that are needed, by table."""


class Phase(ABC):
    """Only `steps` is required. A phase depends on the settings alone, and keeps nothing about any participant."""

    block_count = 0
    first_block = 1

    replayed: ClassVar[tuple[str, ...]] = ("blocks", "trials")
    """The tables that the dashboard's replay of a block reads, if the phase has them."""
    predictions: ClassVar[tuple[str, ...]] = ()
    """The tables that hold what models make of the responses. They are downloaded apart from the responses."""
    on_request: ClassVar[tuple[str, ...]] = ()
    """The tables that are too large to write unless they are asked for by name."""
    outcome: ClassVar[str] = "correct"
    """The column of the blocks table that a dataset's R script models. Without it, the first number will do."""
    outcome_out_of: ClassVar[str | None] = None
    """If that column is a share of the block's trials, the column that counts those."""

    def follow(self, earlier: Sequence[Phase]) -> None:
        """The timeline calls this once, so that whatever the phase numbers can count on from the earlier phases."""
        self.first_block = 1 + sum(phase.block_count for phase in earlier)

    @property
    def block_numbers(self) -> range:
        return range(self.first_block, self.first_block + self.block_count)

    @abstractmethod
    def steps(self) -> Iterable[Step]: ...

    def screens(self) -> int:
        """How many of the steps one participant gets."""
        return sum(1 for _ in self.steps())

    @property
    def text(self) -> Mapping[str, str]:
        """The phase's words, by key. They are the same for all settings, so they state no facts about them.

        Where the words must differ, each variant has a key such as `name__trait`. See `Task.traits` and `Task.facts`.
        """
        return {}

    def draw(self, rng: np.random.Generator) -> Json:
        """One participant's stimuli, which are stored. In a phase with blocks, each is a list with an entry a block."""
        return {}

    @property
    def columns(self) -> Mapping[str, tuple[Column, ...]]:
        """The tables that the phase has rows in, beside `participants`."""
        return {}

    @property
    def analysed(self) -> Mapping[str, tuple[str, ...]]:
        """The columns that the task's report reads. A plain report averages the numbers in the blocks table."""
        if "blocks" not in self.columns:
            return {}
        return {"blocks": ("participant", "block", *(c.name for c in self.columns["blocks"] if c.type == "number"))}

    def tables(self, records: Sequence[Record], wanted: Wanted) -> Tables:
        """The phase's rows of the wanted tables, in the order of the records. Other columns may be left out."""
        return {}

    def most_rows(self, wanted: Collection[str]) -> int:
        """A participant's rows in the longest of the wanted tables, if they can be many more than their steps."""
        return 0

    def performance(self, record: Record) -> Performance:
        """By default no answer is right or wrong, and there is no bonus."""
        return Performance(0, 0, 0, 0)

    def scoring_cost(self) -> int:
        """About how many probabilities `performance` computes. Costly visits are scored outside the web workers."""
        return 0

    def modelling_seconds(self) -> float:
        """Roughly how long one participant's predictions and fits take, so that long work can say so at its start."""
        return 0

    def rows_to_replay(self, table: str, rows: DataFrame) -> DataFrame:
        """Those of a block's rows in one of the `replayed` tables that the page needs."""
        return rows

    def belief(self, record: Record, block: int) -> Belief | None:
        """What the ideal observer believed during one of the phase's blocks."""
        return None

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker | None:
        """A maker of bots for the phase's steps, or a refusal. With None, every bot gives the plain answers."""
        return None
