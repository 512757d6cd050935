"""The figures of Experiment 1."""

from typing import TYPE_CHECKING

import numpy as np

from alienminds.bayes.two_choice.fitting import RULES
from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Chart, Data
from alienminds.reporting.analysis.drawing import (
    COLOURS,
    DASHED,
    MARKERS,
    PANELS_HEADER,
    WIDTH,
    counting_ticks,
    floats,
    letter,
    panels,
    points,
)
from alienminds.reporting.analysis.numbers import label, parameter, written

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RULE_NAMES = {"guessing": "Guessing", "counting": "Counting heuristic", "bayesian": "Bayesian model"}
_CURVES = {"by_trial": "Trial", "by_block": "Block"}
_SERIES = {"bayesian": 0, "counting": 1, "guessing": 2}
_COLUMNS = ("Participants by accuracy, stacked.", "Accuracy by trial within a block.", "Accuracy by block.")
_LAPSE_EDGES = np.arange(12) / 10 - 0.051
_BINS = np.arange(21) / 20


def _floor(estimates: list[Json]) -> float:
    """Where an axis of accuracy starts."""
    return float(min(0.4, np.floor(np.nanmin(floats(estimates)) * 5) / 5))


def fits_chart(results: Json) -> Chart:
    curves, edges = [*_CURVES, "by_odds"], results["odds_edges"]
    series = {"people": results, "ideal": results["ideal"], **results["fitted"]}
    # A band of log odds is drawn at its middle, and an open one as if it were as wide as the others.
    middles = edges[0] + (edges[1] - edges[0]) * (np.arange(len(edges) + 1) - 0.5)
    x = {curve: np.arange(len(results[curve])) + 1 for curve in _CURVES} | {"by_odds": middles}
    rows = [
        [c, who, at, *value] for who in series for c in curves for at, value in zip(x[c], series[who][c], strict=True)
    ]
    floor = _floor([value for who in series for curve in _CURVES for value in series[who][curve]])

    def draw(figure: Figure) -> None:
        grid = panels(figure, 1, 3)[0]
        for axes, curve in zip(grid, curves, strict=True):
            points(
                axes,
                x[curve],
                results[curve],
                0,
                color="black",
                linestyle="",
                markersize=2.5,
                zorder=3,
                label="Participants",
            )
            for rule, line in {"bayesian": "-", "counting": "-."}.items():
                style = {"color": COLOURS[_SERIES[rule]], "label": f"{RULE_NAMES[rule]}, fitted"}
                axes.plot(x[curve], floats(series[rule][curve])[:, 0], line, **style)
            axes.plot(x[curve], floats(series["ideal"][curve])[:, 0], ":", color="black", label="Ideal observer")
            axes.axhline(0.5, label="Chance", **DASHED)
        for axes, (curve, name) in zip(grid, _CURVES.items(), strict=False):
            axes.set(xlabel=name, ylabel="Accuracy", ylim=(floor, 1.02))
            counting_ticks(axes, len(x[curve]))
        grid[2].set(
            xlabel="Log odds for common cause", ylabel="Common-cause answers", xticks=edges[::3], ylim=(-0.02, 1.02)
        )
        figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=5, columnspacing=1.2)

    return Chart(
        Data(
            "fits",
            "Participants' answers, and the fitted models",
            [PANELS_HEADER, *rows],
        ),
        "Choices between a common-cause and a common-effect network. Points are means over participants, with 95% "
        "intervals. Coloured lines are the two models' predictions, each fitted to each participant with a lapse rate. "
        "(a) Accuracy by trial within a block. (b) Accuracy by block. (c) The share of common-cause answers, by the "
        f"log odds from all of the block's trials so far, in bands of {edges[1] - edges[0]}. The outer bands are open.",
        (WIDTH, 2.5),
        draw,
    )


def _legend(found: Json) -> str:
    delta = f"δ = {parameter(found['delta'])}" if found["delta_identified"] else "δ not identified"
    fit = f"γ = {parameter(found['gamma'])}, {delta}\nn = {found['size']:,}, R² = {written(found['r_squared'])}"
    return f"{label(found['name'])}\n{fit}" if found["name"] else fit


def _column(column: int, rows: int) -> str:
    return ", ".join(letter(len(_COLUMNS) * row + column) for row in range(rows))


