"""A script: the fixed trials of a block, in the columns that `predict` reads."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from alienminds import bayes
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.inference.schedule import trials_before_a_test
from alienminds.bayes.mechanisms.hidden import visible_nodes
from alienminds.bayes.trials import Bools, Floats
from alienminds.errors import Refusal
from alienminds.setting_tables import as_csv, reading_table
from alienminds.spreadsheet import Sheet, SheetRow, Upload, column_name, quoted

from .mechanism import Mechanism

MOST_TRIALS = 200
_MOST_CHARACTERS = 1_000_000
_FITS_A_BALLOON = re.compile(r"\w{1,5}")
_NUMBERING = ("participant", "block", "trial")


@dataclass(frozen=True)
class FixedTrials:
    shown: tuple[str, ...]
    """Each trial, as `TUS JOF JOF` or `1 0 1`."""
    zaps: tuple[str, ...]
    """Each trial's test, which is empty where nothing is fixed."""

    @classmethod
    def of(cls, setting: str) -> Self:
        """From what `as_setting` wrote."""
        rows = [line.split(",") for line in setting.splitlines()[1:]]
        return cls(tuple(" ".join(row[1:]) for row in rows), tuple(row[0] for row in rows))

    def as_setting(self, mechanism: Mechanism, nodes: int) -> str:
        header = ["zapped", *(column.name for column in mechanism.columns(nodes))]
        rows = ([zap, *shown.split()] for zap, shown in zip(self.zaps, self.shown, strict=True))
        return "\n".join(map(",".join, [header, *rows]))

    @property
    def observed(self) -> int:
        return trials_before_a_test(self.zaps)

    def posterior(self, world: bayes.World) -> Floats:
        return _as_drawn(world).posterior([shown.split() for shown in self.shown], self.zaps)

    def require_possible(self, world: bayes.World, true_network: str | None, where: str = "") -> None:
        """Refuses the first trial that the true network, or else every candidate, could not have come to."""
        words = np.array([shown.split() for shown in self.shown])
        try:
            possible: Bools = _as_drawn(world).likelihood(words, self.zaps) > 0
        except bayes.ImpossibleDataError:
            for count in range(1, len(words) + 1):
                try:
                    world.mechanism.values(words[:count])
                except bayes.ImpossibleDataError as error:
                    raise ValueError(f"{where}trial {count} cannot happen: by then {error.reason}") from None
            raise
        if true_network:
            possible = possible[:, [world.candidates.index(true_network)]]
        if not (so_far := np.logical_and.accumulate(possible).any(1)).all():
            cause = f"if the network is {true_network}" if true_network else "in any candidate network"
            earlier = " after the trials before it" if possible[so_far.argmin()].any() else ""
            raise ValueError(
                f"{where}trial {so_far.argmin() + 1} cannot happen{earlier} {cause}, with {world.mechanism}"
            )


def _as_drawn(world: bayes.World) -> bayes.World:
    """What can happen follows from the mechanism and the candidates, whatever priors the models are given."""
    return bayes.World(world.mechanism, world.candidates)


@dataclass(frozen=True, slots=True)
class _ScriptRow(SheetRow):
    """A script may be typed as tables, which have no lines, so its faults name the trial."""

    trial: int

    def fault(self, column: str, reason: str) -> Refusal:
        return Refusal(f"trial {self.trial}, column {column}: {reason}")


def read_script(given: object, mechanism: Mechanism, nodes: int) -> FixedTrials:
    """From pasted text, an uploaded file, or a TOML list of tables. A fault is a ValueError."""
    every = [column.name for column in mechanism.columns(len(LETTERS))]
    columns, spare = every[:nodes], every[nodes:]
    visible = every[: visible_nodes(mechanism.process, nodes)]
    if isinstance(given, list | tuple) and all(isinstance(row, dict) for row in given):
        given = _as_table(given, columns, visible)
    if not isinstance(given, str | Upload) or (isinstance(given, str) and len(given) > _MOST_CHARACTERS):
        raise ValueError(f"give a table of up to {MOST_TRIALS} trials, with the columns zapped, {', '.join(columns)}")
    with reading_table(given, "the script", ("zapped", *visible), (*_NUMBERING, *every[len(visible) :])) as sheet:
        rows = [_ScriptRow(sheet, row.line, row.cells, trial) for trial, row in enumerate(_in_order(sheet), 1)]
        trials = [mechanism.read_trial(row, columns) for row in rows]
        for row, trial in zip(rows, trials, strict=True):
            mechanism.check_trial(trial)
            _require_showable(row, dict(zip(visible, trial.words, strict=False)), spare, nodes)
    return FixedTrials(tuple(" ".join(trial.words) for trial in trials), tuple(trial.zap for trial in trials))


def _as_table(rows: Sequence[Mapping[str, object]], columns: list[str], needed: list[str]) -> str:
    """A key that is misspelt would lose an intervention, so it is refused."""
    keys = ["zapped", *columns, *_NUMBERING]
    tables = []
    for trial, row in enumerate(rows[: MOST_TRIALS + 1], 1):
        cells = {column_name(key): " ".join(map(str, x)) if isinstance(x, list) else x for key, x in row.items()}
        if unknown := cells.keys() - keys:
            raise ValueError(f"trial {trial} has {min(unknown)[:60]}, but its keys are zapped, {', '.join(columns)}")
        if lacking := [column for column in needed if column not in cells]:
            raise ValueError(f"trial {trial} lacks {', '.join(lacking)}")
        tables.append(cells)
    return as_csv(tables, dict.fromkeys(keys, ""))


def _in_order(sheet: Sheet) -> list[SheetRow]:
    """By the column `trial`, if it is filled, and else as listed."""
    rows = list(islice(sheet, MOST_TRIALS + 1))
    for column in ("participant", "block"):
        if len({row[column] for row in rows if row.has(column)}) > 1:
            raise Refusal(f"a script is one block, but this has more than one {column}. Give each problem its own")
    if len(rows) > MOST_TRIALS:
        raise Refusal(f"a script can have at most {MOST_TRIALS} trials")
    if not any(row.has("trial") for row in rows):
        return rows
    numbered = {row.whole_number("trial"): row for row in rows}
    if sorted(numbered) != list(range(min(numbered), min(numbered) + len(rows))):
        raise Refusal("the column trial skips or repeats a number. Number the trials in turn, or remove the column")
    return [numbered[number] for number in sorted(numbered)]


def _require_showable(row: SheetRow, words: Mapping[str, str], spare: Sequence[str], nodes: int) -> None:
    for column, word in words.items():
        if not _FITS_A_BALLOON.fullmatch(word):
            raise row.fault(column, f"a word has up to 5 letters or digits, and this is {quoted(word)}")
    for column in spare:
        if row.has(column):
            raise row.fault(column, f"it must be empty, as there are {nodes} nodes")
