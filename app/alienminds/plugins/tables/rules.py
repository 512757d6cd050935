"""The settings that single out links and nodes, as researchers type them and as participants are told them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from pydantic import BeforeValidator

from alienminds import bayes
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.tables.variables import Threshold
from alienminds.keyed_lines import read_chance, read_keyed, split_numbers, write_keyed
from alienminds.plugins.networks.mechanism import NodeWords
from alienminds.plugins.networks.network_lists import read_link, read_links
from alienminds.typed_numbers import read_whole_number


def _node(text: str) -> str:
    if text.upper() not in [*LETTERS]:
        raise ValueError("the line must start with a node's letter and a colon, as in C: ...")
    return text.upper()


def _links_into_a_node(text: str) -> str:
    """They keep their order, which is that of the table's rows."""
    links = read_links(text)
    if len({link[-1] for link in links}) != 1:
        raise ValueError("the line must start with the links into one node and a colon, as in A>C B>C: 0 1 1 0")
    return " ".join(links)


def _threshold(text: str) -> Threshold:
    if text.lower() in ("all", "and"):
        return "all"
    with suppress(ValueError):
        if 1 <= (count := read_whole_number(text)) < len(LETTERS):
            return count
    raise ValueError("a threshold is all, or a number of links from 1 up")


def _chances(text: str) -> list[float]:
    return list(map(read_chance, split_numbers(text)))


_READERS: dict[str, tuple[Callable[[str], str], Callable[[str], Any]]] = {
    "links": (read_link, read_chance),
    "preventers": (read_link, read_chance),
    "backgrounds": (_node, read_chance),
    "thresholds": (_node, _threshold),
    "tables": (_links_into_a_node, _chances),
}
"""By the argument of `bayes.Tables` that each gives."""


def read_rules(kind: str, given: object) -> dict[str, Any]:
    return read_keyed(given, *_READERS[kind])


def tidied(kind: str) -> BeforeValidator:
    def tidy(given: object) -> str:
        if rules := read_rules(kind, given):
            bayes.Tables(**{kind: rules})  # type: ignore[arg-type]
        return write_keyed(rules)

    return BeforeValidator(tidy)


def tidy_hidden(given: object) -> str:
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    letters = "".join(sorted(set(re.sub(r"[\s,]", "", text).upper())))
    if letters not in LETTERS[2:]:
        raise ValueError("give the letters of the last nodes, such as C, or D E. A and B are always seen")
    return " ".join(letters)


class Rules(NamedTuple):
    links: Mapping[str, float]
    preventers: Mapping[str, float]
    backgrounds: Mapping[str, float]
    thresholds: Mapping[str, Threshold]
    tables: Mapping[str, Sequence[float]]

    @property
    def letters(self) -> set[str]:
        """Of the nodes that they name."""
        return {letter for rules in self for key in rules for letter in key if letter in LETTERS}

    def in_words(self, nodes: Mapping[str, NodeWords]) -> Iterator[str]:
        """A sentence for each. None says that a link is there, only how it works if it is."""
        for link, strength in self.links.items():
            yield f"Any link from {nodes[link[0]].name} to {nodes[link[2]].name} works {_often(strength)}."
        for link, strength in self.preventers.items():
            cause, effect = nodes[link[0]], nodes[link[2]]
            yield (
                f"Any link from {cause.name} to {effect.name} prevents: while {cause.name} is {cause.on}, it keeps "
                f"{effect.name} {effect.off} {_often(strength)}, whatever the other links do."
            )
        for letter, chance in self.backgrounds.items():
            yield f"{nodes[letter].name} is {nodes[letter].on} by itself {_often(chance)}."
        for letter, count in self.thresholds.items():
            needed = "all" if count == "all" else f"at least {count}"
            effect = nodes[letter]
            yield f"The links that can make {effect.name} {effect.on} do so only if {needed} of them work."
        for links, chances in self.tables.items():
            causes, effect = [nodes[link[0]] for link in links.split()], nodes[links[-1]]
            states = product(*([f"{cause.name} {state}" for state in (cause.off, cause.on)] for cause in causes))
            rows = (f"{_often(chance)} with {' and '.join(own)}" for own, chance in zip(states, chances, strict=True))
            yield (
                f"If the links into {effect.name} come from just {' and '.join(cause.name for cause in causes)}, then "
                f"in place of the other rules it is {effect.on} {'; '.join(rows)}."
            )


def _often(chance: float) -> str:
    return f"{100 * chance:.6g}% of the time"
