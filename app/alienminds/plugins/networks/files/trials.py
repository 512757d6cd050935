"""The rows of a spreadsheet of trials that was made elsewhere, sorted into participants and blocks."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter, methodcaller
from pathlib import Path
from typing import Any

import numpy as np

from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.numbering import positions_within
from alienminds.bayes.trials import Ints
from alienminds.errors import Refusal
from alienminds.lookalikes import Spellings, comparable
from alienminds.spreadsheet import (
    Sheet,
    SheetRow,
    as_text_cell,
    listed,
    offering_the_sheet_option,
    read_file,
    read_sheet,
    says_total,
)
from alienminds.studies.presets import PRESETS

from ..mechanism import MECHANISMS, Mechanism, installed_mechanisms, mechanisms_by_setting
from . import cells
from .cells import Trial
from .rows import Rows

MAX_TRIALS = 100_000
"""In a block."""
_KEYS = ("participant", "block", "trial", "zapped")
_OPTIONAL = ("nodes", "candidates", "true_network", "first_answer", "response", "final_answer")


class _Layout:
    """What a file's blocks with the same columns share, such as what their rows have been read as."""

    def __init__(self, mechanism: type[Mechanism], columns: list[str]) -> None:
        self.mechanism, self.columns, self.settings = mechanism, columns, tuple(mechanism.model_fields)
        self.trial_columns = ("zapped", *columns, *self.settings)
        self.trials: dict[int, tuple[str, str]] = {}
        self.responses: dict[int, str] = {}
        self.tests: dict[tuple[str, ...], tuple[str, ...]] = {}
        self.values = defaultdict[str, dict[int, Any]](dict)

    def networks(self, row: SheetRow, column: str) -> str:
        return cells.networks_in(row, column, len(self.columns))

    def shown_and_test(self, row: SheetRow) -> tuple[str, str]:
        trial = self.mechanism.read_trial(row, self.columns)
        return " ".join(trial.words), trial.zap


@dataclass(slots=True)
class FileBlock:
    participant: str
    number: int
    rows: Rows
    length: int
    """How many trials were seen: all the rows, but for a last one that gives a test and not its outcome."""
    _layout: _Layout
    _read: tuple[list[str], tuple[str, ...]] | None = None
    _settings: dict[str, object] | None = None

    @property
    def mechanism(self) -> type[Mechanism]:
        return self._layout.mechanism

    @property
    def label(self) -> str:
        """The participant, as the results give them."""
        return as_text_cell(self.participant)

    @property
    def columns(self) -> list[str]:
        """Those of its words or states."""
        return self._layout.columns

    @property
    def trial_columns(self) -> tuple[str, ...]:
        """All that reading a trial can depend on."""
        return self._layout.trial_columns

    @property
    def seen(self) -> Rows:
        return self.rows.at(slice(self.length))

    @property
    def trials(self) -> list[Trial]:
        """What was seen, as the mechanism has it."""
        return [self.mechanism.read_trial(row, self.columns) for row in self.seen]

    def _shown_and_tests(self) -> tuple[list[str], tuple[str, ...]]:
        if self._read is None:
            layout = self._layout
            trials = self.seen.read(layout.trial_columns, layout.shown_and_test, layout.trials)
            tests = tuple([test for _, test in trials])
            if self.length < len(self.rows):
                tests += (self.mechanism.read_test(self.rows[-1], self.columns),)
            self._read = [shown for shown, _ in trials], layout.tests.setdefault(tests, tests)
        return self._read

    def shown(self) -> list[str]:
        """Each trial that was seen, as `TUS JOF JOF` or `1 0 1`."""
        return self._shown_and_tests()[0]

    @property
    def tests(self) -> tuple[str, ...]:
        """For each of the rows, as `zaps` spells a test, or empty."""
        return self._shown_and_tests()[1]

    def responses(self) -> list[str]:
        """The networks that each row has in the column `response`, if any."""
        read = partial(cells.networks_in, column="response", nodes=len(self.columns))
        return self.rows.read(("response",), read, self._layout.responses)

    def labelled_trials(self) -> list[Trial]:
        """What was seen, with no mechanism assumed."""
        seen = list(self.seen)
        return cells.labelled(seen, self.columns, [self.mechanism.read_labels(seen, name) for name in self.columns])

    def fault(self, trial: int | None, reason: str) -> Refusal:
        """About a trial's words, or else the last one's."""
        row = self.rows[(trial or self.length) - 1]
        return row.fault(f"{self.columns[0]} to {self.columns[-1]}", reason)

    def fault_in(self, column: str, reason: str) -> Refusal:
        """About what the block has in a column."""
        return next((row for row in self.rows if row.has(column)), self.rows[0]).fault(column, reason)

    def networks(self, column: str) -> str:
        return _one_value(self.rows, column, self._layout.networks, self._layout) or ""

    @property
    def settings(self) -> dict[str, object]:
        """The values of the mechanism that the block sets for itself."""
        if self._settings is None:
            read, layout = self.mechanism.read_setting, self._layout
            found = {key: _one_value(self.rows, key, read, layout) for key in layout.settings if self.rows.have(key)}
            self._settings = {column: value for column, value in found.items() if value is not None}
        return self._settings


