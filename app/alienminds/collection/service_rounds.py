"""The background work of recruiters' services. Every worker looks for it, and the first to claim a round does it."""

import logging
import time

from sqlalchemy import Connection, exists, or_, select

from ..errors import Refusal
from ..reporting.quotas import dropout_time
from ..store.database import Database
from ..store.schema import participants, payment_lists, service_rounds, service_tokens, studies, versions
from ..store.studies import LATEST_VERSION_ID, NOT_DELETED, Study, changing_study, load_study
from ..studies.recruiters import RECRUITERS
from ..studies.submissions import SubmissionStatus
from .reconciling import reconcile
from .services import PayingService, Service, service_of

ROUND_SECONDS = 20
RETRY_SECONDS = 60
WATCHED_HOURS = 24
"""For this long after a list was sent, the service is asked whether it has been paid."""

_p, _list, _round = participants.c, payment_lists.c, service_rounds.c


class Rounds:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._sources: dict[int, list[str]] = {}
        """By version, the services that its settings use. Reading a whole study to find that out would be slow."""

    def run(self, closed_too: bool = True) -> None:
        """A fault in one study does not hold up the others."""
        for slug, source in self._candidates(closed_too):
            try:
                study = load_study(self._database, slug)
                if not study.fault and (service := service_of(self._database, study, source)):
                    _run_round(service)
            except Exception:
                logging.getLogger(__name__).exception("The work for %s in %s will be tried again.", source, slug)

    def _candidates(self, closed_too: bool) -> list[tuple[str, str]]:
        query = select(studies.c.id, studies.c.slug, LATEST_VERSION_ID).where(NOT_DELETED, studies.c.state != "draft")
        if not closed_too:
            query = query.where(studies.c.state != "closed")
        with self._database.read() as connection:
            connected = {*map(tuple, connection.execute(select(service_tokens.c.study_id, service_tokens.c.source)))}
            return [
                (slug, source)
                for study_id, slug, version_id in connection.execute(query).all()
                for source in self._sources_of(connection, version_id)
                if (study_id, source) in connected or not RECRUITERS[source].needs_token
            ]

    def _sources_of(self, connection: Connection, version_id: int) -> list[str]:
        if version_id not in self._sources:
            stored = connection.execute(select(versions.c.settings).where(versions.c.id == version_id)).scalar_one()
            self._sources[version_id] = [
                name
                for name, kind in RECRUITERS.items()
                if kind.model_construct(
                    **{key: stored[key] for key in kind.model_fields if key in stored}
                ).uses_service()
            ]
        return self._sources[version_id]


def last_fault(connection: Connection, study: Study, source: str) -> str | None:
    """Why the latest round failed, if it did."""
    fault: str | None = connection.scalar(select(_round.fault).filter_by(study_id=study.id, source=source))
    return fault


def _run_round(service: Service) -> None:
    key = {"study_id": service.study.id, "source": service.source}
    with service.database.read() as connection:
        due_at = connection.scalar(select(_round.due_at).filter_by(**key))
        # A time far ahead shows only that the clock was set back.
        if not service.is_connected or 0 < (due_at or 0) - time.time() <= RETRY_SECONDS:
            return
        fault_before = last_fault(connection, service.study, service.source)
        follows = isinstance(service, PayingService) and _has_news(connection, service)
    is_needed = follows or service.has_work()
    if not (is_needed or fault_before) or not _claim(service, key, due_at):
        return
    outcome: dict[str, object] = {"fault": None}
    try:
        if follows and isinstance(service, PayingService):
            reconcile(service)
        if is_needed:  # Otherwise the round only clears a fault that no longer matters.
            service.work()
    except Refusal as refusal:
        outcome = {"fault": str(refusal), "due_at": time.time() + RETRY_SECONDS}
    if fault_before or outcome["fault"]:
        with service.database.write() as connection:
            connection.execute(service_rounds.update().filter_by(**key).values(outcome))


def _has_news(connection: Connection, service: Service) -> bool:
    """Submissions are followed while people take part, are unconfirmed, or are on a list that was lately sent."""
    study = service.study
    unconfirmed = _p.submission_status == SubmissionStatus.UNCONFIRMED.value
    people = exists().where(
        _p.study_id == study.id,
        _p.data == "real",
        _p.source == service.source,
        or_(unconfirmed, _p.last_seen_at >= dropout_time(study.settings.options)),
    )
    sent = exists().where(
        _list.study_id == study.id,
        _list.source == service.source,
        _list.paid_at.is_(None),
        _list.sent_at > time.time() - 3600 * WATCHED_HOURS,
    )
    return bool(connection.scalar(select(or_(people, sent))))


def _claim(service: Service, key: dict[str, object], due_at: float | None) -> bool:
    with changing_study(service.database, service.study.slug) as (connection, _):
        if connection.scalar(select(_round.due_at).filter_by(**key)) != due_at:
            return False
        change = service_rounds.insert().values(key) if due_at is None else service_rounds.update().filter_by(**key)
        connection.execute(change.values(due_at=time.time() + ROUND_SECONDS))
    return True
