"""How two versions of a study differ, in the words that its forms use."""

import re
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from ...engine.run import Json
from ...studies.merging import reordered
from ...studies.settings import Settings
from .controls import is_toml
from .fields import FormField, as_text, in_quotes
from .labels import described

_ABSENT = sentinel("_ABSENT")
_LONGEST_QUOTE = 60
_WORDS_AROUND = 8
_MOST_COMPARED = 2000
"""Comparing takes time in the square of the words. A longer stretch of changes counts as rewritten."""


class Change(NamedTuple):
    label: str
    summary: str
    marked: Markup | None = None
    """For a long text: the words that went and came, among their neighbours."""


def changes(old: Settings, new: Settings, hidden: Collection[str] = ()) -> list[Change]:
    """The values of the `hidden` settings are not told."""
    found = []
    for path, before, after in _differences((), _values(old), _values(new)):
        key, settings = ".".join(path), old if after is _ABSENT else new
        label = described(key, settings).label
        if key in hidden:
            found.append(Change(label, "changed"))
        elif isinstance(before, _Order):
            found.append(Change(label, f"now in the order {', '.join(after)}"))
        elif path[0] == "images":
            found.append(Change(label, "added" if before is _ABSENT else "removed" if after is _ABSENT else "replaced"))
        elif "text" in path[-2:-1]:
            found.append(_reworded(label, settings.base.standard_text.get(path[-1], ""), before, after))
        else:
            found.append(_changed(label, key, settings, before, after))
    if old.base.standard_text != new.base.standard_text or (old.unrecorded and not new.unrecorded):
        found.append(Change("Standard texts", "taken from another release"))
    return found


class _Order(list[str]):
    """The names of a list's items, where it is their order that differs."""


def _values(settings: Settings) -> Json:
    return {key: value for key, value in settings.values().items() if key != "preset"}


def _by_name(items: object) -> Json | None:
    """A list of tables goes by their names, or else by their positions."""
    if not (isinstance(items, list) and any(isinstance(item, dict) for item in items)):
        return {} if items == [] else None
    named = {str(item.get("name", "") if isinstance(item, dict) else item): item for item in items}
    has_names = len(named) == len(items) and all(name[:1].isalpha() for name in named)
    return named if has_names else {str(number): item for number, item in enumerate(items, 1)}


def _differences(path: tuple[str, ...], before: Any, after: Any) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if before == after:
        return
    if (old := _by_name(before)) is not None and (new := _by_name(after)) is not None:
        if reordered(list(old), list(new)):
            yield path, _Order(old), _Order(new)
        before, after = old, new
    if path[-1:] in (("text",), ("parts",)) and _ABSENT in (before, after) and dict in (type(before), type(after)):
        before, after = ({} if texts is _ABSENT else texts for texts in (before, after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in after | before:
            yield from _differences((*path, key), before.get(key, _ABSENT), after.get(key, _ABSENT))
    else:
        yield path, before, after


def _reworded(label: str, standard: str, before: Any, after: Any) -> Change:
    if after is _ABSENT:
        return Change(label, "own wording removed", _marked(before, ""))
    return Change(label, "reworded", _marked(standard if before is _ABSENT else before, after))


def _changed(label: str, key: str, settings: Settings, before: Any, after: Any) -> Change:
    field = described(key, settings).field
    if isinstance(after, dict) and before is _ABSENT:
        own = briefly(key, after, settings)
        return Change(label, f"added, with {own}" if own else "added")
    if field and field.key == "problems" and any(is_toml(field, side) for side in (before, after)):
        return Change(label, "changed", _marked(*(_problem_lines(key, side, settings) for side in (before, after))))
    if after is _ABSENT:
        return Change(label, f"no longer set to {_quoted(before, field)}" if field else "removed")
    if before is _ABSENT:
        return Change(label, f"set to {_quoted(after, field)}")
    old, new = _in_words(before, field), _in_words(after, field)
    if max(len(old), len(new)) > _LONGEST_QUOTE or "\n" in old + new:
        return Change(label, "changed", _marked(old, new))
    return Change(label, f"from {_quoted(before, field)} to {_quoted(after, field)}")


def _problem_lines(key: str, problems: object, settings: Settings) -> str:
    if not isinstance(problems, list):
        return "" if problems is _ABSENT else as_text(problems)
    lines = []
    for number, table in enumerate(problems, 1):
        (_, line), *own = table.items()
        told = briefly(f"{key}.{number}", dict(own), settings)
        lines.append(as_text(line) + (f" ({told})" if told else ""))
    return "\n".join(lines)


def briefly(key: str, table: Json, settings: Settings) -> str:
    """The settings of a condition, level, part, problem or question. Defaults say little, and are left out."""
    told = []
    writes_all_out = "task" in table or "kind" in table
    for name, value in table.items():
        field = described(f"{key}.{name}", settings).field
        if name == "preset" or (name == "task" and "preset" not in table):
            told.append(f"the {name} {value}")
        elif not field and isinstance(value, dict) and name != "parts":
            told.append(f"the level {name}")
        elif not field or name == "name" or (writes_all_out and as_text(value) in ("", field.default)):
            continue
        elif field.table or field.structured or isinstance(value, dict) or is_toml(field, value):
            told.append(f"its own {field.title.lower().removeprefix('your own ')}")
        else:
            told.append(f"{field.title} {_quoted(value, field)}")
    return ", ".join(told)


def _in_words(value: object, field: FormField | None) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_in_words(inner, None)}" for key, inner in value.items())
    if isinstance(value, list):
        separator = "\n" if any(isinstance(item, dict) for item in value) else ", "
        return separator.join(_in_words(item, field) for item in value)
    text = as_text(value)
    return (field.choices | field.ticks).get(text, text) if field else text


def _quoted(value: object, field: FormField | None) -> str:
    text = _in_words(value, field).replace("\n", "; ")
    if isinstance(value, int | float) or not text:
        return text or "none"
    return in_quotes(text, _LONGEST_QUOTE)


def _marked(before: str, after: str) -> Markup:
    old, new = (re.findall(r"\S+\s*", text) for text in (before, after))
    pieces = []
    for kind, went, came in _stretches(old, new):
        if kind == "equal":
            skipped = len(went) > 2 * _WORDS_AROUND
            pieces.append(escape("".join([*went[:_WORDS_AROUND], "… ", *went[-_WORDS_AROUND:]] if skipped else went)))
            continue
        for tag, words in (("del", went), ("ins", came)):
            if words:
                pieces.append(Markup("<{0}>{1}</{0}>").format(tag, "".join(words)))
    return Markup().join(pieces)


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[str, list[str], list[str]]]:
    start = _same_at_the_start(old, new)
    end = _same_at_the_start(old[start:][::-1], new[start:][::-1])
    went, came = old[start : len(old) - end], new[start : len(new) - end]
    yield "equal", old[:start], []
    if max(len(went), len(came)) > _MOST_COMPARED:
        yield "replace", went, came
    else:
        for kind, i, next_i, j, next_j in SequenceMatcher(None, went, came).get_opcodes():
            yield kind, went[i:next_i], came[j:next_j]
    yield "equal", old[len(old) - end :], []


def _same_at_the_start(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))
