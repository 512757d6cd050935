"""The API tokens that admins give for a study. They are encrypted with the secret key, which no database holds."""

import base64
import hmac
from contextlib import suppress
from typing import NamedTuple

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import Connection, bindparam, select

from ..store.database import Database
from ..store.home import secret_key
from ..store.prepared import Prepared
from ..store.schema import accounts, service_tokens
from ..store.studies import Study, changing_study
from .accounts import Account
from .audit import log

_t = service_tokens.c
_FIND = Prepared(
    select(_t.encrypted, accounts.c.name)
    .join(accounts)
    .where(_t.study_id == bindparam("study"), _t.source == bindparam("source"), accounts.c.role == "admin")
)


class Token(NamedTuple):
    secret: str
    given_by: str

    def __repr__(self) -> str:
        return f"Token(given_by={self.given_by!r})"


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(hmac.digest(secret_key().encode(), b"service tokens", "sha256")))


def token_of(connection: Connection, study: Study, source: str) -> Token | None:
    """There is none once the secret key has changed, or whoever gave it is no longer an admin."""
    for row in _FIND.rows(connection, study=study.id, source=source):
        with suppress(InvalidToken):
            return Token(_cipher().decrypt(row.encrypted).decode(), row.name)
    return None


def set_token(database: Database, account: Account, slug: str, source: str, secret: str | None) -> None:
    """Replace the study's token, or with None remove it."""
    with changing_study(database, slug) as (connection, study):
        connection.execute(service_tokens.delete().where(_t.study_id == study.id, _t.source == source))
        if secret:
            encrypted = _cipher().encrypt(secret.encode()).decode()
            row = {"study_id": study.id, "source": source, "account_id": account.id, "encrypted": encrypted}
            connection.execute(service_tokens.insert().values(row))
        log(connection, account.name, f"{'Gave' if secret else 'Removed'} the API token for {source}", study.slug)
    database.flush_log()
