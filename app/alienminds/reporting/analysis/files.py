"""A study's report as a file, for downloads."""

from pathlib import Path

from sqlalchemy import Connection

from ...store.studies import Study
from .analysis import Choices
from .layout import document
from .numbers import as_json
from .page import as_page
from .report import analyse
from .sources import from_database


def write_report(connection: Connection, study: Study, data: str, path: Path) -> None:
    """JSON or HTML, by the path's suffix."""
    results = analyse(from_database(connection, study, data), Choices())
    text = as_json(results) if path.suffix == ".json" else as_page(document(results))
    path.write_text(text, encoding="utf-8")
