"""Dotted paths into a study's values. An item of a list goes by its number from 1, or by its name."""

from typing import Any

from ..engine.run import Json
from ..errors import Invalid

MAX_DEPTH = 10


def part_path(name: str) -> str:
    """What the paths of a part's settings begin with. A study without parts has one with no name."""
    return f"parts.{name}." if name else ""


def is_under(key: str, path: str) -> bool:
    return f"{key}.".startswith(f"{path}.")


def _index_in(items: list[Any], key: str) -> int | None:
    if key.isdecimal():
        return int(key) - 1 if 0 < int(key) <= len(items) else None
    return next((i for i, item in enumerate(items) if isinstance(item, dict) and item.get("name") == key), None)


def _step(container: Any, key: str) -> Any:
    if isinstance(container, dict):
        return container.get(key)
    index = _index_in(container, key) if isinstance(container, list) else None
    return None if index is None else container[index]


def value_at(values: Json, path: str) -> Any:
    """None where there is nothing."""
    found: Any = values
    for key in filter(None, path.split(".")):
        found = _step(found, key)
    return found


def put(values: Json, path: str, value: object) -> None:
    """Changes the values in place, and makes any table that is missing on the way. None removes a key."""
    *steps, last = path.split(".", MAX_DEPTH)
    container: Any = values
    for key in steps:
        is_list = isinstance(container, list)
        container = container[_index(container, key, path)] if is_list else container.setdefault(key, {})
        if not isinstance(container, dict | list):
            raise Invalid({path: f"{key} is not a table"})
    if isinstance(container, list):
        container[_index(container, last, path)] = value
    elif value is None:
        container.pop(last, None)
    else:
        container[last] = value


def _index(items: list[Any], key: str, path: str) -> int:
    if (index := _index_in(items, key[:80])) is None:
        raise Invalid({path: f"the list has no entry with the name or the number {key[:80]}"})
    return index
