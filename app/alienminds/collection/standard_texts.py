"""Store this release's standard texts with a study, as a new version."""

from ..store.database import Database
from ..store.logged import Logged
from ..store.studies import Study, changing_study
from .audit import log
from .studies import DEMO_PREFIX, add_version


def take_latest_texts(database: Database, who: str, slug: str) -> int | None:
    """The new version's number, or None if the study has these texts already."""
    with changing_study(database, slug) as (connection, study):
        if not (study.settings.unrecorded or study.settings.newer_texts):
            return None
        number = study.version.number + 1
        add_version(connection, study.id, number, study.settings.with_latest_texts())
        log(connection, who, Logged.TOOK_TEXTS.format(number), study.slug)
    return number


def record_texts(database: Database, study: Study) -> None:
    """Before someone enrols, so that nobody new joins a version whose words are not on record.

    A demonstration of a preset has no researcher to take newer texts for it, so it always shows the latest.
    """
    is_demo = study.slug.startswith(DEMO_PREFIX)
    if (study.settings.unrecorded and study.state == "open") or (is_demo and study.settings.newer_texts):
        take_latest_texts(database, "(upgrade)", study.slug)
