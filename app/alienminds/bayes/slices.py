"""Working through a long array a part at a time."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

_THREADS = 2
"""Each holds a part's arrays, and more would mostly wait for each other's Python."""


def slices(rows: int, size: int) -> list[slice]:
    """The last may hold fewer than `size` rows."""
    return [slice(start, start + size) for start in range(0, rows, size)]


def row_slices(rows: int, numbers_in_a_row: int, numbers_at_once: int = 150_000) -> list[slice]:
    """By default, few enough rows at a time that their numbers stay in the processor's cache."""
    return slices(rows, max(1, numbers_at_once // numbers_in_a_row))


def in_threads[Part, Result](work: Callable[[Part], Result], parts: Iterable[Part]) -> list[Result]:
    """As `map`, for work that changes nothing shared and is nearly all in numpy, which lets other threads run."""
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(work, parts))
