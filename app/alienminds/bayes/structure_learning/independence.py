"""χ² tests of conditional independence, many at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
lazy from scipy.special import chdtrc

from ..numbering import is_worth_a_table, renumbered
from ..trials import Floats, Ints
from .cases import UNKNOWN, Cases

MOST_CELLS = 1 << 46
"""In the table of one test. The cells of a batch are then numbered exactly by floating-point numbers."""
_KEYS_AT_ONCE = 1 << 16
"""Few enough to stay in the processor's cache."""
_TABLES_AT_ONCE = 128
_CELLS_AT_ONCE = 1 << 14
_OUTSIDE = 2.0**60


class _Tally(NamedTuple):
    """The cells that occur in some tables, one table after another."""

    lengths: Ints
    """How many each table has."""
    cells: Ints
    """Each one's index in its own table."""
    observed: Floats

    def repeated(self, tables: Ints) -> _Tally:
        lengths = self.lengths[tables]
        shifts = (self.lengths.cumsum()[tables] - lengths.cumsum()).repeat(lengths)
        indices = shifts + np.arange(len(shifts))
        return _Tally(lengths, self.cells[indices], self.observed[indices])


class Independence:
    """A test uses the rows in which none of its own nodes is missing."""

    def __init__(self, cases: Cases) -> None:
        self._states, rows = cases.states, len(cases.counts)
        self._has_gaps = not cases.complete.all()
        self._values = np.vstack([np.where(cases.values == UNKNOWN, _OUTSIDE, cases.values), np.ones(rows)])
        self._in_single_precision = self._values.astype(np.float32)
        self._batch = min(_TABLES_AT_ONCE, max(1, _KEYS_AT_ONCE // rows))
        self._counts = np.repeat(cases.counts, self._batch).reshape(rows, -1)

    def test(self, tests: Ints) -> Floats:
        """Each row of `tests` has two nodes, and then the nodes that are given. Returns their p and their χ²."""
        # Tests of the same nodes, in whatever roles, are made from one tally of the rows.
        order = (nodes := (1 << tests).sum(1)).argsort()
        is_first = np.ones(len(tests) + 1, bool)
        is_first[1:-1] = nodes[order[1:]] != nodes[order[:-1]]
        firsts, table_of = np.flatnonzero(is_first), is_first[:-1].cumsum() - 1
        tables, pairs, users = tests[order[firsts[:-1]]], tests[order, :2].T, firsts[1:] - firsts[:-1]
        states = self._states[tables]
        ends, strides = states.cumprod(1), np.zeros((len(tables), len(self._values)), np.intp)
        strides[np.arange(len(tables))[:, None], tables], sizes = ends // states, ends[:, -1]
        found = np.empty((2, len(tests)))
        for first, stop, tally in self._tallies(strides, sizes, users):
            own = slice(firsts[first], firsts[stop])
            table, pair = table_of[own], pairs[:, own]
            each = tally.repeated(table - first)
            found[:, order[own]] = _chi_squares(each, sizes[table], strides[table, pair], self._states[pair])
        return found

    def _tallies(self, strides: Ints, sizes: Ints, users: Ints) -> Iterator[tuple[int, int, _Tally]]:
        """For a range of the tables at a time. `users` counts the tests that each serves."""
        waiting, first, held = [], 0, 0
        for start in range(0, len(sizes), self._batch):
            stop = min(start + self._batch, len(sizes))
            waiting.append(self._tally(strides[start:stop], sizes[start:stop]))
            held += int(waiting[-1].lengths @ users[start:stop])
            if held >= _CELLS_AT_ONCE or stop == len(sizes):
                yield first, stop, _Tally(*map(np.concatenate, zip(*waiting, strict=True)))
                waiting, first, held = [], stop, 0

    def _tally(self, strides: Ints, sizes: Ints) -> _Tally:
        ends = sizes.cumsum()
        starts, bound = ends - sizes, int(ends[-1])
        strides[:, -1] = starts
        values = self._in_single_precision if bound < 1 << 24 else self._values  # Twice as fast, where it is exact.
        used = np.flatnonzero(strides.any(0))
        offsets = values[used].T @ strides[:, used].T.astype(values.dtype)
        keys = (np.minimum(offsets, bound) if self._has_gaps else offsets).astype(np.intp).ravel()
        counts = self._counts[:, : len(sizes)].ravel()
        if is_worth_a_table(bound, len(keys)):
            observed: Floats = np.zeros(bound + 1)
            np.add.at(observed, keys, counts)
            cells = (observed[:bound] > 0).nonzero()[0]
            observed = observed[cells]
        else:
            cells, which = np.unique(keys, return_inverse=True)
            cells, observed = cells[cells < bound], np.bincount(which, counts).astype(float)[cells < bound]
        lengths = cells.searchsorted(ends) - cells.searchsorted(starts)
        return _Tally(lengths, cells - starts.repeat(lengths), observed)


def _chi_squares(tally: _Tally, sizes: Ints, strides: Ints, states: Ints) -> Floats:
    """Pearson's χ², summed over the strata, with Yates's correction where a stratum's table is 2 by 2.

    Each test has a table in `tally`, of one of the `sizes`. `strides` and `states` are of its two nodes: (2, tests).
    A value that never occurs in a stratum adds no degree of freedom. A test with none at all gives NaN.
    """
    lengths, cells, observed = tally
    if not len(cells):
        return np.repeat([[np.nan], [0]], len(sizes), 1)
    # A cell's row, column and stratum are each known by their first cell, where one node or both have the value 0.
    along, down = cells % (strides * states).repeat(lengths, 1) - cells % strides.repeat(lengths, 1)
    ends = sizes.cumsum()
    cells, bound = cells + (ends - sizes).repeat(lengths), int(ends[-1])
    row, column, stratum = (_close_together(cells - own, bound) for own in (along, down, along + down))
    of_row, of_column = (observed / _totals(line, observed)[line] for line in (row, column))
    one_cell = np.full(stratum.max() + 1, -1)
    one_cell[stratum] = np.arange(len(cells))
    one_cell = one_cell[strata := (one_cell >= 0).nonzero()[0]]
    # The shares of each row sum to 1, so a stratum's shares count its rows, and likewise its columns.
    both = of_row * of_column
    size, rows, columns, products = (_totals(stratum, each)[strata] for each in (observed, of_row, of_column, both))
    statistic, freedom = size * np.maximum(products - 1, 0), (rows.round() - 1) * (columns.round() - 1)
    # The four cells of a 2 by 2 table are all equally far from what is expected.
    gap = np.maximum(abs((seen := observed[one_cell]) - seen**2 / (both[one_cell] * size)), 0.5)
    statistic *= (1 - (freedom == 1) * 0.5 / gap) ** 2
    test = lengths.cumsum().searchsorted(one_cell, "right")
    total, degrees = np.bincount(test, statistic, len(sizes)), np.bincount(test, freedom, len(sizes))
    return np.array([np.where(degrees > 0, chdtrc(degrees, total), np.nan), total])


def _totals(keys: Ints, weights: Floats) -> Floats:
    """As `np.bincount`, which takes half as long again."""
    totals = np.zeros(keys.item(keys.argmax()) + 1)
    np.add.at(totals, keys, weights)
    return totals


def _close_together(keys: Ints, bound: int) -> Ints:
    """So that a table with an entry for each key stays small."""
    return keys if bound <= _CELLS_AT_ONCE + 4 * len(keys) else renumbered(keys, bound)[0]
