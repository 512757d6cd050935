"""Admission: send back those who have a run, turn some away, and give the rest a condition and stimuli."""

import random
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection, bindparam, select

from ..engine.composed_run import PART_ORDER
from ..engine.run import Json, Status
from ..errors import Conflict, Refusal
from ..reporting.dashboard.bursts import who_gives_way
from ..reporting.quotas import orders_held, slots_held
from ..reporting.replacements import may_have_left, who_is_replaced
from ..reporting.visits import find_visit
from ..store.database import Database
from ..store.group_commit import GroupCommit
from ..store.prepared import Among, Prepared, insert_rows, listed
from ..store.schema import participants, plans
from ..store.studies import Study, Version, find_study, versions_of
from ..studies.options import new_code
from ..studies.recruits import Recruit
from ..studies.submissions import Submission, SubmissionStatus
from .returning import find_earlier_visit, took_related_study
from .yoking import partner_is_coming, someone_to_watch

_p = participants.c
_OWNERS = Prepared(select(_p.id, _p.study_id, _p.token).where(Among(_p.token, bindparam("tokens"))))
_room_until: WeakKeyDictionary[Version, float] = WeakKeyDictionary()

Held = dict[str | tuple[str, str], dict[str, int]]
"""The slots held, as far as this transaction has counted them: by condition for a kind of data, and by order of parts
for a kind of data and a condition."""


class TurnedAway(Conflict):
    """`reason` is the key of a text, so that the participant reads it in the study's own words."""

    def __init__(self, study: Study, reason: str) -> None:
        super().__init__(study.settings.base.text[reason])
        self.reason = reason


def new_token() -> str:
    return secrets.token_urlsafe(18)


@dataclass(frozen=True)
class Arrival:
    token: str = field(default_factory=new_token)
    """It is made with the consent page, so that a repeated request enrols only one person."""
    data: str = "real"
    recruit: Recruit = field(default_factory=Recruit)
    remembered: dict[int, list[str]] = field(default_factory=dict)
    """The tokens that this browser holds, by study, with the latest last."""
    version: int | None = None
    """The version whose consent form the person read."""
    condition: str | None = None
    seed: int | None = None
    submission: Submission | None = None


def own_run(connection: Connection, study: Study, arrival: Arrival) -> str | None:
    """The token of the run that this person has, if any. Someone who cannot prove that it is theirs is turned away."""
    if not (earlier := find_earlier_visit(connection, study, arrival.recruit, arrival.remembered.get(study.id, []))):
        return None
    if not earlier.proved:
        raise TurnedAway(study, "under_way" if earlier.status == Status.ACTIVE else "already_finished")
    return earlier.token


def screen(connection: Connection, study: Study, arrival: Arrival) -> str | None:
    """Give the token of someone who has been here before, or None if they may start. Nothing is written."""
    # Anyone can start a rehearsal without a signed link, so it is refused whenever a real person would be.
    if arrival.data != "real" and not arrival.recruit.is_rehearsal:
        return None
    if token := own_run(connection, study, arrival):
        return token
    if _may_return(study, arrival):
        return None
    if study.state != "open":
        raise TurnedAway(study, "not_open")
    if not study.settings.recruiting.admits(arrival.recruit.source):
        raise TurnedAway(study, "way_closed")
    if took_related_study(connection, study, arrival.recruit, arrival.remembered):
        raise TurnedAway(study, "took_part")
    return None


def require_a_slot(connection: Connection, study: Study, arrival: Arrival) -> None:
    """Spare people the consent form when there is no room, unless they may be coming back.

    Enrolment counts again, so a count that found room is trusted for one second, which saves work in a rush.
    """
    if arrival.data != "real" or _may_return(study, arrival) or time.monotonic() < _room_until.get(study.version, 0):
        return
    if all(condition.options.quota is not None for condition in study.settings.conditions.values()):
        try:
            _emptiest(connection, study, arrival, {})
        except TurnedAway:
            if not (who_gives_way(connection, study, arrival.recruit.source) or _replaced(connection, study, arrival)):
                raise
        _room_until[study.version] = time.monotonic() + 1


