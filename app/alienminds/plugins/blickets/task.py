"""The task `blickets`."""

from collections.abc import Iterator

from alienminds.api import Appearance, Instructions, Json, Phase, Pretest, TextGroup, picked

from .phase import BlicketBlocks
from .settings import BlicketSettings
from .text import text_groups


class Blickets(BlicketSettings):
    name = "blickets"
    study_title = "The blicket machine"

    @property
    def has_choices(self) -> bool:
        return any(problem.has_choices for problem in self.listed)

    @property
    def has_shown_tests(self) -> bool:
        return any(trial.placed for problem in self.listed for trial in problem.trials)

    @property
    def has_ratings(self) -> bool:
        return any(problem.questions for problem in self.listed)

    def phases(self) -> Iterator[Phase]:
        yield Instructions(["machine", "tests", *(["ratings"] if self.has_ratings else [])])
        looks = picked("looks", ("colour", "shape", "machine"), "machine")
        yield Pretest([looks, picked("lasting", ("stays", "changes"), "stays")])
        yield BlicketBlocks(self)

    def traits(self) -> set[str]:
        found = {
            "chooses": self.has_choices,
            "watches_tests": self.has_shown_tests,
            "errs": self.error > 0,
            "same_machine": self.same_machine,
            "new_machines": not self.same_machine,
            "history": self.history,
        }
        return {trait for trait, holds in found.items() if holds}

    def text_groups(self) -> Iterator[TextGroup]:
        return text_groups(self.has_choices, self.history, self.has_ratings)

    def public(self) -> Json:
        return {"same_machine": self.same_machine, "history": self.history}

    def appearance(self) -> Appearance:
        return Appearance("plugins/blickets/task.js", ("plugins/blickets/blickets.css",))
