"""Causal support from counts of events over time, with the cause and without it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .contingency import read_counts
from .trials import Floats

_NEGLIGIBLE = 45.0
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(96)


def rate_support(
    with_cause: ArrayLike, without_cause: ArrayLike, exposure_with: ArrayLike = 1, exposure_without: ArrayLike = 1
) -> Floats:
    """The natural log Bayes factor for the cause adding to a Poisson rate.

    The background rate has the prior 1/rate, and what the cause adds, as a multiple of it, is Exponential(1).
    """
    times = [np.asarray(time, dtype=float) for time in (exposure_with, exposure_without)]
    if not all((np.isfinite(time) & (time > 0)).all() for time in times):
        raise ValueError("An exposure is a length of time above 0.")
    n1, n0, share = np.broadcast_arrays(*read_counts(with_cause, without_cause), times[0] / (times[0] + times[1]))

    def log_integrand(added: Floats) -> Floats:
        return np.asarray(n1 * np.log1p(added) - (n1 + n0) * np.log1p(share * added) - added)

    # The integrand has one peak, at the root of a quadratic or else at 0.
    slope, rise = 1 + share * (1 + n0), np.maximum(n1 - (n1 + n0) * share - 1, 0)
    mode = 2 * rise / (slope + np.sqrt(slope**2 + 4 * share * rise))
    peak, total = log_integrand(mode), np.zeros(mode.shape)
    # Each side is integrated over log(1 + added), as far as it matters.
    for far in (np.zeros(mode.shape), np.log1p(mode + 50.0 * (n1 + 10))):
        start = np.log1p(mode)
        end = _crossing(lambda s: log_integrand(np.expm1(s)) - peak + _NEGLIGIBLE, start, far)
        for node, weight in zip(_NODES, _WEIGHTS, strict=True):
            s = start + (end - start) * (node + 1) / 2
            total += weight * np.abs(end - start) / 2 * np.exp(log_integrand(np.expm1(s)) - peak + s)
    return np.asarray(peak + np.log(total))


def mean_added_rate(
    with_cause: ArrayLike, without_cause: ArrayLike, exposure_with: ArrayLike = 1, exposure_without: ArrayLike = 1
) -> Floats:
    """The posterior mean of the rate that the cause adds, given that it adds some. The priors are `rate_support`'s."""
    n1, n0 = read_counts(with_cause, without_cause)
    evidence = rate_support(n1, n0, exposure_with, exposure_without)
    # Each rate's mean is the overall rate, times the factor by which one more event there would change the evidence.
    on, off = (
        np.exp(rate_support(*counts, exposure_with, exposure_without) - evidence)
        for counts in ((n1 + 1, n0), (n1, n0 + 1))
    )
    return np.asarray((n1 + n0) / np.add(exposure_with, exposure_without) * (on - off))


def _crossing(height: Callable[[Floats], Floats], near: Floats, far: Floats) -> Floats:
    """Where `height` falls through 0 on the way from `near` to `far`, or else `far`."""
    for _ in range(40):
        middle = (near + far) / 2
        above = height(middle) > 0
        near, far = np.where(above, middle, near), np.where(above, far, middle)
    return far


def predictions(
    with_cause: ArrayLike, without_cause: ArrayLike, exposure_with: ArrayLike = 1, exposure_without: ArrayLike = 1
) -> dict[str, Floats]:
    """Support and its two rivals, under the names of their columns."""
    evidence = rate_support(with_cause, without_cause, exposure_with, exposure_without)
    rate = np.asarray(with_cause) / np.asarray(exposure_with)
    difference = rate - np.asarray(without_cause) / np.asarray(exposure_without)
    return {"rate_with_cause": rate, "rate_difference": difference, "support_rate": evidence}
