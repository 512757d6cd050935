"""Store a participant's responses, and tell them where they stand."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from ..engine.run import Json, Run, Status
from ..errors import Conflict, NotFound, Refusal
from ..reporting.endings import exit_shown, outcome_of
from ..reporting.quotas import dropout_time, slot_is_gone
from ..reporting.scores import ENDED
from ..store.database import Database
from ..store.group_commit import GroupCommit
from ..store.prepared import Among, Prepared, insert_rows, listed, update_rows
from ..store.schema import participants, plans, responses, studies
from ..store.studies import LATEST_VERSION_ID, NOT_DELETED, version_by_id
from ..studies.settings import Condition, Settings
from ..studies.submissions import REOPENED, SubmissionStatus
from .messages import Submitted
from .summaries import summarise, summarise_soon

_LONGEST_GUESSED_SECONDS = 600

_p = participants.c
_SEATS = (
    select(
        *_p["id", "study_id", "version_id", "data", "source", "condition", "status", "step", "seq", "notes"],
        *_p["token", "code", "recruiter_id", "started_at", "last_seen_at", "points", "submission_status"],
        studies.c.slug,
        studies.c.state,
        select(plans.c.plan).where(plans.c.participant_id == _p.id).label("plan"),
        LATEST_VERSION_ID,
    )
    .select_from(participants.join(studies))
    .where(Among(_p.token, bindparam("tokens")), NOT_DELETED)
)
_FIND = Prepared(_SEATS)
_LOCK = Prepared(_SEATS.order_by(_p.id).with_for_update(of=participants, key_share=True))


class NoSuchRun(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no run at this link. Check that you copied all of it.")


@dataclass
class Seat:
    """A participant's run. `study` is today's settings, which govern quotas and the way back to a recruiter."""

    row: Any
    study: Settings
    condition: Condition
    run: Run

    def state(self, holds: int = 0) -> Json:
        """What the browser may know. Send it only once the run's last change is committed."""
        if not (outcome := outcome_of(self.run.status, self.row.data, self.row.state)):
            return {"next": self.run.seq, "steps": self.run.ahead(holds)}
        way = exit_shown(self.row, outcome, self.study.recruiting)
        end = {"outcome": outcome, "code": way.code, "url": way.url, "advice": way.advice}
        return {"next": self.run.seq, "steps": [], "end": end}


def seats_by_token(connection: Connection, tokens: Iterable[str], lock: bool) -> dict[str, Seat]:
    seats = {}
    printable = listed(token for token in tokens if token.isprintable())
    for row in (_LOCK if lock else _FIND).rows(connection, tokens=printable):
        study = version_by_id(connection, row.latest_version_id).settings
        if row.status == Status.WITHDRAWN:
            condition, run = study.base, Run(study.base.script, {}, "", status=Status.WITHDRAWN)
        else:
            condition = version_by_id(connection, row.version_id).settings.conditions[row.condition]
            run = condition.resume(row.plan, row.step, row.seq, row.notes, Status(row.status))
        seats[row.token] = Seat(row, study, condition, run)
    return seats


def find_seats(connection: Connection, tokens: Sequence[str], lock: bool = False) -> list[Seat]:
    seats = seats_by_token(connection, tokens, lock)
    if not all(token in seats for token in tokens):
        raise NoSuchRun()
    return [seats[token] for token in tokens]


def find_seat(database: Database, token: str) -> Seat:
    with database.read() as connection:
        return find_seats(connection, [token])[0]


def save(database: Database, token: str, submitted: Sequence[Submitted]) -> Seat:
    """Store all of the responses or none. A repeat of a stored one succeeds, and changes nothing."""
    if not submitted:
        return find_seat(database, token)
    seat = _saves.write(database, token, submitted)
    if seat.run.status in ENDED and seat.row.points is None:
        summarise_soon(database, seat.row.id, seat.condition)
    return seat


