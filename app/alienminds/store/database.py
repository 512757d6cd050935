"""Transactions on SQLite or PostgreSQL."""

import logging
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic_core import from_json
from sqlalchemy import URL, Connection, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..errors import Refusal
from .faults import StorageFault, is_storage_fault
from .files import file_lock
from .sqlite_files import SqliteFiles, connect

_POSTGRESQL_LOCK = 0xA11E
_WAIT_SECONDS = 20
_POSTGRESQL = {
    "connect_timeout": _WAIT_SECONDS,
    "autocommit": True,  # `read` and `write` begin their own transactions.
    "keepalives_idle": 60,  # Firewalls drop silent connections without telling either end.
}


def _checked(url: str) -> URL:
    if url.startswith("sqlite:///"):  # A path is not escaped as a URL is.
        return URL.create("sqlite", database=url.removeprefix("sqlite:///"))
    try:
        parsed = make_url(url)
    except ArgumentError, ValueError:
        parsed = None
    if not parsed or parsed.get_backend_name() not in ("postgres", "postgresql"):
        raise Refusal("ALIENMINDS_DATABASE_URL must look like postgresql://user:password@host/database.")
    return parsed.set(drivername="postgresql+psycopg")


def _prepare_only_in_own_session(connection: Any, _: object) -> None:
    """psycopg prepares the statements that it runs often, which spares PostgreSQL planning each save.

    A pooler such as PgBouncer may give each transaction another session, which lacks them. Since it has no one process
    to name when a client connects, it makes up a number.
    """
    if connection.execute("SELECT pg_backend_pid()").fetchone()[0] != connection.info.backend_pid:
        connection.prepare_threshold = None


def decode_json(text: str | bytes) -> Any:
    return from_json(text, cache_strings="keys")  # Caching the values too would double the time for stimuli.


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


@contextmanager
def driver_cursor(connection: Connection) -> Iterator[Any]:
    """The driver's own cursor, in the connection's transaction. Its errors are raised as SQLAlchemy's."""
    dialect, pooled = connection.dialect, connection.connection
    try:
        yield pooled.cursor()
    except dialect.loaded_dbapi.Error as error:
        if dialect.is_disconnect(error, pooled, None):
            connection.invalidate(error)
            connection.engine.dispose()  # The pool's other connections are lost too.
        raise DBAPIError.instance(None, None, error, dialect.loaded_dbapi.Error, dialect=dialect) from error


def _send(connection: Connection, statement: str) -> None:
    with driver_cursor(connection) as cursor:
        cursor.execute(statement)


def insert_one(connection: Connection, table: Table, row: Mapping[str, Any]) -> int:
    """Give the new row's id. It does not use RETURNING, which SQLite has only since 3.35."""
    key = connection.execute(table.insert(), row).inserted_primary_key
    assert key
    return int(key[0])


@contextmanager
def if_writable(what: str) -> Iterator[None]:
    """Let a write that only keeps a record fail, so that a full disk does not stop those who rescue the data."""
    try:
        yield
    except Exception as error:
        if not is_storage_fault(error):
            raise
        logging.getLogger(__name__).warning("Could not record this (%s): %s", what, getattr(error, "orig", error))


