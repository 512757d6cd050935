"""Each person's bonus: what they have earned, what is on an unpaid list, and what has been paid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from sqlalchemy import Connection, exists, func, or_, select

from ..engine.run import Status
from ..store.schema import (
    earnings,
    not_excluded,
    participants,
    pay_grants,
    payment_lists,
    payments,
    repricings,
    versions,
)
from ..store.studies import Study, Version, version_by_id, versions_of
from ..studies.options import Options
from ..studies.submissions import SubmissionStatus
from .dashboard.standing import Standing, standing
from .visits import Stored

PAID_AS_A_GROUP = (Standing.STOPPED, Standing.SCREENED_OUT)
"""The study ended these visits, so the researcher may want to pay them all. Dropouts are decided one by one."""

_p, _list = participants.c, payment_lists.c
_GRANTED = exists().where(pay_grants.c.participant_id == _p.id)
_EARNS = (_p.status != Status.WITHDRAWN) & or_(_p.status == Status.FINISHED, _p.pay_withheld.is_(False), _GRANTED)
_PAYABLE = _EARNS & _p.pay_withheld.is_not(True)
_ON_AN_APPROVAL_LIST = exists().where(
    payments.c.participant_id == _p.id, payments.c.list_id == _list.id, _list.kind == "approval"
)
_APPROVAL_DUE = (
    _PAYABLE & ~_ON_AN_APPROVAL_LIST & _p.submission_status.is_distinct_from(SubmissionStatus.APPROVED.value)
)


def money(cents: int) -> str:
    return f"{cents // 100}.{cents % 100:02d}"


def bonus_cents(points: float, options: Options) -> int:
    """Rounded half up to a cent, and never above the cap."""
    # Points are sums of 1/m. Rounding them first keeps a float's last bit from deciding a half cent.
    earned = (100 * options.bonus_per_point * Decimal(f"{points:.9f}")).to_integral_value(ROUND_HALF_UP)
    return min(int(earned), int(100 * options.bonus_cap))


def bonus_rules(connection: Connection, study: Study) -> dict[int, Version]:
    """By the id of the version that people started on: the version whose rule prices their points."""
    latest = select(func.max(versions.c.id)).join(repricings).where(versions.c.study_id == study.id)
    repriced_to = connection.scalar(latest) or 0
    return {v.id: version_by_id(connection, max(v.id, repriced_to)) for v in versions_of(connection, study.id)}


def other_rules_in_use(connection: Connection, study: Study) -> bool:
    """Whether anyone, finished or not, has another rule than today's."""
    rules, today = bonus_rules(connection, study), study.settings.options
    started_on = select(_p.version_id).distinct().where(_p.study_id == study.id, _p.data == "real")
    in_use = [rules[version_id].settings.options for version_id in connection.scalars(started_on) if version_id]
    return any((rule.bonus_per_point, rule.bonus_cap) != (today.bonus_per_point, today.bonus_cap) for rule in in_use)


@dataclass(frozen=True)
class Entry:
    """One person's line of the ledger. Amounts are in cents."""

    participant: int
    source: str
    recruiter_id: str | None
    listing: str
    """The listing on the service that they came from, or else nothing."""
    submission_status: str | None
    payable: bool
    """They finished, or the researcher chose to pay them, and their pay is not withheld."""
    granted: bool
    unscored: bool
    """They earn a bonus, but it is not in the ledger yet."""
    points: float
    earned: int
    listed: int
    """On lists that are not yet marked as paid."""
    paid: int
    approval_listed: bool
    approved: bool
    """On a paid list, or by the service's own account."""
    approval_due: bool

    @property
    def balance(self) -> int:
        """What a new list may hold. It is negative if the lists already hold more than they are due."""
        return (self.earned if self.payable else 0) - self.listed - self.paid


def ledger(connection: Connection, study: Study, participant: int | None = None) -> list[Entry]:
    """Every real participant, or one of them. `collection.payments.enter_earnings` first adds the newcomers."""
    chosen = [_p.study_id == study.id, _p.data == "real", *([_p.id == participant] if participant else [])]
    cents: Counter[tuple[int, str, bool]] = Counter()
    lines = select(_p.id, _list.kind, _list.paid_at, payments.c.cents).join_from(payments, payment_lists)
    for who, kind, paid_at, amount in connection.execute(lines.join(participants).where(*chosen)):
        cents[who, kind, paid_at is not None] += amount
    people = select(
        *_p["id", "source", "recruiter_id", "recruiter_details", "listing", "submission_status"],
        _EARNS.label("earns"),
        _PAYABLE.label("payable"),
        _APPROVAL_DUE.label("approval_due"),
        _GRANTED.label("granted"),
        *earnings.c["points", "cents"],
    )
    in_link = {source: names.listing for source, names in study.settings.recruiting.parameters.items()}
    return [
        Entry(
            participant=row.id,
            source=row.source,
            recruiter_id=row.recruiter_id,
            listing=row.listing or (row.recruiter_details or {}).get(in_link.get(row.source), ""),
            submission_status=row.submission_status,
            payable=bool(row.payable),
            granted=bool(row.granted),
            unscored=bool(row.earns and row.cents is None),
            points=row.points or 0,
            earned=row.cents if row.earns and row.cents else 0,
            listed=cents[row.id, "bonus", False],
            paid=cents[row.id, "bonus", True],
            approval_listed=(row.id, "approval", False) in cents,
            approved=(row.id, "approval", True) in cents or row.submission_status == SubmissionStatus.APPROVED,
            approval_due=bool(row.approval_due),
        )
        for row in connection.execute(people.outerjoin_from(participants, earnings).where(*chosen).order_by(_p.id))
    ]


def someone_is_due(connection: Connection, study: Study, source: str) -> bool:
    """Whether an approval is due to someone whose service has not been asked. This is far quicker than the ledger."""
    unasked = _p.study_id == study.id, _p.data == "real", _p.source == source, _p.submission_status.is_(None)
    return connection.execute(select(_p.id).where(*unasked, _APPROVAL_DUE).limit(1)).first() is not None


def submission_counts(connection: Connection, study: Study, source: str) -> dict[str, int]:
    query = select(_p.submission_status, func.count()).filter_by(study_id=study.id, data="real", source=source)
    return dict(connection.execute(query.where(_p.submission_status.is_not(None)).group_by(_p.submission_status)).all())


def not_entered(connection: Connection, study: Study, participant: int | None = None) -> Sequence[Stored]:
    """Those who earn a bonus, and whose responses the ledger has not yet counted to the last."""
    query = select(participants).outerjoin(earnings).where(_p.study_id == study.id, _p.data == "real", _EARNS)
    if participant:
        query = query.where(_p.id == participant)
    return connection.execute(query.where(earnings.c.seq.is_distinct_from(_p.seq)).order_by(_p.id)).all()


def undecided(connection: Connection, study: Study) -> dict[str, list[int]]:
    """By standing: the people in `PAID_AS_A_GROUP` whom the researcher has neither chosen to pay nor excluded."""
    query = select(standing(study), _p.id).where(_p.study_id == study.id, _p.data == "real", not_excluded())
    found: dict[str, list[int]] = {}
    for name, who in connection.execute(query.where(standing(study).in_(PAID_AS_A_GROUP), ~_GRANTED).order_by(_p.id)):
        found.setdefault(name, []).append(who)
    return found
