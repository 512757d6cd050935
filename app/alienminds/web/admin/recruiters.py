"""The recruiters' parts of the dashboard: panels on the Recruit page, pages of their own, and fields in Settings."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from flask import Blueprint, current_app, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from jinja2 import Environment, Template
from markupsafe import Markup

from ...collection.service_rounds import last_fault
from ...collection.services import Service, service_of
from ...engine.run import Json
from ...errors import NotFound
from ...registry import resolved
from ...reporting.ledger import submission_counts
from ...store.studies import Study
from ...studies.recruiters import SWITCH, WITHOUT_A_SERVICE, Recruiter, installed_recruiters
from ...studies.recruiting import Recruiting
from ..context import database, study_named
from .access import me, require_admin
from .fields import FormField, fields_of

_HIDDEN = "(hidden)"
_PAGES = "studies.recruiters"
"""With this name, the dashboard takes the recruiters' own pages for part of its Recruit tab."""


class Panel(NamedTuple):
    recruiter: type[Recruiter]
    query: str | None = None
    """What follows the study's address in the service's link. There is no link until the study has the recruiter."""
    html: Markup = Markup()
    warnings: tuple[str, ...] = ()


def add_recruiter_pages(dashboard: Blueprint) -> None:
    pages = Blueprint("recruiters", __name__, url_prefix="/studies/<slug>/recruit")
    pages.before_request(require_admin)
    for name, kind in installed_recruiters().items():
        if kind.pages:
            own: Blueprint = resolved(kind.pages)
            pages.register_blueprint(own, name=name, url_prefix=f"/{name}")
    dashboard.register_blueprint(pages, name=_PAGES)


def service_named[Kind: Service](slug: str, source: str, kind: type[Kind]) -> Kind:
    """For a recruiter's own pages."""
    if not isinstance(service := service_of(database(), study_named(slug), source), kind):
        raise NotFound("This study does not use that service.")
    return service


def back_to_recruit(service: Service) -> ResponseReturnValue:
    return redirect(url_for("admin.studies.recruit", slug=service.study.slug))


def service_panels(study: Study) -> list[Panel]:
    in_use = study.settings.recruiting.services
    return [
        _panel(study, in_use[name]) if name in in_use else Panel(kind)
        for name, kind in installed_recruiters().items()
        if name not in WITHOUT_A_SERVICE
    ]


def _page_url(slug: str, source: str, view: str, **values: Any) -> str:
    return url_for(f"admin.{_PAGES}.{source}.{view}", slug=slug, **values)


def _state_of(service: Service) -> tuple[dict[str, Any], tuple[str, ...]]:
    """What the service's part of the page gets, and the warnings above it."""
    with database().read() as connection:
        statuses = submission_counts(connection, service.study, service.source)
        fault = last_fault(connection, service.study, service.source) if service.is_connected else None
    state = {"given_by": service.token and service.token.given_by, "statuses": statuses} | service.panel()
    failing = [f"{fault} The server keeps trying."] if fault else []
    return state, (*service.missing_before_recruiting(), *failing)


@lru_cache(16)
def _compiled(environment: Environment, source: str) -> Template:
    """Jinja itself keeps only the templates that it reads from files."""
    return environment.from_string(source)


def _panel(study: Study, recruiter: Recruiter) -> Panel:
    """For a read-only account, the template learns only whether each secret is set, so it cannot give one away."""
    settings = recruiter.model_dump(mode="json")
    if not me().is_admin:
        settings |= {key: _HIDDEN for key in recruiter.secret_keys() if settings[key]}
    service = service_of(database(), study, recruiter.name) if me().is_admin else None
    state, warnings = _state_of(service) if service else (None, ())
    html = render_template(
        _compiled(current_app.jinja_env, recruiter.recruit_template),
        slug=study.slug,
        service=state,
        page_url=partial(_page_url, study.slug, recruiter.name),
        settings=settings,
        settings_url=url_for("admin.design.settings", slug=study.slug, _anchor=f"group-{recruiter.name}"),
        is_admin=me().is_admin,
        widgets=current_app.jinja_env.get_template("admin/widgets.html").module,
    )
    return Panel(type(recruiter), recruiter.entry_query(), Markup(html), warnings)


def recruiter_groups() -> dict[str, str]:
    """Each recruiter's settings make one group of the form, which has the recruiter's name."""
    return {name: kind.heading() for name, kind in installed_recruiters().items()}


def with_recruiter_fields(options: list[FormField], recruiting: Recruiting) -> list[FormField]:
    """A recruiter that the study does not have yet shows only its switch. Switching it on brings the rest."""
    fields = [
        field if field.key == SWITCH + name else replace(field, group=name)
        for name, kind in installed_recruiters().items()
        for field in fields_of(kind)
        if name in recruiting.recruiters or field.key == SWITCH + name
    ]
    # The form says who is admitted before it says who is refused.
    index = [field.key for field in options].index("exclude_studies")
    return [*options[:index], *fields, *options[index:]]


def with_all_switches(values: Json) -> Json:
    """A study's values as the form shows them, in which a recruiter that the study does not have is switched off."""
    return {SWITCH + name: False for name in installed_recruiters()} | values
