"""The automatic backups: when one is due, where it is copied, and how long each is kept."""

import shutil
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import func, select

from ..errors import Refusal
from .backups import back_up
from .database import Database, database_of_a_job
from .files import DOWNLOADING, UNFINISHED, file_lock, folder_for_drafts, put_in_place
from .home import home, second_backup_folder
from .schema import audit_log, studies

EVERY_HOURS = 6
KEPT_DAYS = 14
SPARE_BYTES = 100_000_000
_AUTOMATIC = "auto-*.sqlite3"
_FAILURE_MARK = "backups/.failed"


def backup_folder() -> Path:
    (folder := home() / "backups").mkdir(mode=0o700, exist_ok=True)
    return folder


def automatic_backups() -> list[Path]:
    """Those of both folders. Their names start with the time, so the oldest comes first."""
    folders = filter(None, (second_backup_folder(), backup_folder()))
    return sorted((path for folder in folders for path in folder.glob(_AUTOMATIC)), key=lambda path: path.name)


def backups_lock() -> AbstractContextManager[None]:
    """A running server holds this while it adds, changes or removes automatic backups."""
    return file_lock(backup_folder() / ".lock")


def require_room(folder: Path, needed_bytes: int) -> None:
    """Backups must never fill the disk, because responses need the room more."""
    if shutil.disk_usage(folder).free < needed_bytes + SPARE_BYTES:
        raise Refusal(f"There is too little free space in {folder} for a backup.")


def _hours_old(folder: Path, pattern: str) -> dict[Path, float]:
    return {path: (time.time() - path.stat().st_mtime) / 3600 for path in sorted(folder.glob(pattern))}


def is_due(database: Database) -> bool:
    # A backup from the future shows only that the clock was set back.
    if any(abs(hours) < EVERY_HOURS for hours in _hours_old(backup_folder(), _AUTOMATIC).values()):
        return False
    with database.read() as connection:
        return connection.execute(studies.select().limit(1)).first() is not None


def add_backup(database_url: str, reason: str) -> None:
    with database_of_a_job(database_url) as database:
        if database.path:
            size = database.path.stat().st_size
        else:
            with database.read() as connection:
                size = connection.execute(select(func.pg_database_size(func.current_database()))).scalar_one()
        require_room(backup_folder(), size)
        back_up(database, backup_folder() / f"auto-{datetime.now(UTC):%Y-%m-%dT%H%M%SZ}-{reason}.sqlite3")


def prune(folder: Path, keep_last: bool = False) -> None:
    """Keep all of the last day's backups, then one of each kind a day, and none past `KEPT_DAYS`.

    `keep_last` spares the newest whatever its age, for as long as no new one could be made.
    """
    seen, backups = set(), list(_hours_old(folder, _AUTOMATIC).items())
    for path, hours in backups[:-1] if keep_last else backups:
        day_and_kind = path.name.partition("T")[0], path.name.partition("Z")[2]
        if hours > KEPT_DAYS * 24 or (hours > 24 and day_and_kind in seen):
            path.unlink()
        seen.add(day_and_kind)
    # A killed process can leave a copy of the data half made.
    for where, prefix in ((folder, UNFINISHED), (home(), UNFINISHED), (home(), DOWNLOADING)):
        for path, hours in _hours_old(where, f"{prefix}*").items():
            if hours > 24:
                shutil.rmtree(path)


def _copy_to(second: Path) -> None:
    """The folder is never made here. If a share is not mounted, that would put the copies on this disk."""
    if not second.is_dir():
        raise Refusal(f"The second folder for backups, {second}, is not there.")
    for path in sorted(backup_folder().glob(_AUTOMATIC), reverse=True):
        if not (second / path.name).exists():
            require_room(second, path.stat().st_size)
            with folder_for_drafts(second) as drafts:
                put_in_place(Path(shutil.copy2(path, drafts)), second / path.name)


def keep_backups(database: Database, add: Callable[[], object]) -> None:
    """Prune, call `add` if a backup is due, and give the second folder any that it lacks."""
    with backups_lock():
        due = is_due(database)
        keep_last = due or backup_of_lost_data(database) is not None
        try:
            prune(backup_folder(), keep_last)
            if due:
                add()
            if second := second_backup_folder():  # Last, so that its faults cannot stop the first backup.
                prune(second, keep_last)
                _copy_to(second)
        except Exception:
            (home() / _FAILURE_MARK).touch()
            raise
        (home() / _FAILURE_MARK).unlink(missing_ok=True)


def backups_are_failing() -> bool:
    return (home() / _FAILURE_MARK).exists()


def backup_of_lost_data(database: Database) -> Path | None:
    """The newest backup, if the database is empty. No deliberate deletion empties the log, so that is the test."""
    with database.read() as connection:
        if connection.execute(audit_log.select().limit(1)).first():
            return None
    return next(reversed(automatic_backups()), None)
