"""The rational test models (section 5.3.4): a learner tests the networks that it has just answered."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ..graphs.networks import parse_answer
from ..inference.forecasts import entropy, gain_for_one_belief
from ..inference.outcomes import Outcomes
from ..inference.world import World
from ..numbering import numbered
from ..trials import Floats


def entropy_after_test(world: World, answers: ArrayLike | None, theta: float, subnetworks: bool) -> Floats:
    """Eq. 7, (..., tests). The answers' rivals are the empty network, or else all their sub-networks.

    It is NaN where an answer is empty or holds no link.
    """
    if answers is None:
        raise ValueError("The rational test models need answers=.")
    outcomes = world.outcomes_as_tested
    distinct, numbers = numbered(np.asarray(answers))
    entropies = [_entropy(outcomes, world.nodes, str(x), subnetworks, 1 / (theta + 1)) for x in distinct]
    return np.array(entropies).reshape(-1, len(world.zaps)).take(numbers, 0)


@lru_cache(maxsize=16384)
def _entropy(outcomes: Outcomes, nodes: int, answer: str, subnetworks: bool, doubt: float) -> Floats:
    """For a learner who sees only who shows ZZZ, or which lights are on."""
    chances_in, test_of = outcomes.who_is_on
    favoured = {network.parent_sets(nodes) for network in parse_answer(answer or "none")}
    if (empty := (0,) * nodes) in favoured:
        return np.full(test_of.shape[1], np.nan)
    rivals = {rival for sets in favoured for rival in product(*map(_subsets, sets))} if subnetworks else {empty}
    rivals -= favoured
    belief = np.repeat([(1 - doubt) / len(favoured), doubt / len(rivals)], [len(favoured), len(rivals)])
    chances = chances_in(np.array([*sorted(favoured), *sorted(rivals)]))
    return np.maximum(entropy(belief) - gain_for_one_belief(belief, chances, test_of), 0)


def _subsets(members: int) -> list[int]:
    return [subset for subset in range(members + 1) if not subset & ~members]
