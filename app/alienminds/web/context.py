"""What every route needs from the running app."""

import hmac
from collections.abc import Callable

from flask import abort, current_app, url_for

from ..collection.signed_links import SignedLink
from ..store.database import Database
from ..store.studies import Study, load_study

BODY_LIMITS: dict[object, int] = {}


def body_limit[View](most_bytes: int) -> Callable[[View], View]:
    """Let a route of the dashboard take an upload that is larger than any form."""

    def mark(view: View) -> View:
        BODY_LIMITS[view] = most_bytes
        return view

    return mark


def database() -> Database:
    found: Database = current_app.extensions["database"]
    return found


def secret() -> str:
    return str(current_app.secret_key)


def study_named(slug: str) -> Study:
    return load_study(database(), slug)


def link_key(secret_key: str, purpose: str) -> str:
    """The unguessable part of a link that the server prints at start."""
    return hmac.new(secret_key.encode(), f"link:{purpose}".encode(), "sha256").hexdigest()[:32]


def require_link_key(key: str, purpose: str) -> None:
    if not hmac.compare_digest(key.encode(), link_key(secret(), purpose).encode()):
        abort(404)


def preview_url(study: Study, condition: str | None = None, phase: str | None = None) -> str:
    signed = SignedLink(study=study.id, kind="preview", condition=condition, phase=phase).sign(secret())
    return f"{url_for('entry.consent', slug=study.slug, _external=True)}?pass={signed}"


def lab_url(slug: str, study_id: int) -> str:
    return url_for("entry.lab", slug=slug, signed=SignedLink(study=study_id, kind="lab").sign(secret()), _external=True)
