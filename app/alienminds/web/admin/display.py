"""How the dashboard's templates write numbers and times."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from flask import Flask
from markupsafe import Markup

from ...collection.accounts import PASSWORD_LENGTH, ROLES
from ...engine.frames import Row
from ...engine.record import BLOCK, PARTICIPANT, Column
from ...reporting.analysis.numbers import counted, three_digits
from ...reporting.dashboard.standing import Standing
from ...reporting.ledger import money
from ...store.data_kinds import DATA_KINDS
from ...store.health import storage_warning
from ...studies.flags import FLAGS
from ...studies.paths import is_under
from ...studies.presets import presets_by_family
from ...studies.recruiters import SOURCES
from ..context import database
from . import controls, questions

_KEYS = (PARTICIPANT.name, BLOCK.name)
_USUAL = {"presentations": 1, "focus_losses": 0, "away_ms": 0, "instructions_opened": 0}


def _time(seconds: float | None) -> Markup:
    if seconds is None:
        return Markup()
    moment = datetime.fromtimestamp(seconds, UTC)
    return Markup('<time datetime="{}">{}</time>').format(moment.isoformat(), f"{moment:%Y-%m-%d %H:%M} UTC")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return three_digits(value)
    if isinstance(value, str) and value.islower():
        return _label(value)
    return "" if value is None else value


def _label(name: str, terms: Mapping[str, str] | None = None) -> str:
    """A column's name as a heading. `terms` are the words that the task has in place of the column's own."""
    words = {"rt": "RT", "ms": "(ms)", **(terms or {})}
    text = " ".join(words.get(word, word.upper() if len(word) == 1 else word) for word in name.split("_"))
    return text[0].upper() + text[1:]


def _filled(name: str, rows: list[Row]) -> bool:
    """Whether a column has anything to tell."""
    usual = _USUAL.get(name)
    return any(row.get(name) not in (None, "", usual) for row in rows) and name != "input"


def _filled_columns(columns: Sequence[Column], rows: list[Row]) -> list[str]:
    """The names of those that have anything to tell about one participant's block."""
    return [column.name for column in columns if column.name not in _KEYS and _filled(column.name, rows)]


def install(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.filters.update(time=_time, cell=_cell, label=_label, money=money, percent="{:.0%}".format)
    jinja.filters["people"] = lambda count: f"{count} {'person' if count == 1 else 'people'}"
    jinja.filters["counted"] = counted
    jinja.filters["filled_columns"] = _filled_columns
    jinja.filters["term"] = lambda phrase, terms: terms.get(phrase, phrase)
    jinja.filters["choices"] = lambda names: {name: name for name in names}
    jinja.globals.update(controls.TEMPLATE_GLOBALS | questions.TEMPLATE_GLOBALS)
    jinja.tests["under"] = is_under
    jinja.tests["filled"] = _filled
    jinja.tests["timing"] = lambda name: name.endswith(("rt_ms", "presentations"))
    jinja.globals.update(ROLES=ROLES, FLAGS=FLAGS, DATA_KINDS=DATA_KINDS, FAMILIES=presets_by_family(), SOURCES=SOURCES)
    jinja.globals["PASSWORD_ADVICE"] = f"At least {PASSWORD_LENGTH[0]} characters."
    jinja.globals.update(Standing=Standing, storage_warning=lambda: storage_warning(database()))
