"""Devices whose links and nodes need not be alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..graphs.networks import LETTERS, Network, parse_link
from ..node_sets import bits, every_set, set_of, sets_of
from ..tables.variables import Threshold, Variable, linked_chances
from ..trials import Floats, Ints, probability
from .binary import OnOrOff


class Rule(NamedTuple):
    """How one node depends on whichever parents a network gives it."""

    strengths: tuple[float, ...]
    """Of the link from each of `LETTERS`."""
    preventers: int
    """The set of nodes whose links are preventive."""
    background: float
    threshold: Threshold
    tables: tuple[tuple[tuple[int, ...], tuple[float, ...]], ...]
    """Lists of parents, each with the chances that hold when the node has just those."""


@dataclass(frozen=True, init=False)
class Tables(OnOrOff):
    """Noisy-OR with `strength` and `background`, but for what the other arguments say. See `linked_chances`.

    They say how a link works in any network that has it, as in `links={"A>B": 0.9}`, `preventers={"C>B": 0.8}`,
    `backgrounds={"A": 0.5}` and `thresholds={"C": "all"}`. With `tables={"A>C B>C": [0, 1, 1, 0]}`, those are C's
    chances of being on wherever its parents are just A and B. The parent that is written last changes fastest.
    """

    rules: tuple[Rule, ...]
    strength: float
    background: float

    def __init__(
        self,
        strength: float = 0.8,
        background: float = 0,
        links: Mapping[str, float] | None = None,
        preventers: Mapping[str, float] | None = None,
        backgrounds: Mapping[str, float] | None = None,
        thresholds: Mapping[str, Threshold] | None = None,
        tables: Mapping[str, Sequence[float]] | None = None,
    ) -> None:
        causing, preventing = (
            {parse_link(name): probability(f"The strength of {name}", x) for name, x in (given or {}).items()}
            for given in (links, preventers)
        )
        if both := causing.keys() & preventing.keys():
            raise ValueError(f"{Network(frozenset([min(both)]))} cannot both cause and prevent.")
        alone = {_node(x): probability(f"The background of {x}", chance) for x, chance in (backgrounds or {}).items()}
        needed = {_node(name): _threshold(name, count) for name, count in (thresholds or {}).items()}
        tabled = [_table(name, chances) for name, chances in (tables or {}).items()]
        if len({(node, frozenset(parents)) for node, parents, _ in tabled}) < len(tabled):
            raise ValueError("Two tables are for the same links.")
        strengths, every = causing | preventing, range(len(LETTERS))
        rules = (
            Rule(
                tuple(strengths.get((parent, node), strength) for parent in every),
                set_of(parent for parent, effect in preventing if effect == node),
                alone.get(node, background),
                needed.get(node, 1),
                tuple(sorted((parents, chances) for effect, parents, chances in tabled if effect == node)),
            )
            for node in every
        )
        usual = {"strength": probability("strength", strength), "background": probability("background", background)}
        vars(self).update(usual, rules=tuple(rules))

    def __str__(self) -> str:
        return f"the tables given, and otherwise strength {self.strength:g} and background {self.background:g}"

    def chances_among(self, active: Ints, parents: Ints) -> Floats:
        nodes, chances = active.shape[-1], np.empty(active.shape)
        for node, rule in enumerate(self.rules[:nodes]):
            own, lit = parents[..., node], active[..., node]
            causes = np.bitwise_count(own & ~rule.preventers).astype(np.intp)
            needed = causes.clip(1) if rule.threshold == "all" else min(rule.threshold, nodes + 1)
            chances[..., node] = _by_threshold(rule, nodes)[needed - 1, lit]
            for listed, table in rule.tables:
                row = sets_of(bits(lit, len(LETTERS))[..., listed[::-1]])
                chances[..., node] = np.where(own == set_of(listed), np.array(table)[row], chances[..., node])
        return chances


@lru_cache(maxsize=256)
def _by_threshold(rule: Rule, nodes: int) -> Floats:
    """P(on), by a threshold of 1 to `nodes` + 1, and by the set of parents that are on."""
    causes, preventers = ([x for x in range(nodes) if rule.preventers >> x & 1 == kind] for kind in (0, 1))
    rows = sets_of(every_set(nodes)[:, (causes + preventers)[::-1]])
    strengths = [[rule.strengths[parent] for parent in kind] for kind in (causes, preventers)]
    return np.array(
        [linked_chances(strengths[0], strengths[1], rule.background, k + 1)[rows] for k in range(nodes + 1)]
    )


def _node(name: str) -> int:
    if name not in [*LETTERS]:
        raise ValueError(f"{name!r} is not a node's letter.")
    return LETTERS.index(name)


def _threshold(name: str, count: Threshold) -> Threshold:
    if count != "all" and (type(count) is not int or count < 1):
        raise ValueError(f"The threshold of {name} is all, or a whole number from 1 up, not {count!r}.")
    return count


def _table(name: str, chances: Sequence[float]) -> tuple[int, tuple[int, ...], tuple[float, ...]]:
    links = list(map(parse_link, name.split()))
    if len({effect for _, effect in links}) != 1:
        raise ValueError(f"A table is for the links into one node, such as A>C B>C, and not for {name!r}.")
    try:
        Variable.binary(chances, [LETTERS[parent] for parent, _ in links])
    except ValueError as error:
        raise ValueError(f"The table for {name}: {error}") from None
    return links[0][1], tuple(parent for parent, _ in links), tuple(map(float, chances))
