"""The settings that say what the models believe before a block's first trial."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from alienminds import bayes
from alienminds.bayes.trials import Mechanism as Process
from alienminds.engine.task_settings import Notice
from alienminds.keyed_lines import MOST_CHARACTERS, read_chance, read_keyed, split_numbers, write_keyed
from alienminds.typed_numbers import read_number

from .mechanism import Mechanism
from .network_lists import read_link, read_network
from .network_settings import Priors, WithNetworks

PRIOR_SETTINGS = ("network_weights", "link_prior", "strength_prior", "background_prior")
_OVER_STRENGTHS = PRIOR_SETTINGS[2:]
_MOST_VALUES = 32
_FORMS = "uniform, beta 2 5, values such as 0.6 0.9, or lines with a value and its weight, such as 0.6: 3"


def _weight(text: str) -> float:
    if not 0 < (weight := float(read_number(text))) < 1e100:
        raise ValueError("a weight must be above 0")
    return weight


def _distribution(given: object) -> bayes.Beta | dict[float, float] | None:
    if isinstance(given, list | tuple) and not any(isinstance(item, str) for item in given):
        given = write_keyed({"": given})
    if not (text := str(given).strip().lower()) or given == {}:
        return None
    if text == "uniform":
        return bayes.Beta()
    if beta := re.fullmatch(r"beta\b(.*)", text):
        numbers = split_numbers(beta[1])
        if len(numbers := numbers if len(numbers) > 1 else "".join(numbers).split(",")) != 2:
            raise ValueError("beta takes two numbers, as in beta 2 5")
        return bayes.Beta(*map(_weight, numbers))
    if not isinstance(given, Mapping) and not re.search(r"[:=]", text):
        if not re.fullmatch(r"[^a-df-z]*", text):
            raise ValueError(f"give {_FORMS}")
        given = [f"{value}: 1" for value in split_numbers(text.replace(";", " "))]
    weights = read_keyed(given, lambda value: repr(read_chance(value)), _weight)
    if not 1 <= len(weights) <= _MOST_VALUES:
        raise ValueError(f"give 1 to {_MOST_VALUES} values")
    return {float(value): weight for value, weight in weights.items()}


def _as_setting(distribution: bayes.Beta | dict[float, float]) -> str:
    if isinstance(distribution, bayes.Beta):
        return (
            "uniform" if distribution == bayes.Beta() else f"beta {write_keyed({'': [distribution.a, distribution.b]})}"
        )
    if {*distribution.values()} == {1}:
        return write_keyed({"": [*distribution]})
    return write_keyed({f"{value:.15g}": weight for value, weight in distribution.items()})


def _link_chances(given: object) -> dict[str, float]:
    """That of every other link has an empty key."""
    return read_keyed(given, lambda link: link and read_link(link), read_chance)


@lru_cache(maxsize=64)
def network_prior(weights: str, links: str) -> bayes.NetworkPrior:
    chances = _link_chances(links)
    every = chances.pop("", 0.5)
    return bayes.NetworkPrior(read_keyed(weights, str, _weight), chances, every)


def _process_with(mechanism: Mechanism, **changes: float) -> Process:
    return type(mechanism).model_validate(mechanism.model_dump() | changes).process


@lru_cache(maxsize=64)
def _strength_prior(mechanism: Mechanism, *texts: str) -> bayes.StrengthPrior | None:
    """A mechanism's first probability is its strength, and any second one its background."""
    given: dict[str, Any] = {
        key: _distribution(x) for key, x in zip(mechanism.probabilities(), texts, strict=False) if x
    }
    return bayes.StrengthPrior.of(partial(_process_with, mechanism), **given) if given else None


class WithPriors(WithNetworks):
    """They change what the models assume, and never how networks and trials are drawn."""

    network_weights: str = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Weights of networks",
        description="Optional. A line such as A>B B>C: 3 makes the models expect that network three times as often. "
        "Any other has the weight 1.",
    )
    link_prior: str = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Chance of a link",
        description="Optional. What the models expect of every link, such as 0.2, and lines for single ones, such as "
        "A>B: 0.8. A chance of 0.5 favours nothing.",
    )
    strength_prior: str = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Prior over strength",
        description=f"Optional, for models that do not know how often a link works: {_FORMS}.",
    )
    background_prior: str = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Prior over background",
        description="Optional. The same for how often a light comes on by itself.",
    )

    @field_validator("network_weights", "link_prior", mode="before")
    @classmethod
    def _tidied_network_prior(cls, given: object, info: ValidationInfo) -> str:
        if info.field_name == "network_weights":
            tidied = write_keyed(read_keyed(given, read_network, _weight))
            prior = network_prior(tidied, "")
        else:
            tidied = write_keyed(_link_chances(given))
            prior = network_prior("", tidied)
        # Problems can have settings of their own, and share a prior that also speaks of the others' networks.
        if tidied and not info.data.get("problems") and (candidates := cls._shared_candidates(info)):
            prior.over(candidates)
        return tidied

    @field_validator(*_OVER_STRENGTHS, mode="before")
    @classmethod
    def _tidied_strength_prior(cls, given: object, info: ValidationInfo) -> str:
        if not (distribution := _distribution(given)) or not (task := cls._above(info)):
            return ""
        mechanism, tidied = task.mechanism_in_use, _as_setting(distribution)
        keys = dict(zip(_OVER_STRENGTHS, mechanism.probabilities(), strict=False))
        if info.field_name not in keys:
            return tidied  # Another condition's mechanism may have it.
        true = getattr(mechanism, keys[info.field_name])
        if isinstance(distribution, dict) and not any(0 < value < 1 or value == true for value in distribution):
            raise ValueError(
                f"the models could not explain trials that come from {true:g}. Add a value between 0 and 1"
            )
        task.model_copy(update={info.field_name: tidied}).worlds()  # Refuses too many candidates.
        return tidied

    @cached_property
    def priors(self) -> Priors:
        return Priors(
            network_prior(self.network_weights, self.link_prior) if self.network_weights or self.link_prior else None,
            _strength_prior(self.mechanism_in_use, self.strength_prior, self.background_prior),
        )

    def notices(self) -> Sequence[Notice]:
        notices = [*super().notices()]
        if self.priors.strengths and self.mechanism_in_use.told():
            consequence = "check that the instructions do not tell people the numbers. The standard ones do."
            notices.append(Notice("The models are unsure of the strengths", consequence))
        if (prior := self.priors.networks) and len(self.listed_problems) > 1:
            used = [prior.among(world.candidates) for world in self.worlds()]
            if prior.weights.difference(*(x.weights for x in used)) or prior.links.difference(*(x.links for x in used)):
                notices.append(
                    Notice("The prior names a network or link that no problem has", "that line has no effect.")
                )
        return notices

    def why_unused(self, setting: str) -> str | None:
        if setting in _OVER_STRENGTHS[len(self.mechanism_in_use.probabilities()) :]:
            return f"the mechanism {self.mechanism} has no {setting.removesuffix('_prior')}"
        return super().why_unused(setting)
