"""The log of who exported, changed or deleted what. It never holds a recruiter's ID."""

import time

from sqlalchemy import Connection

from ..store.database import Database, if_writable
from ..store.logged import Logged
from ..store.schema import audit_log

COMMAND_LINE = "(command line)"


def log(connection: Connection, who: str, action: str, study: str | None = None) -> None:
    connection.execute(audit_log.insert().values(at=time.time(), who=who, action=action, study=study))


def log_alone(database: Database, who: str, action: str, study: str | None = None) -> None:
    """Log an action that changes nothing else, and so has no transaction to join."""
    with if_writable(action), database.write() as connection:
        log(connection, who, action, study)


def log_export(database: Database, who: str, study: str, what: str) -> None:
    log_alone(database, who, Logged.EXPORTED.format(what), study)
