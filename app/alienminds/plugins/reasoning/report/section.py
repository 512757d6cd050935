"""The words, tables and figures of the reasoning task's results."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from alienminds.bayes.models.raters import FEWEST_PROBLEMS
from alienminds.engine.run import Json
from alienminds.plugins.ratings.report.presenting import (
    MEAN_COLUMNS,
    fit_grid,
    mean_cells,
    verdict_or_why_not,
    written_mean,
)
from alienminds.reporting.analysis.document import Chart, Data, Grid, Item
from alienminds.reporting.analysis.drawing import BAR_GREY, COLOURS, MARKERS, WIDTH, floats, panels
from alienminds.reporting.analysis.numbers import UNDEFINED, t_test, with_ends, written
from alienminds.reporting.analysis.verdicts import in_brief

from ..contrasts import CONTRASTS
from ..models import LENGTHS, SAMPLER, TITLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WHY_NO_VERDICT = f"that takes {FEWEST_PROBLEMS} questions whose exact answers are not all alike"
DEFINITIONS = (
    "Explaining away is the rating of a cause whose effect is seen on, when its rival cause is seen off, less that "
    "when the rival is seen on. A Markov violation is the rating when a variable that the links make irrelevant is "
    "seen on, less that when it is seen off. Seeing against doing is the difference between a state being seen and "
    "being set, in the direction that exact inference gives. Each is a person's mean over all such pairs of "
    "questions."
)
_AT_THE_LIMIT = (
    "That is the longest chain that is fitted, so many of these people may follow a longer one, or be exact."
)
_MOST_IN_A_FIGURE = 40


def links_in_words(links: Sequence[tuple[str, str]]) -> str:
    return " ".join(f"{cause}>{effect}" for cause, effect in sorted(links)) or "no links"


def headline(results: Json) -> dict[str, str]:
    contrasts = results["contrasts_of_questions"]
    sizes = {CONTRASTS[name]: with_ends(found["people"], ".1f") for name, found in contrasts.items()}
    return {"Best model": in_brief(results["verdict"]), **sizes}


def present(results: Json) -> list[Item]:
    fitted = "with its fitted median of" if results["verdict"] else "with"
    titles = TITLES | {SAMPLER: f"Mutation sampler, {results['states']} states"}
    return [
        *_verdict(results),
        f"Ratings lay {with_ends(results['error'], '.1f')} points from the exact answer, on average. Below, the "
        f"mutation sampler is shown {fitted} {results['states']} states, and neither model is scaled to the ratings.",
        *([_AT_THE_LIMIT] if results["states"] == LENGTHS[-1] else []),
        *_contrasts(results["contrasts_of_questions"], titles),
        *(item for number, own in enumerate(results["networks"], 1) for item in _network(own, number, titles)),
    ]


def _verdict(results: Json) -> Iterator[Item]:
    yield from verdict_or_why_not(results["verdict"], "ratings", WHY_NO_VERDICT)
    if results["verdict"]:
        evidence = results["evidence"]
        yield fit_grid("ratings", {model: fit["title"] for model, fit in evidence.items()}, evidence, {})


def _contrasts(contrasts: Json, titles: dict[str, str]) -> Iterator[Item]:
    if not contrasts:
        yield "No two questions make a pair that measures explaining away, a Markov violation, or seeing against doing."
        return
    yield Grid(
        "Differences between pairs of questions, in points of the scale, with 95% intervals",
        ["Measure", "Participants", "People", *titles.values(), "People against exact inference"],
        [
            [
                CONTRASTS[name],
                found["participants"],
                with_ends(found["people"], ".1f"),
                *(written(found[model], ".1f") for model in titles),
                UNDEFINED if found["against_exact"]["p"] is None else t_test(found["against_exact"]),
            ]
            for name, found in contrasts.items()
        ],
    )
    yield DEFINITIONS


def _network(network: Json, number: int, titles: dict[str, str]) -> Iterator[Item]:
    questions, title = network["questions"], f"Ratings in the network {network['links']}"
    if len(questions) <= _MOST_IN_A_FIGURE:
        yield _chart(questions, f"reasoning-{number}", title, titles)
    rows = [[x["question"], written_mean(x), *(written(x[m], ".1f") for m in titles)] for x in questions]
    errors = ["Root mean square error", UNDEFINED, *(written(network["rms_error"][model], ".1f") for model in titles)]
    yield Grid(f"{title}, with 95% intervals", ["Question", "Rating", *titles.values()], [*rows, errors])


def _chart(questions: Sequence[Json], name: str, title: str, titles: dict[str, str]) -> Chart:
    rows = [["question", *MEAN_COLUMNS, *titles]]
    rows += [[x["question"], *mean_cells(x), *(x[model] for model in titles)] for x in questions]

    def draw(figure: Figure) -> None:
        axes, y = panels(figure, 1, 1)[0, 0], np.arange(len(questions))
        axes.barh(y, [x["rating"] for x in questions], 0.75, color=BAR_GREY, label="People")
        axes.hlines(y, *floats([x["rating_interval"] for x in questions]).T, color="black", linewidth=0.6)
        for (model, label), colour, marker, fill in zip(
            titles.items(), COLOURS, MARKERS, ("full", "none"), strict=False
        ):
            axes.plot(
                [x[model] for x in questions], y, marker, color=colour, fillstyle=fill, label=label, clip_on=False
            )
        axes.set_yticks(y, [x["question"] for x in questions])
        axes.set(xlim=(0, 100), ylim=(len(y) - 0.4, -0.6), xlabel="Chance of being on (%)")
        figure.legend(loc="outside upper center", ncols=3)

    caption = f"{title}. Bars are mean ratings, with 95% intervals. Marks are the models' own answers."
    return Chart(Data(name, title, rows), caption, (WIDTH, 1 + 0.16 * len(questions)), draw)
