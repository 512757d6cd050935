"""How well a list of problems separates the models of ratings."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from alienminds.bayes.models import raters
from alienminds.bayes.ratings import fit_ratings
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Bools, Floats
from alienminds.engine.run import Json
from alienminds.progress import counting
from alienminds.reporting.analysis.analysis import Measure
from alienminds.reporting.analysis.document import Grid, Item, Note
from alienminds.reporting.analysis.numbers import written
from alienminds.simulation.power.planners import PoolingPlanner, Simulated, TaskSet

from .pooled import Problems, Rated
from .rating_task import RatingTask
from .recovery import SimulatedRaters, recovery, recovery_grid
from .report.analysis import can_compare, compare
from .report.figures import model_name
from .report.rated import MEAN_RATING
from .report.section import WHY_NO_VERDICT


def simulate(task_set: TaskSet, participants: int, rng: np.random.Generator, learners: Mapping[str, str]) -> Simulated:
    simulated, tasks = SimulatedRaters(participants, learners, rng), list[RatingTask](task_set.tasks)
    owners = np.repeat(np.arange(len(tasks)), [len(task.listed) for task in tasks])
    shown = task_set.shown(simulated.people, rng)[:, owners]
    questions, typical = {}, np.empty(shown.shape)
    for question in dict.fromkeys(task.asked for task in tasks):
        problems = Problems(tuple(task for task in tasks if task.asked == question))
        is_own = np.array([task.asked == question for task in tasks])[owners]
        ratings = {model: simulated.ratings(raters.stretched(x)) for model, x in problems.rivals.items()}
        typical[:, is_own] = ratings["support"]
        questions[question] = _question(problems, ratings, shown[:, is_own], participants, rng)

    def measures_on(positions: Sequence[int]) -> dict[str, Measure]:
        counted = shown & np.isin(owners, positions)
        return {"rating": Measure(MEAN_RATING, divide((typical * counted).sum(1), counted.sum(1)), ".1f")}

    first, *others = ({"question": question} | found for question, found in questions.items())
    about = {"other_questions": others, "learners_used": f"{simulated} For contrasts, that model is causal support."}
    return Simulated(first | about, measures_on)


def _question(
    problems: Problems, ratings: Mapping[str, Floats], shown: Bools, participants: int, rng: np.random.Generator
) -> Json:
    """`ratings` are those of the followers of each model, and `shown` marks the ones that are asked for."""
    models, owners = problems.rivals, [task for task in problems.tasks for _ in task.listed]
    kinds, kind_of = np.unique(shown, axis=0, return_inverse=True)
    groups = [
        (Problems(tuple({id(task): task for task in compress(owners, marks)}.values())), kind_of == number, marks)
        for number, marks in enumerate(kinds)
    ]
    truths = [model for model, x in models.items() if raters.varies(x) and all(can_compare(own) for own, *_ in groups)]
    fits = {truth: {name: fit_ratings(x, y) for name, x in models.items()} for truth, y in models.items()}
    recovered = {}
    for truth in counting("Simulating raters", len(truths), truths):
        rated = [Rated(own, np.flatnonzero(who), ratings[truth][np.ix_(who, marks)]) for own, who, marks in groups]
        recovered[truth] = _recovery(rated, truth, participants, rng)
    mimicry = {truth: {name: fit and fit.r for name, fit in row.items()} for truth, row in fits.items()}
    return {"form": problems.form, "participants": participants, "mimicry": mimicry, "recovery": recovered}


def _recovery(rated: Sequence[Rated], truth: str, participants: int, rng: np.random.Generator) -> Json:
    comparison = compare(rated)
    assert comparison, "The true model varies, so there is one to compare."
    return recovery(comparison, truth, participants, rng)


def present(results: Json) -> Iterator[Item]:
    for found in (results, *results["other_questions"]):
        yield from [f"Ratings of {found['question']}."] if results["other_questions"] else []
        yield from _present_question(found)


def _present_question(results: Json) -> Iterator[Item]:
    names = {model: model_name(model, results["form"]) for model in results["mimicry"]}
    if results["recovery"]:
        yield recovery_grid(results, names)
    else:
        yield Note(f"The report will give no verdict, as {WHY_NO_VERDICT}.")
    yield Grid(
        "The r that each model would reach if ratings followed one of them exactly",
        ["Ratings follow", *names.values()],
        [[names[truth], *(written(r, ".3f") for r in row.values())] for truth, row in results["mimicry"].items()],
    )
    yield "Where a rival reaches 1, no number of participants will tell the two apart. Change the problems."


PLANNER = PoolingPlanner(simulate, present)
