"""How long a visit may take, before anyone has made one. The paces are rules of thumb, and a pilot does better."""

from collections.abc import Iterator
from math import ceil

import numpy as np

from ..engine.instructions import PAGE, Guide
from ..engine.questionnaire import Survey
from ..engine.run import Step
from .condition import Condition
from .parts import Segment
from .settings import Settings
from .setup import Setup

WORDS_A_MINUTE = 200
_SECONDS_TO_LOOK = 3.0
_SECONDS_TO_CHOOSE = 6.0
_SECONDS_TO_JUDGE = 8.0
_SECONDS_A_QUESTION = 12.0


def reading_seconds(text: str) -> float:
    return _SECONDS_TO_LOOK + 60 * len(text.split()) / WORDS_A_MINUTE


def step_seconds(step: Step, setup: Setup) -> float:
    """A step that knows how long it takes says so with `seconds`."""
    if (own := getattr(step, "seconds", None)) is not None:
        return float(own)
    if isinstance(step, Guide):
        return reading_seconds(setup.text[PAGE + step.key])
    if isinstance(step, Survey):
        return _SECONDS_A_QUESTION * len(step.questions)
    if step.too_fast_ms:
        return _SECONDS_TO_JUDGE
    return _SECONDS_TO_CHOOSE if step.gate else _SECONDS_TO_LOOK


def timed_steps(condition: Condition) -> Iterator[tuple[Segment | None, Step, float]]:
    """The steps of one drawn visit, since blocks can differ in length, each with its seconds."""
    steps = condition.steps_of(condition.draw_stimuli(np.random.default_rng(0)))
    return ((segment, step, step_seconds(step, segment.setup if segment else condition)) for segment, step in steps)


def visit_seconds(condition: Condition) -> float:
    """From the consent form to the debrief."""
    reading = reading_seconds(condition.options.consent) + reading_seconds(condition.options.debrief)
    return reading + sum(seconds for *_, seconds in timed_steps(condition))


def whole_minutes(seconds: float) -> int:
    return ceil(seconds / 60)


def estimated_minutes(settings: Settings) -> int:
    """For the longest condition, as a listing's pay must be fair to everyone."""
    return whole_minutes(max(map(visit_seconds, settings.conditions.values())))
