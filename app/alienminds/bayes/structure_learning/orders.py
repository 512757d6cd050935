"""Markov chain Monte Carlo over orders of the nodes (Friedman & Koller, 2003).

Under an order, the networks are summed exactly, as each node takes its parents from those before it. Every pair of an
order and a network that fits it has the same prior, so a network's prior grows with the number of orders that it fits.
"""

import numpy as np

from ..numerics import drawn_index, softmax
from ..trials import Floats, Ints
from .chains import CHAINS, GROUPS, Estimates, tempered_visits
from .families import over_subsets


def sample_orders(logs: Floats, rng: np.random.Generator, sweeps: int) -> Estimates:
    """`logs` is the log weight of each node with each set of parents."""
    orders = _Orders(logs)
    return Estimates.of(map(orders.links, tempered_visits(orders, rng, sweeps)))


def _before(orders: Ints) -> Ints:
    """The set of nodes before each position, and then the set of them all."""
    return np.hstack([np.zeros((len(orders), 1), np.intp), (1 << orders).cumsum(1)])


class _Orders:
    """A chain's state is the nodes in order."""

    def __init__(self, logs: Floats) -> None:
        self._nodes, self._within = len(logs), over_subsets(logs, np.logaddexp)

    def start(self, rng: np.random.Generator) -> Ints:
        return rng.random((GROUPS * CHAINS, self._nodes)).argsort(1)

    def fit(self, states: Ints) -> Floats:
        return np.asarray(self._within[states, _before(states)[:, :-1]].sum(1))

    def sweep(self, states: Ints, weight: float, rng: np.random.Generator) -> None:
        """Draws each node's position afresh, given the order of the rest."""
        for node in rng.permutation(self._nodes):
            others = states[states != node].reshape(len(states), -1)
            before = _before(others)
            logs = self._within[node, before]
            passed = self._within[others, before[:, :-1]] - self._within[others, before[:, :-1] | 1 << node]
            logs[:, 1:] += passed.cumsum(1)
            taken = np.arange(self._nodes) == drawn_index(softmax(weight * logs).cumsum(1), rng)[:, None]
            states[taken], states[~taken] = node, others.ravel()

    def links(self, states: Ints) -> Floats:
        """Each link's probability under each order: one less the share of the weight that does without its cause."""
        nodes = np.arange(self._nodes)
        before = np.take_along_axis(_before(states), states.argsort(1), 1)[..., None]
        without = self._within[nodes[:, None], before & ~(1 << nodes)]
        return np.asarray(1 - np.exp(without - self._within[nodes[:, None], before])).clip(0)
