"""What the reports of all tasks with rated blocks share."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from alienminds.bayes import statistics
from alienminds.bayes.models.verdicts import Comparison, Rival
from alienminds.bayes.trials import Floats
from alienminds.engine.problems import ProblemTask
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.errors import Refusal
from alienminds.reporting.analysis.analysis import Analysis, Timing
from alienminds.reporting.analysis.dataset import Cohort, Dataset, whole
from alienminds.reporting.analysis.verdicts import named_model, scores_of, verdict_of

MEAN_RATING = "Mean rating"
FEWEST_FOR_A_VERDICT = 3
"""Any model that orders two problems rightly fits them perfectly."""


class RatedAnalysis(Analysis):
    @staticmethod
    def timings(task: Task) -> Sequence[Timing]:
        return [Timing("response_time", "Response time", "blocks", ("rt_ms",))]


def _within(values: Sequence[int], text: str) -> int:
    if (number := whole(text)) not in values:
        raise ValueError(text)
    return number


def as_rating(text: str) -> int:
    return _within(range(101), text)


def read_ratings(dataset: Dataset, cohort: Cohort) -> Floats:
    """In the order of the task's list: (people, problems)."""
    task = cohort.task
    rows = dataset.rows(cohort, "blocks", block=task.block_count)
    problems = dataset.read("blocks", "problem", partial(_within, range(1, task.block_count + 1)), int, rows)
    ratings = dataset.read("blocks", "rating", as_rating, float, rows)
    if (wrong := (np.sort(problems) != np.arange(task.block_count) + 1).any(1)).any():
        participant = dataset.people[cohort.indices[wrong.argmax()]].participant
        raise Refusal(f"The blocks table does not hold each problem once for participant {participant}.")
    return np.take_along_axis(ratings, problems.argsort(), 1)


def against_guessing(
    evidence: Mapping[str, Floats], titles: Mapping[str, str], families: Mapping[str, str] | None = None
) -> Comparison:
    """`evidence` has each model's lead over guessing. Without `families`, each model is a family of its own."""
    guessing = Rival("guessing", "Guessing", "Guessing", is_guessing=True)
    rivals = [Rival(model, titles[model], (families or titles)[model]) for model in evidence]
    return Comparison([guessing, *rivals], {guessing.name: np.zeros((len(evidence[rivals[0].name]), 1)), **evidence})


def verdict_and_evidence(comparison: Comparison | None, ratings: ArrayLike) -> Json:
    """`ratings` has the number that each person in the comparison gave."""
    verdict = verdict_of(comparison) if comparison else None
    evidence = scores_of(comparison, np.asarray(ratings, float)) if comparison else None
    return {"verdict": verdict, "best_model": named_model(verdict), "evidence": evidence}


def mean_rating(ratings: Floats) -> Json:
    """Of one problem, from a rating for each person, or NaN for someone who lacked it."""
    rating, *ends = statistics.mean(ratings).clip(0, 100)
    return {"participants": (~np.isnan(ratings)).sum(), "rating": rating, "rating_interval": ends}


def in_order(task: ProblemTask) -> str:
    """For the methods."""
    return "in a fixed order" if task.problem_order == "listed" else "in a random order"
