"""Settings as TOML files and as KEY=VALUE changes."""

import re
import tomllib
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import tomli_w

from ..engine.run import Json
from ..errors import Refusal
from ..typed_numbers import TomlFloat
from .paths import MAX_DEPTH, put
from .presets import PRESETS
from .settings import Settings, with_stored_meaning

MAX_FILE_BYTES = 500_000
MAX_KEYS = 10_000
MAX_ITEMS = 50_000
MAX_UNQUOTED = 200

# TOML's four kinds of string, and its comments. One that is left open matches too, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*",
    re.DOTALL,
)
_IN_EVERY_EXPORT = {"task", "consent", "debrief", "questions", "bonus_per_point", "bonus_cap"}


def read_toml(content: bytes) -> Json:
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"A study file can have at most {MAX_FILE_BYTES:,} bytes.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Refusal("The file is not UTF-8 text. Save it with the encoding UTF-8.") from None
    _check_shape(text)
    try:
        values = tomllib.loads(text, parse_float=TomlFloat)
    except ValueError as error:
        raise Refusal(f"The file is not valid TOML: {str(error)[-300:]}.") from None
    # What a release exported keeps the meaning that it had there.
    return with_stored_meaning(values) if values.keys() >= _IN_EVERY_EXPORT else values


def _check_shape(text: str) -> None:
    """The parser's time and memory grow with the square of a key's parts, so the limits are checked before it runs."""
    bare = _STRING_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    depth = 0
    for number, line in enumerate(bare.split("\n"), 1):
        for piece in re.findall(r"[][{}]|[^][{}=,]+", line):
            depth += (piece in "[{") - (piece in "]}")
            if max(depth, piece.count(".")) > MAX_DEPTH:
                raise Refusal(
                    f"Line {number} is nested too deeply to be part of a study: it has more than {MAX_DEPTH} dots or "
                    "open brackets outside quotation marks."
                )
            if len(piece.strip()) > MAX_UNQUOTED:
                raise Refusal(
                    f"Line {number} has more than {MAX_UNQUOTED} characters in a row outside quotation marks."
                )
    if bare.count("=") + bare.count("{") + len(re.findall(r"^[ \t]*\[", bare, re.MULTILINE)) > MAX_KEYS:
        raise Refusal(f"A study file can have at most {MAX_KEYS:,} keys and tables.")
    if bare.count(",") > MAX_ITEMS:
        raise Refusal(f"The lists of a study file can have at most {MAX_ITEMS:,} items in all.")


def write_toml(settings: Settings, **replaced: Json) -> str:
    values: Json = settings.shareable() | replaced
    unused = [key for key in ("parts", "factors") if not values[key]]
    given = {key: without_nulls(value) for key, value in values.items() if value is not None and key not in unused}
    return tomli_w.dumps(given, multiline_strings=True)


def without_nulls(value: Any) -> Any:
    """TOML has no null. An empty value stands for it, and in a condition that lifts the study's limit."""
    if isinstance(value, dict):
        return {key: without_nulls(inner) for key, inner in value.items()}
    return list(map(without_nulls, value)) if isinstance(value, list) else "" if value is None else value


def with_changes(values: Json, changes: Mapping[str, object]) -> Json:
    """A copy with each key set. A dotted key, such as `conditions.hard.alpha`, reaches into tables.

    That includes the tables of the preset, whose other entries stay. In a list, such as `parts.main.problems.2.nodes`,
    it gives an entry's name, or its number from 1.
    """
    result = deepcopy(values)
    preset = PRESETS.get(str(changes.get("preset", values.get("preset"))))
    for key, value in changes.items():
        table, is_dotted, _ = key.partition(".")
        if is_dotted and preset and table in preset.values:
            result.setdefault(table, deepcopy(preset.values[table]))
        put(result, key, value)
    return result
