"""The figures of Experiments 2 and 3."""

from typing import TYPE_CHECKING

import numpy as np

from alienminds.bayes.models.choice import BETA, CHOICE, PAPER_MODELS, THETA
from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Chart, Data
from alienminds.reporting.analysis.drawing import (
    BAR_GREY,
    COLOURS,
    DASHED,
    MARKERS,
    PANELS_HEADER,
    WIDTH,
    floats,
    letter,
    panels,
    points,
)
from alienminds.reporting.analysis.numbers import counted, histogram, label

from .learning_section import BY_BLOCK, draw_by_block, rows_by_block

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STAGES = {"first": "Before the test", "final": "After the test"}
_ANSWERED = {"one": "One network answered", "several": "Several networks answered"}


def _class_name(members: str) -> str:
    """As `A→B←C` for a common effect, and with plain lines where a class holds either direction."""
    networks = members.split("|")
    links = [link.split(">") for link in networks[0].split()]
    if len(links) == 1:
        return "–".join(sorted(links[0]))
    (middle,) = set(links[0]) & set(links[1])
    left, right = sorted(set(links[0]) ^ set(links[1]))
    return f"{left}→{middle}←{right}" if len(networks) == 1 else f"{left}–{middle}–{right}"


def accuracy_chart(results: Json) -> Chart:
    classes, bins = results["by_true_class"], np.arange(9) / 8
    spread = {stage: histogram([person[stage] for person in results["individuals"]], 8) for stage in _STAGES}
    rows: list[list[object]] = [[*PANELS_HEADER]]
    for stage in _STAGES:
        rows += [["participants", stage, x, n, None, None] for x, n in zip(bins, spread[stage], strict=True)]
        rows += [["true_class", key, c["class"], *c[key]] for key in (stage, f"ideal_{stage}") for c in classes]
    rows += rows_by_block(results)

    def draw(figure: Figure) -> None:
        left, right, blocks = panels(figure, 1, 3, width_ratios=[2, 4, 2])[0]
        draw_by_block(blocks, results)
        x = np.arange(len(classes))
        for series, (stage, name) in enumerate(_STAGES.items()):
            colour, marker, at = COLOURS[series], MARKERS[series], x + 0.3 * series - 0.15
            left.plot(bins, spread[stage], color=colour, marker=marker, clip_on=False)
            points(right, at, [c[stage] for c in classes], series, linestyle="", label=name)
            ideal = floats([c[f"ideal_{stage}"][0] for c in classes])
            style = {"markerfacecolor": "none", "markersize": 6, "markeredgewidth": 0.6, "clip_on": False}
            right.plot(at, ideal, marker, color=colour, label=f"Ideal observer, {name.split()[0].lower()}", **style)
        chance = results["accuracy"]["chance"]
        left.axvline(chance, **DASHED)
        right.axhline(chance, label="Chance", **DASHED)
        left.set(xlim=(-0.03, 1.03), ylim=(0, None), xlabel="Accuracy", ylabel="Participants")
        left.locator_params(axis="y", integer=True, nbins=4)
        left.set_xticks([0, 0.5, 1])
        right.set_yticks([0, 0.5, 1])
        right.set(
            ylim=(0, 1.03), xlim=(-0.6, len(x) - 0.4), xlabel="Markov class of the true network", ylabel="Accuracy"
        )
        right.set_xticks(x, [_class_name(c["class"]) for c in classes], rotation=40, ha="right", rotation_mode="anchor")
        figure.legend(loc="outside upper center", ncols=5, columnspacing=1.2, handletextpad=0.4)

    return Chart(
        Data("accuracy", "Accuracy before and after the test, by participant, Markov class and block", rows),
        f"Accuracy in identifying the true network. {letter(0)} Participants' accuracy before and after their test, to "
        f"the nearest eighth. {letter(1)} Accuracy by the Markov class of the true network, with 95% intervals. A–B–C "
        f"holds the two chains and the common cause with B in the middle. {letter(2)} {BY_BLOCK} Dashed lines "
        "are chance.",
        (WIDTH, 2.9),
        draw,
    )


