"""A study's settings as one mapping, checked as a whole and resolved for each condition."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..engine.instructions import PAGE
from ..engine.run import Json
from ..engine.task import TASKS
from ..errors import Invalid
from ..registry import plugins_used
from .checks import MAX_CONDITIONS as MAX_CONDITIONS
from .checks import preset_faults
from .composing import task_of_the_parts
from .condition import Condition as Condition
from .factors import Factors, cells_of, combined
from .layers import has_tables
from .options import Options
from .presets import PRESETS
from .reading import Reading
from .recruiting import PROVIDERS, Recruiting
from .setup import Setup

DEFAULT_CONDITION = "default"
_OTHER_TEXT = "standard_text_of_other_tasks"
STUDY_KEYS = frozenset(
    {*Options.model_fields, "preset", "task", "conditions", "factors", "parts"}
    | {"standard_text", _OTHER_TEXT, "plugins", PROVIDERS}
)
"""The keys that any study can have, and that no setting of a plugin may therefore take."""


@dataclass(frozen=True)
class Settings:
    preset: str | None
    base: Condition
    overrides: dict[str, Json]
    """What each condition sets itself. A cell of the factors has an entry even if it adds nothing to its levels."""
    conditions: dict[str, Condition]
    recruiting: Recruiting
    task_values: Json
    """The study's own settings of its task, which parts and problems inherit."""
    parts: list[Json]
    factors: Factors
    unrecorded: Json | None = None
    """For a version that was stored without its standard texts: its `text` and `conditions`, as they were stored."""

    @property
    def options(self) -> Options:
        return self.base.options

    def values(self) -> Json:
        """Everything, with the defaults written out, so that a later default cannot change a study.

        It is a copy, since a version's settings are cached and the forms edit what they get.
        """
        conditions = {name: own for name, own in self.overrides.items() if own or not self.factors}
        return {
            "preset": self.preset,
            "task": self.base.task.name,
            **deepcopy(self.task_values),
            **self.options.model_dump(mode="json"),
            **self.recruiting.values(),
            **deepcopy({"parts": self.parts, "factors": self.factors, "conditions": conditions}),
        }

    def changes(self, condition: str) -> Json:
        """How a condition differs from the study, by its levels and by what it sets itself."""
        cell = cells_of(self.factors).get(condition)
        return combined(cell.changes if cell else {}, self.overrides.get(condition, {}))

    def conditions_by[Finding: Hashable](
        self, find: Callable[[Condition], Iterable[Finding]]
    ) -> dict[Finding, list[str]]:
        """For each thing that is found in any condition, the names of those that have it."""
        names: dict[Finding, list[str]] = {}
        for name, condition in self.conditions.items():
            for finding in dict.fromkeys(find(condition)):
                names.setdefault(finding, []).append(name)
        return names

    @property
    def _setups(self) -> list[Setup]:
        conditions = self.base, *self.conditions.values()
        return [*conditions, *(segment.setup for condition in conditions for segment in condition.segments)]

    def shareable(self) -> Json:
        return self.recruiting.shareable(self._in_use())

    def _in_use(self) -> Json:
        """The values, without those of plugins that no condition uses, so that removing one cannot harm the study."""
        tasks = [setup.task for setup in self._setups if setup.task.name == self.base.task.name]
        idle = set.intersection(*(task.idle_settings() for task in tasks))

        def kept(values: Json) -> Json:
            return {key: value for key, value in values.items() if key not in idle}

        values = kept(self.values())
        return values | {"conditions": {name: kept(own) for name, own in values["conditions"].items()}}

    @cached_property
    def _standard_texts(self) -> Json:
        """Each task has its own, as they use the same keys for different words."""
        by_task: dict[str, dict[str, str]] = {}
        for setup in self._setups:
            by_task.setdefault(setup.task.name, {}).update(setup.standard_text)
        return {"standard_text": by_task.pop(self.base.task.name)} | ({_OTHER_TEXT: by_task} if by_task else {})

    def stored(self) -> Json:
        """What a version holds, and `stored_settings` reads."""
        values = self._in_use() | self.recruiting.stored()
        return values | plugins_used(values) | self._standard_texts

    def exported(self) -> Json:
        """What an export says of a version. It makes no claim about words that were never recorded."""
        if self.unrecorded:
            return {"settings": self.shareable() | self.unrecorded, "standard_text": None, "shown_text": None}
        shown = {name: _shown_text(condition) for name, condition in self.conditions.items()}
        by_segment = {
            name: {segment.key: _shown_text(segment.setup).items() - shown[name].items() for segment in own.segments}
            for name, own in self.conditions.items()
            if own.is_composed
        }
        differing = {name: {key: dict(sorted(own[key])) for key in own} for name, own in by_segment.items()}
        found = {"settings": self.shareable(), **self._standard_texts, "shown_text": shown}
        return found | ({"shown_text_of_parts": differing} if differing else {})

    @property
    def _latest_text(self) -> dict[str, str]:
        return self.base.latest_text | dict(self.base.task.plugin_texts(self.values()))

    @cached_property
    def newer_texts(self) -> dict[str, str]:
        """The standard texts that this release words differently from those that the study keeps."""
        return {key: words for key, words in self._latest_text.items() if words != self.base.standard_text.get(key)}

    def with_latest_texts(self) -> Settings:
        return stored_settings(self.stored() | {"standard_text": self._latest_text})


