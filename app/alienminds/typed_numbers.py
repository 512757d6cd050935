"""The one reader of numbers that people type: in files, form fields, `--set` and study files.

A point and a comma both serve as the decimal mark. `1.500` and `1,500` are one and a half in some countries and
fifteen hundred in others, so they are refused, and `write_number` never writes them.
"""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from pydantic import BaseModel, PlainSerializer, ValidationInfo, field_validator

_MOST_CHARACTERS = 60
_AMBIGUOUS = re.compile(r"[+-]?(?!0)\d{1,3}[.,]\d{3}")
_PLAIN = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d{1,3})?")
_GROUPED = re.compile(r"[+-]?(?!0)\d{1,3}([.,' _])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_INFINITE = re.compile(r"[+-]?inf(?:inity)?")
_FULL_WIDTH = {0xFEE0 + code: chr(code) for code in range(ord("!"), ord("~") + 1)}
_SIGNS = {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "’": "'", "∞": "inf"}
_SIGNS |= {"\N{ARABIC THOUSANDS SEPARATOR}": "'", "\N{ARABIC DECIMAL SEPARATOR}": "."}
_AS_ASCII = str.maketrans(_SIGNS) | _FULL_WIDTH

NUMBER_RULE = {"ambiguous": _AMBIGUOUS.pattern, "plain": _PLAIN.pattern, "grouped": _GROUPED.pattern, "signs": _SIGNS}
"""The browser reads participants' numbers by this, so the patterns must mean the same in JavaScript."""


class NotANumber(ValueError):
    """The text is no number under any reading, so the caller may say what it needs."""


def read_number(text: str, probability: bool = False, decimal_mark: str = "") -> Decimal:
    """Read `3`, `-3.5`, `3,50`, `3e+00`, `1 500`, `1,500.25` or `inf`. Any other text is a ValueError that says why.

    A `probability` cannot be a thousand, so it may be `1.000`. It may also be a percentage. A `decimal_mark`
    is one that is known to be meant as such.
    """
    tidy = " ".join(text.translate(_AS_ASCII).lower().split())
    if probability and tidy.endswith("%"):
        return read_number(tidy.removesuffix("%"), probability=False) / 100
    if _AMBIGUOUS.fullmatch(tidy) and not probability and tidy[-4] != decimal_mark:
        whole, fraction = re.sub("[.,]", "", tidy), write_number(Decimal(tidy.replace(",", ".")))
        raise ValueError(f"{tidy!r} could have a decimal mark or a thousands mark. Write {fraction} or {whole}")
    if len(tidy) <= _MOST_CHARACTERS:
        if _PLAIN.fullmatch(tidy) or _INFINITE.fullmatch(tidy):
            return Decimal(tidy.replace(",", "."))
        if grouped := _GROUPED.fullmatch(tidy):
            return Decimal(tidy.replace(grouped[1], "").replace(",", "."))
    raise NotANumber("give a plain number, such as 0.5")


def decimal_mark_of(texts: Iterable[str]) -> str:
    """The one decimal mark that a column of numbers gives away, as `12.5` or `1204.125` does, or else nothing."""
    plain = (text for text in texts if _PLAIN.fullmatch(text) and not _AMBIGUOUS.fullmatch(text))
    marks = {mark for text in plain for mark in ".," if mark in text}
    return marks.pop() if len(marks) == 1 else ""


def read_whole_number(text: str) -> int:
    """As `read_number`, for a count."""
    try:
        number = read_number(text)
    except NotANumber:
        number = None
    if number is None or not number.is_finite() or number != int(number):
        raise NotANumber("give a whole number")
    return int(number)


def write_number(number: float | Decimal) -> str:
    """The shortest text that `read_number` takes back: `2`, `0.125`, and `1.1250` with its fourth decimal."""
    text = f"{number.normalize():f}" if isinstance(number, Decimal) else str(number).removesuffix(".0")
    return f"{text}0" if _AMBIGUOUS.fullmatch(text) else text


def _as_stored(amount: Decimal) -> str:
    return write_number(amount) if _AMBIGUOUS.fullmatch(str(amount)) else str(amount)


Amount = Annotated[Decimal, PlainSerializer(_as_stored, when_used="json")]
"""A `Decimal` field whose text in JSON can be read again, and keeps the decimals of `0.50`."""


class TomlFloat(float):
    """For `tomllib.loads(text, parse_float=TomlFloat)`.

    TOML defines the point as a decimal mark, so a fraction is read as it stands. In a count, `1.000` was more likely
    meant as a thousand, and only the spelling that is kept here can show that.
    """

    spelling: str

    def __new__(cls, spelling: str | float) -> Self:
        number = super().__new__(cls, spelling)
        number.spelling = str(spelling).replace("_", "")
        return number


class TypedNumbers(BaseModel):
    """A base for settings, whose `int`, `float` and `Decimal` fields then read text by the rule of this module."""

    @field_validator("*", mode="before")
    @classmethod
    def _read_typed_number(cls, given: object, info: ValidationInfo) -> object:
        kind, probability = _numeric_fields(cls).get(str(info.field_name), (None, False))
        if kind is None:
            return given
        if isinstance(given, bool):
            raise ValueError("give a number, and not true or false")
        if isinstance(given, TomlFloat):
            return read_whole_number(given.spelling) if kind is int else float(given)
        if not isinstance(given, str) or not given.strip():
            return given
        return read_whole_number(given) if kind is int else kind(read_number(given, probability))

    @classmethod
    def probabilities(cls) -> list[str]:
        """The settings whose upper limit is 1."""
        return [key for key, (_, is_probability) in _numeric_fields(cls).items() if is_probability]

    @classmethod
    def with_stored_numbers(cls, stored: Mapping[str, Any]) -> dict[str, Any]:
        """Settings that the product wrote, ready to validate.

        JSON holds a `Decimal` as text. Nobody typed that text, so its point is a decimal mark even in `1.500`.
        """
        exact = [key for key, (kind, _) in _numeric_fields(cls).items() if kind is Decimal]
        texts = {key: stored[key] for key in exact if isinstance(stored.get(key), str)}
        return {**stored, **{key: Decimal(text) for key, text in texts.items() if re.fullmatch(r"\d+\.\d+", text)}}


@cache
def _numeric_fields(model: type[BaseModel]) -> dict[str, tuple[type, bool]]:
    """Each one's type, and whether it is a probability."""
    found = {}
    for key, field in model.model_fields.items():
        kinds = _members(field.annotation) - {NoneType}
        if len(kinds) == 1 and kinds <= {int, float, Decimal}:
            limits = [getattr(rule, name, None) for rule in field.metadata for name in ("le", "lt")]
            found[key] = (kinds.pop(), 1 in limits)
    return found


def _members(annotation: Any) -> set[Any]:
    """The types that an annotation allows, without their constraints."""
    if get_origin(annotation) is Annotated:
        return _members(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return {kind for member in get_args(annotation) for kind in _members(member)}
    return {get_origin(annotation) or annotation}
