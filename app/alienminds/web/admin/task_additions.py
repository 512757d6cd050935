"""The scripts, templates and pictures that tasks add to the dashboard."""

from collections.abc import Callable

from flask import Blueprint, Response, jsonify, request, url_for
from jinja2 import BaseLoader, Environment, FileSystemLoader, TemplateNotFound
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from ...engine.frames import Row
from ...engine.in_dashboard import TEMPLATE_FOLDERS
from ...engine.run import Json
from ...engine.steps import block_stimuli
from ...engine.task import TASKS, Task
from ...errors import NotFound, Refusal
from ...reporting.visits import Visit
from ...store.studies import Study
from .. import content_policy
from .access import allow

MOST_TEXTS = 1000


class PluginTemplates(BaseLoader):
    """Finds `plugins/<folder>/<file>`. Flask asks it for any template that the core lacks."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str | None, Callable[[], bool] | None]:
        match template.split("/", 2):
            case ["plugins", plugin, name] if plugin in TEMPLATE_FOLDERS:
                return FileSystemLoader(TEMPLATE_FOLDERS[plugin]).get_source(environment, name)
        raise TemplateNotFound(template)


routes = Blueprint("task_additions", __name__)
routes.jinja_loader = PluginTemplates()


def import_map() -> Markup:
    """A task's scripts import the core by the same names here as on a participant's page."""
    return htmlsafe_json_dumps({"imports": {"alienminds/": url_for("static", filename="")}})


def allow_import_map(response: Response) -> Response:
    response.headers.setdefault(content_policy.HEADER, content_policy.policy_allowing(import_map()))
    return response


def dashboard_files(study: Study, being_added: type[Task] | None = None) -> list[str]:
    """Those of the study's tasks, and of a part's task that it does not have yet."""
    if study.fault:
        return []
    names = [study.settings.base.task.name, *(part["task"] for part in study.settings.parts if "task" in part)]
    tasks = [*(TASKS[name] for name in names), *([being_added] if being_added else [])]
    return list(dict.fromkeys(path for task in tasks for path in task.dashboard_files))


def task_of_block(visit: Visit, block: int) -> tuple[Task, Json]:
    """For a block that the visit has, its task and its stimuli."""
    found = visit.condition.block_at(visit.record, block) if visit.condition else None
    assert found
    segment, record, number = found
    return segment.task, block_stimuli(record.stimuli, number)


def drawn_cells(visit: Visit, row: Row) -> dict[str, Markup]:
    """The values in a row of the blocks table that its task draws, by column."""
    task, stimuli = task_of_block(visit, row["block"])
    return {name: drawn for name, value in row.items() if (drawn := task.drawn_cell(value, stimuli))}


@routes.post("/tasks/<task>/read")
@allow("account")
def read(task: str) -> Response:
    """For an editor's script: each `text` in its standard spelling, or the reason why it has none."""
    if task not in TASKS:
        raise NotFound("This server has no such task.")
    if len(texts := request.form.getlist("text")) > MOST_TEXTS:
        raise Refusal(f"At most {MOST_TEXTS:,} texts can be read at once.")
    return jsonify([_reading(TASKS[task], text) for text in texts])


def _reading(task: type[Task], text: str) -> dict[str, str]:
    try:
        return {"spelling": task.read_for_editor(text)}
    except ValueError as error:
        return {"fault": str(error)}
