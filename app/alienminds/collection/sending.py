"""Have a service pay a list. The service pays again if it is asked again, so a list is sent at most once.

That it is being sent is committed before the request leaves. Only a certain refusal takes that back.
"""

import time

from sqlalchemy import Connection

from ..errors import Conflict
from ..outside_calls import NotDone
from ..reporting.ledger import ledger, money
from ..reporting.payments import CheckedList, Route, checked_list, find_list, restore_of
from ..store.schema import payment_lists
from ..store.studies import Study, changing_study
from .audit import log
from .payments import mark_paid, require_checked_ledger, settle_list
from .reconciling import reconcile
from .services import PayingService, Payout, Quote

_list = payment_lists.c


def _checked(connection: Connection, study: Study, list_id: int) -> CheckedList:
    return checked_list(connection, find_list(connection, study, list_id), ledger(connection, study))


def check_list(service: PayingService, list_id: int) -> None:
    """Ask the service what the people on this list have had. That can settle the list, shorten it or remove it."""
    with service.database.read() as connection:
        found = _checked(connection, service.study, list_id)
    reconcile(service, [line.participant for line in found.lines if found.row.kind == "bonus"])


def _ready(connection: Connection, service: PayingService, list_id: int) -> tuple[CheckedList, list[Payout]]:
    found = _checked(connection, service.study, list_id)
    if found.row.route != Route.SERVICE:
        raise Conflict("This list was made to be pasted, so the server does not send it.")
    if found.row.sent_at or found.row.paid_at:
        raise Conflict(f"This list has already been {'paid' if found.row.paid_at else 'sent'}, and was not sent again.")
    if found.outdated or not found.payable_lines:
        raise Conflict("This list is out of date, so it was not sent. Discard it, and make a new one.")
    if found.row.kind == "bonus":
        require_checked_ledger(connection, service.study)
        if restore := restore_of(connection, service.study):
            _require_settled(service, restore.restored_at, "the backup was restored")
    return found, [Payout(str(line.submission), line.cents) for line in found.payable_lines]


def _require_settled(service: PayingService, since: float, event: str) -> None:
    if (minutes := service.settling_minutes - int(time.time() - since) // 60) > 0:
        raise Conflict(
            f"A payment can take a while to show on {service.label}, so this waits for {service.settling_minutes} "
            f"minutes after {event}. Try again in {minutes} min."
        )


def _fingerprint(payouts: list[Payout]) -> list[int]:
    """Lines only ever leave a list or get smaller, so these change whenever it does."""
    return [len(payouts), sum(each.cents for each in payouts)]


def quote_list(service: PayingService, list_id: int) -> None:
    """Get the total that the researcher confirms. This pays nobody."""
    with service.database.read() as connection:
        found, payouts = _ready(connection, service, list_id)
    quote = service.quote(found.row.kind, found.row.listing, payouts)._asdict() | {"of": _fingerprint(payouts)}
    with changing_study(service.database, service.study.slug) as (connection, _):
        unsent = payment_lists.update().where(_list.id == list_id, _list.sent_at.is_(None))
        connection.execute(unsent.values(quote=quote))


def send_list(service: PayingService, who: str, list_id: int, confirmed_cents: int | None) -> None:
    """`confirmed_cents` is the total that the researcher was shown. `NoReply` leaves the list as sent, and unpaid."""
    check_list(service, list_id)
    database, this_list = service.database, payment_lists.update().where(_list.id == list_id)
    with changing_study(database, service.study.slug) as (connection, study):
        found, payouts = _ready(connection, service, list_id)
        stored = dict(found.row.quote or {})
        if is_current := stored.pop("of", None) == _fingerprint(payouts) and stored["cents"] == confirmed_cents:
            log(connection, who, f"Sent list {list_id} to {service.label}, for {money(stored['cents'])}", study.slug)
        connection.execute(this_list.values({"sent_at": time.time()} if is_current else {"quote": None}))
    if not is_current:
        raise Conflict("The list has changed since its total was shown, so nothing was sent. Get the total again.")
    try:
        service.pay(found.row.kind, Quote(**stored), payouts)
    except NotDone:
        with changing_study(database, study.slug) as (connection, _):
            connection.execute(this_list.values(sent_at=None, quote=None))
            log(connection, who, f"{service.label} did not take list {list_id}", study.slug)
        raise
    if found.row.kind == "bonus":  # An approval can still fail, so it counts only once the submission shows it.
        with changing_study(database, study.slug) as (connection, study):
            mark_paid(connection, who, study, list_id)


def discard_sent_list(service: PayingService, who: str, list_id: int) -> None:
    """Make its people due again, but only those whom the service has had the time to pay, and has not paid."""
    with service.database.read() as connection:
        found = _checked(connection, service.study, list_id)
    row = found.row
    if row.kind == "bonus" and not row.paid_at:
        _require_settled(service, row.sent_at, "the list was sent")
    check_list(service, list_id)
    settle_list(service.database, who, service.study.slug, list_id, paid=False, sent_at=row.sent_at)
    if row.kind == "bonus":
        reconcile(service, [line.participant for line in found.lines])
