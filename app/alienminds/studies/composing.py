"""Reads a study's `parts`, and makes the parts of each condition from them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil

from ..engine.run import Json
from ..engine.task import TASKS, Task
from . import own_texts
from .checks import preset_faults, task_faults, unknown_keys, value_like_fault
from .layers import Layer, Reasons, read_layer, settled, tidied_as, under, validated
from .options import PART_KEYS, Options
from .parts import MAX_PARTS, Part, PartSettings, Place, Segment
from .paths import part_path
from .presets import PRESETS
from .setup import Setup

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,23}")


@dataclass(frozen=True)
class ListedPart:
    """A part as the study lists it, before any condition changes it."""

    name: str
    kind: type[Task]
    inherits: bool
    preset: str | None
    given: Json

    @property
    def keys(self) -> list[str]:
        """What it can set, and a condition can change."""
        return [*PartSettings.model_fields, *self.kind.model_fields, *PART_KEYS]


@dataclass(frozen=True)
class ReadPart:
    """A part as one condition has it."""

    listed: ListedPart
    layer: Layer
    settings: PartSettings
    options: Json
    """Those of `PART_KEYS` that it sets."""

    @property
    def values(self) -> Json:
        return self.layer.values | self.settings.model_dump() | self.options

    def stored(self) -> Json:
        """A part that inherits nothing has its defaults written out, so that a later default cannot change it."""
        listed = self.listed
        head = {"name": listed.name} | ({"preset": listed.preset} if listed.preset else {})
        own = self.settings.model_dump(exclude_defaults=True)
        if listed.inherits:
            return head | own | tidied_as(listed.given, self.layer.values | self.options)
        # Without `blocks`, the part still has each problem once when another is added.
        counted = {"blocks"}.intersection(self.layer.changed)
        unwritten = (counted | self.layer.tasks[0].idle_settings()) - listed.given.keys()
        values = {key: value for key, value in self.layer.values.items() if key not in unwritten}
        return head | {"task": listed.kind.name} | own | values | self.options


def task_of_the_parts(parts: object) -> object:
    """For a study that names no task: that of its first part with a preset, or else of its first with a task."""
    tables = [part for part in parts if isinstance(part, dict)] if isinstance(parts, list) else []
    presets = [PRESETS[name].values.get("task") for part in tables if (name := str(part.get("preset"))) in PRESETS]
    return next(iter([*presets, *(part["task"] for part in tables if "task" in part)]), None)


def list_parts(
    given: object, study: type[Task] | None, is_named: bool, is_stored: bool
) -> tuple[list[ListedPart], Reasons]:
    """`study` is the study's task. Unless that `is_named` by the study itself, each part must name its own."""
    if not isinstance(given, list | tuple) or not all(isinstance(part, dict) for part in given):
        return [], {"parts": "must be a list of tables, each under [[parts]]"}
    if len(given) > MAX_PARTS:
        return [], {"parts": f"there can be at most {MAX_PARTS}"}
    parts: list[ListedPart] = []
    faults: Reasons = {}
    implied = {"task": study.name} if study and is_named else {}
    for number, table in enumerate(given, 1):
        name = str(table.get("name", f"part{number}")).strip()
        if not _NAME.fullmatch(name):
            faults[f"parts.{number}.name"] = "a name starts with a letter, and has up to 24 letters, digits, - or _"
        elif fault := value_like_fault(name):
            faults[f"parts.{number}.name"] = fault
        elif name.lower() in (part.name.lower() for part in parts):
            faults[f"parts.{number}.name"] = f"an earlier part is called {name}"
        else:
            names_a_task = table.get("task") or table.get("preset")
            part, reasons = _listed(name, table if names_a_task else table | implied, study, is_stored)
            parts += [part] if part else []
            faults |= under(f"parts.{name}.", reasons)
    return parts, faults


def _listed(name: str, table: Json, study: type[Task] | None, is_stored: bool) -> tuple[ListedPart | None, Reasons]:
    given = {key: value for key, value in table.items() if key not in ("name", "preset", "task")}
    preset, from_preset = table.get("preset") or None, {}
    if preset and not is_stored:
        if faults := preset_faults(preset):
            return None, faults
        if (from_preset := PRESETS[preset].values).get("parts"):
            return None, {"preset": f"{preset} has parts of its own, so it cannot be one. Start the study from it"}
    task = table.get("task") or from_preset.get("task", "")
    if faults := task_faults(task):
        return None, faults
    if from_preset.get("task", task) != task:
        return None, {"task": f"the preset {preset} has the task {from_preset['task']}"}
    inherits = bool(study and study.name == task and not preset)
    part = ListedPart(name, TASKS[task].with_plugins(), inherits, preset if preset in PRESETS else None, given)
    taken = tidied_as((key for key in part.keys if key != "blocks" or "problems" not in given), from_preset)
    unknown = unknown_keys(given, [*part.keys, "name", "preset", "task"], "part's setting")
    return replace(part, given=taken | given), unknown


