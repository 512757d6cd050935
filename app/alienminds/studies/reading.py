"""Makes the conditions that a study's values allow, and gathers the faults of those that they do not."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..engine.run import Json
from ..engine.task import TASKS, YOKED_TO, Task
from ..engine.variants import name_of, traits_of
from ..errors import Faults, Invalid
from . import checks, composing, own_texts
from .checks import MAX_CONDITIONS
from .composing import ListedPart, ReadPart
from .condition import Condition
from .factors import Cell, Factors, cells_of, combined, factor_faults, tidied
from .layers import Layer, Reasons, read_layer, setting_of, under, validated
from .options import CONDITION_KEYS, Options
from .parts import MAX_SEGMENTS, PartSettings
from .recruiting import Recruiting, read_recruiting, recruiter_keys, without_missing_recruiters

TextByTask = Mapping[str, Mapping[str, str]]


class _Tasks(NamedTuple):
    """The task's settings of the study or of a condition, and the parts that they make."""

    layer: Layer
    values: Json
    parts: list[ReadPart]
    task: Task


class Reading:
    """`kept_text` has the standard texts that the study keeps for its own task, and `other_text` those for others."""

    def __init__(
        self,
        given: Json,
        kept_text: Mapping[str, str],
        other_text: TextByTask,
        earlier: Recruiting | None = None,
        is_stored: bool = False,
    ) -> None:
        values = dict(given)
        named, listed, parts = values.pop("task", None), values.pop("conditions", {}), values.pop("parts", [])
        factors, task = values.pop("factors", {}), named or composing.task_of_the_parts(parts)
        if faults := checks.task_faults(task):
            unread = composing.list_parts(parts, None, False, is_stored)[1] if named is None else {}
            raise Invalid(unread or faults)
        self.kind, self.kept_text, self.other_text = TASKS[str(task)].with_plugins(), kept_text, other_text
        self.faults, self._segments = Faults(), 0
        self.conditions: dict[str, Condition] = {}
        self.overrides: dict[str, Json] = {}
        self.factors: Factors = {}
        self.task_values: Json = {}
        self.parts: list[Json] = []

        keys = [*self.kind.model_fields, *Options.model_fields]
        if is_stored:
            values, earlier = without_missing_recruiters(values, keys)
        self.faults.add_all(checks.unknown_keys(values, [*keys, *recruiter_keys(), "parts", "factors"], "setting"))
        self.recruiting, recruiters_faults = read_recruiting(values, keys, earlier)
        self._listed, self._unlisted = composing.list_parts(parts, self.kind, named is not None, is_stored)
        self.base = self._base(values, self.kind.plugin_texts(given))
        self.faults.add_all(recruiters_faults)
        if not isinstance(listed, dict) or len(listed) > MAX_CONDITIONS:
            self.faults.add("conditions", f"must be a table of at most {MAX_CONDITIONS} conditions, by name")
            listed = {}
        self._read_conditions(listed, factors, values)

    def _tasks(self, inherited: Json, given: Json, part_changes: object) -> tuple[_Tasks | None, Reasons]:
        if self._segments > MAX_SEGMENTS:
            return None, {}
        layer = read_layer(self.kind, inherited, given)
        values, parts, faults = composing.read_parts(self.kind, layer, given, self._listed, part_changes)
        if self._unlisted:
            # Without all the parts, nothing can be said of a change to one, or of what they need from the study.
            return None, {path: why for path, why in faults.items() if path.count(".") > 1 or path in given}
        if faults:
            return None, faults
        self._segments += sum(map(composing.segment_count, [part.layer for part in parts] or [layer]))
        if self._segments > MAX_SEGMENTS:
            limit = f"over all its conditions, a study can have {MAX_SEGMENTS:,} parts and problems that are tables"
            self.faults.add("parts" if parts else "problems", limit)
            return None, {}
        of_its_kind = (task for part in parts if part.listed.kind is self.kind for task in part.layer.tasks)
        return _Tasks(layer, values, parts, next(iter(layer.tasks or of_its_kind))), {}

    def _base(self, values: Json, plugin_texts: Mapping[str, str]) -> Condition | None:
        options, general_faults = validated(Options, {"title": self.kind.study_title} | values)
        tasks, task_faults = self._tasks({}, values, {})
        self.faults.add_all(general_faults | self._unlisted | task_faults)
        if not tasks:
            return None
        self.task_values, self.parts = tasks.values, [part.stored() for part in tasks.parts]
        if not options:
            # The texts and the conditions can still be checked, as they depend on no other general setting.
            faulty = set(map(setting_of, general_faults))
            sound = {key: values[key] for key in CONDITION_KEYS if key in values and key not in faulty}
            options = validated(Options, sound)[0] or Options()
        if plugin_texts:
            self.kept_text = _with_new_texts(self._made(options, tasks).standard_text, plugin_texts)
        condition = self._made(options, tasks)
        return self._composed(condition.with_text(_by_variant(options.text, condition)), tasks)

    def _made(self, options: Options, tasks: _Tasks) -> Condition:
        layer, recruiter_text = tasks.layer, self.recruiting.text(self.kept_text)
        if layer.tables:
            return Condition(options, tasks.task, self.kept_text, recruiter_text, (*layer.tasks,), layer.block_count)
        return Condition(options, tasks.task, self.kept_text, recruiter_text)

    def _composed(self, condition: Condition, tasks: _Tasks) -> Condition:
        parts = tasks.parts
        if tasks.layer.tables and not parts:
            parts = [ReadPart(ListedPart("", self.kind, True, None, {}), tasks.layer, PartSettings(), {})]
        kept = {**self.other_text, self.kind.name: self.kept_text}
        parts = [part for part in parts if not part.settings.skip]
        has_practice = any(part.settings.practice for part in parts)
        made = [composing.made_part(condition, x, kept.get(x.listed.kind.name, {}), has_practice) for x in parts]
        return replace(condition, composition=tuple(made)) if made else condition

    def _read_conditions(self, listed: Json, factors: Factors, values: Json) -> None:
        self.faults.add_all(faults := factor_faults(factors))
        self._cells = {} if faults else cells_of(factors)
        if factors:
            # An empty table can be left over from a level that has gone.
            strangers = [name for name, changes in listed.items() if name not in self._cells and changes]
            why = f"with factors, the conditions are their cells, such as {next(iter(self._cells), '')}"
            self.faults.add_all({} if faults else {f"conditions.{name[:80]}": why for name in strangers})
            listed = {name: listed.get(name, {}) for name in self._cells}
        self.names = list(listed)
        for name, own in listed.items():
            cell = self._cells.get(name, Cell())
            if not (resolved := self._condition(name, own, cell, values)):
                continue
            for factor, level in cell.levels.items():
                self.factors.setdefault(factor, {}).setdefault(level, tidied(factors[factor][level], resolved, own))

    def _add_to_condition(self, name: str, reasons: Reasons, own: Json) -> None:
        """A fault in what a level sets is the level's."""
        cell = self._cells.get(name, Cell())
        for path, why in reasons.items():
            origin = None if path in own else cell.origin_of(path)
            self.faults.add((origin or f"conditions.{name[:80]}.") + path, why)

    def _condition(self, name: str, own: Json, cell: Cell, values: Json) -> Json | None:
        """Gives the values that the condition was read with, unless it has faults."""
        if not cell.levels and (fault := checks.condition_name_fault(name)):
            self.faults.add(f"conditions.{name[:80]}", fault)
        if not isinstance(own, dict) or not isinstance(own.get("text", {}), dict):
            why = "must be a table of the settings that differ, with any text as a table"
            self.faults.add(f"conditions.{name[:80]}", why)
            return None
        allowed, changes = [*self.kind.model_fields, *CONDITION_KEYS, "parts"], combined(cell.changes, own)
        self._add_to_condition(name, checks.unknown_keys(changes, allowed, "condition setting"), own)
        own, changes = ({key: table[key] for key in table if key in allowed} for table in (own, changes))
        inherited = self.task_values | self.base.options.model_dump() if self.base else values
        options, general_faults = validated(Options, inherited | {"text": {}} | changes)
        of_the_task = {key: value for key, value in inherited.items() if key in self.kind.model_fields}
        tasks, task_faults = self._tasks(of_the_task, changes, changes.get("parts", {}))
        reasons = general_faults | task_faults
        if not self.base:
            # Where the study's own settings are at fault, a condition repeats none of that.
            repeated = {path for path in reasons if path.startswith("parts") and path in self.faults.reasons}
            reasons = {path: reasons[path] for path in reasons if setting_of(path) in changes and path not in repeated}
        self._add_to_condition(name, reasons, own)
        if not (self.base and options and tasks):
            return None
        condition = replace(self._made(options, tasks), levels=cell.levels)
        suiting = own_texts.suiting(self.base.wording, condition.wording) if self.base.options.text else {}
        worded = condition.with_text(suiting | _by_variant(options.text, condition))
        self.conditions[name] = self._composed(worded, tasks)
        resolved = tasks.values | options.model_dump(mode="json")
        resolved["parts"] = {part.listed.name: part.values for part in tasks.parts}
        text = _by_variant({key: options.text[key] for key in own.get("text", ())}, condition)
        self.overrides[name] = tidied(own, resolved) | ({"text": text} if text else {})
        if watched := own.get(YOKED_TO):
            self.overrides[name][YOKED_TO] = resolved.get(YOKED_TO, watched)
        return resolved

    def check(self, base: Condition, changed: Collection[str]) -> None:
        """The rules for what people type. `changed` are the settings most likely to blame for too long a visit."""
        of_study = checks.condition_faults(base, changed)
        self.faults.add_all(of_study | checks.yoking_faults(base, self.conditions, self.names))
        for name, condition in self.conditions.items():
            changes = combined(self._cells.get(name, Cell()).changes, self.overrides[name])
            reasons = checks.condition_faults(condition, changes)
            own = {*changes, *under("text.", changes.get("text", {}))}
            new = {key: why for key, why in reasons.items() if key in own or key not in of_study}
            self._add_to_condition(name, new, self.overrides[name])


def _by_variant(text: Mapping[str, str], condition: Condition) -> dict[str, str]:
    return own_texts.by_variant(text, condition.wording, condition.task.retracted_sentences()) if text else {}


def _with_new_texts(kept: Mapping[str, str], offered: Mapping[str, str]) -> dict[str, str]:
    """A study keeps each text of a story as it first got it, and takes up those that it lacks."""

    def text_and_story(key: str) -> tuple[str, ...]:
        return name_of(key), *traits_of(key)[:1]

    known = set(map(text_and_story, kept))
    return {**kept, **{key: words for key, words in offered.items() if text_and_story(key) not in known}}
