"""What the ledger says is due, and the lists that have been made from it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from ..errors import NotFound
from ..store.schema import participants, payment_lists, payments, restores
from ..store.studies import Study
from ..studies.recruiters import Payment, Recruiter, recruiter_of
from ..studies.submissions import SubmissionStatus
from .ledger import Entry, money
from .visits import Stored

KINDS = {"approval": "Approvals", "bonus": "Bonuses"}

_p, _list = participants.c, payment_lists.c


_WITHOUT_A_SUBMISSION = (None, SubmissionStatus.UNCONFIRMED, SubmissionStatus.UNKNOWN, SubmissionStatus.REPLACED)


class Route(StrEnum):
    """How a list is paid. It is fixed when the list is made, so that none can be both pasted and sent."""

    BY_HAND = "by hand"
    SERVICE = "by the server"
    FOUND = "paid elsewhere"


class Group(NamedTuple):
    """The payments that can share a list."""

    source: str
    kind: str
    listing: str


class Due(NamedTuple):
    participant: int
    cents: int
    can_be_sent: bool
    """Their submission is known, and is in a state to take this payment."""


def owed(entries: Sequence[Entry]) -> dict[Group, list[Due]]:
    """What people are due, and no list holds yet. Where a source has one listing, everyone from it belongs to that."""
    listings: dict[str, set[str]] = {}
    for entry in entries:
        listings.setdefault(entry.source, set()).update(filter(None, [entry.listing]))
    found: dict[Group, list[Due]] = {}
    for entry in entries:
        listing = min(listings[entry.source]) if len(listings[entry.source]) == 1 else entry.listing
        if entry.approval_due:
            due = Due(entry.participant, 0, entry.submission_status == SubmissionStatus.AWAITING_REVIEW)
            found.setdefault(Group(entry.source, "approval", listing), []).append(due)
        if entry.balance > 0:
            due = Due(entry.participant, entry.balance, entry.submission_status not in _WITHOUT_A_SUBMISSION)
            found.setdefault(Group(entry.source, "bonus", listing), []).append(due)
    return dict(sorted(found.items()))


def next_list(group: Group, due: Sequence[Due], route: str) -> list[Due]:
    """Those of a group whom one list of this route holds."""
    chosen = [each for each in due if each.can_be_sent or route == Route.BY_HAND]
    return chosen[: recruiter_of(group.source).list_sizes.get(group.kind)]


def restore_of(connection: Connection, study: Study) -> Stored | None:
    """When the study's ledger came from a backup, and when it was then checked."""
    return connection.execute(restores.select().where(restores.c.study_id == study.id)).first()


def unchecked_restore(connection: Connection, study: Study) -> Stored | None:
    """While there is one, no bonus may be listed, as some may have been paid since the backup."""
    restore = restore_of(connection, study)
    return restore if restore and not restore.checked_at else None


def lists_of(connection: Connection, study: Study) -> Sequence[Stored]:
    totals = func.count().label("people"), func.sum(payments.c.cents).label("cents")
    query = select(payment_lists, *totals).join(payments).where(_list.study_id == study.id)
    return connection.execute(query.group_by(_list.id).order_by(_list.id.desc())).all()


def find_list(connection: Connection, study: Study, list_id: int) -> Stored:
    query = select(payment_lists).where(_list.study_id == study.id, _list.id == list_id)
    if row := connection.execute(query).first():
        return row
    raise NotFound("This study has no such list. It was discarded, or all on it were found to have been paid.")


class Line(NamedTuple):
    participant: int
    name: str | None
    """Their ID, or else their own code. None once their data is erased."""
    cents: int
    excessive: bool
    """Paying this line would give them more than they are now due."""
    submission: str | None
    approved: bool


@dataclass(frozen=True)
class CheckedList:
    row: Stored
    lines: list[Line]

    @property
    def recruiter(self) -> type[Recruiter]:
        return recruiter_of(self.row.source)

    @property
    def outdated(self) -> bool:
        return any(line.excessive for line in self.lines)

    @property
    def payable_lines(self) -> list[Line]:
        """Without the people who were erased, or whom the service has approved since the list was made."""
        return [line for line in self.lines if line.name and not (self.row.kind == "approval" and line.approved)]

    def text(self, well_formed: bool = True) -> str:
        """The list in the form that its recruiter takes. It is empty unless it is safe to pay.

        One ID that is not in the service's form makes it refuse a whole list, so such lines have a text of their own.
        """
        if self.row.paid_at or self.outdated or self.row.route != Route.BY_HAND:
            return ""
        chosen = [
            Payment(line.name, money(line.cents))
            for line in self.payable_lines
            if line.name and self.recruiter.is_well_formed(line.name) == well_formed
        ]
        return self.recruiter.list_text(self.row.kind, chosen) if chosen else ""


def checked_list(connection: Connection, row: Stored, entries: Iterable[Entry]) -> CheckedList:
    """A list, with each line checked against the study's ledger as it is now."""
    due = {entry.participant for entry in entries if (entry.balance >= 0 if row.kind == "bonus" else entry.payable)}
    query = select(
        _p.id, func.coalesce(_p.recruiter_id, _p.code), payments.c.cents, *_p["submission", "submission_status"]
    )
    people = connection.execute(query.join(payments).where(payments.c.list_id == row.id).order_by(_p.id))
    lines = [
        Line(
            who,
            name,
            cents,
            excessive=bool(name and not row.paid_at and who not in due),
            submission=submission,
            approved=status == SubmissionStatus.APPROVED,
        )
        for who, name, cents, submission, status in people
    ]
    return CheckedList(row, lines)
