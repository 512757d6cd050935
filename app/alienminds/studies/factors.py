"""Crossed factors that vary between people. Each of their cells is a condition."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import combinations, product
from math import prod

from ..engine.run import Json
from ..engine.task import YOKED_TO
from .checks import MAX_CONDITIONS, value_like_fault
from .paths import is_under

MAX_FACTORS = 4
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,19}")

Factors = dict[str, dict[str, Json]]
"""What each level changes, by factor and level."""
Path = tuple[str, ...]


@dataclass(frozen=True)
class Cell:
    levels: dict[str, str] = field(default_factory=dict)
    changes: Json = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)
    """The path of the level that makes each change, by the change's own path."""

    def origin_of(self, path: str) -> str | None:
        return next((origin for key, origin in self.origins.items() if is_under(path, key)), None)


def _settings(changes: Json, above: Path = ()) -> Iterator[tuple[Path, object]]:
    """Each thing that can be changed on its own: a setting or a text, of the study or of a part."""
    for key, value in changes.items():
        path = (*above, key)
        is_table = path in (("parts",), ("text",)) or (path[0] == "parts" and path[2:] in ((), ("text",)))
        if is_table and isinstance(value, dict):
            yield from _settings(value, path)
        else:
            yield path, value


def _set(changes: Json, path: Path, value: object) -> None:
    *above, key = path
    for name in above:
        if not isinstance(changes.get(name), dict):
            changes[name] = {}
        changes = changes[name]
    changes[key] = value


def combined(first: Json, second: Json) -> Json:
    """Two sets of changes as one. Where both make the same change, the second wins."""
    whole = deepcopy(first)
    for path, value in _settings(second):
        _set(whole, path, value)
    return whole


def factor_faults(factors: object) -> dict[str, str]:
    if not isinstance(factors, dict) or len(factors) > MAX_FACTORS:
        return {"factors": f"must be a table of at most {MAX_FACTORS} factors, by name"}
    faults = {}
    for factor, levels in factors.items():
        path = f"factors.{factor[:80]}"
        if not (isinstance(levels, dict) and all(isinstance(changes, dict) for changes in levels.values())):
            faults[path] = f"must have a table of settings for each level, such as [{path}.high]"
        elif not 2 <= len(levels) <= MAX_CONDITIONS:
            faults[path] = f"a factor needs 2 to {MAX_CONDITIONS} levels"
        else:
            for name, where in ((factor, path), *((level, f"{path}.{level[:80]}") for level in levels)):
                if not _NAME.fullmatch(name):
                    faults[where] = "a name starts with a letter, and has up to 20 letters, digits or _"
                elif where != path and (fault := value_like_fault(name)):
                    faults[where] = fault
    return faults or _crossing_faults(factors)


def _crossing_faults(factors: Factors) -> dict[str, str]:
    if (count := prod(map(len, factors.values()))) > MAX_CONDITIONS:
        return {"factors": f"crossed, they make {count} conditions, and the limit is {MAX_CONDITIONS}"}
    changed = {
        factor: {".".join(path): level for level, changes in levels.items() for path, _ in _settings(changes)}
        for factor, levels in factors.items()
    }
    return {
        f"factors.{second}.{level}.{path}": f"the factor {first} sets this too, and only one factor can"
        for first, second in combinations(factors, 2)
        for path, level in changed[second].items()
        if path in changed[first]
    }


def cell_name(levels: Mapping[str, str]) -> str:
    return "-".join(levels.values())


def cells_of(factors: Factors) -> dict[str, Cell]:
    """By the name of the condition. A level that is yoked to another watches the cell that differs only in that."""
    cells = {}
    for chosen in product(*factors.values()) if factors else ():
        levels = dict(zip(factors, chosen, strict=True))
        changes: Json = {}
        origins: dict[str, str] = {}
        for factor, level in levels.items():
            own = factors[factor][level]
            if (watched := str(own.get(YOKED_TO))) in factors[factor]:
                own = own | {YOKED_TO: cell_name(levels | {factor: watched})}
            changes = combined(changes, own)
            origins |= {".".join(path): f"factors.{factor}.{level}." for path, _ in _settings(own)}
        cells[cell_name(levels)] = Cell(levels, changes, origins)
    return cells


def tidied(changes: Json, resolved: Json, overridden: Json | None = None) -> Json:
    """The changes, with the values that they were read as. `resolved` has the parts by name.

    Texts and the name of whom to watch stay as they were typed, and so does whatever was `overridden`.
    """
    kept = {path for path, _ in _settings(overridden or {})}
    found: Json = {}
    for path, value in _settings(changes):
        *above, key = path
        if "text" not in path[::2] and key != YOKED_TO and path not in kept:
            value = (resolved["parts"][above[1]] if above else resolved).get(key, value)
        _set(found, path, value)
    return found
