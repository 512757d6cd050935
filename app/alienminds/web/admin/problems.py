"""The list of a study's or a part's problems, and the form that gives one of them settings of its own."""

import re
from dataclasses import dataclass
from functools import cached_property

from flask import request, url_for
from flask.typing import ResponseReturnValue

from ...engine.problems import ProblemTask
from ...engine.run import Json
from ...errors import Invalid, NotFound
from ...studies.layers import Layer, read_layer
from ...studies.paths import part_path, value_at
from ...studies.settings import Settings
from .changes import briefly
from .controls import typed_overrides
from .editing import edit_page, study_in_form, typed
from .fields import as_text
from .layout import groups_of, line_field, problem_fields, task_of
from .part_list import rearranged


@dataclass(frozen=True)
class ProblemList:
    settings: Settings
    part: str
    """Empty for the study's own list."""

    @property
    def path(self) -> str:
        return part_path(self.part)

    @cached_property
    def task(self) -> type[ProblemTask]:
        task = task_of(self.settings, self.part)
        if not issubclass(task, ProblemTask) or self.part not in ("", *(part["name"] for part in self.settings.parts)):
            raise NotFound("This study has no such list of problems.")
        return task

    def _read(self, owner: Json) -> Layer:
        inherited = self.settings.task_values if self.part and "task" not in owner else {}
        return read_layer(self.task, inherited, owner, is_part=bool(self.part))

    @cached_property
    def layer(self) -> Layer:
        layer = self._read(value_at(self.settings.values(), self.path) or {})
        if not layer.tasks:
            raise NotFound("The study's own settings are complete only in its parts. Give the problems in a part.")
        return layer

    @cached_property
    def tables(self) -> list[Json]:
        task = self.layer.tasks[0]
        assert isinstance(task, ProblemTask)
        return self.layer.tables or [{task.line_key: line} for line in task.problem_lines]

    def with_tables(self, values: Json, tables: list[Json]) -> Json:
        """Problems that have no settings of their own go back to being lines, which one box can hold."""
        owner = value_at(values, self.path)
        if tables and owner.get("blocks") == len(self.tables) and not owner.get("practice"):
            owner["blocks"] = len(tables)  # Everyone goes on getting each problem once.
        key = self.task.line_key
        lines = [table.get(key, "") for table in tables]
        are_lines = all(table.keys() == {key} for table in tables) and self._read(owner | {"problems": lines}).tasks
        owner["problems"] = lines if are_lines else tables
        return values


def problems(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)
    listed = ProblemList(study.settings, request.args.get("part", ""))
    line = line_field(listed.task)

    def changed(values: Json) -> Json:
        return listed.with_tables(values, rearranged(listed.tables, request.form.get("arrange", "")))

    rows = []
    for number, table in enumerate(listed.tables, 1):
        own = {key: value for key, value in table.items() if key != line.key}
        text, task = as_text(table.get(line.key)), listed.layer.tasks[number - 1 if listed.layer.tables else 0]
        assert isinstance(task, ProblemTask)
        rows.append((task.drawn_line(text) or text, briefly(f"{listed.path}problems.{number}", own, study.settings)))
    return edit_page("problems", study, changed, listed=listed, rows=rows)


def problem(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)
    listed = ProblemList(study.settings, request.args.get("part", ""))
    number = request.args.get("number", len(listed.tables) + 1, type=int)
    if not 1 <= number <= len(listed.tables) + 1:
        raise NotFound(f"There is no problem {number}.")
    table = listed.tables[number - 1] if number <= len(listed.tables) else {}
    fields, line = problem_fields(listed.task), line_field(listed.task)

    def changed(values: Json) -> Json:
        edited, text = typed_overrides(fields, table), typed().get(line.key, "")
        if text != as_text(table.get(line.key)):
            edited[line.key] = _cells(text) if line.table else text
        if not (edited.get(line.key) or edited.keys() - {line.key}):
            raise Invalid({f"{listed.path}problems.{number}.{line.key}": "must not be empty"})
        return listed.with_tables(values, [*listed.tables[: number - 1], edited, *listed.tables[number:]])

    return edit_page(
        "problem",
        study,
        changed,
        then=url_for(".problems", slug=slug, part=listed.part or None),
        listed=listed,
        number=number,
        table=table,
        line=line,
        groups=groups_of(listed.task),
        fields=fields,
    )


def _cells(text: str) -> list[str]:
    """Where spaces or semicolons part the numbers, a comma within one is its decimal mark."""
    return re.split(r"[,;]?\s+|;" if re.search(r"[\s;]", text) else ",", text)
