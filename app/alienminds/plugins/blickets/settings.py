"""The blicket task's settings, and the models' view of them."""

from functools import cached_property
from typing import Literal

from pydantic import Field, ValidationInfo, field_validator

from alienminds.api import Task
from alienminds.bayes import blickets

from .problems import Problem, Trial, read_problems


class BlicketSettings(Task):
    length_settings = ("problems",)

    blickets_needed: int = Field(
        1, ge=1, le=3, title="Blickets needed", description="How many it takes to light the machine in a chosen test."
    )
    error: float = Field(
        0,
        ge=0,
        le=0.4,
        title="Chance of an error",
        description="The chance that a blicket fails, and that the machine lights by itself. People are warned of it.",
    )
    problems: str = Field(
        max_length=60_000,
        title="Problems",
        description="A line for each block, in order. AB+ shows A and B lighting the machine, and A- shows A failing "
        "to. *3 is three tests that people choose. ? asks for ratings of every object, and ?AB of those two. "
        "objects=ABC and blickets=AB are optional.",
    )
    base_rate: float = Field(
        0.5,
        gt=0,
        lt=1,
        title="Base rate",
        description="The models' prior that an object is a blicket. Unlisted blickets are drawn by it.",
    )
    same_machine: bool = Field(
        True,
        title="The same machine throughout",
        description="People are told so, and the models' lesson carries over.",
    )
    history: bool = Field(True, title="Show earlier tests", description="The block's results stay on the screen.")
    shuffle_objects: bool = Field(
        True, title="Shuffle the objects", description="Each person gets a block's letters and places dealt anew."
    )
    ideal_observer: Literal["disjunctive", "hierarchical"] = Field(
        "disjunctive",
        title="Ideal observer",
        description="It values the chosen tests, and is drawn in a replay. The report compares every model.",
        json_schema_extra={"labels": {"disjunctive": "One blicket is enough", "hierarchical": "Learns what it takes"}},
    )
    focus: str = Field(
        "",
        max_length=blickets.MOST_OBJECTS * 3,
        title="Objects to compare",
        description="Conditions are compared on the last ratings of these letters, with the first as the main measure.",
    )

    @field_validator("problems", mode="before")
    @classmethod
    def _tidied(cls, given: object, info: ValidationInfo) -> str:
        problems, needed = read_problems(given), info.data.get("blickets_needed")
        for number, problem in enumerate(problems, 1):
            if problem.blickets is None or not needed or info.data.get("error") != 0:
                continue
            for placed, went in problem.trials:
                if placed and went != (len({*placed} & {*problem.blickets}) >= needed):
                    raise ValueError(
                        f"problem {number} shows {Trial(placed, went)}, which its blickets cannot give on a machine "
                        f"that needs {needed} and never errs"
                    )
        return "\n".join(problem.line for problem in problems)

    @field_validator("focus")
    @classmethod
    def _as_letters(cls, given: str) -> str:
        letters = "".join(dict.fromkeys(given.upper().replace(",", "").replace(" ", "")))
        if not all("A" <= letter <= "Z" for letter in letters):
            raise ValueError("give the letters of objects, such as BA")
        return letters

    @cached_property
    def listed(self) -> list[Problem]:
        return read_problems(self.problems)

    @cached_property
    def theories(self) -> dict[str, blickets.Theory]:
        return {
            "disjunctive": blickets.Disjunctive(self.base_rate, self.error),
            "hierarchical": blickets.Hierarchical(self.base_rate),
        }
