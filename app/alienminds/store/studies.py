"""Studies and their versions, read back as checked settings."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Engine, bindparam, func, select

from ..errors import Invalid, NotFound, Refusal
from ..registry import missing_plugins
from ..studies.settings import Settings, stored_settings
from .database import Database, database_of_a_job, is_sqlite
from .prepared import Prepared
from .schema import studies, versions

DELETED = "deleted"
"""The state of a study whose rows are still being removed. Nothing but that work may find it."""
DEMONSTRATION = "try-simulated-data"
"""The study that shows the dashboard with bots. Nobody can give a study this name, since it starts with `try-`."""
_CACHED_VERSIONS = 256

LATEST_VERSION_ID = (
    select(func.max(versions.c.id)).where(versions.c.study_id == studies.c.id).label("latest_version_id")
)
NOT_DELETED = studies.c.state != DELETED
_NAMED = (studies.c.slug == bindparam("slug")) & NOT_DELETED
_FIND = Prepared(select(studies, LATEST_VERSION_ID).where(_NAMED))
_LOCK = Prepared(select(studies.c.id).where(_NAMED).with_for_update(key_share=True))


class CannotOpen(Refusal):
    """Stored settings need code that is not installed. Browsers keep their answers until it is."""

    status = 503


@dataclass(frozen=True, eq=False)
class Version:
    id: int
    number: int
    created_at: float
    stored: dict[str, Any]

    @cached_property
    def settings(self) -> Settings:
        """Read only when needed, so that a study can be listed, erased from and deleted without its plugins."""
        if missing := missing_plugins(self.stored):
            raise CannotOpen(" ".join(missing))
        try:
            return stored_settings(self.stored)
        except Invalid as error:
            raise CannotOpen(f"This server cannot read version {self.number} of this study ({error}).") from None
        except Exception as error:
            # A plugin's own checks and texts run here, and a fault in them must not stop the list of all studies.
            logging.getLogger(__name__).exception("The task %s failed to read its settings.", self.stored["task"])
            raise CannotOpen(
                f"The task {self.stored['task']!r} failed on version {self.number} of this study, with "
                f"{type(error).__name__}. The server's log has the details."
            ) from None


@dataclass(frozen=True)
class Study:
    id: int
    slug: str
    state: str
    version: Version

    @property
    def settings(self) -> Settings:
        return self.version.settings

    @property
    def preset(self) -> str | None:
        return self.version.stored.get("preset")

    @property
    def is_demonstration(self) -> bool:
        return self.slug == DEMONSTRATION

    @property
    def fault(self) -> str | None:
        """Why `settings` cannot be read, if they cannot."""
        try:
            _ = self.settings
        except CannotOpen as error:
            return str(error)
        return None


_versions: WeakKeyDictionary[Engine, dict[int, Version]] = WeakKeyDictionary()


def version_by_id(connection: Connection, version_id: int) -> Version:
    """A version never changes, so each process parses it once."""
    cache = _versions.setdefault(connection.engine, {})
    if (version := cache.get(version_id)) is None:
        row = connection.execute(select(versions).where(versions.c.id == version_id)).one()
        if len(cache) >= _CACHED_VERSIONS:
            cache.clear()
        version = cache[version_id] = Version(row.id, row.number, row.created_at, row.settings)
    return version


def versions_of(connection: Connection, study_id: int) -> list[Version]:
    """Newest first."""
    query = select(versions.c.id).where(versions.c.study_id == study_id).order_by(versions.c.number.desc())
    return [version_by_id(connection, version_id) for version_id in connection.scalars(query).all()]


def find_study(connection: Connection, slug: str, lock: bool = False) -> Study:
    """With `lock`, other changes and admissions to the study wait for this transaction."""
    rows = []
    if slug.isprintable():
        if lock and not is_sqlite(connection):  # First, as a query sees no version added while it waits.
            _LOCK.rows(connection, slug=slug.lower())
        rows = _FIND.rows(connection, slug=slug.lower())
    if not rows:
        raise NotFound(f"There is no study called {slug!r}.")
    (row,) = rows
    return Study(row.id, row.slug, row.state, version_by_id(connection, row.latest_version_id))


def load_study(database: Database, slug: str) -> Study:
    with database.read() as connection:
        return find_study(connection, slug)


@contextmanager
def changing_study(database: Database, slug: str, alone: bool = False) -> Iterator[tuple[Connection, Study]]:
    """A transaction that holds the study's lock, and the study as it is once that is held."""
    with database.write(alone) as connection:
        yield connection, find_study(connection, slug, lock=True)


def all_studies(connection: Connection, broken: bool = False) -> list[Study]:
    """Newest first. Those with a `fault` come only with `broken`."""
    slugs = connection.scalars(select(studies.c.slug).where(NOT_DELETED).order_by(studies.c.id.desc())).all()
    found = [find_study(connection, slug) for slug in slugs]
    return [study for study in found if broken or not study.fault]


def read_study[Result](database_url: str, slug: str, read: Callable[[Connection, Study], Result]) -> Result:
    """For a job that only reads."""
    with database_of_a_job(database_url) as database, database.read() as connection:
        return read(connection, find_study(connection, slug))
