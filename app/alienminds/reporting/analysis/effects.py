"""The main effects and interactions of crossed factors, on one value for each person."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from typing import TYPE_CHECKING

import numpy as np

from ...bayes import factorial, statistics
from ...bayes.trials import Floats, Ints
from ...engine.run import Json
from .analysis import Measure
from .contrasts import ByLevel
from .document import Chart, Data, Grid, Item, Note
from .drawing import COLOURS, WIDTH, MeasurePanels, floats, points
from .numbers import UNDEFINED, p_value, with_ends, written
from .sample import Sample

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Factors = Mapping[str, Sequence[str]]
"""Each factor's levels."""
CONDITION = "condition"
METHOD = (
    "Main effects and interactions were tested on the unweighted means of the cells by the Welch-James test "
    "(Johansen, 1980), which allows cells of unequal size and variance. An interaction with something that varied "
    "within participants was tested on each participant's own differences. These p values were not adjusted."
)


def terms(factors: Factors) -> Iterator[tuple[list[str], Floats]]:
    """Each main effect and then each interaction, as its factors' names and its weights on the cells."""
    names, levels = list(factors), [len(own) for own in factors.values()]
    for size in range(1, len(names) + 1):
        for term in combinations(range(len(names)), size):
            yield [names[index] for index in term], factorial.weights_of(levels, term)


def _cells(sample: Sample, among: Ints) -> tuple[Factors, list[Ints]]:
    """Conditions that are not cells of any factors count as the levels of one."""
    factors, levels = sample.factors, sample.levels
    if not factors:
        levels = [{CONDITION: str(person.condition)} for person in sample.people]
        factors = {CONDITION: sorted({levels[index][CONDITION] for index in among})}
    members: dict[tuple[str | None, ...], list[int]] = {cell: [] for cell in product(*factors.values())}
    for index in among.tolist():
        members.get(tuple(map(levels[index].get, factors)), []).append(index)
    return factors, [np.array(own, np.intp) for own in members.values()]


def effects(sample: Sample, among: Ints, measures: Mapping[str, Measure], within: Sequence[ByLevel]) -> list[Json]:
    """Yoked cells are not independent, so they get none."""
    factors, cells = _cells(sample, among)
    if len(cells) < 2 or any(sample.people[index].yoked_to for index in among):
        return []
    found: list[Json] = []
    for name, measure in measures.items():
        outcomes: list[tuple[Json, Floats]] = [({"within": None}, measure.values[:, None])] if sample.factors else []
        for factor, by_level in within:
            if len(own := [level[name].values for level in by_level.values() if name in level]) > 1:
                differences = np.column_stack([own[0] - other for other in own[1:]])
                outcomes.append((factor.about(), differences))
        for kind, values in outcomes:
            known = [values[cell][~np.isnan(values[cell]).any(1)] for cell in cells]
            for names, weights in terms(factors) if min(map(len, known)) > values.shape[1] else ():
                test = factorial.effect(known, weights)._asdict()
                found.append(
                    measure.about(name) | kind | {"factors": names, "participants": sum(map(len, known))} | test
                )
    return found


def cell_means(sample: Sample, among: Ints, measures: Mapping[str, Measure]) -> list[Json]:
    if not sample.factors:
        return []
    factors, cells = _cells(sample, among)
    return [
        measure.about(name)
        | {"levels": dict(zip(factors, cell, strict=True))}
        | {"participants": (~np.isnan(measure.values[members])).sum(), "mean": statistics.mean(measure.values[members])}
        for name, measure in measures.items()
        for cell, members in zip(product(*factors.values()), cells, strict=True)
        if not np.isnan(measure.values).all()
    ]


def title_of(row: Json) -> str:
    return " × ".join([*row["factors"], *([row["within_title"]] if row["within"] else [])])


def table(found: Sequence[Json], caption: str) -> Grid:
    rows = [
        [
            row["title"],
            title_of(row),
            with_ends(row["difference"], row["form"]),
            written(row["f"]),
            UNDEFINED if row["f"] is None else "{}, {:.1f}".format(*row["df"]),
            p_value(row["p"]),
        ]
        for row in found
    ]
    return Grid(caption, ["Measure", "Effect", "Difference", "F", "df", "p"], rows)


def present(results: Json) -> Iterator[Item]:
    if results["effects"]:
        yield table(results["effects"], "Main effects and interactions, with 95% intervals")
        conditions = [group["name"] for group in results["groups"] if group["by"] == CONDITION]
        between = results["factors"] or {CONDITION: conditions}
        levels = [*between.items(), *((own["title"], own["levels"]) for own in results["within_factors"])]
        order = "; ".join(f"{name}: {' − '.join(own)}" for name, own in levels if len(own) == 2)
        yield (
            "Where each factor of an effect has two levels, the difference is the first level less the second"
            f"{f' ({order})' if order else ''}, and for an interaction it is the difference of those differences. "
            + METHOD
        )
    else:
        yield Note("The factors are not tested. That needs two participants in every cell, and no yoked cells.")
    if results["cells"]:
        yield _chart(results["factors"], results["cells"])


def _chart(factors: Factors, cells: Sequence[Json]) -> Chart:
    header = ["measure", *(f"factor_{name}" for name in factors), "participants", "mean", "low", "high"]
    rows = [[row["measure"], *row["levels"].values(), row["participants"], *row["mean"]] for row in cells]
    panels = MeasurePanels(cells)
    return Chart(
        Data("cells", "The mean of each cell", [header, *rows]),
        f"The mean of each cell, with its 95% interval{panels.in_words}.",
        (WIDTH, 0.3 + 1.9 * panels.lines),
        partial(_draw, factors, panels),
    )


def _draw(factors: Factors, panels: MeasurePanels, figure: Figure) -> None:
    """The first factor runs along each panel, and there is a line for each combination of the others."""
    (first, along), *others = factors.items()
    series = [", ".join(cell) for cell in product(*(own for _, own in others))]
    for axes, title, rows, is_share in panels.drawn_on(figure):
        means = floats([row["mean"] for row in rows]).reshape(len(along), len(series), 3) * (100 if is_share else 1)
        for index, name in enumerate(series):
            shift, dashes = 0.2 * ((index + 0.5) / len(series) - 0.5), ("-", "--", ":")[index // len(COLOURS) % 3]
            points(axes, np.arange(len(along)) + shift, means[:, index], index, label=name, linestyle=dashes)
        axes.set_xticks(range(len(along)), along, parse_math=False)
        axes.set(xlim=(-0.4, len(along) - 0.6), xlabel=first, ylabel=f"{title} (%)" if is_share else title)
    if others:
        heading = ", ".join(name for name, _ in others)
        marked = [line for line in figure.axes[0].get_lines() if line.get_marker() != "None"]
        figure.legend(marked, series, title=heading, loc="outside right center")
