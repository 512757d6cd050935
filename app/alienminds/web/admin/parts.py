"""The form of one part, new or not, and the form of what a condition or a level changes in it."""

from flask import request, url_for
from flask.typing import ResponseReturnValue

from ...engine.run import Json
from ...engine.task import TASKS, Task
from ...errors import NotFound
from ...store.studies import Study
from ...studies.paths import put, value_at
from ...studies.presets import PRESETS, left_in_the_preset
from ...studies.settings import parse_settings
from .controls import typed_changes, typed_overrides
from .editing import TO_PROBLEMS, edit_page, study_in_form, typed
from .layout import groups_of, has_blocks, part_fields, placing_fields, task_of
from .part_list import for_one_part, free_name, listed_parts, with_parts
from .timeline import addable_presets, addable_tasks


def part(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)
    values, name = study.settings.values(), request.args.get("name", "")
    parts = listed_parts(values)
    table = _existing(values, name) if name else _new(study, parts)
    if name and "in" in request.args:
        return _changes_to(study, table, request.args["in"])
    task = task_of(study.settings, name) if name else _task_of_new(study, table)
    inherits = not table.keys() & {"task", "preset"}
    fields, others = part_fields(task), [other for other in parts if other["name"] != name]
    shown = table if inherits else _with_defaults(table, task)
    offered = left_in_the_preset(values, PRESETS[table["preset"]].values) if "preset" in table and not name else {}
    # Practice comes before the rest, and anything else after it.
    position = parts.index(table) if name else 0 if table.get("practice") else len(others)

    def changed(values: Json) -> Json:
        form = typed()
        edited = typed_overrides(fields, table) if inherits else table | typed_changes(fields, shown)
        edited = typed_overrides(placing_fields(), edited) | {"name": form.get("name", table["name"])}
        if edited.get("blocks") == "":
            del edited["blocks"]
        index = request.form.get("position", position, type=int)
        taken = {key: offered[key] for key in request.form.getlist("from_the_preset") if key in offered}
        values |= for_one_part(taken, edited["name"])
        return with_parts(values, [*others[:index], edited, *others[index:]], {name: edited["name"]})

    new_name = typed().get("name", name)
    return edit_page(
        "part",
        study,
        changed,
        then=url_for(".problems", slug=slug, part=new_name)
        if TO_PROBLEMS in request.form
        else url_for(".settings", slug=slug),
        name=name,
        table=shown,
        inherited=values if inherits else None,
        position=position,
        others=[other["name"] for other in others],
        groups=groups_of(task),
        fields=fields,
        placing=placing_fields(),
        has_blocks=has_blocks(task),
        part_task=task,
        offered=offered,
    )


def _existing(values: Json, name: str) -> Json:
    if not (found := [table for table in values["parts"] if table["name"] == name]):
        raise NotFound(f"This study has no part {name!r}.")
    return dict(found[0])


def _new(study: Study, parts: list[Json]) -> Json:
    task, preset = request.args.get("task"), request.args.get("preset")
    if task in addable_tasks(study.settings):
        return {"name": free_name(str(task), parts), "task": task}
    if preset in addable_presets():
        return {"name": free_name(str(preset)[:20], parts), "preset": preset}
    if task or preset:
        raise NotFound("This server has no such task or preset for a part.")
    if "practice" not in request.args:
        return {"name": free_name("part", parts)}
    short = {"blocks": 1} if "blocks" in task_of(study.settings).model_fields else {}
    return {"name": free_name("practice", parts), "practice": True} | short


def _task_of_new(study: Study, table: Json) -> type[Task]:
    named = PRESETS[table["preset"]].values["task"] if "preset" in table else table.get("task")
    return TASKS[named].with_plugins() if named else task_of(study.settings)


def _with_defaults(table: Json, task: type[Task]) -> Json:
    """A stored part has its settings written out, and a new one does not."""
    if "task" not in table:
        return parse_settings({"preset": table["preset"]}).task_values | table
    return {key: value for key, value in task.defaults().items() if key != "blocks"} | table


def _changes_to(study: Study, table: Json, owner: str) -> ResponseReturnValue:
    values, name = study.settings.values(), table["name"]
    levels = [f"factors.{factor}.{level}" for factor, levels in values["factors"].items() for level in levels]
    if owner not in (*(f"conditions.{condition}" for condition in study.settings.overrides), *levels):
        raise NotFound("This study has no such condition or level.")
    task, path = task_of(study.settings, name), f"{owner}.parts.{name}"
    fields, own = [*placing_fields(), *part_fields(task, in_a_condition=True)], value_at(values, path) or {}
    above = {} if "task" in table else values | (value_at(values, owner) or {})

    def changed(values: Json) -> Json:
        put(values, path, typed_overrides(fields, own))
        return with_parts(values, values["parts"])

    return edit_page(
        "part_changes",
        study,
        changed,
        then=url_for(f".{owner.partition('.')[0]}", slug=study.slug),
        name=name,
        owner=owner,
        path=path,
        own=own,
        inherited=above | table,
        groups=groups_of(task),
        fields=fields,
    )
