"""Settings that give a value for each of some keys, as lines such as `A>B: 0.9` or `rain: Rainfall`."""

import re
from collections.abc import Callable, Mapping

from .typed_numbers import read_number, write_number

MOST_CHARACTERS = 50_000
_KEY_AND_VALUE = re.compile(r"(.*?)(?::|=(?!>)|\t)(.*)")


def read_keyed[Value](
    given: object, key_of: Callable[[str], str], value_of: Callable[[str], Value]
) -> dict[str, Value]:
    """From lines, from a list of lines, or from a TOML table.

    The readers get the text before and after a line's colon. A line with no colon is a value with an empty key.
    """
    require_short(given)
    if isinstance(given, Mapping):
        pairs = [(str(key), _as_text(value)) for key, value in given.items()]
    else:
        text = "\n".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        lines = split_lines(text)
        pairs = [(found[1], found[2]) if (found := _KEY_AND_VALUE.fullmatch(x)) else ("", x) for x in lines]
    values: dict[str, Value] = {}
    for typed, value in pairs:
        line = f"{typed.strip()}: {value.strip()}".removeprefix(": ")[:80]
        try:
            if (key := key_of(typed.strip())) in values:
                raise ValueError("another line already gives this value")
            values[key] = value_of(value.strip())
        except ValueError as error:
            raise ValueError(f"in {line!r}, {_as_clause(error)}") from None
    return values


def require_short(given: object) -> None:
    """For a setting that is read before its field's own limit applies."""
    if len(str(given)) > MOST_CHARACTERS:
        raise ValueError(f"it can have at most {MOST_CHARACTERS:,} characters")


def split_lines(text: str) -> list[str]:
    """The lines that are not blank. A semicolon also ends one."""
    return list(filter(None, map(str.strip, re.split(r"[\r\n;]", text))))


def write_keyed(values: Mapping[str, object]) -> str:
    """What `read_keyed` takes back."""
    return "\n".join(f"{key}: {_as_text(value)}".removeprefix(": ") for key, value in values.items())


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(_as_text, value))
    if isinstance(value, float):
        return write_number(float(value))
    return str(value)


def _as_clause(error: ValueError) -> str:
    reason = str(error).removesuffix(".")
    starts_with_a_word = re.match("[A-Z][a-z ]", reason)  # A name such as A>B keeps its capital.
    return reason[0].lower() + reason[1:] if starts_with_a_word else reason


def read_chance(text: str) -> float:
    if not 0 <= (chance := float(read_number(text, probability=True))) <= 1:
        raise ValueError("a chance is a number from 0 to 1")
    return chance


def split_numbers(text: str) -> list[str]:
    """A comma separates numbers, unless it can be the decimal mark of one, as in `0,5 0,9`."""
    bare = text.strip("[]() ")
    commas_separate = "." in bare or re.search(r",\S*,", bare)
    return [part for part in re.split(r"[\s,]+" if commas_separate else r",?\s+", bare) if part]
