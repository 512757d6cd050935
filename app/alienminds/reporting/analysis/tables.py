"""The columns that a report reads, in one form whether they come from records or from an export's files."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

import polars as pl

from ...engine.record import Record
from ...errors import Refusal
from ...studies.settings import Condition
from .dataset import KEYS, Dataset
from .response_times import timings_of

Types = Mapping[str, type[pl.DataType]]

_PEOPLE_IN_A_BATCH = 50
_BLOCK = dict.fromkeys(("participant", "block"), pl.Int32)
_NUMBERS: dict[type[pl.DataType], str] = {pl.Int32: "a whole number", pl.Float64: "a number"}


def wanted_columns(dataset: Dataset, conditions: Iterable[Condition]) -> dict[str, Types]:
    """By table. Few values recur very often in most columns, so those are kept as categories."""
    wanted: dict[str, dict[str, type[pl.DataType]]] = {}
    for condition in conditions:
        for table, columns in condition.analysed.items():
            types = {name: pl.Int32 if name in KEYS else pl.Categorical for name in columns}
            wanted[table] = types | wanted.get(table, {})
        for timing in (own for segment in condition.analysed_segments for own in timings_of(dataset, segment.task)):
            wanted.setdefault(timing.table, {}).update(_BLOCK | dict.fromkeys(timing.columns, pl.Float64))
    return dict(wanted)


def fill_from_records(dataset: Dataset, records_of: Callable[[Sequence[int]], Sequence[Record]]) -> None:
    """`records_of` gives the records of some of the dataset's people, by their indices."""
    frames: dict[str, list[pl.DataFrame]] = {}
    for condition, indices in dataset.by_condition():
        wanted = wanted_columns(dataset, [condition])
        for start in range(0, len(indices), _PEOPLE_IN_A_BATCH):
            records = records_of(indices[start : start + _PEOPLE_IN_A_BATCH])
            for table, frame in condition.read_columns(records, wanted).items():
                frames.setdefault(table, []).append(_typed(frame.cast(pl.String).lazy(), wanted[table]).collect())
    dataset.fill({table: pl.concat(own, how="diagonal_relaxed", rechunk=True) for table, own in frames.items()})


def _typed(text: pl.LazyFrame, types: Types) -> pl.LazyFrame:
    """What is not of its type becomes null."""
    given = text.collect_schema()
    return text.select(
        (pl.col(name) if name in given else pl.lit(None, pl.String).alias(name)).cast(kind, strict=False)
        for name, kind in types.items()
    )


def read_csv(path: Path, types: Types, optional: Collection[str] = ()) -> pl.DataFrame:
    """An `optional` column is one that earlier releases did not write. It is then read as empty."""
    try:
        with path.open("rb") as file:
            text = pl.scan_csv(file, infer_schema=False)
            header = text.collect_schema().names()
            if missing := [name for name in types if name not in header and name not in optional]:
                raise Refusal(f"{path} has no column {missing[0]}. An export's tables are separated by commas.")
            text = text.select(name for name in types if name in header).with_row_index("_line", 2)
            text = text.filter(pl.any_horizontal(pl.exclude("_line") != ""))
            _require_numbers(path, text, {name: kind for name, kind in types.items() if kind in _NUMBERS})
            return _typed(text, types).collect(engine="streaming")
    except pl.exceptions.PolarsError:
        raise Refusal(f"{path} is not a table in UTF-8 text, as an export writes it.") from None


def _require_numbers(path: Path, text: pl.LazyFrame, types: Types) -> None:
    """A key must be given, and any other number may be empty."""
    faults = []
    for name, kind in types.items():
        unread = pl.col(name).cast(kind, strict=False).is_null()
        faults.append(
            pl.col("_line").filter(unread if name in KEYS else unread & (pl.col(name) != "")).min().alias(name)
        )
    lines = text.select(faults).collect(engine="streaming").row(0, named=True) if faults else {}
    if found := [(line, name) for name, line in lines.items() if line]:
        line, name = min(found)
        raise Refusal(f"{path}, line {line}: the column {name} must have {_NUMBERS[types[name]]}.")
