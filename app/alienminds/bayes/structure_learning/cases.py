"""The rows of a table as numbers, in the form that every learner takes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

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
    def of(values: Ints, states: Ints, fixed: Bools | None = None, counts: Floats | None = None) -> "Cases":
        """Joins equal rows, and sorts them, so that no result depends on the order of a table's rows."""
        fixed = np.zeros(values.shape, bool) if fixed is None else fixed
        columns = [*zip(values - UNKNOWN, states.tolist(), strict=True), *((row, 1) for row in fixed if row.any())]
        key, bound = np.zeros(values.shape[1], np.intp), 1
        for column, largest in columns:
            if bound * (largest + 1) >= 1 << 62:
                key, bound = renumbered(key, bound)
            key, bound = key * (largest + 1) + column, bound * (largest + 1)
        key, bound = renumbered(key, bound)
        kept = np.zeros(bound, np.intp)
        kept[key] = np.arange(len(key))
        return Cases(values.take(kept, 1), fixed.take(kept, 1), np.bincount(key, counts).astype(float), states)

    @staticmethod
    def of_words(words: ArrayLike, fixed: Bools | None = None) -> "Cases":
        """From trials of the shape (trials, nodes). Each node has its own words or states, and at least two."""
        shown = np.asarray(words).astype(str)
        if shown.ndim != 2 or np.isin(shown, ["", "nan", "None", "<NA>"]).any():
            raise ValueError("words needs the shape (trials, nodes), with none missing.")
        values = np.zeros(shown.T.shape, np.intp)
        for node, column in enumerate(shown.T):
            values[node] = np.unique(column, return_inverse=True)[1]
        marks = None if fixed is None else np.broadcast_to(fixed, shown.shape).T
        return Cases.of(values, values.max(1, initial=1) + 1, marks)

    @property
    def nodes(self) -> int:
        return len(self.values)

    @property
    def complete(self) -> Bools:
        """The rows with no missing cell."""
        return np.asarray((self.values != UNKNOWN).all(0))

    def only(self, rows: Bools) -> "Cases":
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


def is_worth_a_table(bound: int, keys: int) -> bool:
    """Whether a table with an entry for each number below `bound` is quicker than sorting the keys."""
    return bound <= 16 * keys


def renumbered(keys: Ints, bound: int) -> tuple[Ints, int]:
    """The keys, which are below `bound`, numbered from 0 in their order with no gaps, and how many differ."""
    if is_worth_a_table(bound, len(keys)):
        used = np.zeros(bound, bool)
        used[keys] = True
        numbers = used.cumsum()
        return numbers[keys] - 1, int(numbers[-1])
    distinct, numbers = np.unique(keys, return_inverse=True)
    return numbers, len(distinct)
