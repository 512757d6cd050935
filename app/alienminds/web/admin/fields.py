"""Form fields, derived from the declarations of the settings."""

from dataclasses import dataclass, field
from functools import cache

from pydantic import BaseModel

from ...engine.run import Json
from ...typed_numbers import write_number

_LONG_TEXT = 10_000
_PLAIN_TYPES = ("string", "integer", "number", "boolean")


@dataclass(frozen=True)
class FormField:
    key: str
    title: str
    help: str
    group: str
    default: str = ""
    long: bool = False
    table: bool = False
    """It can also come from an uploaded spreadsheet."""
    choices: dict[str, str] = field(default_factory=dict)
    ticks: dict[str, str] = field(default_factory=dict)
    """For a list: the label of each value that can be ticked."""
    can_be_empty: bool = False
    """Empty means that there is none, as with no quota."""
    only_if: tuple[str, list[str]] | None = None
    """Another setting, and the values of it for which this one applies."""
    translated: bool = False
    """Participants read its value."""
    markdown: bool = False
    image: bool = False
    questions: bool = False
    editor: str = ""
    """The name by which a script of its task finds its box."""
    task: str = ""
    """The name of the task that it is a setting of, if it is one."""
    row_fields: tuple[FormField, ...] = ()
    """For a list of tables: the fields of each."""
    most_rows: int = 0
    row_names: tuple[str, ...] = ()
    lists_problems: bool = False
    """Its items can be given settings of their own."""
    structured: bool = False
    """It has tables or lists within it, so no single box of plain text can hold it."""

    @property
    def has_rows(self) -> bool:
        return bool(self.row_fields) and not any(inner.structured for inner in self.row_fields)


@cache
def fields_of(model: type[BaseModel]) -> tuple[FormField, ...]:
    whole = model.model_json_schema(by_alias=False)
    return _fields(whole, whole.get("$defs", {}))


def _facts(schema: Json, definitions: Json) -> Json:
    """An Enum or a model is described apart from the fields that use it."""
    facts: Json = schema.get("anyOf", [{}])[0] | schema
    if "$ref" in facts:
        defined = definitions[facts["$ref"].rpartition("/")[2]]
        facts = {key: fact for key, fact in defined.items() if key != "description"} | facts
    return facts


def _fields(model: Json, definitions: Json, is_inner: bool = False) -> tuple[FormField, ...]:
    found = []
    for key, schema in model.get("properties", {}).items():
        facts = _facts(schema, definitions)
        item = _facts(facts.get("items", {}), definitions)
        is_plain = (item if facts.get("type") == "array" else facts).get("type", "string") in _PLAIN_TYPES
        found.append(
            FormField(
                key,
                facts.get("title", key),
                f"{facts.get('description', '')} {_limits(facts)}".strip(),
                facts.get("group", "task"),
                default=as_text(schema.get("default")),
                long=facts.get("maxLength", 0) >= _LONG_TEXT or "table" in facts or "markdown" in facts,
                can_be_empty=schema.get("default", ...) in (None, ""),
                choices=_choices(facts),
                only_if=next(iter(facts.get("only_if", {}).items()), None),
                editor=facts.get("editor", ""),
                row_fields=() if is_inner else _fields(item, definitions, is_inner=True),
                most_rows=facts.get("maxItems", 0),
                row_names=tuple(facts.get("row_names", ())),
                structured=not is_plain,
                table="table" in facts,
                translated="translated" in facts,
                markdown="markdown" in facts,
                image="image" in facts,
                questions="questions" in facts,
            )
        )
    return tuple(found)


def _choices(facts: Json) -> dict[str, str]:
    if facts.get("type") == "boolean":
        return {"true": "Yes", "false": "No"}
    labels = facts.get("labels", {})
    return {text: labels.get(text, text.replace("_", " ").capitalize()) for text in map(as_text, facts.get("enum", ()))}


def _limits(facts: Json) -> str:
    return (
        f"From {facts['minimum']:,.12g} to {facts['maximum']:,.12g}." if {"minimum", "maximum"} <= facts.keys() else ""
    )


def as_text(value: object) -> str:
    """A setting as a form holds it."""
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    if isinstance(value, float):
        return write_number(value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def in_quotes(text: str, longest: int) -> str:
    return f"“{text[:longest]}{'…' if len(text) > longest else ''}”"
