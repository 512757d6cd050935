"""The tables of a whole visit, joined from those that each segment's task gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

lazy import polars as pl

from ..engine.frames import DataFrames, Frame, dataframe, joined
from ..engine.phase import Wanted
from ..engine.problems import OF_THE_LIST
from ..engine.record import BLOCK, PARTICIPANT, Column, ColumnType, Record
from ..engine.task import Task
from .courses import Showing
from .parts import Part, Segment
from .scoring import PAID_BLOCK

Columns = dict[str, tuple[Column, ...]]

PART = Column("part", "string", "The name of the part. Blocks count on through the parts, in the order shown.")
PRACTICE = Column("practice", "integer", "1 in a practice part, which is neither paid nor analysed, else 0.")
PROBLEM = Column("problem", "integer", "The problem's place in its list, from 1.")
PAID = Column("paid", "integer", "1 for the block that was drawn to count for points, else 0.")
SETTING = "setting_"
_WIDER: tuple[ColumnType, ...] = ("integer", "number", "string")
_LONGEST_SETTING = 200
_OR = " Or, in other blocks: "


def _cell(value: object) -> float | str | None:
    """A setting as one cell, unless it is a table or a long text."""
    if isinstance(value, int | float):
        return value + 0  # True becomes 1, as in the other columns.
    return value if isinstance(value, str) and len(value) <= _LONGEST_SETTING and "\n" not in value else None


def _cells(task: Task, keys: set[str] | None = None) -> dict[str, float | str | None]:
    """Of the settings that have an effect."""
    values = task.model_dump(mode="json", include=keys, exclude={*OF_THE_LIST})
    return {key: _cell(value) for key, value in values.items() if not task.why_unused(key)}


def varied_settings(segments: Iterable[Segment]) -> dict[str, Column]:
    """The settings that differ among the blocks of one task, each with its column."""
    cells: dict[str, dict[type[Task], set[float | str | None]]] = {}
    for task in (segment.task for segment in segments if segment.task.block_count):
        for key, value in _cells(task).items():
            cells.setdefault(key, {}).setdefault(type(task), set()).add(value)
    columns = {}
    for key, by_task in cells.items():
        every = set().union(*by_task.values())
        if None not in every and (kind := next((kind for kind, own in by_task.items() if len(own) > 1), None)):
            meaning = f"The setting {key} (“{kind.model_fields[key].title or key}”) in this block."
            columns[key] = Column(SETTING + key, _type_of(every), meaning)
    return columns


def _type_of(values: set[float | str | None]) -> ColumnType:
    kinds = set(map(type, values))
    return "string" if str in kinds else "number" if float in kinds else "integer"


def merged_columns(tables: Iterable[Mapping[str, Sequence[Column]]], longest_first: bool = True) -> Columns:
    """The columns of them all. One that several have gets the widest type, and each of its meanings."""
    lists: dict[str, list[Sequence[Column]]] = {}
    for own in tables:
        for table, columns in own.items():
            lists.setdefault(table, []).append(columns)
    return {
        table: _merged(sorted(found, key=len, reverse=True) if longest_first else found)
        for table, found in lists.items()
    }


def _merged(lists: list[Sequence[Column]]) -> tuple[Column, ...]:
    by_name: dict[str, dict[Column, None]] = {}
    for columns in lists:
        for column in columns:
            by_name.setdefault(column.name, {})[column] = None
    return tuple(
        Column(
            name,
            max((column.type for column in same), key=_WIDER.index),
            _OR.join(dict.fromkeys(meaning for column in same for meaning in column.meaning.split(_OR))),
        )
        for name, same in by_name.items()
    )


def _has_blocks(columns: Iterable[Column]) -> bool:
    return any(column.name == BLOCK.name for column in columns)


def _keys(columns: Iterable[Column]) -> tuple[str, ...]:
    """The columns that come first, and by which the rows are ordered."""
    return (PARTICIPANT.name, BLOCK.name) if _has_blocks(columns) else (PARTICIPANT.name,)


def columns_of(parts: Sequence[Part], in_blocks: Sequence[Column]) -> Columns:
    """The tasks' columns, with those that say where in the study a row belongs. `blocks` also gets `in_blocks`."""
    tables = merged_columns(segment.task.columns for part in parts for segment in part.segments)
    named, has_tables = bool(parts[0].name), any(part.problem_count for part in parts)
    for table, columns in tables.items():
        by_block, own = _has_blocks(columns), {column.name for column in columns}
        names_problems = has_tables and (table == "blocks" or not by_block) and PROBLEM.name not in own
        needed = {PART: named, PRACTICE: named and by_block, PROBLEM: names_problems}
        added, keys = filter(needed.get, needed), len(_keys(columns))
        tables[table] = (*columns[:keys], *added, *columns[keys:], *(in_blocks if table == "blocks" else ()))
    return tables


