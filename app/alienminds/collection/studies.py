"""Create, edit, open and close studies."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from ..engine.task import TASKS
from ..errors import Conflict, Faults, Invalid, NotFound, Refusal
from ..store.database import Database, insert_one
from ..store.logged import Logged
from ..store.schema import closings, studies, versions
from ..store.studies import DEMONSTRATION, Study, Version, changing_study, find_study, load_study, version_by_id
from ..studies.merging import merge
from ..studies.notices import change_notices
from ..studies.options import SLUG
from ..studies.presets import PRESETS
from ..studies.settings import Settings, parse_settings
from .audit import log
from .edit_rules import Intent, changed_keys, check_edit, check_other_studies
from .erasure import forget_short_ids
from .images import store_images, take_out_images
from .yoking import yoking_warning

DEMO_PREFIX = "try-"
SHORT_DEMO_BLOCKS = 2
_PLAIN_EDIT = Intent()
_NEEDS_CONSENT = "Replace the sample consent text (the setting `consent`) before real people take part."


@dataclass(frozen=True)
class Saved:
    version: int | None
    """The number of the version that has the edit's changes, or None if it made none."""
    warnings: list[str]


class Clash(Conflict):
    """The same settings were changed in another way since the edit began."""

    def __init__(self, version: int, theirs: dict[str, object]) -> None:
        super().__init__(f"Version {version} has other values for {', '.join(theirs)}.")
        self.version, self.theirs = version, theirs


def create_study(database: Database, who: str, slug: str, values: Mapping[str, Any], may_repeat: bool = False) -> Study:
    """With `may_repeat`, an untouched draft of this name and these settings is given back, as after a double click."""
    slug, faults = slug.strip().lower(), Faults()
    if not re.fullmatch(SLUG, slug) or slug.startswith(DEMO_PREFIX):
        faults.add("slug", f"use up to 40 letters, digits, - or _, not starting with - or _ or {DEMO_PREFIX}")
    with faults.gathered():
        values, images = take_out_images(values)
        settings = parse_settings(values)
    faults.raise_any()
    try:
        return _create(database, who, slug, settings, images)
    except Conflict:
        existing = load_study(database, slug)
        is_untouched = existing.state == "draft" and existing.version.number == 1 and not existing.fault
        drawn_afresh = set(settings.recruiting.secret_keys) - set(values)
        if may_repeat and is_untouched and drawn_afresh.issuperset(changed_keys(existing.settings, settings)):
            return existing
        raise


def can_be_short(preset: str) -> bool:
    """Parts have their own numbers of blocks."""
    values = PRESETS[preset].values
    return not values.get("parts") and "blocks" in TASKS[values["task"]].model_fields


def demo_study(database: Database, preset: str, short: bool) -> Study:
    """The draft that the try-it page previews. It is made when first asked for."""
    short = short and can_be_short(preset)
    slug = f"{DEMO_PREFIX}{preset}{'-short' if short else ''}"
    with suppress(NotFound):
        return load_study(database, slug)
    values, images = take_out_images({"preset": preset} | ({"blocks": SHORT_DEMO_BLOCKS} if short else {}))
    settings = parse_settings(values)
    with suppress(Conflict):
        _create(database, "(try-it page)", slug, settings, images)
    return load_study(database, slug)


def create_demonstration(database: Database, who: str, values: Mapping[str, Any]) -> Study:
    """It is a `Conflict` if there is one already."""
    return _create(database, who, DEMONSTRATION, parse_settings(values), {})


def _create(database: Database, who: str, slug: str, settings: Settings, images: Mapping[str, bytes]) -> Study:
    with database.write(alone=True) as connection:
        if connection.scalar(select(studies.c.id).where(studies.c.slug == slug)):
            raise Conflict(f"There is already a study called {slug!r}.")
        check_other_studies(connection, slug, settings)
        row = {"slug": slug, "state": "draft", "created_at": time.time()}
        study_id = insert_one(connection, studies, row)
        store_images(connection, study_id, settings, images)
        add_version(connection, study_id, 1, settings)
        log(connection, who, Logged.CREATED, slug)
    return load_study(database, slug)


def add_version(connection: Connection, study_id: int, number: int, settings: Settings) -> None:
    row = {"study_id": study_id, "number": number, "settings": settings.stored(), "created_at": time.time()}
    connection.execute(versions.insert().values(row))


