"""Store a participant's responses, and tell them where they stand."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, select

from ..errors import Conflict, NotFound, Refusal, TooMany
from ..reports.places import dropout_time, places_held
from ..reports.quality import flags
from ..reports.visits import read_visits
from ..store.database import Database
from ..store.prepared import Among, Prepared, insert_rows, listed, update_rows
from ..store.schema import events, participants, plans, responses, studies
from ..store.studies import LATEST_VERSION_ID, find_study, version_by_id
from ..store.together import SharedCommits
from ..studies.recruiters import exit_for
from ..studies.settings import Design, Settings
from ..tasks.run import Json, Run, Status
from .messages import Event, Submitted

MAX_EVENTS = 2000
_NO_RUN = "There is no run at this link. Check that you copied all of it."

_p = participants.c
_SEATS = (
    select(
        *_p["id", "study_id", "version_id", "data", "source", "condition", "status", "step", "seq", "notes"],
        *_p["token", "code", "recruiter_id", "last_seen_at"],
        studies.c.slug,
        studies.c.state,
        select(plans.c.plan).where(plans.c.participant_id == _p.id).label("plan"),
        LATEST_VERSION_ID,
    )
    .select_from(participants.join(studies))
    .where(Among(_p.token, bindparam("tokens")))
)
_FIND = Prepared(_SEATS)
_LOCK = Prepared(_SEATS.order_by(_p.id).with_for_update(of=participants, key_share=True))


@dataclass
class Seat:
    """A participant's run. `study` is today's settings, which govern places and the way back to a recruiter."""

    row: Any
    study: Settings
    design: Design
    run: Run

    def state(self, holds: int = 0) -> Json:
        """What the browser may know. Send it only once the run's last change is committed."""
        row, status = self.row, self.run.status
        if status == Status.ACTIVE and not (row.state == "closed" and row.data == "real"):
            return {"next": self.run.seq, "steps": self.run.ahead(holds)}
        end: Json = {"outcome": "closed", "code": row.code} if status == Status.ACTIVE else {"outcome": status}
        if status in (Status.FINISHED, Status.SCREENED_OUT):
            way = exit_for(row.source, row.recruiter_id, status, self.study.options)
            end |= {"code": way.code or (row.code if status == Status.FINISHED else None), "url": way.url}
        return {"next": self.run.seq, "steps": [], "end": end}


def _seats(connection: Connection, tokens: Iterable[str], lock: bool) -> dict[str, Seat]:
    seats = {}
    printable = listed(token for token in tokens if token.isprintable())
    for row in (_LOCK if lock else _FIND).rows(connection, tokens=printable):
        study = version_by_id(connection, row.latest_version_id).settings
        if row.status == Status.WITHDRAWN:
            design, run = study.base, Run(study.base.script, {}, "", status=Status.WITHDRAWN)
        else:
            design = version_by_id(connection, row.version_id).settings.conditions[row.condition]
            run = Run(design.script, row.plan, row.step, row.seq, row.notes, Status(row.status))
        seats[row.token] = Seat(row, study, design, run)
    return seats


def find_seats(connection: Connection, tokens: Sequence[str], lock: bool = False) -> list[Seat]:
    seats = _seats(connection, tokens, lock)
    if not all(token in seats for token in tokens):
        raise NotFound(_NO_RUN)
    return [seats[token] for token in tokens]


def find_seat(database: Database, token: str) -> Seat:
    with database.read() as connection:
        return find_seats(connection, [token])[0]


def save(database: Database, token: str, submitted: Sequence[Submitted]) -> Seat:
    """Store all of the responses or none. A repeat of a stored one succeeds, and changes nothing."""
    return _saves.write(database, token, submitted) if submitted else find_seat(database, token)


def save_all(connection: Connection, batches: Mapping[str, Sequence[Submitted]]) -> None:
    """As `save`, for bots' whole visits by token, in the caller's transaction."""
    _saves.write_all(connection, dict(batches))


def _save_together(connection: Connection, batches: dict[str, Sequence[Submitted]]) -> dict[str, Seat | Exception]:
    """Each participant's batch is checked before anything is written, so a refusal spoils no other."""
    seats, now = _seats(connection, batches, lock=True), time.time()
    results: dict[str, Seat | Exception] = {token: seats.get(token) or NotFound(_NO_RUN) for token in batches}
    rows, moved = [], []
    for token, seat in seats.items():
        try:
            answered = _advance(connection, seat, batches[token])
        except Refusal as refusal:
            results[token] = refusal
            continue
        if answered:
            rows += [response | {"participant_id": seat.row.id, "received_at": now} for response in answered]
            moved.append(seat)
            if seat.row.data == "real" and seat.row.last_seen_at < dropout_time(seat.study.options):
                place = {"id": seat.row.id, "over_quota": _place_is_gone(connection, seat), "last_seen_at": now}
                update_rows(connection, participants, [place])
    insert_rows(connection, responses, rows)
    update_rows(connection, participants, [_position(seat) | {"last_seen_at": now} for seat in moved])
    _summarise(connection, moved)
    return results


_saves = SharedCommits(_save_together)


def _position(seat: Seat) -> Json:
    run = seat.run
    return {"id": seat.row.id, "step": run.step, "seq": run.seq, "notes": run.notes}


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


def _place_is_gone(connection: Connection, seat: Seat) -> bool:
    design = seat.study.conditions.get(seat.row.condition)
    if not (design and design.options.quota):
        return False
    study = find_study(connection, seat.row.slug, lock=True)
    return places_held(connection, study, "real").get(seat.row.condition, 0) >= design.options.quota


def _summarise(connection: Connection, seats: Iterable[Seat]) -> None:
    """Once a visit has ended, keep its outcome, score and flags for the dashboard and the bonus."""
    ended = {seat.row.id: seat for seat in seats if seat.run.status in (Status.FINISHED, Status.SCREENED_OUT)}
    if not ended:
        return
    summaries = []
    for visit in read_visits(connection, connection.execute(participants.select().where(_p.id.in_(ended))).all()):
        seat = ended[visit.row.id]
        performance = seat.design.task.performance(visit.record)
        outcome = {"id": seat.row.id, "status": seat.run.status, "flags": flags(visit, performance) or None}
        summaries.append(performance._asdict() | outcome)
    update_rows(connection, participants, summaries)


def log_events(database: Database, token: str, given: Sequence[Event]) -> None:
    """Store each event once. They travel apart from responses, so that they can never hold one up."""
    with database.write() as connection:
        (seat,) = find_seats(connection, [token], lock=True)
        known = set(connection.scalars(select(events.c.id).where(events.c.participant_id == seat.row.id)))
        new = {event.id: event for event in given if event.id not in known}
        if not new or seat.run.status == Status.WITHDRAWN:
            return
        if len(known) + len(new) > MAX_EVENTS:
            raise TooMany(f"A participant can log at most {MAX_EVENTS} events.")
        common = {"participant_id": seat.row.id, "received_at": time.time()}
        connection.execute(events.insert(), [event.model_dump(exclude_none=True) | common for event in new.values()])
        _summarise(connection, [seat])
