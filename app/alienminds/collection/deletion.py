"""Delete a study. One commit hides it, and small ones then remove its rows, so that other studies can still save."""

import time
from collections.abc import Collection

from sqlalchemy import Connection, func, select

from ..errors import Conflict, Refusal
from ..reporting.kept_reports import drop_erased_reports
from ..store.database import Database
from ..store.logged import Logged
from ..store.schema import participants, studies
from ..store.studies import DELETED, all_studies, changing_study
from .audit import log

ROWS_IN_A_COMMIT = 4000
_ROWS_BESIDE_RESPONSES = 20
"""About what a participant's own row, stimuli and events cost, counted in responses."""

_p = participants.c


def delete_study(database: Database, who: str, slug: str, typed_name: str) -> None:
    with changing_study(database, slug, alone=True) as (connection, study):
        if typed_name.strip() != study.slug:
            raise Refusal(f"Nothing was deleted. To delete the study, type its name: {study.slug}")
        for other in all_studies(connection, broken=True):
            # Reading every study's settings would be slow, so the stored list is looked at first.
            if study.slug in other.version.stored["exclude_studies"] and not other.fault:
                raise Conflict(f"{other.slug} refuses this study's participants. Change that setting first.")
        # No real name has a space, so this frees the study's name at once.
        gone = {"state": DELETED, "slug": f"{DELETED} {study.id}"}
        connection.execute(studies.update().where(studies.c.id == study.id).values(gone))
        log(connection, who, Logged.DELETED, study.slug)
    drop_erased_reports(database)
    finish_deletions(database)


def delete_unplayed_bots(database: Database, ids: Collection[int]) -> None:
    """Those of these simulated participants who have given no response."""
    with database.write() as connection:
        unplayed = _p.id.in_(ids), _p.data == "simulated", func.coalesce(_p.seq, 0) == 0
        connection.execute(participants.delete().where(*unplayed))


def finish_deletions(database: Database) -> None:
    """A running server also calls this, to finish what a crash or a restart interrupted."""
    with database.read() as connection:
        deleted = connection.scalars(select(studies.c.id).where(studies.c.state == DELETED)).all()
    for study_id in deleted:
        more = True
        while more:
            with database.write(alone=True) as connection:
                started = time.monotonic()
                more = _delete_some(connection, study_id)
            time.sleep(time.monotonic() - started)  # The lock is not fair, so leave it free for half of the time.
        database.flush_log()


def _delete_some(connection: Connection, study_id: int) -> bool:
    """Whether any of the study is left."""
    query = select(_p.id, func.coalesce(_p.seq, 0)).where(_p.study_id == study_id)
    chosen, rows = [], 0
    for participant, responses in connection.execute(query.limit(ROWS_IN_A_COMMIT // _ROWS_BESIDE_RESPONSES)).all():
        if rows < ROWS_IN_A_COMMIT:
            chosen.append(participant)
            rows += responses + _ROWS_BESIDE_RESPONSES
    if chosen:
        connection.execute(participants.delete().where(_p.id.in_(chosen)))
    else:
        connection.execute(studies.delete().where(studies.c.id == study_id))
    return bool(chosen)