def is_full(connection: Connection, study: Study, arrival: Arrival) -> bool:
    try:
        return not _emptiest(connection, study, arrival, {})
    except TurnedAway:
        return True


def _replaced(connection: Connection, study: Study, arrival: Arrival, lock: bool = False) -> list[int]:
    """Whose slot a newcomer to a full study takes. They are told to wait while it is too early to say."""
    if arrival.submission and arrival.submission.id:  # Their service has just said who has left.
        return []
    if not (candidates := may_have_left(connection, study, arrival.recruit.source, lock)):
        return []
    if not (replaced := who_is_replaced(connection, study, candidates)):
        raise TurnedAway(study, "not_yet")
    return replaced


def _may_return(study: Study, arrival: Arrival) -> bool:
    """Whether they have a run to go back to shows only once they type their ID."""
    return arrival.recruit.needs_id and study.id in arrival.remembered


def _emptiest(connection: Connection, study: Study, arrival: Arrival, held: Held) -> list[str]:
    """The conditions that are least full: by share of the quota if all have one, and else by count."""
    conditions, is_real = study.settings.conditions, arrival.data == "real"
    quotas = {name: condition.options.quota for name, condition in conditions.items() if condition.options.quota != 0}
    if not quotas and not is_real:
        quotas = dict.fromkeys(conditions)
    if len(conditions) == 1 and None in quotas.values():
        return list(conditions)
    if arrival.data not in held:
        held[arrival.data] = slots_held(connection, study, arrival.data)
    taken, by_share = held[arrival.data], all(quotas.values())
    fill = {
        name: taken[name] / quota if quota and by_share else taken[name]
        for name, quota in quotas.items()
        if not is_real or quota is None or taken[name] < quota
    }
    yoked = [name for name in fill if is_real and conditions[name].watches]
    waiting = [name for name in yoked if someone_to_watch(connection, study, arrival.data, name) is None]
    fill = {name: value for name, value in fill.items() if name not in waiting}
    if not fill:
        raise TurnedAway(study, "not_yet" if any(partner_is_coming(connection, study, n) for n in waiting) else "full")
    least = min(fill.values())
    return [name for name, value in fill.items() if value == least]


def _emptiest_orders(connection: Connection, study: Study, data: str, condition: str, held: Held) -> list[str]:
    """Of the balanced orders of parts, those that the fewest people hold. A dropout's order is given out again."""
    if not (orders := study.settings.conditions[condition].balanced_orders):
        return []
    if (data, condition) not in held:
        held[data, condition] = orders_held(connection, study, data, condition)
    taken = held[data, condition]
    least = min(taken[order] for order in orders)
    return [order for order in orders if taken[order] == least]


def _with_room(connection: Connection, study: Study, arrival: Arrival, held: Held) -> list[str]:
    """Find the emptiest conditions. If there is no room, people in a burst lose their slots, or those who left."""
    while True:
        try:
            return _emptiest(connection, study, arrival, held)
        except TurnedAway:
            if absent := who_gives_way(connection, study, arrival.recruit.source, lock=True):
                change = participants.update().where(_p.id == absent).values(over_quota=True)
            elif replaced := _replaced(connection, study, arrival, lock=True):
                status = SubmissionStatus.REPLACED.value
                change = participants.update().where(_p.id.in_(replaced)).values(submission_status=status)
            else:
                raise
        connection.execute(change)
        held.clear()


def enrol(database: Database, slug: str, arrival: Arrival) -> str:
    """Give the token of the person's run, which is created unless they already have one."""
    return _arrivals.write(database, arrival.token, (slug, arrival))


def enrol_all(connection: Connection, slug: str, arrivals: Iterable[Arrival]) -> list[str]:
    """Enrol bots in the caller's transaction."""
    return _arrivals.write_all(connection, {arrival.token: (slug, arrival) for arrival in arrivals})


