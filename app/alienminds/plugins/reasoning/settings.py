"""The settings of the reasoning task: one network, the words for its variables, and the questions."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache

import tomli_w
from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from alienminds import bayes
from alienminds.bayes.tables.variables import OFF_AND_ON
from alienminds.bayes.trials import Ints
from alienminds.engine.problems import ProblemTask
from alienminds.engine.task_settings import FormSection
from alienminds.errors import Refusal
from alienminds.keyed_lines import MOST_CHARACTERS, read_keyed, require_short, write_keyed
from alienminds.studies.files import read_toml

from .contrasts import contrasted_pairs
from .layout import MOST_VARIABLES
from .models import Predictions
from .questions import Question, read_questions, variable_named

_LONGEST_LABEL, _LONGEST_STATE = 30, 16

network_of = lru_cache(maxsize=64)(bayes.read_network)


def _words(text: str) -> str:
    label, *states = parts = [" ".join(part.split()) for part in text.split("|")]
    if len(parts) not in (1, 3) or not all(parts) or len(states) > len({*states}):
        raise ValueError("give a label, and if you like its two states with on first, as in rain: Rain | heavy | light")
    if len(label) > _LONGEST_LABEL or any(len(state) > _LONGEST_STATE for state in states):
        raise ValueError(f"a box holds a label of {_LONGEST_LABEL} characters, and a state of {_LONGEST_STATE}")
    return " | ".join(parts)


class ReasoningSettings(ProblemTask):
    """A field is checked against those above it."""

    model_config = ConfigDict(validate_default=True)
    line_key = "question"

    variables: str = Field(
        max_length=MOST_CHARACTERS,
        title="Network",
        description=f"2 to {MOST_VARIABLES} variables that are on or off, each as a TOML table such as "
        "[variables.wet], with its parents and chances, or its causes.",
    )
    labels: str = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Labels",
        description="Optional. What people read for each variable, and for its states with on first: a line such as "
        "rain: Rainfall | heavy | light.",
        json_schema_extra={"translated": True},
    )
    problems: str = Field(
        max_length=MOST_CHARACTERS,
        title="Questions",
        description="A line for each: x | y=1, do(z=0) asks for the chance that x is on, when y is seen on and z is "
        "set off.",
    )
    show_chances: bool = Field(
        True,
        title="Show the chances",
        description="People study each variable's table before the questions, and can open it again at any time.",
    )

    @classmethod
    def form_sections(cls) -> Sequence[FormSection]:
        return (
            FormSection("network", "Network", ("variables", "labels", "show_chances")),
            FormSection("problems", "Questions about it", ("problems", "problem_order")),
        )

    @field_validator("variables", mode="before")
    @classmethod
    def _tidied_network(cls, given: object) -> str:
        require_short(given)
        try:
            values = (
                {"variables": given} if isinstance(given, Mapping) else read_toml(str(given).encode(errors="replace"))
            )
            network = bayes.read_network(values)
        except (Refusal, ValueError) as error:
            raise ValueError(str(error).removesuffix(".")) from None
        names = network.names
        if not 2 <= len(names) <= MOST_VARIABLES:
            raise ValueError(f"a picture holds 2 to {MOST_VARIABLES} variables, and this has {len(names)}")
        if len({name.casefold() for name in names}) < len(names):
            raise ValueError("two names differ only in their capitals")
        for name, variable in network.variables.items():
            if not re.fullmatch(rf"\w{{1,{_LONGEST_LABEL}}}", name):
                raise ValueError(f"a name has up to {_LONGEST_LABEL} letters, digits or _. Put {name[:80]!r} in labels")
            if variable.levels != OFF_AND_ON:
                raise ValueError(f"{name} has levels, but here a variable is on or off. Name its two states in labels")
        return tomli_w.dumps(values).strip()

    @field_validator("labels", mode="before")
    @classmethod
    def _tidied_labels(cls, given: object, info: ValidationInfo) -> str:
        if "variables" not in info.data:
            return ""  # Its own fault is reported.

        def variable(typed: str) -> str:
            if not typed:
                raise ValueError("the line must start with a variable's name and a colon")
            return variable_named(typed, network_of(info.data["variables"]))

        if isinstance(given, Mapping):
            given = {name: "|".join(map(str, x)) if isinstance(x, list) else x for name, x in given.items()}
        return write_keyed(read_keyed(given, variable, _words))

    @field_validator("problems", mode="before")
    @classmethod
    def _tidied_questions(cls, given: object, info: ValidationInfo) -> str:
        if "variables" not in info.data:
            return ""
        return "\n".join(map(str, read_questions(given, network_of(info.data["variables"]))))

    @property
    def network(self) -> bayes.TableNetwork:
        return network_of(self.variables)

    @property
    def problem_lines(self) -> list[str]:
        return self.problems.splitlines()

    @cached_property
    def listed(self) -> list[Question]:
        return read_questions(self.problems, self.network)

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """Each variable's label, followed by its two states if it has its own."""
        given = read_keyed(self.labels, str, str)
        plain = {name: name[0].upper() + name[1:].replace("_", " ") for name in self.network.names}
        return {name: words.split(" | ") for name, words in (plain | given).items()}

    @cached_property
    def predictions(self) -> Predictions:
        return Predictions.of(self.network, self.listed)

    @cached_property
    def pairs(self) -> dict[str, Ints]:
        return contrasted_pairs(self.network, self.listed, self.predictions.exact)
