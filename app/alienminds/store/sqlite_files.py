"""The files of an SQLite database, and whether they are still the ones that this process has open.

SQLite goes on committing to a file that was deleted or replaced, and all of that is gone after a restart.
Only SQLite may open the files: closing any other descriptor of one would release the process's locks on it.
"""

import mmap
import os
import secrets
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from .faults import StorageFault

FULL_BYTES = 1_000_000
"""A disk with less room than this counts as full."""
_GENERATION = "application_id"
"""The second of the two numbers in the header that SQLite leaves to its users. The first holds the mark."""


class _FileId(NamedTuple):
    device: int
    inode: int


def _file_id(status: os.stat_result) -> _FileId:
    return _FileId(status.st_dev, status.st_ino)


def _status(path: str | Path) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116 (every transaction comes here, and building a Path costs more)
    except FileNotFoundError, NotADirectoryError:
        return None


def connect(path: Path, options: str, timeout: float = 0) -> sqlite3.Connection:
    """A connection that begins no transaction by itself. `options` are those of an SQLite URI."""
    address = f"{path.absolute().as_uri()}?{options}"
    return sqlite3.connect(address, timeout=timeout, isolation_level=None, check_same_thread=False, uri=True)


def give_mark(path: Path, backup: bool) -> None:
    """Give a database file a number of its own, so that it is noticed if it is copied over another.

    A backup's number is negative, and that of a file in use is positive.
    """
    number = 1 + secrets.randbelow(2**30)
    with closing(connect(path, "mode=rw")) as connection:
        connection.execute(f"PRAGMA user_version={-number if backup else number}")


class SqliteFiles:
    def __init__(self, path: Path) -> None:
        self.path, self.lock = path, Path(f"{path}-lock")
        # SQLite keeps its log, and the log's index, beside the file that a symbolic link leads to.
        self._log, self._index = f"{path.resolve()}-wal", f"{path.resolve()}-shm"
        self._seen: os.stat_result | None = None
        self._mark = 0
        # Forked workers share this, so one that was idle learns what the others have seen.
        self._generation = memoryview(mmap.mmap(-1, 8)).cast("q")
        self._companions: dict[object, list[_FileId | None]] = {}

    def _companion_ids(self) -> list[_FileId | None]:
        return [status and _file_id(status) for status in map(_status, (self._log, self._index))]

    def opened(self, connection: object) -> None:
        """The log and its index must stay the same files for as long as any connection is open."""
        self._companions[connection] = self._companion_ids()

    def closed(self, connection: object) -> None:
        self._companions.pop(connection, None)

    def _from_header(self, pragma: str) -> int:
        """A number from the file itself, whatever its log says."""
        with closing(connect(self.path, "mode=ro&immutable=1")) as connection:
            # This lets SQLite read a file that is shorter than its header says, as it is during a checkpoint.
            connection.execute("PRAGMA writable_schema=ON")
            return int(connection.execute(f"PRAGMA {pragma}").fetchone()[0])

    def _read_mark(self, pragma: str = "user_version") -> int:
        """A file that has no mark, or cannot be read, gives 0."""
        try:
            return self._from_header(pragma)
        except sqlite3.DatabaseError:
            return 0

    def count_generation(self, cursor: sqlite3.Cursor) -> None:
        """Call this in each transaction that writes.

        The log then holds a higher number than the file, so each checkpoint raises the file's, and an earlier copy of
        the file has a lower one. This writes once for each checkpoint.
        """
        if cursor.execute(f"PRAGMA {_GENERATION}").fetchone()[0] <= (in_file := self._generation[0]):
            cursor.execute(f"PRAGMA {_GENERATION}={in_file + 1}")

    def take_into_use(self, timeout: float) -> None:
        """Make the file, for its owner alone, if there is none. Call this while holding the writers' lock."""
        if is_new := not self.path.exists():
            self.path.touch(mode=0o600)
        if is_new or self._read_mark() < 0:
            give_mark(self.path, backup=False)
        with closing(connect(self.path, "mode=rw", timeout)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")  # The file remembers this.

    def is_same_database(self) -> bool:
        """Copying over a file keeps its inode, so this also checks the mark, the size and the generation."""
        seen, now = self._seen, _status(self.path)
        if now is None or (seen and (_file_id(now) != _file_id(seen) or now.st_size < seen.st_size)):
            return False
        if seen is None:
            self._mark = self._read_mark()
        if seen is None or now.st_mtime_ns != seen.st_mtime_ns:
            highest, generation = self._generation[0], self._read_mark(_GENERATION)
            if self._read_mark() != self._mark or generation < highest:
                return False
            self._generation[0] = generation
        self._seen = now
        return True

    def require_in_place(self) -> None:
        expected = next(iter(self._companions.copy().values()), None)
        if not self.is_same_database() or expected not in (None, self._companion_ids()):
            raise StorageFault("The database's files were deleted or replaced while in use. Restart the server.")

    def has_lost_only_its_log(self) -> bool:
        return self.is_same_database() and bool(self._companions) and _status(self._log) is None

    def has_empty_log(self) -> bool:
        status = _status(self._log)
        return not (status and status.st_size)

    def is_cut_short(self) -> bool:
        """SQLite notices missing pages, but reads the missing part of a page as zeros."""
        return self.path.stat().st_size % self._from_header("page_size") != 0

    def require_sound(self) -> None:
        """Refuse the damage that SQLite would not notice, or would make worse by opening the file."""
        if not self.path.exists():
            return
        # A checkpoint that ran out of room also leaves part of a page, but then the log holds all of it.
        if self.is_cut_short() and self.has_empty_log():
            raise StorageFault(f"The database {self.path} is damaged: it is cut short. Restore a backup.")
        if self._read_mark() < 0 and not self.has_empty_log():
            raise StorageFault(
                f"The database {self.path} was replaced by a backup, but {self._log} belongs to the earlier file. "
                "With the server stopped, put that file back, or move the log away."
            )

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.path).free

    def why_unwritable(self) -> str | None:
        needed = [path for path in (self.path, self._log, self._index) if _status(path)]
        if not all(os.access(path, os.W_OK) for path in (self.path.resolve().parent, *needed)):
            return "The database is read-only."
        return "The database's disk is full." if self.free_bytes() < FULL_BYTES else None