@dataclass(frozen=True)
class TrialFile:
    sheet: Sheet
    rows: Rows
    blocks: list[FileBlock]
    """Participants keep the order in which they first appear."""
    notes: list[str]

    @property
    def mechanism(self) -> type[Mechanism]:
        return self.blocks[0].mechanism

    @cached_property
    def nodes(self) -> int:
        """The most in any block."""
        return max(len(block.columns) for block in self.blocks)

    def cells_in(self, column: str) -> Iterator[tuple[FileBlock, SheetRow]]:
        """The rows that have something in a column, each with its block."""
        blocks = self.blocks if column in self.sheet.indices else []
        return ((block, row) for block in blocks for row in block.rows if row.has(column))

    def check(self, changes: Mapping[str, str]) -> None:
        """Refuse settings that the file contradicts."""
        if changes.get("nodes", str(self.nodes)) != str(self.nodes):
            raise Refusal(f"The file has {self.nodes} nodes, and not {changes['nodes']}.")
        others = mechanisms_by_setting().keys() - self.mechanism.model_fields.keys()
        if foreign := changes.keys() & others:
            key, reader = min(foreign), MECHANISMS[mechanisms_by_setting()[min(foreign)][0]]
            if reader.column.name == self.mechanism.column.name:
                raise Refusal(f"{key} does not apply to {self.mechanism.name}. Set mechanism={reader.name} as well.")
            raise Refusal(f"The file has {self.blocks[0].columns[0]}, so {key} does not apply to it.")

    def notes_on_columns(self, used: Collection[str], changes: Mapping[str, str]) -> list[str]:
        """Names the columns that are not among the `used` optional ones, and the settings that a column overrides."""
        notes = []
        shown = max((block.columns for block in self.blocks), key=len)
        if unused := self.sheet.other_headings({*_KEYS, "nodes", *shown, *used}):
            notes.append(f"Columns that are not used: {listed(unused)}.")
        if overridden := [key for key in changes if key in used and any(key in b.settings for b in self.blocks)]:
            notes.append(f"Where the file gives a block's {' or '.join(overridden)}, that counts, and not the setting.")
        return notes


def read_blocks(path: Path, sheet_name: str | None, changes: Mapping[str, str]) -> TrialFile:
    """For a command."""
    with offering_the_sheet_option():
        return read_trial_file(path.name, read_file(path), sheet_name, changes)


def read_trial_file(
    name: str, content: bytes, sheet_name: str | None, changes: Mapping[str, str], more: Collection[str] = ()
) -> TrialFile:
    """`more` names further columns that the caller will read."""
    sheet, mechanism, columns = _sheet_of_trials(name, content, sheet_name, changes, more)
    rows, notes = _without_totals(Rows.of(sheet))
    spelling, people = Spellings(), dict[str, int]()

    def person(row: SheetRow) -> int:
        if not comparable(label := spelling(row["participant"])):
            raise row.fault("participant", "it is empty. Give the participant's label on every row")
        return people.setdefault(str(label), len(people))

    rows, spans, first_trial = _in_blocks(rows, rows.numbers("participant", person))
    if first_trial == 0:
        notes.append("The file counts trials from 0. The results count them from 1.")
    labels, layouts = list(people), [_Layout(mechanism, columns[:nodes]) for nodes in range(len(columns) + 1)]
    lasts = rows.at(spans[:, -1] - 1)
    end_full = np.all([lasts.numbers(column, methodcaller("has", column)) for column in columns], 0).tolist()
    blocks = [
        _block(labels[owner], number, rows.at(slice(start, stop)), layouts, ends_full)
        for owner, number, start, stop, ends_full in zip(*spans.T.tolist(), end_full, strict=True)
    ]
    if unseen := [block.rows[-1].line for block in blocks if block.length < len(block.rows)]:
        notes.append(f"Blocks whose last row has no outcome, as on line {unseen[0]}: {len(unseen):,}.")
    return TrialFile(sheet, rows, blocks, notes + spelling.notes("participant"))


def _sheet_of_trials(
    name: str, content: bytes, sheet_name: str | None, changes: Mapping[str, str], more: Collection[str]
) -> tuple[Sheet, type[Mechanism], list[str]]:
    """With its mechanism, and the columns of its nodes."""
    names = {kind: [column.name for column in kind.columns(len(LETTERS))] for kind in _possible_mechanisms(changes)}
    layouts = {kind: (*_KEYS, *names[kind][: kind.fewest_nodes(changes)]) for kind in names}
    optional = [*_OPTIONAL, *more, *(column for kind in names for column in (*names[kind], *kind.model_fields))]
    sheet = read_sheet(name, content, *dict.fromkeys(layouts.values()), optional=optional, sheet=sheet_name)
    mechanism = next(kind for kind in names if {*layouts[kind]} <= sheet.indices.keys())
    possible = names[mechanism]
    prefix = possible[0][:-1]
    columns = sorted(column for column in sheet.indices if re.fullmatch(f"{prefix}[a-z]", column))
    if columns != possible[: len(columns)]:
        raise Refusal(f"{name} has {columns[-1]}. Nodes run from {prefix}a without a gap, to {possible[-1]} at most.")
    return sheet, mechanism, columns


