"""The files that a researcher can take away. Only `private` holds recruiter IDs and private answers."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection

from ...engine.frames import dataframe
from ...progress import stage
from ...store.studies import Study, read_study
from ...studies.part_tables import Columns
from .psychds import write_folder
from .tables import private_columns, public_columns, settings_of, table_batches, tasks_of
lazy from ..analysis.files import write_report  # The server's workers never load scipy or polars.
lazy from .workbook import write_workbook


def _dataset(connection: Connection, study: Study, data: str, path: Path) -> None:
    with TemporaryDirectory(dir=path.parent) as name, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        write_folder(connection, study, data, Path(name))
        with stage("Compressing"):
            for file in sorted(Path(name).rglob("*.*")):
                archive.write(file, file.relative_to(name))


def _workbook(connection: Connection, study: Study, data: str, path: Path, columns: Columns) -> None:
    write_workbook(path, columns, table_batches(connection, study, data, columns))


def _responses(connection: Connection, study: Study, data: str, path: Path) -> None:
    predictions = {table for task in tasks_of(settings_of(connection, study)) for table in task.prediction_tables}
    columns = {name: found for name, found in public_columns(connection, study).items() if name not in predictions}
    _workbook(connection, study, data, path, columns)


def _private_workbook(connection: Connection, study: Study, data: str, path: Path) -> None:
    _workbook(connection, study, data, path, private_columns(connection, study))


def _private_json(connection: Connection, study: Study, data: str, path: Path) -> None:
    columns = private_columns(connection, study)["private"]
    batches = table_batches(connection, study, data, ["private"])
    rows = [row for batch in batches for row in dataframe(batch["private"], columns).iter_rows(named=True)]
    path.write_text(json.dumps(rows, indent=1, ensure_ascii=False), encoding="utf-8")


def _report(connection: Connection, study: Study, data: str, path: Path) -> None:
    write_report(connection, study, data, path)


class Download(NamedTuple):
    label: str
    summary: str
    private: bool
    write: Callable[[Connection, Study, str, Path], None]


DOWNLOADS = {
    "dataset.zip": Download(
        "Dataset (zip)",
        "Responses and model predictions as Psych-DS, with a codebook and the settings. Safe to post publicly.",
        False,
        _dataset,
    ),
    "responses.xlsx": Download(
        "Responses (Excel)", "Participants, blocks and trials as a workbook.", False, _responses
    ),
    "report.html": Download("Report (HTML)", "The paper's analyses, with figures, as one file.", False, _report),
    "report.json": Download("Report (JSON)", "The same numbers, for R or Python.", False, _report),
    "private.xlsx": Download(
        "IDs and free text (Excel)",
        "Recruiter IDs, codes, closing answers and exclusion reasons.",
        True,
        _private_workbook,
    ),
    "private.json": Download("IDs and free text (JSON)", "The same, for R or Python.", True, _private_json),
}


def write_download(database_url: str, slug: str, data: str, name: str, path: Path) -> None:
    read_study(database_url, slug, lambda connection, study: DOWNLOADS[name].write(connection, study, data, path))
