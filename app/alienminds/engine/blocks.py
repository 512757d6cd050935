"""The phase that repeats some steps in each of several blocks."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..errors import Refusal
from .frames import Row, Tables, frame_of
from .phase import Phase, PlayerMaker, Wanted
from .record import Record, Response
from .run import Json, Step
from .steps import BlockStart, block_stimuli

BlockReader = Callable[[str, int, Mapping[str, Response]], Iterable[Row]]
"""Gives one participant's rows of a table, from a block's number and its responses."""


class Blocks[Settings](Phase):
    """A simple phase gives `block_steps`, `draw`, `columns` and `rows`.

    One whose models work on many blocks at once overrides `tables` in place of `rows`.
    """

    def __init__(self, task: Settings, count: int) -> None:
        self.task, self.block_count = task, count

    def block_start(self, block: int) -> Step:
        return BlockStart("start", block)

    @abstractmethod
    def block_steps(self, block: int) -> Iterable[Step]:
        """The steps that follow the block's opening screen."""

    def steps(self) -> Iterator[Step]:
        for block in self.block_numbers:
            yield self.block_start(block)
            yield from self.block_steps(block)

    def screens(self) -> int:
        """All blocks are taken to be as long as the first, so that a visit that is too long is refused quickly."""
        return self.block_count * (1 + sum(1 for _ in self.block_steps(self.first_block)))

    @cached_property
    def steps_by_block(self) -> dict[int, list[Step]]:
        return {block: list(self.block_steps(block)) for block in self.block_numbers}

    def blocks_needed(self, record: Record) -> Sequence[int]:
        if record.block is None:
            return self.block_numbers
        return [record.block] if record.block in self.block_numbers else []

    def responses_in(self, record: Record, block: int) -> dict[str, Response]:
        """The responses to as many of a block's steps as were answered, by the key that each step was given."""
        given = record.responses
        return {step.key: given[step.name] for step in self.steps_by_block[block] if step.name in given}

    def rows(self, table: str, stimuli: Json, responses: Mapping[str, Response]) -> Iterable[Row]:
        """A table's rows for one block in which something was answered. `participant` and `block` are added."""
        return ()

    def reader(self, record: Record, wanted: Wanted) -> BlockReader:
        """Override this in place of `rows` if a block's rows depend on the rest of the participant's visit."""
        return lambda table, block, responses: self.rows(table, block_stimuli(record.stimuli, block), responses)

    def tables(self, records: Sequence[Record], wanted: Wanted) -> Tables:
        rows: dict[str, list[Row]] = {table: [] for table in wanted}
        for record in records:
            read = self.reader(record, wanted)
            for block in self.blocks_needed(record):
                if responses := self.responses_in(record, block):
                    key = {"participant": record.participant, "block": block}
                    for table, found in rows.items():
                        found += [key | row for row in read(table, block, responses)]
        return {table: frame_of(found) for table, found in rows.items()}

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        """By default bots only guess among the `options` that a step shows."""
        if name != "random" or options:
            raise Refusal("This study's one learner is random, which takes no settings.")
        return lambda rng: partial(_guess, rng)


def _guess(rng: np.random.Generator, view: Json) -> Any:
    options = view.get("options")
    return options[rng.integers(len(options))] if options else None
