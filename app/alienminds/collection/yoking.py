"""Whom a yoked participant watches: the earliest finisher who is not yet watched."""

from sqlalchemy import Connection, and_, or_, select

from ..reports.places import dropout_time
from ..store.schema import participants
from ..store.studies import Study, versions_of
from ..tasks.run import Status


def someone_to_watch(connection: Connection, study: Study, data: str, condition: str, lock: bool = False) -> int | None:
    """They must have had settings that give the same trials. A watcher who loses their place frees them again."""
    task, p, watcher = study.settings.conditions[condition].task, participants.c, participants.alias().c
    sources = {v.id: v.settings.conditions.get(task.watches) for v in versions_of(connection, study.id)}
    fitting = [
        id_ for id_, design in sources.items() if design and not (design.task.watches or task.differences(design.task))
    ]
    under_way = and_(watcher.status == Status.ACTIVE, watcher.last_seen_at >= dropout_time(study.settings.options))
    watched = select(watcher.id).where(
        watcher.yoked_to == p.id,
        watcher.condition == condition,
        watcher.pay_withheld.is_(None),
        or_(watcher.status == Status.FINISHED, under_way),
    )
    query = select(p.id).where(
        p.study_id == study.id,
        p.data == data,
        p.status == Status.FINISHED,
        p.condition == task.watches,
        p.pay_withheld.is_(None),
        p.version_id.in_(fitting),
        ~watched.exists(),
    )
    if lock:  # Keeps them from being erased before their trials are copied.
        query = query.with_for_update(read=True, of=participants)
    found: int | None = connection.scalar(query.order_by(p.id).limit(1))
    return found
