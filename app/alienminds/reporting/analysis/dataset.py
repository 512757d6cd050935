"""What an analysis reads: the people who count, their settings, and their tables."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import DTypeLike, NDArray

from ...bayes.numbering import positions_within
from ...bayes.trials import Floats, Ints
from ...engine.task import Task
from ...errors import Refusal
from ...studies.parts import Segment
from ...studies.settings import Condition, Settings
from ..exports.answers import numbered_options, public_questions
from .sample import Person, Sample
from .stretches import Stretch, as_if_alone, missing_rows, read_stretches
from .within import analysed_segments

KEYS = ("participant", "block", "trial")
"""The columns by which rows are put in order."""
_STEPS_IN_A_COHORT = 400_000
_MOST_BLOCKS = 2**31


def whole(text: str) -> int:
    if not 0 <= (number := int(text)) < _MOST_BLOCKS:
        raise ValueError(text)
    return number


@dataclass(frozen=True)
class Cohort:
    """People who had the same settings. `indices` are their positions in `Dataset.people`.

    Someone whose parts or problems differed in their settings is in a cohort for each. `blocks` gives the numbers that
    the task's blocks had in each person's visit: (people, blocks).
    """

    task: Task
    indices: Ints
    blocks: Ints


class Dataset(Sample):
    """A study's sample. Its `tables` may also hold the rows of others than `people`, and of practice.

    An analysis is given one that is `narrowed` to its task.
    """

    def __init__(self, study: str, data: str, versions: Mapping[int, Settings], everyone: Iterable[Person]) -> None:
        self.versions = dict(sorted(versions.items()))
        self.settings = self.versions[max(self.versions)]
        super().__init__(study, data, self.settings.base.segments[0].task.name, everyone, self.settings.options)
        self.conditions = list(map(self.condition_of, self.people))
        """Each person's."""
        self.factors = {name: list(levels) for name, levels in self.settings.factors.items()}
        self.levels = [condition.levels for condition in self.conditions]
        self.has_contrasts = len({person.condition for person in self.people}) > 1 or any(
            len(analysed_segments(condition)) > 1 for condition, _ in self.by_condition()
        )
        public = public_questions(reversed(self.versions.values()))
        self.questions = numbered_options([question for question in public if question.kind != "text"])
        """The questions that are summarised, each with its options in the order of their numbers."""
        self.answers: dict[int, Mapping[str, str | float]] = {}
        """By participant, the cells of the `participants` table that hold their answers to those."""
        self.tables: dict[str, pl.DataFrame] = {}
        self.stretches: list[list[Stretch]] = [[] for _ in self.people]
        """Each person's that are analysed. Tasks with the same settings are one object."""
        self._orders: dict[str, tuple[Ints, Ints]] = {}

    def fill(self, tables: Mapping[str, pl.DataFrame]) -> None:
        self.stretches = read_stretches(self.people, self.by_condition(), tables.get("blocks"))
        self.tables = {name: as_if_alone(table, self.people, self.stretches) for name, table in tables.items()}

    def narrowed(self, task: str, keep: Callable[[Segment], bool] = lambda segment: True) -> Dataset:
        """With only some blocks of one task, and only the people who had any of them."""
        own = [[x for x in stretches if x.task.name == task and keep(x.segment)] for stretches in self.stretches]
        kept = [index for index, stretches in enumerate(own) if stretches]
        found = copy(self)
        found.task, found.stretches, found.times = task, [own[index] for index in kept], {}
        found.people, found.broken = [self.people[i] for i in kept], [self.broken[i] for i in kept]
        found.conditions, found.levels = [self.conditions[i] for i in kept], [self.levels[i] for i in kept]
        found.counted = np.flatnonzero(np.isin(kept, self.counted))
        return found

    def condition_of(self, person: Person) -> Condition:
        try:
            return self.versions[person.version or 0].conditions[person.condition or ""]
        except KeyError:
            raise Refusal(f"The settings lack the version or condition of participant {person.participant}.") from None

    def by_condition(self) -> list[tuple[Condition, list[int]]]:
        """Each condition of each version, with the indices of its people."""
        found: dict[int, tuple[Condition, list[int]]] = {}
        for index, condition in enumerate(self.conditions):
            found.setdefault(id(condition), (condition, []))[1].append(index)
        return list(found.values())

    def tasks_of(self, indices: Iterable[int]) -> list[Task]:
        """The different settings that these people had."""
        return list({id(own.task): own.task for index in indices for own in self.stretches[index]}.values())

    @property
    def tasks(self) -> list[Task]:
        return self.tasks_of(range(len(self.people)))

    @property
    def block_counts(self) -> list[int]:
        """How many of each person's blocks are analysed."""
        return [sum(len(stretch.blocks) for stretch in own) for own in self.stretches]

    def like_people(self, most: int = _STEPS_IN_A_COHORT) -> Iterator[Ints]:
        """Everyone, in groups that could have had the same settings, and that are small enough to model at once."""
        groups: dict[tuple[int, ...], list[int]] = {}
        for _, indices in self.by_condition():
            groups.setdefault(tuple(sorted(map(id, self.tasks_of(indices)))), []).extend(indices)
        for indices in map(sorted, groups.values()):
            size = min(most, max(1, _STEPS_IN_A_COHORT // self.conditions[indices[0]].screens))
            for start in range(0, len(indices), size):
                yield np.array(indices[start : start + size])

    def cohorts_of(self, indices: Ints) -> list[Cohort]:
        """Nobody is twice in one cohort. Those who had some settings twice are in a second cohort with them."""
        members: dict[tuple[int, int], list[tuple[int, Stretch]]] = {}
        for index in indices.tolist():
            times: Counter[int] = Counter()
            for stretch in self.stretches[index]:
                members.setdefault((id(stretch.task), times[id(stretch.task)]), []).append((index, stretch))
                times[id(stretch.task)] += 1
        return [
            Cohort(own[0][1].task, np.array([index for index, _ in own]), np.array([x.blocks for _, x in own], np.intp))
            for own in members.values()
        ]

    def cohorts(self, most: int = _STEPS_IN_A_COHORT) -> Iterator[Cohort]:
        """Each has at most so many people."""
        for indices in self.like_people(most):
            yield from self.cohorts_of(indices)

    def courses(self) -> Iterator[list[Cohort]]:
        """Cohorts that all have the same people, and that together hold all of their blocks."""
        for indices in self.like_people():
            groups: dict[tuple[int, ...], list[int]] = {}
            for index in indices.tolist():
                groups.setdefault(tuple(sorted(id(own.task) for own in self.stretches[index])), []).append(index)
            yield from (self.cohorts_of(np.array(group)) for group in groups.values())

    def read(
        self, table: str, column: str, convert: Callable[[str], Any], dtype: DTypeLike, rows: Ints
    ) -> NDArray[Any]:
        """Some rows of a column. `convert` gets each distinct value once, as the text that an export holds."""
        cells = self.tables[table][column].gather(rows.ravel())
        distinct, converted = cells.unique(maintain_order=True), []
        for text in distinct.cast(pl.String).fill_null(""):
            try:
                converted.append(convert(text))
            except ValueError, KeyError:
                raise Refusal(f"The {table} table cannot have {text[:80]!r} in its column {column}.") from None
        numbers = pl.int_range(len(distinct), eager=True)
        positions = cells.to_physical().replace_strict(distinct.to_physical(), numbers).to_numpy()
        found: NDArray[Any] = np.array(converted, dtype)[positions.reshape(rows.shape)]
        return found

    def numbers(self, table: str, column: str, rows: Ints) -> Floats:
        """An empty cell is NaN."""
        return self.read(table, column, lambda text: float(text or "nan"), float, rows)

    def _spans(self, cohort: Cohort, name: str) -> tuple[Ints, Ints, Ints]:
        """A table's rows in order, where each of a cohort's blocks starts among them, and how many it has."""
        if name not in self._orders:
            table = self.tables[name]
            keys = table.select(key for key in KEYS if key in table).to_numpy().astype(np.int64)
            order = np.lexsort(keys.T[::-1])
            self._orders[name] = order, keys[order, 0] * _MOST_BLOCKS + keys[order, 1]
        order, owners = self._orders[name]
        people = np.array([self.people[index].participant for index in cohort.indices], np.int64)
        wanted = people[:, None] * _MOST_BLOCKS + cohort.blocks
        starts = owners.searchsorted(wanted)
        return order, starts, owners.searchsorted(wanted, "right") - starts

    def rows(self, cohort: Cohort, name: str, **counts: int) -> Ints:
        """A cohort's rows of a table, as (people, ...). `counts` gives the columns that count from 1, and how far."""
        _, *within = counts.items()
        column, each = within[0] if within else (None, 1)
        lengths = np.full(cohort.blocks.shape, each)
        return self.ragged_rows(cohort, name, column, lengths).reshape(len(cohort.indices), *counts.values())

    def ragged_rows(self, cohort: Cohort, name: str, column: str | None, lengths: Ints) -> Ints:
        """The rows of blocks of these lengths, one block after another. `column` counts from 1 in each."""
        order, starts, counts = self._spans(cohort, name)
        wrong = (counts != lengths).any(1)
        if not wrong.any():
            sizes = lengths.ravel()
            within = positions_within(sizes)
            rows: Ints = order[starts.ravel().repeat(sizes) + within]
            if column:
                misnumbered = self.read(name, column, whole, np.intp, rows) != within + 1
                wrong[np.arange(len(wrong)).repeat(lengths.sum(1))[misnumbered]] = True
            if not wrong.any():
                return rows
        raise missing_rows(self.people[cohort.indices[wrong.argmax()]], name, column or "block")
