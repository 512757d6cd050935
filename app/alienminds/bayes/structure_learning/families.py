"""How well each set of parents explains each node: (nodes, 2 ** nodes), as natural logs."""

from math import comb

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import gammaln

from ..inference.world import read_trials
from ..mechanisms.interventions import fixed_set, read_zapped
from ..node_sets import bits, set_of
from ..slices import slices
from ..trials import Floats, Ints, Mechanism, family_logs
from .cases import Cases

RULED_OUT = -1e9
"""The log of 0 for one trial. Being finite, it lets a search move towards the networks that explain more trials."""
_ROWS_AT_ONCE = 100


def _distinct(values: Ints, codes: Ints) -> tuple[Ints, Ints, Ints]:
    """The different trials: their values, their sets of fixed nodes, and how often each occurs."""
    fixed = np.broadcast_to(fixed_set(codes), len(values))
    rows, counts = np.unique(np.column_stack([values, fixed]), axis=0, return_counts=True)
    return rows[:, :-1], rows[:, -1], counts


def known_families(mechanism: Mechanism, words: ArrayLike, zapped: ArrayLike | None) -> Floats:
    nodes = np.shape(words)[1]
    values, fixed, counts = _distinct(*read_trials(mechanism, words, zapped, nodes))
    logs = np.zeros((nodes, 1 << nodes))
    for part in slices(len(counts), _ROWS_AT_ONCE):
        logs += np.tensordot(
            counts[part], family_logs(mechanism, values[part], bits(fixed[part], nodes)).clip(RULED_OUT), 1
        )
    return logs


def generic_families(words: ArrayLike, zapped: ArrayLike | None) -> Floats:
    """Each state of a node's parents has a distribution of its own, integrated out under a uniform prior."""
    nodes = np.shape(words)[-1]
    cases = Cases.of_words(words, bits(fixed_set(read_zapped(zapped, nodes)), nodes))
    return table_families(cases, None, nodes)


def dirichlet_terms(tallies: ArrayLike, prior: float | Ints) -> Floats:
    """The sum of log Γ(tally + prior) - log Γ(prior) along the last axis, where each cell has that prior count."""
    return np.asarray((gammaln(np.add(tallies, prior)) - gammaln(prior)).sum(-1))


def table_families(cases: Cases, prior_size: float | None, most_parents: int) -> Floats:
    """Marginal likelihoods under BDeu or, without a `prior_size`, under a uniform prior. No cell may be missing.

    A set with too many parents, or with the node itself, has minus infinity.
    """
    nodes = cases.nodes
    # The nodes that were never set use the same rows, so they share their tallies.
    marks, group = np.unique(cases.fixed, axis=0, return_inverse=True)
    weights, logs = cases.counts * ~marks, np.zeros((nodes, 1 << nodes))
    as_rows: dict[int, Floats] = {}

    def count(own: list[int], cell: Ints, bound: int, cells: float) -> None:
        """For this set of nodes, as a family and as parents, and then for the sets that add later nodes to it."""
        tallies = np.array([np.bincount(cell, row) for row in weights], float)
        tallies, as_set = tallies[:, tallies.any(0)], set_of(own)
        as_cells = dirichlet_terms(tallies, prior_size / cells if prior_size else 1)[group]
        logs[own, [as_set ^ 1 << node for node in own]] = as_cells[own]
        if len(own) <= most_parents:
            as_rows[as_set] = as_cells if prior_size else dirichlet_terms(tallies[group], cases.states[:, None])
            for node in range(as_set.bit_length(), nodes):
                count([*own, node], *cases.split(cell, bound, node), cells * cases.states[node])

    count([], *cases.cells([]), 1.0)
    logs[:, [*as_rows]] -= np.transpose([*as_rows.values()])
    sets = np.arange(1 << nodes)
    too_many = np.bitwise_count(sets) > most_parents
    for node, row in enumerate(logs):
        row[too_many | (sets >> node & 1 > 0)] = -np.inf
    return logs


def affordable_parents(nodes: int) -> int:
    """The most parents that leave a node with no more sets than four among nineteen do."""
    return max(most for most in range(nodes) if sum(comb(nodes - 1, size) for size in range(most + 1)) <= 5036)


def over_subsets(logs: Floats, combine: np.ufunc) -> Floats:
    """For each set along the last axis, the values of all the sets within it, combined."""
    within = logs.copy()
    for node in range(logs.shape[-1].bit_length() - 1):
        halves = within.reshape(-1, 2, 1 << node)
        combine(halves[:, 0], halves[:, 1], out=halves[:, 1])
    return within
