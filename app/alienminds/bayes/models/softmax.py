"""The softmax at many degrees of sharpness, which is where fitting spends its time."""

from collections.abc import Sequence
from math import inf, isclose
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..trials import Floats, Ints

Logs = NDArray[Any]
"""Natural log probabilities. Single precision is twice as quick, and good to about 0.0001."""

_TIE = 1e-6
FLOOR = np.float32(1e-15)
"""Added to each term. It is lost in their sum, and keeps them clear of subnormal numbers, which are slow."""


def log_softmax(worth: NDArray[Any], at: Ints, sharpness: Sequence[float], others: Floats | None = None) -> Logs:
    """The log chances of some options, where each is taken in proportion to exp(sharpness * worth).

    `worth` has the shape (options, ..., rows), and is overwritten. `at` is (rows, some), and the result is
    (rows, some, sharpness, ...). `others` sums the terms of options that `worth` leaves out: (sharpness, ..., rows).
    """
    worth -= (best := worth.max(0))
    short = worth.astype(np.float32, copy=False)
    asked = short[at.T, ..., np.arange(len(at))]
    logs = np.empty((len(sharpness), *asked.shape), np.float32)
    rows_first = (short.ndim - 2, *range(short.ndim - 2))
    earlier: list[tuple[float, NDArray[np.float32]]] = []
    for index, (found, value) in enumerate(zip(logs, sharpness, strict=True)):
        if value == inf:
            terms, found[:] = (short > -_TIE).astype(np.float32), np.where(asked > -_TIE, 0, -inf)
        else:
            # Doubling the sharpness only squares each term, which is much quicker than an exponential.
            doubles = len(earlier) == 2 and isclose(value, 2 * earlier[0][0])
            terms = np.square(earlier[0][1], out=earlier[0][1]) if doubles else np.exp(short * np.float32(value))
            terms += FLOOR
            np.multiply(asked, value, out=found)
        totals = terms.sum(0)
        if others is not None:
            totals += others[index] * np.exp(-value * best, dtype=float)
        found -= np.log(totals).transpose(rows_first)
        earlier = [*earlier[-1:], (value, terms)]
    return logs.swapaxes(0, 2)
