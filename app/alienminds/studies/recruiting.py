"""One study's recruiters, read from its flat settings.

A study has a recruiter only once it holds some of that recruiter's settings, so installing another changes no study.
When a study's recruiter is no longer installed, its settings are carried along unread.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..engine.run import Json
from ..errors import Invalid, checked
from ..registry import BUILT_IN
from .recruiters import (
    RECRUITERS,
    SWITCH,
    WITHOUT_A_SERVICE,
    Exit,
    OpenLink,
    Parameters,
    Recruiter,
    installed_recruiters,
    owns_key,
)

PROVIDERS = "recruiter_providers"
"""Under this key a version records where its recruiters from outside came from, so that it can say what to install."""


@dataclass(frozen=True)
class Missing:
    """A recruiter that the study has, and that is not installed."""

    values: Json
    """These are only ever stored again. Nothing can say which of them are secret, so all are treated as such."""
    provider: str


@dataclass(frozen=True)
class Recruiting:
    recruiters: dict[str, Recruiter]
    missing: dict[str, Missing] = field(default_factory=dict)

    @property
    def services(self) -> dict[str, Recruiter]:
        return {name: recruiter for name, recruiter in self.recruiters.items() if name not in WITHOUT_A_SERVICE}

    def values(self) -> Json:
        return {key: value for each in self.recruiters.values() for key, value in each.model_dump(mode="json").items()}

    def stored(self) -> Json:
        """What a version holds of its recruiters, whether or not they are installed."""
        providers = {name: RECRUITERS.provider_of(name) for name in self.services}
        providers |= {name: each.provider for name, each in self.missing.items()}
        outside = {name: provider for name, provider in providers.items() if provider != BUILT_IN}
        kept = {key: value for each in self.missing.values() for key, value in each.values.items()}
        return self.values() | kept | ({PROVIDERS: outside} if outside else {})

    @property
    def secret_keys(self) -> list[str]:
        return [key for recruiter in self.recruiters.values() for key in recruiter.secret_keys()]

    def shareable(self, values: Json) -> Json:
        """A study's values without the secrets, and without texts that a copy made on this server could not have."""
        public = {key: value for key, value in values.items() if key not in self.secret_keys}
        conditions = {name: self._without_missing_texts(changes) for name, changes in values["conditions"].items()}
        return self._without_missing_texts(public) | {"conditions": conditions}

    def _without_missing_texts(self, values: Json) -> Json:
        if "text" not in values:
            return values
        return values | {"text": {key: words for key, words in values["text"].items() if not self._is_missing(key)}}

    def _is_missing(self, key: str) -> bool:
        return any(owns_key(name, key) for name in self.missing)

    def text(self, kept_text: Mapping[str, str]) -> dict[str, str]:
        """The recruiters' standard texts. Those of a missing one can only come from what the study has kept."""
        installed = {key: words for recruiter in self.recruiters.values() for key, words in recruiter.text.items()}
        return installed | {key: words for key, words in kept_text.items() if self._is_missing(key)}

    def admits(self, source: str) -> bool:
        """Nobody new starts through a missing recruiter, because they could not be sent back for their credit."""
        return source in self.recruiters and self.recruiters[source].admits

    @cached_property
    def parameters(self) -> dict[str, Parameters]:
        """By service. Those of a missing one are known as far as its settings name them, so that its people can
        still come back to their runs, and are not mistaken for people from the open link.
        """
        installed = {name: service.parameters() for name, service in self.services.items()}
        return installed | {
            name: Parameters(*(each.values.get(f"{name}_{key}", "") for key in ("parameter", "session_parameter")))
            for name, each in self.missing.items()
        }

    @cached_property
    def only_service(self) -> str | None:
        """The service that the study has made its only way in online, if it has done so."""
        switches = self.stored()
        ways_in = [name for name in (OpenLink.name, *self.parameters) if switches[f"{SWITCH}{name}"]]
        return ways_in[0] if len(ways_in) == 1 and ways_in[0] in self.parameters else None

    def exit_for(self, source: str, recruiter_id: str | None, outcome: str) -> Exit:
        """The way back for someone with one of the outcomes of `Recruiter.way_back`.

        Where the service has no exit for the outcome, they go to its site. Those who finished or were stopped by
        closing are owed something, so they are not advised to give up their place.
        """
        recruiter = self.recruiters.get(source, self.recruiters[OpenLink.name])
        way = recruiter.way_back(outcome, recruiter_id)
        if outcome == "finished":
            return way
        if way.url:
            return Exit(way.code, way.url, way.advice or ("leave_with_code" if way.code else "leave_with_link"))
        advice = f"leave_{recruiter.name}"
        if recruiter.name not in WITHOUT_A_SERVICE and advice not in recruiter.text:
            advice = "leave_link"
        return Exit(way.code, recruiter.home_url(), None if outcome == "closed" else way.advice or advice)

    @property
    def notices(self) -> list[str]:
        return [
            f"This study uses the recruiter {name!r}, which is not installed on this server. Install {each.provider}. "
            "Until then, nobody new can start through it, its finishers get a code of their own, and its payment "
            "lists are plain lists of IDs. Its settings are kept."
            for name, each in self.missing.items()
        ]


