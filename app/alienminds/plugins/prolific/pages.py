"""The pages on which an admin connects a study to Prolific, and makes and runs its listings."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock
from urllib.parse import urlsplit

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from alienminds.errors import checked

from ...collection.audit import log_alone
from ...collection.service_tokens import set_token
from ...errors import Conflict, NotFound, Refusal
from ...hosts import is_on_this_computer, is_public
from ...outside_calls import NoReply, ServiceFault
from ...reporting.ledger import money
from ...reporting.quotas import free_slots, slots_held_from
from ...studies.duration import estimated_minutes
from ...web.admin.access import me
from ...web.admin.recruiters import back_to_recruit, service_named
from ...web.admin.shared import flashing_outcome
from ...web.context import database
from .client import Client, Listing, address
from .drafts import DEVICES, Draft, Places
from .service import ProlificService, leads_elsewhere

routes = Blueprint("prolific", __name__, template_folder="templates")

_ACTIONS = {
    "pause": ("PAUSE", "The listing is paused. Those under way can finish."),
    "resume": ("START", "The listing is recruiting again."),
    "stop": ("STOP", "The listing is stopped. Adding places starts it again."),
    "delete": (None, "The draft is deleted."),
}
_drafting = Lock()


def _service(slug: str) -> ProlificService:
    return service_named(slug, "prolific", ProlificService)


def _log(service: ProlificService, action: str) -> None:
    log_alone(database(), me().name, action, service.study.slug)


def _listing(service: ProlificService, listing: str) -> Listing:
    """As it is on Prolific now."""
    if listing not in service.listings():
        raise NotFound("This study has no such listing.")
    return service.keep(service.client.listing(listing))


def _free_slots(service: ProlificService) -> int | None:
    with database().read() as connection:
        return free_slots(connection, service.study)


@routes.post("/token")
def connect(slug: str) -> ResponseReturnValue:
    service = _service(slug)
    # With this word in its name, the field is not written back into the page if the session has ended.
    token = request.form.get("token_password", "").strip().removeprefix("Token ")
    with flashing_outcome("The study is connected to Prolific."):
        if not re.fullmatch(r"[!-~]{8,500}", token):
            raise Refusal("That is not an API token. Copy all of it from Prolific.")
        client = Client(token)
        client.check_token()
        for known in service.known_listings():
            if not known.is_draft:  # The token of another account would see none of the study's submissions.
                client.listing(known.id)
        set_token(database(), me(), slug, service.source, token)
    return back_to_recruit(service)


@routes.post("/disconnect")
def disconnect(slug: str) -> ResponseReturnValue:
    service = _service(slug)
    set_token(database(), me(), slug, service.source, None)
    flash("The token is removed from this server. Its listings carry on, and it works until you delete it on Prolific.")
    return back_to_recruit(service)


@routes.post("/refresh")
def refresh(slug: str) -> ResponseReturnValue:
    service = _service(slug)
    with flashing_outcome("The listings are up to date."):
        service.refresh()
    return back_to_recruit(service)


@routes.post("/follow")
def follow_listing(slug: str) -> ResponseReturnValue:
    service = _service(slug)
    with flashing_outcome("The listing is followed from now on."):
        if not (ids := re.findall(r"\b[0-9a-f]{24}\b", request.form.get("listing", "").lower())):
            raise Refusal("Paste the address of the study's page on Prolific, or its ID of 24 letters and digits.")
        if not service.leads_here(listing := service.client.listing(ids[-1])):
            raise Refusal(leads_elsewhere(listing))
        _log(service, f"Followed the Prolific listing {service.keep(listing).id}")
    return back_to_recruit(service)


@routes.route("/new", methods=["GET", "POST"])
def new(slug: str) -> ResponseReturnValue:
    service, error = _service(slug), None
    link = url_for("entry.consent", slug=service.study.slug, _external=True)
    if request.method == "POST":
        try:
            listing = _create_draft(service, link)
        except Refusal as refusal:
            error = refusal
        else:
            flash("The draft is on Prolific. Nobody sees it until you publish it.")
            return redirect(url_for(".publish", slug=slug, listing=listing.id))
    page = render_template(
        "prolific/new.html",
        study=service.study,
        error=error,
        link=link + service.recruiter.entry_query(),
        places=_free_slots(service),
        minutes=estimated_minutes(service.study.settings),
        devices=DEVICES,
        form_key=request.form.get("form_key") or secrets.token_hex(4),
    )
    return page, error.status if error else 200


def _create_draft(service: ProlificService, link: str) -> Listing:
    draft = checked(Draft, {**request.form.to_dict(), "devices": [*filter(None, request.form.getlist("devices"))]})
    with _drafting:
        if earlier := service.client.draft_named(draft.internal_name(service.study.slug)):
            return service.keep(service.client.listing(earlier))
        listing = service.keep(
            service.client.create_draft(draft.for_prolific(service.recruiter, service.study.slug, link))
        )
    _log(service, f"Made the Prolific draft {listing.id}")
    return listing


def _obstacles(service: ProlificService, listing: Listing, places: int) -> list[str]:
    """Why the listing must not have this many places open."""
    obstacles = service.faults_of(listing)
    link = urlsplit(listing.external_study_url or "")
    is_a_stand_in = is_on_this_computer(address())  # Only the real service sends people over the internet.
    if not (is_a_stand_in or (link.scheme == "https" and is_public(link.hostname or ""))):
        obstacles.append("The listing's URL is not a public HTTPS address. Make the draft from such an address.")
    with database().read() as connection:
        free, held = free_slots(connection, service.study), slots_held_from(connection, service.study, listing.id)
    if free is not None and places > free + held:
        obstacles.append(
            f"The quotas have room for {free + held} from this listing, so with {places} places the rest would be "
            "turned away. Raise the quota first."
        )
    return obstacles


def _confirm_cost(service: ProlificService, listing: Listing, places: int) -> str | None:
    """The page that shows what the new places cost, or None once the researcher has confirmed that very cost."""
    added = places if listing.is_draft else places - listing.places
    cost, obstacles = service.client.cost(listing.reward, added), _obstacles(service, listing, places)
    if request.method == "POST":
        if request.form.get("cost", type=int) == cost and not obstacles:
            return None
        flash("Nothing was done, as the listing or the study has changed. Check this page again.", "error")
    values = {"listing": listing, "places": places, "added": added, "cost": cost, "obstacles": obstacles}
    return render_template("prolific/cost.html", study=service.study, **values)


@routes.route("/<listing>/publish", methods=["GET", "POST"])
def publish(slug: str, listing: str) -> ResponseReturnValue:
    service = _service(slug)
    with flashing_outcome():
        if not (found := _listing(service, listing)).is_draft:
            raise Conflict("This listing has been published already.")
        if page := _confirm_cost(service, found, found.places):
            return page
        _log(service, f"Asked Prolific to publish {listing}, for {money(int(request.form['cost']))}")
        _change(service, partial(service.client.transition, listing, "PUBLISH"), "The listing is published.")
    return back_to_recruit(service)


@routes.route("/<listing>/places", methods=["GET", "POST"])
def add_places(slug: str, listing: str) -> ResponseReturnValue:
    """The form gives the new total, so sending it twice adds the places once."""
    service = _service(slug)
    with flashing_outcome():
        found = _listing(service, listing)
        places = checked(Places, {"places": request.values.get("places", "")}).places
        if found.is_draft or places <= found.places:
            raise Conflict(
                f"The listing has {found.places} places. A published one can be given more, and never fewer."
            )
        if page := _confirm_cost(service, found, places):
            return page
        _log(service, f"Asked Prolific for {places} places in {listing}, for {money(int(request.form['cost']))} more")
        _change(service, partial(service.client.set_places, listing, places), f"It now has {places} places.")
    return back_to_recruit(service)


@routes.post("/<listing>/<action>")
def change(slug: str, listing: str, action: str) -> ResponseReturnValue:
    service = _service(slug)
    if action not in _ACTIONS:
        raise NotFound("A listing can be paused, resumed or stopped, and a draft can be deleted.")
    transition, outcome = _ACTIONS[action]
    with flashing_outcome():
        found = _listing(service, listing)
        if action == "resume" and (faults := service.faults_of(found)):
            raise Conflict(" ".join(faults))
        _log(service, f"Asked Prolific to {action} {listing}")
        client = service.client
        ask = partial(client.transition, listing, transition) if transition else partial(client.delete_draft, listing)
        _change(service, ask, outcome)
    return back_to_recruit(service)


def _change(service: ProlificService, ask: Callable[[], None], outcome: str) -> None:
    """Whatever the reply, Recruit should then show the listing as it really is."""
    try:
        ask()
        flash(outcome)
    except NoReply as fault:
        flash(f"{fault} It may have done it all the same, so choose Refresh and check the listing.", "error")
    with suppress(ServiceFault):
        service.refresh()
