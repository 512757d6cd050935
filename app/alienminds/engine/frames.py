"""The plain tables that phases give, and their conversion to polars, in which everything else reads them.

polars is imported only when it is needed, so that a worker that just serves participants never loads it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

if TYPE_CHECKING:
    from .record import Column

Row = dict[str, Any]
type Values = Sequence[Any] | NDArray[Any] | pl.Series
Frame = dict[str, Values]
"""Each column's values, by its name. A column that is left out, None, NaN and the empty text all mean no value."""
Tables = dict[str, Frame]
type DataFrames = dict[str, pl.DataFrame]


def frame_of(rows: Sequence[Row]) -> Frame:
    return {name: [row.get(name) for row in rows] for name in {name: None for row in rows for name in row}}


def joined(frames: Iterable[Mapping[str, Values]], *by: str) -> Frame:
    """One frame, in the order of the columns `by`. Rows that tie keep their order."""
    parts = [pl.DataFrame([_series(*column) for column in frame.items()]) for frame in frames]
    if not (parts := [part for part in parts if part.height]):
        return {}
    whole = pl.concat(parts, how="diagonal_relaxed")
    return dict((whole if len(parts) == 1 else whole.sort(list(by), maintain_order=True)).to_dict())


def dataframe(frame: Mapping[str, Values], columns: Iterable[Column]) -> pl.DataFrame:
    """Just these columns, with null for no value. Numbers keep the type that they came in, so none is rounded."""
    types = {"integer": pl.Int64, "number": pl.Float64, "string": pl.String}
    height = len(next(iter(frame.values()), ()))
    found = []
    for name, declared in {column.name: column.type for column in columns}.items():
        series = _series(name, frame[name]) if name in frame else pl.Series(name).clear(height)
        found.append(series.cast(types[declared]) if declared == "string" or series.dtype == pl.Null else series)
    return pl.DataFrame(found)


def _series(name: str, values: Values) -> pl.Series:
    if isinstance(values, pl.Series):
        return values.alias(name)
    if isinstance(values, np.ndarray) and values.dtype.kind == "f":
        return pl.Series(name, values, nan_to_null=True)
    listed = values.tolist() if isinstance(values, np.ndarray) and values.dtype.kind in "OU" else values
    series = pl.Series(name, listed, strict=False)
    if series.dtype.is_float():
        return series.set(series.is_nan(), None) if series.is_nan().any() else series
    return series.set(series == "", None) if series.dtype == pl.String and (series == "").any() else series
