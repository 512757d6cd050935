"""Signing in, and who may use which route."""

import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from flask import (
    Blueprint,
    Response,
    after_this_request,
    current_app,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from ...collection import accounts, signing_in
from ...collection.accounts import Account
from ...collection.signing_in import Session
from ...errors import Forbidden, NotFound, Refusal
from ...store.database import if_writable
from ...studies.links import without_ending
from ..context import database, require_link_key

routes = Blueprint("access", __name__)
logins = LoginManager()
logins.session_protection = None  # It goes by the IP address, which is never kept.

_BROWSER_COOKIE = "alienminds_browser"
_BROWSER_MEMORY = timedelta(days=365)

_allowed: dict[object, str] = {}


def allow[View: Callable[..., ResponseReturnValue]](who: str) -> Callable[[View], View]:
    """Open a route to `anyone`, to any `account`, or to an `admin` alone.

    Without this, any account may read and only an admin may change.
    """

    def mark(view: View) -> View:
        _allowed[view] = who
        return view

    return mark


class _User(UserMixin):  # type: ignore[misc]
    def __init__(self, account: Account, signed_in: Session) -> None:
        self.account, self.signed_in = account, signed_in

    def get_id(self) -> dict[str, Any]:
        return self.signed_in._asdict()


def _load_user(stored: object) -> _User | None:
    if not isinstance(stored, dict):
        return None
    account = signing_in.account_for_session(database(), signed_in := Session(**stored))
    return _User(account, signed_in) if account else None


logins.user_loader(_load_user)


def current_account() -> Account | None:
    return getattr(current_user, "account", None)


def me() -> Account:
    account: Account = g.account
    return account


def _only_reads() -> bool:
    return request.method in ("GET", "HEAD", "OPTIONS")


def _open_to() -> str:
    return _allowed.get(current_app.view_functions[str(request.endpoint)], "account" if _only_reads() else "admin")


def needs_account() -> bool:
    return _open_to() != "anyone"


def guard() -> ResponseReturnValue | None:
    g.account = current_account()
    if needs_account() and not g.account:
        if _only_reads():
            session["wanted"] = request.script_root + request.full_path
        return redirect(url_for("admin.access.login"))
    if _open_to() == "admin":
        require_admin()
    return None


def require_admin() -> None:
    if not me().is_admin:
        raise Forbidden("Your account is read-only. Ask an admin to do this.")


def check_password(name: str, password: str) -> Account:
    return signing_in.check_login(database(), name, password, request.cookies.get(_BROWSER_COOKIE, ""))


def start_session(account: Account) -> None:
    """Also marks the browser as one that the account has used. That mark outlasts signing out."""
    if current_account():  # Signing out later would not reach the session that this one replaces.
        with if_writable("The end of a session"):
            signing_in.end_session(database(), current_user.signed_in)
    session.clear()
    login_user(_User(account, signing_in.new_session(account)))
    del session["_id"]  # Flask-Login's hash of the IP address and the browser's name.
    browser = request.cookies.get(_BROWSER_COOKIE) or secrets.token_urlsafe(24)
    signing_in.remember_browser(database(), account, browser)

    @after_this_request
    def mark_browser(response: Response) -> Response:
        path, secure = f"{request.script_root}/admin", request.is_secure
        response.set_cookie(
            _BROWSER_COOKIE, browser, _BROWSER_MEMORY, path=path, secure=secure, httponly=True, samesite="Lax"
        )
        return response


def sign_in_here(name: str, password: str) -> None:
    start_session(check_password(name, password))


def _auth_form(kind: str, enter: Callable[[str, str], Account], name: str | None = None) -> ResponseReturnValue:
    """The form behind signing in, setting up, joining and resetting."""
    error = None
    if request.method == "POST":
        wanted = session.get("wanted")
        try:
            start_session(enter(request.form.get("name", ""), request.form.get("password", "")))
        except Refusal as refusal:
            error = refusal
        else:
            return redirect(wanted or url_for("admin.studies.index"))
    values = {"kind": kind, "name": name, "error": error, "set_up": accounts.has_accounts(database())}
    return render_template("admin/auth_form.html", **values), error.status if error else 200


@routes.route("/login", methods=["GET", "POST"])
@allow("anyone")
def login() -> ResponseReturnValue:
    return _auth_form("login", check_password)


@routes.route("/setup/<key>", methods=["GET", "POST"])
@allow("anyone")
def setup(key: str) -> ResponseReturnValue:
    require_link_key(key, "setup")
    if accounts.has_accounts(database()):
        raise NotFound("This link has been used. Sign in instead.")
    return _auth_form("setup", lambda name, password: accounts.create_first_admin(database(), name, password))


@routes.route("/join/<path:token>", methods=["GET", "POST"])
@allow("anyone")
def join(token: str) -> ResponseReturnValue:
    token = without_ending(token, may_end_in="_-")
    with database().read() as connection:
        owner = accounts.find_invitation(connection, token).name
    kind = "reset" if owner else "join"
    return _auth_form(kind, lambda name, password: accounts.accept_invitation(database(), token, name, password), owner)


@routes.post("/logout")
@allow("account")
def logout() -> ResponseReturnValue:
    signing_in.end_session(database(), current_user.signed_in)
    logout_user()
    return redirect(url_for(".login"))
