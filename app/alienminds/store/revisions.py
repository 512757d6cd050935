"""Run Alembic inside the caller's transaction. It is slow to load, so it is imported only when it is needed."""

from sqlalchemy import Connection, inspect
lazy from alembic import command
lazy from alembic.config import Config

from ..errors import Refusal
from ..resources import ROOT

_MIGRATIONS = ROOT / "migrations"


def revision_of(connection: Connection) -> str | None:
    """An empty database has no revision."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision


def is_current(connection: Connection) -> bool:
    """A migration's file is named for its revision, and they sort in order."""
    known = sorted(path.stem.partition("_")[0] for path in _MIGRATIONS.glob("versions/*.py"))
    if (revision := revision_of(connection)) not in (None, *known):
        raise Refusal("This data was stored by a newer alienminds. Upgrade to open it.")
    return revision == known[-1]


def upgrade(connection: Connection, revision: str = "head") -> None:
    if is_current(connection):
        return
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
