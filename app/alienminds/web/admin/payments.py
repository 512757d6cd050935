"""The ledger, and approval and bonus lists. They hold recruiters' IDs, so they are for admins."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ...collection import payments, sending
from ...collection.audit import log_export
from ...collection.reconciling import confirm_restored_ledger, reconcile, reconcile_bonuses
from ...collection.services import PayingService, paying_service
from ...errors import Conflict, NotFound, Refusal
from ...outside_calls import ServiceFault
from ...reporting.ledger import bonus_cents, ledger, other_rules_in_use, undecided
from ...reporting.payments import KINDS, Route, checked_list, find_list, lists_of, next_list, owed, unchecked_restore
from ...store.database import if_writable
from ...store.studies import Study
from ...studies.recruiters import WITHOUT_A_SERVICE
from ..context import database, study_named
from .access import allow, me
from .shared import flashing_outcome, study_page, update_ledger

routes = Blueprint("payments", __name__, url_prefix="/studies/<slug>/payments")

_NOT_CONNECTED = "The study is not connected to the service. Give an API token under Recruit."


def _services(study: Study) -> dict[str, PayingService]:
    found = {source: paying_service(database(), study, source) for source in study.settings.recruiting.services}
    return {source: service for source, service in found.items() if service}


def _catch_up(service: PayingService, kind: str | None = None) -> None:
    """Paying by hand must go on working, so a service that does not answer only brings a warning."""
    try:
        with if_writable("submissions"):
            (reconcile_bonuses if kind == "bonus" else reconcile)(service)
    except ServiceFault as fault:
        flash(f"{fault} So this page does not know of anything that was lately paid or returned there.", "warning")


@routes.get("")
@allow("admin")
def index(slug: str, error: Refusal | None = None) -> str:
    study = study_named(slug)
    update_ledger(study)
    for service in (services := _services(study)).values():
        _catch_up(service)
    with database().read() as connection:
        entries, lists = ledger(connection, study), lists_of(connection, study)
        payable = [entry for entry in entries if entry.payable]
        return study_page(
            "payments",
            study,
            entries=entries,
            earned=sum(entry.earned for entry in payable),
            earned_at_todays_rule=sum(bonus_cents(entry.points, study.settings.options) for entry in payable),
            can_reprice=other_rules_in_use(connection, study),
            owed=owed(entries),
            undecided=undecided(connection, study),
            unscored=sum(entry.unscored for entry in payable),
            lists=lists,
            outdated={row.id for row in lists if not row.paid_at and checked_list(connection, row, entries).outdated},
            kinds=KINDS,
            connected=services,
            next_list=next_list,
            Route=Route,
            held_back=unchecked_restore(connection, study),
            error=error,
        )


@routes.post("/restored")
def confirm_restored(slug: str) -> ResponseReturnValue:
    try:
        if request.form.get("checked") != "yes":
            raise Refusal("Tick the box once you have checked what was paid.")
        update_ledger(study := study_named(slug))
        for service in _services(study).values():
            reconcile_bonuses(service)
        confirm_restored_ledger(database(), me().name, slug, request.form.get("paid", ""))
    except Refusal as refusal:
        return index(slug, refusal), refusal.status
    flash("Bonuses can be paid again.")
    return redirect(url_for(".index", slug=slug))


@routes.post("/reprice")
def reprice(slug: str) -> ResponseReturnValue:
    with flashing_outcome("Everyone who has started now has today's rule."):
        payments.reprice(database(), me().name, slug, request.form.get("version", 0, type=int))
    return redirect(url_for(".index", slug=slug))


@routes.post("/unfinished")
def pay_group(slug: str) -> ResponseReturnValue:
    with flashing_outcome("They will be on the next lists."):
        payments.pay_group(database(), me().name, slug, request.form["standing"])
    return redirect(url_for(".index", slug=slug))


@routes.post("/unfinished/<id:participant>")
def choose_pay(slug: str, participant: int) -> ResponseReturnValue:
    pay = request.form["pay"] == "yes"
    with flashing_outcome(
        "They will be on the next lists." if pay else "They will be on no new list, unless they finish."
    ):
        payments.choose_pay(database(), me().name, slug, participant, pay)
    return redirect(url_for("admin.participants.show", slug=slug, participant=participant))


@routes.post("")
def make(slug: str) -> ResponseReturnValue:
    study, source, kind = study_named(slug), request.form["source"], request.form["kind"]
    update_ledger(study)
    route = Route.SERVICE if request.form.get("send") else Route.BY_HAND
    if service := paying_service(database(), study, source):
        _catch_up(service, kind)
    with flashing_outcome():
        if route == Route.SERVICE and not service:
            raise Conflict(_NOT_CONNECTED)
        list_id = payments.make_list(database(), me().name, slug, source, kind, request.form.get("listing"), route)
        if service and route == Route.SERVICE:
            with flashing_outcome():
                sending.quote_list(service, list_id)
        return redirect(url_for(".show", slug=slug, list_id=list_id))
    return redirect(url_for(".index", slug=slug))


@routes.get("/<id:list_id>")
@allow("admin")
def show(slug: str, list_id: int) -> str:
    study = study_named(slug)
    update_ledger(study)
    with database().read() as connection:
        row = find_list(connection, study, list_id)
    service = paying_service(database(), study, row.source)
    if service and row.route == Route.BY_HAND and not row.paid_at:  # It may have been pasted since it was made.
        _catch_up(service, row.kind)
    with database().read() as connection:
        found = checked_list(connection, find_list(connection, study, list_id), ledger(connection, study))
        held_back = found.row.kind == "bonus" and unchecked_restore(connection, study)
    log_export(database(), me().name, study.slug, f"{found.row.kind} list {list_id}")
    return study_page(
        "payment_list",
        study,
        checked=found,
        kinds=KINDS,
        Route=Route,
        on_a_service=found.row.source not in WITHOUT_A_SERVICE,
        connected=service,
        held_back=held_back,
    )


def _service_for(study: Study, list_id: int) -> PayingService:
    with database().read() as connection:
        source = find_list(connection, study, list_id).source
    if not (service := paying_service(database(), study, source)):
        raise Conflict(_NOT_CONNECTED)
    return service


@contextmanager
def _list_may_go() -> Iterator[None]:
    """Asking the service can show that everyone on a list has been paid, which removes it."""
    with flashing_outcome():
        try:
            yield
        except NotFound as gone:
            flash(str(gone), "warning")


def _back_to_list(study: Study, list_id: int) -> ResponseReturnValue:
    with suppress(NotFound), database().read() as connection:
        return redirect(url_for(".show", slug=study.slug, list_id=find_list(connection, study, list_id).id))
    return redirect(url_for(".index", slug=study.slug))


@routes.post("/<id:list_id>/total")
def get_total(slug: str, list_id: int) -> ResponseReturnValue:
    study = study_named(slug)
    with _list_may_go():
        sending.check_list(service := _service_for(study, list_id), list_id)
        sending.quote_list(service, list_id)
    return _back_to_list(study, list_id)


@routes.post("/<id:list_id>/send")
def send(slug: str, list_id: int) -> ResponseReturnValue:
    study = study_named(slug)
    update_ledger(study)
    with _list_may_go():
        service = _service_for(study, list_id)
        sending.send_list(service, me().name, list_id, request.form.get("total", type=int))
        flash(f"{service.label} has accepted the list.")
        _catch_up(service)
    return _back_to_list(study, list_id)


@routes.post("/<id:list_id>/check")
def check(slug: str, list_id: int) -> ResponseReturnValue:
    study = study_named(slug)
    with _list_may_go():
        sending.check_list(service := _service_for(study, list_id), list_id)
        flash(f"This is how it stands on {service.label} now.")
    return _back_to_list(study, list_id)


@routes.post("/<id:list_id>/<any(paid, discarded):outcome>")
def settle(slug: str, list_id: int, outcome: str) -> ResponseReturnValue:
    study = study_named(slug)
    with database().read() as connection:
        row = find_list(connection, study, list_id)
    with flashing_outcome(f"The list is marked as {outcome}."):
        if outcome == "discarded" and request.form.get("nobody_paid") != "yes":
            raise Refusal("The list was kept. To discard it, confirm that nobody was paid from it.")
        if outcome == "discarded" and row.sent_at and not row.paid_at:
            sending.discard_sent_list(_service_for(study, list_id), me().name, list_id)
        else:
            payments.settle_list(database(), me().name, slug, list_id, paid=outcome == "paid")
    return redirect(url_for(".index", slug=slug))
