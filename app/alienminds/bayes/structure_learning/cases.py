"""The rows of a table as numbers, in the form that every learner takes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..numbering import renumbered, row_keys
from ..trials import Bools, Floats, Ints

UNKNOWN = -1
"""The value of a missing cell."""


@dataclass(frozen=True)
class Cases:
    """The different rows. `values` and `fixed` have the shape (nodes, rows)."""

    values: Ints
    fixed: Bools
    """Where a node was set from outside, so that its value says nothing about its causes."""
    counts: Floats
    """How often each row occurs. The completions of a row with missing cells share its count."""
    states: Ints
    """How many values each node can take."""

    @staticmethod
    def of(values: Ints, states: Ints, fixed: Bools | None = None, counts: Floats | None = None) -> Cases:
        """Joins equal rows, and sorts them, so that no result depends on the order of a table's rows."""
        fixed = np.zeros(values.shape, bool) if fixed is None else fixed
        columns = [*zip(values - UNKNOWN, (states + 1).tolist(), strict=True), *((x, 2) for x in fixed if x.any())]
        key, bound = renumbered(*row_keys(values.shape[1], columns))
        kept = np.zeros(bound, np.intp)
        kept[key] = np.arange(len(key))
        return Cases(values.take(kept, 1), fixed.take(kept, 1), np.bincount(key, counts).astype(float), states)

    @staticmethod
    def of_words(words: ArrayLike, fixed: Bools | None = None) -> Cases:
        """From trials of the shape (trials, nodes). Each node has its own words or states, and at least two."""
        shown = np.asarray(words).astype(str)
        if shown.ndim != 2 or np.isin(shown, ["", "nan", "None", "<NA>"]).any():
            raise ValueError("words needs the shape (trials, nodes), with none missing.")
        values = np.zeros(shown.T.shape, np.intp)
        for node, column in enumerate(shown.T):
            values[node] = np.unique(column, return_inverse=True)[1]
        marks = None if fixed is None else np.broadcast_to(fixed, shown.shape).T
        return Cases.of(values, np.asarray(values.max(1, initial=1)) + 1, marks)

    @property
    def nodes(self) -> int:
        return len(self.values)

    @property
    def complete(self) -> Bools:
        """The rows with no missing cell."""
        return np.asarray((self.values != UNKNOWN).all(0))

    def only(self, rows: Bools) -> Cases:
        return Cases(self.values.compress(rows, 1), self.fixed.compress(rows, 1), self.counts[rows], self.states)

    def cells(self, nodes: list[int]) -> tuple[Ints, int]:
        """Each row's cell in the table of these nodes, and a bound on the cells, which is no more than the rows."""
        cell, bound = np.zeros(len(self.counts), np.intp), 1
        for node in nodes:
            cell, bound = self.split(cell, bound, node)
        return cell, bound

    def split(self, cell: Ints, bound: int, node: int) -> tuple[Ints, int]:
        """The same, when one more node is added."""
        cell, bound = cell * self.states[node] + self.values[node], bound * int(self.states[node])
        return renumbered(cell, bound) if bound > len(cell) else (cell, bound)