def _enrol_group(connection: Connection, arrivals: dict[str, tuple[str, Arrival]]) -> dict[str, str | Exception]:
    results: dict[str, str | Exception] = {}
    for slug in sorted({slug for slug, _ in arrivals.values()}):  # Every transaction takes its locks in one order.
        theirs = {token: arrival for token, (wanted, arrival) in arrivals.items() if wanted == slug}
        try:
            study = find_study(connection, slug, lock=True)
        except Refusal as refusal:
            results |= dict.fromkeys(theirs, refusal)
        else:
            results |= _enrol_in(connection, study, theirs)
    return results


_arrivals = GroupCommit(_enrol_group)


def _enrol_in(connection: Connection, study: Study, arrivals: dict[str, Arrival]) -> dict[str, str | Exception]:
    """Other arrivals wait for the study's lock, so the whole group shares its look-ups and its count of slots."""
    results: dict[str, str | Exception] = {
        known.token: known.token if known.study_id == study.id else Refusal("This token belongs to another study.")
        for known in _OWNERS.rows(connection, tokens=listed(arrivals))
    }
    held: Held = {}
    stimuli: dict[str, Json] = {}
    for token, arrival in arrivals.items():
        if token in results:
            continue
        try:
            if not (earlier := screen(connection, study, arrival)):
                stimuli[token] = _add_newcomer(connection, study, arrival, held)
            results[token] = earlier or token
        except Refusal as refusal:
            results[token] = refusal
    added = _OWNERS.rows(connection, tokens=listed(stimuli)) if stimuli else []
    insert_rows(connection, plans, [{"participant_id": row.id, "plan": stimuli[row.token]} for row in added])
    return results


def _add_newcomer(connection: Connection, study: Study, arrival: Arrival, held: Held) -> Json:
    """Give their stimuli, for the caller to store. Any refusal comes before their row is written."""
    if arrival.version not in (None, study.version.number):
        read = [v.settings.options.consent for v in versions_of(connection, study.id) if v.number == arrival.version]
        if read != [study.settings.options.consent]:
            raise TurnedAway(study, "consent_changed")
    if arrival.condition not in (None, *study.settings.conditions):
        raise Refusal(f"The study no longer has the condition {arrival.condition!r}.")
    condition_name = arrival.condition or random.choice(_with_room(connection, study, arrival, held))
    if arrival.data in held:
        held[arrival.data][condition_name] += 1

    condition, recruit, now = study.settings.conditions[condition_name], arrival.recruit, time.time()
    watched = (
        someone_to_watch(connection, study, arrival.data, condition_name, lock=True) if condition.watches else None
    )
    rng = np.random.default_rng(arrival.seed)
    if watched:
        earlier = find_visit(connection, study.id, watched)
        assert earlier.condition  # They are locked against erasure.
        stimuli = condition.yoked_stimuli(earlier.condition, earlier.record, rng)
    else:
        stimuli = condition.draw_stimuli(rng, _emptiest_orders(connection, study, arrival.data, condition_name, held))
    run = condition.start(stimuli)
    if (arrival.data, condition_name) in held:
        held[arrival.data, condition_name][run.notes[PART_ORDER]] += 1
    row = {
        "study_id": study.id,
        "version_id": study.version.id,
        "token": arrival.token,
        "data": arrival.data,
        "source": recruit.source if arrival.data == "real" or recruit.id else arrival.data,
        "identity": recruit.identity if arrival.data == "real" else None,
        "recruiter_id": recruit.id,
        "recruiter_session": recruit.session,
        "recruiter_details": recruit.details or None,
        "condition": condition_name,
        "code": new_code(),
        "status": Status.ACTIVE,
        "step": run.step,
        "seq": 0,
        "notes": run.notes,
        "started_at": now,
        "last_seen_at": now,
        "yoked_to": watched,
    }
    if found := arrival.submission:
        row |= {"listing": found.listing, "submission": found.id, "submission_status": found.status.value}
    insert_rows(connection, participants, [row])
    return stimuli
