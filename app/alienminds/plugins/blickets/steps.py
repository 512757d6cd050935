"""The screens of a block. A test is spelled by the letters of the script, whatever letters the person saw."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from alienminds.api import BlockStep, Json, Refusal, Run
from alienminds.bayes.blickets import chance_of_going
from alienminds.engine.steps import is_percent
from alienminds.plugins.ratings.rated_blocks import RatingStep

from .problems import Problem, Trial, in_order
from .settings import BlicketSettings


def played(task: BlicketSettings, problem: Problem, stimuli: Json, choices: Iterable[str]) -> Iterator[Trial]:
    """A block's trials with their outcomes, up to the first whose test has not been chosen."""
    chosen = iter(choices)
    for trial, noise in zip(problem.trials, stimuli["noise"], strict=True):
        if trial.placed:
            yield trial
        elif placed := next(chosen, None):
            chance = chance_of_going(len({*placed} & {*stimuli["blickets"]}), task.blickets_needed, task.error)
            yield Trial(placed, noise < chance)
        else:
            return


@dataclass(frozen=True)
class AtTheMachine(BlockStep):
    task: BlicketSettings
    after: int
    """How many of the block's trials come before it."""

    @property
    def problem(self) -> Problem:
        return self.task.listed[self.block - 1]

    def choices(self, run: Run) -> list[str]:
        """The notes hold only the latest block's."""
        return list(run.notes.get("tests", {}).get(str(self.block), ()))

    def trials(self, run: Run) -> list[Trial]:
        return list(played(self.task, self.problem, self.stimuli(run), self.choices(run)))

    def show(self, run: Run) -> Json:
        return super().show(run) | {
            "objects": self.stimuli(run)["objects"],
            "history": self.trials(run)[: self.after] if self.task.history else [],
            "trial": self.after + 1,
            "total": len(self.problem.trials),
        }


@dataclass(frozen=True)
class Choice(AtTheMachine):
    kind = "choice"
    phase = "Tests"
    gate = True

    def check(self, answer: object) -> str:
        if not (isinstance(answer, str) and answer and {*answer} <= {*self.problem.objects}):
            raise Refusal(f"This step takes one or more of the letters {self.problem.objects}.")
        return in_order(answer)

    def apply(self, run: Run, answer: str) -> bool:
        run.notes["tests"] = {str(self.block): [*self.choices(run), answer]}
        return True

    def plain_answer(self) -> str:
        return self.problem.objects[0]


@dataclass(frozen=True)
class Result(AtTheMachine):
    kind = "result"
    phase = "Tests"

    def show(self, run: Run) -> Json:
        placed, went = self.trials(run)[self.after]
        return super().show(run) | {
            "placed": placed,
            "went": went,
            "chosen": not self.problem.trials[self.after].placed,
        }


@dataclass(frozen=True)
class Ratings(AtTheMachine):
    kind = "ratings"
    phase = "Ratings"
    too_fast_ms = RatingStep.too_fast_ms
    rated: str

    def show(self, run: Run) -> Json:
        return super().show(run) | {"rated": self.rated}

    def check(self, answer: object) -> dict[str, int]:
        if not (isinstance(answer, dict) and answer.keys() == {*self.rated} and all(map(is_percent, answer.values()))):
            raise Refusal(f"This step takes a whole number from 0 to 100 for each of {', '.join(self.rated)}.")
        return {letter: answer[letter] for letter in self.rated}

    def plain_answer(self) -> dict[str, int]:
        return dict.fromkeys(self.rated, 50)
