"""Markov chain Monte Carlo over the links of networks, for when they are too many to list.

A move draws the parents of two nodes afresh, given the rest (Goudie & Mukherjee, 2016), so one step can turn a link
round.
"""

from dataclasses import dataclass
from itertools import permutations
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..graphs.networks import LETTERS, Network, link_name
from ..node_sets import bits, every_set, members, with_descendants
from ..numerics import drawn_index
from ..trials import Floats, ImpossibleDataError, Ints, Mechanism
from .chains import CHAINS, GROUPS, Estimates, tempered_visits
from .families import RULED_OUT, generic_families, known_families, over_subsets

SWEEPS = 100
"""The default number of sweeps."""
_NEGLIGIBLE = 16
"""A set of parents is dropped if its log weight is this far below that of a set within it, which fits any network
that it fits. A node has some thousands of sets at most, so under a thousandth of the posterior goes with them."""


@dataclass(frozen=True)
class NetworkSample:
    """Estimates of the posterior over all acyclic networks."""

    links: dict[str, float]
    link_errors: dict[str, float]
    """Standard errors, from the spread between independent groups of chains."""
    leaders: dict[str, float]
    """The networks visited most, with their shares of the visits."""
    chains_agree: bool = True
    """Whether the groups of chains give every link nearly the same probability."""


def sample_networks(
    words: ArrayLike,
    zapped: ArrayLike | None,
    mechanism: Mechanism | None,
    rng: np.random.Generator,
    sweeps: int = SWEEPS,
    leaders: int = 20,
    link_chances: ArrayLike = 0.5,
) -> NetworkSample:
    """One block, of the shape (trials, nodes). Without a mechanism, generic tables are integrated out.

    `link_chances` is the prior chance of every link, or of each: (causes, effects). 0.5 weighs all networks alike.
    """
    shape = np.shape(words)
    if len(shape) != 2 or not 2 <= shape[1] <= len(LETTERS) or sweeps < 1:
        raise ValueError(f"MCMC takes words of the shape (trials, 2 to {len(LETTERS)} nodes), and 1 or more sweeps.")
    nodes = shape[1]
    logs = known_families(mechanism, words, zapped) if mechanism else generic_families(words, zapped)
    logs = logs + _log_priors(link_chances, nodes)
    visits = np.stack([visit.astype(np.int16) for visit in tempered_visits(_Links(logs), rng, sweeps)])
    if logs[np.arange(nodes), visits[-1]].sum(1).max() < RULED_OUT / 2:
        raise ImpossibleDataError((), f"no network was found that can produce what it shows with {mechanism}")
    found = Estimates.of(bits(visit, nodes) for visit in visits)
    links = {link_name(link): link for link in permutations(range(nodes), 2)}
    networks, counts = np.unique(visits.reshape(-1, nodes), axis=0, return_counts=True)
    return NetworkSample(
        {name: float(found.probability[link]) for name, link in links.items()},
        {name: float(found.standard_error[link]) for name, link in links.items()},
        {
            str(Network.of_parents(networks[i].tolist())): float(counts[i] / counts.sum())
            for i in np.argsort(-counts, stable=True)[:leaders]
        },
        found.agree,
    )


def _log_priors(link_chances: ArrayLike, nodes: int) -> Floats:
    chances = np.broadcast_to(np.asarray(link_chances, float), (nodes, nodes)).copy()
    np.fill_diagonal(chances, 0.5)
    if not ((chances >= 0) & (chances <= 1)).all():
        raise ValueError("link_chances needs probabilities from 0 to 1.")
    with np.errstate(divide="ignore"):
        present, absent = np.log([chances.T, 1 - chances.T]).clip(RULED_OUT)
    return np.asarray(np.where(every_set(nodes), present[:, None], absent[:, None]).sum(-1))


def sample_links(logs: Floats, rng: np.random.Generator, sweeps: int) -> Estimates:
    """`logs` is the log weight of each node with each set of parents."""
    return Estimates.of(bits(visit, len(logs)) for visit in tempered_visits(_Links(logs), rng, sweeps))


