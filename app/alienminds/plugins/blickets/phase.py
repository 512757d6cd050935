"""The blocks of the blicket task: their steps, stimuli and tables."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import ClassVar

import numpy as np

from alienminds.bayes.blickets import Evidence, as_set
from alienminds.engine.blocks import BlockReader, Blocks
from alienminds.engine.frames import Row
from alienminds.engine.phase import PlayerMaker, Wanted
from alienminds.engine.record import BLOCK, PARTICIPANT, TIMING, Belief, Column, Record
from alienminds.engine.run import Json, Step
from alienminds.engine.steps import block_stimuli, trial_key

from . import bots
from .models import MEANINGS, gains, predict, up_to
from .problems import Problem, Trial
from .settings import BlicketSettings
from .steps import Choice, Ratings, Result, played
from .text import TEXT

_SHAPES, _COLOURS = 12, 13
"""As many as objects.js has. Having no common factor, they give 156 objects before any two look alike."""
_MOST_IN_A_REPLAY = 6


def evidence_of(problem: Problem, trials: Sequence[Trial]) -> Evidence:
    return Evidence(len(problem.objects), tuple((as_set(placed, problem.objects), went) for placed, went in trials))


class BlicketBlocks(Blocks[BlicketSettings]):
    text: ClassVar = TEXT
    replayed = ("blocks", "trials", "ratings")
    columns: ClassVar = {
        "blocks": (
            PARTICIPANT,
            BLOCK,
            Column("script", "string", "The block's line in the study's problems."),
            Column("blickets", "string", "The letters of the blickets, or none. Empty if the script leaves it open."),
            Column("shown_as", "string", "The letter that each object bore on the screen, as in A=C B=A C=B."),
        ),
        "trials": (
            PARTICIPANT,
            BLOCK,
            Column("trial", "integer", "The test in its block, from 1."),
            Column("placed", "string", "The objects on the machine, by their letters in the script."),
            Column("lit_up", "integer", "1 if the machine lit up, else 0."),
            Column("chosen", "integer", "1 if the participant chose the objects. The timing is then the choice's."),
            Column("bits_expected", "number", "What the ideal observer expected to learn from a chosen test."),
            Column("best_bits", "number", "The same for the best test that could have been chosen."),
            *TIMING,
        ),
        "ratings": (
            PARTICIPANT,
            BLOCK,
            Column("item", "integer", "The rating in its block, from 1, in the order of the script."),
            Column("after_trial", "integer", "How many of the block's tests came before it."),
            Column("object", "string", "Its letter in the script."),
            Column("is_blicket", "integer", "1 or 0. Empty if the script leaves it open."),
            Column("rating", "integer", "From 0 to 100. The ratings of one screen share its timing."),
            *(Column(model, "number", meaning) for model, meaning in MEANINGS.items()),
            *TIMING,
        ),
    }
    analysed: ClassVar = {
        "blocks": ("participant", "block"),
        "trials": ("participant", "block", "trial", "placed", "lit_up", "bits_expected", "best_bits"),
        "ratings": ("participant", "block", "item", "is_blicket", "rating"),
    }

    def __init__(self, task: BlicketSettings) -> None:
        super().__init__(task, len(task.listed))

    def block_steps(self, block: int) -> Iterator[Step]:
        task, problem = self.task, self.task.listed[block - 1]
        questions = dict(problem.questions)
        for after, trial in enumerate((*problem.trials, None)):
            if after in questions:
                yield Ratings(f"r{after}", block, task, after, questions[after])
            if trial and not trial.placed:
                yield Choice(f"c{after + 1}", block, task, after)
            if trial:
                # A result must not reach the browser while a rating before it is open.
                yield Result(trial_key(after + 1), block, task, after, secret=after in questions)

    def screens(self) -> int:
        return sum(1 for _ in self.steps())

    def draw(self, rng: np.random.Generator) -> Json:
        looks = zip(cycle(rng.permutation(_SHAPES).tolist()), cycle(rng.permutation(_COLOURS).tolist()))
        stimuli: Json = {"objects": [], "blickets": [], "noise": []}
        for problem in self.task.listed:
            letters, blickets = problem.objects, problem.blickets
            names = rng.permutation([*letters]).tolist() if self.task.shuffle_objects else letters
            if blickets is None and problem.has_choices:
                blickets = "".join(letter for letter in letters if rng.random() < self.task.base_rate)
            own = zip(names, letters, looks, strict=False)
            stimuli["objects"].append([{"name": name, "label": label, "look": [*look]} for name, label, look in own])
            stimuli["blickets"].append(blickets)
            stimuli["noise"].append(rng.random(len(problem.trials)).tolist())
        return stimuli

    def _trials(self, record: Record, block: int) -> list[Trial]:
        """Those that were shown and answered, or chosen."""
        problem, responses = self.task.listed[block - 1], self.responses_in(record, block)
        choices = [response.answer for key, response in responses.items() if key.startswith("c")]
        trials = played(self.task, problem, block_stimuli(record.stimuli, block), choices)
        return [trial for n, trial in enumerate(trials, 1) if trial_key(n) in responses or f"c{n}" in responses]

    def _evidence(self, record: Record) -> list[Evidence]:
        return [evidence_of(self.task.listed[block - 1], self._trials(record, block)) for block in self.block_numbers]

    def reader(self, record: Record, wanted: Wanted) -> BlockReader:
        """The models learn from the earlier blocks too."""
        seen = self._evidence(record)
        makers = {"blocks": self._block_rows, "trials": self._trial_rows, "ratings": self._rating_rows}
        return lambda table, block, _: makers[table](record, block, seen, wanted)

    def _block_rows(self, record: Record, block: int, seen: list[Evidence], wanted: Wanted) -> Iterator[Row]:
        stimuli = block_stimuli(record.stimuli, block)
        yield {
            "script": self.task.listed[block - 1].line,
            "blickets": (stimuli["blickets"] or "none") if "blickets" in stimuli else None,
            "shown_as": " ".join(sorted(f"{own['name']}={own['label']}" for own in stimuli["objects"])),
        }

    def _trial_rows(self, record: Record, block: int, seen: list[Evidence], wanted: Wanted) -> Iterator[Row]:
        responses = self.responses_in(record, block)
        for after, (placed, went) in enumerate(self._trials(record, block)):
            choice = responses.get(f"c{after + 1}")
            row: Row = {"trial": after + 1, "placed": placed, "lit_up": int(went), "chosen": int(bool(choice))}
            if choice and {"bits_expected", "best_bits"} & {*wanted["trials"]}:
                bits = gains(self.task, self.task.ideal_observer, up_to(seen, block - 1, after))
                row |= {"bits_expected": bits.item(seen[block - 1].trials[after][0]), "best_bits": bits.max().item()}
            yield row | (choice or responses[trial_key(after + 1)]).timing()

    def _rating_rows(self, record: Record, block: int, seen: list[Evidence], wanted: Wanted) -> Iterator[Row]:
        problem, responses = self.task.listed[block - 1], self.responses_in(record, block)
        blickets = block_stimuli(record.stimuli, block).get("blickets")
        models = [model for model in MEANINGS if model in wanted["ratings"]]
        for item, (after, letter) in enumerate(problem.items, 1):
            if response := responses.get(f"r{after}"):
                so_far, index = up_to(seen, block - 1, after), problem.objects.index(letter)
                yield {
                    "item": item,
                    "after_trial": after,
                    "object": letter,
                    "is_blicket": None if blickets is None else int(letter in blickets),
                    "rating": response.answer[letter],
                    **{model: predict(self.task, model, so_far)[index] for model in models},
                    **response.timing(),
                }

    def belief(self, record: Record, block: int) -> Belief | None:
        seen, objects = self._evidence(record), self.task.listed[block - 1].objects
        if len(objects) > _MOST_IN_A_REPLAY:
            return None
        stages = (up_to(seen, block - 1, after) for after in range(len(seen[block - 1].trials) + 1))
        by_trial = [[*predict(self.task, self.task.ideal_observer, so_far)] for so_far in stages]
        return Belief(tuple(f"{letter} is a blicket" for letter in objects), by_trial)

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        return bots.learner(self.task, name, options)
