"""One participant's way through a list of steps. This knows nothing of the database or of HTTP."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import Any, ClassVar

from ..errors import Refusal

Json = dict[str, Any]

STEPS_AHEAD = 16
EVIDENCE_AHEAD = 3


class Status(StrEnum):
    ACTIVE = "active"
    FINISHED = "finished"
    SCREENED_OUT = "screened_out"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Step:
    """One screen, and the answer that it takes."""

    key: str
    """What its phase calls it."""
    secret: bool = field(default=False, kw_only=True)
    """It is not sent until every answer before it is stored."""

    kind: ClassVar[str]
    """Which screen the browser draws."""
    gate: ClassVar[bool] = False
    """Nothing after this step is sent until its answer is stored."""
    evidence: ClassVar[bool] = False
    """Seeing it early would help with the steps before it, so few are sent ahead."""
    too_fast_ms: ClassVar[float | None] = None
    """Set on the steps that ask for a judgement: nobody makes it in less time."""
    in_reports: ClassVar[bool] = True
    """False if the columns that a report reads need nothing of it. A report then leaves its responses unread."""

    @cached_property
    def name(self) -> str:
        """It differs from all others in the visit. Responses are stored under it, so it must never change."""
        return self.key

    @property
    def phase(self) -> str:
        """The part of the visit, as a researcher would name it."""
        raise NotImplementedError

    def applies(self, stimuli: Json) -> bool:
        """False leaves the step out for this participant, where blocks differ in length."""
        return True

    def show(self, run: Run) -> Json:
        """What the browser needs to draw the step."""
        return {}

    def check(self, answer: object) -> Any:
        """The answer in its standard form, or a refusal."""
        if answer != "next":
            raise Refusal('This step takes the answer "next".')
        return answer

    def apply(self, run: Run, answer: Any) -> bool:
        """Note what later steps depend on. False repeats this step. A refusal must come before any change."""
        return True

    def skips(self, answer: Any) -> int:
        """How many of the following steps this answer leaves out. Only a `gate` may leave out any."""
        return 0

    def plain_answer(self) -> Any:
        """What a bot says, where the task's learner has no view of its own."""
        return "next"


class Script:
    """The steps of a visit, in order. They depend on the settings alone.

    Where several tasks make up the visit, it gives the `names` and `phases` that their steps have there.
    """

    def __init__(self, steps: Iterable[Step], names: Sequence[str] = (), phases: Sequence[str] = ()) -> None:
        self.steps, self._phases = tuple(steps), phases
        names = names or [step.name for step in self.steps]
        self.position = {name: i for i, name in enumerate(names)}
        if len(self.position) < len(self.steps):
            repeated = next(name for i, name in enumerate(names) if self.position[name] != i)
            raise ValueError(f"Two steps are called {repeated}, so one's response would hide the other's.")

    def __getitem__(self, name: str) -> Step:
        return self.steps[self.position[name]]

    def phase_of(self, name: str) -> str:
        return self._phases[self.position[name]] if self._phases else self[name].phase


@dataclass
class Run:
    """`step`, `seq`, `notes` and `status` follow from the responses, and are kept so a save reads none."""

    script: Script
    stimuli: Json
    step: str
    seq: int = 0
    notes: Json = field(default_factory=dict)
    status: Status = Status.ACTIVE

    def answer(self, answer: object) -> Any:
        """Answer the current step and move on. Returns the answer in its standard form."""
        step = self.script[self.step]
        checked = step.check(answer)
        moves_on = step.apply(self, checked)
        self.seq += 1
        if moves_on:
            if following := next(self._from(self.script.position[self.step] + 1 + step.skips(checked)), None):
                self.step = following.name
            else:
                self.status = Status.FINISHED
        return checked

    def _from(self, position: int) -> Iterator[Step]:
        steps = self.script.steps
        return (steps[i] for i in range(position, len(steps)) if steps[i].applies(self.stimuli))

    def ahead(self, skip_before: int = 0, most: int = STEPS_AHEAD) -> list[Json]:
        """The steps that the browser may hold now, less those numbered below `skip_before`."""
        if self.status != Status.ACTIVE:
            return []
        views, evidence = [], 0
        for offset, step in enumerate(islice(self._from(self.script.position[self.step]), most)):
            evidence += step.evidence
            if evidence > EVIDENCE_AHEAD or (step.secret and offset):
                break
            if self.seq + offset >= skip_before:
                progress = round(self.script.position[step.name] / len(self.script.steps), 4)
                head = {"seq": self.seq + offset, "step": step.name, "kind": step.kind, "progress": progress}
                views.append(head | step.show(self))
            if step.gate:
                break
        return views
