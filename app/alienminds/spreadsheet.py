"""A table from a CSV or Excel file as people save it, with each cell's line and column for messages."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

lazy from bs4.dammit import UnicodeDammit

from .errors import Refusal
from .lookalikes import comparable
from .typed_numbers import NotANumber, read_number
from .workbooks import SUFFIXES, Lines, MergedDown, NumberCell, PercentCell, Worksheet, worksheets

MAX_BYTES = 100_000_000
MAX_ROWS = 1_000_000
HEADER_WITHIN = 50
"""Titles and notes may fill the lines above the header."""
MISSING = frozenset(("", "NA", "N/A", "#N/A", "<NA>", "NAN", "NULL", "-"))
"""What people and programs write for no value, as `comparable` spells it."""
_LARGEST = 10**15
_DELIMITERS = ",;\t|"
_TOTAL = re.compile(r"((GRAND|SUB)[ -]?)?(TOTAL|TOTALS|TOTALE|TOTAAL|TOTAUX|TOTALT|SUM|SUMS|SUMME|SUMA|GESAMT) ?:?")
_SIGNED_NUMBER = re.compile(r"[+-](([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?%?|inf)", re.IGNORECASE)


class Upload(NamedTuple):
    name: str
    content: bytes


class SeveralSheets(Refusal):
    def __init__(self, name: str, titles: Sequence[str]) -> None:
        self.cause = f"{name} has such a table on several sheets: {', '.join(map(repr, titles))}."
        super().__init__(f"{self.cause} Save the one to use as a file of its own.")


@contextmanager
def offering_the_sheet_option() -> Iterator[None]:
    """For the commands that have `--sheet`. An upload has no such way out."""
    try:
        yield
    except SeveralSheets as refusal:
        raise Refusal(f"{refusal.cause} Choose one with --sheet.") from None


@dataclass(frozen=True, slots=True)
class SheetRow:
    """Cells are text without the spaces around it, under their column's name as `column_name` spells it."""

    sheet: Sheet
    line: int
    cells: list[str]

    def __getitem__(self, column: str) -> str:
        """Empty if the file has no such column."""
        index = self.sheet.indices.get(column)
        return "" if index is None else self.cells[index]

    def cell_at(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def has(self, column: str) -> bool:
        return comparable(self[column]) not in MISSING

    def fault(self, column: str, reason: str) -> Refusal:
        return Refusal(f"{self.sheet.name}, line {self.line}, column {column}: {reason}.")

    def _number(self, column: str, probability: bool = False, decimal_mark: str = "") -> Decimal | None:
        cell = self[column]
        if isinstance(cell, PercentCell) and not probability:
            raise self.fault(column, f"it needs a plain number, and has the percentage {100 * float(cell):g}%")
        try:
            number = Decimal(cell) if isinstance(cell, NumberCell) else read_number(cell, probability, decimal_mark)
        except NotANumber:
            return None
        except ValueError as error:
            raise self.fault(column, str(error)) from None
        return number if number.is_finite() and abs(number) < _LARGEST else None

    def whole_number(self, column: str, least: int = 0) -> int:
        text = self[column]
        if type(text) is str and text.isascii() and text.isdigit() and len(text) < 15 and int(text) >= least:
            return int(text)
        if (number := self._number(column)) is not None and number == int(number) >= least:
            return int(number)
        raise self.fault(column, f"it needs a whole number from {least} up, and has {quoted(text)}")

    def positive_number(self, column: str) -> float:
        if (number := self._number(column)) is not None and number * _LARGEST > 1:
            return float(number)
        raise self.fault(column, f"it needs a number above 0, and has {quoted(self[column])}")

    def duration(self, column: str, decimal_mark: str) -> float:
        if (number := self._number(column, decimal_mark=decimal_mark)) is not None and number >= 0:
            return float(number)
        raise self.fault(column, f"it needs a time from 0 up, and has {quoted(self[column])}")

    def probability(self, column: str) -> float:
        if (number := self._number(column, probability=True)) is not None and 0 <= number <= 1:
            return float(number)
        raise self.fault(column, f"it needs a probability from 0 to 1, and has {quoted(self[column])}")


class Sheet:
    """`header` is as the file spells it. The rows can be walked once, and leave out empty ones.

    A workbook's row may have further cells, with notes beside the table. In text they mean a stray delimiter.
    """

    def __init__(self, name: str, header: list[str], lines: Lines, used: Collection[str]) -> None:
        self.name, self.header, self._lines = name, header, lines
        self.is_text = not _is_workbook(name)
        names = list(map(column_name, header))
        if repeated := [name for name in used if names.count(name) > 1]:
            raise Refusal(f"{name} has two columns called {repeated[0]}. Rename or remove one.")
        self.indices = {name: index for index, name in enumerate(names) if name}

    def __iter__(self) -> Iterator[SheetRow]:
        for line, cells in self.filled_lines():
            # Cells repeat, so sharing them halves the memory of a long file.
            yield SheetRow(self, line, [sys.intern(cell.strip()) if type(cell) is str else cell for cell in cells])

    def filled_lines(self) -> Lines:
        """Each row's line and cells, of which it has at least as many as the header. Text may keep its spaces."""
        width, count, blank_or_heading = len(self.header), 0, ("", self.header[0])
        for line, given in self._lines:
            cells = given
            # Most rows are plainly filled, and to strip all of their cells would take as long as to split them.
            if len(cells) != width or cells[0].strip() in blank_or_heading:
                if not any(cells := _stripped(cells)) or cells == self.header:
                    continue
                if not any(cells[width:]):
                    cells = cells[:width] + [""] * (width - len(cells))
                elif self.is_text:
                    raise Refusal(f"{self.name}, line {line}: it has more cells than the header's {width}.")
            if (count := count + 1) > MAX_ROWS:
                raise Refusal(f"{self.name} has more than {MAX_ROWS:,} rows. Split it into several files.")
            yield line, cells
        if not count:
            raise Refusal(f"{self.name} has a header but no rows.")

    def other_headings(self, used: Collection[str]) -> list[str]:
        return [heading for heading in self.header if heading and column_name(heading) not in used]


def _stripped(cells: list[str]) -> list[str]:
    """A workbook's numbers have types of their own, which `strip` would lose."""
    return [cell.strip() if type(cell) is str else cell for cell in cells]


def _without_spaces(lines: Lines) -> Lines:
    return ((line, _stripped(cells)) for line, cells in lines)


def column_name(heading: str) -> str:
    """`Word A`, `word-a` and `word.a` are all `word_a`."""
    return re.sub(r"[\s._-]+", "_", comparable(heading).lower())


def says_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(comparable(text)))


