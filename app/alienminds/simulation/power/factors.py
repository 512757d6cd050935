"""The power of the report's tests of crossed factors, and of what varies within people."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.special import chdtrc

from ...bayes import factorial, statistics
from ...bayes.trials import Floats
from ...engine.run import Json
from ...reporting.analysis import contrasts, effects
from ...reporting.analysis.document import Grid, Item
from ...reporting.analysis.numbers import written
from ...reporting.analysis.within import WithinFactor
from .contrasts import DETECTABLE, TARGET, level_for_pairs, needed_for, power_cells, t_power

_ABOUT = ("measure", "title", "form")
_ABOUT_A_PAIR = (*_ABOUT, "within", "within_title", "a", "b")
_CLEAR = 0.01
"""The level at which the simulation itself must show a difference. Otherwise its own noise would promise power."""


def within_power(
    conditions: Json, factors: Sequence[WithinFactor], participants: int, effect_size: float
) -> list[Json]:
    """The report pools the conditions."""
    levels = {factor.name: level_for_pairs(len(factor.levels)) for factor in factors}
    found = []
    for own in _differences(conditions):
        rows = list(own.values())
        means, deviations, simulated = _columns(rows)
        spread, level = float(np.sqrt(np.square(deviations).mean() + means.var())), levels[rows[0]["within"]]
        pooled = sum(row["share"] for row in rows)
        power = t_power(means.mean(), [spread], participants, level, pooled)
        standard = statistics.power(effect_size, [1], participants * pooled, level)
        # Every condition is simulated from the same seed, so together they are no surer than one.
        is_clear = _is_clear(means.mean(keepdims=True), np.array([[spread**2 / simulated]]))
        about = {key: rows[0][key] for key in _ABOUT_A_PAIR} | {"difference": means.mean(), "level": level}
        found.append(about | _if_clear(power, is_clear) | {"power_for_effect_size": standard})
    return found


def effect_power(
    conditions: Json,
    factors: effects.Factors,
    cells: Sequence[str],
    within: Sequence[WithinFactor],
    participants: int,
    effect_size: float,
) -> list[Json]:
    """`cells` names the conditions in the order of the factors' levels. With no factors, they are the levels of one."""
    if len(cells) < 2 or any(cell not in conditions for cell in cells):
        return []
    outcomes = []
    for name in conditions[cells[0]]["measures"] if factors else ():
        if all(name in conditions[cell]["measures"] for cell in cells):
            outcomes.append([conditions[cell]["measures"][name] | {"measure": name} for cell in cells])
    two_levels = {factor.name for factor in within if len(factor.levels) == 2}
    paired = [[own[cell] for cell in cells] for own in _differences(conditions) if own.keys() >= {*cells}]
    outcomes += [rows for rows in paired if rows[0]["within"] in two_levels]
    return [
        {key: rows[0].get(key) for key in (*_ABOUT, "within", "within_title")}
        | {"factors": names}
        | _term_power(rows, weights, participants, effect_size)
        for rows in outcomes
        for names, weights in effects.terms(factors or {effects.CONDITION: cells})
    ]


def _term_power(rows: Sequence[Json], weights: Floats, participants: int, effect_size: float) -> Json:
    means, deviations, simulated = _columns(rows)
    is_clear = _is_clear(weights @ means, weights * np.square(deviations) @ weights.T / simulated)
    share = min(row.get("share", 1) for row in rows)

    def power_with(people: int) -> float:
        return factorial.power(means, deviations, weights, people * share)

    if len(weights) > 1:
        power = {"power": power_with(participants), "participants_needed": needed_for(power_with)}
        return dict.fromkeys(("difference", "detectable", "power_for_effect_size")) | _if_clear(power, is_clear)
    difference = float(weights[0] @ means)
    power = t_power(difference, (weights[0] * deviations).tolist(), participants, statistics.LEVEL, share)
    standard = statistics.power(effect_size, weights[0], participants * share)
    return {"difference": difference, "power_for_effect_size": standard} | _if_clear(power, is_clear)


def _differences(conditions: Json) -> list[dict[str, Json]]:
    """For each measure and pair of levels, by the conditions that have it."""
    found: dict[tuple[str, ...], dict[str, Json]] = {}
    for name, condition in conditions.items():
        for row in condition["differences"]:
            found.setdefault(tuple(row[key] for key in _ABOUT_A_PAIR), {})[name] = row
    return list(found.values())


def _columns(rows: Sequence[Json]) -> tuple[Floats, Floats, float]:
    """The means, the standard deviations, and how many people they come from, if their planner says."""
    means, deviations = np.array([(row["mean"], row["sd"]) for row in rows], float).T
    return means, deviations, min(row.get("simulated", 1e9) for row in rows)


def _is_clear(found: Floats, covariance: Floats) -> bool:
    return bool(chdtrc(len(found), found @ np.linalg.pinv(covariance) @ found) < _CLEAR)


def _if_clear(power: Json, is_clear: bool) -> Json:
    return power if is_clear else power | {"power": None, "participants_needed": None}


def _title(row: Json) -> str:
    return effects.title_of(row) if "factors" in row else contrasts.pair_in_words(row)


def standard_powers(results: Json) -> Mapping[str, float]:
    """For the stated effect size, which is the same for every measure."""
    rows = [*results["effects"], *results["within_contrasts"]]
    return {_title(row): row["power_for_effect_size"] for row in rows if row["power_for_effect_size"] is not None}


def present(results: Json) -> Iterator[Item]:
    effect_size = results["effect"]["effect_size"]
    tables = {"Main effects and interactions": results["effects"], "Within participants": results["within_contrasts"]}
    header = ["Measure", "Effect", "Simulated difference", "Power", f"In each condition, for {TARGET:.0%} power"]
    header += [DETECTABLE, f"Power for {effect_size:g} SD"]
    for caption, found in tables.items():
        rows = [
            [row["title"], _title(row), *power_cells(row), written(row["power_for_effect_size"], ".0%")]
            for row in found
        ]
        yield from [Grid(caption, header, rows)] if rows else []
    if any(tables.values()):
        yield (
            "No power is given for a difference that the simulation itself cannot tell from 0. The SD is that within a "
            "cell, or, for what varies within participants, that of their own differences."
        )
