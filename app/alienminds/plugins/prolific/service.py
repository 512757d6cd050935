"""A study's listings on Prolific, their submissions, and paying through them."""

from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from ...reporting.ledger import money
from ...service_api import NotDone, PayingService, Payout, Quote, Submission, SubmissionStatus
from ...studies.recruits import Recruit
from .client import Client, Entry, Listing, Refused
from .recruiter import Prolific

_STATUSES = {
    "AWAITING REVIEW": SubmissionStatus.AWAITING_REVIEW,
    "APPROVED": SubmissionStatus.APPROVED,
    "PARTIALLY APPROVED": SubmissionStatus.APPROVED,
    "REJECTED": SubmissionStatus.REJECTED,
    "RETURNED": SubmissionStatus.RETURNED,
    "TIMED-OUT": SubmissionStatus.TIMED_OUT,
    "SCREENED OUT": SubmissionStatus.SCREENED_OUT,
}
"""Any other status, such as ACTIVE or RESERVED, counts as under way."""
_REQUESTS_AT_ONCE = 4


def _submission(entry: Entry, listing: str) -> Submission:
    return Submission(_STATUSES.get(entry.status, SubmissionStatus.UNDER_WAY), entry.id, entry.person or "", listing)


def leads_elsewhere(listing: Listing) -> str:
    return f"The URL of “{listing.name}” on Prolific does not lead to this study."


class ProlificService(PayingService):
    recruiter: Prolific

    @cached_property
    def client(self) -> Client:
        if not self.token:
            raise NotDone("This study is not connected to Prolific. Give an API token under Recruit.")
        return Client(self.token.secret)

    def known_listings(self) -> list[Listing]:
        """As Prolific last described them."""
        return [Listing.model_validate(details) for details in self.listings().values()]

    def keep(self, listing: Listing) -> Listing:
        self.keep_listing(listing.id, listing.model_dump())
        return listing

    def leads_here(self, listing: Listing) -> bool:
        path = urlsplit(listing.external_study_url or "").path
        return path.rstrip("/").lower().endswith(f"/s/{self.study.slug}")

    def refresh(self) -> list[Listing]:
        """A draft may have been published, changed or deleted on Prolific itself."""
        for known in self.known_listings():
            try:
                self.keep(self.client.listing(known.id))
            except Refused as refusal:
                if not (known.is_draft and refusal.is_not_there):
                    raise
                self.keep_listing(known.id, None)
        return self.known_listings()

    def _adopt(self, listing_id: str) -> bool:
        """A listing that was made or copied on Prolific itself becomes known with the first person whom it sends."""
        if listing_id in self.listings():
            return True
        listing = self.client.listing(listing_id)
        return self.leads_here(listing) and bool(self.keep(listing))

    def submission_of(self, recruit: Recruit) -> Submission | None:
        if not (recruit.session and recruit.id):
            return None
        try:
            entry = self.client.submission(recruit.session)
        except Refused as refusal:
            if refusal.is_not_there:
                return None
            raise
        listing = entry.parent_study_id or entry.study_id
        if listing and (entry.person or "").lower() == recruit.id.lower() and self._adopt(listing):
            return _submission(entry, listing)
        return None

    def _entries(self, listings: list[Listing]) -> list[tuple[Entry, str]]:
        return [
            (entry, each.id) for each in listings if not each.is_draft for entry in self.client.submissions(each.id)
        ]

    def submissions(self) -> list[Submission]:
        return [_submission(entry, listing) for entry, listing in self._entries(self.refresh())]

    def bonuses_paid(self, people: Collection[str]) -> dict[str, int]:
        """The API promises the amounts only of a single submission, so the lists serve only to rule people out."""
        names = {person.lower(): person for person in people}
        entries = [entry for entry, _ in self._entries(self.known_listings()) if entry.bonus_payments != []]
        theirs = {entry.id: name for entry in entries if (name := names.get((entry.person or "").lower()))}
        totals: Counter[str] = Counter()
        with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
            for entry in pool.map(self.client.submission, theirs):
                totals[theirs[entry.id]] += round(sum(entry.bonus_payments or ()))
        return totals

    def quote(self, kind: str, listing: str, payouts: Sequence[Payout]) -> Quote:
        found = self.client.listing(listing)
        if kind == "approval":
            return Quote(self.client.cost(found.reward, len(payouts)), found.currency_code or "")
        lines = "\n".join(f"{each.submission},{money(each.cents)}" for each in payouts)
        bonuses, cents = self.client.set_up_bonuses(listing, lines), sum(each.cents for each in payouts)
        # They are sent in one unit and answered in another, so a misreading would pay a hundred times too much.
        if not cents <= bonuses.total_amount <= 3 * cents or round(bonuses.amount or cents) != cents:
            raise NotDone(
                f"Prolific would charge {money(round(bonuses.total_amount))} for bonuses of {money(cents)}, which "
                "cannot be right. Discard this list, and make one to paste."
            )
        return Quote(round(bonuses.total_amount), found.currency_code or "", bonuses.id)

    def pay(self, kind: str, quote: Quote, payouts: Sequence[Payout]) -> None:
        if kind == "approval":
            self.client.approve([each.submission for each in payouts])
        else:
            self.client.pay_bonuses(quote.reference)

    def faults_of(self, listing: Listing) -> list[str]:
        """Why the people whom this listing sends could not take part, or could not be paid."""
        faults = [] if self.leads_here(listing) else [leads_elsewhere(listing)]
        if not {*self.recruiter.codes()} <= {each.code for each in listing.completion_codes or ()}:
            faults.append(f"“{listing.name}” on Prolific does not have all three of this study's completion codes.")
        if self.study.state != "open" or not self.recruiter.admits:
            faults.append(f"People from “{listing.name}” are turned away until this study is open to Prolific.")
        return faults

    def missing_before_recruiting(self) -> list[str]:
        listings = self.known_listings()
        missing = [fault for each in listings if each.status == "ACTIVE" for fault in self.faults_of(each)]
        if listings and not self.token:
            missing.append(
                "The study has no token for Prolific, so arrivals are not confirmed and returns are not seen."
            )
        return missing

    def panel(self) -> dict[str, Any]:
        return {"listings": self.known_listings()}