class _Links:
    """A chain's state is each node's parents."""

    def __init__(self, logs: Floats) -> None:
        self._logs, self._nodes = logs, len(logs)
        self._sets, self._sorted_logs, self._is_kept = [], [], np.zeros(logs.shape, bool)
        for node, row in enumerate(logs):
            sets = np.flatnonzero(row > over_subsets(row, np.maximum) - _NEGLIGIBLE)
            sets = sets[sets >> node & 1 == 0]
            sets = sets[np.argsort(-row[sets], stable=True)]
            self._sets.append(sets.astype(np.int32))
            self._sorted_logs.append(row[sets] - row[sets[0]])
            self._is_kept[node, sets] = True

    def start(self, rng: np.random.Generator) -> Ints:
        return np.zeros((GROUPS * CHAINS, self._nodes), np.intp)

    def fit(self, states: Ints) -> Floats:
        return np.asarray(self._logs[np.arange(self._nodes), states].sum(1))

    def sweep(self, states: Ints, weight: float, rng: np.random.Generator) -> None:
        """Redraws each node with another, most often one of its best parents, as those links need turning round."""
        for one in rng.permutation(self._nodes):
            partners = members(int(self._sets[one][0])) if rng.random() < 0.8 else []
            other = rng.choice(partners or [node for node in range(self._nodes) if node != one])
            self._redraw(states, int(one), int(other), weight, rng)
        # A turn leaves the same pairs linked, so choosing among these does not bias it.
        shares = bits(states, self._nodes).mean(0)
        linked = np.argwhere(np.triu(shares + shares.T) > 0.3)
        for a, b in rng.permutation(linked.repeat(self._nodes // 4, 0)).tolist():
            self._turn(states, a, b, weight, rng)

    def _turn(self, parents: Ints, a: int, b: int, weight: float, rng: np.random.Generator) -> None:
        """Offers to turn a link whose ends have the same other parents. It is a cheap way through a Markov class."""
        of_a, of_b = parents[:, a], parents[:, b]
        new_a, new_b = of_a ^ 1 << b, of_b ^ 1 << a
        can_turn = ((of_a == new_b) | (of_b == new_a)) & self._is_kept[a, new_a] & self._is_kept[b, new_b]
        gain = self._logs[a, new_a] + self._logs[b, new_b] - self._logs[a, of_a] - self._logs[b, of_b]
        turns = can_turn & (weight * np.where(can_turn, gain, 0) > rng.logistic(size=len(gain)))
        parents[turns, a], parents[turns, b] = new_a[turns], new_b[turns]

    def _redraw(self, parents: Ints, one: int, other: int, weight: float, rng: np.random.Generator) -> None:
        parents[:, [one, other]] = 0
        own, theirs = (with_descendants(np.full(len(parents), 1 << node), parents) for node in (one, other))
        # A loop forms only if a node takes a parent from below itself, or each takes one from below the other. So
        # either the first takes none from below the second, or it takes some and the second takes none from below it.
        none = 0 * own
        sets, totals = self._draw(one, np.r_[own | theirs, own], np.r_[none, theirs], weight, rng)
        other_sets, other_totals = self._draw(other, np.r_[theirs, own | theirs], np.r_[none, none], weight, rng)
        way = (totals + other_totals + rng.gumbel(size=len(totals))).reshape(2, -1).argmax(0)
        chosen = way * len(own) + np.arange(len(own))
        parents[:, one], parents[:, other] = sets[chosen], other_sets[chosen]

    def _draw(
        self, node: int, barred: Ints, needed: Ints, weight: float, rng: np.random.Generator
    ) -> tuple[Ints, Floats]:
        """Parents with none of `barred` and some of `needed`, if it has any, and the log weight of all such sets.

        Chains that ask for the same share the work.
        """
        _, first, which = np.unique(barred << self._nodes | needed, return_index=True, return_inverse=True)
        sets, logs = self._sets[node], weight * self._sorted_logs[node]
        none_of, some_of = (nodes[first, None].astype(np.int32) for nodes in (barred, needed))
        allowed = (sets & none_of == 0) & ((sets & some_of > 0) | (some_of == 0))
        # The sets are sorted, so the first that is allowed is the best. Scaling by it prevents underflow.
        bests, best = np.unique(allowed.argmax(1), return_inverse=True)
        scaled = np.exp((logs - logs[bests, None]).clip(-80, 0)).astype(np.float32)
        weights = scaled[best] * allowed
        indices, totals = _draw_from_rows(weights, which, rng)
        with np.errstate(divide="ignore"):
            return sets[indices].astype(np.intp), np.log(totals) + logs[bests[best[which]]]


def _draw_from_rows(weights: NDArray[np.float32], rows: Ints, rng: np.random.Generator) -> tuple[Ints, Floats]:
    """A column from each of `rows`, and the row's total. Drawing a stretch of columns first saves most running sums."""
    width = isqrt(weights.shape[1])
    ends = np.add.reduceat(weights, np.arange(0, weights.shape[1], width), 1).cumsum(1, dtype=float)[rows]
    columns = drawn_index(ends, rng)[:, None] * width + np.arange(width)
    within = weights[rows[:, None], columns % weights.shape[1]] * (columns < weights.shape[1])
    return columns[:, 0] + drawn_index(within.cumsum(1, dtype=float), rng), ends[:, -1]
