"""A run through several tasks, one after another. Each is run as if it were alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from .instructions import Guide
from .run import STEPS_AHEAD, Json, Run, Script, Status
from .steps import BlockStart

SEPARATOR = "/"
BLOCKS_BEFORE = "blocks_before"
PART_ORDER = "part_order"
"""These two are in a run's notes, where they can be counted without reading anyone's stimuli."""
_CARRIED_NOTES = ("mistakes", "attention_misses", PART_ORDER)


def stored_name(key: str, own: str) -> str:
    """The name in the visit of a step that its task calls `own`."""
    return f"{key}{SEPARATOR}{own}" if key else own


def split_name(name: str) -> tuple[str, str]:
    key, found, own = name.partition(SEPARATOR)
    return (key, own) if found else ("", name)


class SegmentScript(NamedTuple):
    """One task's steps, as one participant gets them."""

    key: str
    script: Script
    stimuli: Json
    setup: str
    """Names the settings, words and look with which the browser draws the steps."""
    blocks_before: int
    blocks_before_in_part: int
    is_familiar: bool = False
    """Whether an earlier segment has already welcomed them to their first block of this kind."""
    ends_practice: bool = False
    """Whether its first block is the first that is not practice after one that was."""


@dataclass
class ComposedRun(Run):
    """No step is sent before the segment that it is in has begun. So a task never sees another's notes."""

    segments: Sequence[SegmentScript] = ()

    def enter(self, index: int) -> None:
        """Go to the first step of this segment, or of the next that has one."""
        for segment in self.segments[index:]:
            if step := next((step for step in segment.script.steps if step.applies(segment.stimuli)), None):
                self.step = stored_name(segment.key, step.name)
                carried = {key: self.notes[key] for key in _CARRIED_NOTES if key in self.notes}
                self.notes = carried | {BLOCKS_BEFORE: segment.blocks_before}
                return
        self.status = Status.FINISHED

    def _current(self) -> tuple[int, Run]:
        key, own = split_name(self.step)
        index = [segment.key for segment in self.segments].index(key)
        segment = self.segments[index]
        return index, Run(segment.script, segment.stimuli, own, self.seq, self.notes, self.status)

    def answer(self, answer: object) -> Any:
        index, run = self._current()
        checked = run.answer(answer)
        self.step, self.seq, self.notes = stored_name(self.segments[index].key, run.step), run.seq, run.notes
        if run.status == Status.FINISHED:
            self.enter(index + 1)
        else:
            self.status = run.status
        return checked

    def ahead(self, skip_before: int = 0, most: int = STEPS_AHEAD) -> list[Json]:
        index, run = self._current()
        segment, lengths = self.segments[index], [len(segment.script.steps) for segment in self.segments]
        views = run.ahead(skip_before, most)
        for view in views:
            view["step"], view["setup"] = stored_name(segment.key, view["step"]), segment.setup
            view["progress"] = round((sum(lengths[:index]) + view["progress"] * lengths[index]) / sum(lengths), 4)
            if view["kind"] == BlockStart.kind and view["block"] == 1 and segment.ends_practice:
                view["ends_practice"] = True
            if "block" in view:
                view["block"] += segment.blocks_before_in_part
            if view["kind"] == BlockStart.kind and segment.is_familiar:
                view["familiar"] = True
            if view["kind"] == Guide.kind:
                view["pages"] = [step.page for step in segment.script.steps if isinstance(step, Guide)]
        return views