def _shown_text(setup: Setup) -> dict[str, str]:
    return {key: words for key, words in setup.text.items() if key in setup.pages or not key.startswith(PAGE)}


def parse_settings(given: Mapping[str, Any], earlier: Settings | None = None) -> Settings:
    """Check settings from a file, a form or the command line, and refuse with all of their faults at once.

    An edit gives the `earlier` settings, whose standard texts it keeps.
    """
    values = dict(given)
    preset = values.pop("preset", None)
    if preset is not None:
        if faults := preset_faults(preset):
            raise Invalid(faults)
        values = _over_preset(values, PRESETS[preset].values)
    if earlier and (values.get("task") or task_of_the_parts(values.get("parts"))) != earlier.base.task.name:
        earlier = None  # Nothing carries over to another task. Whoever saves the edit refuses it.
    kept = earlier._standard_texts if earlier else {}
    recruiting = earlier.recruiting if earlier else None
    reading = Reading(values, kept.get("standard_text", {}), kept.get(_OTHER_TEXT, {}), recruiting)
    if reading.base:
        before = earlier.values() if earlier else PRESETS[preset].values if preset else {}
        changed = [key for key in given if str(given[key]) != str(before.get(key))]
        reading.check(reading.base, changed)
    return _settings(reading, preset)


def _over_preset(given: Json, preset: Json) -> Json:
    """The preset's number of blocks is for its own problems, so it gives way to problems that are tables."""
    task = TASKS.get(str(given.get("task", preset.get("task"))))
    counted = task and has_tables(task, given.get("problems"))
    return {key: value for key, value in preset.items() if not (counted and key == "blocks")} | given


def stored_settings(stored: Mapping[str, Any]) -> Settings:
    """Settings that some release accepted. Today's presets do not change them, nor do today's rules refuse them."""
    values = with_stored_meaning(stored)
    values.pop("plugins", None)
    preset, kept = values.pop("preset", None), values.pop("standard_text", None)
    others = values.pop(_OTHER_TEXT, {})
    if not (isinstance(others, dict) and all(map(_is_text_table, [{} if kept is None else kept, *others.values()]))):
        raise Invalid({"standard_text": "must be a table of texts"})
    unrecorded = None if kept else {key: stored.get(key, {}) for key in ("text", "conditions")}
    reading = Reading(values, kept or {}, others, is_stored=True)
    return _settings(reading, preset if preset in PRESETS else None, unrecorded)


def _is_text_table(texts: object) -> bool:
    return isinstance(texts, dict) and all(isinstance(words, str) for words in texts.values())


def with_stored_meaning(stored: Mapping[str, Any]) -> Json:
    """What some release stored or exported, made to mean today what it meant there."""
    values = Options.with_stored_numbers(stored)
    task = TASKS.get(str(values.get("task")))
    return task.with_stored_meaning(values) if task else values


def _settings(reading: Reading, preset: str | None, unrecorded: Json | None = None) -> Settings:
    reading.faults.raise_any()
    assert reading.base
    return Settings(
        preset,
        reading.base,
        reading.overrides,
        reading.conditions or {DEFAULT_CONDITION: reading.base},
        reading.recruiting,
        reading.task_values,
        reading.parts,
        reading.factors,
        unrecorded,
    )


def conditions_of(versions: Iterable[Settings]) -> list[Condition]:
    return [condition for settings in versions for condition in settings.conditions.values()]