def quoted(text: str) -> str:
    return repr(text[:60]) if text else "nothing"


def listed(headings: Sequence[str]) -> str:
    """For a note, which a very wide file should not fill."""
    more = f" and {len(headings) - 20:,} more" if len(headings) > 20 else ""
    return ", ".join(heading[:60] for heading in headings[:20]) + more


def read_sheet(
    name: str, content: bytes | str, *layouts: Sequence[str], optional: Collection[str] = (), sheet: str | None = None
) -> Sheet:
    """The table whose header has all the columns of one of the `layouts`. `name` is the file's, or the text's."""

    def lacking(cells: list[str]) -> list[str]:
        names = set(map(column_name, {*cells}))
        return min(([column for column in layout if column not in names] for layout in layouts), key=len)

    found, nearest, two_lines = {}, list(layouts[0]), ""
    for title, lines, merged in _readings(name, content, sheet):
        line_above, above = 0, list[str]()
        for line, cells in islice(_without_spaces(lines), HEADER_WITHIN):
            if not (missing := lacking(cells)):
                found[title] = Sheet(name, cells, _below(line, lines, merged), [*chain(*layouts), *optional])
                break
            if not lacking(above + cells):
                two_lines = f"lines {line_above} and {line}"
            nearest, line_above, above = min(nearest, missing, key=len), line, cells
    if not found and two_lines:
        raise Refusal(
            f"{name} has its header spread over {two_lines}, as merged cells leave it. Unmerge them, and put every "
            "column's name on one line."
        )
    if not found:
        columns = "columns" if len(nearest) > 1 else "column"
        raise Refusal(
            f"{name} lacks the {columns} {', '.join(nearest)}. It needs a header within its "
            f"first {HEADER_WITHIN} lines, with {' or with '.join(', '.join(layout) for layout in layouts)}."
        )
    return _candidates(name, found)[0]


