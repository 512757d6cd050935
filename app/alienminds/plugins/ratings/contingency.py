"""Cases with and without the cause, one at a time or all at once, and then a rating."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from alienminds.bayes import contingency
from alienminds.bayes.numerics import logistic
from alienminds.bayes.trials import Floats
from alienminds.engine.fits import FITS
from alienminds.engine.frames import Row
from alienminds.engine.instructions import Instructions
from alienminds.engine.phase import Phase
from alienminds.engine.pretest import Pretest, picked
from alienminds.engine.record import BLOCK, PARTICIPANT, TIMING, Belief, Column, Record, Response
from alienminds.engine.run import Json, Run, Step
from alienminds.engine.steps import BlockStep, trial_key
from alienminds.engine.text_groups import TextGroup

from .problems import TABLES, Problem
from .rated_blocks import RATING_COLUMNS
from .rating_task import RatingBlocks, RatingTask
from .text import CONTINGENCY_TEXT
from .text_groups import contingency_groups

MOST_IN_A_GROUP = 100
_FORMS = {"generate": "noisy_or", "prevent": "noisy_and_not", "difference": "generic"}
_VERBS = {"generate": "produces", "prevent": "prevents", "difference": "makes a difference to"}


def _case(cases: str, trial: int) -> Json:
    """A block's cases are stored as a string, with the letter of each one's cell."""
    cell = cases[trial - 1]
    return {"trial": trial, "cause": int(cell in "ab"), "effect": int(cell in "ac")}


@dataclass(frozen=True)
class Case(BlockStep):
    kind = "case"
    phase = "Cases"
    in_reports = False
    trial: int

    def applies(self, stimuli: Json) -> bool:
        return self.trial <= len(stimuli["cases"][self.block - 1])

    def show(self, run: Run) -> Json:
        cases = self.stimuli(run)["cases"]
        return super().show(run) | _case(cases, self.trial) | {"total": len(cases)}


class Contingency(RatingTask):
    name = "contingency"
    length_settings = ("problems", "presentation")
    layout = TABLES
    most_in_a_cell = MOST_IN_A_GROUP

    problems: str = Field(
        title="Problems",
        description="A line for each problem, under the header a,b,c,d: the cases with and without the effect when the "
        f"cause is present, and then when it is absent. A group has 1 to {MOST_IN_A_GROUP} cases.",
        json_schema_extra={"table": True},
    )
    presentation: Literal["one_at_a_time", "summary"] = Field(
        "one_at_a_time", title="Presentation", description="Cases one at a time, shuffled, or all in one picture."
    )
    framing: Literal["generate", "prevent", "difference"] = Field(
        "generate", title="Framing", description="Whether the cause might produce, prevent or just change the effect."
    )
    question: Literal["structure", "strength"] = Field(
        "structure", title="Question", description="Ask whether there is a link, or how strong it is."
    )
    gap_ms: int = Field(
        300, ge=100, le=5000, title="Gap before a case (ms)", description="Makes two identical cases look like two."
    )

    @staticmethod
    def fault(problem: Problem) -> str | None:
        a, b, c, d = problem
        fits = 1 <= a + b <= MOST_IN_A_GROUP and 1 <= c + d <= MOST_IN_A_GROUP
        return None if fits else f"needs 1 to {MOST_IN_A_GROUP} cases in each group"

    @property
    def asked(self) -> str:
        how = "whether" if self.question == "structure" else "how strongly"
        return f"{how} the cause {_VERBS[self.framing]} the effect"

    @property
    def shown(self) -> str:
        how = "in one picture" if self.presentation == "summary" else "one at a time, in a random order"
        return f"cases with and without the cause, shown {how}"

    def rivals(self) -> dict[str, Floats]:
        found, change = self.predictions, self.predictions["delta_p"]
        own = {
            "generate": {"delta_p": change, "power": found["power_generative"]},
            "prevent": {"delta_p": 0 - change, "power": found["power_preventive"]},
            "difference": {"delta_p": np.abs(change)},
        }[self.framing]
        a, b, c, d = np.array(self.listed).T
        strength = np.abs(contingency.mean_strength(a, b, c, d, self.form))
        own |= {"chi_square": found["chi_square"], "strength": strength, "support": found[f"support_{self.form}"]}
        if way := {form: way for way, form in contingency.DIRECTIONS.items()}.get(self.form):
            own |= {model: found[f"{model}_{way}"] for model in ("sparse_strong_support", "sparse_strong_strength")}
        return own | {f"support_{form}": found[f"support_{form}"] for form in contingency.FORMS if form != self.form}

    @property
    def form(self) -> str:
        return _FORMS[self.framing]

    def label(self, problem: Problem) -> tuple[str, str]:
        a, b, c, d = problem
        return f"{a}/{a + b}", f"{c}/{c + d}"

    def text_groups(self) -> Iterator[TextGroup]:
        return contingency_groups(self.presentation, self.framing, self.question)

    def phases(self) -> Iterator[Phase]:
        yield Instructions(["story", self.presentation, f"{self.framing}_{self.question}"])
        sample = picked("sample", ("both", "cause", "effect"), "effect")
        yield Pretest([sample, picked("groups", ("compare", "ignore"), "compare")])
        yield CaseBlocks(self)


class CaseBlocks(RatingBlocks[Contingency]):
    text: ClassVar = CONTINGENCY_TEXT
    columns: ClassVar = {
        "blocks": (
            *RATING_COLUMNS,
            Column("a", "integer", "Cases with the cause and the effect."),
            Column("b", "integer", "Cases with the cause, and without the effect."),
            Column("c", "integer", "Cases without the cause, and with the effect."),
            Column("d", "integer", "Cases with neither."),
            Column("delta_p", "number", "P(effect with the cause) - P(effect without it)."),
            Column("power_generative", "number", "Generative causal power. Empty where it is undefined."),
            Column("power_preventive", "number", "Preventive causal power. Empty where it is undefined."),
            Column("chi_square", "number", "Pearson's, uncorrected. Empty where a margin is 0."),
            *(
                Column(f"support_{form}", "number", f"The natural log Bayes factor for a link of the form {form}.")
                for form in contingency.FORMS
            ),
            *(
                Column(
                    f"sparse_strong_{model}_{way}", "number", f"{what} of a {way} link, under sparse and strong priors."
                )
                for model, what in [("support", "The log Bayes factor"), ("strength", "The posterior mean strength")]
                for way in contingency.DIRECTIONS
            ),
        ),
        "trials": (
            PARTICIPANT,
            BLOCK,
            Column("trial", "integer", "The case in its block, from 1, where cases come one at a time."),
            Column("cause", "integer", "1 if the cause was present, else 0."),
            Column("effect", "integer", "1 if the effect occurred, else 0."),
            *TIMING,
        ),
        "fits": FITS,
    }

    @cached_property
    def _case_counts(self) -> list[int]:
        """How many cases each problem shows one at a time."""
        return [0 if self.task.presentation == "summary" else int(sum(problem)) for problem in self.task.listed]

    def block_steps(self, block: int) -> Iterator[Step]:
        for trial in range(1, max(self._case_counts) + 1):
            yield Case(trial_key(trial), block, trial)
        yield self.rating(block, summarised=self.task.presentation == "summary")

    def screens(self) -> int:
        """Each block has an opening screen and a rating, beside its cases."""
        return sum(self._case_counts) + 2 * self.block_count

    def draw(self, rng: np.random.Generator) -> Json:
        stimuli = super().draw(rng)
        cases = ("".join(rng.permutation(np.repeat(TABLES.counts, counts))) for counts in stimuli["counts"])
        return stimuli | {"cases": ["" if self.task.presentation == "summary" else cells for cells in cases]}

    def rows(self, table: str, stimuli: Json, responses: Mapping[str, Response]) -> Iterator[Row]:
        yield from super().rows(table, stimuli, responses)
        if table == "trials":
            for trial in range(1, len(stimuli["cases"]) + 1):
                if response := responses.get(trial_key(trial)):
                    yield _case(stimuli["cases"], trial) | response.timing()

    def belief(self, record: Record, block: int) -> Belief | None:
        cases, responses = record.stimuli["cases"][block - 1], self.responses_in(record, block)
        if not (seen := sum(trial_key(trial + 1) in responses for trial in range(len(cases)))):
            return None
        a, b, c, d = ([cases[:count].count(cell) for count in range(seen + 1)] for cell in TABLES.counts)
        link = logistic(contingency.support(a, b, c, d, self.task.form))
        return Belief(("A link", "No link"), [[p, 1 - p] for p in link.tolist()])
