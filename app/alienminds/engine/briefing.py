"""A study's changes to a task's instructions and pretest: which pages and questions there are, and in what order."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from .images import Prose
from .instructions import PAGE, Instructions
from .phase import Phase
from .pretest import CHECK, Pretest, Quiz
from .questions import Words, as_option, numbers_as_text, read_by_people
from .steps import Pick

MAX_ENTRIES = 100
OTHERS = "*"
"""In a list, the task's own that the list does not name."""
WITHOUT = "-"
OWN = "own_"
"""It begins the names of the steps and texts of what a study adds, so that they never clash with a task's."""

_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


class Entry(BaseModel):
    """An item of such a list. A bare name stands for one of the task's own, and a table adds one of the study's."""

    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)
    needs: ClassVar[tuple[str, ...]]
    """What a table must have beside its name."""

    name: str = Field(title="Name", max_length=80)

    @property
    def is_own(self) -> bool:
        return self.model_fields_set != {"name"}

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, given: object) -> object:
        return {"name": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.is_own and (lacking := [key for key in self.needs if not getattr(self, key)]):
            raise ValueError(f"needs its {' and '.join(lacking)}")
        if self.is_own and not _NAME.fullmatch(self.name):
            raise ValueError("needs a name of up to 40 small letters, digits or _, which starts with a letter")
        return self

    @model_serializer(mode="wrap")
    def _as_given(self, serialize: SerializerFunctionWrapHandler) -> Any:
        return serialize(self) if self.is_own else self.name

    def words(self) -> dict[str, str]:
        """Its texts, by their keys."""
        raise NotImplementedError


class PageEntry(Entry):
    needs = ("text",)

    text: Prose = Field("", title="Text")

    def words(self) -> dict[str, str]:
        return {f"{PAGE}{OWN}{self.name}": self.text}


class QuizEntry(Entry):
    needs = ("label", "options", "right_answer")

    label: str = read_by_people("", "Question", max_length=500)
    options: tuple[Words, ...] = read_by_people((), "Options", max_length=8, fail_fast=True)
    right_answer: tuple[Words, ...] = Field((), title="Right answer", max_length=1)
    why: str = read_by_people("", "Explanation", max_length=1000)

    _listed = field_validator("options", "right_answer", mode="before")(numbers_as_text)

    @field_validator("options")
    @classmethod
    def _different(cls, options: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(options)) < max(2, len(options)):
            raise ValueError("give two or more options, all different")
        return options

    @field_validator("right_answer")
    @classmethod
    def _offered(cls, right: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        options = info.data.get("options")
        return tuple(as_option(answer, options) for answer in right) if options else right

    def words(self) -> dict[str, str]:
        key = f"{CHECK}{OWN}{self.name}"
        return {key: self.label, f"{key}_why": self.why, **{f"{key}_{n}": x for n, x in enumerate(self.options, 1)}}

    def quiz(self) -> Quiz:
        """Its answers are stored as the options' numbers."""
        topic, numbers = OWN + self.name, tuple(str(number + 1) for number in range(len(self.options)))
        solution = numbers[self.options.index(self.right_answer[0])]
        return Quiz(topic, {"control": "own", "options": numbers}, Pick(topic, numbers), solution)


def _each_once[AnyEntry: Entry](entries: tuple[AnyEntry, ...]) -> tuple[AnyEntry, ...]:
    names = [entry.name.removeprefix(WITHOUT) for entry in entries]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{twice[0]} comes twice")
    keys = [key for entry in entries if entry.is_own for key in entry.words()]
    if len(set(keys)) < len(keys):
        raise ValueError("one name is another's with _why or a number after it. Choose another")
    return entries


Pages = Annotated[tuple[PageEntry, ...], Field(max_length=MAX_ENTRIES), AfterValidator(_each_once)]
Quizzes = Annotated[tuple[QuizEntry, ...], Field(max_length=MAX_ENTRIES), AfterValidator(_each_once)]


def is_standard(entries: Sequence[Entry]) -> bool:
    return [entry.name for entry in entries] == [OTHERS]


def unnamed(entries: Iterable[Entry], standard: Iterable[str]) -> list[str]:
    """Those of the task's own that the list neither places nor leaves out."""
    named = {entry.name.removeprefix(WITHOUT) for entry in entries if not entry.is_own}
    return [name for name in standard if name not in named]


def in_order[AnyEntry: Entry](entries: Sequence[AnyEntry], standard: Sequence[str]) -> Iterator[str | AnyEntry]:
    """The task's own come as their names. Any that this design lacks is passed over."""
    for entry in entries:
        if entry.is_own:
            yield entry
        elif entry.name == OTHERS:
            yield from unnamed(entries, standard)
        elif entry.name in standard:
            yield entry.name


def _by_stage[AnyEntry: Entry](
    entries: Sequence[AnyEntry], stages: Sequence[Sequence[str]]
) -> list[list[str | AnyEntry]]:
    """A task may teach in stages. Each of its own stays in its stage, and an added one follows its neighbour."""
    stage_of = {name: number for number, names in enumerate(stages) for name in names}
    found: list[list[str | AnyEntry]] = [[] for _ in stages]
    stage = 0
    for item in in_order(entries, list(stage_of)):
        stage = stage_of[item] if isinstance(item, str) else stage
        found[stage].append(item)
    return found


def briefed(
    given: Sequence[Phase], pages: Sequence[PageEntry], quizzes: Sequence[QuizEntry], tries: int
) -> list[Phase]:
    """The task's phases, with the study's instructions and pretest in place of its own."""
    phases = list(given)
    if not is_standard(pages):
        if not any(isinstance(phase, Instructions) for phase in phases):
            phases.insert(0, Instructions([]))
        stages = {i: phase.pages for i, phase in enumerate(phases) if isinstance(phase, Instructions)}
        for index, items in zip(stages, _by_stage(pages, list(stages.values())), strict=True):
            phases[index] = Instructions([item if isinstance(item, str) else OWN + item.name for item in items])
            phases[index].follow(phases[:index])
    if not (is_standard(quizzes) or any(isinstance(phase, Pretest) for phase in phases)):
        phases.insert(int(bool(phases) and isinstance(phases[0], Instructions)), Pretest([]))
    asked = {i: {x.topic: x for x in phase.quizzes} for i, phase in enumerate(phases) if isinstance(phase, Pretest)}
    for index, chosen in zip(asked, _by_stage(quizzes, list(map(list, asked.values()))), strict=True):
        phases[index] = Pretest([asked[index][x] if isinstance(x, str) else x.quiz() for x in chosen], tries=tries)
    return phases
