"""Prolific's API: the requests, and the parts of the replies that are used. Amounts are in cents."""

import json
import os
from collections.abc import Mapping
from itertools import count
from typing import Any
from urllib.parse import quote, urlencode

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from ...engine.run import Json
from ...outside_calls import NoReply, NotDone, call

ADDRESS_VARIABLE = "ALIENMINDS_PROLIFIC_URL"
PAGE_SIZE = 200
_MOST_PAGES = 2000
_LONGEST_REASON = 600
_NOT_THERE = (400, 403, 404)
"""The API's description gives 400 for every error. A thing of another account's may well get either of the others."""


class Refused(NotDone):
    def __init__(self, message: str, http_status: int) -> None:
        super().__init__(message)
        self.is_not_there = http_status in _NOT_THERE


class CompletionCode(BaseModel):
    code: str | None = None


class Listing(BaseModel):
    """What Prolific calls a study."""

    id: str
    name: str
    status: str
    places: int = Field(validation_alias=AliasChoices("places", "total_available_places"))
    minutes: float = Field(validation_alias=AliasChoices("minutes", "estimated_completion_time"))
    reward: float
    external_study_url: str | None = None
    completion_codes: list[CompletionCode] | None = None
    currency_code: str | None = None

    @property
    def is_draft(self) -> bool:
        return self.status == "UNPUBLISHED"


class Entry(BaseModel):
    """A submission. Prolific also sends the person's IP address and more, which go no further than this."""

    id: str
    person: str | None = Field(None, validation_alias=AliasChoices("participant_id", "participant"))
    status: str
    study_id: str | None = None
    parent_study_id: str | None = None
    bonus_payments: list[float] | None = None


class Bonuses(BaseModel):
    id: str
    total_amount: float
    amount: float | None = None


class _Count(BaseModel):
    count: int | None = None


class _Page(BaseModel):
    results: list[Entry]
    meta: _Count = _Count()


class _Draft(BaseModel):
    id: str
    internal_name: str | None = None


class _Drafts(BaseModel):
    results: list[_Draft]


class _Cost(BaseModel):
    total_cost: float


def address() -> str:
    return os.environ.get(ADDRESS_VARIABLE, "https://api.prolific.com").rstrip("/")


def _path(*parts: str, **query: object) -> str:
    return "".join(f"/{quote(part, safe='')}" for part in parts) + "/" + (f"?{urlencode(query)}" if query else "")


def _words(detail: Any) -> str:
    """An error's detail is a sentence, a list of them, or such lists by field."""
    if isinstance(detail, Mapping):
        return " ".join(f"{field}: {_words(faults)}" for field, faults in detail.items())
    return " ".join(map(_words, detail)) if isinstance(detail, list) else str(detail)


def _reason(body: bytes) -> str:
    try:
        content = json.loads(body)
        error = content["error"] if isinstance(content.get("error"), dict) else content
        return _words(error.get("detail") or error.get("title") or error["message"])
    except ValueError, AttributeError, KeyError:
        return "It gave no reason."


class Client:
    def __init__(self, token: str) -> None:
        self._token = token

    def _send(self, method: str, path: str, content: Json | None = None) -> bytes:
        headers = {"Authorization": f"Token {self._token}", "Content-Type": "application/json"}
        body = None if content is None else json.dumps(content).encode()
        reply = call("Prolific", method, f"{address()}/api/v1{path}", headers, body)
        if reply.status == 401:
            raise Refused("Prolific does not accept the API token.", reply.status)
        if reply.is_refusal:
            reason = _reason(reply.body).replace(self._token, "(the token)")[:_LONGEST_REASON]
            raise Refused(f"Prolific refused: {reason}", reply.status)
        return reply.body

    def _read[Shape: BaseModel](self, shape: type[Shape], method: str, path: str, content: Json | None = None) -> Shape:
        try:
            return shape.model_validate_json(self._send(method, path, content))
        except ValidationError:
            raise NoReply("Prolific's answer could not be read.") from None

    def check_token(self) -> None:
        self._send("GET", _path("users", "me"))

    def create_draft(self, content: Json) -> Listing:
        return self._read(Listing, "POST", _path("studies"), content)

    def draft_named(self, internal_name: str) -> str | None:
        drafts = self._read(_Drafts, "GET", _path("studies", state="UNPUBLISHED")).results
        return next((each.id for each in drafts if each.internal_name == internal_name), None)

    def listing(self, listing: str) -> Listing:
        return self._read(Listing, "GET", _path("studies", listing))

    def delete_draft(self, listing: str) -> None:
        self._send("DELETE", _path("studies", listing))

    def transition(self, listing: str, action: str) -> None:
        self._send("POST", _path("studies", listing, "transition"), {"action": action})

    def set_places(self, listing: str, places: int) -> None:
        self._send("PATCH", _path("studies", listing), {"total_available_places": places})

    def cost(self, reward: float, places: int) -> int:
        """With fees and tax."""
        content = {"reward": reward, "total_available_places": places}
        return round(self._read(_Cost, "POST", _path("study-cost-calculator"), content).total_cost)

    def submission(self, submission: str) -> Entry:
        return self._read(Entry, "GET", _path("submissions", submission))

    def submissions(self, listing: str) -> list[Entry]:
        """Prolific's client pages by offset and its API's description by number, so each request says both."""
        found: dict[str, Entry] = {}
        for number in count(1):
            query = {"limit": PAGE_SIZE, "offset": len(found), "page_size": PAGE_SIZE, "page": number}
            # With the oldest first, someone who starts meanwhile moves nobody to another page.
            page = self._read(_Page, "GET", _path("studies", listing, "submissions", ordering="started_at", **query))
            before = len(found)
            found |= {each.id: each for each in page.results}
            if len(found) == before or len(found) == page.meta.count or number == _MOST_PAGES:
                break
        if len(found) < (page.meta.count or 0) or number == _MOST_PAGES:
            raise NoReply("Prolific gave only some of the submissions.")
        return list(found.values())

    def approve(self, submissions: list[str]) -> None:
        self._send("POST", _path("submissions", "bulk-approve"), {"submission_ids": submissions})

    def set_up_bonuses(self, listing: str, lines: str) -> Bonuses:
        """The lines have their amounts in pounds or dollars. This pays nobody."""
        content = {"study_id": listing, "csv_bonuses": lines}
        return self._read(Bonuses, "POST", _path("submissions", "bonus-payments"), content)

    def pay_bonuses(self, bonuses: str) -> None:
        """Each call pays them again."""
        self._send("POST", _path("bulk-bonus-payments", bonuses, "pay"))
