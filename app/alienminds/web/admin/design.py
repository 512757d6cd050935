"""The forms that edit a study. Each changes some of its settings, and so makes a new version."""

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from ...collection.audit import log_export
from ...engine.run import Json
from ...engine.task import YOKED_TO
from ...studies.files import write_toml
from ..context import database, study_named
from .access import me
from .conditions import conditions, factors
from .controls import typed_changes
from .editing import TO_PROBLEMS, edit_page, study_in_form
from .images import bundle, images
from .instructions import instructions
from .layout import groups_of, option_fields, task_fields, task_of
from .part_list import after_a_button
from .parts import part
from .problems import problem, problems
from .questions import questions
from .recruiters import recruiter_groups, with_all_switches, with_recruiter_fields
from .texts.pages import text_preview, texts, translation
from .timeline import addable_presets, addable_tasks, in_minutes, timeline
from .versions import bring_back, manage

routes = Blueprint("design", __name__, url_prefix="/studies/<slug>")
for view in (part, problems, problem, conditions, factors, instructions, texts, questions, images, manage):
    routes.add_url_rule(f"/{view.__name__}", view_func=view, methods=["GET", "POST"])
routes.add_url_rule("/manage/<int:number>", view_func=bring_back, methods=["GET", "POST"])
routes.add_url_rule("/texts/preview", view_func=text_preview, methods=["POST"])
routes.add_url_rule("/texts/translation", view_func=translation)
routes.add_url_rule("/study.zip", view_func=bundle)


@routes.route("/settings", methods=["GET", "POST"])
def settings(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)
    task, recruiting = task_of(study.settings), study.settings.recruiting
    options = with_recruiter_fields(option_fields(bool(study.settings.parts)), recruiting)
    left_out = (YOKED_TO, *(() if me().is_admin else recruiting.secret_keys))
    fields = [f for f in (*task_fields(task), *options) if f.key not in left_out]

    def changed(values: Json) -> Json:
        edited = values | typed_changes(fields, with_all_switches(values))
        return after_a_button(edited, request.form["arrange"]) if "arrange" in request.form else edited

    return edit_page(
        "settings",
        study,
        changed,
        then=url_for(".problems", slug=slug) if TO_PROBLEMS in request.form else None,
        groups=groups_of(task) | recruiter_groups(),
        fields=fields,
        values=with_all_switches(study.settings.values()),
        timeline=timeline(study.settings, "by_condition" in request.args),
        in_minutes=in_minutes,
        addable_tasks=addable_tasks(study.settings),
        addable_presets=addable_presets(),
    )


@routes.get("/study.toml")
def toml(slug: str) -> Response:
    study = study_named(slug)
    log_export(database(), me().name, study.slug, "the settings")
    headers = {"Content-Disposition": f"attachment; filename={study.slug}.toml"}
    return Response(write_toml(study.settings), content_type="application/toml; charset=utf-8", headers=headers)
