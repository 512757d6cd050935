"""The forms of a study's conditions and of its factors. Each box holds an override, and an empty one inherits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

from flask.typing import ResponseReturnValue

from ...engine.run import Json
from ...engine.task import YOKED_TO
from ...errors import Faults
from ...notes import note
from ...store.studies import Study
from ...studies.factors import MAX_FACTORS, cell_name, cells_of
from ...studies.settings import parse_settings
from .controls import typed_overrides
from .editing import edit_page, study_in_form, typed_rows
from .fields import FormField
from .layout import condition_fields, groups_of, task_of


@dataclass
class _Named:
    """Conditions, factors or the levels of a factor, as they were typed."""

    tables: Json = field(default_factory=dict)
    new_names: dict[str, str] = field(default_factory=dict)
    """By the name that each had."""


def _typed_names(prefix: str, noun: str, faults: Faults, read: Callable[[str, str], Json]) -> _Named:
    """`read` gives a row's table, from the name that it had and what the names of its controls begin with."""
    found = _Named()
    for number, row in enumerate(typed_rows(prefix), 1):
        name, was = row.get("name", ""), row.get("was", "")
        if "remove" in row:
            continue
        table: Json = {}
        with faults.gathered():
            table = read(was, f"{prefix}.{number}.")
        if name in found.tables:
            faults.add(f"{prefix}.{number}.name", f"another {noun} has this name")
        elif name:
            found.tables[name], found.new_names[was] = table, name
        elif was or table:
            faults.add(f"{prefix}.{number}.name", f"give the {noun} a name")
    return found


def _typed_tables(prefix: str, noun: str, fields: list[FormField], before: Json, faults: Faults) -> _Named:
    found = _typed_names(prefix, noun, faults, lambda was, row: typed_overrides(fields, before.get(was, {}), row))
    for overrides in found.tables.values():
        # One that watches another goes on doing so when that is renamed.
        watched = overrides.get(YOKED_TO)
        if watched and watched not in found.tables and watched in found.new_names:
            overrides[YOKED_TO] = found.new_names[watched]
    return found


def _page(
    page: str, study: Study, read: Callable[[Json, Faults], Json], given_up: list[str], **shown: Any
) -> ResponseReturnValue:
    def changed(values: Json) -> Json:
        edited = read(values, faults := Faults())
        if faults.reasons:
            with faults.gathered():
                parse_settings(edited, study.settings)
        faults.raise_any()
        return edited

    groups, fields = groups_of(task_of(study.settings)), condition_fields(study.settings)
    values = study.settings.values()
    return edit_page(
        page, study, changed, names_given_up=given_up, groups=groups, fields=fields, values=values, **shown
    )


def conditions(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)
    fields, before = condition_fields(study.settings), study.settings.overrides

    def read(values: Json, faults: Faults) -> Json:
        return values | {"conditions": _typed_tables("conditions", "condition", fields, before, faults).tables}

    return _page("conditions", study, read, _given_up(typed_rows("conditions")), cells=cells_of(study.settings.factors))


def _given_up(rows: list[dict[str, str]]) -> list[str]:
    return [row["was"] for row in rows if row.get("was") and ("remove" in row or row.get("name") != row["was"])]


def factors(slug: str) -> ResponseReturnValue:
    """A study's plain conditions become the levels of its first factor."""
    study = study_in_form(slug)
    settings, rows = study.settings, typed_rows("factors")
    fields, cells = condition_fields(settings), cells_of(settings.factors)
    before = settings.factors or ({"group": settings.overrides} if settings.overrides else {})

    def read(values: Json, faults: Faults) -> Json:
        levels: dict[str, _Named] = {}

        def read_levels(was: str, row: str) -> Json:
            levels[was] = _typed_tables(f"{row}levels", "level", fields, before.get(was, {}), faults)
            return levels[was].tables

        found = _typed_names("factors", "factor", faults, read_levels)
        kept = {}
        for cell, own in values["conditions"].items() if cells else ():
            now = {was: levels[was].new_names.get(cells[cell].levels.get(was, "")) for was in found.new_names}
            if now.keys() == before.keys() and all(now.values()):
                kept[cell_name(cast(dict[str, str], now))] = own
            else:
                note(f"The condition {cell} is gone, and with it what was set for it alone.")
        return values | {"factors": found.tables, "conditions": kept}

    gone = {
        (row.get("was"), level)
        for n, row in enumerate(rows, 1)
        for level in _given_up(typed_rows(f"factors.{n}.levels"))
    }
    given_up = [name for name, cell in cells.items() if gone & cell.levels.items()]
    return _page(
        "factors", study, read, given_up if cells else [level for _, level in gone], factors=before, most=MAX_FACTORS
    )
