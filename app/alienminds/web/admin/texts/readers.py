"""Who reads a study's texts, and which of its tables apply to them."""

from collections.abc import Iterator
from dataclasses import dataclass

from ....engine.run import Json
from ....studies.condition import Condition
from ....studies.parts import Segment
from ....studies.paths import value_at
from ....studies.settings import Settings
from ....studies.setup import Setup


@dataclass(frozen=True, eq=False)
class Reader:
    """The people of one condition, either in one part or problem, or on the screens around the parts."""

    condition: str
    setup: Setup
    tables: list[str]
    """What the paths of their settings and texts can begin with, from the study's own to the one that wins."""
    part: str = ""
    is_outside_parts: bool = True
    plays: bool = True
    has_another_task: bool = False

    def tables_for(self, key: str) -> list[str]:
        """A part with another task than the study's takes from it only the words that every study has."""
        if self.has_another_task and not self.setup.is_in_every_task(key):
            return [table for table in self.tables if f"parts.{self.part}." in table]
        return self.tables


def readers_of(settings: Settings, condition: str = "", part: str = "") -> list[Reader]:
    named = {name if settings.overrides else "": each for name, each in settings.conditions.items()}
    values = settings.values()
    readers = (reader for name, each in named.items() if condition in ("", name) for reader in _in(name, each, values))
    return [reader for reader in readers if part in ("", reader.part)]


def _in(name: str, condition: Condition, values: Json) -> Iterator[Reader]:
    levels = [f"factors.{factor}.{level}." for factor, level in condition.levels.items()]
    tables = ["", *levels, *([f"conditions.{name}."] if name else [])]
    yield Reader(name, condition, tables, plays=not condition.is_composed)
    for part in condition.composition:
        for segment in part.segments[: part.problem_count or 1]:
            other = segment.task.name != condition.task.name
            yield Reader(
                name,
                segment.setup,
                _tables_of(segment, tables, values),
                part.name,
                is_outside_parts=False,
                has_another_task=other,
            )


def _tables_of(segment: Segment, above: list[str], values: Json) -> list[str]:
    tables = [*above, *(f"{table}parts.{segment.part}." for table in above if segment.part)]
    if not segment.problem:
        return tables
    listing = next(table for table in reversed(tables) if value_at(values, f"{table}problems"))
    return [*tables, f"{listing}problems.{segment.problem}."]


def in_words(table: str) -> str:
    """What a label adds for a text that belongs to one condition, level, part or problem."""
    steps = table.removesuffix(".").split(".")
    if steps[0] == "factors":
        steps = ["levels", *steps[2:]]
    owners = [f"{kind.removesuffix('s')} {name}" for kind, name in zip(steps[::2], steps[1::2], strict=False)]
    return f" ({', '.join(owners)})" if owners else ""
