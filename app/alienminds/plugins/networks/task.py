"""Experiments 2 and 3, and what later work made of them: observe, answer, choose tests, answer again."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Self, cast

from alienminds.engine.frames import Tables
from alienminds.engine.instructions import Instructions
from alienminds.engine.phase import Phase, Wanted
from alienminds.engine.pretest import Pretest
from alienminds.engine.record import Record
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.engine.text_groups import TextGroup

from . import briefing, traits
from .model_tables import model_tables
from .phase import NetworkBlocks
from .settings import ZapperSettings
from .text_groups import zapper_groups

_PRESENTATION = {
    "gap_ms",
    "answer",
    "answers",
    "confidence",
    "history",
    "feedback",
    "yoked_to",
    "points_for",
    "test_cost",
    "story",
}


class Zapper(ZapperSettings):
    name = "zapper"
    length_settings = ("blocks", "script", "trials", "zapped_trials", "zap", "answers", "confidence", "feedback")

    def phases(self) -> Iterator[Phase]:
        yield Instructions(briefing.guide(self))
        yield Pretest(briefing.pretest(self))
        yield NetworkBlocks(self)

    @classmethod
    def pooled_tables(cls, readings: Sequence[tuple[Task, Sequence[Record]]], wanted: Wanted) -> Tables:
        blocks = [block for task, records in readings for block in NetworkBlocks(cast(Zapper, task)).read(records)]
        return model_tables(sorted(blocks, key=attrgetter("participant")), wanted)

    def text_groups(self) -> Iterator[TextGroup]:
        return zapper_groups(self)

    def traits(self) -> set[str]:
        return traits.zapper_traits(self)

    def facts(self) -> Mapping[str, object]:
        return traits.zapper_facts(self)

    def told_among(self, problems: Sequence[Self]) -> tuple[set[str], Mapping[str, object]]:
        return traits.told_among(self, problems)

    @property
    def watches(self) -> str:
        return self.yoked_to

    def differences(self, other: Task) -> list[str]:
        theirs = other.model_dump()
        return [key for key, value in self.model_dump(exclude=_PRESENTATION).items() if value != theirs[key]]

    def yoked_stimuli(self, earlier: Record) -> Json:
        if self.script:
            return dict(earlier.stimuli)
        # Only settings that choose tests have the steps whose responses hold them.
        watched = NetworkBlocks(self.model_copy(update={"yoked_to": ""})).read([earlier])
        tests = {block.number: block.zaps[self.trials :] for block in watched}
        return earlier.stimuli | {"zaps": [tests.get(block, []) for block in range(1, self.blocks + 1)]}
