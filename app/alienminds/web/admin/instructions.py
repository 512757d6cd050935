"""The form that adds, removes and moves a task's instruction pages and pretest questions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from flask import request
from flask.typing import ResponseReturnValue

from ...engine.briefing import OTHERS, WITHOUT, Entry, PageEntry, QuizEntry, in_order
from ...engine.instructions import PAGE
from ...engine.pretest import CHECK
from ...engine.run import Json
from ...errors import Faults, Invalid, NotFound, checked
from ...studies.briefing_checks import entry_fault, standard_names
from ...studies.images.uses import markdown_image_fault
from ...studies.merging import interleaved
from ...studies.paths import part_path, put, value_at
from ...studies.settings import Settings
from ...studies.setup import Setup
from .editing import edit_page, study_in_form, tidied, typed_rows
from .positions import in_new_order

_KINDS: dict[str, type[Entry]] = {"instruction_pages": PageEntry, "pretest_questions": QuizEntry}
_LONGEST_TITLE = 90


class Row(NamedTuple):
    """One of the task's own has a `title`, and one that the study added has `boxes`."""

    entry: Entry
    title: str = ""
    is_left_out: bool = False

    @property
    def boxes(self) -> dict[str, str]:
        dumped = self.entry.model_dump() if self.entry.is_own else {}
        return {key: value if isinstance(value, str) else "\n".join(value) for key, value in dumped.items()}


class Editor:
    """For one of the two lists. `setups` are all that get it, and `given` is the list as it stands."""

    def __init__(self, key: str, setups: Sequence[Setup], given: Sequence[object]) -> None:
        self.key, self.setups, self.kind = key, setups, _KINDS[key]
        self.titles: dict[str, str] = {}
        self.standard: list[str] = []
        for setup in setups:
            names = standard_names(setup, key)
            self.standard = interleaved(self.standard, names)
            self.titles |= {name: self._title(setup, name) for name in names if name not in self.titles}
        self.rows = self._rows(list(map(self.kind.model_validate, given)))

    def _title(self, setup: Setup, name: str) -> str:
        words = setup.text.get((PAGE if self.kind is PageEntry else CHECK) + name, name)
        return re.sub(r"^#+ *|\*", "", words.partition("\n")[0])[:_LONGEST_TITLE]

    def _rows(self, entries: Sequence[Entry]) -> list[Row]:
        """One that is left out stays in the form, after its usual neighbour, so that it can be brought back."""
        shown = list(in_order(entries, self.standard))
        items = interleaved(shown, self.standard)
        return [Row(self.kind(name=x), self.titles[x], x not in shown) if isinstance(x, str) else Row(x) for x in items]

    def typed(self) -> list[object] | None:
        """The list that the form gives, or None if it is as it was shown."""
        typed, faults = typed_rows(self.key), Faults()
        kept: dict[int, Row] = {}
        for number, boxes in enumerate(typed, 1):
            shown = self.rows[number - 1] if number <= len(self.rows) else None
            if shown and not shown.entry.is_own:
                kept[number] = shown._replace(is_left_out="remove" in boxes)
            elif "remove" not in boxes and (shown or any(map(boxes.get, self.kind.model_fields))):
                taken = {*self.standard, *(row.entry.name for row in (*self.rows, *kept.values()))}
                with faults.gathered():
                    kept[number] = Row(self._own(boxes, shown, taken, f"{self.key}.{number}."))
        with faults.gathered():
            rows = in_new_order(self.key, typed, kept)
        faults.raise_any()
        return None if rows == self.rows else self._as_a_list(rows)

    def _own(self, boxes: dict[str, str], shown: Row | None, taken: set[str], prefix: str) -> Entry:
        """It keeps its name for life, as responses are stored under it."""
        if shown and all(boxes.get(key) == tidied(text) for key, text in shown.boxes.items() if key != "name"):
            return shown.entry
        given: Json = {key: boxes.get(key, "") for key in self.kind.model_fields}
        if empty := [key for key in self.kind.needs if not given[key]]:
            raise Invalid({prefix + key: "must not be empty" for key in empty})
        if "options" in given:
            given["options"] = [line for line in given["options"].split("\n") if line.strip()]
        first = self.kind.needs[0]
        given["name"] = shown.entry.name if shown else _name_for(given[first], taken)
        entry = checked(self.kind, given, prefix)
        for setup in self.setups:
            why = entry_fault(entry, setup, self.key) or markdown_image_fault(
                given.get("text", ""), setup.options.images
            )
            if why:
                raise Invalid({prefix + first: why})
        return entry

    def _as_a_list(self, rows: Sequence[Row]) -> list[object]:
        """It has a place for any that the task gains when its settings change, since people will need those."""
        shown: list[object] = [row.entry.model_dump(mode="json") for row in rows if not row.is_left_out]
        left_out = [WITHOUT + row.entry.name for row in rows if row.is_left_out]
        indices = [index for index, item in enumerate(shown) if isinstance(item, str)] or [len(shown) - 1]
        start, end = indices[0], indices[-1] + 1
        if shown[start:end] == [name for name in self.standard if name in shown]:
            return [*shown[:start], OTHERS, *shown[end:], *left_out]
        return [*shown[:end], OTHERS, *shown[end:], *left_out]


def _name_for(words: str, taken: set[str]) -> str:
    """From the first words, with letters that tell it from the others."""
    name = "_".join(re.findall(r"[a-z]+", words.partition("\n")[0].lower())[:3])[:24] or "added"
    while any(f"{name}_".startswith(f"{other}_") or other.startswith(f"{name}_") for other in taken):
        name = f"x{name}"
    return name


def _readers(settings: Settings, part: str) -> list[Setup]:
    """A study's own lists reach the parts that take their settings from it."""
    parts = [part] if part else [own["name"] for own in settings.parts if "task" not in own] or [""]
    conditions = [*settings.conditions.values(), settings.base]
    return [segment.setup for condition in conditions for segment in condition.segments if segment.part in parts]


def instructions(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)
    settings, values = study.settings, study.settings.values()
    parts = {part["name"]: part for part in settings.parts}
    for_all = [""] if _readers(settings, "") else []
    if (part := request.args.get("part") or [*for_all, *parts][0]) and part not in parts:
        raise NotFound("This study has no such part.")
    own: Json = parts.get(part, values)
    prefix = part_path(part)
    inherited = {key: [OTHERS] if "task" in own or not part else values[key] for key in _KINDS}
    setups = _readers(settings, part)
    editors = {key: Editor(key, setups, (inherited | own)[key]) for key in _KINDS}

    def changed(values: Json) -> Json:
        faults = Faults()
        for key, editor in editors.items():
            with faults.gathered():
                if (listed := editor.typed()) is not None:
                    put(values, prefix + key, None if part and listed == inherited[key] else listed)
        faults.raise_any()
        return values

    layers = [(f"the condition {name}", settings.changes(name)) for name in settings.overrides]
    layers += [(f"the part {name}", own) for name, own in parts.items() if not part and "task" not in own]
    apart = [layer for layer, changes in layers if any(value_at(changes, prefix + key) is not None for key in _KINDS)]
    return edit_page("instructions", study, changed, editors=editors, part=part, scopes=[*for_all, *parts], apart=apart)
