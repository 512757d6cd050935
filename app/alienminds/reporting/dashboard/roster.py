"""The searchable list of a study's participants."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Text, case, cast, func, or_, select, true

from ...engine.run import Status
from ...store.prepared import Among, listed
from ...store.schema import not_excluded, participants
from ...store.studies import Study, versions_of
from ...studies.recruiters import SOURCES
from ..quality import flags_by_participant
from ..visits import Stored
from .standing import Standing, code_shown, standing

PAGE = 50
FILTERS = (*(each.value for each in Standing), "flagged", "excluded")

# Anything shorter is part of most IDs and codes, so it matches only a whole value.
_SHORTEST_PART = 3
_SHORTEST_PART_IN_DIGITS = 6

_p = participants.c


class Listed(NamedTuple):
    row: Stored
    standing: str
    code: str | None
    flags: dict[str, str]


def roster(
    connection: Connection, study: Study, data: str, *, search: str, only: str, page: int, private: bool
) -> tuple[list[Listed], int]:
    """A page of the matches, newest first, and their number. Only a `private` search looks at IDs and codes."""
    where = [_p.study_id == study.id, _p.data == data, _matching(search, private)]
    if only == "flagged":
        where.append(_flagged(connection, where))
    elif only == "excluded":
        where.append(~not_excluded())
    elif only in FILTERS:
        where.append(standing(study) == only)
    query = select(participants, standing(study).label("standing")).where(*where).order_by(_p.id.desc())
    rows = connection.execute(query.offset((page - 1) * PAGE).limit(PAGE)).all()
    flags, versions = flags_by_participant(connection, rows), versions_of(connection, study.id)
    people = [Listed(row, row.standing, code_shown(row, study, versions), flags[row.id]) for row in rows]
    return people, connection.execute(select(func.count()).where(*where)).scalar_one()


def stored_people(connection: Connection, study: Study, search: str, page: int) -> Sequence[Stored]:
    """For a study whose settings cannot be read: a page of those who are not erased, and one more if there are more."""
    query = select(participants).where(_p.study_id == study.id, _p.status != Status.WITHDRAWN, _matching(search, True))
    return connection.execute(query.order_by(_p.id.desc()).offset((page - 1) * PAGE).limit(PAGE + 1)).all()


def _matching(search: str, private: bool) -> ColumnElement[bool]:
    """Whatever the list shows of a person's number, source, condition, ID or code finds them."""
    if not (term := " ".join("".join(filter(str.isprintable, word)) for word in search.split()).strip()):
        return true()
    number = cast(_p.id, Text)
    if named := re.fullmatch(r"(?:participant ?#?|#) ?([0-9]+)", term, re.IGNORECASE):
        # A lab label may well be "Participant3".
        return or_(number == named[1], *([func.lower(_p.recruiter_id) == term.lower()] if private else []))
    source_label = case(dict(SOURCES), value=_p.source, else_=_p.source)
    columns = (source_label, _p.condition, *((_p.recruiter_id, _p.code) if private else ()))
    if len(term) < (_SHORTEST_PART_IN_DIGITS if term.isdecimal() else _SHORTEST_PART):
        return or_(number == term, *(func.lower(column) == term.lower() for column in columns))
    return or_(number == term, *(column.icontains(term, autoescape=True) for column in columns))


def _flagged(connection: Connection, where: list[ColumnElement[bool]]) -> ColumnElement[bool]:
    candidates = select(participants).where(*where, _p.flags.is_not(None) | _p.points.is_(None))
    flags = flags_by_participant(connection, connection.execute(candidates).all())
    return Among(_p.id, listed(participant for participant, found in flags.items() if found))