def _possible_mechanisms(changes: Mapping[str, str]) -> list[type[Mechanism]]:
    """Several can have the same columns. A file is then read by the preset's, or else by the first."""
    if named := MECHANISMS.get(changes.get("mechanism", "")):
        return [named]
    preset = PRESETS.get(changes.get("preset", ""))
    preferred = preset.values.get("mechanism") if preset else None
    return sorted(installed_mechanisms(), key=lambda mechanism: mechanism.name != preferred)


def _without_totals(rows: Rows) -> tuple[Rows, list[str]]:
    """Someone who is really called Sum has more than one row, or is alone in the file."""
    labels = dict[str, int]()
    owners = rows.numbers("participant", lambda row: labels.setdefault(row["participant"], len(labels)))
    is_total = (np.array(list(map(says_total, labels))) & (np.bincount(owners) == 1) & (len(labels) > 1))[owners]
    if is_total.all():
        raise rows[0].fault("participant", "the file has nothing but totals")
    return rows.at(~is_total), [f"Line {row.line} is a total, and is left out." for row in rows.at(is_total)]


def _in_blocks(rows: Rows, owners: Ints) -> tuple[Rows, Ints, int]:
    """The rows in order, each block's owner, number, start and stop among them, and the first trial's number."""
    numbers, trials = (rows.numbers(key, methodcaller("whole_number", key)) for key in ("block", "trial"))
    rows = rows.at(order := np.lexsort((trials, numbers, owners)))
    for values in (owners, numbers, trials):
        values[:] = values[order]
    starts = np.flatnonzero(np.r_[True, (owners[1:] != owners[:-1]) | (numbers[1:] != numbers[:-1])])
    _require_numbered(rows, trials, starts)
    return (
        rows,
        np.column_stack([owners[starts], numbers[starts], starts, np.r_[starts[1:], len(rows)]]),
        trials.item(0),
    )


def _require_numbered(rows: Rows, trials: Ints, starts: Ints) -> None:
    """The rows are in order, and `starts` has the index of each block's first."""
    before, first = positions_within(np.diff(starts, append=len(rows))), int(trials.min(initial=1))
    if (is_repeated := (trials[1:] == trials[:-1]) & (before[1:] > 0)).any():
        index = int(is_repeated.argmax())
        raise rows[index + 1].fault("trial", f"line {rows[index].line} is also trial {trials[index]} of this block")
    if (is_beyond := before == MAX_TRIALS).any():
        raise rows[int(is_beyond.argmax())].fault("trial", f"a block can have {MAX_TRIALS:,} trials")
    if (follows_a_gap := trials != before + first).any():
        index, rule = int(follows_a_gap.argmax()), f"Trials count from {first} in each block, on through the tests"
        raise rows[index].fault("trial", f"this block has no trial {before[index] + first}. {rule}")


def _block(label: str, number: int, rows: Rows, layouts: list[_Layout], ends_full: bool) -> FileBlock:
    """A column `nodes` lets a block use fewer of the columns. There is a layout for each number of them.

    `ends_full` says that the last row has something for every node.
    """
    columns = layouts[-1].columns
    nodes = _one_value(rows, "nodes", lambda row, column: row.whole_number(column, 2), layouts[-1]) or len(columns)
    length = len(rows) - (not ends_full and cells.has_no_outcome(rows[-1], columns[:nodes]))
    block = FileBlock(label, number, rows, length, layouts[min(nodes, len(columns))])
    if nodes > len(columns):
        raise block.fault_in("nodes", f"the file has columns for {len(columns)} nodes")
    for column in columns[nodes:]:
        if any(row.has(column) for row in rows.distinct(column)):
            raise block.fault_in(column, f"it must be empty, as the block has {nodes} nodes")
    return block


def _one_value[Value: Hashable](
    rows: Rows, column: str, read: Callable[[SheetRow, str], Value], layout: _Layout
) -> Value | None:
    """What a block has in a column, on each of its rows or on any one."""
    if not rows.have(column):
        return None
    values = rows.read((column,), lambda row: read(row, column) if row.has(column) else None, layout.values[column])
    if len(found := {*values} - {None}) > 1:
        first, second, *_ = sorted((rows[values.index(value)] for value in found), key=attrgetter("line"))
        raise second.fault(column, f"line {first.line} gives this block another value")
    return next(iter(found), None)