def clusters_chart(results: Json) -> Chart:
    """It has every solution for the main sample, and the chosen one for any other."""
    solutions = results["clusterings"]
    if results["by"] != "all":
        solutions = solutions[: results["clusters_asked"]][-1:]
    rows: list[list[object]] = [["clusters", "cluster", "panel", "x", "value", "low", "high"]]
    for solution in solutions:
        for number, found in enumerate(solution["clusters"], 1):
            key = [solution["count"], number]
            rows += [[*key, "participants", x, n, None, None] for x, n in zip(_BINS, found["histogram"], strict=True)]
            rows += [[*key, curve, x, *value] for curve in _CURVES for x, value in enumerate(found[curve], 1)]
            rows += [[*key, f"fitted_{c}", x, *value] for c in _CURVES for x, value in enumerate(found["fitted"][c], 1)]
    rows += [[None, "ideal", c, x, *value] for c in _CURVES for x, value in enumerate(results["ideal"][c], 1)]
    floor = _floor([v for s in solutions for found in s["clusters"] for curve in _CURVES for v in found[curve]])

    def draw(figure: Figure) -> None:
        grid = panels(figure, len(solutions), 3)
        for (spread, *curves), solution in zip(grid, solutions, strict=True):
            below = np.zeros(len(_BINS))
            for series, found in enumerate(solution["clusters"]):
                top, edges = below + found["histogram"], np.arange(22) / 20 - 0.025
                spread.stairs(top, edges, baseline=below, fill=True, color=COLOURS[series % len(COLOURS)], linewidth=0)
                below = top
                for axes, curve in zip(curves, _CURVES, strict=True):
                    x = np.arange(len(found[curve])) + 1
                    points(axes, x, found[curve], series, label=_legend(found), markersize=2.5, linestyle="")
                    axes.plot(x, floats(found["fitted"][curve])[:, 0], color=COLOURS[series % len(COLOURS)])
            spread.axvline(0.5, **DASHED)
            spread.set(xlim=(-0.03, 1.03), xticks=[0, 0.5, 1], ylabel="Participants")
            spread.locator_params(axis="y", integer=True, nbins=4)
            for axes, curve in zip(curves, _CURVES, strict=True):
                ideal = floats(results["ideal"][curve])[:, 0]
                axes.plot(np.arange(len(ideal)) + 1, ideal, color="black", linestyle=":", linewidth=0.9)
                axes.axhline(0.5, **DASHED)
                axes.set(ylim=(floor, 1.01), yticks=[y for y in (0, 0.25, 0.5, 0.75, 1) if y >= floor])
                counting_ticks(axes, len(ideal))
            curves[0].set_ylabel("Accuracy")
            curves[1].tick_params(labelleft=False)
            curves[1].legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=6, labelspacing=0.35)
        for axes in grid[:-1].flat:
            axes.tick_params(labelbottom=False)
        for axes, name in zip(grid[-1], ["Accuracy", *_CURVES.values()], strict=True):
            axes.set_xlabel(name)

    return Chart(
        Data("clusters", "Accuracy by participant, trial and block, for each cluster", rows),
        "Participants clustered by their sensitivity to evidence (γ) and memory for it (δ), with the lapse rate fixed "
        "at 0 as in Steyvers et al. (2003). "
        + ("Each row has one more cluster. " if len(solutions) > 1 else "")
        + " ".join(f"{_column(i, len(solutions))} {shown}" for i, shown in enumerate(_COLUMNS))
        + " Points are means, and solid lines what each cluster's γ and δ predict. Dashed lines are chance, and "
        "dotted lines the ideal observer.",
        (WIDTH, 0.52 + max(1.6, 0.38 * solutions[-1]["count"]) * len(solutions)),
        draw,
    )


def individuals_chart(results: Json) -> Chart:
    people = results["individuals"]
    indices = np.nan_to_num(floats([[p["gamma"], p["delta"]] for p in people]), nan=np.inf)
    known = np.array([p["gamma_identified"] and p["delta_identified"] for p in people])
    best = np.array([p["best"] for p in people])
    spots = {rule: np.unique(indices[known & (best == rule)], axis=0, return_counts=True) for rule in RULES}
    lapsing = {rule: [p["lapse"] for p in people if p["best"] == rule and p["lapse_identified"]] for rule in RULES}
    lapses = {rule: np.histogram(values, _LAPSE_EDGES)[0] for rule, values in lapsing.items()}
    rows: list[list[object]] = [["best_rule", "gamma", "delta", "lapse", "participants"]]
    for rule, (at, sizes) in spots.items():
        rows += [[rule, *spot, None, n] for spot, n in zip(at.tolist(), sizes, strict=True)]
        rows += [[rule, None, None, tenths / 10, n] for tenths, n in enumerate(lapses[rule])]
    biggest = max(int(sizes.max(initial=6)) for _, sizes in spots.values())

    def draw(figure: Figure) -> None:
        axes, spread = panels(figure, 1, 2)[0]
        below = np.zeros(len(_LAPSE_EDGES) - 1)
        for rule, (at, sizes) in spots.items():
            series = _SERIES[rule]
            spread.stairs(
                below + lapses[rule], _LAPSE_EDGES, baseline=below, fill=True, color=COLOURS[series], alpha=0.65
            )
            below = below + lapses[rule]
            x, y = (1 - 1 / (1 + at / 2)).T  # From 0 to 1 as the parameter goes from 0 to infinity.
            style = {"color": COLOURS[series], "marker": MARKERS[series], "linewidths": 0, "alpha": 0.65}
            axes.scatter(x, y, 5 + 90 * sizes / biggest, **style)
            axes.scatter([], [], 25, label=RULE_NAMES[rule], **style)
        ticks = np.array([0, 0.5, 1, 2, 4, 10, np.inf])
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_ticks(1 - 1 / (1 + ticks / 2), [f"{tick:g}".replace("inf", "∞") for tick in ticks])
        axes.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xlabel="Sensitivity γ", ylabel="Memory δ")
        spread.set(
            xlim=(-0.05, 1.05), ylim=(0, max(1, below.max() * 1.05)), xlabel="Lapse rate ε", ylabel="Participants"
        )
        spread.locator_params(axis="y", integer=True, nbins=5)
        figure.legend(title="Best rule by BIC", loc="outside right center")

    return Chart(
        Data("parameters", "Each participant's γ, δ and lapse rate", rows),
        "The Bayesian model's parameters, fitted to each participant. (a) Sensitivity to evidence, and the number of "
        f"trials that it lasts, for the {known.sum():,} of {len(people):,} participants for whom both are identified. "
        "A larger mark stands for more people. (b) The chance of guessing, to the nearest tenth, for the "
        f"{sum(map(len, lapsing.values())):,} for whom it is identified.",
        (WIDTH, 2.7),
        draw,
    )
