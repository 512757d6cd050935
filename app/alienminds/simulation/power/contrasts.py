"""The power of the report's comparison of conditions."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import comb, hypot

from ...bayes import statistics
from ...engine.run import Json
from ...engine.task import YOKED_TO
from ...reporting.analysis.contrasts import pair_in_words
from ...reporting.analysis.document import Grid, Item
from ...reporting.analysis.numbers import counted, written

TARGET = 0.8
DETECTABLE = f"Smallest difference with {TARGET:.0%} power"
_SIZES = range(2, 100_001)
_STEPS_IN_A_DEVIATION = 1000


def level_for_pairs(groups: int) -> float:
    """That of the first step of Holm's method, which is the strictest, where every pair of the groups is compared."""
    return statistics.LEVEL / max(1, comb(groups, 2))


def needed_for(power_with: Callable[[int], float]) -> int | None:
    """The fewest participants in each condition that reach the target."""
    needed = bisect_left(_SIZES, True, key=lambda size: power_with(size) >= TARGET)
    return _SIZES[needed] if needed < len(_SIZES) else None


def t_power(difference: float, deviations: Sequence[float], participants: int, level: float, pooled: float = 1) -> Json:
    """Each of the test's groups holds `pooled` times the participants of one condition."""
    scale = hypot(*deviations) / _STEPS_IN_A_DEVIATION
    steps = bisect_left(
        range(10 * _STEPS_IN_A_DEVIATION),
        True,
        key=lambda n: statistics.power(n * scale, deviations, participants * pooled, level) >= TARGET,
    )
    return {
        "power": statistics.power(difference, deviations, participants * pooled, level),
        "participants_needed": needed_for(lambda size: statistics.power(difference, deviations, size * pooled, level)),
        "detectable": steps * scale if scale else None,
    }


def contrast_power(conditions: Json, participants: int, effect_size: float) -> Json:
    """A study of one condition is compared with a second like it."""
    level = level_for_pairs(len(conditions))
    contrasts = []
    for a, b in list(combinations(conditions, 2)) or [(name, name) for name in conditions]:
        for name, one in conditions[a]["measures"].items():
            if other := conditions[b]["measures"].get(name):
                difference = one["mean"] - other["mean"]
                about = {"measure": name, "title": one["title"], "form": one["form"], "a": a, "b": b}
                found = t_power(difference, [one["sd"], other["sd"]], participants, level)
                contrasts.append(about | {"difference": difference} | found)
    standard = {"effect_size": effect_size, "level": level, "participants": participants}
    return {"effect": standard | t_power(effect_size, [1, 1], participants, level), "contrasts": contrasts}


def in_words(effect: Json) -> str:
    needed = f"{effect['participants_needed']:,}" if effect["participants_needed"] else f"over {_SIZES[-1]:,}"
    return (
        f"With {counted(effect['participants'], 'participant')} in each condition, a two-tailed Welch test at the "
        f"level {effect['level']:.2g} has {effect['power']:.0%} power for a difference of {effect['effect_size']:g} "
        f"standard deviations. For {TARGET:.0%} power, each condition needs {needed}."
    )


def power_cells(row: Json) -> list[str]:
    """The difference, its power, the participants needed, and the smallest difference that can be found."""
    forms = {"difference": row["form"], "power": ".0%", "participants_needed": ",.0f", "detectable": row["form"]}
    return [written(row[key], form) for key, form in forms.items()]


def present(results: Json) -> Iterator[Item]:
    yield in_words(results["effect"])
    if len(results["conditions"]) == 1:
        rows = [[row["title"], written(row["detectable"], row["form"])] for row in results["contrasts"]]
        yield Grid("If a second condition like this one were added", ["Measure", DETECTABLE], rows)
        return
    yield Grid(
        "The differences between conditions that the simulated learners show",
        ["Measure", "Conditions", "Difference", "Power", f"Participants for {TARGET:.0%} power", DETECTABLE],
        [[row["title"], pair_in_words(row), *power_cells(row)] for row in results["contrasts"]],
    )
    if any(found["settings"].get(YOKED_TO) for found in results["conditions"].values()):
        yield "Yoked conditions are planned as independent groups. The report pairs them, which usually adds power."
