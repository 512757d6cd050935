"""The words, tables and figure of the blicket task's results."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np

from alienminds.engine.run import Json
from alienminds.plugins.ratings.report.presenting import (
    fit_grid,
    verdict_or_why_not,
)
from alienminds.reporting.analysis.document import Chart, Data, Grid, Item
from alienminds.reporting.analysis.drawing import BAR_GREY, COLOURS, MARKERS, WIDTH, floats, panels_for
from alienminds.reporting.analysis.numbers import UNDEFINED, counted, with_ends, written
from alienminds.reporting.analysis.verdicts import in_brief

from ..models import TITLES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_DRAWN, _MOST_PANELS, _MOST_SIDE_BY_SIDE = 36, 10, 10


def headline(results: Json) -> dict[str, str]:
    first = {own["title"]: with_ends(own["mean"], own["form"]) for own in [*results["means"].values()][:2]}
    return first | {"Best model": in_brief(results["verdict"])}


def present(results: Json) -> list[Item]:
    return list(_items(results))


def _items(results: Json) -> Iterator[Item]:
    yield from verdict_or_why_not(results["verdict"], "ratings", "the problems ask for none")
    if means := [[own["title"], with_ends(own["mean"], own["form"])] for own in results["means"].values()]:
        yield Grid("The main measures", ["Measure", "Mean, with its 95% interval"], means)
    if not (designs := results["designs"]):
        return
    yield _chart(designs)
    correlations = [written(results["r"][model], ".3f") for model in TITLES]
    yield fit_grid("ratings", TITLES, results["evidence"], {"r with the means": correlations})
    yield from map(_table, designs)


def _table(design: Json) -> Grid:
    rows = [
        [
            f"Block {item['block']}, after {counted(item['after_trial'], 'test')}: {item['object']}",
            with_ends(item["rating"], ".1f"),
            with_ends(item["change"], ".1f") if item["change"] else UNDEFINED,
            *(written(100 * value, ".1f") for value in item["predictions"].values()),
        ]
        for item in design["items"]
    ]
    return Grid(
        f"Mean ratings with 95% intervals, and the models' predictions, for {' | '.join(design['problems'])} "
        f"({counted(design['participants'], 'participant')})",
        ["Object", "Rating", "Change since its last", *TITLES.values()],
        rows,
    ).without_empty_columns()


def _panel(axes: Axes, design: Json) -> None:
    items = design["items"][-_MOST_DRAWN:]
    screens = [(key, len([*own])) for key, own in groupby((item["block"], item["after_trial"]) for item in items)]
    screen = np.repeat(np.arange(len(screens)), [size for _, size in screens])
    x = np.arange(len(items)) + 0.6 * screen
    mean, low, high = floats([item["rating"] for item in items]).T
    axes.bar(x, mean, 0.85, color=BAR_GREY)
    axes.vlines(x, low, high, color="black", linewidth=0.7)
    for series, (model, shift) in enumerate(zip(TITLES, (-0.34, -0.22, -0.1, 0.16, 0.3), strict=True)):
        values = [100 * item["predictions"][model] for item in items]
        style = {"color": COLOURS[series], "markersize": 2.8, "label": TITLES[model], "clip_on": False}
        axes.plot(x + shift, values, MARKERS[series], **style)  # type: ignore[arg-type]
    axes.set_xticks(x, [item["object"] for item in items])
    below = {"xycoords": axes.get_xaxis_transform(), "xytext": (0, -16), "textcoords": "offset points"}
    for number, ((block, after), _) in enumerate(screens):
        when = f"Block {block},\n{counted(after, 'test')}" if len(screens) <= 8 else f"{block}.{after}"
        axes.annotate(when, (x[screen == number].mean(), 0), ha="center", va="top", fontsize=6.5, **below)  # type: ignore[arg-type]
    axes.set(ylim=(0, 102), ylabel="Rating")


def _chart(designs: list[Json]) -> Chart:
    drawn = designs[:_MOST_PANELS]
    columns = 2 if len(drawn) > 1 and max(len(design["items"]) for design in drawn) <= _MOST_SIDE_BY_SIDE else 1
    rows = -(-len(drawn) // columns)

    def draw(figure: Figure) -> None:
        grid = panels_for(figure, len(drawn), rows)
        for axes, design in zip(grid, drawn, strict=True):
            _panel(axes, design)
            axes.set_title(shorten(", ".join(design["conditions"]), 44, placeholder="…") if len(designs) > 1 else "")
        figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=len(TITLES))

    data: list[list[object]] = [["design", "block", "after_trial", "object", "rating", "low", "high", *TITLES]]
    for number, design in enumerate(designs, 1):
        for item in design["items"]:
            where = [number, item["block"], item["after_trial"], item["object"]]
            data.append([*where, *item["rating"], *item["predictions"].values()])
    caption = (
        "Ratings of each object, by the block and the tests seen in it. Bars are means, with 95% intervals. Marks are "
        "the models' predictions, which are not fitted."
    )
    if len(designs) > len(drawn) or any(len(design["items"]) > _MOST_DRAWN for design in drawn):
        caption += f" Only the last {_MOST_DRAWN} ratings of the first {_MOST_PANELS} designs are drawn."
    return Chart(Data("blicket-ratings", "Ratings of each object", data), caption, (WIDTH, 0.4 + 1.8 * rows), draw)
