"""What an answer earns, and when an observer who wants the most points stops testing (Coenen et al., 2015)."""

from dataclasses import dataclass
from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from ..graphs.candidates import Candidates
from ..graphs.features import pair_chances
from ..inference.world import World
from ..numbering import distinct_rows
from ..numerics import TIE
from ..trials import Bools, Floats, Ints
from .lookahead import after_outcomes, outcome_chances

_MOST_FOR_ONE_TEST = 3_000_000
"""Networks times outcomes. With more, the observer makes no plan."""
_MOST_FOR_A_PLAN = 200_000
"""Beliefs times networks times outcomes. The observer plans as many tests ahead as this allows, and at least one."""


@dataclass(frozen=True)
class Payoff:
    """A right answer is worth a point, or a point for each pair of nodes, and one that is partly right earns its share.

    Each test beyond the `fewest_tests` takes `test_cost` off that worth, down to nothing.
    """

    per_pair: bool = False
    test_cost: float = 0
    fewest_tests: int = 0

    def worth(self, nodes: int, tests: int) -> float:
        whole = comb(nodes, 2) if self.per_pair else 1
        return max(0.0, round(whole - self.test_cost * max(0, tests - self.fewest_tests), 12))

    def expected_share(self, candidates: Candidates, belief: Floats) -> Floats:
        """How much of the worth each candidate is expected to earn as an answer: (..., networks)."""
        if not self.per_pair:
            return belief
        states = _marked_states(candidates)
        shares: Floats = belief @ states @ states.T / comb(candidates.nodes, 2)
        return shares


@lru_cache(maxsize=64)
def _marked_states(candidates: Candidates) -> Floats:
    return pair_chances(candidates.links, candidates.nodes)


class Plan(NamedTuple):
    stop: float
    """The points expected from answering now."""
    tests: Floats
    """The points expected from each of the world's tests, followed by the best play."""
    tests_ahead: int
    """How far the plan looked."""
    is_exact: bool
    """Whether looking further could change nothing. Otherwise `tests` are lower bounds."""
    stops: bool


def can_plan_to_stop(world: World) -> bool:
    """A plan follows beliefs about networks alone, so the observer must know the strengths."""
    return not world.strength_prior and len(world.candidates) * len(world.outcomes.possible) <= _MOST_FOR_ONE_TEST


def plan_to_stop(world: World, payoff: Payoff, belief: Floats, made: int, limit: int) -> Plan:
    """For an observer with this belief, who has made so many tests and may go on to the `limit`."""
    # Many people reach the same belief, and with few candidates its plan is the only costly part.
    return _plan(world, payoff, belief.round(12).tobytes(), made, limit)


def would_stop(world: World, payoff: Payoff, belief: Floats, made: int, limit: int) -> bool:
    """Where it cannot plan, it goes on for as long as a sure answer after another test would earn more."""
    if can_plan_to_stop(world):
        return plan_to_stop(world, payoff, belief, made, limit).stops
    return not _may_gain(world, payoff, belief[None], made)[1][0]


def _may_gain(world: World, payoff: Payoff, beliefs: Floats, made: int) -> tuple[Floats, Bools]:
    """The points expected from answering now, and whether another test is due or could possibly add to them."""
    now = payoff.worth(world.nodes, made) * payoff.expected_share(world.candidates, beliefs).max(1)
    return now, (made < payoff.fewest_tests) | (now < payoff.worth(world.nodes, made + 1) - TIE)


class _Level(NamedTuple):
    """The distinct beliefs that a number of tests can lead to."""

    stop: Floats
    goes_on: Bools
    chances: Floats
    """Of each outcome, for the beliefs that go on."""
    leads_to: Ints
    """For each of those outcomes, its belief's index in the next level."""


@lru_cache(maxsize=1024)
def _plan(world: World, payoff: Payoff, belief: bytes, made: int, limit: int) -> Plan:
    """Lists the beliefs that each further test can lead to, and then works back from the last."""
    chances, beliefs = outcome_chances(world), np.frombuffer(belief)[None]
    levels: list[_Level] = []
    work = 0
    while True:
        tests = made + len(levels)
        stop, may_gain = _may_gain(world, payoff, beliefs, tests)
        goes_on = (may_gain & (tests < limit)) | (not levels)
        work += int(goes_on.sum()) * chances.size
        if not goes_on.any() or (levels and work > _MOST_FOR_A_PLAN):
            break
        outcomes, after = after_outcomes(beliefs[goes_on], chances)
        beliefs, leads_to = _distinct(after, outcomes > 0)
        levels.append(_Level(stop, goes_on, outcomes, leads_to))
    is_exact, best = not goes_on.any(), stop
    for ahead, level in reversed(list(enumerate(levels))):
        values = (level.chances * best[level.leads_to]) @ world.outcomes.test_of
        best = level.stop * (made + ahead >= payoff.fewest_tests)
        best[level.goes_on] = np.maximum(best[level.goes_on], values.max(1))
    now = float(levels[0].stop[0])
    # Tests that cost nothing can only help, even where the plan did not look far enough to see how.
    stops = made >= payoff.fewest_tests and now >= values.max() - TIE and (is_exact or payoff.test_cost > 0)
    return Plan(now, values[0], len(levels), is_exact, bool(stops))


def _distinct(beliefs: Floats, possible: Bools) -> tuple[Floats, Ints]:
    """The distinct beliefs among the possible ones, and each one's index there."""
    rows = beliefs[possible]
    first, numbers = distinct_rows(rows.round(11))
    indices = np.zeros(possible.shape, np.intp)
    indices[possible] = numbers
    return rows[first], indices
