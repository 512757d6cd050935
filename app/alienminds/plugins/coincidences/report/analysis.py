"""Ratings by problem, the prior that fits them, and the verdict between the Bayesian model and the heuristics."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, cast

import numpy as np

from alienminds.bayes.coincidences import LOG_ODDS, best_log_odds, prior_errors
from alienminds.bayes.models import raters
from alienminds.bayes.numerics import logistic
from alienminds.bayes.resampling import FEWEST_PEOPLE, RESAMPLES, Bootstrap, correlation, divide, interval
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.plugins.ratings.report.rated import (
    FEWEST_FOR_A_VERDICT,
    MEAN_RATING,
    RatedAnalysis,
    against_guessing,
    in_order,
    mean_rating,
    read_ratings,
    verdict_and_evidence,
)
from alienminds.reporting.analysis.analysis import Choices, Group, Measure, own_means, sum_and_count
from alienminds.reporting.analysis.dataset import Dataset
from alienminds.reporting.analysis.numbers import counted
from alienminds.reporting.analysis.verdicts import RULE

from ..task import CoincidenceTask, Predicted, Problem
from . import section

_LOG_ODDS_COMPARED = np.arange(-14, 3, 2)


@dataclass(frozen=True)
class Answers:
    """The ratings for one question: (people, problems), with NaN for a problem that someone lacked."""

    task: CoincidenceTask
    problems: list[Predicted]
    ratings: Floats

    @cached_property
    def support(self) -> Floats:
        return np.array([problem.support for problem in self.problems])

    @cached_property
    def rivals(self) -> dict[str, Floats]:
        return {name: np.array([problem.rivals[name] for problem in self.problems]) for name in self.task.rivals}

    @property
    def titles(self) -> dict[str, str]:
        return {"ideal": section.BAYESIAN, **self.task.rivals}

    @cached_property
    def errors(self) -> Floats:
        return prior_errors(self.support, self.ratings / 100)

    @cached_property
    def own_log_odds(self) -> Floats:
        """NaN for someone who rated no problem that the theory allows."""
        informed = (~np.isnan(self.ratings) & np.isfinite(self.support)).any(1)
        return np.where(informed, best_log_odds(self.errors), np.nan)

    def verdict(self, indices: Ints) -> Json:
        """The Bayesian model's prior is fitted over people, as γ is."""
        ratings = self.ratings[indices]
        ratings = ratings[(~np.isnan(ratings)).sum(1) >= FEWEST_FOR_A_VERDICT]
        if not len(ratings):
            return verdict_and_evidence(None, ())
        lists, list_of = np.unique(~np.isnan(ratings), axis=0, return_inverse=True)
        parts = [(had, ratings[list_of.ravel() == number][:, had]) for number, had in enumerate(lists)]
        shapes = {"ideal": [logistic(self.support + log_odds) for log_odds in _LOG_ODDS_COMPARED]}
        shapes |= {name: [values] for name, values in self.rivals.items() if raters.varies(values)}
        cells = {
            name: np.block([[raters.log_evidence(shape[had], given) for shape in own] for had, given in parts])
            for name, own in shapes.items()
        }
        counts = [had.sum() for had, given in parts for _ in given]
        return verdict_and_evidence(against_guessing(cells, self.titles), counts)


def _answers(dataset: Dataset) -> list[Answers]:
    """Someone who rated a problem twice has the mean of the two."""
    tasks: dict[str, CoincidenceTask] = {}
    given: dict[str, dict[Problem, list[tuple[Ints, Floats]]]] = {}
    for cohort in dataset.cohorts():
        task = cast(CoincidenceTask, cohort.task)
        tasks.setdefault(task.asked, task)
        for problem, own in zip(task.listed, read_ratings(dataset, cohort).T, strict=True):
            given.setdefault(task.asked, {}).setdefault(problem, []).append((cohort.indices, own[:, None]))
    found = []
    for asked, task in sorted(tasks.items()):
        predicted = {problem: task.predict(problem) for problem in given[asked]}
        order = sorted(predicted, key=lambda problem: (predicted[problem].support, problem))
        ratings = np.column_stack([own_means(len(dataset.people), given[asked][problem]) for problem in order])
        found.append(Answers(task, [predicted[problem] for problem in order], ratings))
    return found


