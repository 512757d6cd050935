"""Keep each participant's record in step with their submission on the service."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping

from sqlalchemy import select

from ..engine.run import Status
from ..store.database import Database
from ..store.schema import not_excluded, participants
from ..studies.recruits import Recruit
from ..studies.submissions import REOPENED, Submission, SubmissionStatus
from .audit import log
from .participants import exclusion
from .services import PayingService

_p = participants.c
_NOT_ERASED = _p.status != Status.WITHDRAWN

ByPerson = dict[str, list[Submission]]


class _Following:
    """The latest reading of one study's submissions in this process, which those who waited for it share."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.started_at = -1.0
        self.found: ByPerson = {}


_followings: defaultdict[tuple[str, int, str], _Following] = defaultdict(_Following)


def record_submissions(database: Database, changes: Mapping[int, Submission]) -> None:
    """Store each participant's submission, unless they have been erased meanwhile."""
    if not changes:
        return
    with database.write() as connection:
        for participant, found in sorted(changes.items()):
            values = {"submission_status": found.status.value, "submission": found.id, "listing": found.listing}
            connection.execute(participants.update().where(_p.id == participant, _NOT_ERASED).values(values))


def best_of(submissions: Iterable[Submission], known: str | None = None) -> Submission | None:
    """Someone who returned one listing and took another has two submissions."""
    return min(submissions, key=lambda each: (each.status in REOPENED, each.id != known), default=None)


def follow(service: PayingService) -> ByPerson:
    """Read all the submissions as they are now, and store what has changed. They are given by lower-case ID."""
    asked_at = time.monotonic()
    following = _followings[service.database.url, service.study.id, service.source]
    with following.lock:
        if following.started_at <= asked_at:
            started_at = time.monotonic()
            following.found = _read_and_store(service)
            following.started_at = started_at
        return following.found


def _read_and_store(service: PayingService) -> ByPerson:
    # The people are read first. Someone who arrived later could be missing from the submissions, and yet be real.
    query = select(*_p["id", "recruiter_id", "recruiter_session", "listing", "submission", "submission_status"]).where(
        _p.study_id == service.study.id, _p.data == "real", _p.source == service.source, _NOT_ERASED
    )
    with service.database.read() as connection:
        people = connection.execute(query).all()
    found: ByPerson = {}
    for each in service.submissions():
        found.setdefault(each.person.lower(), []).append(each)
    changes, invented = {}, []
    for row in people:
        latest = best_of(found.get(row.recruiter_id.lower(), ()), row.submission or row.recruiter_session)
        if not latest and row.submission_status == SubmissionStatus.UNCONFIRMED:
            latest = service.submission_of(Recruit(service.source, row.recruiter_id, row.recruiter_session))
            if not latest:
                invented.append(row.id)
        if latest and (latest.id, latest.status) != (row.submission, row.submission_status):
            changes[row.id] = latest
    record_submissions(service.database, changes)
    for participant in invented:
        _exclude_invented(service, participant)
    return found


def _exclude_invented(service: PayingService, participant: int) -> None:
    """An ordinary exclusion frees their slot and withholds their pay, and the researcher can undo it."""
    theirs = participants.update().where(_p.id == participant)
    still_unconfirmed = _p.submission_status == SubmissionStatus.UNCONFIRMED.value
    action, values = exclusion(participant, f"{service.label} has no submission with their ID", pay=False)
    with service.database.write() as connection:
        marked = theirs.where(still_unconfirmed).values(submission_status=SubmissionStatus.UNKNOWN.value)
        excluded = theirs.where(not_excluded()).values(values)
        if connection.execute(marked).rowcount and connection.execute(excluded).rowcount:
            log(connection, f"({service.label})", action, service.study.slug)
