"""Blocks of trials from a spreadsheet that was made elsewhere."""

import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .. import bayes
from ..bayes.networks import LETTERS
from ..errors import Refusal
from ..spreadsheet import SheetRow, quoted, read_file, read_sheet
from ..tasks.aliens.blocks import shown_columns
from ..tasks.aliens.lists import read_networks

MAX_TRIALS = 100_000
"""In a block."""
_KEYS = ("participant", "block", "trial", "zapped")
_OPTIONAL = ("first_answer", "response", "candidates", "nodes")
_MISSING = ("", "NA", "N/A", "#N/A", "NAN", "NULL", "-")
_STATES = {"0": "0", "1": "1", "0.0": "0", "1.0": "1", "0,0": "0", "1,0": "1", "FALSE": "0", "TRUE": "1"}
_STRAY = re.compile(r"""[\s\x00-\x1f.,;:!?"'<>*#]""")
"""With one of these, a word would silently count as another."""


class Trial(NamedTuple):
    row: SheetRow
    words: list[str]
    zap: str
    """As `zaps` spells a test, or empty."""


@dataclass(frozen=True)
class FileBlock:
    participant: str
    number: int
    columns: list[str]
    """Those of its words or states."""
    trials: list[Trial]

    @property
    def is_device(self) -> bool:
        return self.columns[0].startswith("state")

    def fault(self, trial: int | None, reason: str) -> Refusal:
        """About a trial's words, or else the last one's."""
        row = self.trials[(trial or len(self.trials)) - 1].row
        return row.fault(f"{self.columns[0]} to {self.columns[-1]}", reason)

    def networks(self, column: str) -> str:
        """What the block has in a column, on each of its rows or on any one."""
        found: dict[str, int] = {}
        for row in {trial.row[column]: trial.row for trial in reversed(self.trials)}.values():
            if networks := networks_in(row, column, len(self.columns)):
                found[networks] = min(row.line, found.get(networks, row.line))
        if len(found) > 1:
            first, second = sorted(found.values())[:2]
            row = next(trial.row for trial in self.trials if trial.row.line == second)
            raise row.fault(column, f"line {first} gives this block another {column.removeprefix('first_')}")
        return next(iter(found), "")


def networks_in(row: SheetRow, column: str, nodes: int) -> str:
    if row[column].upper() in _MISSING:
        return ""
    try:
        return bayes.format_answer(read_networks(row[column], nodes))
    except ValueError as error:
        raise row.fault(column, str(error).removesuffix(".")) from None


def read_blocks(path: Path, sheet_name: str | None, changes: Mapping[str, str]) -> list[FileBlock]:
    """Participants keep the order in which they first appear."""
    names = {kind: [c.name for c in shown_columns(len(LETTERS), kind == "noisy-or")] for kind in ("copy", "noisy-or")}
    if changes.get("mechanism") in names:
        names = {changes["mechanism"]: names[changes["mechanism"]]}
    # A third word that is missing is likelier a slip than a study of two aliens.
    fewest = {"copy": 2 if {"nodes", "networks"} & changes.keys() else 3, "noisy-or": 2}
    layouts = {kind: [*_KEYS, *names[kind][: fewest[kind]]] for kind in names}
    optional = [*_OPTIONAL, *(name for found in names.values() for name in found)]
    sheet = read_sheet(path.name, read_file(path), *layouts.values(), optional=optional, sheet=sheet_name)
    possible = next(names[kind] for kind in names if {*layouts[kind]} <= sheet.places.keys())
    prefix = possible[0][:-1]
    columns = sorted(name for name in sheet.places if re.fullmatch(f"{prefix}[a-z]", name))
    if columns != possible[: len(columns)]:
        raise Refusal(
            f"{path.name} has {columns[-1]}. Nodes run from {prefix}a without a gap, to {possible[-1]} at most."
        )

    people: dict[str, dict[int, dict[int, SheetRow]]] = {}
    for row in sheet:
        if not row["participant"]:
            raise row.fault("participant", "it is empty. Give the participant's label on every row")
        rows = people.setdefault(row["participant"], {}).setdefault(row.whole_number("block", 1), {})
        if (number := row.whole_number("trial", 1)) in rows:
            raise row.fault("trial", f"line {rows[number].line} is also trial {number} of this block")
        if number > MAX_TRIALS:
            raise row.fault("trial", f"trials count from 1 in each block, and a block can have {MAX_TRIALS:,}")
        rows[number] = row
    return [_block(label, n, _in_order(blocks[n]), columns) for label, blocks in people.items() for n in sorted(blocks)]


def _in_order(rows: dict[int, SheetRow]) -> list[SheetRow]:
    for expected, number in enumerate(sorted(rows), 1):
        if number != expected:
            reason = (
                f"this block has no trial {expected}. Trials count from 1 in each block, on through the zapped part"
            )
            raise rows[number].fault("trial", reason)
    return [rows[number] for number in sorted(rows)]


def _block(label: str, number: int, rows: list[SheetRow], columns: list[str]) -> FileBlock:
    """A column `nodes` lets a block use fewer of the columns."""
    counts = {row.whole_number("nodes", 2): row for row in rows if row["nodes"].upper() not in _MISSING}
    if len(counts) > 1 or max(counts, default=0) > len(columns):
        raise counts[max(counts)].fault("nodes", f"a block needs one number, of at most {len(columns)}")
    own, unused = columns[: max(counts, default=len(columns))], columns[max(counts, default=len(columns)) :]
    for row in rows:
        if filled := [column for column in unused if row[column].upper() not in _MISSING]:
            raise row.fault(filled[0], f"it must be empty, as the block has {len(own)} nodes")
    read: Callable[[SheetRow, list[str], str], Trial] = _lights if own[0].startswith("state") else _thoughts
    return FileBlock(label, number, own, [read(row, own, _fixed(row, len(own))) for row in rows])


def _fixed(row: SheetRow, nodes: int) -> str:
    """The letters in `zapped`, with or without spaces or commas between."""
    if (text := row["zapped"].upper()) in (*_MISSING, "NONE"):
        return ""
    letters = re.sub(r"[\s,;|+]", "", text)
    if not letters or len({*letters} & {*LETTERS[:nodes]}) < len(letters):
        raise row.fault(
            "zapped", f"it needs letters from A to {LETTERS[nodes - 1]} or nothing, and has {quoted(row['zapped'])}"
        )
    return "".join(sorted(letters))


def _thoughts(row: SheetRow, columns: list[str], zapped: str) -> Trial:
    if len(zapped) > 1:
        raise row.fault("zapped", "only one alien can be zapped on a trial")
    words = [sys.intern(row[column].upper()) for column in columns]
    for alien, column, word in zip(LETTERS, columns, words, strict=False):
        if word in _MISSING or _STRAY.search(word):
            raise row.fault(column, f"it needs one word with no spaces or punctuation, and has {quoted(row[column])}")
        if alien == zapped and word != "ZZZ":
            raise row.fault(column, f"a zapped alien thinks ZZZ, and not {quoted(row[column])}")
        if word == "ZZZ" and not zapped:
            raise row.fault("zapped", f"no alien is zapped, but {column} is ZZZ")
    return Trial(row, words, zapped)


def _lights(row: SheetRow, columns: list[str], fixed: str) -> Trial:
    states = [_STATES.get(row[column].upper(), "") for column in columns]
    if "" in states:
        column = columns[states.index("")]
        raise row.fault(column, f"it needs 0 or 1, and has {quoted(row[column])}")
    return Trial(row, states, " ".join(x if states[LETTERS.index(x)] == "1" else f"{x}=0" for x in fixed))
