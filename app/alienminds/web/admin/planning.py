"""The page that plans a study."""

from collections.abc import Callable, Mapping
from functools import partial

from flask import render_template, request

from ...engine.run import Json
from ...engine.task import TASKS
from ...errors import Invalid, Refusal
from ...pairs import read_pairs
from ...simulation.power.job import plan_sections
from ...store.studies import all_studies
from ...studies.presets import PRESETS, first_preset
from ...studies.settings import Settings, parse_settings
from ...studies.trying import with_settings_tried
from ...typed_numbers import read_number, read_whole_number
from ..context import database
from .fields import FormField, as_text
from .labels import label_of
from .layout import task_fields
from .waiting import comes_later, run_watched

_OWN_FIELDS = ("design", "participants", "lapse", "effect_size", "learners")


def typed_pairs(field: str, text: str) -> dict[str, str]:
    try:
        return read_pairs(filter(str.strip, text.splitlines()))
    except ValueError as error:
        raise Invalid({field: str(error)}) from None


def _numbers_of(values: Json) -> dict[str, str]:
    """The titles of the numbers that a plan can change in a design, by key."""
    task = TASKS[values["task"]].with_plugins()

    def applies(field: FormField) -> bool:
        if not field.only_if:
            return True
        other, allowed = field.only_if
        return as_text(values.get(other, task.model_fields[other].default)) in allowed

    return {
        field.key: field.title
        for field in task_fields(task)
        if task.model_fields[field.key].annotation in (int, float)
        and not field.key.endswith("_ms")
        and field.key not in _OWN_FIELDS
        and applies(field)
    }


def _number_boxes(designs: Mapping[str, Json]) -> list[tuple[str, str, list[str]]]:
    """Each box's key and title, and the designs for which it is shown. Those of the largest task come first."""
    numbers = {design: _numbers_of(values) for design, values in designs.items()}
    tasks = dict.fromkeys(TASKS[values["task"]].with_plugins() for values in designs.values())
    titles: dict[str, str] = {}
    for task in sorted(tasks, key=lambda task: -len(task.model_fields)):
        titles |= {field.key: field.title for field in task_fields(task) if field.key not in titles}
    boxes = [(key, title, [design for design in designs if key in numbers[design]]) for key, title in titles.items()]
    return [(key, title, used_by) for key, title, used_by in boxes if used_by]


def _typed[Value](field: str, read: Callable[[str], Value], default: str = "") -> Value:
    try:
        return read(request.args.get(field, "").strip() or default)
    except ValueError as error:
        raise Invalid({field: str(error)}) from None


def _design(values: Json) -> Settings:
    """A box that the page hides for this design may still hold what was typed for another."""
    settings, shown = parse_settings(values), _numbers_of(values)
    changes = {key: text for key in shown if (text := request.args.get(key, "").strip())}
    try:
        return with_settings_tried(settings, changes)
    except Invalid as error:
        if elsewhere := [
            f"“{label_of(key, settings)}” ({why})" for key, why in error.reasons.items() if key not in shown
        ]:
            raise Refusal(
                f"These values do not fit the design's setting {elsewhere[0]}. Change that under a study's Design "
                "tab, and then plan that study."
            ) from None
        raise


def plan() -> tuple[str, int]:
    designs = {f"preset:{name}": (preset.label, {"preset": name} | preset.values) for name, preset in PRESETS.items()}
    with database().read() as connection:
        designs |= {f"study:{s.slug}": (f"The study {s.slug}", s.settings.shareable()) for s in all_studies(connection)}
    sections, error = None, None
    if "participants" in request.args:
        try:
            if (design := request.args.get("design", "")) not in designs:
                raise Invalid({"design": "choose one from the list"})
            participants, effect = _typed("participants", read_whole_number), _typed("effect_size", read_number, "0.5")
            learners = typed_pairs("learners", request.args.get("learners", ""))
            learners |= {"lapse": text} if (text := request.args.get("lapse", "").strip()) else {}
            values = _design(designs[design][1]).values()
            if not comes_later():
                name = design.partition(":")[2]
                sections = run_watched(partial(plan_sections, name, values, participants, learners, float(effect)))
        except Refusal as refusal:
            error = refusal
    labels = {key: label for key, (label, _) in designs.items()}
    numbers = _number_boxes({design: values for design, (_, values) in designs.items()})
    html = render_template(
        "admin/plan.html", designs=labels, usual=first_preset(), numbers=numbers, sections=sections, error=error
    )
    return html, error.status if error else 200
