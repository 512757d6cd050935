"""A task is its settings, which are its fields, and a list of phases."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self, cast

from pydantic import ConfigDict

from ..registry import Catalogue
from .appearance import Appearance
from .frames import Tables
from .in_dashboard import InDashboard
from .phase import PlayerMaker, Wanted
from .record import Record
from .run import Json
from .task_settings import TaskSettings
from .timeline import Timeline

YOKED_TO = "yoked_to"
"""A task that can be yoked has a setting of this name, which only a condition can give. It is what `watches` gives."""
STUDY_TITLE = "A research study"


class Task(TaskSettings, Timeline, InDashboard):
    """A task gives its `name`, its fields and `phases`. The rest is optional."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]
    """The value of the `task` setting."""
    study_title: ClassVar[str] = STUDY_TITLE
    """What participants see of a study that gives no title of its own."""
    length_settings: ClassVar[tuple[str, ...]] = ("blocks", "trials")
    """The settings that can make a visit too long, with the likeliest first."""
    counted_traits: ClassVar[Mapping[str, set[str]]] = {}
    """For a placeholder that is a count, the traits that say no more than it does, such as one trial or many."""

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Pydantic's own copy would keep the phases and other cached values of the old settings."""
        values = {name: getattr(self, name) for name in type(self).model_fields} | dict(update or {})
        return cast(Self, type(self).model_construct(self.model_fields_set | {*(update or ())}, **values))

    @classmethod
    @cache
    def defaults(cls) -> Mapping[str, Any]:
        """The settings that have a default, as a study file would give them."""
        return cls.model_construct().model_dump(mode="json")

    def traits(self) -> set[str]:
        """What is true of these settings. Of a text's variants, the one is shown whose traits are all among them."""
        return set()

    def facts(self) -> Mapping[str, object]:
        """Placeholders beside the public settings. A text that leaves one out is taken to have it written in."""
        return {}

    def told_among(self, problems: Sequence[Self]) -> tuple[set[str], Mapping[str, object]]:
        """The traits and facts of one of a part's problems, each of which has settings of its own.

        A page of instructions is shown again whenever its words change. A task can spare people that by choosing
        words that are true of all the problems.
        """
        return self.traits(), self.facts()

    def learner_among(self, problems: Sequence[Self], name: str, options: Mapping[str, str]) -> PlayerMaker:
        """Bots for one of a part's problems. A task whose bots weigh a problem against the others needs them all."""
        return self.learner(name, options)

    @classmethod
    def pooled_tables(cls, readings: Sequence[tuple[Task, Sequence[Record]]], wanted: Wanted) -> Tables:
        """Tables without blocks, such as each person's fits, over problems that have settings of their own.

        Each reading is one problem, with the records of those who had it. A table that is left out is made for each
        problem alone.
        """
        return {}

    def public(self) -> Json:
        """The settings that the browser may know. Texts can use them as placeholders."""
        return self.model_dump()

    def appearance(self) -> Appearance:
        """The files of its pages. By default that is task.js, in the static folder that has the task's name."""
        return Appearance(f"plugins/{self.name}/task.js")

    @property
    def problem_columns(self) -> tuple[str, ...]:
        """The columns of the blocks table that together say which problem a block posed, if everyone had the same."""
        return ()

    @property
    def watches(self) -> str:
        """The condition that these participants are yoked to, if any."""
        return ""

    def differences(self, other: Task) -> list[str]:
        """The settings that keep these participants from watching those of the other."""
        raise NotImplementedError

    def yoked_stimuli(self, earlier: Record) -> Json:
        """The stimuli of someone who watches this finished visit."""
        raise NotImplementedError


TASKS = Catalogue[type[Task]]("task")
