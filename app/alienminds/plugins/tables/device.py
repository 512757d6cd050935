"""The mechanism `tables`: a device whose links and lights need not be alike, and whose last lights can be hidden."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from alienminds import bayes
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.mechanisms.hidden import UNSEEN_WORD
from alienminds.engine.pretest import Quiz
from alienminds.keyed_lines import MOST_CHARACTERS
from alienminds.plugins.networks.files.cells import Trial
from alienminds.plugins.networks.mechanism import LETTERED, NodeWords
from alienminds.plugins.noisy_or import cells
from alienminds.plugins.noisy_or.device import NoisyOrDevice
from alienminds.spreadsheet import SheetRow

from . import text
from .rules import Rules, read_rules, tidied, tidy_hidden


class TablesDevice(NoisyOrDevice):
    name = "tables"
    label = "Device (tables)"
    texts = text.DEVICE
    named_texts = text.STORY

    link_strengths: Annotated[str, tidied("links")] = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Strengths of single links",
        description="Optional. A line such as A>B: 0.9 gives that link its own strength, in any network that has it.",
    )
    preventive_links: Annotated[str, tidied("preventers")] = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Preventive links",
        description="Optional. A line such as C>B: 0.8 makes that link keep B off, with this chance, while C is on.",
    )
    backgrounds: Annotated[str, tidied("backgrounds")] = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Backgrounds of single lights",
        description="Optional. A line such as A: 0.5 gives that light its own chance of coming on by itself.",
    )
    thresholds: Annotated[str, tidied("thresholds")] = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Thresholds",
        description="Optional. With the line C: all, every link into C must work to switch it on. With C: 2, two must.",
    )
    node_tables: Annotated[str, tidied("tables")] = Field(
        "",
        max_length=MOST_CHARACTERS,
        title="Tables",
        description="Optional. A line such as A>C B>C: 0 1 1 0 gives C's chance of being on wherever those are its "
        "only links, when A and B are off-off, off-on, on-off and on-on.",
    )
    hidden: Annotated[str, BeforeValidator(tidy_hidden)] = Field(
        "",
        title="Hidden lights",
        description="Optional. The letters of the last lights. They are never seen or tested, but can have links.",
    )

    @field_validator("preventive_links")
    @classmethod
    def _apart_from_the_causes(cls, lines: str, info: ValidationInfo) -> str:
        if both := read_rules("preventers", lines).keys() & read_rules("links", info.data.get("link_strengths", "")):
            raise ValueError(f"{min(both)} is also among link_strengths, and cannot both cause and prevent")
        return lines

    @classmethod
    def is_in_every_study(cls) -> bool:
        """Few studies need it, and it has two whole sets of texts."""
        return False

    @cached_property
    def rules(self) -> Rules:
        settings = self.link_strengths, self.preventive_links, self.backgrounds, self.thresholds, self.node_tables
        return Rules(*map(read_rules, Rules._fields, settings, strict=True))

    @cached_property
    def process(self) -> bayes.Tables | bayes.PartlyHidden:  # type: ignore[override]
        device = bayes.Tables(self.strength, self.background, *self.rules)
        return bayes.PartlyHidden(device, LETTERS.index(self.hidden[0])) if self.hidden else device

    @property
    def singled_out(self) -> set[str]:
        return self.rules.letters | {*self.hidden.split()}

    def check_nodes(self, nodes: int) -> None:
        super().check_nodes(nodes)
        if self.hidden and self.hidden[-1] != LETTERS[nodes - 1]:
            raise ValueError(
                f"hidden lights come last, so with {nodes} nodes, hidden must end with {LETTERS[nodes - 1]}"
            )

    def _in_words(self, nodes: Mapping[str, NodeWords]) -> Iterator[str]:
        yield from self.rules.in_words(nodes)
        for letter in self.hidden.split():
            yield f"{nodes[letter].name} is hidden. It is never seen or set, but it can have links like any other."

    @property
    def methods(self) -> str:
        exceptions = [*self._in_words(LETTERED)]
        return " ".join([super().methods, *(["The exceptions were as follows.", *exceptions] if exceptions else [])])

    def facts(self, nodes: Mapping[str, NodeWords]) -> Mapping[str, object]:
        return {"exceptions": "\n".join(f"- {sentence}" for sentence in self._in_words(nodes))}

    def told(self) -> Mapping[str, object]:
        return {**super().told(), "hidden": self.hidden}

    def traits(self) -> set[str]:
        return super().traits() | ({"exceptions"} if self.singled_out else set())

    def pretest(self, nodes: int) -> list[Quiz]:
        """How often a link works has no one answer where there are exceptions."""
        return [quiz for quiz in super().pretest(nodes) if quiz.topic != "copying" or not self.singled_out]

    def draw_spelling(self, rng: np.random.Generator) -> NDArray[np.str_]:
        return np.array(["0", "1", UNSEEN_WORD])

    @classmethod
    def read_trial(cls, row: SheetRow, columns: list[str]) -> Trial:
        """Any cell may be empty here. `check_trial` knows which lights are hidden."""
        states = [cells.light(row, column) if row.has(column) else UNSEEN_WORD for column in columns]
        return Trial(row, states, cells.fixed_lights(row, columns))

    def check_trial(self, trial: Trial) -> None:
        for letter, column, state in zip(LETTERS, self.columns(len(trial.words)), trial.words, strict=False):
            if letter not in self.hidden and state == UNSEEN_WORD:
                raise trial.row.fault(column.name, f"it needs 0 or 1, as {letter} is not hidden")
            if letter in self.hidden and state != UNSEEN_WORD:
                raise trial.row.fault(column.name, f"it must be empty, as {letter} is hidden")
            if letter in self.hidden and letter in trial.zap:
                raise trial.row.fault("zapped", f"{letter} is hidden, so it cannot be fixed")
