"""Answers by their structure: partial credit, the roles of aliens, and Markov classes chosen together."""

from collections.abc import Sequence
from itertools import combinations, permutations
from math import comb

import numpy as np

from ..node_sets import bits, singletons, with_descendants
from ..trials import Floats, Ints
from .candidates import Candidates
from .networks import Network, markov_classes

TYPES = ("common_effect", "common_cause", "chain", "one_link")
LINK_KINDS = ("true", "reversed", "indirect", "absent")
_ROLES = {(False, True): "source", (True, True): "mediator", (True, False): "sink", (False, False): "disconnected"}


def role(network: Network, alien: int) -> str:
    """`source`, `mediator`, `sink` or `disconnected`."""
    return _ROLES[bool(network.parents(alien)), any(thinker == alien for thinker, _ in network.links)]


def role_cells(networks: Sequence[Network]) -> tuple[list[tuple[str, str]], Floats]:
    """The (type, role) cells of Fig. 8, and which of them each alien falls in: (networks, aliens, cells)."""
    found = [[(network.type, role(network, alien)) for alien in range(3)] for network in networks]
    cells = [(kind, name) for kind in TYPES for name in _ROLES.values() if any((kind, name) in row for row in found)]
    return cells, np.array([[[own == cell for cell in cells] for own in row] for row in found], dtype=float)


def class_table(networks: Sequence[Network]) -> tuple[list[tuple[Network, ...]], Floats]:
    """The Markov classes in the order of Fig. 10, and which each network is in: (networks, classes)."""
    classes = sorted(markov_classes(networks), key=lambda members: min(TYPES.index(n.type) for n in members))
    return classes, np.array([[network in members for members in classes] for network in networks], dtype=float)


def pair_chances(links: Floats, nodes: int) -> Floats:
    """The chances of `Candidates.links`, and then each pair's chance of having no link.

    For two networks, the dot product of these counts the pairs on which they agree.
    """
    order, pairs = list(permutations(range(nodes), 2)), list(combinations(range(nodes), 2))
    forward, back = [order.index((a, b)) for a, b in pairs], [order.index((b, a)) for a, b in pairs]
    return np.concatenate([links, 1 - links[..., forward] - links[..., back]], -1)


def pair_agreement(candidates: Candidates, links: Floats, truth: Ints) -> Floats:
    """The share of pairs of nodes that an answer links as the truth does, or rightly leaves unlinked.

    `links` is the answer's chance of holding each of `candidates.links`, and `truth` an index of the candidates.
    """
    given, true = (pair_chances(own, candidates.nodes) for own in (links, candidates.links[truth]))
    shares: Floats = np.vecdot(given, true) / comb(candidates.nodes, 2)
    return shares


def link_kinds(candidates: Candidates, truth: Ints) -> Ints:
    """What each of `candidates.links` is to the true network, as an index of `LINK_KINDS`: (blocks, links)."""
    nodes, parents = candidates.nodes, candidates.parents[truth]
    direct = bits(parents, nodes).swapaxes(1, 2)
    paths = bits(with_descendants(singletons(nodes), parents[:, None]), nodes)
    return np.select([direct, direct.swapaxes(1, 2), paths], [0, 1, 2], 3)[:, ~np.eye(nodes, dtype=bool)]


def class_pairs(shares: Floats, table: Floats) -> tuple[Floats, Floats]:
    """The chance that an answer holds a network of class i and another of class j, and that it holds one of i.

    `shares` is 1 for a network in the answer and 0 for one outside it. Networks between the two, as from
    `top_networks`, fill the remaining places at random. The results are (..., classes, classes) and
    (..., classes), and are exact.
    """
    size = shares.shape[-1]
    ways = np.array([[comb(n, k) for k in range(size + 1)] for n in range(size + 1)], dtype=float)
    certain, tied = shares >= 1, (shares > 0) & (shares < 1)
    held, open_ = certain @ table, (tied @ table).astype(int)
    pool, wanted = tied.sum(-1)[..., None], (shares * tied).sum(-1).round().astype(int)[..., None]
    total = ways[pool, wanted]
    draws_none = ways[pool - open_, wanted] / total
    draws_one = (wanted > 0) * open_ * ways[pool - open_, wanted - 1] / total
    absent = (held == 0) * draws_none
    others = (pool[..., None] - open_[..., None] - open_[..., None, :]).clip(0)
    neither = (held[..., None] + held[..., None, :] == 0) * ways[others, wanted[..., None]] / total[..., None]
    pairs = 1 - absent[..., None] - absent[..., None, :] + neither
    same = np.arange(table.shape[1])
    pairs[..., same, same] = 1 - absent - (held == 0) * draws_one - (held == 1) * draws_none
    return np.where(pairs < 1e-12, 0, pairs), 1 - absent
