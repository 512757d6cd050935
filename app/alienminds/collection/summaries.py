"""The score and flags of a visit that has ended, kept so that the dashboard need not read every response.

Scoring comes after the commit that ends the visit, and holds no lock. Where it is slow, another process does it.
Until it has succeeded, `points` is null.
"""

import logging
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from ..engine.run import Json
from ..jobs import SCORING_JOBS
from ..reporting.quality import flags
from ..reporting.scores import ENDED, score_of
from ..reporting.visits import Visit, read_visits
from ..store.database import Database, database_of_a_job
from ..store.group_commit import GroupCommit
from ..store.prepared import update_rows
from ..store.schema import events, participants
from ..store.studies import CannotOpen, version_by_id
from ..studies.settings import Condition

MOST_PROBABILITIES = 200_000
"""A visit with more, counting one for each trial and hypothesis, is too slow to score in a web worker."""

_p = participants.c
_EVENT_COUNT = select(func.count()).where(events.c.participant_id == _p.id).scalar_subquery()


class _Summary(NamedTuple):
    row: Json
    events_read: int


def _store(connection: Connection, groups: dict[str, list[_Summary]]) -> dict[str, Exception | None]:
    """Nothing is stored for someone who was erased meanwhile.

    A summary is also dropped if an event arrived after it was made, because that event brings a newer one.
    """
    summaries = [summary for group in groups.values() for summary in group]
    ended = select(_p.id).where(_p.id.in_([summary.row["id"] for summary in summaries]), _p.status.in_(ENDED))
    locked = connection.scalars(ended.order_by(_p.id).with_for_update(key_share=True)).all()
    counts = dict(connection.execute(select(_p.id, _EVENT_COUNT).where(_p.id.in_(locked))).all())
    update_rows(connection, participants, [row for row, read in summaries if counts.get(row["id"]) == read])
    return dict.fromkeys(groups)


_commits = GroupCommit(_store)


def _summaries_of(visits: list[Visit]) -> list[_Summary]:
    summaries = []
    for visit in visits:
        # For a visit that has a score, as after a late event, only the flags are worked out again.
        with suppress(CannotOpen):  # The dashboard says what is missing.
            if performance := score_of(visit):
                row = performance._asdict() | {"id": visit.row.id, "flags": flags(visit, performance) or None}
                summaries.append(_Summary(row, len(visit.events)))
    return summaries


def summarise(database: Database, ids: Collection[int]) -> None:
    """Score those of the participants who have ended. Their answers are already stored, so a failure loses none."""
    with database.read() as connection:
        rows = connection.execute(participants.select().where(_p.id.in_(ids), _p.status.in_(ENDED))).all()
        visits = read_visits(connection, rows)
    if summaries := _summaries_of(visits):
        _commits.write(database, str(min(ids)), summaries)


def _summarise_at(database_url: str, participant: int) -> None:
    with database_of_a_job(database_url) as database:
        summarise(database, [participant])


_queued: set[tuple[str, int]] = set()
_submitter = ThreadPoolExecutor(1)


def _summarise_in_a_job(database_url: str, participant: int) -> None:
    _queued.discard((database_url, participant))
    try:
        SCORING_JOBS.run(partial(_summarise_at, database_url, participant))
    except Exception:
        logging.getLogger(__name__).exception("Participant %s was not scored, and will be tried again", participant)


def summarise_soon(database: Database, participant: int, condition: Condition) -> None:
    """Store a quick summary before returning, but queue a slow one so that it does not hold up a web worker."""
    if condition.scoring_cost() <= MOST_PROBABILITIES:
        summarise(database, [participant])
    elif (database.url, participant) not in _queued:
        _queued.add((database.url, participant))
        _submitter.submit(_summarise_in_a_job, database.url, participant)


def summarise_the_rest(database: Database) -> None:
    """Score the people whom a crash, or a fault in their task, left without a score."""
    conditions = {}
    with database.read() as connection:
        unscored = select(*_p["id", "version_id", "condition"]).where(_p.status.in_(ENDED), _p.points.is_(None))
        for row in connection.execute(unscored).all():
            with suppress(CannotOpen):
                conditions[row.id] = version_by_id(connection, row.version_id).settings.conditions[row.condition]
    for participant, condition in conditions.items():
        summarise_soon(database, participant, condition)
