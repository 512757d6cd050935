"""Networks: their spelling, their shapes and their Markov classes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, permutations

from ..node_sets import members, set_of

LETTERS = "ABCDEFGHIJ"
"""The nodes: aliens, or the lights of a device."""
_LINK = re.compile(f"([{LETTERS}])>([{LETTERS}])")

Link = tuple[int, int]


@dataclass(frozen=True)
class Network:
    """A directed acyclic graph. The link (0, 1) is spelled `A>B`: B reads the mind of A."""

    links: frozenset[Link]

    @staticmethod
    def parse(text: str | Network) -> Network:
        """Read `A>B B>C`, with the links in any order, or `none`."""
        return text if isinstance(text, Network) else _parse(str(text))

    def __str__(self) -> str:
        return self._name

    def __repr__(self) -> str:
        return f"Network.parse({self._name!r})"

    @cached_property
    def _name(self) -> str:
        return " ".join(map(link_name, sorted(self.links))) or "none"

    @staticmethod
    def of_parents(sets: Iterable[int]) -> Network:
        """The reverse of `parent_sets`."""
        return Network(frozenset((a, b) for b, parents in enumerate(sets) for a in members(parents)))

    def parents(self, node: int) -> list[int]:
        """The nodes with a link to this one: the aliens whose minds it reads."""
        return sorted(thinker for thinker, reader in self.links if reader == node)

    def parent_sets(self, nodes: int) -> tuple[int, ...]:
        """Each node's parents as the bits of a number, with A the lowest."""
        if self.nodes > nodes:
            raise ValueError(f"{self} does not fit {nodes} nodes, which are A to {LETTERS[nodes - 1]}.")
        return self._parent_sets[:nodes]

    @cached_property
    def _parent_sets(self) -> tuple[int, ...]:
        return tuple(set_of(self.parents(node)) for node in range(len(LETTERS)))

    @cached_property
    def nodes(self) -> int:
        """The fewest nodes, counting from A, that hold its links."""
        return max(map(max, self.links), default=-1) + 1

    @property
    def only_link(self) -> Link | None:
        """Its link, if it has just one."""
        return min(self.links) if len(self.links) == 1 else None

    @property
    def has_loop(self) -> bool:
        try:
            TopologicalSorter({reader: self.parents(reader) for _, reader in self.links}).prepare()
        except CycleError:
            return True
        return False

    @property
    def colliders(self) -> frozenset[tuple[int, int, int]]:
        """Each pair of unlinked nodes, with a node that both point at."""
        pairs = ((a, b, node) for node in range(self.nodes) for a, b in combinations(self.parents(node), 2))
        return frozenset((a, b, node) for a, b, node in pairs if not {(a, b), (b, a)} & self.links)

    @cached_property
    def type(self) -> str:
        """`one_link`, `common_cause`, `common_effect` or `chain`; outside the paper's 18, `other`."""
        if len(self.links) != 2:
            return "one_link" if len(self.links) == 1 else "other"
        (thinker, reader), (other_thinker, other_reader) = self.links
        if thinker == other_thinker:
            return "common_cause"
        return "common_effect" if reader == other_reader else "chain"


@lru_cache(maxsize=4096)
def _parse(text: str) -> Network:
    parts = text.split()
    matches = [match for part in parts if (match := _LINK.fullmatch(part))]
    if parts != ["none"] and (not parts or len(matches) != len(parts)):
        raise ValueError(f"{text!r} is not a network. Write links such as 'A>B B>C', or 'none'.")
    network = Network(frozenset((LETTERS.index(m[1]), LETTERS.index(m[2])) for m in matches))
    if network.has_loop:
        raise ValueError(f"{text!r} is not a network, as its links form a loop.")
    return network


def parse_link(text: str) -> Link:
    if not (link := Network.parse(text).only_link):
        raise ValueError(f"{text} is not one link, such as A>B.")
    return link


def link_name(link: Link) -> str:
    return f"{LETTERS[link[0]]}>{LETTERS[link[1]]}"


def parse_answer(text: str | Network) -> frozenset[Network]:
    """Read one network, or several joined by `|`."""
    return frozenset(Network.parse(part) for part in str(text).split("|"))


def format_answer(networks: Iterable[Network | str]) -> str:
    """Spell a set of networks: sorted, and joined by `|`."""
    return "|".join(sorted({str(network) for network in networks}))


def _paper_networks() -> tuple[Network, ...]:
    links = permutations(range(3), 2)
    pairs = combinations(singles := sorted(links), 2)
    groups = [(link,) for link in singles] + [pair for pair in pairs if pair[0] != pair[1][::-1]]
    return tuple(Network(frozenset(group)) for group in groups)


PAPER_NETWORKS = _paper_networks()
"""The 18 networks of Experiments 2 and 3: those with one link, then those with two."""

COMMON_CAUSE = Network.parse("B>A B>C")
COMMON_EFFECT = Network.parse("A>B C>B")


def markov_classes(networks: Iterable[Network | str] = PAPER_NETWORKS) -> list[tuple[Network, ...]]:
    """Group the networks that have the same skeleton and the same unshielded colliders."""
    classes: dict[object, list[Network]] = {}
    for network in map(Network.parse, networks):
        skeleton = frozenset(frozenset(link) for link in network.links)
        classes.setdefault((skeleton, network.colliders), []).append(network)
    return [tuple(members) for members in classes.values()]
