"""People's answers in Experiment 1, from a study's tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from alienminds import bayes
from alienminds.bayes.trials import Bools
from alienminds.bayes.two_choice.fitting import Answers
from alienminds.errors import Refusal
from alienminds.plugins.networks.blocks import why_impossible

from ..task import CAUSE, EFFECT, WORDS, TwoChoice

if TYPE_CHECKING:
    from alienminds.reporting.analysis.dataset import Cohort, Dataset

_IS_CAUSE = {CAUSE: True, EFFECT: False}


def read_answers(dataset: Dataset, course: Sequence[Cohort]) -> tuple[Answers, Bools]:
    """With whether each block had a common cause, as (people, blocks, 1). Blocks are in each person's own order."""
    longest = max(cast(TwoChoice, cohort.task).trials for cohort in course)
    order = np.hstack([cohort.blocks for cohort in course]).argsort()[..., None]
    found = [_read(dataset, cohort, longest) for cohort in course]
    *answers, is_cause = (np.take_along_axis(np.concatenate(own, 1), order, 1) for own in zip(*found, strict=True))
    return Answers._make(answers), is_cause


def _read(dataset: Dataset, cohort: Cohort, longest: int) -> list[Bools]:
    task = cast(TwoChoice, cohort.task)
    numbers = task.world.mechanism.numbering()

    def number(word: str) -> int:
        if not word:
            raise ValueError(word)
        return numbers[word]

    trials = dataset.rows(cohort, "trials", block=task.blocks, trial=task.trials)
    said_cause = dataset.read("trials", "response", _IS_CAUSE.__getitem__, bool, trials)
    words = np.stack([dataset.read("trials", column.name, number, np.int32, trials) for column in WORDS], -1)
    blocks = dataset.rows(cohort, "blocks", block=task.blocks)
    is_cause = dataset.read("blocks", "true_network", _is_common_cause, bool, blocks)
    try:
        answers = Answers.of(task.world, words, said_cause)
    except bayes.ImpossibleDataError as error:
        participant, block = dataset.people[cohort.indices[error.block[0]]].participant, cohort.blocks[error.block]
        raise Refusal(why_impossible(participant, block, error)) from None
    return [*(np.pad(values, [(0, 0), (0, 0), (0, longest - task.trials)]) for values in answers), is_cause[..., None]]


def _is_common_cause(network: str) -> bool:
    return _IS_CAUSE[str(bayes.Network.parse(network))]
