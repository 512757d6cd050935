"""The points of a block. Feedback, the export and the bonus all use these."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alienminds import bayes
from alienminds.bayes.graphs.candidates import Candidates
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.stopping import Payoff
from alienminds.bayes.trials import Floats, Ints

from .scores import best_shares, score_answers


class Points(NamedTuple):
    """For each block. The first four are those of `Performance`."""

    points: Floats
    possible: Floats
    """What a right answer would have earned after the same tests."""
    chance: Floats
    ideal: Floats
    paid_after: Ints
    """How many trials came before the answer that earned them."""


def paid_among[Item](answers: Sequence[Item], drawn: float | None) -> Item:
    """The last of a block's answers, or the one that a number from 0 to 1 picks."""
    return answers[-1 if drawn is None else int(drawn * len(answers))]


def _share(payoff: Payoff, candidates: Candidates, shares: Floats, truth: Ints) -> Floats:
    scores = score_answers(candidates, shares, truth)
    return scores.links if payoff.per_pair else scores.exact


def points_of(payoff: Payoff, answer: str, truth: str, nodes: int, tests: int) -> float:
    """For one answer. It lists no other networks, as it runs while a response is saved."""
    named = Candidates.of(bayes.parse_answer(f"{answer}|{truth}"), nodes)
    share = _share(payoff, named, named.shares([[answer]]), np.array([named.index(truth)]))
    return payoff.worth(nodes, tests) * float(share[0, 0])


def batch_points(payoff: Payoff, batch: Batch, drawn: Sequence[float | None]) -> Points:
    """For blocks that have their final answer. The ideal observer answers after the same trials, at the same cost."""
    assert batch.truth is not None
    candidates, schedule, blocks = batch.world.candidates, batch.schedule, np.arange(len(batch))
    paid = np.array([paid_among(range(len(schedule.answers)), number) for number in drawn])
    seen = np.array(list(schedule.answers))[paid]
    counts, which = np.unique(seen, return_inverse=True)
    belief = batch.history.belief(counts.tolist())[blocks, which]
    answered, guess = candidates.shares(batch.answers[blocks, paid]), np.full_like(belief, 1 / len(candidates))
    shares = np.stack([answered, guess, best_shares(payoff.expected_share(candidates, belief))], 1)
    worth = payoff.worth(batch.world.nodes, schedule.length - schedule.observed)
    points, chance, ideal = worth * _share(payoff, candidates, shares, batch.truth).T
    return Points(points, np.full(len(batch), worth), chance, ideal, seen)
