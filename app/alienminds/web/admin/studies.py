"""The list of studies, and a study's life: create, preview, recruit, watch, delete."""

from contextlib import suppress

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...collection import studies
from ...collection.deletion import delete_study
from ...collection.yoking import yoking_warning
from ...engine.run import Json
from ...errors import Conflict, Refusal
from ...hosts import is_on_this_computer
from ...notes import gathering_notes
from ...registry import load_plugins
from ...reporting.dashboard.arrivals import unread_parameters
from ...reporting.dashboard.bursts import SILENT_MINUTES, bursts
from ...reporting.dashboard.overview import overview
from ...reporting.quotas import participant_counts
from ...simulation.demonstration import make_demonstration
from ...simulation.direct import END
from ...store.studies import DEMONSTRATION, all_studies
from ...studies.notices import change_notices
from ...studies.presets import first_preset
from ..context import database, lab_url, link_key, preview_url, secret, study_named
from .access import allow, me
from .images import takes_images, uploaded_study
from .recruiters import service_panels
from .shared import chosen_data, flashing_outcome, study_page

routes = Blueprint("studies", __name__)


@routes.get("/")
def index() -> str:
    with database().read() as connection:
        found = [(study, participant_counts(connection, study)) for study in all_studies(connection, broken=True)]
    # An error can name files on the server, so only admins see it.
    failures = [plugin.warning for plugin in load_plugins() if plugin.failure and me().is_admin]
    tried = [study.slug.startswith(studies.DEMO_PREFIX) and not study.is_demonstration for study, _ in found]
    return render_template(
        "admin/studies.html",
        studies=found,
        is_new=all(tried),
        has_tried=any(tried),
        failures=failures,
        try_key=link_key(secret(), "try"),
    )


@routes.post("/demonstration")
def demonstration() -> ResponseReturnValue:
    with flashing_outcome():
        with suppress(Conflict):  # It exists already, as after a double click.
            make_demonstration(database(), me().name)
        return redirect(url_for(".live", slug=DEMONSTRATION, data="simulated"))
    return redirect(url_for(".index"))


def _starting_values() -> Json:
    start = request.form.get("start", "")
    if start == "file":
        if (values := uploaded_study("file")) is None:
            raise Refusal("Choose the TOML file to import.")
        return values
    if start == "clone":
        return study_named(request.form.get("original", "")).settings.shareable()
    return {"preset": start}


@routes.route("/new", methods=["GET", "POST"])
@allow("admin")
@takes_images
def new() -> ResponseReturnValue:
    error = None
    if request.method == "POST":
        try:
            slug = request.form.get("slug", "")
            with gathering_notes() as notes:
                study = studies.create_study(database(), me().name, slug, _starting_values(), may_repeat=True)
        except Refusal as refusal:
            error = refusal
        else:
            flash("The draft is ready. Check its settings, and give it your own consent form.")
            for notice in (*notes, *change_notices(study.settings)):
                flash(notice, "warning")
            return redirect(url_for("admin.design.settings", slug=study.slug))
    with database().read() as connection:
        page = render_template("admin/new.html", studies=all_studies(connection), usual=first_preset(), error=error)
    return page, error.status if error else 200


@routes.get("/studies/<slug>")
def live(slug: str) -> str:
    study = study_named(slug)
    data, counts = chosen_data(study)
    with database().read() as connection:
        return study_page(
            "live",
            study,
            data=data,
            counts=counts,
            live=overview(connection, study, data),
            bursts=bursts(connection, study),
            silent_minutes=SILENT_MINUTES,
            # A damaged link can put an ID where a name belongs.
            unread=unread_parameters(connection, study) if me().is_admin else {},
            yoking=yoking_warning(connection, study, study.settings),
        )


@routes.get("/studies/<slug>/recruit")
def recruit(slug: str) -> str:
    study = study_named(slug)
    phases = dict.fromkeys(point for own in study.settings.conditions.values() for point in own.starting_points)
    return study_page(
        "recruit",
        study,
        link=url_for("entry.consent", slug=study.slug, _external=True),
        panels=service_panels(study),
        lab_link=lab_url(study.slug, study.id),
        phases=[*phases, END],
        local=is_on_this_computer(request.host_url),
    )


@routes.get("/studies/<slug>/preview")
def preview(slug: str) -> ResponseReturnValue:
    study = study_named(slug)
    condition_name, phase = request.args.get("condition") or None, request.args.get("phase") or None
    conditions = [condition for name, condition in study.settings.conditions.items() if condition_name in (None, name)]
    if not conditions or any(phase not in {None, END, *own.starting_points} for own in conditions):
        raise Refusal("Choose a condition of this study, and a phase that it has.")
    return redirect(preview_url(study, condition_name, phase))


@routes.post("/studies/<slug>/state/<any(open, paused, closed):state>")
def set_state(slug: str, state: str) -> ResponseReturnValue:
    with flashing_outcome(f"The study is {state}."):
        studies.set_state(database(), me().name, slug, state)
    return redirect(url_for(".recruit", slug=slug))


@routes.post("/studies/<slug>/delete")
def delete(slug: str) -> ResponseReturnValue:
    with flashing_outcome("The study and its data are deleted."):
        delete_study(database(), me().name, slug, request.form.get("name", ""))
        return redirect(url_for(".index"))
    return redirect(url_for("admin.design.manage", slug=slug))
