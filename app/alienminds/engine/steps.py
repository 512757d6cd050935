"""The kinds of step that tasks build their own from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import Refusal
from .run import Json, Run, Step


def trial_key(trial: int) -> str:
    """The key of the step that shows a block's trial, counting from 1."""
    return f"t{trial}"


def block_stimuli(stimuli: Json, block: int) -> Json:
    """One block's entry of each list in a participant's stimuli."""
    return {
        key: entries[block - 1]
        for key, entries in stimuli.items()
        if isinstance(entries, list) and len(entries) >= block and entries[block - 1] is not None
    }


@dataclass(frozen=True)
class Pick(Step):
    """A step that takes one of its options."""

    options: tuple[str, ...]

    def check(self, answer: object) -> Any:
        if answer not in self.options:
            raise Refusal(f"This step takes one of: {', '.join(self.options)}.")
        return answer


def is_percent(answer: object) -> bool:
    return type(answer) is int and 0 <= answer <= 100


@dataclass(frozen=True)
class Percent(Step):
    def check(self, answer: object) -> Any:
        if not is_percent(answer):
            raise Refusal("This step takes a whole number from 0 to 100.")
        return answer

    def plain_answer(self) -> Any:
        return 50


@dataclass(frozen=True)
class BlockStep(Step):
    """Its key, such as `t3`, needs only to differ from the others in its block."""

    block: int

    @cached_property
    def name(self) -> str:
        return f"b{self.block}.{self.key}"

    def stimuli(self, run: Run) -> Json:
        """What was drawn for this block."""
        return block_stimuli(run.stimuli, self.block)

    def show(self, run: Run) -> Json:
        return {"block": self.block}


@dataclass(frozen=True)
class BlockStart(BlockStep):
    kind = "block"
    phase = "Start of a block"