def with_settings_of(others: Columns, own: Columns) -> Columns:
    if "blocks" not in own:
        return own
    names = {column.name for column in own["blocks"]}
    added = (c for c in others.get("blocks", ()) if c.name.startswith(SETTING) and c.name not in names)
    return own | {"blocks": (*own["blocks"], *added)}


def read_tables(
    parts: Sequence[Part], columns: Columns, records: Sequence[Record], courses: Sequence[list[Showing]], wanted: Wanted
) -> DataFrames:
    """`courses` has each record's course. A table with blocks is in the order of participant and block."""
    readings: dict[Segment, list[Record]] = {}
    blocks_before: dict[Segment, dict[int, int]] = {}
    for record, course in zip(records, courses, strict=True):
        for showing in course:
            if record.block is None or record.block in showing.blocks:
                block = record.block and record.block - showing.blocks_before
                readings.setdefault(showing.segment, []).append(replace(showing.segment.record(record), block=block))
                blocks_before.setdefault(showing.segment, {})[record.participant] = showing.blocks_before
    paid = {record.participant: record.stimuli.get(PAID_BLOCK) for record in records}

    frames: dict[str, list[Frame]] = {table: [] for table in wanted}
    for part in parts:
        segments = [segment for segment in part.segments if segment in readings]
        own = {
            table: {*names, PARTICIPANT.name, BLOCK.name}
            for table, names in wanted.items()
            if _has_blocks(columns.get(table, ())) or not part.practice
        }
        by_person = {table: own[table] for table in own if table in columns and not _has_blocks(columns[table])}
        if part.problem_count and by_person and segments:
            pooled = part.task.pooled_tables([(segment.task, readings[segment]) for segment in segments], by_person)
            for table, frame in pooled.items():
                rows = len(frame.get(PARTICIPANT.name, ()))
                frames[table].append(frame | {PART.name: [part.name] * rows})
                del own[table]
        for segment in segments:
            given = {table: names for table, names in own.items() if table in segment.task.columns}
            for table, found in segment.task.read_columns(readings[segment], given).items():
                rows_in_visit = _in_the_visit(found, segment, blocks_before[segment], paid, given[table])
                frames[table].append(dict(rows_in_visit.to_dict()))
    return {
        table: dataframe(
            joined(frames[table], *_keys(columns.get(table, ()))),
            (column for column in columns.get(table, ()) if column.name in names),
        )
        for table, names in wanted.items()
    }


def _in_the_visit(
    rows: pl.DataFrame, segment: Segment, blocks_before: dict[int, int], paid: dict[int, int | None], names: set[str]
) -> pl.DataFrame:
    """A segment's rows, with their blocks counted on and the wanted columns that say where they belong."""

    def by_participant(values: Mapping[int, int | None]) -> pl.Expr:
        return pl.col(PARTICIPANT.name).replace_strict(values, return_dtype=pl.Int64)

    if any(blocks_before.values()) and BLOCK.name in rows:
        rows = rows.with_columns(pl.col(BLOCK.name) + by_participant(blocks_before))
    if PAID.name in names and any(paid.values()):
        rows = rows.with_columns((pl.col(BLOCK.name) == by_participant(paid)).cast(pl.Int64).alias(PAID.name))
    asked = {name.removeprefix(SETTING) for name in names if name.startswith(SETTING)}
    same = {SETTING + key: value for key, value in _cells(segment.task, asked).items()} | {
        PROBLEM.name: segment.problem
    }
    if segment.part:
        same |= {PART.name: segment.part, PRACTICE.name: int(segment.practice)}
    return rows.with_columns(
        pl.Series(name, [value]).new_from_index(0, rows.height)
        for name, value in same.items()
        if name in names and value is not None
    )
