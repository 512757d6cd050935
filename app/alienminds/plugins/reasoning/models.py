"""What exact inference and the mutation sampler say about some questions, and how well each explains people."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from alienminds import bayes
from alienminds.bayes.models import raters
from alienminds.bayes.models.parameters import Parameter
from alienminds.bayes.tables.mutation_sampler import MOST_STATES
from alienminds.bayes.trials import Floats

from .questions import Question

EXACT, SAMPLER = "exact", "mutation_sampler"
TITLES = {EXACT: "Exact inference", SAMPLER: "Mutation sampler"}
LENGTHS = (2, 3, 4, 6, 8, 12)
"""A long chain gives the exact answers, so the grid stops short of being the sampler's rival."""
STATES = Parameter("states", "k", 6, LENGTHS, least=1, most=MOST_STATES, whole=True)


class Predictions(NamedTuple):
    exact: Floats
    """(questions,)"""
    sampler: Floats
    """(LENGTHS, questions)"""

    @staticmethod
    def of(network: bayes.TableNetwork, questions: Sequence[Question]) -> Predictions:
        return Predictions(
            np.array([network.chance(*question.arguments) for question in questions]),
            np.array([bayes.mutation_sampler(network, *question.arguments, LENGTHS) for question in questions]).T,
        )

    @staticmethod
    def joined(parts: Sequence[Predictions]) -> Predictions:
        return Predictions(*(np.concatenate(arrays, -1) for arrays in zip(*parts, strict=True)))

    @property
    def can_be_compared(self) -> bool:
        """Each person's use of the scale is fitted, which takes several questions."""
        return len(self.exact) >= raters.FEWEST_PROBLEMS and raters.varies(self.exact)

    def log_evidence(self, ratings: Floats) -> dict[str, Floats]:
        """Each model's lead over ratings that ignore the question: (people, cells). The sampler's go by length."""
        by_length = [raters.log_evidence(own, ratings) for own in self.sampler]
        return {EXACT: raters.log_evidence(self.exact, ratings), SAMPLER: np.hstack(by_length)}

    def fits(self, ratings: Floats) -> dict[str, raters.RaterFits]:
        """Each person's own, by least squares."""
        by_length = [raters.fit_raters(own, ratings) for own in self.sampler]
        logs = np.array([fit.log_likelihood for fit in by_length])
        best = logs.argmax(0), np.arange(len(ratings))
        parameters = {
            key: np.array([fit.parameters[key] for fit in by_length])[best] for key in by_length[0].parameters
        }
        states = np.where(np.ptp(logs, 0) > 1e-6, np.array(LENGTHS)[best[0]], np.nan)
        bic = np.array([fit.bic for fit in by_length])[best] + np.log(ratings.shape[1])
        return {
            "guessing": raters.fit_guessers(ratings),
            EXACT: raters.fit_raters(self.exact, ratings),
            SAMPLER: raters.RaterFits({STATES.name: states, **parameters}, logs[best], bic),
        }
