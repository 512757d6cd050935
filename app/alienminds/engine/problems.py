"""Tasks whose blocks pose the problems of a list."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, Literal

import numpy as np
from markupsafe import Markup
from pydantic import Field

from .task import Task

MAX_PROBLEMS = 200
"""In one list."""
OF_THE_LIST = ("problems", "problem_order", "blocks")
"""The settings that belong to the whole list, and that one problem cannot have."""


def read_numbered[Problem](lines: Iterable[str], read: Callable[[str], Problem], opening: str) -> list[Problem]:
    """Reads the lines that are not blank. A fault starts with `opening`, in which {number} and {line} are filled."""
    found = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                found.append(read(line))
            except ValueError as error:
                raise ValueError(opening.format(number=number, line=line[:80]) + str(error).removesuffix(".")) from None
    return found


def read_each[Problem](lines: Sequence[str], read: Callable[[str], Problem], most: int = MAX_PROBLEMS) -> list[Problem]:
    """`read` raises a `ValueError` whose reason can follow the words “problem 3”."""
    if not 1 <= len(lines) <= most:
        raise ValueError(f"give from 1 to {most} problems")
    return read_numbered(lines, read, "problem {number} ")


def balanced_sample(kinds: int, blocks: int, rng: np.random.Generator) -> list[int]:
    """A kind for each block. The kinds fill equal shares, and spare blocks go to different kinds."""
    order: list[int] = rng.permutation(np.resize(rng.choice(kinds, min(kinds, blocks), replace=False), blocks)).tolist()
    return order


def draw_problems(problem_order: str, problems: int, blocks: int, rng: np.random.Generator) -> list[int]:
    """Each block's problem, from 0. None comes more than once more than another."""
    if problem_order == "listed":
        return [block % problems for block in range(blocks)]
    return balanced_sample(problems, blocks, rng)


class ProblemTask(Task):
    """It has a field `problems`, which takes a list of lines.

    A study can also give a problem as a table, with settings of its own. Each problem of that list then becomes a task
    with that one line and one block, so the task itself never sees a table.
    """

    line_key: ClassVar[str]
    """The key under which a table gives its line."""
    line_advice: ClassVar[str] = ""
    """What a problem's form says under the box for its line. By default that is the description of `problems`."""
    line_editor: ClassVar[str] = ""
    """The name of that box's editor, if it has one."""
    usual_problem_settings: ClassVar[tuple[str, ...]] = ()
    """The settings that a problem's form shows at once. The others are folded away."""

    problem_order: Literal["shuffled", "listed"] = Field(
        "shuffled", title="Order of the problems", description="Shuffled anew for each person, or as they are listed."
    )

    @classmethod
    def is_table(cls, problem: object) -> bool:
        """Whether an item of `problems` has settings of its own."""
        return isinstance(problem, dict)

    @property
    @abstractmethod
    def problem_lines(self) -> Sequence[object]:
        """The problems, tidied, each as a study file would give its line."""

    def drawn_line(self, line: str) -> Markup | None:
        """One of its lines as a picture for the list of problems, if it has one."""
        return None

    def draw_problems(self, blocks: int, rng: np.random.Generator) -> list[int]:
        """Each block's problem, from 0."""
        return draw_problems(self.problem_order, len(self.problem_lines), blocks, rng)
