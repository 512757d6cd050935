"""Experiment 1: the paper's measure of misfit, by which people are clustered. It has no lapse rate. Needs scipy."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csc_array

from ..inference.world import World
from ..numbering import distinct_keys
from ..slices import in_threads
from ..trials import Bools, Floats, Ints
from .evidence import accumulate, p_common_cause
from .fitting import DELTAS, GAMMAS, Answers

_DECIMALS = 12
"""Trials with the same evidence can differ in their last digits, which would multiply the distinct histories."""


def grid_point(index: Ints) -> tuple[Floats, Floats]:
    """The gamma and delta of columns of `squared_errors`."""
    delta, gamma = np.divmod(index, len(GAMMAS))
    return GAMMAS[gamma], DELTAS[delta]


def squared_errors(world: World, words: Ints, said_cause: Bools, lengths: Sequence[int]) -> Floats:
    return squared_errors_of(Answers.of(world, words, said_cause), lengths)


def squared_errors_of(answers: Answers, lengths: Sequence[int]) -> Floats:
    """Between Eq. 4 and the answers, summed over the first so many blocks: (lengths, people, points of the grid).

    `lengths` must rise.
    """
    evidence, _, said_cause, asked = answers.some(np.s_[:, : lengths[-1]])
    people, _, trials = said_cause.shape
    ratios = evidence.reshape(-1, trials)
    history, example, trial = _histories(ratios.round(_DECIMALS))
    shown, example = np.unique(example, return_inverse=True)
    # A column for each history and answer. Most recur, so Eq. 4 is evaluated far less often than once a trial.
    cases, column = distinct_keys(2 * history.reshape(said_cause.shape) + said_cause, 2 * len(trial))
    part = np.searchsorted(lengths, np.arange(said_cause.shape[1]), "right")
    row = (np.arange(people)[:, None] + people * part).repeat(trials)
    counts = csc_array((asked.ravel().astype(float), (row, column.ravel())), (len(lengths) * people, len(cases)))

    def by_gamma(delta: float) -> Floats:
        odds = accumulate(ratios[shown], delta)[example, trial][cases // 2]
        miss = p_common_cause(np.where(cases % 2, -odds, odds)[:, None], GAMMAS)
        return np.asarray(counts @ np.square(miss, out=miss)).reshape(len(lengths), people, -1).cumsum(0)

    return np.concatenate(in_threads(by_gamma, DELTAS), -1)


def _histories(ratios: Floats) -> tuple[Ints, Ints, Ints]:
    """Number the distinct runs of evidence from a block's start: each trial's, and a block and trial for each."""
    kinds = np.unique(ratios)
    symbols = kinds.searchsorted(ratios)
    history, so_far = np.empty_like(symbols), np.zeros(len(symbols), dtype=np.intp)
    examples: list[Ints] = []
    for trial in range(ratios.shape[1]):
        distinct, so_far = distinct_keys(keys := so_far * len(kinds) + symbols[:, trial], int(keys.max()) + 1)
        history[:, trial] = so_far + sum(map(len, examples))
        examples.append(np.empty_like(distinct))
        examples[-1][so_far] = np.arange(len(so_far))
    return history, np.concatenate(examples), np.repeat(np.arange(len(examples)), [len(e) for e in examples])
