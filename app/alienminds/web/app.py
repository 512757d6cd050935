"""The Flask app: its settings, headers and error replies."""

import json
import mimetypes
from datetime import timedelta
from typing import Any

from flask import Flask, Request, current_app, g, jsonify, render_template, request, send_file
from flask import Response as FlaskResponse
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from flask_wtf import CSRFProtect
from markupsafe import Markup
from werkzeug import Response
from werkzeug.exceptions import ClientDisconnected, HTTPException, RequestEntityTooLarge
from werkzeug.routing import IntegerConverter

from ..collection.signing_in import SESSION_DAYS
from ..engine.appearance import static_file
from ..errors import Refusal
from ..resources import ROOT
from ..store.database import Database
from ..store.faults import StorageFault, is_storage_fault
from ..store.health import require_healthy
from ..store.home import secret_key
from ..store.migrate import open_database
from ..store.studies import CannotOpen
from . import admin, content_policy, images, participant
from .admin.access import guard
from .admin.broken import broken_page
from .context import BODY_LIMITS, database
from .public_address import public_address, served_at

MAX_BODY_BYTES = 2_000_000
_FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
"""On Windows, Python takes these from the registry, where other programs often leave wrong ones."""
_HEADERS = {
    "Cache-Control": "no-store",
    content_policy.HEADER: content_policy.POLICY,
    "Referrer-Policy": "same-origin",  # A run's address holds its token.
    "X-Content-Type-Options": "nosniff",
}


class _Sessions(SecureCookieSessionInterface):
    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        """Participants have no use for one."""
        return (
            None
            if request.path.startswith(("/run/", "/s/", "/static/", "/images/"))
            else super().open_session(app, request)
        )

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"

    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


class _App(Flask):
    session_interface = _Sessions()

    def send_static_file(self, filename: str) -> FlaskResponse:
        """Plugins' files share the core's route, and so its caching and its headers."""
        return send_file(static_file(filename))

    def log_exception(self, exc_info: Any) -> None:
        """Flask would log the path, which can hold a token."""
        self.logger.error("Exception in %s", request.endpoint, exc_info=exc_info)


class _RowId(IntegerConverter):
    """A number small enough for both databases."""

    regex = "[0-9]{1,9}"


def _script_json(value: object) -> Markup:
    """For a script element, which only `<` could end. `tojson` also escapes what attributes need, and every arrow."""
    return Markup(json.dumps(value, separators=(",", ":")).replace("<", "\\u003c"))


def _error(message: str, status: int) -> ResponseReturnValue:
    if request.is_json or request.path.startswith("/api/"):
        return jsonify(error=message), status
    return render_template("error.html", message=message, status=status), status


def _raise_body_limit() -> ResponseReturnValue | None:
    """Only for those who may use the route, since reading the form writes the upload to disk."""
    if most_bytes := BODY_LIMITS.get(current_app.view_functions.get(str(request.endpoint))):
        if turned_away := guard():
            return turned_away
        request.max_content_length = most_bytes
    return None


def create_app(given: Database | None = None) -> Flask:
    app = _App(__name__, template_folder=ROOT / "templates", static_folder=ROOT / "static")
    app.config.update(
        SECRET_KEY=secret_key(),
        MAX_CONTENT_LENGTH=MAX_BODY_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES,
        MAX_FORM_PARTS=10_000,  # The form of 32 conditions has several thousand boxes.
        PERMANENT_SESSION_LIFETIME=timedelta(days=SESSION_DAYS),
        SESSION_COOKIE_NAME="alienminds_session",
        SESSION_COOKIE_SAMESITE="Lax",
        WTF_CSRF_TIME_LIMIT=None,
    )
    if address := public_address():
        app.wsgi_app = served_at(address, app.wsgi_app)  # type: ignore[method-assign,assignment]
    for suffix, kind in _FILE_TYPES.items():
        mimetypes.add_type(kind, suffix)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    app.jinja_env.filters["script_json"] = _script_json
    app.url_map.converters["id"] = _RowId
    app.extensions["database"] = given or open_database()
    app.extensions["database"].engine.dispose()  # gunicorn forks next, and workers cannot share connections.

    app.before_request(_raise_body_limit)  # Before the CSRF check, which reads the form.
    # Participants post JSON, which another site cannot send, and they need no cookie.
    csrf = CSRFProtect(app)
    for blueprint in participant.BLUEPRINTS:
        csrf.exempt(blueprint)
        app.register_blueprint(blueprint)
    app.register_blueprint(images.routes)
    admin.install(app)

    @app.get("/healthz")
    def health() -> str:
        require_healthy(database())
        return "ok"

    @app.after_request
    def protect(response: Response) -> Response:
        given = set(response.headers.keys())
        response.headers.extend([header for header in _HEADERS.items() if header[0] not in given])
        return response

    @app.errorhandler(Refusal)
    def refused(error: Refusal) -> ResponseReturnValue:
        return _error(str(error), error.status)

    @app.errorhandler(CannotOpen)
    def cannot_open(error: CannotOpen) -> ResponseReturnValue:
        slug = (request.view_args or {}).get("slug")
        return broken_page(error, slug) if slug and g.get("account") else refused(error)

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> ResponseReturnValue:
        if isinstance(error, RequestEntityTooLarge):
            return _error(f"A request can have at most {request.max_content_length:,} bytes.", 413)
        if isinstance(error, ClientDisconnected):  # A browser would take a 400 for a verdict on its answers.
            return _error("The request did not arrive whole. Please try again.", 503)
        return _error(error.description or error.name, error.code or 500)

    @app.errorhandler(StorageFault)
    @app.errorhandler(Exception)
    def unavailable(error: Exception) -> ResponseReturnValue:
        if not is_storage_fault(error):
            raise error  # Flask logs it, and answers 500.
        app.logger.error("Storage failed in %s: %s", request.endpoint, getattr(error, "orig", error))
        reason = f" {error}" if isinstance(error, StorageFault) else ""
        return _error(f"The server cannot reach its database or write to it just now. Please try again.{reason}", 503)

    return app
