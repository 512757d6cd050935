"""When, in a block, tests are chosen and networks are answered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Schedule:
    """`tests` and `answers` go by the number of trials seen before each.

    `tests` gives how many trials each test governs. `answers` gives each answer's name: `first`, `step` or `final`.
    """

    observed: int
    length: int
    tests: Mapping[int, int]
    answers: Mapping[int, str]
    watched: bool = False
    """The tests are someone else's, so they are no choices of this participant."""
    several: bool = False
    """An answer may hold several networks."""
    longest: Schedule | None = None
    """For a block in which the participant stopped testing early, the schedule had they gone on."""

    def __hash__(self) -> int:
        return hash((self.observed, self.length, len(self.tests), len(self.answers)))

    @property
    def design(self) -> Schedule:
        """What decides which models apply, as that must not depend on when someone stopped."""
        return self.longest or self

    @property
    def stages(self) -> list[tuple[str, int]]:
        """Where the posterior is given, with the number of trials seen by then."""
        steps = [("step", seen) for seen in self.answers if seen not in (self.observed, self.length)]
        return sorted([("observed", self.observed), *steps, ("final", self.length)], key=lambda stage: stage[1])

    @property
    def choices(self) -> list[int]:
        return [] if self.watched else list(self.tests)

    @property
    def is_stepwise(self) -> bool:
        """Whether one network is answered again and again, after most trials."""
        return not self.several and 0 not in self.answers and len(self.answers) > max(1, self.length / 2)

    def stopped_after(self, length: int) -> Schedule:
        """For a block that ended after so many trials. The final answer follows the last of them."""
        if length == self.length:
            return self
        tests = {seen: min(count, length - seen) for seen, count in self.tests.items() if seen < length}
        answers = {seen: name for seen, name in self.answers.items() if seen < length}
        if self.length in self.answers:
            answers[length] = self.answers[self.length]
        return replace(self, length=length, tests=tests, answers=answers, longest=self.design)

    def tests_alone(self) -> Schedule:
        """The part after the observed trials, with no answers."""
        tests = {seen - self.observed: count for seen, count in self.tests.items()}
        return replace(self, observed=0, length=self.length - self.observed, tests=tests, answers={}, watched=False)


def trials_before_a_test(tests: Sequence[str]) -> int:
    """`tests` has each trial's, which is empty where nothing is fixed."""
    return next((seen for seen, test in enumerate(tests) if test), len(tests))
