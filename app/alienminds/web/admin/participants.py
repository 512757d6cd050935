"""The participant list, one participant, and the replay of a block."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ...collection import participants
from ...errors import Invalid
from ...reports import roster
from ...reports.overview import standing
from ...reports.payments import bonus_cents
from ...reports.places import dropout_time
from ...reports.quality import flags
from ...reports.tables import visit_rows
from ...reports.visits import Visit, find_visit
from ...store.studies import Study
from ..context import database, study_named
from .access import me
from .shared import chosen_data, page_number, reporting, study_page

routes = Blueprint("participants", __name__, url_prefix="/studies/<slug>/participants")


def _visit(slug: str, participant: int) -> tuple[Study, Visit]:
    study = study_named(slug)
    with database().read() as connection:
        return study, find_visit(connection, study.id, participant)


@routes.get("")
def index(slug: str) -> str:
    study, page = study_named(slug), page_number()
    data, counts = chosen_data(study)
    search, only = request.args.get("q", "")[:200], request.args.get("only", "")
    with database().read() as connection:
        rows, total = roster.roster(connection, study, data, search=search, only=only, page=page, private=me().is_admin)
    dropout_before = dropout_time(study.settings.options)
    return study_page(
        "participants",
        study,
        data=data,
        counts=counts,
        rows=[(row, standing(row.status, row.last_seen_at, dropout_before)) for row in rows],
        total=total,
        page=page,
        more=page * roster.PAGE < total,
        filters=roster.filters(study),
    )


@routes.get("/<id:participant>")
def show(slug: str, participant: int, resume_link: str | None = None) -> str:
    study, visit = _visit(slug, participant)
    row, design = visit.row, visit.design
    performance = design.task.performance(visit.record) if design else None
    tables = visit_rows(visit, ["participants", "blocks"])
    return study_page(
        "participant",
        study,
        visit=visit,
        standing=standing(row.status, row.last_seen_at, dropout_time(study.settings.options)),
        facts=tables["participants"][0],
        blocks=tables["blocks"],
        performance=performance,
        bonus=design and performance and bonus_cents(performance.points, design.options),
        flags=flags(visit, performance) if performance else {},
        resume_link=resume_link,
    )


@routes.get("/<id:participant>/blocks/<id:block>")
def replay(slug: str, participant: int, block: int) -> str:
    study, visit = _visit(slug, participant)
    if not visit.design:
        abort(404, "This participant's data has been erased.")
    task = visit.design.task
    tables = task.replay(visit.record, block)
    if not tables["blocks"]:
        abort(404, "The participant did not reach this block.")
    more = f"b{block + 1}.start" in visit.record.responses
    belief = task.belief(visit.record, block)
    return study_page("replay", study, visit=visit, block=block, more=more, tables=tables, belief=belief)


def _back(slug: str, participant: int) -> ResponseReturnValue:
    return redirect(url_for(".show", slug=slug, participant=participant))


@routes.post("/<id:participant>/exclude")
def exclude(slug: str, participant: int) -> ResponseReturnValue:
    with reporting("Excluded. Their data stays, marked as excluded, and their place is free."):
        if (pay := request.form.get("pay")) not in ("yes", "no"):
            raise Invalid({"pay": "say whether they are still to be paid"})
        reason = request.form.get("reason", "")
        participants.exclude(database(), me().name, study_named(slug).slug, participant, reason, pay == "yes")
    return _back(slug, participant)


@routes.post("/<id:participant>/reinstate")
def reinstate(slug: str, participant: int) -> ResponseReturnValue:
    with reporting("The exclusion is undone."):
        participants.reinstate(database(), me().name, study_named(slug).slug, participant)
    return _back(slug, participant)


@routes.post("/<id:participant>/resume")
def resume(slug: str, participant: int) -> str:
    token = participants.resume_token(database(), me().name, study_named(slug).slug, participant)
    return show(slug, participant, url_for("run.show", token=token, _external=True))


@routes.post("/<id:participant>/erase")
def erase(slug: str, participant: int) -> ResponseReturnValue:
    with reporting("Their data is erased."):
        if request.form.get("number", "").strip() != str(participant):
            raise Invalid({"Nothing was erased": f"type the participant's number, {participant}"})
        participants.erase(database(), me().name, study_named(slug).slug, participant)
    return _back(slug, participant)
