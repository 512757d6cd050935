"""Reads settings back from the controls that `admin/controls.html` draws for them."""

from collections.abc import Iterable, Mapping

import tomli_w
from flask import request

from ...engine.run import Json
from ...engine.task import YOKED_TO
from ...errors import Faults, Invalid, Refusal
from ...studies.files import read_toml, without_nulls
from ...studies.paths import is_under
from .editing import tidied, typed, typed_rows
from .fields import FormField, as_text
from .questions import typed_questions
from .uploads import uploaded


def is_toml(field: FormField, value: object) -> bool:
    """What no other control can hold is typed as it is in a study file."""
    has_tables = isinstance(value, list) and any(isinstance(item, dict | list) for item in value)
    return not (field.has_rows or field.questions) and (field.structured or has_tables)


def box_text(field: FormField, value: object) -> str:
    if not is_toml(field, value):
        return as_text(value)
    return tomli_w.dumps({field.key: without_nulls(value)}, multiline_strings=True) if value else ""


def rekeyed(reasons: Mapping[str, str], path: str, name: str) -> dict[str, str]:
    """The faults again, with those under a path filed also by the names of their controls."""
    return {**reasons, **{name + key.removeprefix(path): why for key, why in reasons.items() if is_under(key, path)}}


def path_of_row(row: str, under: str, name: str, reasons: Mapping[str, str]) -> str:
    """Where the faults of a named row are filed. One whose name is at fault has no claim to those of that name."""
    return row.removesuffix(".") if f"{row}name" in reasons else under + request.form.get(f"{row}name", name).strip()


def typed_changes(fields: Iterable[FormField], shown: Json, prefix: str = "") -> Json:
    """The settings whose controls no longer hold what they were drawn with. An emptied one has an empty value."""
    form, found, faults = typed(), Json(), Faults()
    for field in fields:
        key, name, before = field.key, prefix + field.key, shown.get(field.key)
        with faults.gathered():
            if field.table and (upload := uploaded(f"{name}.file")):
                found[key] = upload
            elif field.questions:
                if typed_rows(name):
                    found[key] = _some_questions(name, before or [])
            elif field.has_rows and (rows := typed_rows(name)):
                if (tables := _filled(rows)) != _filled(map(_as_row, before or ())):
                    found[key] = tables
            elif name in form and form[name] != tidied(box_text(field, before)):
                found[key] = _from_toml(form[name], key, name, before) if is_toml(field, before) else form[name]
    faults.raise_any()
    return found


def typed_overrides(fields: Iterable[FormField], before: Json, prefix: str = "") -> Json:
    """An empty box means the inherited value, so an override that is itself empty has a tick to end it.

    What the form has no box for stays, such as texts.
    """
    fields, form = list(fields), typed()
    changes = typed_changes(fields, before, prefix)
    overrides = {key: value for key, value in (before | changes).items() if value or key not in changes}
    for key in (field.key for field in fields):
        tick = form.get(f"{prefix}{key}:empty")
        if tick == "none":
            overrides[key] = ""
        elif tick == "inherit" and not changes.get(key):
            overrides.pop(key, None)
    return overrides


TEMPLATE_GLOBALS = {
    "is_toml": is_toml,
    "box_text": box_text,
    "rekeyed": rekeyed,
    "path_of_row": path_of_row,
    "typed_rows": typed_rows,
    "YOKED_TO": YOKED_TO,
}


def _some_questions(name: str, before: list[Json]) -> list[Json]:
    if not (questions := typed_questions(name, before)):
        raise Invalid({f"{name}.1.label": "write at least one question"})
    return questions


def _as_row(table: Json) -> dict[str, str]:
    return {key: tidied(as_text(value)) for key, value in table.items()}


def _filled(rows: Iterable[dict[str, str]]) -> list[Json]:
    """An empty row between others stays, since a row's position can say what it is about."""
    tables: list[Json] = [{key: text for key, text in row.items() if text} for row in rows]
    while tables and not tables[-1]:
        tables.pop()
    return tables


def _from_toml(text: str, key: str, name: str, before: object) -> object:
    try:
        values = read_toml(text.encode())
    except Refusal as refusal:
        raise Invalid({name: str(refusal).replace("The file", "This").removesuffix(".")}) from None
    if values.keys() - {key}:
        raise Invalid({name: f"everything here must be under the key {key}"})
    return values.get(key, {} if isinstance(before, dict) else [])
