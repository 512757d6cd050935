"""What a recruiter is: a source of participants, with its settings and the ways in which people arrive, leave and
are paid. Services such as panels are plugins. The open link and the lab are defined here, since every study has them.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, ConfigDict, Field

from ..registry import Catalogue, PluginError
from ..typed_numbers import TypedNumbers
from .links import Link
from .options import Options, declared

SWITCH = "admit_"
"""The setting that says whether a recruiter's people may start is this, followed by the recruiter's name."""
_NAME = re.compile(r"[a-z][a-z0-9]{0,19}")
_RESERVED_NAMES = ("link", "lab", "preview", "simulated")
"""These are stored as the source of visits that no service sent."""


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if url and (parts.scheme not in ("http", "https") or not parts.hostname):
        raise ValueError("paste the whole address, starting with https://")
    return url


Address = Annotated[str, Field(max_length=1000), AfterValidator(_web_address)]
Parameter = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,39}$")]


def recruiter_setting(default: Any, title: str, description: str, secret: bool = False, **limits: Any) -> Any:
    """Declare a setting. If `default` is a function, it is called once for each study.

    A secret setting grants credit for one listing, so it is never exported, cloned or shown to a read-only account.
    """
    return declared(default, title, description, {"secret": secret}, **limits)


def admission_switch(title: str, description: str, default: bool = False) -> Any:
    """Declare the setting `admit_<name>`. The default holds only for studies that are made from now on."""
    return Field(default, title=title, description=description, json_schema_extra={"group": "admission"})


def owns_key(recruiter: str, key: str) -> bool:
    """Whether a setting or text is the recruiter's. The key alone tells, so this works when the plugin is gone."""
    return key in (f"{SWITCH}{recruiter}", f"leave_{recruiter}") or key.startswith(f"{recruiter}_")


class Parameters(NamedTuple):
    """The names of the parameters that a service fills in, in the link by which it sends someone."""

    id: str
    session: str = ""
    listing: str = ""


@dataclass(frozen=True)
class Exit:
    code: str | None = None
    url: str | None = None
    advice: str | None = None
    """The key of the text that says what to do next."""


class Payment(NamedTuple):
    """One line of a list."""

    id: str
    """The person's ID on the service, or their own code if they have none."""
    amount: str
    """The bonus with two decimals, such as 4.25."""


