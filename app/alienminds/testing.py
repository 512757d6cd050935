"""A test in one call, for the author of a task, a mechanism or a model. It uses a database of its own."""

import csv
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from .collection.studies import create_study
from .engine.appearance import static_file
from .engine.frames import joined
from .engine.record import Record
from .engine.run import Json
from .engine.task import TASKS, Task
from .engine.timeline import every_column
from .errors import NotFound, Refusal
from .registry import BUILT_IN, load_plugins
from .reporting.analysis import layout, report, sources
from .reporting.analysis.analysis import Choices
from .reporting.analysis.document import as_text
from .reporting.analysis.numbers import as_json
from .reporting.exports.psychds import data_file, write_folder
from .reporting.exports.tables import public_columns
from .simulation.direct import simulated_record
from .simulation.simulate import simulate
from .store.migrate import open_database
from .studies.condition import Condition
from .studies.settings import parse_settings

_TYPES: dict[str, type] = {"integer": Integral, "number": Real, "string": str}
_NONSENSE = {"this is": ["no", "answer"]}
_EARLY_EXITS = 25
"""A visit is cut short after each of its first steps, which reaches into a block of any ordinary task."""

ExportedTables = dict[str, list[dict[str, str]]]


def check_task(
    settings: Json, learner: str = "random", options: Mapping[str, str] | None = None, participants: int = 6
) -> ExportedTables:
    """Has bots take part in a study with these settings, and raises AssertionError for the first thing that is wrong.

    It gives the exported tables, with each cell as text, for any further assertions.
    """
    for plugin in load_plugins():
        _require(not plugin.failure, f"{plugin.warning}\n{plugin.trace}")
    for condition in parse_settings(settings).conditions.values():
        for segment in condition.segments:
            _check_files(segment.task)
        _check_refusals(condition)
        if not condition.watches:
            _check_a_visit(condition, learner, options or {})
    with TemporaryDirectory() as folder, patch.dict(os.environ, ALIENMINDS_HOME=folder):
        return _exported_and_reported(Path(folder), settings, learner, options or {}, participants)


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise AssertionError(complaint)


def _check_files(task: Task) -> None:
    appearance = task.appearance()
    for path in (appearance.script, *appearance.styles, *appearance.imports.values()):
        try:
            static_file(path)
        except NotFound:
            raise AssertionError(f"The task's pages need {path}, which no static folder has.") from None


def _check_refusals(condition: Condition) -> None:
    for step in condition.script.steps:
        try:
            step.check(_NONSENSE)
        except Refusal:
            continue
        raise AssertionError(f"The step {step.name} takes any answer. Its check must raise Refusal for a bad one.")


def _check_a_visit(condition: Condition, learner: str, options: Mapping[str, str]) -> None:
    rng = np.random.default_rng(0)
    player = condition.learner(learner, options)(rng)

    def play(view: Json) -> object:
        json.dumps(view, allow_nan=False)  # The browser must be able to get it.
        return player(view)

    record = simulated_record(condition, 1, play, rng)
    for segment, _ in condition.course(record.stimuli):
        own = segment.record(record)
        responses = list(own.responses.items())
        for count in (*range(min(len(responses), _EARLY_EXITS)), len(responses)):
            _check_tables(segment.task, replace(own, responses=dict(responses[:count])))


def _check_tables(task: Task, record: Record) -> None:
    task.performance(record)
    # An undeclared column is never exported. The built-in tasks use some to order their rows.
    has_helpers = TASKS.provider_of(task.name) == BUILT_IN
    for phase in task.numbered_phases:
        wanted = every_column(phase.columns, (table for table in phase.columns if table not in phase.on_request))
        for table, frame in phase.tables([record], wanted).items():
            declared = {column.name: column.type for column in task.columns.get(table, ())}
            for name, values in joined([frame], "participant").items():
                if name in declared or not has_helpers:
                    _check_column(table, name, declared.get(name), values)


def _check_column(table: str, name: str, declared: str | None, values: Iterable[object]) -> None:
    for value in values:
        if value is not None:
            _require(declared, f"The table {table} has the column {name}, which is not declared.")
            is_whole = declared == "integer" and isinstance(value, float) and value.is_integer()
            _require(
                is_whole or isinstance(value, _TYPES[str(declared)]),
                f"The column {name} of the table {table} is declared as {declared}, and has {value!r}.",
            )


def _exported_and_reported(
    folder: Path, settings: Json, learner: str, options: Mapping[str, str], participants: int
) -> ExportedTables:
    database, export = open_database(f"sqlite:///{folder / 'test.db'}"), folder / "export"
    try:
        study = create_study(database, "(test)", "test", settings)
        simulate(database, study.slug, participants, learner, options, seed=0)
        with database.read() as connection:
            write_folder(connection, study, "simulated", export)
            names = list(public_columns(connection, study, ()))
            stored = sources.from_database(connection, study, "simulated")
    finally:
        database.engine.dispose()
    _require(len(stored.people) == participants, f"Only {len(stored.people)} of {participants} bots finished.")
    results, from_export = (report.analyse(dataset, Choices()) for dataset in (stored, sources.from_folder(export)))
    _require(as_json(results) == as_json(from_export), "The study and its export give different reports.")
    _require(as_text(layout.document(results)), "The report is empty.")
    return {name: _rows(export / data_file(study.slug, name)) for name in names}


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
