"""The model-based clustering of section 4.4, on any table of misfit by person and parameter setting."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from ..numerics import TIE, first_least
from ..trials import Floats, Ints

RESTARTS = 40
_SPARSE_BELOW = 0.08
"""The share of entries under which a sparse product is the quicker."""


@dataclass(frozen=True)
class Clustering:
    """The best of the restarts. It has fewer clusters than were asked for if more would fit no better."""

    settings: Ints
    """Each cluster's column of the table, in rising order."""
    members: Ints
    """Each person's cluster."""
    error: float
    restarts: int
    found_best: int
    """How many restarts fitted as well."""
    agreement: float
    """The mean adjusted Rand index between the best restart and each of the others."""


def cluster(error: Floats, clusters: int, rng: np.random.Generator, restarts: int = RESTARTS) -> Clustering:
    """Half of the restarts assign people at random, as the paper does.

    Random halves of a large sample look alike, so those restarts all take much the same path. The others
    start from the best settings of people drawn at random.
    """
    people = np.arange(len(error))
    if not 1 <= clusters <= len(error) or restarts < 2:
        raise ValueError("Ask for 1 cluster or more, no more clusters than people, and 2 restarts or more.")
    table = _Table(error)
    starts = [
        first_least(table.columns(first_least(error[rng.choice(people, clusters, replace=False)])), 0)
        if restart % 2
        else rng.permutation(people % clusters)
        for restart in range(restarts if clusters > 1 else 1)
    ]
    runs = _settle(table, np.array(starts), clusters)
    if clusters == 1:
        runs *= restarts
    # Most restarts end alike, so each distinct end is scored once.
    ends = {run.tobytes(): run for run in runs}
    misfits = {key: error[people, run].sum() for key, run in ends.items()}
    totals = np.array([misfits[run.tobytes()] for run in runs])
    best = int(first_least(totals))
    settings, members = np.unique(runs[best], return_inverse=True)
    likeness = {key: adjusted_rand(members, run) for key, run in ends.items()}
    agreement = np.mean([likeness[run.tobytes()] for i, run in enumerate(runs) if i != best])
    found = int((totals <= totals[best] + 1e-6).sum())
    return Clustering(settings, members, float(totals[best]), restarts, found, float(agreement))


class _Table:
    """The misfits by person and setting. Gathering a column is slow, and the restarts ask for the same few."""

    def __init__(self, error: Floats) -> None:
        self.error = error
        self._column = cache(lambda setting: error[:, setting].copy())
        self.own = cache(lambda: first_least(error))

    def columns(self, settings: Ints) -> Floats:
        """(settings, people)."""
        return np.array([self._column(setting) for setting in settings.tolist()])

    def sums(self, weights: Ints) -> Floats:
        """From (..., people) to (..., settings)."""
        rows = weights.reshape(-1, len(self.error))
        few = np.count_nonzero(rows) < _SPARSE_BELOW * rows.size
        sums: Floats = (csr_array(rows, dtype=float) if few else rows.astype(float)) @ self.error
        return sums.reshape(*weights.shape[:-1], self.error.shape[1])


def _settle(table: _Table, members: Ints, clusters: int) -> list[Ints]:
    """Alternate the paper's two steps until nobody switches. Returns the setting of each person's cluster.

    `members` has a row for each restart. They go in step, so that one product of matrices serves them all.
    """

    def belonging(labels: Ints) -> Ints:
        return np.asarray(labels[:, None] == np.arange(clusters)[:, None], np.int8)

    totals, unsettled = table.sums(belonging(members)), np.arange(len(members))
    while len(unsettled):
        before = members[unsettled]
        for restart in unsettled:
            members[restart] = _reassigned(table, first_least(totals[restart]), members[restart])
        moved = (members[unsettled] != before).any(1)
        unsettled = unsettled[moved]
        totals[unsettled] += table.sums(belonging(members[unsettled]) - belonging(before[moved]))
    return list(np.take_along_axis(first_least(totals), members, 1))


def _reassigned(table: _Table, settings: Ints, members: Ints) -> Ints:
    """Each person's best cluster, or `members` if nobody would gain."""
    people = np.arange(len(members))
    offered = table.columns(settings)
    current = offered[members, people]
    held = np.bincount(members, minlength=len(settings)) > 0
    # Only a cluster with members is there to be repeated. Otherwise both would go, and the fit could cycle for ever.
    idle = ~held | np.tril((settings[:, None] == settings) & held, -1).any(1)
    if idle.any():
        # An empty or repeated cluster starts again from the person whom the others serve worst.
        own = table.own()
        worst = np.argsort(table.error[people, own] - current, kind="stable")[: idle.sum()]
        offered[idle] = table.columns(own[worst])
    wanted = first_least(offered, 0)
    return members if (offered[wanted, people] >= current - 100 * TIE).all() else wanted


def adjusted_rand(one: Ints, other: Ints) -> float:
    """1 for two labellings that group people alike, and about 0 for unrelated ones."""

    def pairs(labels: Ints) -> float:
        sizes = np.unique(labels, return_counts=True)[1]
        return float(sizes @ (sizes - 1) / 2)

    first, second, both = pairs(one), pairs(other), pairs(one * (other.max() + 1) + other)
    if first == second == both:
        return 1.0
    expected = first * second / (len(one) * (len(one) - 1) / 2)
    return (both - expected) / ((first + second) / 2 - expected)
