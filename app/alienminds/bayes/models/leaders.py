"""Beliefs in thousands of networks, shortened for a softmax.

A belief sums to 1, so few networks have enough of it to stand out. The terms of all the others are near 1, and their
total at any sharpness follows from a few sums of powers, by the series of the exponential.
"""

from collections.abc import Sequence
from functools import reduce
from math import factorial, inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..trials import Bools, Floats, Ints

_LARGEST_EXPONENT, _TERMS = 0.5, 8
"""Up to that exponent, so many terms of the series are exact in single precision."""
_LEAST_EXPONENT = 1e-5
"""Keeps the higher powers clear of subnormal numbers, which are slow."""
FEW_NETWORKS = 1000
"""Among so few, most networks would be kept."""


class Leaders:
    """The networks that need a term of their own: those that lead, are `marked`, or are asked about (`at`).

    Each of `beliefs` is (rows, networks), as `marked` is, and `at` is (rows, some). The attributes of those names are
    the same, with the leaders in place of the networks.
    """

    def __init__(self, beliefs: Sequence[Floats], marked: Bools, at: Ints, sharpness: Sequence[float]) -> None:
        self.beliefs, self.marked, self.at = beliefs, marked, at
        self._sharpness, self._sums = np.array(sharpness), None
        if marked.shape[1] <= FEW_NETWORKS or not 0 < (sharpest := max(sharpness)) < inf:
            return
        rows = np.arange(len(at))[:, None]
        leads = marked | reduce(np.logical_or, (belief > _LARGEST_EXPONENT / sharpest for belief in beliefs))
        leads[rows, at] = True
        kept = np.sort(np.argsort(~leads, stable=True)[:, : leads.sum(1).max()])
        self.beliefs, self.marked = [belief[rows, kept] for belief in beliefs], marked[rows, kept]
        self.at = np.array([own.searchsorted(asked) for own, asked in zip(kept, at, strict=True)])
        self._sums = np.stack([_sums_of_powers(belief, kept, sharpest) for belief in beliefs], 1)

    def rest(self, rows: Ints | slice) -> Floats | float:
        """The belief in the other networks: (beliefs, rows)."""
        return 0 if self._sums is None else self._sums[1][:, rows] / self._sharpness.max()

    def others(self, rows: Ints | slice, divisors: NDArray[Any] | float = 1) -> Floats | None:
        """The total of exp(sharpness * belief / divisor) over the other networks: (sharpness, ..., beliefs, rows)."""
        if self._sums is None:
            return None
        sums = self._sums[..., rows]
        scales = np.divide.outer(self._sharpness / self._sharpness.max(), divisors * np.ones(sums.shape[1:]))
        totals = np.zeros(scales.shape)
        for power in reversed(range(_TERMS)):
            totals = totals * scales + sums[power] / factorial(power)
        return totals


def _sums_of_powers(belief: Floats, kept: Ints, sharpness: float) -> Floats:
    """Of sharpness * belief over the networks that are not kept, from the power 0 up: (powers, rows)."""
    exponents = np.multiply(belief, sharpness, dtype=np.float32)
    np.put_along_axis(exponents, kept, 0, 1)
    sums = [np.full(len(kept), belief.shape[1] - kept.shape[1]), exponents.sum(1)]
    powers = exponents.clip(_LEAST_EXPONENT, inf, out=exponents).copy()
    while len(sums) < _TERMS:
        sums.append(np.vecdot(powers, exponents))
        powers *= exponents
    return np.array(sums, float)
