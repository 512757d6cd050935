"""Conditions, parts and levels of a setting compared two at a time, on one value for each person."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...bayes import statistics
from ...bayes.resampling import divide
from ...bayes.trials import Floats, Ints
from ...engine.run import Json
from .analysis import Measure
from .document import Chart, Data, Grid, Item
from .drawing import COLOURS, DASHED, WIDTH, MeasurePanels, floats
from .numbers import p_value, with_ends, written
from .sample import Person
from .within import WithinFactor

if TYPE_CHECKING:
    from matplotlib.figure import Figure

METHOD = (
    "Conditions were compared on one value for each participant, by Welch's t-test with Hedges' g, or in yoked pairs "
    "by the paired t-test with Cohen's dz. A response time was a participant's median. p values were two-tailed, and "
    "were adjusted by Holm's method over the pairs of conditions within each measure."
)
METHOD_WITHIN = (
    "Parts, and the levels of a setting that differed by problem, were compared within participants by the paired "
    "t-test with Cohen's dz, on each participant's own value for each. Conditions were pooled, and yoked participants "
    "counted as one. p values were two-tailed, and were adjusted by Holm's method over the pairs of levels within "
    "each measure."
)
_MOST_PAIRS_DRAWN = 45


class ByLevel(NamedTuple):
    """Each person's measures on their blocks of each level of a factor."""

    factor: WithinFactor
    measures: Mapping[str, Mapping[str, Measure]]


def yoked_pairs(people: Sequence[Person], watched: Ints, watchers: Ints) -> dict[int, list[int]]:
    """Each watched person's watchers, by index. There can be two if a dropout came back, and they make one pair."""
    index = {people[i].participant: i for i in watched.tolist()}
    pairs: dict[int, list[int]] = {}
    for i in watchers.tolist():
        if (partner := people[i].yoked_to) in index:
            pairs.setdefault(index[partner], []).append(i)
    return pairs


def pair_differences(pairs: Mapping[int, list[int]], values: Floats) -> Floats:
    return np.array([values[watched] - values[own].mean(0) for watched, own in pairs.items()])


def contrasts(people: Sequence[Person], conditions: Mapping[str, Ints], measures: Mapping[str, Measure]) -> list[Json]:
    """`conditions` gives each one's indices of `people`. Of a yoked pair of conditions, the one that chose is `a`."""
    compared = []
    for a, b in combinations(conditions, 2):
        if pairs := yoked_pairs(people, conditions[b], conditions[a]):
            compared.append((b, a, pairs))
        else:
            compared.append((a, b, yoked_pairs(people, conditions[a], conditions[b])))
    found: list[Json] = []
    for name, measure in measures.items():
        about = measure.about(name) | {"within": None}
        found += adjusted(
            about | {"a": a, "b": b} | test
            for a, b, pairs in compared
            if (test := _test(measure.values, conditions[a], conditions[b], pairs))
        )
    return found


def within_contrasts(people: Sequence[Person], among: Ints, within: ByLevel) -> list[Json]:
    factor, by_level = within
    _, units = np.unique([people[index].yoked_to or people[index].participant for index in among], return_inverse=True)
    found: list[Json] = []
    for name, measure in {name: measure for own in by_level.values() for name, measure in own.items()}.items():
        values = {level: own[name].values[among] for level, own in by_level.items() if name in own}
        about = measure.about(name) | factor.about()
        found += adjusted(
            about | {"a": a, "b": b} | test
            for a, b in combinations(values, 2)
            if (test := _test_within(values[a], values[b], units))
        )
    return found


def adjusted(tests: Iterable[Json]) -> list[Json]:
    """Each with `p`, which is its `p_unadjusted` adjusted for their number."""
    rows = list(tests)
    return [row | {"p": p} for row, p in zip(rows, statistics.holm([row["p_unadjusted"] for row in rows]), strict=True)]


def _test_within(one: Floats, other: Floats, units: Ints) -> Json | None:
    """None if nobody has both values. People with the same `units` saw the same trials, so they are one cluster."""
    if not (both := ~np.isnan(one - other)).any():
        return None
    test = statistics.within(np.bincount(units[both], (one - other)[both]), np.bincount(units[both]))
    return _as_json(test, one[both], other[both], paired=True)


