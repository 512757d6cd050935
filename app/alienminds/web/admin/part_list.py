"""Changes to a study's list of parts, which its conditions and levels have to follow."""

from collections.abc import Iterator
from copy import deepcopy
from itertools import count

from werkzeug.exceptions import BadRequest

from ...engine.run import Json

FIRST_PART = "main"


def listed_parts(values: Json) -> list[Json]:
    """A study without parts is the same as one whose only part inherits everything."""
    return list(values["parts"]) or [{"name": FIRST_PART}]


def free_name(wanted: str, parts: list[Json]) -> str:
    taken = {part["name"].lower() for part in parts}
    names = (f"{wanted}_{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name not in taken)


def rearranged[Item](items: list[Item], order: str) -> list[Item]:
    """After a button of a list, whose `order` is such as `up 2`, `down 2`, `copy 2` or `remove 2`."""
    verb, _, number = order.partition(" ")
    if verb not in ("up", "down", "copy", "remove") or number not in map(str, range(1, len(items) + 1)):
        raise BadRequest("The form asked to move something that is not in its list. Reload it, and try again.")
    items, index = list(items), int(number) - 1
    item = items[index] if verb == "copy" else items.pop(index)
    if verb != "remove":
        items.insert(max(index - 1, 0) if verb == "up" else index + 1, deepcopy(item))
    return items


def with_parts(values: Json, parts: list[Json], renamed: dict[str, str] | None = None) -> Json:
    """What conditions and levels change in a part follows its new name, and goes when it goes."""
    values, new_names = deepcopy(values) | {"parts": parts}, renamed or {}
    names = {part["name"] for part in parts}
    for changes in _changes_in(values):
        following = {new_names.get(name, name): own for name, own in changes.pop("parts", {}).items()}
        if kept := {name: own for name, own in following.items() if name in names and own}:
            changes["parts"] = kept
    return values


def _changes_in(values: Json) -> Iterator[Json]:
    yield from values["conditions"].values()
    for levels in values["factors"].values():
        yield from levels.values()


def after_a_button(values: Json, order: str) -> Json:
    parts = rearranged(values["parts"], order)
    for index, part in enumerate(parts):
        if any(earlier["name"] == part["name"] for earlier in parts[:index]):
            part["name"] = free_name(part["name"][:20].lower(), parts)
    return with_parts(values, parts)


def for_one_part(taken: Json, part: str) -> Json:
    """The same, with conditions and levels that change only this part."""

    def in_the_part(tables: Json) -> Json:
        return {name: {"parts": {part: changes}} if changes else {} for name, changes in tables.items()}

    moved = {
        "conditions": in_the_part(taken.get("conditions", {})),
        "factors": {name: in_the_part(levels) for name, levels in taken.get("factors", {}).items()},
    }
    return {key: moved.get(key, value) for key, value in taken.items()}
