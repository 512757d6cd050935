"""A table with its own names and labels, read into cases."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..numbering import numbered
from ..trials import Bools, Ints
from .cases import UNKNOWN, Cases

MOST_LEVELS = 50
_NO_VARIABLE = ("", "0", "none", "observed", "observation", "observational")
_SEPARATORS = r"\s*[,;|+&]\s*"
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})([.,]0+)?")


class BadCell(ValueError):
    """`row` counts from 0."""

    def __init__(self, row: int, column: str, reason: str) -> None:
        super().__init__(f"The row at index {row}, column {column}: {reason}.")
        self.row, self.column, self.reason = row, column, reason


@dataclass(frozen=True)
class Variables:
    levels: dict[str, list[str]]
    """The labels of each variable that varies."""
    constant: list[str]
    """The variables with fewer than two labels. They show nothing about any link, and are not among the cases."""
    cases: Cases


def read_variables(table: Any, intervened: str | None = None) -> Variables:
    """`table` is a mapping from names to columns, or a data frame."""
    columns = {str(name): table[name] for name in (table if isinstance(table, Mapping) else table.columns)}
    if len({len(column) for column in columns.values()}) > 1:
        raise ValueError("The columns of the table differ in length.")
    if intervened is not None and intervened not in columns:
        raise ValueError(f"The table has no column {intervened!r}.")
    read = {name: _labelled(column) for name, column in columns.items() if name != intervened}
    names = [name for name, (labels, _) in read.items() if len(labels) > 1]
    for name in names:
        if (count := len(read[name][0])) > MOST_LEVELS:
            raise ValueError(
                f"The column {name[:60]} has {count:,} different values, and a variable can have {MOST_LEVELS}. "
                "Group them into a few levels, or leave the column out."
            )
    if len(names) < 2:
        raise ValueError("Learning a network needs two or more columns whose values vary.")
    fixed = None
    if intervened is not None:
        fixed = _fixed(*_labelled(columns[intervened]), intervened, [*read])[[name in names for name in read]]
    values, states = np.array([read[name][1] for name in names]), np.array([len(read[name][0]) for name in names])
    cases = Cases.of(values, states, fixed)
    constant = [name for name in read if name not in names]
    return Variables({name: read[name][0] for name in names}, constant, cases.only((cases.values != UNKNOWN).any(0)))


def _labelled(column: Any) -> tuple[list[str], Ints]:
    """The labels in order, and each cell's index among them."""
    coded = getattr(column, "array", column)
    if hasattr(coded, "codes"):  # A column of categories in pandas. Those that no cell has are not labels.
        indices, named = np.add(coded.codes, 1, dtype=np.intp), [None, *coded.categories.tolist()]
        cells = [cell if count else None for cell, count in zip(named, np.bincount(indices).tolist(), strict=False)]
    elif hasattr(column, "factorize"):
        indices, cells = column.factorize(use_na_sentinel=False)
    else:
        cells, indices = numbered(np.asarray(column, dtype=object))
    texts = ["" if _is_missing(cell) else str(cell) for cell in cells]
    number_of = {label: index for index, label in enumerate(sorted({*texts} - {""}))}
    return [*number_of], np.array([number_of.get(text, UNKNOWN) for text in texts], np.intp)[indices]


def _is_missing(cell: object) -> bool:
    """None, NaN, and the missing values of pandas. The words `None` and `nan` are labels like any other."""
    return cell is None or (not isinstance(cell, str) and str(cell) in ("nan", "<NA>", "NaT"))


def _fixed(labels: list[str], indices: Ints, column: str, names: Sequence[str]) -> Bools:
    marks = np.zeros((len(names), len(labels) + 1), bool)  # The last is for the empty cells.
    for index, label in enumerate(labels):
        try:
            marks[named_variables(label, names), index] = True
        except ValueError as error:
            raise BadCell(int((indices == index).argmax()), column, str(error)) from None
    return marks[:, indices]


def named_variables(cell: str, names: Sequence[str]) -> list[int]:
    """The indices of the variables that a cell names, or numbers from 1. A name prevails over a number."""
    if cell in names:
        return [names.index(cell)]
    text, folded = cell.strip().casefold(), [name.casefold() for name in names]
    if folded.count(text) == 1:
        return [folded.index(text)]
    number = _WHOLE_NUMBER.fullmatch(text)
    if (str(int(number[1])) if number else text) in _NO_VARIABLE:
        return []
    if number and int(number[1]) <= len(names):
        return [int(number[1]) - 1]
    for separators in (_SEPARATORS, r"\s+"):
        if len(parts := re.split(separators, cell.strip())) > 1:
            return [index for part in parts for index in named_variables(part, names)]
    raise ValueError(f"{cell[:60]!r} is neither the name of a variable nor a number from 1 to {len(names)}")
