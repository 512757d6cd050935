"""What the server itself does with a recruiter's service. A plugin makes the calls, and the core keeps the records.

No method here is called inside a transaction or while a response is being saved. One that cannot get its answer
raises `NotDone` or `NoReply`.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar, NamedTuple

from sqlalchemy import select

from ..engine.run import Json
from ..registry import resolved
from ..store.database import Database
from ..store.schema import listings
from ..store.studies import Study, changing_study
from ..studies.recruiters import Recruiter
from ..studies.recruits import Recruit
from ..studies.submissions import Submission
from .service_tokens import token_of

_l = listings.c


class Service:
    """One study's use of a recruiter's API. It is made anew for each request and each round of background work."""

    def __init__(self, database: Database, study: Study, recruiter: Recruiter) -> None:
        self.database, self.study, self.recruiter = database, study, recruiter
        self.source, self.label = recruiter.name, recruiter.label
        with database.read() as connection:
            self.token = token_of(connection, study, self.source) if recruiter.needs_token else None

    @property
    def is_connected(self) -> bool:
        return bool(self.token) or not self.recruiter.needs_token

    def has_work(self) -> bool:
        """Whether `work` has anything to do. Each worker asks every few seconds, so this may only read the database."""
        return False

    def work(self) -> None:
        """A round of background work. It is repeated after a failure or a crash, so repeating it must be harmless."""

    def panel(self) -> dict[str, Any]:
        """What `recruit_template` gets as `service` when an admin looks. It makes no call, so that Recruit is quick."""
        return {}

    def missing_before_recruiting(self) -> list[str]:
        """As the recruiter's method of this name, for what the settings alone do not show. It makes no call."""
        return []

    def listings(self) -> dict[str, Json]:
        """What `keep_listing` has stored, by the listing's ID."""
        with self.database.read() as connection:
            query = select(_l.listing, _l.details).where(_l.study_id == self.study.id, _l.source == self.source)
            return dict(connection.execute(query.order_by(_l.listing)).all())

    def keep_listing(self, listing: str, details: Json | None) -> None:
        """Store what the service says of one of the study's listings, or with None forget the listing."""
        if self.listings().get(listing) == details:
            return
        key = {"study_id": self.study.id, "source": self.source, "listing": listing}
        with changing_study(self.database, self.study.slug) as (connection, _):
            connection.execute(listings.delete().filter_by(**key))
            if details is not None:
                connection.execute(listings.insert().values(**key, details=details))


class Payout(NamedTuple):
    """One line of a list that the server sends."""

    submission: str
    cents: int


class Quote(NamedTuple):
    """What a list will cost. It is stored, shown to the researcher, and given back to `pay`."""

    cents: int
    """With the service's fees."""
    currency: str
    reference: str = ""


class PayingService(Service, ABC):
    """A service that has listings and submissions, and pays people when asked to."""

    settling_minutes: ClassVar[int] = 30
    """How long a bonus that the service has accepted can take to show in `bonuses_paid`."""

    @abstractmethod
    def submission_of(self, recruit: Recruit) -> Submission | None:
        """The submission that the person's link names, if it is theirs and belongs to a listing of this study."""

    @abstractmethod
    def submissions(self) -> list[Submission]:
        """Every submission of every listing. Someone who is left out is taken to have invented their ID."""

    @abstractmethod
    def bonuses_paid(self, people: Collection[str]) -> dict[str, int]:
        """The cents that each of these people has had as bonuses in this study, by whatever route."""

    @abstractmethod
    def quote(self, kind: str, listing: str, payouts: Sequence[Payout]) -> Quote:
        """Price an `approval` or `bonus` list. This must pay nobody."""

    @abstractmethod
    def pay(self, kind: str, quote: Quote, payouts: Sequence[Payout]) -> None:
        """Send the list, in one request. Raise `NotDone` only if it is certain that nobody was paid."""


def service_of(database: Database, study: Study, source: str) -> Service | None:
    recruiter = study.settings.recruiting.services.get(source)
    if not (recruiter and recruiter.uses_service()):
        return None
    kind: type[Service] = resolved(recruiter.service)
    return kind(database, study, recruiter)


def paying_service(database: Database, study: Study, source: str) -> PayingService | None:
    """The source's service, if it pays and is connected."""
    service = service_of(database, study, source)
    return service if isinstance(service, PayingService) and service.is_connected else None


def missing_before_recruiting(database: Database, study: Study) -> list[str]:
    """A sentence for each thing that would go wrong for people from a service that the study admits."""
    missing = study.settings.recruiting.notices
    for source, recruiter in study.settings.recruiting.services.items():
        if recruiter.admits:
            service = service_of(database, study, source)
            missing += recruiter.missing_before_recruiting() + (service.missing_before_recruiting() if service else [])
    return missing
