"""Best guesses and their scores, with ties shared fairly."""

import numpy as np
from numpy.typing import ArrayLike

from ..numerics import TIE, peak
from ..trials import Bools, Floats


def top_networks(posterior: ArrayLike, m: ArrayLike) -> Floats:
    """Each network's share of a place among the `m` most probable (note 3). The shares sum to `m`."""
    with np.errstate(divide="ignore"):
        logs = np.log(np.asarray(posterior, dtype=float))
    wanted = np.broadcast_to(m, logs.shape[:-1])[..., None]
    if wanted.dtype.kind not in "iu" or ((wanted < 1) | (wanted > logs.shape[-1])).any():
        raise ValueError(f"m must be a whole number from 1 to {logs.shape[-1]}, the number of networks.")
    cut = np.take_along_axis(np.sort(logs), logs.shape[-1] - wanted, -1)
    above = logs > cut + TIE
    tied = ~above & (logs >= cut - TIE)
    shares: Floats = above + tied * (wanted - above.sum(-1, keepdims=True)) / tied.sum(-1, keepdims=True)
    return shares


def best_networks(posterior: ArrayLike) -> Bools:
    """Which networks are most probable, ties included."""
    p = np.asarray(posterior, dtype=float)
    best: Bools = p >= peak(p) * (1 - TIE)
    return best


def score(answered: ArrayLike, truth: ArrayLike) -> Floats:
    """1/m if the true network is among the m answered, and otherwise 0.

    `answered` marks networks along its last axis. `truth` is the true one's position on that axis.
    """
    marks = np.asarray(answered, dtype=bool)
    hit = np.take_along_axis(marks, np.broadcast_to(truth, marks.shape[:-1])[..., None], -1)[..., 0]
    scores: Floats = hit / np.maximum(marks.sum(-1), 1)
    return scores
