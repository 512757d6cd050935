"""The words, tables and figure of the coincidence tasks' results."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from alienminds.engine.run import Json
from alienminds.plugins.ratings.report.presenting import (
    MEAN_COLUMNS,
    by_question,
    fit_grid,
    mean_cells,
    verdict_or_why_not,
    written_mean,
)
from alienminds.reporting.analysis.document import Chart, Data, Grid, Item, Note
from alienminds.reporting.analysis.drawing import COLOURS, WIDTH, floats, panels
from alienminds.reporting.analysis.numbers import UNDEFINED, with_ends, written
from alienminds.reporting.analysis.verdicts import in_brief

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BAYESIAN = "Bayesian"
_MOST_DRAWN = 40
_LONGEST_LABEL = 40
_NEAR_AN_END = 0.05
"""A posterior that is nearer to 0 or 1 hardly changes with the prior."""


def headline(results: Json) -> dict[str, str]:
    """Each figure follows its question where a group was asked several."""
    questions = results["questions"]

    def each(figures: list[str]) -> str:
        if len(questions) == 1 or set(figures) == {UNDEFINED}:
            return figures[0]
        return by_question(questions, figures)

    return {
        "Fitted prior": each([_prior(q) if q["prior"] else UNDEFINED for q in questions]),
        "Best model": each([in_brief(q["verdict"]) for q in questions]),
    }


def _prior(question: Json) -> str:
    return with_ends(question["prior"]["probability"], ".2g")


def present(results: Json) -> list[Item]:
    return [item for number, question in enumerate(results["questions"], 1) for item in _question(question, number)]


def _question(question: Json, number: int) -> Iterator[Item]:
    ratings, problems, titles = f"ratings of {question['question']}", question["problems"], question["titles"]
    if question["prior"]:
        yield from _about_the_prior(question, number)
    yield from verdict_or_why_not(question["verdict"], ratings, "that takes three problems")
    yield _chart(question, number)
    correlations = [written(question["r"][name], ".3f") for name in titles]
    yield fit_grid(ratings, titles, question["evidence"], {"r with the means": correlations})
    yield Grid(
        f"The {ratings}, with each model's predictions from 0 to 1",
        ["Problem", "Mean, with its 95% interval", "Median", "Support", *titles.values()],
        [
            [
                p["label"],
                written_mean(p),
                written(p["median"], ".1f"),
                "−∞" if p["support"] is None else written(p["support"]),
                *(written(p["predictions"][name]) for name in titles),
            ]
            for p in problems
        ],
    )


def _about_the_prior(question: Json, number: int) -> Iterator[Item]:
    problems = question["problems"]
    yield f"For {question['question']}, the fitted prior is {_prior(question)}. It estimates the median person's."
    if not any(_NEAR_AN_END < p["predictions"]["ideal"] < 1 - _NEAR_AN_END for p in problems):
        yield Note(
            "Under that prior every problem is all but certain, one way or the other, so very different priors would "
            "fit nearly as well. Add problems with evidence of other strengths."
        )
    if question["verdict"] and "ideal" not in question["verdict"]["models"]:
        yield Note("The verdict is not for the Bayesian model, so this prior may describe nobody's belief.")
    if mere := [p["label"] for p in problems if (p["support"] or 0) > 0 and p["predictions"]["ideal"] < 0.5]:
        yield f"These are coincidences, as they support the theory and yet leave it unlikely: {'; '.join(mere)}."
    own = [[int(participant), prior] for participant, prior in question["prior"]["own"].items()]
    yield Data(f"priors-{number}", "Each participant's own fitted prior", [["participant", "prior"], *own])


def _chart(question: Json, number: int) -> Chart:
    problems, names = question["problems"], list(question["titles"])
    rows = [
        [p["label"], *mean_cells(p), p["median"], p["support"]] + [p["predictions"][name] for name in names]
        for p in problems
    ]
    header = ["problem", *MEAN_COLUMNS, "median", "support", *names]
    drawn = problems[:: -(-len(problems) // _MOST_DRAWN)]
    return Chart(
        Data(f"ratings-{number}", "Ratings and the Bayesian model", [header, *rows]),
        f"Ratings of {question['question']}, in order of support. Means have 95% intervals. The line is the Bayesian "
        "model, fitted to all ratings." + (f" {len(drawn)} of the problems are drawn." if drawn != problems else ""),
        (WIDTH, 1.0 + 0.19 * len(drawn)),
        partial(_draw, drawn),
    )


def _draw(problems: list[Json], figure: Figure) -> None:
    ((axes,),), y = panels(figure, 1, 1), np.arange(len(problems))
    mean, low, high = floats([[p["rating"], *p["rating_interval"]] for p in problems]).T
    axes.hlines(y, low, high, color="black", linewidth=0.7)
    axes.plot(mean, y, "o", color="black", label="Mean rating")
    axes.plot([p["median"] for p in problems], y, "|", color=COLOURS[1], markersize=8, label="Median")
    axes.plot([100 * p["predictions"]["ideal"] for p in problems], y, color=COLOURS[0], label=BAYESIAN)
    labels = [p["label"] if len(p["label"]) <= _LONGEST_LABEL else f"{p['label'][:_LONGEST_LABEL]}…" for p in problems]
    axes.set_yticks(y, labels)
    axes.set(xlim=(-2, 102), ylim=(len(y) - 0.4, -0.6), xlabel="Rating")
    figure.legend(loc="outside upper center", ncols=3)