def save_visits(database: Database, batches: Mapping[str, Sequence[Submitted]]) -> None:
    """Save bots' whole visits, by token. They fill a commit by themselves, so they skip the queue."""
    with database.write() as connection:
        seats = _saves.write_all(connection, dict(batches))
    summarise(database, [seat.row.id for seat in seats])


def _save_group(connection: Connection, batches: dict[str, Sequence[Submitted]]) -> dict[str, Seat | Exception]:
    """Each participant's batch is checked before anything is written, so a refusal spoils no other."""
    seats = seats_by_token(connection, batches, lock=True)
    results: dict[str, Seat | Exception] = {token: seats.get(token) or NoSuchRun() for token in batches}
    rows, moved, ended = [], [], []
    for token, seat in seats.items():
        try:
            answered = _advance(connection, seat, batches[token])
        except Refusal as refusal:
            results[token] = refusal
            continue
        if answered:
            now = _time_of_save(seat, answered)
            rows += [response | {"participant_id": seat.row.id, "received_at": now} for response in answered]
            run, key = seat.run, {"id": seat.row.id}
            moved.append(key | {"step": run.step, "seq": run.seq, "notes": run.notes, "last_seen_at": now})
            if run.status != seat.row.status:  # SQLite would rewrite the column's index even for the same value.
                ended.append(key | {"status": run.status})
            if seat.row.data == "real" and _comes_back(seat):
                gone = slot_is_gone(connection, seat.study, seat.row.slug, seat.row.condition)
                # This is written at once, so that the next person in this commit counts the slot as held.
                returned = moved[-1] | {"status": run.status, "over_quota": gone}
                if seat.row.submission_status == SubmissionStatus.REPLACED:
                    returned["submission_status"] = None
                update_rows(connection, participants, [returned])
    insert_rows(connection, responses, rows)
    update_rows(connection, participants, moved)
    update_rows(connection, participants, ended)
    return results


_saves = GroupCommit(_save_group)


def _comes_back(seat: Seat) -> bool:
    """Whether they had no slot. Someone whom their service has let go gets none back, and is marked as they finish."""
    status = seat.row.submission_status
    if status in REOPENED:
        return status == SubmissionStatus.REPLACED or seat.run.status == Status.FINISHED
    return bool(seat.row.last_seen_at < dropout_time(seat.study.options))


def _time_of_save(seat: Seat, answered: list[Json]) -> float:
    """A visit's times never go backwards. While the clock is behind them, response times say how long has passed."""
    now, last = time.time(), float(seat.row.last_seen_at)
    if now >= last:
        return now
    return last + min(sum(response["rt_ms"] or 0 for response in answered) / 1000, _LONGEST_GUESSED_SECONDS)


def _advance(connection: Connection, seat: Seat, submitted: Sequence[Submitted]) -> list[Json]:
    """Move the run on in memory, and give the responses that are new."""
    run, stored, answered = seat.run, seat.run.seq, []
    for response in submitted:
        if response.seq < stored:
            _require_repeat(connection, seat, response)
        elif run.status != Status.ACTIVE or (response.seq, response.step) != (run.seq, run.step):
            raise Conflict(f"Response {response.seq} does not answer the step that this run is at.")
        else:
            try:
                answered.append(vars(response) | {"answer": run.answer(response.answer)})
            except Refusal as error:
                raise Refusal(f"Response {response.seq} ({run.step}) was refused. {error}") from None
    return answered


def _require_repeat(connection: Connection, seat: Seat, response: Submitted) -> None:
    r = responses.c
    query = select(r.step, r.rt_ms, r.answer).where(r.participant_id == seat.row.id, r.seq == response.seq)
    step, rt_ms, answer = connection.execute(query).one()
    if (step, rt_ms) != (response.step, response.rt_ms) or answer != seat.run.script[step].check(response.answer):
        raise Conflict(f"Response {response.seq} is already stored, and cannot be changed.")
