"""Accounts, tokens and the log, for the dashboard."""

import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Connection, or_, select

from ...store.logged import Logged
from ...store.schema import accounts, api_tokens, audit_log, invitations
from ..visits import Stored

LOG_PAGE = 100
_SHOWN_TO_ALL = (
    *(kind.pattern for kind in (Logged.CREATED, Logged.EDITED, Logged.CHANGED_STATE, Logged.DELETED)),
    *(kind.pattern for kind in (Logged.EXCLUDED, Logged.REINSTATED, Logged.ERASED, Logged.BACKED_UP)),
    *map(Logged.EXPORTED.format, ("% data%", "the settings")),
)
"""The entries that read-only accounts see, as SQL patterns. Any other kind, old or new, is for admins."""
_PAY_DECISION = re.compile(", with(out)? pay$")


class Entry(NamedTuple):
    at: float
    who: str
    study: str | None
    action: str


def all_accounts(connection: Connection) -> Sequence[Stored]:
    return connection.execute(select(*accounts.c["name", "role"]).order_by(accounts.c.name)).all()


def api_tokens_of(connection: Connection, account_id: int | None) -> Sequence[Stored]:
    """With no account, everyone's."""
    query = select(*api_tokens.c["id", "label", "created_at"], accounts.c.name).join(accounts)
    if account_id is not None:
        query = query.where(accounts.c.id == account_id)
    return connection.execute(query.order_by(accounts.c.name, api_tokens.c.id)).all()


def pending_links(connection: Connection) -> Sequence[Stored]:
    """A link's `name` is that of the account to reset, if any."""
    query = select(*invitations.c["id", "role", "issued_by", "expires_at"], accounts.c.name).outerjoin(accounts)
    return connection.execute(query.where(invitations.c.expires_at > time.time()).order_by(invitations.c.id)).all()


def log_entries(connection: Connection, page: int, private: bool) -> list[Entry]:
    """Newest first, with one entry more than a page holds if there is another page."""
    query = select(*audit_log.c[Entry._fields]).order_by(audit_log.c.id.desc())
    if not private:
        query = query.where(or_(*map(audit_log.c.action.like, _SHOWN_TO_ALL)))
    entries = [Entry(*row) for row in connection.execute(query.offset((page - 1) * LOG_PAGE).limit(LOG_PAGE + 1))]
    return entries if private else [entry._replace(action=_PAY_DECISION.sub("", entry.action)) for entry in entries]
