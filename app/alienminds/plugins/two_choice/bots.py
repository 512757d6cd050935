"""Experiment 1's simulated learners."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from alienminds import bayes
from alienminds.bayes.models.parameters import with_lapses
from alienminds.bayes.two_choice.evidence import accumulate, counting_heuristic
from alienminds.bayes.two_choice.fitting import RULES
from alienminds.engine.learners import read_parameters, require_learner
from alienminds.engine.phase import Player, PlayerMaker
from alienminds.engine.run import Json

_FIXED = {"random": {"gamma": 0.0, "delta": np.inf}, "ideal": {"gamma": np.inf, "delta": np.inf}}
_LEARNERS = (*_FIXED, "bayesian", "counting")

_Pattern = tuple[int, ...]
"""A trial, with each word written as the first alien who thinks it."""


@lru_cache(maxsize=1024)
def _evidence(world: bayes.World, pattern: _Pattern) -> float:
    return float(bayes.log_odds(world, [pattern])[0])


@lru_cache(maxsize=65536)
def _update(odds: float, evidence: float, gamma: float, delta: float, lapse: float) -> tuple[float, float]:
    """The log odds after a trial, and the chance of answering common cause. Bots meet the same few again and again."""
    after = accumulate(np.array([odds, evidence]), delta)[-1]
    return float(after), float(with_lapses(bayes.p_common_cause(after, gamma), lapse))


def learner(world: bayes.World, name: str, options: Mapping[str, str]) -> PlayerMaker:
    require_learner(name, _LEARNERS)
    values = _FIXED.get(name, {}) | read_parameters(name, RULES.get(name, ()), options)

    def player(rng: np.random.Generator) -> Player:
        odds = 0.0
        seen: list[_Pattern] = []

        def play(step: Json) -> str | None:
            nonlocal odds, seen
            if step["kind"] != "choice":
                odds, seen = 0.0, []
                return None
            seen.append(tuple(map(step["words"].index, step["words"])))
            if name == "counting":
                chance = float(with_lapses(counting_heuristic(np.array(seen))[-1], values["lapse"]))
            else:
                odds, chance = _update(odds, _evidence(world, seen[-1]), **values)
            return str(bayes.COMMON_CAUSE if rng.random() < chance else bayes.COMMON_EFFECT)

        return play

    return player
