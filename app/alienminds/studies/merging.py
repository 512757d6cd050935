"""Joins one person's edit of a study to the edits that were saved while they worked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..engine.run import Json

_NAMED_LISTS = ("questions", "parts")
REMOVED = sentinel("REMOVED")
"""Stands for a condition, question, text or override that a version does not have."""


@dataclass(frozen=True)
class Merged:
    values: Json
    """Where the two edits clash, it has the value of the edit that is being saved."""
    clashes: dict[str, object]
    """What the latest version has, by dotted key, wherever the two edits disagree. Questions and parts go by name."""


def merge(start: Json, edited: Json, latest: Json, seen: Json) -> Merged:
    """Apply the changes from `start` to `edited` to the `latest` settings.

    `seen` is the newest version that the editor has been told about. To replace its values is no clash.
    """
    clashes: dict[str, object] = {}
    trees = [_as_tree(values) for values in (start, edited, latest, seen)]
    merged = _merge_value("", clashes, *trees)
    for key in _NAMED_LISTS:
        before, mine, theirs, known = (list(tree[key]) for tree in trees)
        if reordered(before, mine) and reordered(known, theirs) and reordered(mine, theirs):
            clashes[key] = theirs
    return Merged(merged | {key: list(merged[key].values()) for key in _NAMED_LISTS}, clashes)


def _as_tree(values: Json) -> Json:
    """Settings in which everything that can be changed on its own has a name."""
    return values | {
        **{key: {entry["name"]: entry for entry in values.get(key, ())} for key in _NAMED_LISTS},
        "conditions": {name: {"text": {}} | changes for name, changes in values["conditions"].items()},
    }


def _merge_value(path: str, clashes: dict[str, object], start: Any, edited: Any, latest: Any, seen: Any) -> Any:
    if all(isinstance(value, dict) for value in (start, edited, latest)):
        tables = (start, edited, latest, seen if isinstance(seen, dict) else {})
        merged = {
            key: _merge_value(f"{path}.{key}".removeprefix("."), clashes, *(t.get(key, REMOVED) for t in tables))
            for key in _merge_order(list(start), list(edited), list(latest))
        }
        return {key: value for key, value in merged.items() if value is not REMOVED}
    if path.endswith("problems") and _changed_apart(start, edited, latest):
        return [theirs if mine == before else mine for before, mine, theirs in zip(start, edited, latest, strict=True)]
    if edited == start:
        return latest
    if latest not in (start, edited, seen):
        clashes[path] = latest
    return edited


def _changed_apart(start: Any, edited: Any, latest: Any) -> bool:
    """Whether two edits of a list without names left its length alone, and touched different items."""
    if not all(isinstance(items, list) and len(items) == len(start) for items in (start, edited, latest)):
        return False
    return all(before in (mine, theirs) for before, mine, theirs in zip(start, edited, latest, strict=True))


def reordered(before: list[str], after: list[str]) -> bool:
    return [key for key in before if key in after] != [key for key in after if key in before]


def _merge_order(start: list[str], edited: list[str], latest: list[str]) -> list[str]:
    """The order of whichever edit moved something."""
    return interleaved(edited, latest) if reordered(start, edited) else interleaved(latest, edited)


def interleaved[Item](items: Sequence[Item], other: Sequence[Item]) -> list[Item]:
    """The items in their order. One that only the other list has goes after its neighbour there."""
    found = list(items)
    for index, item in enumerate(other):
        if item not in found:
            found.insert(found.index(other[index - 1]) + 1 if index else 0, item)
    return found
