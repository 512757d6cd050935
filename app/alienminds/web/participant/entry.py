"""The study's link, up to consent. Only the POST creates anyone."""

import hashlib
from contextlib import suppress
from dataclasses import asdict, replace
from urllib.parse import urlencode

from flask import Blueprint, g, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.routing import PathConverter

from ...collection.confirming import confirmed
from ...collection.enrol import Arrival, TurnedAway, enrol, own_run, require_a_slot, screen
from ...collection.messages import Consent
from ...collection.runs import find_seat
from ...collection.signed_links import SignedLink
from ...collection.standard_texts import record_texts
from ...engine.run import Status
from ...errors import Forbidden, NotFound, Refusal
from ...simulation.direct import jump
from ...store.studies import Study
from ...studies.links import Link, without_ending
from ...studies.recruits import PLAIN_ID, Recruit, is_plain_id, recruit_from, typed_id
from ..context import database, secret, study_named
from ..images import markdown_with_images
from .cookies import pending_cookie, remember_run, remembered_runs, runs_in_browser
from .leaving import notice_for, words
from .shared import json_body, page

routes = Blueprint("entry", __name__, url_prefix="/s")

_LATEST_RUN = "latest_run"
_LOOK_AGAIN_SECONDS = 30


class _DamagedPath(PathConverter):
    """Unlike a plain path, it can hold a line break."""

    regex = r"[^/][\s\S]*?"


routes.record_once(lambda state: state.app.url_map.converters.update(damaged=_DamagedPath))


class _BadLink(TurnedAway):
    status = 403


def _follow(path: str) -> tuple[Study, Link]:
    """The study that the request's link means, whatever has been added to its name."""
    link = Link.read(path, request.query_string.decode(errors="replace"))
    try:
        study = study_named(link.slug)
    except NotFound:  # A name can end in these, but so does a link between marks for italics.
        study = study_named(link.slug.rstrip("_-"))
    g.study, g.source = study, "link"
    return study, link


def _read_signed(study: Study, signed: str) -> SignedLink:
    try:
        return SignedLink.read(secret(), without_ending(signed, may_end_in="_-"), study)
    except Forbidden:
        raise _BadLink(study, "bad_link") from None


def _signed_link(study: Study, link: Link) -> SignedLink | None:
    return next((_read_signed(study, signed) for signed in link.values("pass")), None)


def _recruited(recruit: Recruit) -> Arrival:
    return Arrival(data="preview" if recruit.is_rehearsal else "real", recruit=recruit, remembered=remembered_runs())


def _arrival(study: Study, link: Link) -> Arrival:
    """Someone with a signed link starts afresh, whatever this browser has done before."""
    if not (given := _signed_link(study, link)):
        arrival = _recruited(recruit_from(link, study.settings.recruiting))
    elif given.kind == "lab":
        arrival = Arrival(recruit=Recruit("lab", request.args.get("label", "").strip() or None))
    else:
        arrival = Arrival(data=given.kind, condition=given.condition, seed=given.seed)
    g.source = arrival.recruit.source
    if arrival.recruit.id and not is_plain_id(arrival.recruit.id):
        raise TurnedAway(study, "lab_bad_id")
    return arrival


def _latest_run(study: Study, arrival: Arrival) -> str:
    """Stands for the latest run in this browser, without giving its token away."""
    latest = "".join(runs_in_browser(study, arrival.recruit.source)[-1:])
    return hashlib.sha256(latest.encode()).hexdigest()[:16]


@routes.errorhandler(TurnedAway)
def turn_away(error: TurnedAway) -> ResponseReturnValue:
    """`_follow` and `_arrival` have noted the study, and where the person came from."""
    notice = notice_for(g.study, g.source, error.reason)
    if request.method == "POST":
        return jsonify(error=notice.reason, notice=asdict(notice)), error.status
    waits = error.reason == "not_yet"
    headers = {"Refresh": str(_LOOK_AGAIN_SECONDS)} if waits else {}
    return page("notice", g.study.settings.base, notice=notice, waits=waits), 403, headers


@routes.get("/<damaged:slug>")
def consent(slug: str) -> ResponseReturnValue:
    study, link = _follow(slug)
    arrival = confirmed(database(), study, _arrival(study, link))
    with database().read() as connection:
        if token := screen(connection, study, arrival):
            return redirect(url_for("run.show", token=token))
        require_a_slot(connection, study, arrival)
    condition, recruit = study.settings.conditions.get(arrival.condition or "", study.settings.base), arrival.recruit
    carried = [*link.parameters, (_LATEST_RUN, _latest_run(study, arrival))]
    return page(
        "consent",
        condition,
        consent=markdown_with_images(condition.options.consent, condition.options.images),
        token=arrival.token,
        cookie=arrival.data == "real" and pending_cookie(study, recruit.source, arrival.token),
        version=study.version.number,
        preview=arrival.data != "real",
        rehearsal=recruit.is_rehearsal and words(study, "rehearsal", recruit.source),
        ask_id=recruit.needs_id and words(study, "ask_id", recruit.source),
        declined_url=f"{url_for('.declined', slug=study.slug)}?{urlencode(carried)}",
    )


@routes.post("/<damaged:slug>")
def agree(slug: str) -> ResponseReturnValue:
    given, (study, link) = Consent.read(json_body()), _follow(slug)
    arrival = _arrival(study, link)
    source = arrival.recruit.source
    if arrival.recruit.needs_id:
        if not (typed := typed_id(source, given.typed_id)):
            raise Refusal(words(study, "bad_id", source))
        arrival = _recruited(replace(arrival.recruit, id=typed))
    arrival = confirmed(database(), study, arrival)
    record_texts(database(), study)
    token = enrol(database(), study.slug, replace(arrival, token=given.token, version=given.version))
    response = jsonify(url=url_for("run.show", token=token))
    if arrival.data == "real":
        remember_run(response, study, source, token)
    if (signed := _signed_link(study, link)) and signed.phase:
        jump(database(), token, signed.phase)
    return response


@routes.get("/<slug>/declined")
def declined(slug: str) -> ResponseReturnValue:
    """Someone who agreed in another tab has a run already, so for them declining means withdrawing."""
    study, link = _follow(slug)
    arrival = _arrival(study, link)
    held = runs_in_browser(study, arrival.recruit.source)
    if arrival.recruit.source != "link" and not arrival.recruit.id:
        # With no ID to go by, an older run could be that of someone else who uses this computer.
        held = held[-1:] if link.values(_LATEST_RUN) != [_latest_run(study, arrival)] else []
        arrival = replace(arrival, recruit=Recruit())
    arrival = replace(arrival, remembered={study.id: held})
    with database().read() as connection:
        if token := own_run(connection, study, arrival):
            return redirect(url_for("run.show", token=token, _anchor="withdraw"))
    return page("notice", study.settings.base, notice=notice_for(study, g.source, "declined"))


@routes.get("/<slug>/lab/<damaged:signed>")
def lab(slug: str, signed: str) -> str:
    study, _ = _follow(slug)
    if (given := _read_signed(study, signed)).kind != "lab":
        raise _BadLink(study, "bad_link")
    unfinished = None
    with suppress(NotFound):
        seat = find_seat(database(), "".join(runs_in_browser(study, "lab")))
        if seat.run.status == Status.ACTIVE:
            unfinished = url_for("run.show", token=seat.row.token)
    shown = {"signed": given.sign(secret()), "unfinished": unfinished, "pattern": PLAIN_ID.pattern}
    return page("lab", study.settings.base, slug=study.slug, **shown)
