"""A task's settings in layers: the study's, a condition's over those, then a part's, then a problem's."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import cast

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from ..engine.problems import MAX_PROBLEMS, OF_THE_LIST, ProblemTask
from ..engine.run import Json
from ..engine.task import Task
from ..errors import Invalid, checked
from .checks import unknown_keys
from .options import Options

Reasons = dict[str, str]


def validated[Model: BaseModel](model: type[Model], values: Mapping[str, object]) -> tuple[Model | None, Reasons]:
    """The model, or else the reasons against it."""
    try:
        return checked(model, {key: value for key, value in values.items() if key in model.model_fields}), {}
    except Invalid as invalid:
        return None, invalid.reasons


def setting_of(path: str) -> str:
    return path.partition(".")[0]


def under(prefix: str, reasons: Mapping[str, str]) -> Reasons:
    return {prefix + path: why for path, why in reasons.items()}


def has_tables(kind: type[Task], problems: object) -> bool:
    return issubclass(kind, ProblemTask) and isinstance(problems, list | tuple) and any(map(kind.is_table, problems))


@dataclass
class Layer:
    """The settings at one place in a study file."""

    values: Json
    """All of the task's settings, tidied as far as they could be read. The layers below inherit them."""
    changed: Collection[str]
    """The settings that it does not take from the layer above."""
    faults: Reasons
    tasks: list[Task] = field(default_factory=list)
    """Its task, or one for each problem if any is a table. With faults there is none."""
    tables: list[Json] = field(default_factory=list)
    """Those problems, tidied."""

    @property
    def block_count(self) -> int:
        return int(self.values.get("blocks", len(self.tables))) if self.tables else self.tasks[0].block_count


def read_layer(kind: type[Task], inherited: Json, given: Json, is_part: bool = False) -> Layer:
    """Problems that are tables, and a part's own lines, come once each unless the same layer sets `blocks`."""
    own = {key: value for key, value in given.items() if key in kind.model_fields}
    counts = "problems" in own and "blocks" not in own and "blocks" in kind.model_fields
    values, changed = _with_room(kind, inherited, own) if is_part else (inherited | own, set(own))
    if has_tables(kind, values.get("problems")):
        if len(problems := values["problems"]) > MAX_PROBLEMS:
            return Layer(values, changed, {"problems": f"there can be at most {MAX_PROBLEMS}"})
        counted = {"blocks": len(problems)} if counts else {}
        return _with_tables(cast(type[ProblemTask], kind), values | counted, own, {*changed, *counted})
    layer = _plain(kind, values, changed)
    if is_part and counts and layer.tasks and isinstance(task := layer.tasks[0], ProblemTask) and task.problem_lines:
        return _plain(kind, layer.values | {"blocks": len(task.problem_lines)}, {*changed, "blocks"})
    return layer


def _with_room(kind: type[Task], inherited: Json, own: Json) -> tuple[Json, set[str]]:
    """What is inherited gives way where it would contradict the layer's own settings."""
    values = {**kind.defaults(), **inherited, **own}
    roomy = kind.making_room_for(values, own)
    adjusted = {key: value for key, value in roomy.items() if value is not values.get(key)}
    return inherited | own | adjusted, {*own, *adjusted}


def _plain(kind: type[Task], values: Json, changed: Collection[str]) -> Layer:
    task, faults = validated(kind, values)
    return Layer(task.model_dump(mode="json"), changed, {}, [task]) if task else Layer(values, changed, faults)


def settled(kind: type[Task], above: Layer, given: Collection[str], below: Mapping[str, Layer]) -> tuple[Json, Reasons]:
    """The values of a layer that is played only through those below it, and the faults of them all.

    `below` is by path. The layer need not make sense alone, as where every problem has candidates of its own. A fault
    that it shares with a layer below is reported once, as its own.
    """
    faults = {}
    for prefix, layer in below.items():
        for path, why in layer.faults.items():
            is_inherited = above.faults.get(path) == why and setting_of(path) not in layer.changed
            faults[path if is_inherited else prefix + path] = why
    if above.tasks:
        return above.values, faults
    values = to_jsonable_python({**kind.defaults(), **above.values}, fallback=str)
    for key in kind.model_fields:
        if heirs := [layer for layer in below.values() if key not in layer.changed]:
            values |= next(({key: layer.values[key]} for layer in heirs if layer.tasks), {})
        elif own := {path: why for path, why in above.faults.items() if setting_of(path) == key}:
            values.pop(key, None)
            faults |= own if key in given else {}
    return values, faults


def _with_tables(kind: type[ProblemTask], values: Json, own: Json, changed: Collection[str]) -> Layer:
    shared = {key: value for key, value in values.items() if key != "problems"}
    alone = _plain(kind, shared, changed)
    allowed = [kind.line_key, *(key for key in kind.model_fields if key not in OF_THE_LIST), "text"]
    tables = [problem if kind.is_table(problem) else {kind.line_key: problem} for problem in values["problems"]]
    below: dict[str, Layer] = {}
    unknown: Reasons = {}
    for number, table in enumerate(tables, 1):
        prefix = f"problems.{number}."
        below[prefix] = _problem(kind, alone.values, {key: table[key] for key in table if key in allowed})
        unknown |= under(prefix, unknown_keys(table, allowed, "problem's setting"))
    tidied, faults = settled(kind, alone, own.keys() - {"problems"}, below)
    if faults := faults | unknown:
        return Layer(values, changed, faults)
    problems = list(map(_tidied_table, tables, below.values(), strict=True))
    tasks = [layer.tasks[0] for layer in below.values()]
    if "blocks" in kind.model_fields:
        tasks = [task.model_copy(update={"blocks": 1}) for task in tasks]
    return Layer(tidied | {"problems": problems}, changed, {}, tasks, problems)


def _problem(kind: type[ProblemTask], shared: Json, table: Json) -> Layer:
    own = {key: value for key, value in table.items() if key in kind.model_fields}
    line = table.get(kind.line_key, "")
    values, changed = _with_room(kind, shared, own | {"problems": [] if line == "" else [line]})
    layer = _plain(kind, values, {*changed, kind.line_key})
    if why := layer.faults.pop("problems", None):
        # The task has been given a list of this one line.
        layer.faults[kind.line_key] = _without_numbering(why) if line != "" else "is missing"
    layer.faults |= validated(Options, {"text": table["text"]})[1] if "text" in table else {}
    return layer


def _without_numbering(why: str) -> str:
    return why.removeprefix("line 1: ").removeprefix("problem 1: ").removeprefix("problem 1 ")


def _tidied_table(table: Json, layer: Layer) -> Json:
    task = cast(ProblemTask, layer.tasks[0])
    line = {task.line_key: task.problem_lines[0]} if task.problem_lines else {}
    return line | tidied_as(table, layer.values) | ({"text": table["text"]} if table.get("text") else {})


def tidied_as(given: Iterable[str], values: Json) -> Json:
    return {key: values[key] for key in given if key in values}
