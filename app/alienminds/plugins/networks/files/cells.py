"""What one row of a trial file says: the nodes that were fixed, what was shown, and networks."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from alienminds import bayes
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.cell_labels import NUMBER, label_of
from alienminds.errors import Refusal
from alienminds.lookalikes import comparable
from alienminds.spreadsheet import MISSING, SheetRow, quoted

from ..network_lists import read_networks

PUNCTUATION = r"""[\s\x00-\x1f.,;:!?"'<>*#]"""
"""With one of these, a word would silently count as another."""
_FIXED_NODE = re.compile(r"([A-Z])(?: ?= ?([^ ,;|+]+))?[ ,;|+]*")

LabelReader = Callable[[str], str]


class Trial(NamedTuple):
    row: SheetRow
    words: list[str]
    zap: str
    """As `zaps` spells a test, or empty."""


def networks_in(row: SheetRow, column: str, nodes: int) -> str:
    try:
        return _spelled(row[column], nodes) if row.has(column) else ""
    except ValueError as error:
        raise row.fault(column, str(error).removesuffix(".")) from None


@lru_cache(maxsize=4096)
def _spelled(text: str, nodes: int) -> str:
    return bayes.format_answer(read_networks(text, nodes))


@lru_cache(maxsize=4096)
def _fixed_in(cell: str, nodes: int) -> Mapping[str, str] | None:
    if (text := comparable(cell)) in MISSING or text == "NONE":
        return {}
    fixed = dict(sorted(named := _FIXED_NODE.findall(text)))
    return None if _FIXED_NODE.sub("", text) or len(fixed.keys() & {*LETTERS[:nodes]}) < len(named) else fixed


def fixed_nodes(row: SheetRow, nodes: int) -> Mapping[str, str]:
    """The letters in `zapped`, in order. Each has the value that it was given, as in `C=0`, or else nothing."""
    if (fixed := _fixed_in(row["zapped"], nodes)) is None:
        reason = f"it needs letters from A to {LETTERS[nodes - 1]} or nothing, and has {quoted(row['zapped'])}"
        raise row.fault("zapped", reason)
    return fixed


def has_no_outcome(row: SheetRow, columns: list[str]) -> bool:
    """Whether nothing is shown but, at most, the nodes that were fixed."""
    fixed = fixed_nodes(row, len(columns))
    shown = {letter for letter, column in zip(LETTERS, columns, strict=False) if row.has(column)}
    return shown <= fixed.keys() and len(shown) < len(columns)


def labelled(rows: list[SheetRow], columns: list[str], readers: list[LabelReader]) -> list[Trial]:
    """For the learners that assume no mechanism. A node has any labels, and can be fixed at any of them."""
    trials = []
    for row in rows:
        words = [read(row[column]) for read, column in zip(readers, columns, strict=True)]
        fixed = fixed_nodes(row, len(columns))
        for letter, given in fixed.items():
            node = LETTERS.index(letter)
            if given and readers[node](given) != words[node]:
                raise disagreement(row, letter, given, columns[node])
        trials.append(Trial(row, words, " ".join(fixed)))
    return trials


def label_reader(rows: list[SheetRow], column: str, among_numbers: tuple[str, ...] = ()) -> LabelReader:
    """Any text could be a label, so this refuses what is likelier a slip that would count as a further state.

    `among_numbers` has the words that are no slip in a column of numbers.
    """
    first_rows = {row[column]: row for row in reversed(rows)}
    has_numbers = any(NUMBER.fullmatch(label_of(text)) for text in first_rows)
    for text, row in reversed(first_rows.items()):
        if (label := label_of(text)) in MISSING or re.search(f"^#|{PUNCTUATION}$", label):
            raise row.fault(column, f"it needs a label with no punctuation at its end, and has {quoted(text)}")
        if has_numbers and label not in among_numbers and not NUMBER.fullmatch(label):
            raise row.fault(column, f"it has {quoted(text)} among numbers. Label a node with either numbers or words")
    return label_of


def disagreement(row: SheetRow, letter: str, given: str, column: str) -> Refusal:
    return row.fault("zapped", f"it fixes {letter} at {quoted(given)}, but {column} has {quoted(row[column])}")
