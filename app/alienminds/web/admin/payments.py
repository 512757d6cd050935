"""Approval and bonus lists. They hold recruiters' IDs, so they are for admins."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ...collection import payments
from ...collection.audit import log_export
from ...reports.payments import KINDS, find_list, list_text, lists_of, owed
from ..context import database, study_named
from .access import allow, me
from .shared import reporting, study_page

routes = Blueprint("payments", __name__, url_prefix="/studies/<slug>/payments")


@routes.get("")
@allow("admin")
def index(slug: str) -> str:
    study = study_named(slug)
    with database().read() as connection:
        own, todays = (owed(connection, study, reprice) for reprice in (False, True))
        lists = lists_of(connection, study)
    due = todays if (reprice := "reprice" in request.args) else own
    return study_page("payments", study, owed=due, lists=lists, kinds=KINDS, reprice=reprice, changed=own != todays)


@routes.post("")
def make(slug: str) -> ResponseReturnValue:
    with reporting():
        source, kind = request.form["source"], request.form["kind"]
        list_id = payments.make_list(database(), me().name, slug, source, kind, "reprice" in request.args)
        return redirect(url_for(".show", slug=slug, list_id=list_id))
    return redirect(url_for(".index", slug=slug))


@routes.get("/<id:list_id>")
@allow("admin")
def show(slug: str, list_id: int) -> str:
    study = study_named(slug)
    with database().read() as connection:
        found = find_list(connection, study, list_id)
        lines = list_text(connection, found)
    log_export(database(), me().name, study.slug, f"{found.kind} list {list_id}")
    return study_page("payment_list", study, list=found, lines=lines, kinds=KINDS)


@routes.post("/<id:list_id>/<any(paid, discarded):outcome>")
def settle(slug: str, list_id: int, outcome: str) -> ResponseReturnValue:
    with reporting(f"The list is marked as {outcome}."):
        payments.settle_list(database(), me().name, slug, list_id, paid=outcome == "paid")
    return redirect(url_for(".index", slug=slug))
