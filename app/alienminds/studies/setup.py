"""One task with its words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from ..engine.briefing import briefed
from ..engine.instructions import PAGE, Instructions, pages_of
from ..engine.phase import Phase
from ..engine.pretest import Pretest, Quiz, quizzes_of
from ..engine.run import Json
from ..engine.task import Task
from ..engine.variants import lacking_variants, name_of
from .options import Options
from .text import TEXT, fill
from .wording import PART, Wording


@dataclass(frozen=True)
class Setup:
    options: Options
    task: Task
    kept_text: Mapping[str, str] = field(default_factory=dict)
    """The standard texts that the study was made with. They outlast any rewording by a later release."""
    recruiter_text: Mapping[str, str] = field(default_factory=dict)
    among: tuple[Task, ...] = ()
    """If it is a problem with settings of its own, the tasks of all the problems in its part."""
    part_blocks: int | None = None
    """The blocks of its whole part, which are those that participants are told of."""
    practice: bool = False
    may_follow_practice: bool = False
    """Whether it has blocks that count, in a visit that also has practice."""

    @property
    def latest_text(self) -> dict[str, str]:
        """This release's standard texts."""
        return TEXT | dict(self.recruiter_text) | dict(self.task.text)

    def is_in_every_task(self, key: str) -> bool:
        """Tasks use the same keys for different things, so only such a text carries over to a part of another task."""
        return key in TEXT or key in self.recruiter_text

    @cached_property
    def standard_text(self) -> dict[str, str]:
        """The kept texts, and this release's for any screen, or any design, that they have no words for."""
        latest = self.latest_text
        added = lacking_variants(tuple(self.kept_text), tuple(latest), frozenset(self.traits))
        return {**self.kept_text, **{key: latest[key] for key in added}}

    @cached_property
    def traits(self) -> set[str]:
        return self._told[0] | {"one_block" if self._blocks == 1 else "many_blocks"}

    @property
    def pay_note(self) -> str | None:
        """The name of the text that says, as each block starts, why it may not count."""
        if self.practice:
            return "block_practice"
        return "block_drawn" if self.options.paid_blocks == "one" and self.task.is_scored else None

    @cached_property
    def _told(self) -> tuple[set[str], Mapping[str, object]]:
        return self.task.told_among(self.among) if self.among else (self.task.traits(), self.task.facts())

    @property
    def _blocks(self) -> int:
        return self.part_blocks or self.task.block_count

    @cached_property
    def values(self) -> Json:
        """What the browser may know, and what texts may use as placeholders."""
        return self.task.public() | {"blocks": self._blocks}

    @cached_property
    def wording(self) -> Wording:
        return Wording(
            self.standard_text, self.options.text, self.traits, self._told[1], self.values, self.task.counted_traits
        )

    @cached_property
    def text(self) -> dict[str, str]:
        """What participants read, by name. That includes the pages and questions that the study adds."""
        added = [entry for entry in (*self.options.instruction_pages, *self.options.pretest_questions) if entry.is_own]
        own = {key: fill(words, self.wording.values) for entry in added for key, words in entry.words().items()}
        return self.wording.text | own if own else self.wording.text

    @property
    def pages(self) -> list[str]:
        """The names of the texts that make up the instructions, in order."""
        return [f"{PAGE}{page}" for page in pages_of(self.phases)]

    @property
    def quizzes(self) -> list[Quiz]:
        return quizzes_of(self.phases)

    @cached_property
    def keys_in_use(self) -> list[str]:
        """The keys of the pages that are shown, each followed by its parts, and then those of all other texts."""
        wording = self.wording
        others = [key for name, key in wording.keys.items() if not name.startswith((PAGE, PART))]
        pages = [wording.keys[page] for page in self.pages if page in wording.keys]
        return [*(key for page in pages for key in wording.with_parts(page)), *others]

    @property
    def own_words(self) -> set[tuple[str, str]]:
        """The name and words of each text in use that differs from the study's standard text."""
        in_use = {key: self.wording.words(key) for key in self.keys_in_use}
        return {(name_of(key), words) for key, words in in_use.items() if words != self.standard_text[key]}

    def with_text(self, own: Mapping[str, str]) -> Self:
        return replace(self, options=self.options.model_copy(update={"text": dict(own)}))

    @property
    def task_screens(self) -> int:
        return sum(phase.screens() for phase in self.phases)

    @property
    def briefing_screens(self) -> int:
        return sum(phase.screens() for phase in self.phases if isinstance(phase, Instructions | Pretest))

    @cached_property
    def phases(self) -> list[Phase]:
        """The task's phases, as the study's other settings shape them."""
        options, phases = self.options, self.task.numbered_phases
        return briefed(phases, options.instruction_pages, options.pretest_questions, options.pretest_tries)
