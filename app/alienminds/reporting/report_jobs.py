"""The reports that the dashboard has a job work out.

A job's process imports this module, so it stands apart from the pages and is spared Flask. The web workers import it
too, so the analyses, and with them scipy, are imported lazily.
"""

from collections.abc import Mapping

from ..store.database import database_of_a_job
from ..store.studies import find_study
from .kept_reports import ReportKeeper
lazy from .analysis import analyses, analysis, layout, numbers, page, report, sources


def report_sections(database_url: str, slug: str, data: str, asked_at: float) -> str:
    """For the Report tab. They are kept for the next time that it is opened."""
    with database_of_a_job(database_url) as stored:
        with stored.read() as connection:
            study = find_study(connection, slug)
            keeper = ReportKeeper(connection, study, data, asked_at)
            dataset = sources.from_database(connection, study, data)
        sections = page.as_fragment(layout.document(report.analyse(dataset, analysis.Choices())))
        keeper.keep(stored, sections)
    return sections


def file_report(name: str, content: bytes, sheet: str | None, changes: Mapping[str, str], form: str) -> str:
    """`form` is `html`, `json`, or else sections for the page."""
    results = analyses.file_report()(name, content, sheet, changes, analysis.Choices())
    if form == "json":
        return numbers.as_json(results)
    document = layout.document(results)
    return page.as_page(document) if form == "html" else page.as_fragment(document)
