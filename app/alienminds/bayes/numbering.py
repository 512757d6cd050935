"""Numbers for the different values, keys or rows of an array."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .trials import Ints


class Codes(dict[Hashable, int]):
    """Numbers values in the order in which they are first looked up."""

    def __missing__(self, value: Hashable) -> int:
        self[value] = len(self)
        return self[value]


def numbered(texts: NDArray[Any]) -> tuple[list[Any], Ints]:
    """The different entries, and each entry's index among them. For text this is quicker than `np.unique`."""
    codes = Codes()
    indices = np.fromiter(map(codes.__getitem__, texts.ravel().tolist()), np.intp, texts.size)
    return list(codes), indices.reshape(texts.shape)


def is_worth_a_table(bound: int, keys: int) -> bool:
    """Whether a table with an entry for each number below `bound` is quicker than sorting the keys."""
    return bound <= 16 * keys


def distinct_keys(keys: Ints, bound: int) -> tuple[Ints, Ints]:
    """As `np.unique` with its inverse, for keys from 0 that are below `bound`."""
    if not is_worth_a_table(bound, keys.size):
        return np.unique(keys, return_inverse=True)
    used = np.zeros(bound, bool)
    used[keys] = True
    return used.nonzero()[0], used.cumsum()[keys] - 1


def renumbered(keys: Ints, bound: int) -> tuple[Ints, int]:
    """The keys in their order with no gaps, and their new bound."""
    distinct, numbers = distinct_keys(keys, bound)
    return numbers, len(distinct)


def row_keys(rows: int, columns: Iterable[tuple[NDArray[Any], int]]) -> tuple[Ints, int]:
    """A key for each row, which only equal rows share, and a bound on the keys. Each column comes with its bound."""
    keys, bound = np.zeros(rows, np.intp), 1
    for column, own in columns:
        if bound * own >= 1 << 62:
            keys, bound = renumbered(keys, bound)
        keys, bound = keys * own + column, bound * own
    return keys, bound


def distinct_rows(rows: NDArray[Any]) -> tuple[Ints, Ints]:
    """Where each different row first occurs, and each row's index among those. Rows are compared as bytes."""
    as_bytes = np.ascontiguousarray(rows).view(f"V{rows.itemsize * rows.shape[1]}")[:, 0]
    return np.unique(as_bytes, return_index=True, return_inverse=True)[1:]


def positions_within(lengths: Ints) -> Ints:
    """Counts from 0 through each run of these lengths: 2, 3 gives 0, 1, 0, 1, 2."""
    starts = np.repeat(lengths.cumsum() - lengths, lengths)
    return np.asarray(np.arange(len(starts)) - starts)
