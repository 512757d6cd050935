"""Who is arriving: the recruiter that sent a person and their ID there, as their link shows."""

import hashlib
import re
from dataclasses import dataclass, field

from .links import Link, without_ending
from .recruiters import RECRUITERS, WITHOUT_A_SERVICE, OpenLink, Parameters, recruiter_of
from .recruiting import Recruiting

# The pattern is narrow enough that an ID is plain text in a URL, a spreadsheet and a payment list.
# The lab's form gives it to the browser, which needs the hyphen escaped.
PLAIN_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.\-]{0,63}")
_WORDS_IN_PLACEHOLDERS = ("survey", "session", "study", "participant", "assignment")
# The services' IDs are decimal or hexadecimal numbers, and each of these words has a letter after f.
_TEST_WORD = re.compile(r"test|preview|rehears|demo|pilot|debug|dummy|fake|example|sample|asdf|qwert|foo|^me$")
_UNGUESSABLE_LENGTH = 12
_CLICK_TRACKERS = {"fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "ttclid", "twclid", "igshid", "mc_eid"}
"""Advertisers and mailers add these to follow a person, so they are never stored."""


def is_plain_id(text: str) -> bool:
    return bool(PLAIN_ID.fullmatch(text))


def _is_placeholder(text: str) -> bool:
    words = "|".join((*RECRUITERS, *_WORDS_IN_PLACEHOLDERS))
    return bool(re.fullmatch(f"x+|null|none|undefined|({words})[_-]?(p?id|code)", text.lower()))


def real_id(value: str) -> str | None:
    """The value, unless it is empty, malformed or a placeholder that the service did not fill in."""
    text = value.strip()
    return text if is_plain_id(text) and not _is_placeholder(text) else None


def typed_id(source: str, value: str) -> str | None:
    """An ID that a person typed. It must look like the service's own, as a slip would cost them their pay."""
    text = real_id(value)
    return text if text and recruiter_of(source).is_well_formed(text) else None


@dataclass(frozen=True)
class Recruit:
    source: str = OpenLink.name
    id: str | None = None
    session: str | None = None
    """An unguessable value from the service. With the ID, it proves who someone is."""
    details: dict[str, str] = field(default_factory=dict)
    """Whatever else their link carried."""

    @property
    def is_from_a_service(self) -> bool:
        return self.source not in WITHOUT_A_SERVICE

    @property
    def needs_id(self) -> bool:
        return self.id is None and self.is_from_a_service

    @property
    def is_rehearsal(self) -> bool:
        """Whether the ID says that it is a test. One that is only unusual may be a real person's, so it counts."""
        return self.is_from_a_service and bool(self.id and _TEST_WORD.search(self.id.lower()))

    @property
    def identity(self) -> str | None:
        """A hash by which the person is recognised again, however the ID was capitalised."""
        return self.id and hashlib.sha256(f"{self.source}:{self.id.lower()}".encode()).hexdigest()


def _first_id(link: Link, name: str) -> str | None:
    """A link can hold a name twice, as an unfilled placeholder and again with its value."""
    return next(filter(None, (real_id(without_ending(value)) for value in link.values(name))), None)


def _recruit_of(source: str, names: Parameters, link: Link) -> Recruit:
    details = {name: value for name in (names.session, names.listing) if (value := _first_id(link, name))}
    session = details.get(names.session, "")
    proof = session if len(session) >= _UNGUESSABLE_LENGTH else None
    return Recruit(source, _first_id(link, names.id), proof, details | link.others({*names, *_CLICK_TRACKERS}))


def recruit_from(link: Link, recruiting: Recruiting) -> Recruit:
    named = [(source, names) for source, names in recruiting.parameters.items() if link.values(names.id)]
    named = named or [
        (source, Parameters(name))
        for source, service in recruiting.services.items()
        for name in service.other_id_parameters(link)
    ]
    if named:
        return min((_recruit_of(source, names, link) for source, names in named), key=lambda each: each.needs_id)
    # Where one service is the only way in online, a link without an ID has lost it, so the person is asked for it.
    if source := recruiting.only_service:
        return _recruit_of(source, recruiting.parameters[source], link)
    return Recruit(details=link.others(_CLICK_TRACKERS))
