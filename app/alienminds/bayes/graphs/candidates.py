"""A set of candidate networks, kept as numbers so that tens of thousands stay small."""

from collections.abc import Iterable
from functools import cache, cached_property
from itertools import combinations, permutations

import numpy as np
from numpy.typing import ArrayLike

from ..numbering import numbered
from ..trials import Floats, Ints
from .networks import Network, parse_answer

MOST_NODES = 5
"""Six nodes have 3,781,503 networks, which are for MCMC."""


def network_keys(parents: Ints) -> Ints:
    """A number for each row of parent sets, which no other row has."""
    keys: Ints = parents @ (1 << MOST_NODES * np.arange(parents.shape[-1]))
    return keys


class Candidates:
    """`parents` has a row for each network, as `Network.parent_sets` gives it."""

    def __init__(self, parents: Ints) -> None:
        self.parents, self.nodes = parents, parents.shape[1]
        self._named: dict[int, str] = {}
        self._found: dict[Network | str, int] = {}

    @staticmethod
    def of(networks: Iterable[Network | str] | str, nodes: int | None) -> Candidates:
        """From a list, or the word `all`. Without `nodes` there are three, or as many as the list needs."""
        listed = [] if isinstance(networks, str) else list(map(Network.parse, networks))
        nodes = max([3, *(network.nodes for network in listed)]) if nodes is None else nodes
        if not 2 <= nodes <= MOST_NODES:
            raise ValueError(f"Networks are listed for 2 to {MOST_NODES} nodes, not {nodes}. For more, use MCMC.")
        if networks == "all":
            return every_network(nodes)
        if not listed or len(set(listed)) != len(listed):
            raise ValueError("Give 'all', or a list of one or more candidate networks, each once.")
        return Candidates(np.array([network.parent_sets(nodes) for network in listed]))

    def __len__(self) -> int:
        return len(self.parents)

    def name(self, index: int) -> str:
        if index not in self._named:
            self._named[index] = str(Network.of_parents(self.parents[index].tolist()))
        return self._named[index]

    def index(self, network: Network | str) -> int:
        """Raises ValueError for a network that is not a candidate."""
        if (index := self._position(network)) < 0:
            Network.parse(network).parent_sets(self.nodes)  # Says so if it has too many nodes.
            raise ValueError(f"{network} is not one of the candidate networks.")
        return index

    def holds(self, answer: str) -> bool:
        """Whether each network of an answer is a candidate."""
        return all(self._position(network) >= 0 for network in parse_answer(answer))

    def _position(self, network: Network | str) -> int:
        if (index := self._found.get(network)) is None:
            own = Network.parse(network)
            index = int(self.find(np.array(own.parent_sets(self.nodes)))) if own.nodes <= self.nodes else -1
            if index >= 0:
                self._found[network] = index
        return index

    def find(self, parents: Ints) -> Ints:
        """Where each row of parent sets is among the candidates, or -1."""
        (order, keys), wanted = self._sorted_keys, network_keys(parents)
        indices = keys.searchsorted(wanted) % len(keys)
        return np.where(keys[indices] == wanted, order[indices], -1)

    def shares(self, answers: ArrayLike) -> Floats:
        """Each network's share of each answer, which is one network or several joined by `|`: (..., networks)."""
        distinct, numbers = numbered(np.asarray(answers))
        shares = np.zeros((len(distinct), len(self)))
        for row, answer in zip(shares, distinct, strict=True):
            indices = list(map(self.index, answer.split("|")))
            row[indices] = 1 / len(indices)
        return shares[numbers]

    @cached_property
    def _sorted_keys(self) -> tuple[Ints, Ints]:
        order = (keys := network_keys(self.parents)).argsort()
        return order, keys[order]

    @cached_property
    def links(self) -> Floats:
        """1 where a network has a link: (networks, links), in the order A>B, A>C... B>A."""
        thinkers, readers = np.array(list(permutations(range(self.nodes), 2))).T
        return np.asarray(self.parents[:, readers] >> thinkers & 1, float)


@cache
def every_network(nodes: int) -> Candidates:
    """Every acyclic network, by number of links and then by name."""
    pairs = list(combinations(range(nodes), 2))
    parents = np.zeros((nodes, 3 ** len(pairs)), np.uint8)
    for (a, b), state in zip(pairs, np.indices((3,) * len(pairs), np.uint8).reshape(len(pairs), -1), strict=True):
        parents[b] |= (state & 1) << a
        parents[a] |= state >> 1 << b
    # Take away the nodes that have no parent left. Only a loop can hold out.
    left = np.full(parents.shape[1], (1 << nodes) - 1, np.uint8)
    for node in [*range(nodes)] * nodes:
        left &= ~((parents[node] & left == 0) * np.uint8(1 << node))
    parents = parents.compress(left == 0, 1)
    # Names list their links in order, so the network that has the first link in which two differ comes first.
    lacked = np.zeros(parents.shape[1], np.intp)
    for a, b in permutations(range(nodes), 2):
        lacked = 2 * lacked + (~parents[b] >> a & 1)
    order = (np.bitwise_count(parents).sum(0, np.intp) << nodes * nodes | lacked).argsort()
    return Candidates(parents.T[order].astype(np.intp))
