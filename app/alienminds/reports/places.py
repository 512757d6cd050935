"""Who holds a place in each condition."""

import time

from sqlalchemy import Connection, bindparam, func, select

from ..store.prepared import Prepared
from ..store.schema import participants
from ..store.studies import Study
from ..studies.options import Options
from ..tasks.run import Status

_p = participants.c
_COUNTS = (
    select(_p.condition, func.count())
    .where(_p.study_id == bindparam("study"), _p.data == bindparam("data"), _p.pay_withheld.is_(None))
    .group_by(_p.condition)
)
# Every arrival asks. Counted apart, the many finishers come from the index alone.
_HELD = Prepared(
    _COUNTS.where(_p.status == Status.FINISHED.value).union_all(
        _COUNTS.where(_p.status == Status.ACTIVE.value, _p.last_seen_at >= bindparam("since"))
    )
)


def dropout_time(options: Options) -> float:
    """Those under way who were last seen before this time have dropped out."""
    return time.time() - 60 * options.timeout_minutes


def places_held(connection: Connection, study: Study, data: str) -> dict[str, int]:
    """For each current condition: those finished or under way, less the excluded."""
    held = dict.fromkeys(study.settings.conditions, 0)
    since = dropout_time(study.settings.options)
    for condition, count in _HELD.rows(connection, study=study.id, data=data, since=since):
        if condition in held:
            held[condition] += count
    return held


def participant_counts(connection: Connection, study: Study) -> dict[str, int]:
    """By kind of data."""
    query = select(_p.data, func.count()).where(_p.study_id == study.id).group_by(_p.data)
    return dict(connection.execute(query).all())
