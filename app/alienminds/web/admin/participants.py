"""The participant list, one participant, and the replay of a block."""

from functools import partial

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...collection import participants
from ...errors import Invalid
from ...reporting.dashboard import roster
from ...reporting.dashboard.one_participant import replay_of, results_of
from ...reporting.dashboard.standing import code_shown, standing_of
from ...reporting.exports.answers import asked_questions, public_questions
from ...reporting.exports.tables import visit_facts
from ...reporting.ledger import bonus_cents, bonus_rules, ledger
from ...reporting.visits import Visit, find_visit
from ...store.studies import Study, versions_of
from ...studies.exclusions import rules_of
from ..context import database, study_named
from .access import me
from .shared import chosen_data, flashing_outcome, page_number, read_in_a_job, study_page, update_ledger
from .task_additions import task_of_block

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
    matches = partial(roster.roster, data=data, search=search, only=only, page=page, private=me().is_admin)
    people, total = read_in_a_job(study, matches)
    return study_page(
        "participants",
        study,
        data=data,
        counts=counts,
        people=people,
        total=total,
        page=page,
        more=page * roster.PAGE < total,
        filters=roster.FILTERS,
    )


@routes.get("/<id:participant>")
def show(slug: str, participant: int, resume_link: str | None = None) -> str:
    study, visit = _visit(slug, participant)
    performance, flags, blocks = read_in_a_job(study, partial(results_of, participant=participant))
    pay = _pay(study, visit, performance.points if performance else 0) if me().is_admin else {}
    with database().read() as connection:
        versions = versions_of(connection, study.id)
        standing = standing_of(connection, study, participant)
    return study_page(
        "participant",
        study,
        visit=visit,
        standing=standing,
        code=code_shown(visit.row, study, versions),
        facts=visit_facts(visit, study, performance, flags),
        exclusion_rules=rules_of(study.settings.options),
        blocks=blocks,
        performance=performance,
        flags=flags,
        shown_questions=(asked_questions if me().is_admin else public_questions)(v.settings for v in versions),
        resume_link=resume_link,
        **pay,
    )


def _pay(study: Study, visit: Visit, points: float) -> dict[str, object]:
    """Their entry in the ledger, their rule, and the bonus that it gives for their points so far."""
    if visit.row.data != "real":
        return {}
    update_ledger(study, visit.row.id)
    with database().read() as connection:
        (entry,) = ledger(connection, study, visit.row.id)
        version = bonus_rules(connection, study).get(visit.row.version_id)
    rule = version.settings.options if version else None
    return {"entry": entry, "rule": rule, "bonus_so_far": bonus_cents(points, rule) if rule else 0}


@routes.get("/<id:participant>/blocks/<id:block>")
def replay(slug: str, participant: int, block: int) -> str:
    study, visit = _visit(slug, participant)
    tables, belief, more = read_in_a_job(study, partial(replay_of, participant=participant, block=block))
    task, _ = task_of_block(visit, block)
    shown = {"tables": tables, "belief": belief, "task": task, "terms": task.appearance().terms}
    return render_template(task.replay_template, study=study, visit=visit, block=block, more=more, **shown)


def _back(slug: str, participant: int) -> ResponseReturnValue:
    return redirect(url_for(".show", slug=slug, participant=participant))


@routes.post("/<id:participant>/exclude")
def exclude(slug: str, participant: int) -> ResponseReturnValue:
    with flashing_outcome("Excluded. Their data stays, marked as excluded, and their place is free."):
        if (pay := request.form.get("pay")) not in ("yes", "no"):
            raise Invalid({"pay": "say whether they are still to be paid"})
        reason = request.form.get("reason", "")
        participants.exclude(database(), me().name, study_named(slug).slug, participant, reason, pay == "yes")
    return _back(slug, participant)


@routes.post("/<id:participant>/reinstate")
def reinstate(slug: str, participant: int) -> ResponseReturnValue:
    with flashing_outcome("The exclusion is undone."):
        participants.reinstate(database(), me().name, study_named(slug).slug, participant)
    return _back(slug, participant)


@routes.post("/<id:participant>/resume")
def resume(slug: str, participant: int) -> str:
    token = participants.resume_token(database(), me().name, study_named(slug).slug, participant)
    return show(slug, participant, url_for("run.show", token=token, _external=True))


@routes.post("/<id:participant>/erase")
def erase(slug: str, participant: int) -> ResponseReturnValue:
    with flashing_outcome("Their data is erased."):
        if request.form.get("number", "").strip() != str(participant):
            raise Invalid({"Nothing was erased": f"type the participant's number, {participant}"})
        participants.erase(database(), me().name, study_named(slug).slug, participant)
    return _back(slug, participant)
