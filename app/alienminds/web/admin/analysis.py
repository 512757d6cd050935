"""The report of a study or of an uploaded file. It is worked out in a job, apart from the server's workers."""

import time
from functools import partial
from pathlib import PurePath

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ...collection.audit import log_export
from ...errors import Refusal
from ...reporting.analysis.analyses import FILE_ADVICE, TRIALS
from ...reporting.kept_reports import kept_report
from ...reporting.report_jobs import file_report, report_sections
from ...spreadsheet import MAX_BYTES
from ..context import body_limit, database, study_named
from . import planning
from .access import allow, me
from .shared import chosen_data, study_page
from .waiting import comes_later, run_watched

routes = Blueprint("analysis", __name__)
routes.add_url_rule("/plan", view_func=planning.plan)

_ROOM_FOR_THE_FORM = 100_000
_TYPES = {"html": "text/html", "json": "application/json"}


@routes.get("/studies/<slug>/report")
def report(slug: str) -> str:
    study = study_named(slug)
    data, counts = chosen_data(study)
    with database().read() as connection:
        sections = kept_report(connection, study, data)
    if not sections and counts.get(data) and not comes_later():
        sections = run_watched(partial(report_sections, database().url, study.slug, data, time.time()))
    if sections:
        log_export(database(), me().name, study.slug, f"the report of {data} data, to the dashboard")
    return study_page("report", study, data=data, counts=counts, sections=sections)


@routes.route("/analyze", methods=["GET", "POST"])
@allow("account")
@body_limit(MAX_BYTES + _ROOM_FOR_THE_FORM)
def analyze() -> ResponseReturnValue:
    page = partial(
        render_template, "admin/analyze.html", megabytes=MAX_BYTES // 1_000_000, advice=FILE_ADVICE.get(TRIALS)
    )
    if request.method == "GET":
        return page(error=None)
    form, sheet = request.form.get("as", ""), request.form.get("sheet", "").strip() or None
    try:
        if not (file := request.files.get("file")):
            raise Refusal("Choose a file of trials.")
        name, changes = str(file.filename)[-200:], planning.typed_pairs("settings", request.form.get("settings", ""))
        found = run_watched(partial(file_report, name, file.read(), sheet, changes, form))
    except Refusal as refusal:
        return page(error=refusal), refusal.status
    if form not in _TYPES:
        return page(error=None, sections=found)
    disposition = f"attachment; filename={secure_filename(PurePath(name).stem) or 'trials'}-report.{form}"
    return Response(found, mimetype=_TYPES[form], headers={"Content-Disposition": disposition})
