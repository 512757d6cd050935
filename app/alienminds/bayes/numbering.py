"""Numbers for the different values, keys or rows of an array."""

from collections.abc import Hashable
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
