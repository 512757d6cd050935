"""A study's settings as one flat mapping, checked as a whole and resolved for each condition."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import Invalid
from ..tasks import TASKS
from ..tasks.questions import READ_AS_MISSING
from ..tasks.run import Json, Script, Step
from ..tasks.steps import BlockStart, Check, Guide, Survey
from ..tasks.task import Task
from .options import CONDITION_KEYS, RECRUITER_KEYS, Options
from .presets import PRESETS
from .text import PLACEHOLDER, TEXT, fill

MAX_STEPS = 5000
MAX_CONDITIONS = 32
DEFAULT_CONDITION = "default"
_CONDITION_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
_READ_AS_A_VALUE = {*READ_AS_MISSING, "inf", "true", "false", "t", "f"}

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Design:
    """What the participants of one condition get."""

    options: Options
    task: Task

    @property
    def standard_text(self) -> dict[str, str]:
        return TEXT | dict(self.task.text)

    @cached_property
    def values(self) -> Json:
        """What the browser may know, and what texts may use as placeholders."""
        return self.task.public() | {"blocks": self.task.block_count}

    @cached_property
    def text(self) -> dict[str, str]:
        return {key: fill(words, self.values) for key, words in (self.standard_text | self.options.text).items()}

    @cached_property
    def script(self) -> Script:
        return Script(self._steps())

    def _steps(self) -> Iterator[Step]:
        for number, page in enumerate(self.task.guide()):
            yield Guide(f"guide.{page}", number)
        quizzes = self.task.pretest()
        for number, quiz in enumerate(quizzes, 1):
            yield Check(f"check.{quiz.topic}", quiz, number, len(quizzes), self.options.pretest_tries)
        for block in range(1, self.task.block_count + 1):
            yield BlockStart(f"b{block}.start", block)
            yield from self.task.block_steps(block)
        if self.options.questions:
            yield Survey("survey", self.options.questions)


@dataclass(frozen=True)
class Settings:
    preset: str | None
    base: Design
    overrides: dict[str, Json]
    conditions: dict[str, Design]

    @property
    def options(self) -> Options:
        return self.base.options

    def values(self) -> Json:
        """Everything, with the defaults written out, so that a later default cannot change a study."""
        return {
            "preset": self.preset,
            "task": self.base.task.name,
            **self.base.task.model_dump(mode="json"),
            **self.options.model_dump(mode="json"),
            "conditions": self.overrides,
        }

    def shareable(self) -> Json:
        return {key: value for key, value in self.values().items() if key not in RECRUITER_KEYS}


def parse_settings(given: Mapping[str, Any]) -> Settings:
    """Check settings from a file, a form or the command line. Numbers may come as text."""
    values = dict(given)
    preset = values.pop("preset", None)
    if preset is not None:
        if not isinstance(preset, str) or preset not in PRESETS:
            raise Invalid({"preset": f"choose from {', '.join(PRESETS)}"})
        values = PRESETS[preset].values | values
    task = values.pop("task", None)
    if not isinstance(task, str) or task not in TASKS:
        raise Invalid({"task": f"give a preset, or choose a task from {', '.join(TASKS)}"})
    listed = values.pop("conditions", {})
    if not isinstance(listed, dict) or len(listed) > MAX_CONDITIONS:
        raise Invalid({"conditions": f"must be a table of at most {MAX_CONDITIONS} conditions, by name"})
    base = _design(TASKS[task], values, "")
    conditions = {name: _condition(base, name, changes) for name, changes in listed.items()}
    _check_yoking(conditions, base)
    overrides = {}
    for name, design in conditions.items():
        resolved = design.task.model_dump(mode="json") | design.options.model_dump(mode="json")
        resolved["text"] = {key: design.options.text[key] for key in listed[name].get("text", {})}
        overrides[name] = {key: resolved[key] for key in listed[name] if resolved[key] != {}}
    return Settings(preset, base, overrides, conditions or {DEFAULT_CONDITION: base})


def _check_yoking(conditions: dict[str, Design], base: Design) -> None:
    if base.task.watches:
        raise Invalid({"yoked_to": "set it for one condition, and not for the whole study"})
    for name, design in conditions.items():
        if not (watched := design.task.watches):
            continue
        where = f"conditions.{name}.yoked_to"
        if watched not in conditions or conditions[watched].task.watches:
            raise Invalid({where: "give the name of another condition, whose participants choose their own tests"})
        if differing := design.task.differences(conditions[watched].task):
            raise Invalid({where: f"to see the same trials, the two conditions must agree in {', '.join(differing)}"})


def _condition(base: Design, name: str, changes: object) -> Design:
    where = f"conditions.{name[:80]}"
    if not _CONDITION_NAME.fullmatch(name):
        raise Invalid({where: "a name starts with a letter, and has up to 40 letters, digits, - or _"})
    if name.lower() in _READ_AS_A_VALUE:
        raise Invalid({where: "R or pandas would read this name as a value, so choose another"})
    if not isinstance(changes, dict) or not isinstance(changes.get("text", {}), dict):
        raise Invalid({where: "must be a table of the settings that differ, with any text as a table"})
    _require_known(changes, [*type(base.task).model_fields, *CONDITION_KEYS], f"{where}.", "condition setting")
    values = base.task.model_dump() | base.options.model_dump() | changes
    return _design(type(base.task), values | {"text": base.options.text | changes.get("text", {})}, f"{where}.")


def _design(task: type[Task], values: Json, prefix: str) -> Design:
    _require_known(values, [*task.model_fields, *Options.model_fields], prefix, "setting")
    design = Design(_validated(Options, values, prefix), _validated(task, values, prefix))
    standard = design.standard_text
    _require_known(design.options.text, list(standard), f"{prefix}text.", "text")
    for key, words in design.options.text.items():
        if unknown := {*PLACEHOLDER.findall(words)} - {*PLACEHOLDER.findall(standard[key]), *design.values}:
            raise Invalid({f"{prefix}text.{key}": f"{{{unknown.pop()}}} is not a placeholder that this text can use"})
    if (steps := len(design.script.steps)) > MAX_STEPS:
        raise Invalid({f"{prefix}blocks": f"the visit would have {steps} screens, and the limit is {MAX_STEPS}"})
    return design


def _validated(model: type[Model], values: Json, prefix: str) -> Model:
    try:
        return model.model_validate({key: value for key, value in values.items() if key in model.model_fields})
    except ValidationError as error:
        raise Invalid.of(error, prefix) from None


def _require_known(values: Mapping[str, Any], known: list[str], prefix: str, noun: str) -> None:
    for key in values:
        if key not in known:
            close = get_close_matches(key[:80].lower(), known, 1)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise Invalid({prefix + key[:80]: f"not a {noun} of this study{hint}"})
