"""Mean ratings by problem, each model's fit to them, and the verdict among the models."""

from collections.abc import Sequence
from typing import ClassVar, cast

import numpy as np

from alienminds.bayes.models import raters
from alienminds.bayes.models.verdicts import Comparison
from alienminds.bayes.ratings import fit_ratings, power_law
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Floats
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.reporting.analysis.analysis import BRIEFED, Choices, Group, Measure, own_means
from alienminds.reporting.analysis.dataset import Cohort, Dataset
from alienminds.reporting.analysis.drawing import floats
from alienminds.reporting.analysis.numbers import counted
from alienminds.reporting.analysis.verdicts import RULE

from ..pooled import Problems, Rated, by_question, shared_models
from ..problems import Problem
from ..rating_task import RatingTask
from . import section
from .figures import model_name
from .rated import (
    FEWEST_FOR_A_VERDICT,
    MEAN_RATING,
    RatedAnalysis,
    against_guessing,
    in_order,
    mean_rating,
    read_ratings,
    verdict_and_evidence,
)


def compare(parts: Sequence[Rated]) -> Comparison | None:
    """For the ratings of one question. A model that predicts the same for every problem is left to guessing."""
    form, predictions = parts[0].problems.form, [part.problems.rivals for part in parts]
    shared = shared_models(predictions)
    models = [model for model in shared if any(raters.varies(own[model]) for own in predictions)]
    cells = {
        model: np.concatenate(
            [raters.log_evidence(own[model], part.ratings) for own, part in zip(predictions, parts, strict=True)]
        )
        for model in models
    }
    if not cells:
        return None
    return against_guessing(cells, {x: model_name(x, form) for x in models}, {x: _family(x) for x in models})


def _family(model: str) -> str:
    """Models that differ only in their form or their priors are one family."""
    return "Causal support" if "support" in model else model_name(model.removeprefix("sparse_strong_"))


def can_compare(problems: Problems) -> bool:
    return len({problem for task in problems.tasks for problem in task.listed}) >= FEWEST_FOR_A_VERDICT


class RatingsAnalysis(RatedAnalysis):
    empty: ClassVar[Json] = {"questions": []}
    headline = staticmethod(section.headline)
    present = staticmethod(section.present)

    def __init__(self, dataset: Dataset, choices: Choices) -> None:
        super().__init__(dataset, choices)
        self._rated = [
            pair
            for course in dataset.courses()
            for pair in by_question(course[0].indices, map(self._ratings, course)).items()
        ]

    def _ratings(self, cohort: Cohort) -> tuple[RatingTask, Floats]:
        return cast(RatingTask, cohort.task), read_ratings(self.dataset, cohort)

    def measures(self) -> dict[str, Measure]:
        means = own_means(len(self.dataset.people), ((rated.indices, rated.ratings) for _, rated in self._rated))
        return {"rating": Measure(MEAN_RATING, means, ".1f")}

    def results(self, group: Group) -> Json:
        questions: dict[str, list[Rated]] = {}
        for question, (problems, indices, ratings) in self._rated:
            if (mine := np.isin(indices, group.indices)).any():
                questions.setdefault(question, []).append(Rated(problems, indices[mine], ratings[mine]))
        return {"questions": [_question(parts) for _, parts in sorted(questions.items())]}

    @staticmethod
    def procedure(task: Task) -> str:
        own = cast(RatingTask, task)
        order = "" if own.block_count == 1 else f" {in_order(own)}"
        return (
            f"{BRIEFED}participants saw {counted(own.block_count, 'problem')}{order}. Each "
            f"consisted of {own.shown}. They then rated {own.asked}, on a slider from 0 to 100 that started with no "
            "value."
        )

    @staticmethod
    def methods() -> str:
        return (
            "The models were those of Griffiths and Tenenbaum (2005), with causal support under every functional "
            "form, and the posterior mean of the cause's strength. Where the question was whether cases were "
            "produced or prevented, both also had the sparse and strong priors of Lu et al. (2008). "
            "Mean ratings were compared with each by Pearson's "
            "r, after the transform sign(x)·|x|^γ with the γ from 0.1 to 10 that made r highest, leaving out problems "
            "for which the model is undefined. For the verdict, each participant's ratings were regressed on each "
            "model's transformed predictions, with an undefined one midway between the others. Their level, slope and "
            "noise were integrated out under a g-prior, and the log evidence was halved to allow for noise that is not "
            f"normal. The distribution of γ and g over participants was fitted by EM. {RULE}"
        )


def _question(parts: Sequence[Rated]) -> Json:
    task, problems = parts[0].problems.tasks[0], _problems(parts)
    means = floats([problem["rating"] for problem in problems])
    shared = shared_models([problem["predictions"] for problem in problems])
    predictions = {model: floats([p["predictions"][model] for p in problems]) for model in shared}
    enough = [part for part in parts if can_compare(part.problems)]
    counts = [len(part.problems) for part in enough for _ in part.indices]
    return {
        "question": task.asked,
        "form": task.form,
        "participants": sum(len(part.indices) for part in parts),
        "problems": problems,
        "fits": {model: _fit(values, means) for model, values in predictions.items()},
        **verdict_and_evidence(compare(enough) if enough else None, counts),
    }


def _problems(parts: Sequence[Rated]) -> list[Json]:
    """Problems with the same counts are one problem, whichever list they were on. Each person counts once in each."""
    about: dict[Problem, Json] = {}
    given: dict[Problem, list[Floats]] = {}
    for problems, _, ratings in parts:
        rivals, listed = problems.rivals, [problem for task in problems.tasks for problem in task.listed]
        owners = {problem: task for task in problems.tasks for problem in task.listed}
        for problem, task in owners.items():
            numbers = [number for number, own in enumerate(listed) if own == problem]
            about[problem] = {
                "counts": dict(zip(task.layout.columns, problem, strict=True)),
                "label": task.label(problem),
                "predictions": {model: values[numbers[0]] for model, values in rivals.items()},
            }
            given.setdefault(problem, []).append(ratings[:, numbers].mean(1))
    for problem, ratings_by_part in given.items():
        about[problem] |= mean_rating(np.concatenate(ratings_by_part))
    return list(about.values())


def _fit(predictions: Floats, means: Floats) -> Json | None:
    """`fitted` is on the scale of the ratings. A model that gets their order wrong is not turned upside down."""
    if not (fit := fit_ratings(predictions, means)):
        return None
    values = power_law(predictions / np.nanmax(np.abs(predictions)), fit.gamma)
    seen = means[~np.isnan(values)]
    fitted = seen.mean() + abs(fit.r) * seen.std() * divide(values - np.nanmean(values), np.nanstd(values))
    return {"r": fit.r, "gamma": fit.gamma, "problems": fit.points, "fitted": fitted}
