"""The steps of a block with tests.

They share notes, which are in the study's letters. `zaps` holds the test of each zapped trial chosen so far in the
block, `final` holds the answer that feedback is about, and `answers` holds them all where any may earn the points.
Nothing that shows them is sent before they are stored.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.mechanisms.interventions import fixed_letters
from alienminds.engine.run import Json, Run, Step
from alienminds.engine.steps import BlockStart, BlockStep, Percent, Pick, block_stimuli, trial_key
from alienminds.errors import Refusal

from .common import NetworkAnswer
from .letters import Relabelling, to_screen, to_study
from .points import paid_among, points_of
from .settings import ZapperSettings
from .stimuli import trials_seen

STOP = "stop"
"""The answer that ends a block's tests."""


@dataclass(frozen=True)
class _WithNodes(BlockStep):
    """Where blocks differ in their nodes, every step gives their number, or their order if letters are dealt."""

    task: ZapperSettings = field(kw_only=True, compare=False, repr=False)

    def show(self, run: Run) -> Json:
        nodes = self._drawn(run, "places") or self._drawn(run, "nodes")
        return super().show(run) | {"nodes": nodes} if nodes else super().show(run)

    def _drawn(self, run: Run, key: str) -> Any:
        """One of the block's stimuli, or None. Every save shows many steps, and this is quicker than taking all."""
        return entries[self.block - 1] if (entries := run.stimuli.get(key)) else None

    def _to_screen(self, run: Run) -> Relabelling:
        return to_screen(self._drawn(run, "places") or "")

    def _to_study(self, run: Run) -> Relabelling:
        return to_study(self._drawn(run, "places") or "")


@dataclass(frozen=True)
class Start(_WithNodes, BlockStart):
    pass


@dataclass(frozen=True)
class AfterTrials(_WithNodes):
    """A step that comes after `seen` trials, or after fewer if testing stopped, and shows the last `listed` of them."""

    seen: int
    listed: int

    def applies(self, stimuli: Json) -> bool:
        """A watcher's trials end where the watched person's did. The final answer follows, unless one just came."""
        task = self.task
        if not (task.yoked_to and task.ends_early):
            return True
        last = task.observed + len(block_stimuli(stimuli, self.block)["zaps"])
        return self.seen <= last or (self.key.startswith("final") and last not in task.asked)

    def _own_candidates(self, run: Run) -> list[str]:
        listed = self._drawn(run, "candidates") or self._drawn(run, "offered")
        return list(map(self._to_screen(run).answer, listed)) if listed else []

    def show(self, run: Run) -> Json:
        count = self.seen if self.listed else 0
        drawn = block_stimuli(run.stimuli, self.block)
        shown, zaps = trials_seen(self.task.process, drawn, run.notes.get("zaps", ()), count)
        listed = range(len(shown))[-self.listed :]
        history = [{"words": shown[i].split(), "zapped": zaps[i]} for i in listed]
        if self._drawn(run, "places"):
            history = list(map(self._to_screen(run).trial, history))
        candidates = self._own_candidates(run)
        return super().show(run) | {"history": history} | ({"candidates": candidates} if candidates else {})


@dataclass(frozen=True)
class Trial(AfterTrials):
    """The trial itself is the last entry of its history."""

    kind = "trial"
    in_reports = False

    @property
    def phase(self) -> str:
        return "Test trials" if self.seen > self.task.observed else "Observed trials"

    def show(self, run: Run) -> Json:
        return super().show(run) | {"trial": self.seen}


@dataclass(frozen=True)
class AnsweredTrial(Trial):
    evidence = True


@dataclass(frozen=True)
class Answer(NetworkAnswer, AfterTrials):
    kind = "answer"
    too_fast_ms = 700
    which: str

    @property
    def phase(self) -> str:
        return "Answer after a trial" if self.which == "step" else f"{self.which.capitalize()} answer"

    def show(self, run: Run) -> Json:
        return super().show(run) | {"which": self.which, "several": self.several}

    def apply(self, run: Run, answer: Any) -> bool:
        if (own := self._own_candidates(run)) and not {*answer.split("|")} <= {*own}:
            raise Refusal(f"This block's candidates are: {', '.join(own)}.")
        task, given = self.task, self._to_study(run).answer(answer)
        if self.which == "final" or task.ends_early:
            run.notes["final"] = given
        if task.pays_a_random_answer and task.feedback:
            run.notes["answers"] = [*run.notes.get("answers", ()), given]
        return True


