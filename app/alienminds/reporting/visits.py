"""Participants with everything that they did, read in batches."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from sqlalchemy import Connection, Row, Text, bindparam, cast, select

from ..engine.record import Record, Response
from ..engine.run import Json
from ..errors import NotFound
from ..store.database import decode_json
from ..store.schema import events, participants, plans, responses
from ..store.studies import Study, Version, version_by_id
from ..studies.settings import Condition

Stored = Row[*tuple[Any, ...]]
Extent = Literal["whole", "report", "questions"]
"""How much of a visit is read: all, all but the steps that are not `in_reports`, or only its answers to questions."""
_ROWS_IN_A_FETCH = 500


def duration(started_at: float, last_seen_at: float) -> float | None:
    """Seconds from consent to the last response. None if the server's clock was set back past the start."""
    return last_seen_at - started_at if last_seen_at >= started_at else None


@dataclass
class Visit:
    """An erased participant has no version, and an empty record."""

    row: Stored
    version: Version | None
    record: Record
    events: list[Stored] = field(default_factory=list)

    @property
    def condition(self) -> Condition | None:
        return self.version.settings.conditions[self.row.condition] if self.version else None

    def details(self, kind: str) -> list[Json]:
        return [event.detail for event in self.events if event.kind == kind]

    @property
    def answers(self) -> Json:
        """Their answers to questionnaires and to the closing questions."""
        return self.condition.answers(self.record) if self.condition else {}


def read_visits(connection: Connection, rows: Sequence[Stored], extent: Extent = "whole") -> list[Visit]:
    ids = [row.id for row in rows]
    stimuli: dict[int, Json] = {
        row.participant_id: row.plan
        for row in connection.execute(
            select(plans).where(plans.c.participant_id.in_([] if extent == "questions" else ids))
        )
    }
    visits = {
        row.id: Visit(
            row,
            version_by_id(connection, row.version_id) if row.version_id else None,
            Record(row.id, stimuli.get(row.id, {})),
        )
        for row in rows
    }
    r = responses.c
    # Answers repeat, so they are fetched as text and each is decoded once.
    query = select(r.participant_id, r.seq, r.step, cast(r.answer, Text), r.rt_ms, r.input)
    if (steps := _only_steps(visits.values(), extent)) is not None:
        # The names go into the SQL itself, as a long design has more than a database takes parameters.
        query = query.where(r.step.in_(bindparam("steps", sorted(steps), literal_execute=True)))
    by_seq, decode = {participant: dict[int, Response]() for participant in visits}, cache(decode_json)
    with connection.execute(query.where(r.participant_id.in_(ids)).order_by(r.participant_id, r.seq)) as result:
        # The driver's plain tuples are quicker to take apart, and a few at a time stay in the processor's cache.
        while found := result.cursor.fetchmany(_ROWS_IN_A_FETCH):
            for participant, seq, step, answer, rt_ms, how in found:
                by_seq[participant][seq] = Response(step, decode(answer), rt_ms, how)
    for participant, own in by_seq.items():
        visits[participant].record.responses = {response.step: response for response in own.values()}
    order = events.c.received_at, events.c.seq, events.c.id
    for event in connection.execute(select(events).where(events.c.participant_id.in_(ids)).order_by(*order)):
        visits[event.participant_id].events.append(event)
        if response := by_seq[event.participant_id].get(event.seq):
            response.presentations += event.kind == "reshown"
            response.focus_losses += event.kind == "left"
            response.instructions_opened += event.kind == "help"
            response.away_ms += event.detail.get("ms", 0)
    return list(visits.values())


def _only_steps(visits: Iterable[Visit], extent: Extent) -> set[str] | None:
    """The names of those that are read, or None if all are."""
    conditions = {id(own): own for visit in visits if extent != "whole" and (own := visit.condition)}.values()
    if extent == "questions":
        return {name for condition in conditions for name in condition.surveys}
    scripts = [condition.script for condition in conditions]
    if all(step.in_reports for script in scripts for step in script.steps):
        return None
    return {name for script in scripts for name in script.position if script[name].in_reports}


def find_visit(connection: Connection, study_id: int, participant: int) -> Visit:
    mine = participants.c.study_id == study_id, participants.c.id == participant
    if visits := read_visits(connection, connection.execute(select(participants).where(*mine)).all()):
        return visits[0]
    raise NotFound(f"This study has no participant {participant}.")


def visit_batches(connection: Connection, study: Study, data: str, size: int, extent: Extent) -> Iterator[list[Visit]]:
    """Every visit of one kind of data, in order of participant."""
    query = (
        select(participants)
        .where(participants.c.study_id == study.id, participants.c.data == data)
        .order_by(participants.c.id)
        .limit(size)
    )
    last = 0
    while rows := connection.execute(query.where(participants.c.id > last)).all():
        yield read_visits(connection, rows, extent)
        last = rows[-1].id
