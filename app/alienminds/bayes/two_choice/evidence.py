"""Experiment 1: evidence for common cause over common effect (Eq. 2-5)."""

import numpy as np
from numpy.typing import ArrayLike

from ..graphs.networks import COMMON_CAUSE, COMMON_EFFECT
from ..inference.world import World
from ..numerics import TIE, logistic
from ..trials import Bools, Floats, Ints


def log_odds(world: World, words: ArrayLike, delta: ArrayLike = np.inf) -> Floats:
    """Eq. 5: the natural log odds for common cause after each trial, with the shape (..., trials).

    `delta` is the memory span: 0 uses the current trial alone, and infinity gives Eq. 3. It may be an
    array that broadcasts against the blocks.
    """
    if set(world.networks) != {COMMON_CAUSE, COMMON_EFFECT}:
        raise ValueError("log_odds needs World(mechanism, [COMMON_CAUSE, COMMON_EFFECT]).")
    logs = world.log_likelihood(words)
    cause, effect = map(world.networks.index, (COMMON_CAUSE, COMMON_EFFECT))
    odds = accumulate(logs[..., cause] - logs[..., effect], delta)
    odds += world.log_prior[cause] - world.log_prior[effect]
    return odds


def accumulate(ratios: Floats, delta: ArrayLike) -> Floats:
    """Eq. 5, from each trial's own log likelihood ratio."""
    span = non_negative("delta", delta)
    with np.errstate(divide="ignore", over="ignore"):
        kept = np.exp(-1 / span)
    odds = np.array(np.broadcast_arrays(ratios, kept[..., None])[0])
    for trial in range(1, odds.shape[-1]):
        before = odds[..., trial - 1]
        # Certainty (alpha = 1) survives any decay short of total, however small the factor.
        with np.errstate(invalid="ignore"):
            odds[..., trial] += np.where(span == 0, 0, np.where(np.isinf(before), before, kept * before))
    return odds


def p_common_cause(odds: ArrayLike, gamma: ArrayLike = 1.0) -> Floats:
    """Eq. 4: the chance of answering common cause. `gamma` 0 guesses, and infinity never errs."""
    phi, sensitivity = np.asarray(odds, dtype=float), non_negative("gamma", gamma)
    if np.isnan(phi).any():
        raise ValueError("The log odds hold NaN.")
    with np.errstate(invalid="ignore", over="ignore"):
        weighed = np.asarray(np.where(np.abs(phi) <= TIE, 0, phi) * sensitivity)
    weighed[np.isnan(weighed)] = 0  # No evidence, or no sensitivity, outweighs an infinity of the other.
    return logistic(weighed)[()]


def counting_heuristic(words: Ints) -> Bools:
    """Section 7.5: common cause if and only if all three aliens agreed on most of the block's trials so far."""
    agreed = (words == words[..., :1]).all(-1)
    most: Bools = 2 * agreed.cumsum(-1) > np.arange(1, agreed.shape[-1] + 1)
    return most


def non_negative(name: str, value: ArrayLike) -> Floats:
    numbers = np.asarray(value, dtype=float)
    if not (numbers >= 0).all():
        raise ValueError(f"{name} must be 0 or more (infinity is allowed), not {value!r}.")
    return np.asarray(numbers + 0.0)  # Turns -0.0 into 0.0, which keeps the sign of a division.
