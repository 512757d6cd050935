"""Refusals that a user can act on. The command prints them, and the server sends them with `status`."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

lazy from pydantic import BaseModel, ValidationError

from .lookalikes import closest

MOST_FAULTS = 100
_PLAINER = {
    "string_pattern_mismatch": "has a character that is not allowed there, or is too long",
    "string_too_short": "must not be empty",
    "string_type": "must be text, in quotation marks",
    "extra_forbidden": "is not a key that can be used here",
    "missing": "is missing",
    "int_parsing": "give a whole number",
    "int_from_float": "give a whole number",
    "float_parsing": "give a plain number, such as 0.5",
    "decimal_parsing": "give a plain number, such as 0.25",
}


class Refusal(Exception):
    status = 422

    def __reduce__(self) -> tuple[object, ...]:
        """For sending between processes. Pickle would call the class with the message, which not every kind takes."""
        return Exception.__new__, (type(self), str(self)), vars(self)


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooMany(Refusal):
    status = 429


class Invalid(Refusal):
    """Bad input, with a reason for each key."""

    def __init__(self, reasons: dict[str, str]) -> None:
        super().__init__("; ".join(f"{key}: {reason}" for key, reason in reasons.items()))
        self.reasons = reasons

    @classmethod
    def of(cls, error: ValidationError, prefix: str = "") -> Invalid:
        reasons = {}
        for problem in error.errors()[:MOST_FAULTS]:
            # People count list items from 1.
            path = ".".join(str(part + 1) if isinstance(part, int) else part[:80] for part in problem["loc"])
            reasons[(prefix + path).removesuffix(".") or "body"] = _PLAINER.get(
                problem["type"], problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
            )
        return cls(reasons)


def checked[Model: BaseModel](model: type[Model], values: object, prefix: str = "") -> Model:
    """The values as the model, or `Invalid`. The keys of its reasons start with `prefix`."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise Invalid.of(error, prefix) from None


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """The end of a reason, if one of the known names is close to what was typed."""
    return f"; did you mean {close}?" if (close := closest(typed, known)) else ""


class Faults:
    """Gathers the faults that several checks find, so that one refusal can give them all."""

    def __init__(self, found: Mapping[str, str] | None = None) -> None:
        self.reasons = dict(found or {})

    def add(self, key: str, reason: str) -> None:
        """A key keeps its first reason."""
        if len(self.reasons) < MOST_FAULTS:
            self.reasons.setdefault(key, reason)

    def add_all(self, reasons: Mapping[str, str]) -> None:
        for key, reason in reasons.items():
            self.add(key, reason)

    @contextmanager
    def gathered(self) -> Iterator[None]:
        try:
            yield
        except Invalid as invalid:
            self.add_all(invalid.reasons)

    def raise_any(self) -> None:
        if self.reasons:
            raise Invalid(self.reasons)