@dataclass(frozen=True)
class Confidence(Percent, AfterTrials):
    kind = "confidence"
    phase = "Confidence"


@dataclass(frozen=True)
class Zap(Pick, AfterTrials):
    """The choice of test for the next trials. Stopping, if that is among the options, skips `left_out` steps."""

    kind = "zap"
    phase = "Choice of test"
    gate = True
    left_out: int = 0

    def show(self, run: Run) -> Json:
        view = super().show(run) | {"trial": self.seen + 1}
        if STOP not in self.options:
            return view
        view["may_stop"] = True
        if (payoff := self.task.payoff).test_cost:
            nodes, made = self.stimuli(run).get("nodes", self.task.nodes), self.seen - self.task.observed
            view["worth"] = {"now": payoff.worth(nodes, made), "next": payoff.worth(nodes, made + 1)}
        return view

    def apply(self, run: Run, answer: Any) -> bool:
        if nodes := self.stimuli(run).get("nodes"):
            letters = LETTERS[:nodes]
            if answer != STOP and not {*fixed_letters(answer)} <= {*letters}:
                raise Refusal(f"This block's nodes are: {', '.join(letters)}.")
        governs = 0 if answer == STOP else self.task.intervention_schedule[self.seen]
        earlier = run.notes.get("zaps", ())[: self.seen - self.task.observed]
        run.notes["zaps"] = [*earlier, *[self._to_study(run).test(answer)] * governs]
        return True

    def skips(self, answer: Any) -> int:
        return self.left_out if answer == STOP else 0


@dataclass(frozen=True)
class Feedback(_WithNodes):
    kind = "feedback"
    phase = "Feedback"

    def show(self, run: Run) -> Json:
        letters = self._to_screen(run)
        truth, answer = letters.answer(self.stimuli(run)["networks"]), letters.answer(run.notes["final"]).split("|")
        view = super().show(run) | {"answer": answer, "truth": truth, "right": truth in answer}
        return view | {"earned": self._earned(run)} if self.task.has_own_points else view

    def _earned(self, run: Run) -> Json:
        task, drawn = self.task, self.stimuli(run)
        paid = paid_among(run.notes.get("answers", [run.notes["final"]]), drawn.get("paid_answer"))
        nodes = drawn.get("nodes", task.nodes)
        points = points_of(task.payoff, paid, drawn["networks"], nodes, len(run.notes.get("zaps", ())))
        return {"points": round(points, 2), "whole": task.payoff.worth(nodes, 0)}

    def apply(self, run: Run, answer: Any) -> bool:
        run.notes.pop("answers", None)
        return True


def block_steps(task: ZapperSettings, block: int) -> Iterator[Step]:
    steps = [step for seen in range(task.length + 1) for step in _steps_after(task, block, seen)]
    final = next(i for i, step in enumerate(steps) if step.key == "final") if task.may_stop else 0
    for position, step in enumerate(steps):
        if isinstance(step, Zap) and task.may_stop and step.seen - task.observed >= task.fewest_tests:
            # An answer that was given after the same trials is not asked for again, and stands as the final one.
            goes_on_at = len(steps) if step.seen in task.asked else final
            yield replace(step, options=(*step.options, STOP), left_out=goes_on_at - position - 1)
        else:
            yield step
    if task.feedback:
        yield Feedback("feedback", block, secret=True, task=task)


def _steps_after(task: ZapperSettings, block: int, seen: int) -> Iterator[Step]:
    """Any answer, any choice of test, and the next trial."""
    listed = seen if task.history else 0
    if which := task.asked.get(seen):
        key = f"after{seen}" if which == "step" else which
        # An answer to one trial is given with that trial in view, even where earlier ones are not listed.
        in_view = max(listed, 1) if task.answers == "after_each" else listed
        yield Answer(key, block, seen, in_view, task.nodes, task.listed_networks, task.takes_several, which, task=task)
        if task.confidence:
            yield Confidence(f"{key}.confidence", block, seen, listed, task=task)
    if seen in task.intervention_schedule and not task.is_watched:
        yield Zap(f"zap{seen + 1}", block, seen, listed, task.world.zaps, task=task)
    if seen < task.length:
        # With no choice of test to wait for, the zapped trials would give the first answer away.
        secret = task.is_watched and which == "first"
        trial = AnsweredTrial if task.answers == "after_each" else Trial
        yield trial(trial_key(seen + 1), block, seen + 1, listed + 1, secret=secret, task=task)
