"""Rows of counts, from a study's `problems` setting or from a file to score."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from alienminds.bayes import contingency, rates
from alienminds.bayes.trials import Floats
from alienminds.engine.problems import MAX_PROBLEMS
from alienminds.errors import Refusal
from alienminds.notes import note
from alienminds.setting_tables import as_csv, reading_table
from alienminds.spreadsheet import Sheet, SheetRow, Upload, column_name, says_total
from alienminds.typed_numbers import TomlFloat, write_number

Problem = tuple[float, ...]
_ABOUT_EXPOSURE = re.compile(r"expos|(time|duration|minutes|hours|seconds).*with|with.*(time|duration|minutes)")


class Layout(NamedTuple):
    """`predict` takes one array for each of the counts and then the exposures, which a file may leave out."""

    counts: tuple[str, ...]
    exposures: tuple[str, ...]
    predict: Callable[..., dict[str, Floats]]

    @property
    def columns(self) -> tuple[str, ...]:
        return self.counts + self.exposures

    def read(self, sheet: Sheet, most: int) -> Iterator[tuple[SheetRow, Problem]]:
        """Each row with its problem, but for the rows that only add up others."""
        has_exposures = self._has_exposures(sheet)
        totals = _Totals(self)
        rows = iter(sheet)
        row = next(rows, None)
        while row:
            following = next(rows, None)
            if not totals.is_one(row, is_last=following is None):
                counts = [_count(row, column, most) for column in self.counts]
                exposures = [row.positive_number(column) if has_exposures else 1 for column in self.exposures]
                totals.add(row, counts)
                yield row, (*counts, *exposures)
            row = following

    def _has_exposures(self, sheet: Sheet) -> bool:
        """Exposures under another name would be taken as 1, which gives other results, so they are refused."""
        missing = [column for column in self.exposures if column not in sheet.indices]
        for heading in sheet.other_headings(self.columns) if missing else ():
            if _seems_meant_for(column_name(heading), missing):
                raise Refusal(
                    f"{sheet.name} has {heading[:60]}, but exposures are read only from {' and '.join(self.exposures)}."
                    " Rename it to one of those, or to something else if it is no exposure."
                )
        if 0 < len(missing) < len(self.exposures):
            raise Refusal(f"{sheet.name} lacks the column {missing[0]}. Give both exposures, or neither.")
        return not missing


def _seems_meant_for(name: str, columns: Sequence[str]) -> bool:
    """Whether an unknown column looks like an exposure, or like a misspelling of one of these."""
    return bool(_ABOUT_EXPOSURE.search(name) or get_close_matches(name[:80], columns, 1, 0.8))


def _count(row: SheetRow, column: str, most: int) -> int:
    if (count := row.whole_number(column)) > most:
        raise row.fault(column, f"{count:,} is above the limit of {most:,}")
    return count


class _Totals:
    """Tells the rows that add up others. Sums alone do not, since a design may well double its counts."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._rows, self._all_labelled = layout, 0, True
        self._all, self._since_subtotal = [0] * len(layout.counts), [0] * len(layout.counts)

    def _labels(self, row: SheetRow) -> list[str]:
        own = {row.sheet.indices.get(column) for column in self._layout.columns}
        return [cell for index, cell in enumerate(row.cells) if index not in own and re.search(r"[^\W\d_]", cell)]

    def add(self, row: SheetRow, counts: Sequence[int]) -> None:
        self._rows += 1
        self._all_labelled = self._all_labelled and bool(self._labels(row))
        for index, count in enumerate(counts):
            self._all[index] += count
            self._since_subtotal[index] += count

    def _adds_up(self, row: SheetRow) -> bool:
        try:
            return [row.whole_number(column) for column in self._layout.counts] in (self._all, self._since_subtotal)
        except Refusal:
            return False

    def is_one(self, row: SheetRow, is_last: bool) -> bool:
        """Makes a note where the row is a total, or may be one."""
        where = f"Line {row.line} of {row.sheet.name}"
        ends_with_sums = is_last and self._rows > 1 and self._adds_up(row)
        labels = self._labels(row)
        is_named = any(map(says_total, row.cells))
        mentions_a_total = any(says_total(word) for label in labels for word in label.split())
        if (
            (is_named and self._rows and (is_last or self._adds_up(row)))
            or (mentions_a_total and self._rows > 1 and self._adds_up(row))
            or (ends_with_sums and self._all_labelled and not labels)
        ):
            note(f"{where} is a total, and is left out.")
            self._since_subtotal = [0] * len(self._all)
            return True
        if ends_with_sums:
            note(f"{where} is the sum of the lines above it, and is kept. If it is only their total, delete it.")
        elif is_named:
            note(f"{where} is called a total, but is kept, as it is no sum of the lines above it.")
        return False


TABLES = Layout(("a", "b", "c", "d"), (), contingency.predictions)
RATES = Layout(("with_cause", "without_cause"), ("exposure_with", "exposure_without"), rates.predictions)


def as_setting(layout: Layout, problems: Sequence[Problem]) -> str:
    return "\n".join([",".join(layout.columns), *(",".join(map(write_number, problem)) for problem in problems)])


def _as_table(layout: Layout, rows: list[list[object] | dict[str, object]]) -> str:
    tables = []
    for number, row in enumerate(rows, 1):
        if isinstance(row, list):
            if len(row) not in (len(layout.counts), len(layout.columns)):
                raise ValueError(f"problem {number} needs the numbers {', '.join(layout.columns)}")
            row = dict(zip(layout.columns, row, strict=False))
        if len(named := {column_name(key): cell for key, cell in row.items()}) < len(row):
            raise ValueError(f"problem {number} has a key twice")
        for key in named.keys() - layout.columns:
            if _seems_meant_for(key, layout.columns):
                raise ValueError(f"problem {number} has {key[:60]}, but its keys are {', '.join(layout.columns)}")
        tables.append({key: _cell(key, cell, layout) for key, cell in named.items()})
    return as_csv(tables, dict.fromkeys(layout.counts, "") | dict.fromkeys(layout.exposures, "1"))


def _cell(key: str, given: object, layout: Layout) -> str:
    if isinstance(given, TomlFloat) and key in layout.counts:
        return given.spelling
    return write_number(given) if isinstance(given, float) else str(given)


def read_problems(given: object, layout: Layout, most: int) -> list[Problem]:
    """From typed or pasted text, an uploaded file, or a TOML list of rows. A fault is a ValueError."""
    if isinstance(given, list) and all(isinstance(row, list | dict) for row in given):
        given = _as_table(layout, given)
    if not isinstance(given, str | Upload):
        raise ValueError(f"give a table with the columns {', '.join(layout.counts)}, or lists of those numbers")
    with reading_table(given, "the list", layout.counts, layout.exposures) as sheet:
        problems = [problem for _, problem in islice(layout.read(sheet, most), MAX_PROBLEMS + 1)]
        if len(problems) > MAX_PROBLEMS:
            raise ValueError(f"a study can have at most {MAX_PROBLEMS} problems")
    return problems