def _test(values: Floats, a: Ints, b: Ints, pairs: Mapping[int, list[int]]) -> Json | None:
    """None if either condition lacks the measure."""
    one, other = values[a], values[b]
    if pairs:
        one = values[list(pairs)]
        other = one - pair_differences(pairs, values)
        one = np.where(np.isnan(other), np.nan, one)
    if np.isnan(one).all() or np.isnan(other).all():
        return None
    return _as_json(
        statistics.within(one - other) if pairs else statistics.between(one, other), one, other, bool(pairs)
    )


def _as_json(test: statistics.Difference, one: Floats, other: Floats, paired: bool) -> Json:
    sizes = [int((~np.isnan(own)).sum()) for own in (one, other)]
    return {
        "paired": paired,
        "participants": sizes,
        "means": divide([np.nansum(one), np.nansum(other)], sizes),
        "difference": test.estimate,
        "effect_size": test.effect_size,
        "t": test.t,
        "df": test.df,
        "p_unadjusted": test.p,
    }


def pair_in_words(row: Json) -> str:
    pair = f"{row['a']} − {row['b']}"
    return f"{row['within_title']}: {pair}" if row.get("within") else pair


def _sizes(row: Json) -> str:
    if not row["paired"]:
        return "{:,} and {:,}".format(*row["participants"])
    return f"{row['participants'][0]:,}{'' if row['within'] else ' pairs'}"


def table(found: Sequence[Json], caption: str) -> Grid:
    rows = [
        [
            row["title"],
            pair_in_words(row),
            _sizes(row),
            " and ".join(written(mean, row["form"]) for mean in row["means"]),
            with_ends(row["difference"], row["form"]),
            written(row["effect_size"]),
            p_value(row["p"]),
        ]
        for row in found
    ]
    compared = "Compared" if any(row["within"] for row in found) else "Conditions"
    return Grid(caption, ["Measure", compared, "n", "Means", "Difference", "Effect size", "Adjusted p"], rows)


def present(found: Sequence[Json]) -> Iterator[Item]:
    """The contrasts are all between conditions, or all within participants."""
    is_within = bool(found[0]["within"])
    title = "Differences within participants" if is_within else "Differences between conditions"
    yield table(found, f"{title}, with 95% intervals")
    yield f"{METHOD_WITHIN if is_within else METHOD} There is no interval where nothing varies."
    panels, pairs = MeasurePanels(found), list(dict.fromkeys(map(pair_in_words, found)))
    keys = ("effect_size", "t", "df", "p_unadjusted", "p")
    about = ("measure", "within", "a", "b") if is_within else ("measure", "a", "b")
    rows = [[*(row[key] for key in about), *row["difference"], *(row[key] for key in keys)] for row in found]
    drawn = pairs[:_MOST_PAIRS_DRAWN]
    yield Chart(
        Data(
            "contrasts",
            title,
            [[*about, "difference", "low", "high", *keys], *rows],
        ),
        f"{title}, with 95% intervals{panels.in_words}. A filled mark has an adjusted p below 0.05."
        + (f" The first {len(drawn)} pairs are drawn." if len(drawn) < len(pairs) else ""),
        (WIDTH, panels.lines * (0.85 + 0.2 * len(drawn))),
        partial(_draw, panels, drawn),
    )


def _draw(panels: MeasurePanels, pairs: list[str], figure: Figure) -> None:
    for axes, title, rows, is_share in panels.drawn_on(figure, sharey=True):
        for row in rows:
            if (pair := pair_in_words(row)) in pairs:
                value, low, high = floats(row["difference"]) * (100 if is_share else 1)
                face = COLOURS[0] if row["p"] is not None and row["p"] < statistics.LEVEL else "white"
                axes.plot([low, high], [pairs.index(pair)] * 2, color=COLOURS[0])
                axes.plot(value, pairs.index(pair), "o", color=COLOURS[0], markerfacecolor=face)
        axes.axvline(0, **DASHED)
        axes.set_xlabel(f"{title}\n(percentage points)" if is_share else title)
        axes.locator_params(axis="x", nbins=4)
    figure.axes[0].set_yticks(range(len(pairs)), pairs, parse_math=False)
    figure.axes[0].set_ylim(len(pairs) - 0.4, -0.6)
