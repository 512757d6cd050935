"""An observer that plans a series of tests, each of which may depend on the outcomes before it (section 5.4)."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..inference.forecasts import entropy
from ..inference.world import World
from ..numerics import peak
from ..slices import row_slices
from ..trials import Floats

MOST_TESTS_AHEAD = 4
_MOST_WORK, _QUICK_WORK = 20_000_000, 150_000
"""For one choice: the networks, times the outcomes of all tests to the power of the depth."""


def can_plan(world: World, depth: float, quickly: bool = False) -> bool:
    """`quickly` is for a whole study's choices."""
    work = world.hypotheses * len(world.outcomes.possible) ** depth
    return bool(depth == 1 or work <= (_QUICK_WORK if quickly else _MOST_WORK))


def entropy_after_plan(world: World, belief: Floats, depth: ArrayLike, strengths: Floats | None = None) -> Floats:
    """The bits expected to be left after each test and the best ones to follow it, `depth` in all: (..., tests)."""
    beliefs, depths = belief.reshape(-1, belief.shape[-1]), np.broadcast_to(depth, belief.shape[:-1]).ravel()
    left = np.empty((len(beliefs), len(world.zaps)))
    for steps in np.unique(depths).tolist():
        if not can_plan(world, steps):
            raise ValueError(f"There are too many networks and outcomes here to plan {steps} tests ahead.")
        own, own_strengths = beliefs[depths == steps], None
        if unknown := world.unknown_strengths:
            start = unknown.before_any_trial
            each = np.broadcast_to(start if strengths is None else strengths, (*belief.shape, start.shape[1]))
            own_strengths = each.reshape(-1, *start.shape)[depths == steps]
        left[depths == steps] = entropy(own)[:, None] - _gain(world, own, own_strengths, steps)
    return np.maximum(left, 0).reshape(*belief.shape[:-1], len(world.zaps))


@lru_cache(maxsize=4)
def outcome_chances(world: World) -> Floats:
    """(outcomes, networks)"""
    return world.outcomes.chances(world.candidates.parents).T.copy()


def after_outcomes(beliefs: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """From `outcome_chances`: each outcome's chance, (beliefs, outcomes), and the belief that it would leave."""
    outcomes = beliefs @ chances.T
    return outcomes, _shares(beliefs[:, None] * chances, outcomes)


def _gain(world: World, beliefs: Floats, strengths: Floats | None, depth: int) -> Floats:
    """What a test teaches at once, and what the best tests after each of its outcomes will."""
    gain = world.forecast_after(strengths).information_gain(beliefs)
    if depth > 1:
        for rows, outcomes, after, learnt in _after_each_outcome(world, beliefs, strengths):
            later = peak(_gain(world, after.reshape(-1, beliefs.shape[1]), learnt, depth - 1)).reshape(outcomes.shape)
            gain[rows] += (outcomes * later) @ world.outcomes.test_of
    return gain


def _after_each_outcome(
    world: World, beliefs: Floats, strengths: Floats | None
) -> Iterator[tuple[slice, Floats, Floats, Floats | None]]:
    """For some rows at a time: each outcome's chance, and the beliefs about networks and strengths that it leaves."""
    if strengths is None or not (unknown := world.unknown_strengths):
        chances = outcome_chances(world)
        for rows in row_slices(len(beliefs), len(chances) * max(chances.shape)):
            yield rows, *after_outcomes(beliefs[rows], chances), None
    else:
        for rows in row_slices(len(beliefs), unknown.possible.size):
            joint = (beliefs[rows, :, None] * strengths[rows])[:, None] * np.moveaxis(unknown.possible, -1, 0)
            networks = joint.sum(-1)
            outcomes = networks.sum(-1)
            learnt = _shares(joint, networks).reshape(-1, *strengths.shape[1:])
            yield rows, outcomes, _shares(networks, outcomes), learnt


def _shares(weights: Floats, totals: Floats) -> Floats:
    """Overwrites `weights`. What cannot happen keeps its zeros."""
    weights /= np.where(totals > 0, totals, 1)[..., None]
    return weights
