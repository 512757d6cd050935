"""Bring the ledger up to what a service has really paid: by hand, after a lost reply, or since a restored backup."""

import re
import time
from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, select

from ..errors import Invalid
from ..reporting.ledger import ledger, money
from ..reporting.payments import Route, checked_list, lists_of
from ..store.database import Database
from ..store.schema import participants, payment_lists, payments, restores
from ..store.studies import Study, changing_study
from ..typed_numbers import read_number
from .audit import log
from .payments import add_list, mark_paid
from .services import PayingService
from .submissions import follow

MOST_CENTS = 10_000_000

_p, _list = participants.c, payment_lists.c


def reconcile(service: PayingService, also: Sequence[int] = ()) -> None:
    """Follow the submissions, and settle the lists that they show to be paid.

    Bonuses are asked about for the people on lists that were sent, and for the participants in `also`.
    """
    follow(service)
    database, slug, who = service.database, service.study.slug, f"({service.label})"
    with database.read() as connection:
        rows = [row for row in lists_of(connection, service.study) if row.source == service.source and not row.paid_at]
        if not (rows or also):
            return
        entries = {entry.participant: entry for entry in ledger(connection, service.study)}
        unpaid = [checked_list(connection, row, entries.values()) for row in rows]
    sent = [line.participant for each in unpaid if each.row.kind == "bonus" and each.row.sent_at for line in each.lines]
    names = {name: number for number in {*sent, *also} if (name := entries[number].recruiter_id)}
    totals = {names[name]: cents for name, cents in service.bonuses_paid(names).items() if cents} if names else {}
    approved = [
        each.row.id
        for each in unpaid
        if each.row.kind == "approval"
        and (named := [entries[line.participant] for line in each.lines if line.name])
        and all(entry.approved for entry in named)
    ]
    if approved or any(cents > entries[number].paid for number, cents in totals.items()):
        with changing_study(database, slug) as (connection, study):
            for list_id in approved:
                mark_paid(connection, who, study, list_id)
            _count_as_paid(connection, who, study, service.source, totals)


def reconcile_bonuses(service: PayingService) -> None:
    """Ask about everyone from the service whose bonus is due, or is on an unpaid list."""
    with service.database.read() as connection:
        theirs = [each for each in ledger(connection, service.study) if each.source == service.source]
    reconcile(service, [each.participant for each in theirs if each.balance > 0 or each.listed])


def _count_as_paid(connection: Connection, who: str, study: Study, source: str, totals: Mapping[int, int]) -> None:
    """`totals` is all that each participant has had. Only what is new to the ledger counts, so a repeat is safe."""
    entries = ledger(connection, study)
    extra = {each.participant: max(totals.get(each.participant, 0) - each.paid, 0) for each in entries}
    unpaid = [r for r in lists_of(connection, study) if (r.source, r.kind, r.paid_at) == (source, "bonus", None)]
    for row in sorted(unpaid, key=lambda row: (not row.sent_at, row.id)):
        lines = [line for line in checked_list(connection, row, entries).lines if line.name]
        is_paid = bool(lines) and all(extra[line.participant] >= line.cents for line in lines)
        if is_paid:
            mark_paid(connection, who, study, row.id)
        for line in lines:
            covered = min(extra[line.participant], line.cents)
            if is_paid or row.sent_at:  # The service may be part of the way through a list that was sent.
                extra[line.participant] -= covered
            elif covered:
                _reduce(connection, row.id, line.participant, line.cents - covered)
    if found := {participant: cents for participant, cents in extra.items() if cents}:
        list_id = add_list(
            connection, study, found, kind="bonus", source=source, route=Route.FOUND, paid_at=time.time()
        )
        total = money(sum(found.values()))
        log(connection, who, f"Recorded list {list_id} of bonuses that were paid already, {total} in all", study.slug)


def _reduce(connection: Connection, list_id: int, participant: int, cents: int) -> None:
    """The list's quote no longer holds, and a list with nobody left on it goes."""
    change = payments.update().values(cents=cents) if cents else payments.delete()
    connection.execute(change.filter_by(list_id=list_id, participant_id=participant))
    is_left = connection.execute(payments.select().filter_by(list_id=list_id).limit(1)).first()
    statement = payment_lists.update().values(quote=None) if is_left else payment_lists.delete()
    connection.execute(statement.where(_list.id == list_id))


def confirm_restored_ledger(database: Database, who: str, slug: str, typed: str) -> None:
    """`typed` has a line `ID,amount` for each bonus that was ever paid to those whom it names."""
    with changing_study(database, slug) as (connection, study):
        for source, totals in _read_totals(connection, study, typed).items():
            _count_as_paid(connection, who, study, source, totals)
        connection.execute(restores.update().where(restores.c.study_id == study.id).values(checked_at=time.time()))
        log(connection, who, "Checked the restored ledger against what was paid", study.slug)


def _read_totals(connection: Connection, study: Study, typed: str) -> dict[str, dict[int, int]]:
    """By source and participant."""
    query = select(*_p["id", "source", "recruiter_id", "code"]).where(_p.study_id == study.id, _p.data == "real")
    people = {(row.recruiter_id or row.code).lower(): row for row in connection.execute(query) if row.code}
    totals: dict[str, dict[int, int]] = {}
    for number, line in enumerate(typed.splitlines(), 1):
        name, amount, *_ = (*re.split(r"[\s,;]+", line.replace('"', "").strip(" \t,;"), maxsplit=1), "")
        if not name:
            continue
        if not (person := people.get(name.lower())):
            raise Invalid({"paid": f"line {number} starts with no ID or code that this study has"})
        try:
            cents = 100 * read_number(amount.strip("£$€ "))
        except ValueError:
            cents = None
        if cents is None or not 0 <= cents <= MOST_CENTS or cents % 1:
            raise Invalid({"paid": f"line {number} needs an amount such as 4.25 after the ID"})
        theirs = totals.setdefault(person.source, {})
        theirs[person.id] = theirs.get(person.id, 0) + int(cents)
    return totals
