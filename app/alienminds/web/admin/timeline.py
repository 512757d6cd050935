"""The visit as the Design page shows it: each stage with its screens and its estimated time."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ...engine.run import Json
from ...engine.task import TASKS
from ...studies.condition import Condition
from ...studies.duration import reading_seconds, timed_steps, visit_seconds, whole_minutes
from ...studies.parts import Part
from ...studies.presets import PRESETS, Preset
from ...studies.settings import Settings

_MOST_SEGMENTS_TIMED = 200
"""Timing a condition draws a whole visit. With more parts and problems than this in all, that waits to be asked for."""


@dataclass
class Stage:
    title: str
    page: str = ""
    """The page that edits it, unless it is a part."""
    table: Json | None = None
    """For a part, what the study says of it."""
    part: Part | None = None
    """None also for a part that only some conditions get."""
    screens: Counter[str] = field(default_factory=Counter)
    seconds: float = 0


@dataclass
class Timeline:
    stages: list[Stage]
    by_condition: dict[str, int]
    """The minutes of each condition, if they differ from the study's."""
    has_timed_conditions: bool = True

    @property
    def seconds(self) -> float:
        return sum(stage.seconds for stage in self.stages)

    @property
    def minutes(self) -> int:
        return whole_minutes(self.seconds)

    @property
    def screens(self) -> int:
        return sum(stage.screens.total() for stage in self.stages)


def timeline(settings: Settings, however_large: bool = False) -> Timeline:
    """By the study's own settings, with the parts as they are listed."""
    listed, options = _as_listed(settings.base), settings.options
    parts = {table["name"]: Stage(table["name"], table=table) for table in settings.parts} or {"": Stage("The task")}
    for part in listed.parts:
        parts[part.name].part = part
    closing = Stage("Closing questions", "questions")
    for segment, step, seconds in timed_steps(listed):
        stage = parts[segment.part] if segment else closing
        stage.screens[step.phase] += 1
        stage.seconds += seconds
    consent, debrief = (
        Stage(title, "texts", screens=Counter([title]), seconds=reading_seconds(words))
        for title, words in (("Consent", options.consent), ("Debrief", options.debrief))
    )
    found = Timeline([consent, *parts.values(), closing, debrief], {})
    segments = sum(len(settings.conditions[name].segments) for name in settings.overrides)
    if segments > _MOST_SEGMENTS_TIMED and not however_large:
        return replace(found, has_timed_conditions=False)
    lengths = {name: whole_minutes(visit_seconds(settings.conditions[name])) for name in settings.overrides}
    if any(minutes != found.minutes for minutes in lengths.values()):
        found.by_condition = lengths
    return found


def _as_listed(condition: Condition) -> Condition:
    if condition.options.part_order == "listed":
        return condition
    return replace(condition, options=condition.options.model_copy(update={"part_order": "listed"}))


def in_minutes(seconds: float) -> str:
    return "under 1 min" if seconds < 45 else f"{max(round(seconds / 60), 1):,} min"


def addable_tasks(settings: Settings) -> list[str]:
    """Those that need no preset, such as a page of text."""
    with_presets = {preset.values.get("task") for preset in PRESETS.values()} | {settings.base.task.name}
    return [name for name in TASKS if name not in with_presets]


def addable_presets() -> dict[str, Preset]:
    """A part cannot bring parts or images of its own."""
    return {name: preset for name, preset in PRESETS.items() if not preset.values.keys() & {"parts", "images"}}
