"""Simulated studies, drawn from one pool of simulated people so that each person is fitted only once."""

from math import ceil
from typing import NamedTuple

import numpy as np

from ...bayes.models.verdicts import Comparison
from ...bayes.trials import Floats

POOL_FOR_A_PARTICIPANT = 2
"""A study takes at most half of the pool, so that studies still differ from each other."""


def drawn_studies(pool: int, participants: int, studies: int, rng: np.random.Generator) -> Floats:
    """How often each study holds each of the pool's people: (studies, pool).

    A pool has chance patterns of its own. Drawing with replacement would add a whole sample's chance to those, and
    overstate how often a false model is named. So nobody is drawn twice, unless the study is too large for the pool,
    which is then taken as few times over as will do.
    """
    copies = np.full(pool, ceil(POOL_FOR_A_PARTICIPANT * participants / pool))
    return rng.multivariate_hypergeometric(copies, participants, studies, method="count").astype(float)


class Outcomes(NamedTuple):
    """The share of studies with each verdict, where everyone follows one model. All but `wins` sum to 1."""

    model: float
    """The true model is named."""
    only_family: float
    sibling: float
    """The true family is named, but another of its members beats the true model."""
    other_family: float
    people_differ: float
    not_told_apart: float
    wins: dict[str, float]
    """By model, the share in which it scores highest."""

    @property
    def family(self) -> float:
        return self.model + self.only_family + self.sibling


def outcomes_of(comparison: Comparison, studies: Floats, truth: str, family: str) -> Outcomes:
    """The report's verdicts on some `drawn_studies`. `family` is that of the model `truth`.

    Studies that hold people twice are not asked whether people differ. The pooled prior would fit the chance patterns
    that the copies repeat, and so find differences that fresh people would not show.
    """
    found, rivals = comparison.verdicts(studies), comparison.models
    if studies.max() > 1:
        never = np.zeros(len(studies), bool)
        found = found._replace(people_differ=never, may_differ=never)
    is_true = np.array([rival.name == truth for rival in rivals])
    in_family = found.named & np.array([rival.family == family for rival in rivals])[found.best]
    unbeaten, alone = found.unbeaten[:, is_true].any(1), (found.unbeaten == is_true).all(1)
    return Outcomes(
        model=(in_family & alone).mean(),
        only_family=(in_family & unbeaten & ~alone).mean(),
        sibling=(in_family & ~unbeaten).mean(),
        other_family=(found.named & ~in_family).mean(),
        people_differ=found.people_differ.mean(),
        not_told_apart=(~found.named & ~found.people_differ).mean(),
        wins={rival.name: (found.best == index).mean() for index, rival in enumerate(rivals)},
    )
