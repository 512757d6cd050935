"""The settings that say where a block's trials come from: chance, a script, the participant's tests, or another's."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from alienminds.bayes.mechanisms.interventions import Tests, has_free_tests
from alienminds.engine.task_settings import Notice

from .common import ObservedTrials
from .prior_settings import WithPriors
from .scripts import FixedTrials, read_script

_REPLACED_BY_A_SCRIPT = ("trials", "zapped_trials", "zap", "stopping")


class WithTrials(WithPriors):
    """A script replaces some of the settings, so other code reads `observed`, `tested` and `kind_of_tests`."""

    trials: ObservedTrials = Field(10, ge=0)
    script: str = Field(
        "",
        title="Script",
        description="Optional. Fixed trials that replace the drawn and chosen ones: a line for each, under the header "
        "zapped,state_a,state_b,state_c for a device, or zapped,word_a,word_b,word_c for aliens.",
        json_schema_extra={"table": True},
    )
    zapped_trials: int = Field(
        10,
        ge=0,
        le=100,
        title="Test trials",
        description="Trials in each block that follow the participant's test, after the observed ones.",
    )
    zap: Literal["once", "each_trial"] = Field(
        "once",
        title="Choice of test",
        description="One choice for the block, or a new one before each test trial.",
        json_schema_extra={"labels": {"once": "Once a block"}},
    )
    stopping: Literal["fixed", "free"] = Field(
        "fixed",
        title="Number of tests",
        description="Everyone makes all the tests, or people stop when they choose, with Test trials as the limit.",
        json_schema_extra={"labels": {"fixed": "The same for all", "free": "People choose when to stop"}},
    )
    fewest_tests: int = Field(
        1,
        ge=0,
        le=99,
        title="Fewest tests",
        description="People can stop only after this many tests, which cost nothing.",
        json_schema_extra={"only_if": {"stopping": ["free"]}},
    )
    yoked_to: str = Field(
        "",
        max_length=40,
        title="Yoked to",
        description="For a condition: the name of another. Each person then watches the tests and outcomes of someone "
        "who finished that one.",
    )

    @field_validator("script", mode="before")
    @classmethod
    def _possible_script(cls, given: object, info: ValidationInfo) -> str:
        is_empty = not given.strip() if isinstance(given, str) else given in ([], ())
        if is_empty or not (task := cls._above(info)):
            return ""
        if len(task.node_counts) > 1:
            raise ValueError("the problems differ in their number of nodes, so each needs a script of its own")
        script = read_script(given, task.mechanism_in_use, task.nodes)
        for number, problem in enumerate(task.listed_problems, 1):
            where = f"problem {number}, " if len(task.listed_problems) > 1 else ""
            if task.candidates == "problem":
                script.require_possible(task.world_with(problem), None, where)
            else:
                script.require_possible(task.world, problem[0], where)
        if not task.problems:
            script.require_possible(task.world, None)
        return script.as_setting(task.mechanism_in_use, task.nodes)

    @field_validator("zapped_trials")
    @classmethod
    def _some_trials(cls, count: int, info: ValidationInfo) -> int:
        if not count and info.data.get("trials") == 0 and info.data.get("script") == "":
            raise ValueError("a block needs at least one trial, observed or after a test")
        return count

    @field_validator("stopping")
    @classmethod
    def _has_choices(cls, stopping: str, info: ValidationInfo) -> str:
        if stopping == "free" and info.data.get("zap") == "once" and info.data.get("script") == "":
            raise ValueError("people can stop only where they choose each test, so set zap to each_trial")
        return stopping

    @field_validator("fewest_tests")
    @classmethod
    def _leaves_a_choice(cls, fewest: int, info: ValidationInfo) -> int:
        limit = 0 if info.data.get("script") else info.data.get("zapped_trials", 0)
        if info.data.get("stopping") == "free" and 0 < limit <= fewest:
            raise ValueError(f"must be below the limit of {limit}, which zapped_trials sets, or nobody could stop")
        return fewest

    @cached_property
    def fixed_trials(self) -> FixedTrials | None:
        return FixedTrials.of(self.script) if self.script else None

    @property
    def script_draws_the_truth(self) -> bool:
        """Whether a block's true network is drawn given the script, as no problem names it."""
        return bool(self.script) and (self.candidates == "problem" or not self.problems)

    @property
    def observed(self) -> int:
        """How many of a block's trials come before its first test."""
        return self.fixed_trials.observed if self.fixed_trials else self.trials

    @property
    def length(self) -> int:
        return len(self.fixed_trials.shown) if self.fixed_trials else self.trials + self.zapped_trials

    @property
    def tested(self) -> int:
        """How many trials follow the observed ones."""
        return self.length - self.observed

    @property
    def kind_of_tests(self) -> Tests:
        return "any" if self.fixed_trials and has_free_tests(self.fixed_trials.zaps) else self.tests

    @cached_property
    def intervention_schedule(self) -> dict[int, int]:
        """How many trials each of a block's tests governs, by the number of trials before it."""
        if self.zap == "once" and not self.script:
            return {self.observed: self.tested} if self.tested else {}
        return dict.fromkeys(range(self.observed, self.length), 1)

    @property
    def source_of_tests(self) -> Literal["scripted", "yoked", "chooses"]:
        return "scripted" if self.script else "yoked" if self.yoked_to else "chooses"

    @property
    def is_watched(self) -> bool:
        """Whether a script or an earlier participant gives the tests."""
        return self.source_of_tests != "chooses"

    @property
    def shows_others_tests(self) -> bool:
        return self.source_of_tests == "yoked"

    @property
    def chooses(self) -> bool:
        return bool(self.tested) and not self.is_watched

    @property
    def ends_early(self) -> bool:
        """Whether a block can end before `length`, by the choice of this participant or of the one they watch."""
        return self.stopping == "free" and bool(self.tested) and not self.script

    @property
    def may_stop(self) -> bool:
        return self.ends_early and self.chooses

    def notices(self) -> Sequence[Notice]:
        if not (self.script and self.blocks > 1):
            return super().notices()
        consequence = "each person sees the same trials in all of them. Set Blocks to 1, or give each problem a script."
        return [*super().notices(), Notice(f"There are {self.blocks} blocks and one script", consequence)]

    def why_unused(self, setting: str) -> str | None:
        if self.script and setting in _REPLACED_BY_A_SCRIPT:
            return "the script gives the trials"
        if setting == "stopping" and not self.tested:
            return "there are no tests"
        if setting == "fewest_tests" and not self.ends_early:
            return "nobody can stop testing"
        return super().why_unused(setting)
