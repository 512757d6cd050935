"""Phases in order, and what follows from them together: texts, stimuli, tables, scores and bots."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from .frames import DataFrames, Row, dataframe, joined
from .instructions import pages_of
from .phase import Phase, Player, PlayerMaker, Wanted
from .pretest import Quiz, quizzes_of
from .record import Belief, Column, Performance, Record
from .run import Json


class Timeline(ABC):
    """Blocks count on from one phase to the next. Phases that name the same table share it."""

    @abstractmethod
    def phases(self) -> Iterable[Phase]:
        """New phases, in the order in which a participant meets them."""

    @cached_property
    def numbered_phases(self) -> list[Phase]:
        phases = list(self.phases())
        for index, phase in enumerate(phases):
            phase.follow(phases[:index])
        return phases

    @property
    def block_count(self) -> int:
        return sum(phase.block_count for phase in self.numbered_phases)

    def guide(self) -> list[str]:
        """The pages of instructions."""
        return pages_of(self.numbered_phases)

    def pretest(self) -> list[Quiz]:
        return quizzes_of(self.numbered_phases)

    @property
    def text(self) -> Mapping[str, str]:
        return {key: words for phase in self.numbered_phases for key, words in phase.text.items()}

    def draw_stimuli(self, rng: np.random.Generator) -> Json:
        """All of one participant's stimuli. They are stored, and never sent whole.

        A list that belongs to blocks is indexed by the block's number in the visit, and has None for the blocks of
        earlier phases that lack it.
        """
        stimuli: Json = {}
        for phase in self.numbered_phases:
            for key, drawn in phase.draw(rng).items():
                if not phase.block_count:
                    stimuli[key] = drawn
                elif isinstance(drawn, list) and len(drawn) == phase.block_count:
                    earlier = stimuli.get(key, [])
                    stimuli[key] = earlier + [None] * (phase.first_block - 1 - len(earlier)) + drawn
                else:
                    raise ValueError(f"{type(phase).__name__}.draw must give {key} as a list with an entry a block.")
        return stimuli

    @cached_property
    def columns(self) -> Mapping[str, tuple[Column, ...]]:
        """The tables that the phases add to `participants`."""
        return merged_tables(phase.columns for phase in self.numbered_phases)

    @cached_property
    def analysed(self) -> Mapping[str, tuple[str, ...]]:
        """The columns of those tables that the report reads."""
        return merged_tables(phase.analysed for phase in self.numbered_phases)

    @property
    def prediction_tables(self) -> set[str]:
        return {table for phase in self.numbered_phases for table in phase.predictions}

    @property
    def tables_on_request(self) -> set[str]:
        return {table for phase in self.numbered_phases for table in phase.on_request}

    def tables(self, records: Sequence[Record], wanted: Collection[str]) -> DataFrames:
        """The wanted tables, for participants who had these settings. The records are in order of participant."""
        return self.read_columns(records, every_column(self.columns, wanted))

    def read_columns(self, records: Sequence[Record], wanted: Wanted) -> DataFrames:
        """The same tables, with only the wanted columns."""
        found = [
            phase.tables(records, own)
            for phase in self.numbered_phases
            if (own := {table: wanted[table] for table in phase.columns if table in wanted})
        ]
        return {
            table: dataframe(
                joined((own.get(table, {}) for own in found), "participant"),
                (column for column in self.columns.get(table, ()) if column.name in names),
            )
            for table, names in wanted.items()
        }

    def most_rows(self, wanted: Collection[str]) -> int:
        return sum(phase.most_rows(wanted) for phase in self.numbered_phases)

    @property
    def is_scored(self) -> bool:
        """Whether any answer can be right or wrong."""
        return any(type(phase).performance is not Phase.performance for phase in self.numbered_phases)

    def scoring_cost(self) -> int:
        return sum(phase.scoring_cost() for phase in self.numbered_phases)

    def modelling_seconds(self) -> float:
        return sum(phase.modelling_seconds() for phase in self.numbered_phases)

    def performance(self, record: Record) -> Performance:
        return Performance.total(phase.performance(record) for phase in self.numbered_phases)

    def _phase_of(self, block: int) -> Phase | None:
        return next((phase for phase in self.numbered_phases if block in phase.block_numbers), None)

    def replay(self, record: Record, block: int) -> dict[str, list[Row]]:
        """One block's rows, for the dashboard."""
        phase = self._phase_of(block)
        wanted = [table for table in phase.replayed if table in phase.columns] if phase else []
        tables = self.tables([replace(record, block=block)], {"blocks", *wanted})
        own = {name: rows.filter(block=block) for name, rows in tables.items()}
        return {name: (phase.rows_to_replay(name, rows) if phase else rows).to_dicts() for name, rows in own.items()}

    def belief(self, record: Record, block: int) -> Belief | None:
        phase = self._phase_of(block)
        return phase.belief(record, block) if phase else None

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        """A maker of bots, or a refusal if a phase has no such learner. Each phase plays its own steps."""
        makers = [(phase, maker) for phase in self.numbered_phases if (maker := phase.learner(name, options))]
        owners = {step.name: index for index, (phase, _) in enumerate(makers) for step in phase.steps()}

        def make_player(rng: np.random.Generator) -> Player:
            players = [maker(rng) for _, maker in makers]

            def play(view: Json) -> Any:
                owner = owners.get(view["step"])
                return None if owner is None else players[owner](view)

            return play

        return make_player


def every_column(columns: Mapping[str, Iterable[Column]], tables: Iterable[str]) -> Wanted:
    return {table: [column.name for column in columns.get(table, ())] for table in tables}


def merged_tables[Item](parts: Iterable[Mapping[str, tuple[Item, ...]]]) -> dict[str, tuple[Item, ...]]:
    """Each table's columns, in the order in which they first appear."""
    tables: dict[str, tuple[Item, ...]] = {}
    for part in parts:
        for table, columns in part.items():
            tables[table] = tuple(dict.fromkeys((*tables.get(table, ()), *columns)))
    return tables
