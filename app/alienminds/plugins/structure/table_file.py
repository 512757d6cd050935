"""A file with a column for each variable, as people save it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from alienminds.bayes.structure_learning.learning import check_size
from alienminds.bayes.structure_learning.variables import MOST_LEVELS
from alienminds.cell_labels import NUMBER, label_of
from alienminds.errors import Refusal
from alienminds.lookalikes import comparable
from alienminds.notes import note
from alienminds.spreadsheet import (
    MISSING,
    Sheet,
    SheetRow,
    column_name,
    listed,
    offering_the_sheet_option,
    quoted,
    read_any_sheet,
    read_file,
    says_total,
)

_MISSING = MISSING | {"?", "."}
"""Machine-learning archives write a question mark, and SAS and Stata a point."""
_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|#+)")
_FRACTION = re.compile(r"-?[0-9]+\.[0-9]+")
_MOST_COLUMNS = 100
"""Besides those that are ignored. Some may turn out to be no variables, but a wider table is not worth reading."""
_ROWS_TO_TELL_AN_ID = 12
_ROWS_TO_TELL_A_SLIP = 100


@dataclass(frozen=True)
class TableFile:
    columns: dict[str, list[str]]
    """Under the file's headings. Each label has one spelling, and a missing cell is empty."""
    intervened: str | None
    rows: list[SheetRow]


def read_table(
    path: Path, method: str, intervened: str | None, ignored: Collection[str], sheet: str | None
) -> TableFile:
    """Notes whatever it passes over or takes for something else."""
    with offering_the_sheet_option():
        found = read_any_sheet(path.name, read_file(path), sheet)
    if (width := len(found.other_headings(())) - len(ignored)) > _MOST_COLUMNS:
        check_size(width, method)
    marker = None if intervened is None else _index(found, intervened)
    left_out = {_index(found, name) for name in ignored}
    rows = _without_closing_lines(list(found))
    _check_header(found, rows)

    columns: dict[str, list[str]] = {}
    for index, heading in enumerate(found.header):
        if index != marker and index not in left_out and (labels := _variable(rows, index, heading)):
            columns[heading] = labels
    if marker is None:
        _suggest_the_option(columns)
        return TableFile(columns, None, rows)
    cells = ["" if comparable(row.cells[marker]) in _MISSING else row.cells[marker] for row in rows]
    last = max(map(found.header.index, columns), default=0)
    if any(index < last for index in left_out) and any(
        re.match("[1-9]", cell) and cell not in columns for cell in cells
    ):
        raise Refusal(
            f"{found.name} numbers the variables that were set, and it is not clear whether the ignored columns count. "
            f"Write their names in the column {found.header[marker]}, or move the ignored columns to the end."
        )
    return TableFile(columns | {found.header[marker]: cells}, found.header[marker], rows)


def _index(sheet: Sheet, name: str) -> int:
    if name in sheet.header:
        return sheet.header.index(name)
    if (index := sheet.indices.get(column_name(name))) is None:
        raise Refusal(f"{sheet.name} has no column {quoted(name)}. It has {listed(sheet.other_headings(()))}.")
    return index


def _check_header(sheet: Sheet, rows: list[SheetRow]) -> None:
    """Without a header, the first row would be taken for one. Its cells then recur below."""
    named = [(index, heading) for index, heading in enumerate(sheet.header) if heading]
    recurring = sum(any(row.cells[index] == heading for row in rows[:1000]) for index, heading in named)
    if 2 * recurring > len(named):
        raise Refusal(
            f"{sheet.name} needs a header with a name for every column. Its first full line holds data: "
            f"{listed(sheet.header)}."
        )
    if repeated := [name for name, count in Counter(comparable(name) for _, name in named).items() if count > 1]:
        heading = next(heading for heading in sheet.header if comparable(heading) == repeated[0])
        raise Refusal(f"{sheet.name} has two columns called {heading[:60]}. Rename or remove one.")


def _without_closing_lines(rows: list[SheetRow]) -> list[SheetRow]:
    """Totals and remarks under the table, such as its source. They start with a text that is not a label above."""
    for _ in range(min(10, len(rows) - 1)):
        last = rows[-1]
        (index, first), *others = ((index, cell) for index, cell in enumerate(last.cells) if cell)
        is_remark = not others and index == 0 and not NUMBER.fullmatch(label_of(first))
        if not (says_total(first) or is_remark) or any(row.cell_at(index) == first for row in rows[:-1]):
            break
        note(f"Line {last.line} is {'a total' if says_total(first) else 'taken for a remark'}, and is left out.")
        rows.pop()
    return rows


def _variable(rows: list[SheetRow], index: int, heading: str) -> list[str] | None:
    """The column's labels, or None if it is no variable."""
    cells = [row.cells[index] for row in rows]
    counts = Counter(cells)
    missing = _MISSING - {"-"} if "+" in counts else _MISSING
    keys = {cell: label_of(cell.removesuffix(".")) for cell in counts if comparable(cell) not in missing}
    labels: dict[str, str] = {}
    for cell in sorted(keys, key=lambda cell: (-counts[cell], cell)):
        first = labels.setdefault(keys[cell], cell)
        if first != cell and not NUMBER.fullmatch(keys[cell]):
            note(f"In {heading[:60]}, spellings that look alike are one label: {first[:60]!r} and {cell[:60]!r}.")
        if _ERROR.fullmatch(keys[cell]):
            raise rows[cells.index(cell)].fault(heading, f"it has the error {cell}. Mend the cell, or empty it")
    if not heading:
        if labels:
            note(f"Column {index + 1} has no name, and is left out.")
        return None
    if len(labels) == len(rows) >= _ROWS_TO_TELL_AN_ID and not any(map(_FRACTION.fullmatch, labels)):
        note(f"The column {heading[:60]} differs on every row, as an ID does, and is left out.")
        return None
    if len(labels) > MOST_LEVELS:
        raise Refusal(
            f"{rows[0].sheet.name}: the column {heading[:60]} has {len(labels):,} different values, and a variable can "
            f"have {MOST_LEVELS}. Group them into a few levels, or leave the column out with --ignore."
        )
    for cell in counts:
        if cell and cell not in keys:
            note(f"Cells with {cell!r} count as missing.")
    spelled = {cell: labels[key] for cell, key in keys.items()}
    column = [spelled.get(cell, "") for cell in cells]
    once = [label for label, count in Counter(column).items() if label and count == 1]
    is_one_word_among_numbers = [label for key, label in labels.items() if not NUMBER.fullmatch(key)] == once
    if once and (is_one_word_among_numbers or len(rows) >= _ROWS_TO_TELL_A_SLIP):
        line = rows[column.index(once[0])].line
        note(f"In {heading[:60]}, only line {line} has {quoted(once[0])}. It counts as a level. Is it a slip?")
    return column


def _suggest_the_option(columns: dict[str, list[str]]) -> None:
    for heading, cells in columns.items():
        if re.fullmatch(r"int|do|zapped|interven.*", column_name(heading)) or columns.keys() & {*cells}:
            note(f"The column {heading[:60]} counts as a variable. If it says what was set, give it as --intervened.")