def _row_means(values: Floats) -> Floats:
    return divide(*sum_and_count(values).T)


class CoincidencesAnalysis(RatedAnalysis):
    empty: ClassVar[Json] = {"questions": []}
    headline = staticmethod(section.headline)
    present = staticmethod(section.present)

    def __init__(self, dataset: Dataset, choices: Choices) -> None:
        super().__init__(dataset, choices)
        self._answers = _answers(dataset)

    def measures(self) -> dict[str, Measure]:
        ratings = np.hstack([answers.ratings for answers in self._answers])
        found = {"rating": Measure(MEAN_RATING, _row_means(ratings), ".1f")}
        if own := [answers.own_log_odds for answers in self._answers if answers.task.question == "theory"]:
            found["log_prior_odds"] = Measure("Own log prior odds", _row_means(np.column_stack(own)), ".2f")
        return found

    def results(self, group: Group) -> Json:
        rated = [(own, group.indices[~np.isnan(own.ratings[group.indices]).all(1)]) for own in self._answers]
        return {"questions": [self._question(answers, indices) for answers, indices in rated if len(indices)]}

    def _question(self, answers: Answers, indices: Ints) -> Json:
        ratings, prior = answers.ratings[indices], self._prior(answers, indices)
        had = np.flatnonzero(~np.isnan(ratings).all(0))
        fitted = np.nanargmin(answers.errors[indices].sum(0))
        predictions = {"ideal": logistic(answers.support + LOG_ODDS[fitted]), **answers.rivals}
        problems = [
            {
                "label": answers.problems[i].label,
                **mean_rating(ratings[:, i]),
                "median": np.nanmedian(ratings[:, i]),
                "support": answers.support[i],
                "predictions": {name: values[i] for name, values in predictions.items()},
            }
            for i in had
        ]
        means = np.array([problem["rating"] for problem in problems])
        return {
            "question": answers.task.asked,
            "participants": len(indices),
            "problems": problems,
            "prior": prior,
            "titles": answers.titles,
            "r": {name: correlation(values[had], means) for name, values in predictions.items()},
            **answers.verdict(indices),
        }

    def _prior(self, answers: Answers, indices: Ints) -> Json | None:
        """Ratings of how big a coincidence is are no probabilities, so they tell no prior."""
        indices = indices[~np.isnan(answers.own_log_odds[indices])]
        if answers.task.question != "theory" or not len(indices):
            return None
        errors, ends = answers.errors[indices], np.full(2, np.nan)
        best = float(best_log_odds(errors.sum(0)))
        if len(indices) >= FEWEST_PEOPLE:
            ends = interval(best_log_odds(Bootstrap(len(indices), self.choices.rng()).sums(errors)))
        return {
            "probability": logistic([best, *ends]),
            "log_odds": [best, *ends],
            "own": {str(self.dataset.people[i].participant): logistic(answers.own_log_odds[i]) for i in indices},
        }

    @staticmethod
    def procedure(task: Task) -> str:
        own = cast(CoincidenceTask, task)
        return (
            f"Participants saw {counted(own.block_count, 'problem')} {in_order(own)}. Each gave {own.shown}. They "
            f"rated {own.asked}, on a slider from 0 to 100 that started with no value."
        )

    @staticmethod
    def methods() -> str:
        return (
            "Following Griffiths and Tenenbaum (2007), support was the log Bayes factor for a theory against chance. "
            "For counts, the theory was a uniformly distributed rate, and chance a rate of one half. For birthdays, "
            "it was that all dates came from one set, picked uniformly from the runs of 1 to 30 days, the months and "
            "the days of the month, and chance drew each from 365 days. The prior was the one whose posteriors had the "
            f"least absolute error against all ratings, with a percentile interval from {RESAMPLES:,} resamples of "
            "participants. For the verdict, each participant's ratings were regressed on each model's predictions "
            "after a power law, with level, slope and noise integrated out under a g-prior and the log evidence "
            f"halved. The distribution of the power, g and the prior over participants was fitted by EM. {RULE}"
        )