class Database:
    def __init__(self, url: str, migrating: bool = False) -> None:
        """`migrating` creates a missing SQLite file, and turns its foreign keys off.

        With them on, rebuilding a table would delete its children's rows.
        """
        self.url = url
        address = _checked(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        self.path = Path(str(address.database)) if self.is_sqlite else None
        self.files = SqliteFiles(self.path) if self.path else None
        driver: dict[str, Any] = {"connect_args": _POSTGRESQL}
        self.engine = create_engine(
            address,
            **({"creator": self._connect_sqlite} if self.is_sqlite else driver),
            # Connections past the pool's size would be opened and closed in each burst, which only adds to it.
            pool_size=15,
            max_overflow=0,
            pool_use_lifo=True,
            json_deserializer=decode_json,
            hide_parameters=True,  # Errors reach the log, and parameters hold tokens and IDs.
        )
        self._foreign_keys = not migrating
        self._threads = threading.Lock()
        if files := self.files:
            event.listen(self.engine, "close", lambda connection, _: files.closed(connection))
        else:
            event.listen(self.engine, "connect", _prepare_only_in_own_session)
        if files and migrating:
            with self._write_lock():
                files.take_into_use(_WAIT_SECONDS)

    def _connect_sqlite(self) -> sqlite3.Connection:
        assert self.files
        connection = self._open_sqlite(self.files)
        # On macOS, only fullfsync has the disk empty its own cache.
        for pragma in ("synchronous=FULL", "fullfsync=ON", f"foreign_keys={self._foreign_keys}", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("PRAGMA schema_version")  # The first read opens the log.
        self.files.opened(connection)
        return connection

    def _open_sqlite(self, files: SqliteFiles) -> sqlite3.Connection:
        return connect(files.path, "mode=rw", _WAIT_SECONDS)

    @contextmanager
    def _write_lock(self) -> Iterator[None]:
        """Writers queue here, because SQLite would make them sleep and retry, and some would then never get in."""
        if not self.files:
            yield
            return
        with self._threads, file_lock(self.files.lock):
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self.engine.connect() as connection:
            try:
                _send(connection, begin)
            except DBAPIError:
                # This finds a connection that was dropped while idle, without the round trip of a ping before it.
                if not connection.invalidated:
                    raise
                _send(connection, begin)
            with connection.begin():
                yield connection

    def require_in_place(self) -> None:
        if not self.files:
            return
        try:
            self.files.require_in_place()
        except StorageFault:
            if self.files.has_lost_only_its_log():
                # What was acknowledged before is in the deleted log, which open connections can still read.
                with suppress(DBAPIError, OSError):
                    self.flush_log()
            raise

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent view of the database, which blocks no writer."""
        self.require_in_place()
        return self._transaction("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def write(self, alone: bool = False) -> Iterator[Connection]:
        """A transaction that is on disk once the block ends.

        SQLite has one writer at a time. On PostgreSQL, lock the rows that you decide by, or pass `alone`
        to queue behind the others who pass it.
        """
        self.require_in_place()
        # On SQLite, a deferred transaction that reads and then writes fails at once if another wrote between.
        with self._write_lock(), self._transaction("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN") as connection:
            if alone and not self.is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRESQL_LOCK})")
            if self.files:
                with driver_cursor(connection) as cursor:
                    self.files.count_generation(cursor)
            yield connection
        self.require_in_place()

    def flush_log(self) -> None:
        """Empty SQLite's write-ahead log, in which erased rows would linger. A long read can prevent it."""
        if self.files:
            with self._write_lock(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout=50")
                try:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout={_WAIT_SECONDS * 1000}")
            self.files.is_same_database()  # This notes the generation that the file has now reached.


@contextmanager
def database_of_a_job(url: str) -> Iterator[Database]:
    """A job runs in another process, so it opens the database itself."""
    database = Database(url)
    try:
        yield database
    finally:
        database.engine.dispose()


class FrozenDatabase(Database):
    """An SQLite file with an empty log, on a disk that is full or read-only.

    SQLite cannot make the log's index there, so it reads the file without one, and without locks.
    """

    def _open_sqlite(self, files: SqliteFiles) -> sqlite3.Connection:
        return connect(files.path, "mode=ro&immutable=1")

    @contextmanager
    def read(self) -> Iterator[Connection]:
        assert self.path
        changed_at = self.path.stat().st_mtime_ns
        with super().read() as connection:
            yield connection
        if self.path.stat().st_mtime_ns != changed_at:
            raise StorageFault("The database was written to while it was being read. Try again.")

    def _write_lock(self) -> AbstractContextManager[None]:  # type: ignore[override]
        raise StorageFault("The database's disk is full or read-only.")
