"""What people with the same settings saw and rated, and what each model makes of it."""

import re
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from typing import cast

import numpy as np

from alienminds.bayes.blickets import Evidence, as_set
from alienminds.bayes.trials import Floats, Ints
from alienminds.plugins.ratings.report.rated import as_rating
from alienminds.reporting.analysis.dataset import Cohort, Dataset

from ..models import RATE, predict, up_to
from ..task import Blickets

BITS = ("bits_expected", "best_bits")
"""The columns with the information that a chosen test offered, and that the best test did."""


@dataclass(frozen=True)
class Reading:
    """Arrays have a row for each person of the cohort. Those of ratings have a column for each of `items`."""

    dataset: Dataset
    cohort: Cohort

    @property
    def task(self) -> Blickets:
        return cast(Blickets, self.cohort.task)

    @cached_property
    def items(self) -> list[tuple[int, int, str]]:
        """Each rating's block from 0, the trials before it, and its object."""
        return [(block, *item) for block, problem in enumerate(self.task.listed) for item in problem.items]

    def _rows(self, table: str, column: str, lengths: list[int]) -> Ints:
        people = len(self.cohort.indices)
        rows = self.dataset.ragged_rows(self.cohort, table, column, np.tile(lengths, (people, 1)))
        return rows.reshape(people, sum(lengths))

    @cached_property
    def _rating_rows(self) -> Ints:
        return self._rows("ratings", "item", [len(problem.items) for problem in self.task.listed])

    @cached_property
    def _trial_rows(self) -> Ints:
        return self._rows("trials", "trial", [len(problem.trials) for problem in self.task.listed])

    @cached_property
    def ratings(self) -> Floats:
        return self.dataset.read("ratings", "rating", as_rating, float, self._rating_rows)

    @property
    def accuracy(self) -> Floats:
        """For the last rating of each object, the share given to the truth, or NaN where there is none."""
        last = [*{(block, letter): item for item, (block, _, letter) in enumerate(self.items)}.values()]
        return 1 - abs(self.ratings / 100 - self.dataset.numbers("ratings", "is_blicket", self._rating_rows))[:, last]

    def bits(self, column: str) -> Floats:
        """One of `BITS` for each trial. It is 0 for a trial that was not a chosen test."""
        return np.nan_to_num(self.dataset.numbers("trials", column, self._trial_rows))

    @cached_property
    def _histories(self) -> tuple[list[list[Evidence]], Ints]:
        """The different sequences of tests and results, and which each person had."""
        problems, rows = self.task.listed, self._trial_rows
        ends = [0, *accumulate(len(problem.trials) for problem in problems)]
        placed = [
            self.dataset.read("trials", "placed", partial(_placed, problem.objects), np.intp, rows[:, start:stop])
            for problem, start, stop in zip(problems, ends, ends[1:], strict=False)
        ]
        lit_up = self.dataset.read("trials", "lit_up", ("0", "1").index, np.intp, rows)
        distinct, which = np.unique(2 * np.hstack(placed) + lit_up, axis=0, return_inverse=True)
        trials = [[(code // 2, bool(code % 2)) for code in row] for row in distinct.tolist()]
        histories = [
            [Evidence(len(problem.objects), tuple(own[ends[i] : ends[i + 1]])) for i, problem in enumerate(problems)]
            for own in trials
        ]
        return histories, which.ravel()

    def predictions(self, model: str, rate: float = RATE.default) -> Floats:
        indices = [self.task.listed[block].objects.index(letter) for block, _, letter in self.items]
        found = []
        for blocks in self._histories[0]:
            screens = dict.fromkeys(item[:2] for item in self.items)
            values = {screen: predict(self.task, model, up_to(blocks, *screen), rate) for screen in screens}
            found.append([values[item[:2]][index] for item, index in zip(self.items, indices, strict=True)])
        return np.array(found)[self._histories[1]]


def _placed(objects: str, text: str) -> int:
    if not re.fullmatch(f"[{objects}]+", text):
        raise ValueError(text)
    return as_set(text, objects)