def read_parts(
    kind: type[Task], study: Layer, given: Json, listed: Sequence[ListedPart], changes: object
) -> tuple[Json, list[ReadPart], Reasons]:
    """The study's own values, its parts with a condition's `changes` to them, and the faults of both.

    `given` has the settings of the `study` layer that were typed there.
    """
    if not isinstance(changes, dict) or not all(isinstance(change, dict) for change in changes.values()):
        return study.values, [], {"parts": "must be a table of the parts that differ, by name"}
    faults = under("parts.", unknown_keys(changes, [part.name for part in listed], "part"))
    if not listed:
        return study.values, [], study.faults | faults
    parts = []
    for part in listed:
        change = changes.get(part.name, {})
        own = part.given | change
        if isinstance(part.given.get("text"), dict) and isinstance(change.get("text"), dict):
            own["text"] = part.given["text"] | change["text"]
        layer = read_layer(part.kind, study.values if part.inherits else {}, own, is_part=True)
        settings, placing_faults = validated(PartSettings, {key: own[key] for key in own if own[key] != ""})
        options, option_faults = validated(Options, tidied_as(PART_KEYS, own))
        reasons = unknown_keys(change, part.keys, "part's setting") | placing_faults | option_faults
        faults |= under(f"parts.{part.name}.", reasons | ({} if part.inherits else layer.faults))
        set_here = options.model_dump(mode="json", include={*own}) if options else {}
        parts.append(ReadPart(part, layer, settings or PartSettings(), set_here))
    heirs = {f"parts.{part.listed.name}.": part.layer for part in parts if part.listed.inherits}
    values, inherited_faults = settled(kind, study, given, heirs)
    if not (study.tasks or any(part.listed.kind is kind for part in parts)):
        inherited_faults |= study.faults
    if all(part.settings.skip for part in parts):
        faults["parts"] = "every part is left out, so there would be nothing to do"
    return values, parts, inherited_faults | faults


def segment_count(layer: Layer) -> int:
    return len(layer.tables) * ceil(layer.block_count / len(layer.tables)) if layer.tables else 1


def made_part(study: Setup, read: ReadPart, kept_text: Mapping[str, str], has_practice: bool) -> Part:
    """`study` is the condition's own task and words. `kept_text` has the standard texts kept for the part's task."""
    name, layer = read.listed.name, read.layer
    place: Place = read.settings.place or ("moves" if layer.block_count and not read.settings.practice else "fixed")
    segments = list(_first_showings(study, read, kept_text, has_practice))
    for showing in range(2, segment_count(layer) // len(segments) + 1):
        segments += [replace(first, key=f"{first.key}.{showing}") for first in segments[: len(layer.tables)]]
    return Part(name, place, tuple(segments), layer.block_count, len(layer.tables))


def _first_showings(
    study: Setup, read: ReadPart, kept_text: Mapping[str, str], has_practice: bool
) -> Iterator[Segment]:
    name, layer = read.listed.name, read.layer
    path = part_path(name)
    inherited = study.options.model_dump(include={*PART_KEYS}) if read.listed.inherits else {}
    own = Options.model_validate(inherited | read.options | {"text": {}})
    options = study.options.model_copy(update={key: getattr(own, key) for key in PART_KEYS})
    among = tuple(layer.tasks) if layer.tables else ()
    practice, blocks = read.settings.practice, layer.block_count
    may_follow_practice = has_practice and not practice and blocks > 0
    for number, task in enumerate(layer.tasks, 1):
        setup = Setup(options, task, kept_text, study.recruiter_text, among, blocks, practice, may_follow_practice)
        texts = {path: read.options.get("text", {})}
        if layer.tables:
            texts[f"{path}problems.{number}."] = layer.tables[number - 1].get("text", {})
        words = _inherited_text(study, setup)
        text_paths: dict[str, str] = {}
        for prefix, given in texts.items():
            for key, own_words in given.items():
                variant = own_texts.by_variant({key: own_words}, setup.wording, task.retracted_sentences())
                words |= variant
                text_paths |= dict.fromkeys(variant, f"{prefix}text.{key[:80]}")
        key = f"{name or 'problem'}.{number}" if layer.tables else name
        yield Segment(key, name, number if layer.tables else None, setup.with_text(words), text_paths)


def _inherited_text(study: Setup, setup: Setup) -> dict[str, str]:
    if not study.options.text:
        return {}
    if setup.task.name == study.task.name:
        return own_texts.suiting(study.wording, setup.wording)
    return {key: words for key, words in study.options.text.items() if study.is_in_every_task(key)}