def read_any_sheet(name: str, content: bytes, sheet: str | None = None) -> Sheet:
    """A table whose columns have any names. Its header is the first line with a cell above each column in use.

    The first column may go without, as R and pandas leave it above the names of the rows.
    """
    found = {}
    for title, lines, merged in _readings(name, content, sheet):
        top = list(islice((line for line in _without_spaces(lines) if any(line[1])), 3 * HEADER_WITHIN))
        filled = Counter(index for _, cells in top for index, cell in enumerate(cells) if cell)
        used = sorted(index for index, count in filled.items() if count > max(1, len(top) // 4))
        for position, (line, cells) in enumerate(top[:HEADER_WITHIN] if len(used) > 1 else []):
            if used[-1] < len(cells) and all(cells[index] for index in used[1:]) and sum(map(bool, cells)) > 1:
                rows = _below(line, chain(top[position + 1 :], lines), merged)
                found[title] = line, Sheet(name, cells, rows, ())
                break
    if not found:
        raise Refusal(
            f"{name} needs a header with a name for each of two or more columns, and rows below it. In text, commas, "
            "semicolons, tabs or bars go between the cells."
        )
    return min(_candidates(name, found), key=lambda reading: (reading[0], -len(reading[1].header)))[1]


def _candidates[Found](name: str, found: dict[str, Found]) -> list[Found]:
    """A text's readings are all of one table, so any may be chosen. A workbook's are of different tables."""
    if _is_workbook(name) and len(found) > 1:
        raise SeveralSheets(name, list(found))
    return list(found.values())


def read_file(path: Path) -> bytes:
    """No more of it than `read_sheet` needs to see that it is too large."""
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _is_workbook(name: str) -> bool:
    return Path(name).suffix.lower() in SUFFIXES


def _readings(name: str, content: bytes | str, chosen: str | None) -> list[Worksheet]:
    """A workbook's sheets, or a text's lines under each delimiter. The right one is that which gives the header."""
    if len(content) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 1_000_000} MB. Split it into several files.")
    if isinstance(content, str) or not _is_workbook(name):
        if chosen is not None:
            raise Refusal(f"{name} is not a workbook, so it has no sheets to choose from.")
        text = _decoded(name, content).encode(errors="surrogatepass")
        return [Worksheet(delimiter, _split(name, text, delimiter), []) for delimiter in _DELIMITERS]
    sheets = worksheets(name, content)
    if chosen is not None and chosen not in (titles := [sheet.title for sheet in sheets]):
        raise Refusal(f"{name} has no sheet {chosen!r}. It has {', '.join(map(repr, titles))}.")
    return [sheet for sheet in sheets if chosen in (None, sheet.title)]


def _below(header_line: int, lines: Lines, merged: list[MergedDown]) -> Lines:
    in_the_table = [cells for cells in merged if cells.first_line > header_line]
    return _filled_down(lines, in_the_table) if in_the_table else lines


def _filled_down(lines: Lines, merged: list[MergedDown]) -> Lines:
    """A cell that is merged down a column stands for each of its rows, though only the first one holds it."""
    waiting = sorted(merged, reverse=True)
    reaching: dict[int, tuple[int, str]] = {}
    for line, cells in lines:
        while waiting and waiting[-1].first_line <= line:
            first_line, last_line, index = waiting.pop()
            if first_line == line and index < len(cells):
                reaching[index] = last_line, cells[index]
        for index, (last_line, cell) in reaching.items():
            if line <= last_line and any(cells):
                cells += [""] * (index + 1 - len(cells))
                cells[index] = cell
        yield line, cells


def _decoding(content: bytes) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    read = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    return read.unicode_markup or "", read.original_encoding or ""


def is_unicode(name: str, content: bytes) -> bool:
    """Any other file is read as Western European, which garbles the letters of other languages."""
    return _is_workbook(name) or _decoding(content)[1].startswith("utf")


def _decoded(name: str, content: bytes | str) -> str:
    text = content.encode(errors="replace").decode() if isinstance(content, str) else _decoding(content)[0]
    if "\0" in text:
        raise Refusal(f"{name} is neither text nor a workbook ({', '.join(SUFFIXES)}). Save it as CSV in UTF-8.")
    # Files that were joined end to end keep each one's byte order mark.
    return text.replace("\ufeff", "")


def _split(name: str, text: bytes, delimiter: str) -> Lines:
    # The readings share these bytes. With StringIO, each would hold a copy of four times the size.
    lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", "surrogatepass", newline="")
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(f"{name}, line {line}: a cell is too long. Is a quotation mark left open?") from None


def as_text_cell(text: str) -> str:
    """For CSV: an apostrophe in front stops a spreadsheet from running the text as a formula. Numbers need none."""
    return f"'{text}" if re.match(r"'*[=+@-]", text) and not _SIGNED_NUMBER.fullmatch(text) else text
