"""Exclude, reinstate and erase participants, and hand out their links."""

from sqlalchemy import Connection, select

from ..engine.run import Json, Status
from ..errors import Conflict, Invalid, NotFound
from ..reporting.kept_reports import drop_erased_reports
from ..reporting.visits import Stored
from ..store.database import Database
from ..store.logged import Logged
from ..store.schema import participants, studies
from ..store.scrubbing import scrub_soon
from .audit import log
from .erasure import erase_participant

MAX_REASON = 1000

_p = participants.c
_FIND = select(_p.id, _p.token, _p.status, studies.c.slug).join(studies).with_for_update(of=participants)


def _find(connection: Connection, slug: str, participant: int) -> Stored:
    row = connection.execute(_FIND.where(studies.c.slug == slug, _p.id == participant)).first()
    if row is None:
        raise NotFound(f"This study has no participant {participant}.")
    if row.status == Status.WITHDRAWN:
        raise Conflict(f"The data of participant {participant} has been erased.")
    return row


def exclude(database: Database, who: str, slug: str, participant: int, reason: str, pay: bool) -> None:
    """Free their slot and mark them in exports. Their data is kept."""
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= MAX_REASON or "\0" in reason:
        raise Invalid({"reason": f"give a reason, in at most {MAX_REASON} characters"})
    _change(database, who, slug, participant, *exclusion(participant, reason, pay))


def exclusion(participant: int, reason: str, pay: bool) -> tuple[str, Json]:
    """What the log says of an exclusion, and what is stored in the participant's row."""
    action = Logged.EXCLUDED.format(participant, "with" if pay else "without")
    return action, {"excluded_reason": reason, "pay_withheld": not pay}


def reinstate(database: Database, who: str, slug: str, participant: int) -> None:
    action = Logged.REINSTATED.format(participant)
    _change(database, who, slug, participant, action, {"excluded_reason": None, "pay_withheld": None})


def _change(database: Database, who: str, slug: str, participant: int, action: str, values: Json) -> None:
    with database.write() as connection:
        row = _find(connection, slug, participant)
        connection.execute(participants.update().where(_p.id == row.id).values(values))
        log(connection, who, action, slug)


def resume_token(database: Database, who: str, slug: str, participant: int) -> str:
    with database.write() as connection:
        row = _find(connection, slug, participant)
        log(connection, who, f"Issued a link for participant {participant} to resume", slug)
    return str(row.token)


def erase(database: Database, who: str, slug: str, participant: int) -> None:
    with database.write() as connection:
        _erase(connection, who, _find(connection, slug, participant))
    _remove_copies(database)


def withdraw(database: Database, token: str) -> None:
    with database.write() as connection:
        row = connection.execute(_FIND.where(_p.token == token)).first()
        if not row or row.status == Status.WITHDRAWN:
            return
        _erase(connection, "(participant)", row)
    _remove_copies(database)


def _erase(connection: Connection, who: str, row: Stored) -> None:
    erase_participant(connection, row.id)
    log(connection, who, Logged.ERASED.format(row.id), row.slug)


def _remove_copies(database: Database) -> None:
    drop_erased_reports(database)
    database.flush_log()
    scrub_soon(database)