class Recruiter(TypedNumbers):
    """The fields are settings of the study, so an instance is a recruiter as one study has set it up.

    A recruiter called `panel` has the setting `admit_panel` and the text `leave_panel`. The keys of all its other
    settings and texts start with `panel_`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, validate_default=True)

    name: ClassVar[str]
    """It is stored as the source of each participant, so it must never change."""
    label: ClassVar[str]
    """What participants and the dashboard's tables call it."""
    full_label: ClassVar[str] = ""
    """The heading of its settings and of its part of the Recruit page, if that is not `label`."""
    order: ClassVar[int] = 100
    """A lower number comes first on pages, and wins when a link carries the IDs of two services."""
    text: ClassVar[Mapping[str, str]] = {}
    """`leave_<name>` tells someone who has not finished how to give up their place on the service."""
    id_pattern: ClassVar[str] = ".+"
    has_lasting_ids: ClassVar[bool] = False
    """Whether a person has the same ID in every study, so that one study can refuse the people of another."""
    link_label: ClassVar[str] = "Study URL"
    recruit_template: ClassVar[str] = ""
    """Jinja source for the Recruit page, below the link. The manual lists what it gets."""
    replaces_dropouts: ClassVar[bool] = False
    """Whether the service sends someone else as soon as a person gives up their place there."""
    list_sizes: ClassVar[Mapping[str, int]] = {}
    """The most people that the service takes on one `approval` or `bonus` list."""
    service: ClassVar[str] = ""
    """The "module:name" of its `Service`, if the server itself calls the service."""
    needs_token: ClassVar[bool] = False
    """Whether those calls wait until an admin has given an API token."""
    pages: ClassVar[str] = ""
    """The "module:name" of a Flask blueprint, with pages for admins below a study's Recruit page."""

    @classmethod
    def __pydantic_init_subclass__(cls, **arguments: Any) -> None:
        """A mistake in a plugin is refused when it loads, before any study has stored its keys."""
        super().__pydantic_init_subclass__(**arguments)
        if "name" not in vars(cls) or cls.__module__ == __name__:
            return
        if not _NAME.fullmatch(cls.name) or cls.name in _RESERVED_NAMES:
            raise PluginError(f"Call the recruiter {cls.name!r} something else, in up to 20 small letters and digits.")
        if taken := [key for key in Options.model_fields if owns_key(cls.name, key)]:
            raise PluginError(f"A recruiter cannot be called {cls.name}, as every study has the setting {taken[0]}.")
        if not hasattr(cls, "label") or f"{SWITCH}{cls.name}" not in cls.model_fields:
            raise PluginError(f"The recruiter {cls.name} needs a label and the setting {SWITCH}{cls.name}.")
        if foreign := [key for key in (*cls.model_fields, *cls.text) if not owns_key(cls.name, key)]:
            raise PluginError(f"The key {foreign[0]} of the recruiter {cls.name} must start with {cls.name}_.")
        for key, field in cls.model_fields.items():
            if field.is_required() or not (field.title and field.description):
                raise PluginError(
                    f"Declare {key} with recruiter_setting or admission_switch, so that forms can show it."
                )

    @classmethod
    def heading(cls) -> str:
        return cls.full_label or cls.label

    @classmethod
    def secret_keys(cls) -> list[str]:
        extras = {key: field.json_schema_extra for key, field in cls.model_fields.items()}
        return [key for key, extra in extras.items() if isinstance(extra, dict) and extra.get("secret")]

    @property
    def admits(self) -> bool:
        return bool(getattr(self, f"{SWITCH}{self.name}"))

    @classmethod
    def is_well_formed(cls, recruiter_id: str) -> bool:
        """Whether the service could have issued this ID."""
        return bool(re.fullmatch(cls.id_pattern, recruiter_id))

    def uses_service(self) -> bool:
        """Whether the server calls the service for a study with these settings."""
        return bool(self.service)

    def missing_before_recruiting(self) -> list[str]:
        """A sentence for each setting without which the service's people would not be paid or credited."""
        return []

    def parameters(self) -> Parameters:
        """By default, the setting `<name>_parameter` names the parameter that carries the ID."""
        return Parameters(getattr(self, f"{self.name}_parameter", ""))

    def other_id_parameters(self, link: Link) -> Sequence[str]:
        """The parameters of this link that hold the service's ID. It is asked only if the link names no service."""
        return ()

    def entry_query(self) -> str:
        """What follows the study's address in the link that the researcher pastes into the service."""
        return ""

    def way_back(self, outcome: str, recruiter_id: str | None) -> Exit:
        """The code and the address by which the service learns of an outcome, where it has them.

        The outcome is `finished`, `screened_out`, `declined`, `withdrawn`, `closed` or `turned_away`.
        """
        return Exit()

    def home_url(self) -> str | None:
        """Where people go when the service has no address for their outcome."""
        return None

    @classmethod
    def list_text(cls, kind: str, payments: Sequence[Payment]) -> str:
        """An `approval` or `bonus` list, in the form that the service takes."""
        return "".join(f"{each.id},{each.amount}\n" if kind == "bonus" else f"{each.id}\n" for each in payments)

    @classmethod
    def list_advice(cls, kind: str) -> str:
        """A sentence that tells the researcher what to do with a list."""
        return "People with no ID are listed by their own code."


class OpenLink(Recruiter):
    name = "link"
    label = "Open link"
    order = 0

    admit_link: bool = admission_switch(
        "Admit by the open link",
        "People whose link carries no ID. Switch it off if you recruit only through a service.",
        default=True,
    )


class Lab(Recruiter):
    name = "lab"
    label = "Lab"
    order = 1000

    admit_lab: bool = admission_switch("Admit in the lab", "People who start from the lab link.", default=True)


WITHOUT_A_SERVICE: dict[str, type[Recruiter]] = {OpenLink.name: OpenLink, Lab.name: Lab}
RECRUITERS: Catalogue[type[Recruiter]] = Catalogue("recruiter")


def installed_recruiters() -> dict[str, type[Recruiter]]:
    """The plugins' services, with the open link and the lab, in the order of the pages."""
    found = {**RECRUITERS, **WITHOUT_A_SERVICE}
    return dict(sorted(found.items(), key=lambda entry: (entry[1].order, entry[0])))


def recruiter_of(source: str) -> type[Recruiter]:
    """The people of a recruiter that is not installed are treated as plainly as those of the open link."""
    return installed_recruiters().get(source, OpenLink)


def sources_with_lasting_ids() -> list[str]:
    return [name for name, recruiter in RECRUITERS.items() if recruiter.has_lasting_ids]


class _Labels(Mapping[str, str]):
    """The installed recruiters' labels, looked up on each use so that importing this module loads no plugin."""

    def __getitem__(self, name: str) -> str:
        return installed_recruiters()[name].label

    def __iter__(self) -> Iterator[str]:
        return iter(installed_recruiters())

    def __len__(self) -> int:
        return len(installed_recruiters())


SOURCES = _Labels()
