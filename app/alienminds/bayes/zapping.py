"""Simulated learners who zap, many blocks at once."""

from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .choice import FORGETTING, Situation, best_zaps
from .scoring import best_networks
from .trials import Bools, Floats, Ints
from .world import World, forget_and_update
from .zaps import NO_ZAP


def draw(weights: ArrayLike, rng: np.random.Generator) -> Ints:
    """A position on the last axis, with a chance in proportion to its weight."""
    ends = np.cumsum(weights, -1, dtype=float)
    drawn: Ints = (ends <= rng.random(ends.shape[:-1])[..., None] * ends[..., -1:]).sum(-1)
    return drawn


def answers_by(world: World, belief: Floats, several: bool, rng: np.random.Generator) -> NDArray[np.str_]:
    """For each row of beliefs: all the best networks, or one of them at random."""
    best = best_networks(belief)
    if not several:
        return np.array([world.candidates.name(place) for place in draw(best, rng).tolist()])
    _, first, numbers = np.unique(np.packbits(best, -1).view(f"V{-(-best.shape[1] // 8)}").ravel(), True, True)
    return np.array(
        ["|".join(sorted(map(world.candidates.name, np.flatnonzero(row).tolist()))) for row in best[first]]
    )[numbers]


def choice_weights(situation: Situation, learner: str) -> Floats | Bools:
    """`ideal` makes the best zap. A model guesses where it is undefined."""
    if learner == "ideal":
        return best_zaps(situation.world, situation.belief)
    return np.nan_to_num(situation.predict(learner).probability, nan=1 / len(situation.world.zaps))


class Played(NamedTuple):
    words: Ints
    zapped: Ints
    answers: dict[int, NDArray[np.str_]]
    belief: Floats


def play(
    world: World,
    learner: str,
    truth: Ints,
    belief: Floats,
    trials: range,
    spells: Mapping[int, int],
    rng: np.random.Generator,
    asked: Collection[int] = (),
    several: bool = False,
) -> Played:
    """Blocks with the networks `truth`, from `belief` on. `spells` and `asked` go by the number of trials seen."""
    words, zapped, answers = [np.empty((len(truth), 0, world.nodes), int)], [np.empty((len(truth), 0), int)], {}
    zaps, latest = np.full(len(truth), NO_ZAP), np.full(len(truth), "")
    forgetting = FORGETTING * (learner == "forgetful")
    stops = sorted({trials.start, *spells, *asked, trials.stop})
    for start, stop in pairwise(stops):
        if start in spells:
            zaps = draw(choice_weights(Situation(world, belief, latest, belief), learner), rng)
        zapped.append(zaps[:, None].repeat(stop - start, 1))
        words.append(world.sample_numbered(truth, zapped[-1], rng))
        if forgetting:
            belief = forget_and_update(belief, world.likelihood(words[-1], zapped[-1]), forgetting)[:, -1]
        else:
            belief = belief * world.posterior(words[-1], zapped[-1])
            belief /= belief.sum(-1, keepdims=True)
        if stop in asked:
            latest = answers[stop] = answers_by(world, belief, several, rng)
    return Played(np.hstack(words), np.hstack(zapped), answers, belief)
