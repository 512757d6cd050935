"""Changes to the ledger. Each holds the study's lock, and a list reserves its amounts as it is made.

So no two lists can hold the same payment, and a list never holds more than the ledger allowed when it was made.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import call

from sqlalchemy import Connection, bindparam, select

from ..engine.run import Status
from ..errors import Conflict
from ..reporting.dashboard.one_participant import points_of
from ..reporting.ledger import bonus_cents, bonus_rules, ledger, money, not_entered, undecided
from ..reporting.payments import Route, find_list, next_list, owed, unchecked_restore
from ..reporting.visits import Stored
from ..store.database import Database, insert_one
from ..store.schema import earnings, not_excluded, participants, pay_grants, payment_lists, payments, repricings
from ..store.studies import Study, changing_study, find_study, read_study
from .audit import log

Scoring = Callable[[], float | None]

_PEOPLE_IN_A_COMMIT = 500

_p = participants.c


def enter_earnings(
    database: Database, slug: str, participant: int | None = None, run: Callable[[Scoring], float | None] = call
) -> None:
    """Bring the ledger up to date with the responses, for everyone or for one person.

    This comes before each use of the ledger, so that saves never wait for it, and a crash cannot leave anyone out.
    Those who did not finish are scored on what they answered. That can be slow, so `run` may do it elsewhere.
    """
    with database.read() as connection:
        rows = not_entered(connection, find_study(connection, slug), participant)
    scored = [(row, row.points) for row in rows if row.points is not None]
    for start in range(0, len(scored), _PEOPLE_IN_A_COMMIT):
        _enter(database, slug, scored[start : start + _PEOPLE_IN_A_COMMIT])
    for row in rows:
        if row.points is None:
            points = run(partial(read_study, database.url, slug, partial(points_of, participant=row.id)))
            if points is not None:
                _enter(database, slug, [(row, points)])


def _enter(database: Database, slug: str, scored: Sequence[tuple[Stored, float]]) -> None:
    with changing_study(database, slug) as (connection, study):
        rules = bonus_rules(connection, study)
        not_erased = select(_p.id).where(_p.id.in_([row.id for row, _ in scored]), _p.status != Status.WITHDRAWN)
        present = set(connection.scalars(not_erased.with_for_update(read=True, key_share=True)))
        entries = [
            {
                "participant_id": row.id,
                "seq": row.seq,
                "points": points,
                "cents": bonus_cents(points, rules[row.version_id].settings.options),
            }
            for row, points in scored
            if row.id in present
        ]
        if entries:
            connection.execute(earnings.delete().where(earnings.c.participant_id.in_(present)))
            connection.execute(earnings.insert(), entries)


def reprice(database: Database, who: str, slug: str, version: int) -> None:
    """Give today's rule to everyone who has started. `version` is the one that the researcher was shown."""
    with changing_study(database, slug) as (connection, study):
        if study.version.number != version:
            raise Conflict("The study's settings have just changed, so nothing was repriced. Check the rule again.")
        connection.execute(repricings.delete().where(repricings.c.version_id == study.version.id))
        connection.execute(repricings.insert().values(version_id=study.version.id))
        entered = select(earnings.c.participant_id, earnings.c.points).join(participants).where(_p.study_id == study.id)
        prices = [
            {"who": participant, "cents": bonus_cents(points, study.settings.options)}
            for participant, points in connection.execute(entered)
        ]
        if prices:
            connection.execute(earnings.update().where(earnings.c.participant_id == bindparam("who")), prices)
        log(connection, who, f"Gave the bonus rule of version {version} to everyone", study.slug)


def choose_pay(database: Database, who: str, slug: str, participant: int, pay: bool) -> None:
    """Decide whether someone who did not finish is paid for what they did."""
    with changing_study(database, slug) as (connection, study):
        theirs = select(_p.status).where(_p.id == participant, _p.study_id == study.id, _p.data == "real")
        status = connection.scalar(theirs.where(not_excluded()).with_for_update(read=True, key_share=True))
        if status not in (Status.ACTIVE, Status.SCREENED_OUT):
            raise Conflict("This choice is for real participants who have not finished, and are not excluded.")
        connection.execute(pay_grants.delete().where(pay_grants.c.participant_id == participant))
        if pay:
            connection.execute(pay_grants.insert().values(participant_id=participant))
        log(connection, who, f"Chose {'to' if pay else 'not to'} pay participant {participant}", study.slug)


def pay_group(database: Database, who: str, slug: str, standing: str) -> None:
    """Choose to pay all who have this standing now, and are not excluded."""
    with changing_study(database, slug) as (connection, study):
        if people := undecided(connection, study).get(standing):
            connection.execute(pay_grants.insert(), [{"participant_id": participant} for participant in people])
            log(connection, who, f"Chose to pay the {len(people)} who were {standing}", study.slug)


def require_checked_ledger(connection: Connection, study: Study) -> None:
    if unchecked_restore(connection, study):
        raise Conflict("This study was restored from a backup. First say under Payments which bonuses were paid since.")


def add_list(connection: Connection, study: Study, cents: Mapping[int, int], **columns: object) -> int:
    """`cents` is by participant. The caller holds the study's lock."""
    list_id = insert_one(connection, payment_lists, {"study_id": study.id, "created_at": time.time(), **columns})
    lines = [{"list_id": list_id, "participant_id": participant, "cents": each} for participant, each in cents.items()]
    connection.execute(payments.insert(), lines)
    return list_id


def make_list(
    database: Database,
    who: str,
    slug: str,
    source: str,
    kind: str,
    listing: str | None = None,
    route: Route = Route.BY_HAND,
) -> int:
    """With no `listing`, the list is for the first in which anyone is due."""
    enter_earnings(database, slug)
    with changing_study(database, slug) as (connection, study):
        if kind == "bonus":
            require_checked_ledger(connection, study)
        groups = owed(ledger(connection, study))
        group = next((each for each in groups if each[:2] == (source, kind) and listing in (None, each.listing)), None)
        if not (group and (due := next_list(group, groups[group], route))):
            raise Conflict("Everyone who is due this payment is already on a list, or has been paid.")
        cents = {line.participant: line.cents for line in due}
        list_id = add_list(connection, study, cents, kind=kind, source=source, listing=group.listing, route=route)
        total = f", {money(sum(cents.values()))} in all" if kind == "bonus" else ""
        log(connection, who, f"Made {kind} list {list_id} ({source}, {len(due)} listed{total})", study.slug)
    return list_id


def mark_paid(connection: Connection, who: str, study: Study, list_id: int) -> None:
    unpaid = payment_lists.update().where(payment_lists.c.id == list_id, payment_lists.c.paid_at.is_(None))
    if connection.execute(unpaid.values(paid_at=time.time())).rowcount:
        log(connection, who, f"Marked list {list_id} as paid", study.slug)


def settle_list(
    database: Database, who: str, slug: str, list_id: int, paid: bool, sent_at: float | None = None
) -> None:
    """Mark a list as paid for good, or else discard it, which makes its people due again.

    To discard a list that was sent, the caller must have asked the service about it, and gives the time of sending.
    """
    with changing_study(database, slug) as (connection, study):
        row = find_list(connection, study, list_id)
        if paid:
            mark_paid(connection, who, study, list_id)
            return
        if row.paid_at:
            raise Conflict("This list is marked as paid, so it cannot be discarded.")
        if row.sent_at != sent_at:
            raise Conflict("This list was sent, so it can be discarded only when its service can be asked about it.")
        connection.execute(payment_lists.delete().where(payment_lists.c.id == list_id))
        log(connection, who, f"Discarded list {list_id}", study.slug)
