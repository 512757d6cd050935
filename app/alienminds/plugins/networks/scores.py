"""The scores of answers. The bonus, the exported tables and the report all use these."""

from typing import NamedTuple

import numpy as np

from alienminds import bayes
from alienminds.bayes.graphs.candidates import Candidates
from alienminds.bayes.graphs.features import pair_agreement
from alienminds.bayes.numerics import sums
from alienminds.bayes.trials import Floats, Ints


class Scores(NamedTuple):
    exact: Floats
    """1/m if the true network is among the m that were answered, and otherwise 0."""
    links: Floats
    """The share of pairs of nodes that the answer has right."""


def best_shares(belief: Floats) -> Floats:
    """The answer of an observer with this belief: the most probable networks, in equal shares."""
    shares = bayes.best_networks(belief).astype(float)
    shares /= sums(shares)
    return shares


def score_answers(candidates: Candidates, shares: Floats, truth: Ints) -> Scores:
    """`shares` is each network's share of each answer, as (blocks, answers, networks). Scores are (blocks, answers)."""
    exact = shares[np.arange(len(truth)), :, truth]
    return Scores(exact, pair_agreement(candidates, shares @ candidates.links, truth[:, None]))
