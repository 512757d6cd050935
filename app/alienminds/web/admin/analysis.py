"""The report of a study or of an uploaded file. It is worked out in a job, apart from the server's workers."""

import time
from collections.abc import Mapping
from functools import partial
from pathlib import PurePath

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from ...collection.audit import log_export
from ...errors import Refusal
from ...reporting.analysis.analyses import FILE_ADVICE, TRIALS
from ...reporting.kept_reports import ReportKeeper, kept_report
from ...spreadsheet import MAX_BYTES
from ...store.database import database_of_a_job
from ...store.studies import find_study
from ..context import body_limit, database, study_named
from . import planning
from .access import allow, me
from .shared import chosen_data, study_page
from .waiting import comes_later, run_watched

routes = Blueprint("analysis", __name__)
routes.add_url_rule("/plan", view_func=planning.plan)

_ROOM_FOR_THE_FORM = 100_000
_TYPES = {"html": "text/html", "json": "application/json"}


def _report_sections(database_url: str, slug: str, data: str, asked_at: float) -> str:
    """Runs in a job. The imports are here so that the workers never load scipy."""
    from ...reporting.analysis import analysis, layout, page, report, sources

    with database_of_a_job(database_url) as stored:
        with stored.read() as connection:
            study = find_study(connection, slug)
            keeper = ReportKeeper(connection, study, data, asked_at)
            dataset = sources.from_database(connection, study, data)
        sections = page.as_fragment(layout.document(report.analyse(dataset, analysis.Choices())))
        keeper.keep(stored, sections)
    return sections


def _file_report(name: str, content: bytes, sheet: str | None, changes: Mapping[str, str], form: str) -> str:
    """Runs in a job. `form` is `html`, `json`, or else sections for the page."""
    from ...reporting.analysis import analyses, analysis, layout, numbers, page

    results = analyses.file_report()(name, content, sheet, changes, analysis.Choices())
    if form == "json":
        return numbers.as_json(results)
    document = layout.document(results)
    return page.as_page(document) if form == "html" else page.as_fragment(document)


@routes.get("/studies/<slug>/report")
def report(slug: str) -> str:
    study = study_named(slug)
    data, counts = chosen_data(study)
    with database().read() as connection:
        sections = kept_report(connection, study, data)
    if not sections and counts.get(data) and not comes_later():
        sections = run_watched(partial(_report_sections, database().url, study.slug, data, time.time()))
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
        found = run_watched(partial(_file_report, name, file.read(), sheet, changes, form))
    except Refusal as refusal:
        return page(error=refusal), refusal.status
    if form not in _TYPES:
        return page(error=None, sections=found)
    disposition = f"attachment; filename={secure_filename(PurePath(name).stem) or 'trials'}-report.{form}"
    return Response(found, mimetype=_TYPES[form], headers={"Content-Disposition": disposition})
