"""A study as a Psych-DS folder: CSV tables, their description, a codebook, the settings and an R script."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection

from ... import __version__
from ...engine.frames import Frame, Tables, dataframe
from ...engine.record import Column
from ...engine.run import Json
from ...errors import Refusal
from ...folders import made_unless_failing
from ...spreadsheet import as_text_cell
from ...store.files import folder_for_drafts
from ...store.images import study_images
from ...store.studies import Study, versions_of
from ...studies.part_tables import Columns
from .r_script import r_script
from .tables import iso_time, public_columns, settings_of, table_batches


def data_file(slug: str, table: str) -> str:
    return f"data/study-{re.sub('[^a-z0-9]', '', slug)}_table-{table}_data.csv"


def write_folder(connection: Connection, study: Study, data: str, folder: Path, only: Collection[str] = ()) -> None:
    columns = public_columns(connection, study, only)
    about = f"{study.settings.options.title}: {data} data, exported by alienminds {__version__}."
    settings = {
        "study": study.slug,
        "data": data,
        "versions": [
            {"version": v.number, "created_at": iso_time(v.created_at), **v.settings.exported()}
            for v in reversed(versions_of(connection, study.id))
        ],
    }
    files: dict[str, str | bytes] = {"settings.json": _as_json(settings)}
    files |= {f"images/{file}": content for file, content in study_images(connection, study.id).items()}
    people, blocks = data_file(study.slug, "participants"), data_file(study.slug, "blocks")
    if script := r_script(columns, people, blocks, settings_of(connection, study)):
        files["analysis.R"] = script
    write_dataset(folder, study.slug, about, columns, table_batches(connection, study, data, columns), files)


def write_dataset(
    folder: Path, slug: str, about: str, columns: Columns, batches: Iterable[Tables], more: Mapping[str, str | bytes]
) -> None:
    """`more` holds further files, by name. The files replace earlier ones only once all are complete."""
    ours = {folder / data_file(slug, table) for table in columns}
    if others := set(folder.glob("data/study-*_data.csv")) - ours:
        raise Refusal(f"{folder} holds a file of another export ({min(others).name}). Choose another folder.")
    with made_unless_failing(folder / "data"), folder_for_drafts(folder) as name:
        draft = Path(name)
        (draft / "data").mkdir()
        with ExitStack() as files:
            opened = {table: files.enter_context((draft / data_file(slug, table)).open("wb")) for table in columns}
            _write_tables(opened, columns, batches)
        with (draft / "codebook.csv").open("w", encoding="utf-8", newline="") as text:
            csv.writer(text).writerows(codebook(columns))
        for name, content in {"dataset_description.json": _as_json(_description(slug, about, columns)), **more}.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(content.encode() if isinstance(content, str) else content)
        for path in list(draft.rglob("*.*")):
            (folder / path.parent.relative_to(draft)).mkdir(exist_ok=True)
            path.replace(folder / path.relative_to(draft))


def _write_tables(files: Mapping[str, BinaryIO], columns: Columns, batches: Iterable[Tables]) -> None:
    """polars lets other threads run while it writes, so each batch is written while the next is worked out."""

    def write(batch: Tables) -> None:
        for table, file in files.items():
            write_csv(file, batch[table], columns[table])

    for table, file in files.items():
        write_csv(file, {}, columns[table], header=True)
    with ThreadPoolExecutor(1) as writer:
        writing = None
        for batch in batches:
            if writing:
                writing.result()
            writing = writer.submit(write, batch)
        if writing:
            writing.result()


def write_csv(file: BinaryIO, frame: Frame, columns: Sequence[Column], header: bool = False) -> None:
    table = dataframe(frame, columns)
    # An answer to a question can be any text, which a spreadsheet must not run.
    answers = [c.name for c in columns if c.name.startswith("answer_") and c.type == "string"]
    safe = [table[name].map_elements(as_text_cell, table[name].dtype) for name in answers]
    table.with_columns(safe).write_csv(lines := BytesIO(), include_header=header, line_terminator="\r\n")
    file.write(lines.getbuffer())  # Python writes the file, so that a full disk raises the OSError that callers expect.


def _as_json(content: Json) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def codebook(columns: Columns) -> list[tuple[str, ...]]:
    rows = [(table, *column) for table in columns for column in columns[table]]
    return [("table", "column", "type", "meaning"), *rows]


def _description(slug: str, about: str, columns: Columns) -> Json:
    meanings: dict[str, dict[str, None]] = {}
    for _, name, _, meaning in codebook(columns)[1:]:
        meanings.setdefault(name, {})[meaning] = None
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": slug,
        "description": about,
        "variableMeasured": [
            {"@type": "PropertyValue", "name": name, "description": " ".join(texts)} for name, texts in meanings.items()
        ],
    }
