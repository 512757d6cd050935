"""A table from a CSV or Excel file as people save it, with each cell's line and column for messages."""

import csv
import io
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from .errors import Refusal

MAX_BYTES = 100_000_000
MAX_ROWS = 1_000_000
HEADER_WITHIN = 50
"""Titles and notes may fill the lines above the header."""
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DELIMITERS = ",;\t|"

Lines = Iterator[tuple[int, list[str]]]


class Upload(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class SheetRow:
    """Cells are text without the spaces around it, under their column's name as `column_name` spells it."""

    sheet: "Sheet"
    line: int
    cells: list[str]

    def __getitem__(self, column: str) -> str:
        """Empty if the file has no such column."""
        place = self.sheet.places.get(column)
        return "" if place is None else self.cells[place]

    def fault(self, column: str, reason: str) -> Refusal:
        return Refusal(f"{self.sheet.name}, line {self.line}, column {column}: {reason}.")

    def _number(self, column: str) -> Decimal | None:
        """Reads `3`, `3.5`, `3,50` and `3e+00`. `3.000` could be three or three thousand, so it is refused."""
        text = self[column]
        if re.fullmatch(r"[1-9][0-9]{0,2}[.,][0-9]{3}", text):
            remedy = "Write a whole number in digits alone, and a fraction with a fourth decimal"
            raise self.fault(column, f"{text!r} could have a decimal mark or a thousands mark. {remedy}")
        plain = re.fullmatch(r"\+?[0-9]{1,15}([.,][0-9]{0,20})?([eE][+-]?0?[0-9])?", text)
        return Decimal(text.replace(",", ".")) if plain else None

    def whole_number(self, column: str, least: int = 0) -> int:
        if (text := self[column]).isascii() and text.isdigit() and len(text) < 15 and int(text) >= least:
            return int(text)
        if (number := self._number(column)) is not None and number == int(number) >= least:
            return int(number)
        raise self.fault(column, f"it needs a whole number from {least} up, and has {quoted(self[column])}")

    def positive_number(self, column: str) -> float:
        if number := self._number(column):
            return float(number)
        raise self.fault(column, f"it needs a number above 0, and has {quoted(self[column])}")


class Sheet:
    """`header` is as the file spells it. The rows can be walked once, and leave out empty ones."""

    def __init__(self, name: str, header: list[str], lines: Lines, used: Collection[str]) -> None:
        self.name, self.header, self._lines = name, header, lines
        names = list(map(column_name, header))
        if repeated := [name for name in used if names.count(name) > 1]:
            raise Refusal(f"{name} has two columns called {repeated[0]}. Rename or remove one.")
        self.places = {name: place for place, name in enumerate(names) if name}

    def __iter__(self) -> Iterator[SheetRow]:
        width, count = len(self.header), 0
        for line, cells in self._lines:
            if not any(cells) or cells == self.header:
                continue
            if any(cells[width:]):
                raise Refusal(f"{self.name}, line {line}: it has more cells than the header's {width}.")
            if (count := count + 1) > MAX_ROWS:
                raise Refusal(f"{self.name} has more than {MAX_ROWS:,} rows. Split it into several files.")
            # Cells repeat, so sharing them halves the memory of a long file.
            yield SheetRow(self, line, [*map(sys.intern, cells[:width]), *[""] * (width - len(cells))])
        if not count:
            raise Refusal(f"{self.name} has a header but no rows.")


def column_name(heading: str) -> str:
    """`Word A`, `word-a` and `word.a` are all `word_a`."""
    return re.sub(r"[\s._-]+", "_", heading.strip().casefold())


def quoted(text: str) -> str:
    return repr(text[:60]) if text else "nothing"


def read_sheet(
    name: str, content: bytes, *layouts: Sequence[str], optional: Collection[str] = (), sheet: str | None = None
) -> Sheet:
    """The table whose header has all the columns of one of the `layouts`. `name` is the file's."""
    if len(content) > MAX_BYTES:
        raise Refusal(f"{name} is larger than {MAX_BYTES // 1_000_000} MB. Split it into several files.")
    is_workbook = Path(name).suffix.lower() in _WORKBOOKS
    if sheet is not None and not is_workbook:
        raise Refusal(f"{name} is not a workbook, so it has no sheets to choose from.")
    found, lacking = [], list(layouts[0])
    for title, lines in _worksheets(name, content, sheet) if is_workbook else _splittings(name, content):
        for _, cells in islice(lines, HEADER_WITHIN):
            names = set(map(column_name, cells))
            missing = min(([column for column in layout if column not in names] for layout in layouts), key=len)
            if not missing:
                found.append((title, Sheet(name, cells, lines, [*chain(*layouts), *optional])))
                break
            lacking = min(lacking, missing, key=len)
    if not found:
        raise Refusal(
            f"{name} lacks the column{'s' * (len(lacking) > 1)} {', '.join(lacking)}. It needs a header within its "
            f"first {HEADER_WITHIN} lines, with {' or with '.join(', '.join(layout) for layout in layouts)}."
        )
    if is_workbook and len(found) > 1:
        titles = ", ".join(repr(title) for title, _ in found)
        raise Refusal(f"{name} has such a table on several sheets: {titles}. Choose one with --sheet.")
    return found[0][1]


def read_file(path: Path) -> bytes:
    """No more of it than `read_sheet` needs to see that it is too large."""
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _splittings(name: str, content: bytes) -> Iterator[tuple[str, Lines]]:
    """The file's lines under each delimiter. The right one is that which gives the header."""
    from bs4.dammit import UnicodeDammit  # Here, as it would add a tenth of a second to every command.

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise Refusal(f"{name} is neither text nor a workbook ({', '.join(_WORKBOOKS)}). Save it as CSV in UTF-8.")
    for delimiter in _DELIMITERS:
        yield delimiter, _split(name, text, delimiter)


def _split(name: str, text: str, delimiter: str) -> Lines:
    reader, line = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True), 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(f"{name}, line {line}: a cell is too long. Is a quotation mark left open?") from None


def _worksheets(name: str, content: bytes, chosen: str | None) -> Iterator[tuple[str, Lines]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if chosen is not None and chosen not in book.sheet_names:
            raise Refusal(f"{name} has no sheet {chosen!r}. It has {', '.join(map(repr, book.sheet_names))}.")
        for title in book.sheet_names if chosen is None else [chosen]:
            found = book.get_sheet_by_name(title, load_merged_cells=False)
            rows = found.to_python(skip_empty_area=False, nrows=MAX_ROWS + HEADER_WITHIN + 1)
            yield title, ((line, list(map(_cell_text, row))) for line, row in enumerate(rows, 1))
    except CalamineError as error:
        raise Refusal(f"{name} cannot be read as a workbook ({error}). If it is text, name it .csv.") from None


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).strip()


def as_text_cell(text: str) -> str:
    """For CSV: an apostrophe in front stops a spreadsheet from running the text as a formula."""
    return f"'{text}" if re.match(r"'*[=+@-]", text) and not re.fullmatch(r"-[0-9]+", text) else text
