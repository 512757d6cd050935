"""The results that go beyond the paper's design: learning by trial, links, kinds of test, mixtures and confidence."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ....tasks.aliens.modelled import LEADERS
from ....tasks.run import Json
from ..document import Chart, Data, Grid, Item, Note
from ..drawing import COLOURS, GREY, WIDTH, floats, panels, points
from ..numbers import label, with_ends, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
    yield Grid(
        "Information gain and positive testing, with each participant's own temperature and weight",
        ["Model", "Log evidence", "Participants it suits best"],
        [
            [label(x), written(evidence, ",.1f"), written(fit["best_for"][x], ",.0f")]
            for x, evidence in fit["log_evidence"].items()
        ],
    )
    yield (
        f"The mean weight on information gain is {with_ends(fit['weight'], '.2f')}, where 0 is positive testing alone. "
        f"A participant's own weight has a posterior standard deviation of {fit['weight_sd']:.2f} on average."
    )
    if fit["weight_sd"] > _VAGUE:
        yield Note("These choices say little about the weights, which stay close to the prior's mean of 0.5.")
    keys = ("participant", "first", "final", "final_links", "weight", "weight_sd", "tau")
    rows = [[person[key] for key in keys] for person in results["individuals"]]
    yield Data("participants", "Each participant's accuracy and mixture weight", [keys, *rows])


def _chart(results: Json) -> Chart:
    curves = results["link_score_by_trial"]
    weights = [person["weight"] for person in results["individuals"] if person["weight"] is not None]
    counts, edges = np.histogram(weights, 10, (0, 1))
    rows: list[list[object]] = [["panel", "series", "x", "value", "low", "high"]]
    rows += [["links", who, seen, *x] for who in curves for seen, x in enumerate(curves[who]) if x[0] is not None]
    rows += [
        ["weights", "people", round(edge + 0.05, 2), n, None, None]
        for edge, n in zip(edges, counts, strict=False)
        if weights
    ]

    def draw(figure: "Figure") -> None:
        grid = panels(figure, 1, 1 + bool(weights), (0.55, 0.1, 0.35, 0.42), wspace=0.22)[0]
        seen = np.arange(len(curves["people"]))
        points(grid[0], seen, curves["people"], 0, label=_OBSERVERS["people"], zorder=3)
        for series, (who, style) in enumerate({"ideal": "-", "forgetful": "--"}.items(), 1):
            value, low, high = floats(curves[who]).T
            grid[0].fill_between(seen, low, high, color=COLOURS[series], alpha=0.15, linewidth=0)
            grid[0].plot(seen, value, style, color=COLOURS[series], label=_OBSERVERS[who], clip_on=False)
        grid[0].set(ylim=(0, 1.02), xlabel="Trials seen", ylabel="Pairs of nodes right")
        grid[0].locator_params(axis="x", integer=True)
        for axes in grid[1:]:
            axes.bar(edges[:-1] + 0.05, counts, 0.092, color=GREY)
            axes.set(xlim=(0, 1), xlabel="Weight on information gain", ylabel="Participants")
            axes.locator_params(axis="y", integer=True, nbins=5)
        figure.legend(loc="upper left", bbox_to_anchor=(0.06, 1), ncols=3)

    caption = (
        "share of pairs of nodes that an answer has right, beside both observers' best networks on the same trials."
    )
    return Chart(
        Data("learning", "Accuracy by trial" + ", and mixture weights" * bool(weights), rows),
        f"Left: the {caption} Right: each participant's mixture weight." if weights else f"The {caption}",
        (WIDTH if weights else 4.6, 2.7),
        draw,
    )
