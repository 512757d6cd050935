"""The settings of a study with tests. Those here say how people answer, what they earn, and what they see."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from alienminds.bayes.graphs.candidates import MOST_NODES
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.models.stopping import Payoff
from alienminds.engine.appearance import Appearance
from alienminds.engine.run import Json
from alienminds.engine.task_settings import FormSection
from alienminds.lookalikes import comparable

from .looks import LOOKS, Look
from .mechanism import MECHANISMS, mechanisms_by_setting
from .network_lists import MOST_ON_A_SCREEN
from .prior_settings import PRIOR_SETTINGS
from .story import Variable
from .trial_settings import WithTrials

_POINTS = ("points_for", "paid_answer", "test_cost")
_NOT_FOR_THE_BROWSER = {"problems", "problem_order", "problem_nodes", "yoked_to", "script", "letters"}


class ZapperSettings(WithTrials):
    answer: Literal["draw", "grid", "pick"] = Field(
        "draw", title="Way of answering", description="Draw a network, tick one or more in a grid, or pick one."
    )
    answers: Literal["before_and_after", "after_each", "at_end"] = Field(
        "before_and_after",
        title="When to answer",
        description="Before and after the test trials, after each trial, or only at the end of the block.",
        json_schema_extra={"labels": {"after_each": "After each trial", "at_end": "At the end"}},
    )
    confidence: bool = Field(False, title="Confidence", description="Ask for a rating from 0 to 100 after each answer.")
    history: bool = Field(True, title="History", description="Keep a list of the block's trials in view.")
    feedback: bool = Field(True, title="Feedback", description="Say after each block whether the answer was right.")
    points_for: Literal["network", "pairs"] = Field(
        "network",
        title="Points are for",
        description="A point for exactly the right network, or a point for each pair of nodes that is right.",
        json_schema_extra={"labels": {"network": "The whole network", "pairs": "Each pair"}},
    )
    paid_answer: Literal["final", "random"] = Field(
        "final",
        title="The answer that earns them",
        description="A block's final answer, or one of its answers, drawn at random.",
        json_schema_extra={"labels": {"final": "The final one", "random": "One drawn at random"}},
    )
    test_cost: float = Field(
        0,
        ge=0,
        le=10,
        title="Cost of a test (points)",
        description="Each test beyond the fewest takes this off what a right answer earns, down to nothing.",
        json_schema_extra={"only_if": {"stopping": ["free"]}},
    )
    letters: Literal["fixed", "dealt"] = Field(
        "fixed",
        title="Places on the screen",
        description="Your nodes keep their places, or are dealt to them anew in each block. The export undoes that.",
        json_schema_extra={"labels": {"fixed": "Always the same", "dealt": "Dealt at random"}},
    )
    story: tuple[Variable, ...] = Field(
        (),
        max_length=MOST_NODES,
        title="Your own variables",
        description="Optional, in place of lights. The first is A in your networks, the second B, and so on.",
        json_schema_extra={"row_names": [f"Variable {letter}" for letter in LETTERS[:MOST_NODES]]},
    )

    @classmethod
    def form_sections(cls) -> Sequence[FormSection]:
        return (
            FormSection("mechanism", "Aliens or devices", ("mechanism", "nodes", *mechanisms_by_setting())),
            FormSection("networks", "Networks", ("networks", "problems", "problem_order", "problem_nodes", "letters")),
            FormSection(
                "trials",
                "Blocks, trials and tests",
                (
                    "blocks",
                    "trials",
                    "zapped_trials",
                    "tests",
                    "zap",
                    "stopping",
                    "fewest_tests",
                    "history",
                    "gap_ms",
                    "script",
                ),
            ),
            FormSection("answers", "Answers", ("answer", "answers", "confidence", "feedback")),
            FormSection("points", "Points", _POINTS),
            FormSection("priors", "What the models assume", PRIOR_SETTINGS),
            FormSection("story", "Your own story", ("story",)),
        )

    @field_validator("answer")
    @classmethod
    def _fits_the_screen(cls, answer: str, info: ValidationInfo) -> str:
        if answer != "draw" and len(cls._shared_candidates(info) or ()) > MOST_ON_A_SCREEN:
            raise ValueError(f"a screen holds at most {MOST_ON_A_SCREEN} candidates, so with more, choose draw")
        return answer

    @field_validator("letters")
    @classmethod
    def _can_show_the_list(cls, letters: str, info: ValidationInfo) -> str:
        is_list = info.data.get("networks") not in ("paper", "all")
        if letters == "dealt" and is_list and len(cls._shared_candidates(info) or ()) > MOST_ON_A_SCREEN:
            raise ValueError(
                f"each block then shows your list of networks in its own letters, and a screen holds {MOST_ON_A_SCREEN}"
            )
        return letters

    @field_validator("letters")
    @classmethod
    def _nodes_are_alike(cls, letters: str, info: ValidationInfo) -> str:
        if letters == "dealt" and (task := cls._above(info)) and (named := task.mechanism_in_use.singled_out):
            raise ValueError(f"people are told a rule about {min(named)}, so the letters cannot be dealt")
        return letters

    @field_validator("story")
    @classmethod
    def _names_every_node(cls, story: tuple[Variable, ...], info: ValidationInfo) -> tuple[Variable, ...]:
        chosen, nodes = MECHANISMS.get(info.data.get("mechanism", "")), info.data.get("nodes", 0)
        if story and chosen and not chosen.named_texts:
            able = " or ".join(name for name, mechanism in MECHANISMS.items() if mechanism.named_texts)
            raise ValueError(f"variables with two states of their own need the mechanism {able}")
        if 0 < len(story) < nodes:
            raise ValueError(f"there are {nodes} nodes, so give {nodes} variables")
        if len({comparable(variable.name) for variable in story}) < len(story):
            raise ValueError("two variables have the same name")
        return story

    @property
    def look_in_use(self) -> Look:
        mechanism = self.mechanism_in_use
        return LOOKS[mechanism.named_look if self.story else mechanism.look]

    def appearance(self) -> Appearance:
        return self.look_in_use.appearance("plugins/networks/task.js")

    def picture_layout(self, stimuli: Json) -> tuple[int, bool]:
        return stimuli.get("nodes", self.nodes), self.look_in_use.always_ring

    @property
    def takes_several(self) -> bool:
        """Whether an answer can hold several networks."""
        return self.answer == "grid"

    @property
    def candidates_shown(self) -> str:
        """As `candidates`, for participants. A list whose letters are dealt looks like each block's own."""
        return "problem" if self.candidates == "list" and self.letters == "dealt" else self.candidates

    @property
    def listed_networks(self) -> tuple[str, ...] | None:
        """The study's candidates, unless they are too many to send, or differ by block."""
        are_many = self.candidates == "all" and self.nodes > 3
        return None if are_many or self.candidates_shown == "problem" else self.world.names

    @cached_property
    def payoff(self) -> Payoff:
        return Payoff(self.points_for == "pairs", self.test_cost if self.may_stop else 0, self.fewest_tests)

    @property
    def pays_a_random_answer(self) -> bool:
        return self.paid_answer == "random" and len(self.asked) > 1

    @property
    def has_own_points(self) -> bool:
        """Whether a block's points can differ from the score of its final answer."""
        return self.payoff.per_pair or bool(self.payoff.test_cost) or self.pays_a_random_answer

    @cached_property
    def asked(self) -> dict[int, str]:
        """A block's answers, `first`, `step` or `final`, by the number of trials before each."""
        steps = dict.fromkeys(range(1, self.length), "step") if self.answers == "after_each" else {}
        first = {self.observed: "first"} if self.observed and self.answers != "at_end" else {}
        return steps | first | {self.length: "final"}

    def why_unused(self, setting: str) -> str | None:
        if setting == "test_cost" and not self.may_stop:
            return "nobody chooses when to stop testing"
        if setting == "paid_answer" and len(self.asked) == 1:
            return "a block has only one answer"
        return super().why_unused(setting)

    def public(self) -> Json:
        hidden = {
            *mechanisms_by_setting(),
            *_NOT_FOR_THE_BROWSER,
            *_POINTS,
            *PRIOR_SETTINGS,
            "stopping",
            "fewest_tests",
        }
        derived = {
            "networks": self.listed_networks,
            "candidates": self.candidates_shown,
            "yoked": self.shows_others_tests,
        }
        trials = {"trials": self.observed, "zapped_trials": self.tested, "tests": self.kind_of_tests}
        switches = {"may_stop": self.may_stop, "always_ring": self.look_in_use.always_ring}
        switched_on = dict.fromkeys(filter(switches.get, switches), True)
        shown = self.model_dump(exclude=hidden if self.story else {*hidden, "story"})
        return {**self.mechanism_in_use.told(), **shown, **derived, **trials, **switched_on}
