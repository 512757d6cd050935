"""A long sheet's rows, held as a number for each cell, so that rows which say the same thing are read only once."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import batched, chain, count
from typing import Self

import numpy as np
from numpy.typing import NDArray

from alienminds.bayes.numbering import row_keys
from alienminds.bayes.trials import Ints
from alienminds.spreadsheet import Sheet, SheetRow

_ROWS_IN_A_BATCH = 2000


@dataclass
class _Table:
    sheet: Sheet
    lines: NDArray[np.uintc]
    cells: NDArray[np.unsignedinteger]
    """Indices into `texts`, by row and column."""
    texts: list[str]
    _kinds: dict[tuple[str, ...], NDArray[np.integer]] = field(default_factory=dict)

    def row(self, index: int) -> SheetRow:
        return SheetRow(self.sheet, self.lines.item(index), [*map(self.texts.__getitem__, self.cells[index].tolist())])

    def kinds(self, columns: tuple[str, ...]) -> NDArray[np.integer]:
        """A number for each row, which is the same for rows that have the same in these columns."""
        if columns not in self._kinds:
            own = [self.cells[:, self.sheet.indices[name]] for name in columns if name in self.sheet.indices]
            bounded = [(cells, len(self.texts)) for cells in own]
            self._kinds[columns] = own[0] if len(own) == 1 else row_keys(len(self.lines), bounded)[0]
        return self._kinds[columns]


@dataclass(slots=True)
class Rows:
    """Some rows of a sheet, in any order. A `SheetRow` is made only when one is asked for."""

    _table: _Table
    _indices: Ints

    @classmethod
    def of(cls, sheet: Sheet) -> Self:
        numbers = defaultdict[str | tuple[type, str], int](count().__next__)
        lines, cells, width = array("I"), array("I"), len(sheet.header)
        for batch in batched(sheet.filled_lines(), _ROWS_IN_A_BATCH, strict=False):
            own, rows = zip(*batch, strict=True)
            lines.extend(own)
            # A workbook's cells have types of their own, such as percentages, which text must not be taken for.
            keys = chain(*rows) if sheet.is_text else ((type(cell), cell) for row in rows for cell in row[:width])
            cells.fromlist(list(map(numbers.__getitem__, keys)))
        texts = [key.strip() if isinstance(key, str) else key[1] for key in numbers]
        narrow = np.asarray(cells).astype(np.min_scalar_type(len(texts))).reshape(-1, width)
        return cls(_Table(sheet, np.asarray(lines), narrow, texts), np.arange(len(lines)))

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[SheetRow]:
        return map(self._table.row, self._indices.tolist())

    def __getitem__(self, index: int) -> SheetRow:
        return self._table.row(self._indices.item(index))

    def have(self, column: str) -> bool:
        """Whether the sheet has such a column."""
        return column in self._table.sheet.indices

    def at(self, indices: slice | Ints | NDArray[np.bool_]) -> Rows:
        return Rows(self._table, self._indices[indices])

    def distinct(self, column: str) -> list[SheetRow]:
        """For each text in the column, the first of these rows that has it. They come in the order of the file."""
        if not self.have(column):
            return []
        indices = self._indices[::-1]
        first = dict(zip(self._table.kinds((column,))[indices].tolist(), indices.tolist(), strict=True))
        return list(map(self._table.row, sorted(first.values())))

    def read[Value](
        self, columns: tuple[str, ...], read: Callable[[SheetRow], Value], known: dict[int, Value]
    ) -> list[Value]:
        """`read` of each row, which must depend on these columns alone. `known` keeps its results for later calls."""
        kinds = self._table.kinds(columns)[self._indices].tolist()
        try:
            return [known[kind] for kind in kinds]
        except KeyError:
            pass
        return [known[x] if x in known else known.setdefault(x, read(self[i])) for i, x in enumerate(kinds)]

    def numbers(self, column: str, read: Callable[[SheetRow], int]) -> Ints:
        """As `read`, for a whole file's rows at once."""
        kinds = self._table.kinds((column,))[self._indices]
        found = np.zeros(len(self._table.texts), np.int64)
        for index in np.sort(np.unique(kinds, return_index=True)[1]).tolist():
            found[kinds[index]] = read(self[index])
        return np.asarray(found.take(kinds))
