"""The settings whose values participants read, such as the consent form, the questions and the variables' names."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ....engine.run import Json
from ....studies.options import Options
from ....studies.paths import value_at
from ....studies.presets import PRESETS
from ....studies.settings import Settings
from ..fields import FormField, fields_of
from .readers import Reader, in_words, readers_of

RIGHT_ANSWER = "right_answer"


class Worded(NamedTuple):
    path: str
    label: str
    words: str
    is_markdown: bool


def worded_settings(settings: Settings, values: Json, keys: Collection[str], reader: Reader | None) -> Iterator[Worded]:
    """Those of the reader's task, from where the reader gets them. With no reader, the study's general settings."""
    fields = fields_of(type(reader.setup.task)) if reader else _general_fields()
    for tables in [reader.tables] if reader else [[""], *(each.tables for each in readers_of(settings))]:
        for field in (field for field in fields if field.key in keys):
            if owning := [table for table in tables if field.key in (value_at(values, table) or ())]:
                path = owning[-1] + field.key
                for worded in _within(field, path, field.title, value_at(values, path)):
                    yield worded._replace(label=worded.label + in_words(owning[-1]))


def _general_fields() -> list[FormField]:
    return [
        replace(field, translated=True, markdown=field.long) if field.key in ("title", "consent", "debrief") else field
        for field in fields_of(Options)
    ]


def _within(field: FormField, path: str, label: str, value: object) -> Iterator[Worded]:
    if field.translated and value and isinstance(value, str):
        yield Worded(path, label, value, field.markdown)
    if not isinstance(value, list):
        return
    # A name is the surer key for a file that is away while the list is edited, unless the name is itself translated.
    by_name = any(inner.key == "name" and not inner.translated for inner in field.row_fields)
    for number, item in enumerate(value, 1):
        if not isinstance(item, dict):
            yield from _within(field, f"{path}.{number}", f"{label}, {number}", item)
            continue
        step = item["name"] if by_name else number
        for inner in field.row_fields:
            if inner.key == RIGHT_ANSWER and item.get("kind") != "text":
                continue  # It is a number, or it follows its option.
            inner_label = f"{label}, {step}, {inner.title}"
            yield from _within(inner, f"{path}.{step}.{inner.key}", inner_label, item.get(inner.key))


def follow_the_options(before: Json, after: Json, path: str) -> None:
    """An attention check keeps its right answer when the option at this path is reworded."""
    owner, found, _ = path.rpartition(".options.")
    if found and (old := value_at(before, owner)).get(RIGHT_ANSWER):
        new = value_at(after, owner)
        new[RIGHT_ANSWER] = [new["options"][old["options"].index(answer)] for answer in old[RIGHT_ANSWER]]


def standard_words(settings: Settings) -> frozenset[str]:
    """What the study's settings say until someone words them anew."""
    return _standard_words(settings.preset) | {settings.base.task.study_title}


@cache
def _standard_words(preset: str | None) -> frozenset[str]:
    return frozenset(_strings([Options().model_dump(mode="json"), PRESETS[preset].values if preset else {}]))


def _strings(values: Iterable[object]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value.strip()
        elif isinstance(value, dict | list):
            yield from _strings(value.values() if isinstance(value, dict) else value)
