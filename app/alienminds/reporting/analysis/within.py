"""What varies within a person: the part, and each setting that differs by part or by problem."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from ...engine.run import Json
from ...studies.condition import Condition
from ...studies.parts import Segment
from .numbers import joined, spelled

PART = "part"
MOST_LEVELS = 10
"""Every pair of levels is compared, so a factor with more would fill pages, and have no power left."""


def analysed_segments(condition: Condition, task: str | None = None) -> list[Segment]:
    """Those that have something to report, of one task or of any."""
    return [own for own in condition.analysed_segments if own.task.analysed and task in (None, own.task.name)]


def analysed_tasks(conditions: Iterable[Condition]) -> list[str]:
    """Their names, in the order in which the parts are listed."""
    return list({segment.task.name: None for condition in conditions for segment in analysed_segments(condition)})


def _value(segment: Segment, name: str) -> object:
    """None where the setting has no effect, as the number of tests has none beside a script."""
    if name == PART:
        return segment.part
    return None if segment.task.why_unused(name) else getattr(segment.task, name, None)


@dataclass(frozen=True)
class WithinFactor:
    """`name` is `part`, or a setting. `same_as` holds the titles of other settings that always change with it."""

    name: str
    title: str
    levels: tuple[str, ...]
    same_as: tuple[str, ...] = ()

    def has_level(self, level: str, segment: Segment) -> bool:
        value = _value(segment, self.name)
        return value is not None and level == (value if self.name == PART else spelled(value))

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return list(combinations(self.levels, 2)) if len(self.levels) <= MOST_LEVELS else []

    def about(self) -> Json:
        """How a row of results names the factor."""
        return {"within": self.name, "within_title": self.title}

    def as_json(self) -> Json:
        about = {"name": self.name, "title": self.title, "levels": list(self.levels), "same_as": list(self.same_as)}
        return about | {"compared": bool(self.pairs)}


def within_factors(conditions: Iterable[Condition], task: str) -> list[WithinFactor]:
    """Those that vary among the analysed blocks of a task, in any of the conditions."""
    own = [(condition, analysed_segments(condition, task)) for condition in conditions]
    titles = {
        name: "Part" if name == PART else type(segments[0].task).model_fields[name].title or name
        for condition, segments in own
        for name in (PART, *condition.varied_settings)
        if len({_value(segment, name) for segment in segments} - {None}) > 1
    }
    every = [segment for _, segments in own if len(segments) > 1 for segment in segments]
    by_split: dict[tuple[int, ...], WithinFactor] = {}
    for name in sorted(titles, key=lambda name: name != PART):
        values = [_value(segment, name) for segment in every]
        distinct = list(dict.fromkeys(values))
        if first := by_split.get(split := tuple(map(distinct.index, values))):
            by_split[split] = replace(first, same_as=(*first.same_as, titles[name]))
        else:
            used = [value for value in distinct if value is not None]
            levels = map(str, used) if name == PART else map(spelled, sorted(used, key=_numbers_in_order))
            by_split[split] = WithinFactor(name, titles[name], tuple(levels))
    return list(by_split.values())


def _numbers_in_order(value: object) -> float:
    return value if isinstance(value, int | float) else 0


def in_words(factors: Iterable[Json]) -> Iterator[str]:
    """What the reader must know of factors that are given as JSON."""
    for factor in factors:
        if not factor["compared"]:
            yield f"“{factor['title']}” has more than {MOST_LEVELS} levels, so they are not compared."
        elif (others := [f"“{title}”" for title in factor["same_as"]]) and factor["name"] == PART:
            yield f"The parts differ in {joined(others)}."
        elif others:
            yield f"{joined(others)} changed whenever “{factor['title']}” did, so their effects cannot be told apart."
