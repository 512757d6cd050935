"""The results that go beyond the paper's design: learning by trial, links, kinds of test, mixtures and confidence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Chart, Data, Grid, Item
from alienminds.reporting.analysis.drawing import (
    COLOURS,
    PANELS_HEADER,
    WIDTH,
    counting_ticks,
    floats,
    letter,
    panels,
    points,
)
from alienminds.reporting.analysis.numbers import label, with_ends, written

from ..model_tables import LEADERS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BY_BLOCK = "Final accuracy by block. The line has the mean of participants' own slopes."
_LINKS = {
    "true": "In the true network",
    "reversed": "The reverse of a true link",
    "indirect": "A short cut along a true path",
    "absent": "Any other",
}
_MASSES = {
    "true_network": "The true network",
    "best_network": "Its best network",
    "leading": f"Its leading {LEADERS} networks",
    "remaining": "All the remaining networks",
}
_OBSERVERS = {"people": "Participants", "ideal": "Ideal observer", "forgetful": "Forgetful observer"}
_VAGUE = 0.25
"""A posterior standard deviation close to the prior's 0.29."""


def learning(results: Json) -> Iterator[Item]:
    yield _chart(results)
    yield Grid(
        "Links at the end of a block",
        ["Link", "In participants' answers", "The ideal observer's probability"],
        [
            [_LINKS[kind], with_ends(x["people"]), with_ends(x["ideal"])]
            for kind, x in results["links"].items()
            if x["ideal"][0] is not None
        ],
    )
    yield Grid(
        "The ideal observer's belief at the end of a block",
        ["Networks", "Mean probability"],
        [[_MASSES[key], with_ends(mass)] for key, mass in results["ideal_belief"].items()],
    )


def yoked_pairs(found: list[Json]) -> Grid:
    return Grid(
        "The lead of choosing the tests over watching them, in final accuracy",
        ["Yoked condition", "Pairs", "Exact network", "Links"],
        [[x["condition"], f"{x['pairs']:,}", with_ends(x["exact"]), with_ends(x["links"])] for x in found],
    )


def confidence(results: Json) -> Grid:
    return Grid(
        "Confidence in the final answer",
        ["Answer", "Mean rating", "The ideal observer's probability for that answer"],
        [[label(key), with_ends(x["rated"]), with_ends(x["ideal"])] for key, x in results["confidence"].items()],
    )


def kinds_of_test(results: Json) -> Iterator[Item]:
    kinds = results["test_kinds"]
    if kinds["random"]["one_on"][0] < 1 - 1e-9:
        rows = [[label(who), *(written(share[0], ".1%") for share in row.values())] for who, row in kinds.items()]
        rows[0] = ["Participants", *map(with_ends, kinds["people"].values())]
        yield Grid("The kinds of test that were made", ["Chosen by", *map(label, kinds["people"])], rows)


def mixture(results: Json) -> Iterator[Item]:
    fit = results["mixture"]
    if fit["weight_sd"] > _VAGUE:
        yield "Each participant's choices say too little to weigh their own information gain against positive testing."
        return
    yield Grid(
        "Information gain and positive testing under the priors of Nussenbaum et al. (2020)",
        ["Model", "Log evidence", "Participants it suits best"],
        [
            [label(x), written(evidence, ",.1f"), written(fit["best_for"][x], ",.0f")]
            for x, evidence in fit["log_evidence"].items()
        ],
    )
    yield (
        f"Participants' posterior mean weights on information gain average {with_ends(fit['weight'], '.2f')}, where 0 "
        f"is positive testing alone. A weight's posterior standard deviation is {fit['weight_sd']:.2f} on average."
    )


def rows_by_block(results: Json) -> list[list[object]]:
    return [["block", "final", block, *x] for block, x in enumerate(results["by_block"], 1)]


def draw_by_block(axes: Axes, results: Json) -> None:
    """Final accuracy, with the line of the participants' mean slope."""
    x = np.arange(len(results["by_block"])) + 1
    if len(x):
        points(axes, x, results["by_block"], 1, linestyle="")
        slope, mean = floats([results["learning"]["estimate"][0], results["accuracy"]["final"]])
        axes.plot(x, mean + slope * (x - x.mean()), color=COLOURS[1])
        counting_ticks(axes, len(x))
    axes.set(ylim=(0, 1.03), yticks=[0, 0.5, 1], xlabel="Block", ylabel="Final accuracy")


def _chart(results: Json) -> Chart:
    curves = results["link_score_by_trial"]
    rows: list[list[object]] = [[*PANELS_HEADER]]
    rows += [["links", who, seen, *x] for who in curves for seen, x in enumerate(curves[who]) if x[0] is not None]
    rows += rows_by_block(results)

    def draw(figure: Figure) -> None:
        trials, blocks = panels(figure, 1, 2, width_ratios=[3, 2])[0]
        seen = np.arange(len(curves["people"]))
        points(trials, seen, curves["people"], 0, label=_OBSERVERS["people"], zorder=3)
        for series, (who, style) in enumerate({"ideal": "-", "forgetful": "--"}.items(), 2):
            value, low, high = floats(curves[who]).T
            trials.fill_between(seen, low, high, color=COLOURS[series], alpha=0.15, linewidth=0)
            trials.plot(seen, value, style, color=COLOURS[series], label=_OBSERVERS[who], clip_on=False)
        trials.set(ylim=(0, 1.02), yticks=[0, 0.5, 1], xlabel="Trials seen", ylabel="Pairs of nodes right")
        trials.locator_params(axis="x", integer=True)
        draw_by_block(blocks, results)
        figure.legend(loc="outside upper left", ncols=3)

    return Chart(
        Data("learning", "Accuracy by trial and by block", rows),
        f"Learning within and across blocks, with 95% intervals. {letter(0)} The share of pairs of nodes that an "
        "answer has right, beside the best networks of an ideal and a forgetful observer on the same trials. "
        f"{letter(1)} {BY_BLOCK}",
        (WIDTH, 2.7),
        draw,
    )
