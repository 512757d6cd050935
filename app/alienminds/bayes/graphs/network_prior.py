"""What an observer believes about the networks before any trial."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from math import inf

import numpy as np

from ..trials import Floats
from .candidates import Candidates
from .networks import LETTERS, Link, Network, link_name, parse_link

_LEAST_LOG = -200.0
"""No candidate falls further than this behind the likeliest, so that none is ruled out by rounding."""


@dataclass(frozen=True, init=False)
class NetworkPrior:
    """A candidate's prior is in proportion to its weight, times the chance of each link being there or not.

    A network that `weights` lacks has the weight 1, and a link that `links` lacks has the chance `link_chance`.
    """

    weights: frozenset[tuple[Network, float]]
    links: frozenset[tuple[Link, float]]
    link_chance: float

    def __init__(
        self,
        weights: Mapping[str, float] | None = None,
        links: Mapping[str, float] | None = None,
        link_chance: float = 0.5,
    ) -> None:
        weights, links = weights or {}, links or {}
        for name, weight in weights.items():
            if not 0 < weight < inf:
                raise ValueError(f"The weight of {name} must be above 0. To rule it out, leave it off the candidates.")
        for name, chance in (*links.items(), ("a link", link_chance)):
            if not 0 < chance < 1:
                raise ValueError(f"The chance of {name} must be above 0 and below 1, not {chance:g}.")
        by_link = frozenset((parse_link(name), float(chance)) for name, chance in links.items())
        by_network = {Network.parse(name): float(weight) for name, weight in weights.items()}
        if len(by_network) < len(weights):
            raise ValueError("A network has two weights.")
        vars(self).update(weights=frozenset(by_network.items()), links=by_link, link_chance=float(link_chance))

    def __str__(self) -> str:
        parts = sorted(f"a weight of {weight:g} for {network}" for network, weight in self.weights)
        parts += sorted(f"a chance of {chance:g} for {link_name(link)}" for link, chance in self.links)
        if self.links or self.link_chance != 0.5:
            parts.append(f"a chance of {self.link_chance:g} for each {'other link' if self.links else 'link'}")
        return ", ".join(parts) or "equal weights"

    def link_chances(self, nodes: int) -> Floats:
        """By cause and effect."""
        chances = np.full((len(LETTERS), len(LETTERS)), self.link_chance)
        for link, chance in self.links:
            chances[link] = chance
        return chances[:nodes, :nodes]

    def require_nodes(self, nodes: int) -> None:
        """Raises ValueError if it gives a chance for a link beyond these nodes."""
        for link, _ in self.links:
            Network(frozenset([link])).parent_sets(nodes)

    def among(self, candidates: Candidates) -> NetworkPrior:
        """Without what it says of other networks and nodes."""
        weights = {str(network): weight for network, weight in self.weights if candidates.holds(str(network))}
        links = {link_name(link): chance for link, chance in self.links if max(link) < candidates.nodes}
        return NetworkPrior(weights, links, self.link_chance)

    def over(self, candidates: Candidates) -> Floats:
        """Weights in proportion to the prior. Raises ValueError if it names a network or node that they lack."""
        self.require_nodes(candidates.nodes)
        chances = self.link_chances(candidates.nodes)[*zip(*permutations(range(candidates.nodes), 2), strict=True)]
        logs = candidates.links @ np.log(chances / (1 - chances))
        for network, weight in self.weights:
            logs[candidates.index(network)] += np.log(weight)
        return np.asarray(np.exp(np.maximum(logs - logs.max(), _LEAST_LOG)))