def targets_chart(results: Json) -> Chart:
    cells = results["zap_targets"]
    splits = {name: found for key, name in _ANSWERED.items() if (found := [c for c in cells if c["answered"] == key])}
    rows = [
        [c["answered"], c["type"], c["role"], who, *c[who]]
        for c in cells
        for who in ("people", "fitted", *CHOICE.rivals)
        if who in c
    ]
    fitted = results["zap_models"][results["zap_ranks"]["model"]]["title"]

    def draw(figure: Figure) -> None:
        grid = panels(figure, len(splits), 1)[:, 0]
        for axes, (title, found) in zip(grid, splits.items(), strict=True):
            kinds = list(dict.fromkeys(cell["type"] for cell in found))
            kind_of = np.array([kinds.index(cell["type"]) for cell in found])
            x = np.arange(len(found)) + 0.5 * kind_of
            value, low, high = floats([cell["people"] for cell in found]).T
            axes.bar(x, np.nan_to_num(value), 0.86, color=BAR_GREY, label="Participants")
            axes.vlines(x, low, high, color="black", linewidth=1)
            predicted = floats([cell["fitted"][0] for cell in found])
            axes.hlines(predicted, x - 0.43, x + 0.43, color="black", linewidth=1.4, label=f"{fitted}, fitted")
            for series, (model, shift) in enumerate(zip(PAPER_MODELS, (-0.32, -0.15, 0.15, 0.32), strict=True)):
                points(
                    axes,
                    x + shift,
                    [cell[model] for cell in found],
                    series,
                    linestyle="",
                    label=f"{label(model)}, fixed",
                )
            axes.set_xticks(x, [cell["role"] for cell in found], fontsize=6.5)
            for number, kind in enumerate(kinds):
                zaps = sum(cell["zaps"] for cell in found if cell["type"] == kind)
                name, index = f"{label(kind)} ({zaps:,.0f})", (x[kind_of == number].mean(), -0.22)
                axes.text(*index, name, ha="center", transform=axes.get_xaxis_transform())
            axes.set(ylim=(0, 1.02), xlim=(-0.6, x[-1] + 0.6), yticks=[0, 0.5, 1], ylabel="Share of tests", title=title)
        figure.legend(*grid[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, handletextpad=0.4)

    header = ["networks_answered", "type", "role", "chooser", "share", "low", "high"]
    return Chart(
        Data("zap-targets", "Which node was tested, for people and the models", [header, *rows]),
        "Which node was tested, by the type of network answered before (with its number of tests) and the node's role "
        "in it, with 95% intervals. "
        + (
            f"{letter(0)} Answers of one network. {letter(1)} Answers of m networks, each of which counts 1/m. "
            if len(splits) > 1
            else ""
        )
        + f"Black bars are “{fitted}” with its fitted parameters. Coloured marks are models at "
        f"the fixed parameters β = {BETA.default:g} and θ = {THETA.default:g}; rational identification is grouped by "
        "its own best networks.",
        (WIDTH, 0.5 + 2.3 * len(splits)),
        draw,
    )


def matrix_chart(matrix: Json) -> Chart:
    classes, titles = matrix["classes"], {"people": "Participants", "ideal": "Yoked ideal observer"}
    rows = [
        [who, given, also, *matrix[who][i][j]]
        for who in titles
        for i, given in enumerate(classes)
        for j, also in enumerate(classes)
    ]

    def draw(figure: Figure) -> None:
        grid = panels(figure, 1, 2)[0]
        names, x = list(map(_class_name, classes)), np.arange(len(classes)) + 0.5
        for axes, (who, title) in zip(grid, titles.items(), strict=False):
            values = floats(matrix[who])[..., 0]
            mesh = axes.pcolormesh(
                np.ma.masked_invalid(values), cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=0.4
            )
            axes.set(title=title, ylim=(len(x), 0), xlabel="Class j, also answered", facecolor="#bbbbbb")
            axes.set_xticks(x, names, rotation=40, ha="right", rotation_mode="anchor")
            axes.set_yticks(*((x, names) if axes is grid[0] else ([], [])))
            axes.spines[:].set_visible(True)
        grid[0].set_ylabel("Class i, answered")
        figure.colorbar(mesh, ax=grid, label="P(j | i)", ticks=[0, 0.5, 1], boundaries=np.linspace(0, 1, 21))

    return Chart(
        Data("markov-classes", "Markov classes answered together", [["who", "i", "j", "p", "low", "high"], *rows]),
        "The chance that an answer with a network of Markov class i also had another of class j, over the "
        f"{counted(matrix['blocks'], 'first answer')} with several networks. {letter(0)} Participants. {letter(1)} An "
        "ideal observer that answers as many networks as the participant did. A grey row is a class never answered.",
        (WIDTH, 3.5),
        draw,
    )
