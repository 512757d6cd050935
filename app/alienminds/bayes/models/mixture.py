"""Each person's weight on information gain, against positive testing, as a posterior mean.

The priors are those of Nussenbaum et al. (2020): uniform on the weight, and Gamma(1, rate 0.1) on the temperature.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..slices import row_slices
from ..trials import Floats, Ints
from .softmax import FLOOR

_WEIGHTS = np.linspace(0, 1, 21)
_SIMPSON = np.array([1, *[4, 2] * 9, 4, 1]) / 60
_HALVINGS, _STEPS = 15, 3
_TAUS = 100 / 2 ** (np.arange(_HALVINGS * _STEPS) / _STEPS)
_TAU_PRIOR = _TAUS * np.exp(-0.1 * _TAUS)  # The first factor is the width of a step on the log scale.
_TAU_PRIOR /= _TAU_PRIOR.sum()
GRID = len(_WEIGHTS), len(_TAUS)
_NUMBERS_AT_ONCE = 40_000


@dataclass(frozen=True)
class MixtureFit:
    """Each array has an entry for each person. The evidences are natural logs, with the priors integrated out."""

    weight: Floats
    weight_sd: Floats
    tau: Floats
    log_evidence: Floats
    log_evidence_information_gain: Floats
    log_evidence_positive_testing: Floats


def mixture_grid(information: Floats, positive: Floats, chosen: Ints, person: Ints, people: int) -> Floats:
    """Each person's log likelihood at each weight and temperature. Grids for different choices add up.

    The values have the shape (choices, tests). `chosen` is the index of each test made, and `person` counts from 0.
    """
    grid = np.zeros((people, *GRID))
    weights, ends = _WEIGHTS[:, None].astype(np.float32), np.array([positive.T, (information - positive).T], np.float32)
    for part in row_slices(len(chosen), len(_WEIGHTS) * _STEPS * information.shape[1], _NUMBERS_AT_ONCE):
        values = ends[0, :, None, part] + ends[1, :, None, part] * weights
        values -= values.max(0)
        owners, indices = np.unique(person[part], return_inverse=True)
        whose = np.eye(len(owners), dtype=np.float32)[indices]
        made = whose.T @ values[chosen[part], :, np.arange(len(indices))]
        totals = whose.T @ _log_totals(values).T
        grid[owners] += made[..., None] / _TAUS - totals.reshape(-1, *GRID)
    return grid


def _log_totals(values: NDArray[np.float32]) -> NDArray[np.float32]:
    """Of exp(value / τ) over the first axis, by weight and τ, and then choice. Halving τ only squares each term."""
    terms = np.exp(values[:, :, None] / _TAUS[:_STEPS, None].astype(np.float32))
    totals = np.empty((len(_WEIGHTS), _HALVINGS, *terms.shape[2:]), np.float32)
    for total in totals.swapaxes(0, 1):
        terms.sum(0, out=total)
        terms += FLOOR
        terms *= terms
    return np.log(totals, out=totals).reshape(-1, values.shape[-1])


def summarise_mixture(grid: Floats) -> MixtureFit:
    peaks = grid.max(-1)
    mass = np.exp(grid - peaks[..., None]) * _TAU_PRIOR
    by_weight = peaks + np.log(mass.sum(-1))
    top = by_weight.max(-1, keepdims=True)
    posterior = np.exp(by_weight - top) * _SIMPSON
    evidence = top[:, 0] + np.log(posterior.sum(-1))
    posterior /= posterior.sum(-1, keepdims=True)
    weight = posterior @ _WEIGHTS
    spread = np.sqrt((posterior * (_WEIGHTS - weight[:, None]) ** 2).sum(-1))
    tau = (posterior * (mass @ _TAUS) / mass.sum(-1)).sum(-1)
    return MixtureFit(weight, spread, tau, evidence, by_weight[:, -1], by_weight[:, 0])


def fit_mixture(
    information: Sequence[ArrayLike], positive: Sequence[ArrayLike], chosen: ArrayLike, person: ArrayLike
) -> MixtureFit:
    """Each argument has an entry for each choice: the two models' `value`s, the test's index, and the person from 0.

    Choices may differ in their number of tests.
    """
    made, owners, sizes = np.asarray(chosen), np.asarray(person), np.array([np.size(row) for row in information])
    if not (len(sizes) == len(positive) == len(made) == len(owners) > 0) or ((made < 0) | (made >= sizes)).any():
        raise ValueError(
            "Give one or more choices, each with its values, the index of its test from 0, and its person."
        )
    grid = np.zeros(())
    for size in set(sizes):
        rows = np.flatnonzero(sizes == size)
        first, second = (
            np.array([values[row] for row in rows.tolist()], np.float64) for values in (information, positive)
        )
        grid = grid + mixture_grid(first, second, made[rows], owners[rows], owners.max() + 1)
    return summarise_mixture(grid)
