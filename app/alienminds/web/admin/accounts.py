"""One's own account, everyone's accounts, and the log."""

import secrets

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ...collection import accounts
from ...reporting.dashboard.accounts import LOG_PAGE, all_accounts, api_tokens_of, log_entries, pending_links
from ..context import database
from .access import allow, check_password, me, start_session
from .shared import flashing_outcome, page_number

routes = Blueprint("accounts", __name__)


@routes.get("/account")
def own(new_token: str | None = None) -> str:
    with database().read() as connection:
        return render_template("admin/account.html", tokens=api_tokens_of(connection, me().id), new_token=new_token)


@routes.post("/account/password")
@allow("account")
def change_password() -> ResponseReturnValue:
    with flashing_outcome():
        check_password(me().name, request.form["old"])
        start_session(accounts.set_password(database(), me().name, request.form["password"]))
        flash("Your password is changed. Your other sessions, API tokens and pending links have ended.")
    return redirect(url_for(".own"))


@routes.post("/account/tokens")
@allow("account")
def create_token() -> ResponseReturnValue:
    with flashing_outcome():
        return own(accounts.create_api_token(database(), me(), request.form["label"]))
    return redirect(url_for(".own"))


@routes.post("/account/tokens/<id:token_id>/revoke")
@allow("account")
def revoke_token(token_id: int) -> ResponseReturnValue:
    with flashing_outcome("The token no longer works."):
        accounts.revoke_api_token(database(), me(), token_id)
    return redirect(url_for(".everyone" if "everyone" in request.args else ".own"))


@routes.get("/accounts")
@allow("admin")
def everyone(link: str | None = None) -> str:
    with database().read() as connection:
        return render_template(
            "admin/accounts.html",
            accounts=all_accounts(connection),
            tokens=api_tokens_of(connection, None),
            pending=pending_links(connection),
            link=link,
            days=accounts.LINK_DAYS,
            form_key=secrets.token_hex(16),
        )


@routes.post("/accounts/invite")
def invite() -> ResponseReturnValue:
    role, reset = request.form.get("role", "reader"), request.form.get("reset")
    with flashing_outcome():
        token = accounts.invite(database(), me().name, role, reset, request.args.get("form", ""))
        return everyone(url_for("admin.access.join", token=token, _external=True))
    return redirect(url_for(".everyone"))


@routes.post("/accounts/links/<id:link_id>/revoke")
def revoke_link(link_id: int) -> ResponseReturnValue:
    with flashing_outcome("The link no longer works."):
        accounts.revoke_link(database(), me().name, link_id)
    return redirect(url_for(".everyone"))


@routes.post("/accounts/role")
def change_role() -> ResponseReturnValue:
    name, role = request.form["name"], request.form["role"] or None
    with flashing_outcome("The role is changed." if role else "The account is removed."):
        if revoked := accounts.change_role(database(), me().name, name, role):
            flash(f"The pending links that {name} had issued ({revoked}) no longer work.", "warning")
    return redirect(url_for(".own" if name == me().name else ".everyone"))


@routes.get("/log")
def log() -> str:
    with database().read() as connection:
        entries = log_entries(connection, page := page_number(), private=me().is_admin)
    return render_template("admin/log.html", entries=entries[:LOG_PAGE], page=page, more=len(entries) > LOG_PAGE)
