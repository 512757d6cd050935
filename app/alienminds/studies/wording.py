"""The words of one design: which variant of each text it shows, and what fills the placeholders.

A placeholder is a value, such as `{blocks}`, or a part, such as `{part_history}`. A part is a text of its own, with
its own variants, and is left out where none of them applies. The browser fills any placeholder that remains.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..engine.variants import chosen_variants, name_of, told_by, traits_of
from .text import PLACEHOLDER, fill

PART = "part_"


@dataclass(frozen=True)
class Wording:
    standard: Mapping[str, str]
    """Every variant of every text, by key."""
    own: Mapping[str, str]
    """The study's replacements, by key."""
    traits: set[str]
    facts: Mapping[str, object]
    settings: Mapping[str, object]
    counted_traits: Mapping[str, set[str]]

    @cached_property
    def values(self) -> dict[str, object]:
        return {**self.settings, **self.facts}

    @cached_property
    def keys(self) -> Mapping[str, str]:
        """The key of the variant that applies, by the text's name."""
        return chosen_variants(tuple(self.standard), frozenset(self.traits))

    def applies(self, key: str) -> bool:
        return self.keys.get(name_of(key)) == key

    def words(self, key: str) -> str:
        return self.own.get(key, self.standard[key])

    def parts(self, key: str) -> dict[str, str | None]:
        """The parts that a text may include, by name, each with the key of its variant that applies here."""
        return {name: self.keys.get(name) for name in PLACEHOLDER.findall(self.standard[key]) if name.startswith(PART)}

    def with_parts(self, key: str) -> list[str]:
        """A key, and those of the parts that apply here, in the order of reading."""
        return [key, *(inner for part in self.parts(key).values() if part for inner in self.with_parts(part))]

    def filled(self, key: str) -> str:
        words, parts = self.words(key), {}
        if "{" not in words:
            return words
        for name, part in self.parts(key).items():
            if part:
                parts[name] = self.filled(part)
            else:
                words = _without(words, name)
        return fill(words, self.values | parts)

    @cached_property
    def text(self) -> dict[str, str]:
        """What participants read, by name."""
        return {name: self.filled(key) for name, key in self.keys.items() if not name.startswith(PART)}

    def left_out(self, key: str) -> list[str]:
        """The parts and values that a text's standard wording has, and that its replacement lacks."""
        kept = PLACEHOLDER.findall(self.words(key))
        named = dict.fromkeys(PLACEHOLDER.findall(self.standard[key]))
        return [name for name in named if name not in kept and (name in self.parts(key) or name in self.values)]

    def untrue_in(self, key: str, other: Wording) -> list[str]:
        """The placeholders that a replacement has written out for this design, and that differ in the other."""
        if not (self.applies(key) and other.applies(key)):
            return []
        words = self.words(key)
        return [name for name in self.left_out(key) if any(self._differences(name, words, other))]

    def _differences(self, name: str, words: str, other: Wording) -> Iterator[bool]:
        """For each fact behind a placeholder that the words lack, whether they may state it wrongly for the other.

        A part or one of the task's facts can be put in any words, so it counts as stated. A setting's number counts
        only where the words have its digits.
        """
        if name.startswith(PART):
            key = self.keys.get(name)
            yield not _say_the_same(key, other.keys.get(name), words, self.counted_traits)
            for inner in PLACEHOLDER.findall(self.standard[key] if key else ""):
                if f"{{{inner}}}" not in words:
                    yield from self._differences(inner, words, other)
        elif self.values.get(name) != other.values.get(name):
            yield name in self.facts or bool(re.search(rf"(?<!\d){re.escape(str(self.values.get(name)))}(?!\d)", words))


def _say_the_same(key: str | None, other_key: str | None, words: str, counts: Mapping[str, set[str]]) -> bool:
    """Whether two variants of a part differ in nothing but what the placeholders in the words tell."""
    if not (key and other_key):
        return key == other_key
    told = {trait for name in PLACEHOLDER.findall(words) for trait in told_by(name, counts)}
    return set(traits_of(key)) - told == set(traits_of(other_key)) - told


def _without(words: str, part: str) -> str:
    """A part that is left out takes the space before it along, or its whole line if it is an item of a list."""
    return re.sub(rf"(?m)^ {{0,3}}(?:\d{{1,9}}[.)]|[-*+]) \{{{part}\}} *(?:\n|$)| ?\{{{part}\}}", "", words)
