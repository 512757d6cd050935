"""A study's report, and the planning page. Both are worked out apart from the server's workers."""

from functools import partial

from flask import Blueprint, render_template, request

from ...collection.audit import log_export
from ...errors import Invalid, Refusal
from ...store.database import Database
from ...store.studies import all_studies, find_study
from ...studies.presets import PRESETS
from ...studies.settings import parse_settings
from ...tasks import TASKS
from ...tasks.run import Json
from ..context import database, study_named
from .access import me
from .layout import task_fields
from .shared import chosen_data, study_page
from .waiting import comes_later, run_watched

routes = Blueprint("analysis", __name__)

_NUMBERS = {
    field.key: field.title
    for task in sorted(TASKS.values(), key=lambda task: -len(task.model_fields))
    for field in task_fields(task)
    if task.model_fields[field.key].annotation in (int, float) and not field.key.endswith("_ms")
}


def _settings_in_use(values: Json) -> set[str]:
    task = TASKS[values["task"]]
    mechanism = values.get("mechanism", getattr(task.model_fields.get("mechanism"), "default", None))
    return {field.key for field in task_fields(task) if field.mechanism in (None, mechanism)}


def _report_sections(database_url: str, slug: str, data: str) -> str:
    """Runs apart. The imports are here so that the workers never load scipy."""
    from ...reports.analysis import analysis, page, report, sources

    with Database(database_url).read() as connection:
        dataset = sources.from_database(connection, find_study(connection, slug), data)
    results = page.results_to_draw(partial(report.analyse, dataset, analysis.Choices()))
    return page.as_fragment(report.document(results))


def _plan_sections(name: str, values: Json, participants: int) -> str:
    """Runs apart."""
    from ...reports.analysis import page
    from ...simulation.planning import plan

    results = page.results_to_draw(partial(plan.plan, name, parse_settings(values), participants))
    return page.as_fragment(plan.document(results))


@routes.get("/studies/<slug>/report")
def report(slug: str) -> str:
    study = study_named(slug)
    data, counts = chosen_data(study)
    sections = None
    if counts.get(data) and not comes_later():
        sections = run_watched(partial(_report_sections, database().url, study.slug, data))
        log_export(database(), me().name, study.slug, f"the report of {data} data, to the dashboard")
    return study_page("report", study, data=data, counts=counts, sections=sections)


@routes.get("/plan")
def plan() -> tuple[str, int]:
    designs: dict[str, tuple[str, Json]] = {
        f"preset:{k}": (p.label, {"preset": k} | p.values) for k, p in PRESETS.items()
    }
    with database().read() as connection:
        designs |= {f"study:{s.slug}": (f"The study {s.slug}", s.settings.values()) for s in all_studies(connection)}
    sections, error = None, None
    if "participants" in request.args:
        try:
            if (design := request.args.get("design", "")) not in designs:
                raise Invalid({"design": "choose one from the list"})
            if (participants := request.args.get("participants", type=int)) is None:
                raise Invalid({"participants": "give a whole number"})
            values = designs[design][1] | {key: text for key in _NUMBERS if (text := request.args.get(key, "").strip())}
            parse_settings(values)
            if not comes_later():
                sections = run_watched(partial(_plan_sections, design.partition(":")[2], values, participants))
        except Refusal as refusal:
            error = refusal
    labels = {key: label for key, (label, _) in designs.items()}
    in_use = {design: _settings_in_use(values) for design, (_, values) in designs.items()}
    numbers = [(key, title, [design for design in designs if key in in_use[design]]) for key, title in _NUMBERS.items()]
    html = render_template("admin/plan.html", designs=labels, numbers=numbers, sections=sections, error=error)
    return html, error.status if error else 200
