"""The last report of each study, kept in the data folder so that every worker can show it again at once.

Nothing has to say when a report goes out of date. It is shown only while all that it was made from is unchanged.
"""

import hashlib
import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, func, select

from .. import __version__
from ..engine.run import Status
from ..registry import load_plugins
from ..resources import ROOT
from ..store.database import Database
from ..store.files import folder_for_drafts, put_in_place
from ..store.home import home
from ..store.schema import events, participants, studies, versions
from ..store.studies import NOT_DELETED, Study

_p = participants.c
_ERASED = select(func.count()).where(_p.study_id == studies.c.id, _p.status == Status.WITHDRAWN).scalar_subquery()


def _all_folders() -> Path:
    return home() / "reports"


def _folder(connection: Connection, study_id: int) -> Path | None:
    """Each erasure gives the study a new folder, and a deleted study has none."""
    erased = connection.scalar(select(_ERASED).select_from(studies).where(studies.c.id == study_id, NOT_DELETED))
    return None if erased is None else _all_folders() / f"{study_id}-{erased}"


def _fingerprint(connection: Connection, study: Study, data: str) -> str:
    """Responses and events are only ever added, so their numbers stand for them. A person's `seq` counts the first."""
    plugins = [(plugin.name, plugin.detail, plugin.failure) for plugin in load_plugins()]
    digest = hashlib.sha256(repr((__version__, plugins, study.slug)).encode())
    everyone = _p.study_id == study.id, _p.data == data
    for query in (
        select(versions).where(versions.c.study_id == study.id).order_by(versions.c.id),
        select(participants).where(*everyone).order_by(_p.id),
        select(func.count()).select_from(events.join(participants)).where(*everyone),
    ):
        with connection.execute(query) as result:
            digest.update(repr(result.cursor.fetchall()).encode())
    return digest.hexdigest()


def _code_in_use() -> set[str]:
    """The files of every module that this process has loaded, a plugin's or a library's too, and the templates."""
    modules = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return {str(file) for file in (*modules, *(ROOT / "templates").rglob("*.*")) if file}


def _changed_at(file: str) -> float:
    """An installer may set a file's time of modification back, but it cannot do so with the time of its status."""
    try:
        status = os.stat(file)  # noqa: PTH116 (there are over a thousand, and building a Path costs more)
    except OSError:
        return 0
    return max(status.st_mtime, status.st_ctime)


def kept_report(connection: Connection, study: Study, data: str) -> str | None:
    if not (folder := _folder(connection, study.id)):
        return None
    try:
        kept = json.loads((folder / f"{data}.json").read_bytes())
    except OSError, ValueError:
        return None
    is_same_code = all(_changed_at(file) == changed_at for file, changed_at in kept["code"].items())
    return str(kept["report"]) if is_same_code and kept["from"] == _fingerprint(connection, study, data) else None


class ReportKeeper:
    """Make one in the transaction that reads the report's data, in a new process that then works the report out."""

    def __init__(self, connection: Connection, study: Study, data: str, asked_at: float) -> None:
        self._folder, self._name = _folder(connection, study.id), f"{data}.json"
        self._fingerprint, self._asked_at = _fingerprint(connection, study, data), asked_at

    def keep(self, database: Database, report: str) -> None:
        code = {file: _changed_at(file) for file in _code_in_use()}
        if not self._folder or max(code.values()) >= self._asked_at:  # A file may have changed after it was loaded.
            return
        with suppress(OSError):  # The report is still shown when the disk is full.
            self._folder.mkdir(parents=True, exist_ok=True)
            with folder_for_drafts(self._folder) as drafts:
                kept = {"from": self._fingerprint, "code": code, "report": report}
                (draft := Path(drafts, self._name)).write_text(json.dumps(kept), encoding="utf-8")
                put_in_place(draft, self._folder / self._name)
        drop_erased_reports(database)  # Someone may have been erased while it was worked out.


def drop_erased_reports(database: Database) -> None:
    """Remove the reports that were made before an erasure, and those of deleted studies."""
    if not (folders := list(_all_folders().glob("*-*"))):
        return
    with database.read() as connection:
        current = {_folder(connection, study_id) for study_id in connection.scalars(select(studies.c.id)).all()}
    for folder in set(folders) - current:
        shutil.rmtree(folder, ignore_errors=True)  # Windows keeps a file that is being read, until the next call.