def recruiter_keys() -> list[str]:
    """The keys of all the settings that the installed recruiters have."""
    return [key for recruiter in installed_recruiters().values() for key in recruiter.model_fields]


def read_recruiting(
    values: Json, other_keys: Collection[str], earlier: Recruiting | None
) -> tuple[Recruiting, dict[str, str]]:
    """The recruiters that the study had or that the values mention, and the reasons against any of their settings.

    A new study has no `earlier` recruiters, and starts with those that admit people by default. `other_keys` are the
    study's other settings. One of them may have the key of a recruiter that was installed later, and must not bring
    that recruiter into the study.
    """
    recruiters, reasons = {}, {}
    for name, kind in installed_recruiters().items():
        given = {key: values[key] for key in kind.model_fields if key in values and key not in other_keys}
        had = name in earlier.recruiters if earlier else kind.model_fields[SWITCH + name].default
        if not (given or had or name in WITHOUT_A_SERVICE):
            continue
        if shared := [key for key in kind.model_fields if key in other_keys]:
            reasons[SWITCH + name] = f"{kind.label} cannot be used with this task, as both have the setting {shared[0]}"
        try:
            recruiters[name] = checked(kind, given)
        except Invalid as invalid:
            reasons |= invalid.reasons
    recruiting = Recruiting(recruiters, earlier.missing if earlier else {})
    return recruiting, dict(_shared_parameters(recruiting)) | reasons


def without_missing_recruiters(stored: Json, other_keys: Collection[str]) -> tuple[Json, Recruiting]:
    """The stored values that this server can read, and the rest as recruiters to pass as `earlier`.

    A switch that no setting claims shows a missing recruiter, even a built-in one that has failed to load.
    """
    values, known = dict(stored), {*other_keys, *recruiter_keys()}
    providers = values.pop(PROVIDERS, {})
    unknown = [key for key in values if key not in known]
    missing = {}
    for name in (key.removeprefix(SWITCH) for key in unknown if key.startswith(SWITCH)):
        own = {key: values.pop(key) for key in unknown if owns_key(name, key)}
        missing[name] = Missing(own, providers.get(name, BUILT_IN))
    return values, Recruiting({}, missing)


def _shared_parameters(recruiting: Recruiting) -> Iterator[tuple[str, str]]:
    """If two services read their IDs from one parameter, the people of the second would be credited on the first."""
    taken: dict[str, str] = {}
    for name, service in recruiting.services.items():
        if other := taken.get(service.parameters().id):
            yield f"{name}_parameter", f"must differ from {other}"
        for key, declared in type(service).model_fields.items():
            if key.endswith("_parameter") and (parameter := getattr(service, key)):
                taken.setdefault(parameter, f"{key} (“{declared.title}”)")
