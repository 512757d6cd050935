"""Who made each version of a study, and how many people took it."""

import re

from sqlalchemy import Connection, func, or_, select

from ...store.logged import Logged
from ...store.schema import audit_log, participants
from ...store.studies import Study


def makers_of_versions(connection: Connection, study: Study) -> dict[int, str]:
    """By number. The log outlasts a deleted study of the same name, whose entries come first and are overwritten."""
    log = audit_log.c
    made = or_(*(log.action.like(kind.pattern) for kind in (Logged.CREATED, Logged.EDITED, Logged.TOOK_TEXTS)))
    rows = connection.execute(select(log.action, log.who).where(log.study == study.slug, made).order_by(log.id))
    return {int(number[0]) if (number := re.search(r"\d+", action)) else 1: who for action, who in rows}


def people_by_version(connection: Connection, study: Study) -> dict[int, int]:
    """Real participants, by the ID of the version that they started on."""
    p = participants.c
    query = select(p.version_id, func.count()).where(p.study_id == study.id, p.data == "real").group_by(p.version_id)
    return dict(connection.execute(query).all())