def numbered_version(connection: Connection, study: Study, number: int) -> Version | None:
    if not 1 <= number <= study.version.number:
        return None
    query = select(versions.c.id).where(versions.c.study_id == study.id, versions.c.number == number)
    return version_by_id(connection, connection.execute(query).scalar_one())


def edit_study(
    database: Database,
    who: str,
    slug: str,
    based_on: int,
    values: Mapping[str, Any],
    seen: int = 0,
    intent: Intent = _PLAIN_EDIT,
) -> Saved:
    """Save how `values` differ from the version `based_on`, on top of whatever has been saved since.

    A setting that both changed is a `Clash`, unless the editor has `seen` the version with the other value.
    To repeat an edit changes nothing.
    """
    values, images = take_out_images(values)
    # Checking settings can be slow, so it comes before the write, and is done again if another edit gets in first.
    while True:
        with database.read() as connection:
            checked = find_study(connection, slug)
            start = numbered_version(connection, checked, based_on)
            if not start:
                raise Conflict("The form came from a version that this study does not have. Check it, and save again.")
            known = numbered_version(connection, checked, seen) or start
            edited = _parsed(connection, checked, start.settings, values, intent)
        if not changed_keys(start.settings, edited):
            return Saved(None, [])
        settings = _merged(start, edited, checked.version, known)
        with changing_study(database, slug) as (connection, study):
            if study.version.id != checked.version.id:
                continue
            if not changed_keys(study.settings, settings):
                return Saved(study.version.number, [])
            check_edit(connection, study, study.settings, settings, intent)
            store_images(connection, study.id, settings, images)
            return _save(connection, who, study, settings)


def _parsed(
    connection: Connection, study: Study, start: Settings, values: Mapping[str, Any], intent: Intent
) -> Settings:
    try:
        return parse_settings(values, start)
    except Invalid as invalid:
        # The rules that depend on the study's state are tried on the rest, so that one refusal gives every fault.
        faults, before = Faults(invalid.reasons), start.values()
        faulty = {key.partition(".")[0] for key in invalid.reasons}
        rest = {key: value for key, value in values.items() if key not in faulty}
        with suppress(Invalid):
            sound = parse_settings(rest | {key: before[key] for key in faulty & before.keys()}, start)
            with faults.gathered():
                check_edit(connection, study, start, sound, intent)
        raise Invalid(faults.reasons) from None


def _merged(start: Version, edited: Settings, latest: Version, seen: Version) -> Settings:
    if latest.id == start.id or edited.base.task.name != start.settings.base.task.name:
        return edited
    merged = merge(start.settings.values(), edited.values(), latest.settings.values(), seen.settings.values())
    if merged.clashes:
        raise Clash(latest.number, merged.clashes)
    try:
        return parse_settings(merged.values, latest.settings)
    except Invalid as invalid:
        cause = f"together with version {latest.number}, which was saved while you were editing"
        raise Invalid({key: f"{reason} ({cause})" for key, reason in invalid.reasons.items()}) from None


def _save(connection: Connection, who: str, study: Study, settings: Settings) -> Saved:
    warnings = change_notices(settings, study.settings)
    if warning := yoking_warning(connection, study, settings):
        warnings.append(warning)
    number = study.version.number + 1
    add_version(connection, study.id, number, settings)
    changed = ", ".join(changed_keys(study.settings, settings))
    log(connection, who, Logged.EDITED.format(number, changed), study.slug)
    return Saved(number, warnings)


def set_state(database: Database, who: str, slug: str, state: str) -> None:
    """`state` is open, paused or closed. Pausing admits nobody new. Closing also stops those under way."""
    with changing_study(database, slug) as (connection, study):
        if study.is_demonstration:
            raise Refusal("The demonstration takes no real people. Clone it to run its design as a study of your own.")
        if state == "open" and not study.settings.options.has_own_consent:
            raise Refusal(_NEEDS_CONSENT)
        if study.state == "draft" and state != "open":
            raise Refusal(f"{study.slug} is still a draft, so nobody can join it yet.")
        connection.execute(studies.update().where(studies.c.id == study.id).values(state=state))
        if state == "closed" and study.state != "closed":
            connection.execute(closings.insert().values(study_id=study.id, closed_at=time.time()))
        if state == "closed":
            forget_short_ids(connection, study.id)
        log(connection, who, Logged.CHANGED_STATE.format(study.state, state), study.slug)
