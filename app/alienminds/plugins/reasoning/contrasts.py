"""Pairs of questions that show how people depart from exact inference."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from alienminds import bayes
from alienminds.bayes.numerics import TIE
from alienminds.bayes.trials import Floats, Ints

from .questions import Question

CONTRASTS = {
    "explaining_away": "Explaining away",
    "markov_violation": "Markov violation",
    "seeing_against_doing": "Seeing against doing",
}


def contrasted_pairs(network: bayes.TableNetwork, questions: Sequence[Question], exact: Floats) -> dict[str, Ints]:
    """For each of `CONTRASTS`, the indices of two questions, (2, pairs). Its size is the first less the second."""
    pairs: dict[str, list[tuple[int, int]]] = {name: [] for name in CONTRASTS}
    for (i, one), (j, other) in permutations(enumerate(questions), 2):
        if one.asked == other.asked and (name := _contrast(network, one, other, exact[i] - exact[j])):
            pairs[name].append((i, j))
    return {name: np.array(found, np.intp).reshape(-1, 2).T for name, found in pairs.items()}


def _contrast(network: bayes.TableNetwork, one: Question, other: Question, exact_lead: float) -> str | None:
    if dict(one.seen + one.done) == dict(other.seen + other.done):
        # Signed so that exact inference is above 0, whichever way seeing moves the answer.
        return "seeing_against_doing" if exact_lead > TIE else None
    changed = {*one.seen} - {*other.seen}
    if one.done != other.done or dict(one.seen).keys() != dict(other.seen).keys() or len(changed) != 1:
        return None
    ((variable, is_on),) = changed
    seen, done = dict(one.seen), dict(one.done)
    if network.are_separated(one.asked, variable, seen, done):
        return "markov_violation" if is_on else None
    families = {name: {*own.parents} for name, own in network.variables.items()}
    are_rivals = any(state and {one.asked, variable} <= families[effect] for effect, state in seen.items())
    are_linked = variable in families[one.asked] or one.asked in families[variable]
    return "explaining_away" if are_rivals and not are_linked and not is_on and exact_lead > TIE else None
