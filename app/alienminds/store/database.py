"""Transactions on SQLite or PostgreSQL."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import from_json
from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from ..errors import Refusal

_POSTGRESQL_LOCK = 0xA11E
_WAIT_SECONDS = 20
# Neither driver begins a transaction: `read` and `write` begin their own.
_SQLITE = {"timeout": _WAIT_SECONDS, "isolation_level": None}
_POSTGRESQL = {"connect_timeout": _WAIT_SECONDS, "autocommit": True}


def _checked(url: str) -> URL:
    if url.startswith("sqlite:///"):  # A path is not escaped as a URL is.
        return URL.create("sqlite", database=url.removeprefix("sqlite:///"))
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        parsed = None
    if not parsed or parsed.get_backend_name() not in ("postgres", "postgresql"):
        raise Refusal("ALIENMINDS_DATABASE_URL must look like postgresql://user:password@host/database.")
    return parsed.set(drivername="postgresql+psycopg")


def decode_json(text: str | bytes) -> Any:
    return from_json(text, cache_strings="keys")  # A plan's strings seldom recur, and caching them doubles the time.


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


class Database:
    def __init__(self, url: str, migrating: bool = False) -> None:
        """`migrating` turns SQLite's foreign keys off: rebuilding a table would delete its children's rows."""
        self.url = url
        address = _checked(url)
        self.is_sqlite = address.get_backend_name() == "sqlite"
        self.path = Path(str(address.database)) if self.is_sqlite else None
        self.engine = create_engine(
            address,
            connect_args=_SQLITE if self.is_sqlite else _POSTGRESQL,
            # Connections past the pool's size would be opened and closed in each burst, which only adds to it.
            pool_size=15,
            max_overflow=0,
            pool_use_lifo=True,
            json_deserializer=decode_json,
            hide_parameters=True,  # Errors reach the log, and parameters hold tokens and IDs.
        )
        self._foreign_keys = not migrating
        self._threads = threading.Lock()
        if self.is_sqlite:
            event.listen(self.engine, "connect", self._prepare_sqlite)
        if self.is_sqlite and migrating:  # The file remembers this.
            with self._turn(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")

    def _prepare_sqlite(self, connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("synchronous=FULL", f"foreign_keys={self._foreign_keys}", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """SQLite's writers wait in line here. Left to itself, it has them sleep and retry, and some starve."""
        if not self.is_sqlite:
            yield
            return
        with self._threads, Path(f"{self.path}-lock").open("ab", buffering=0) as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        # Even a read commits, as psycopg drops its prepared statements on a rollback.
        with self.engine.connect() as connection, connection.begin():
            with driver_cursor(connection) as cursor:
                cursor.execute(begin)
            yield connection

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent view of the database, which blocks no writer."""
        return self._transaction("BEGIN" if self.is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def write(self, alone: bool = False) -> Iterator[Connection]:
        """A transaction that is on disk once the block ends.

        SQLite has one writer at a time. On PostgreSQL, lock the rows that you decide by, or pass `alone`
        to queue behind the others who pass it.
        """
        # On SQLite, a deferred transaction that reads and then writes fails at once if another wrote between.
        with self._turn(), self._transaction("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN") as connection:
            if alone and not self.is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRESQL_LOCK})")
            yield connection

    def flush_log(self) -> None:
        """Empty SQLite's write-ahead log, in which erased rows would linger. A long read can prevent it."""
        if self.is_sqlite:
            with self._turn(), self.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA busy_timeout=50")
                try:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    connection.exec_driver_sql(f"PRAGMA busy_timeout={_WAIT_SECONDS * 1000}")
