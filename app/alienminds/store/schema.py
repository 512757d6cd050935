"""The tables. Times are seconds since 1970, in UTC. A change here needs a migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _numbered(name: str, *parts: Any) -> Table:
    """A table whose ids are never used twice, as signed links and caches refer to them."""
    return Table(name, metadata, Column("id", Integer, primary_key=True), *parts, sqlite_autoincrement=True)


def _required(name: str, kind: Any, **more: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **more)


def _owner(name: str, table: str, nullable: bool = False, **more: Any) -> Column[int]:
    return Column(name, Integer, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, **more)


studies = _numbered(
    "studies", _required("slug", Text, unique=True), _required("state", Text), _required("created_at", Double)
)

versions = _numbered(
    "versions",
    _owner("study_id", "studies"),
    _required("number", Integer),
    _required("settings", JSON),
    _required("created_at", Double),
    UniqueConstraint("study_id", "number"),
)

# Erasure empties every nullable column but `identity`.
participants = _numbered(
    "participants",
    _owner("study_id", "studies"),
    _required("token", Text, unique=True),
    _required("data", Text),
    _required("source", Text),
    _required("status", Text),
    Column("identity", Text, index=True),
    _owner("version_id", "versions", nullable=True),
    Column("condition", Text),
    Column("step", Text),
    Column("seq", Integer),
    Column("notes", JSON(none_as_null=True)),
    Column("code", Text),
    Column("recruiter_id", Text),
    Column("recruiter_session", Text),
    Column("recruiter_details", JSON(none_as_null=True)),
    Column("over_quota", Boolean),
    Column("excluded_reason", Text),
    Column("pay_withheld", Boolean),  # Null for those who are not excluded.
    Column("started_at", Double),
    Column("last_seen_at", Double),
    Column("yoked_to", Integer, index=True),
    # Derived when the visit ends, so that the dashboard need not read every response.
    Column("points", Double),
    Column("possible", Double),
    Column("chance", Double),
    Column("ideal", Double),
    Column("flags", JSON(none_as_null=True)),
    UniqueConstraint("study_id", "identity"),
    Index(None, "study_id", "data", "id"),
    Index("ix_participants_places", "study_id", "data", "status", "condition", "pay_withheld"),
)

plans = Table("plans", metadata, _owner("participant_id", "participants", primary_key=True), _required("plan", JSON))

responses = Table(
    "responses",
    metadata,
    _owner("participant_id", "participants", primary_key=True),
    _required("seq", Integer, primary_key=True),
    _required("step", Text),
    _required("answer", JSON),
    Column("rt_ms", Double),
    _required("input", Text),
    _required("received_at", Double),
    sqlite_with_rowid=False,
)

events = Table(
    "events",
    metadata,
    _owner("participant_id", "participants", primary_key=True),
    _required("id", Text, primary_key=True),
    _required("seq", Integer),
    _required("kind", Text, index=True),
    _required("detail", JSON),
    _required("received_at", Double),
)

payment_lists = _numbered(
    "payment_lists",
    _owner("study_id", "studies"),
    _required("kind", Text),
    _required("source", Text),
    _required("created_at", Double),
    Column("paid_at", Double),
)

payments = Table(
    "payments",
    metadata,
    _owner("list_id", "payment_lists", primary_key=True),
    _owner("participant_id", "participants", primary_key=True, index=True),
    _required("cents", Integer),
)

accounts = _numbered(
    "accounts",
    _required("name", Text, unique=True),
    _required("role", Text),
    _required("password_hash", Text),
    _required("session_key", Text, unique=True),
    _required("login_tries", Integer),
    _required("last_try_at", Double),
)

# With an account it resets that password. Without one it makes a new account of this role.
invitations = _numbered(
    "invitations",
    _required("digest", Text, unique=True),
    _required("role", Text),
    _owner("account_id", "accounts", nullable=True),
    _required("expires_at", Double),
)

api_tokens = _numbered(
    "api_tokens",
    _owner("account_id", "accounts"),
    _required("digest", Text, unique=True),
    _required("label", Text),
    _required("created_at", Double),
)

# Names are copied in, so that the log outlives accounts and studies.
audit_log = _numbered(
    "audit_log", _required("at", Double), _required("who", Text), _required("action", Text), Column("study", Text)
)
