"""The keys of texts. A key is a name, and then the traits that a design must have for this variant to be shown.

`part_blocks__many_blocks` is the text `part_blocks` for a design with more than one block.
"""

from collections.abc import Mapping
from functools import lru_cache

_SEPARATOR = "__"


def told_by(placeholder: str, counts: Mapping[str, set[str]]) -> set[str]:
    """The traits that a placeholder's value gives away. A text that has the placeholder is true under either trait."""
    if (setting := placeholder.removesuffix("_percent")) != placeholder:
        return {setting, f"no_{setting}"}
    return {"one_block", "many_blocks"} if placeholder == "blocks" else counts.get(placeholder, set())


def name_of(key: str) -> str:
    return key.partition(_SEPARATOR)[0]


def traits_of(key: str) -> list[str]:
    return key.split(_SEPARATOR)[1:]


def with_trait(key: str, trait: str) -> str:
    return _SEPARATOR.join([name_of(key), trait, *traits_of(key)])


@lru_cache(maxsize=256)
def chosen_variants(keys: tuple[str, ...], traits: frozenset[str]) -> Mapping[str, str]:
    """The key that applies, by the text's name. Of several, it is the one with the most traits.

    A study can have 2,000 problems with words of their own, and few sets of traits among them.
    """
    chosen: dict[str, str] = {}
    for key in keys:
        if traits.issuperset(own := traits_of(key)):
            name = name_of(key)
            if name not in chosen or len(own) >= len(traits_of(chosen[name])):
                chosen[name] = key
    return chosen


@lru_cache(maxsize=256)
def lacking_variants(kept: tuple[str, ...], offered: tuple[str, ...], traits: frozenset[str]) -> tuple[str, ...]:
    """The offered keys of texts that are not kept at all, and those that apply where no kept variant does."""
    names, covered = set(map(name_of, kept)), chosen_variants(kept, traits)
    return tuple(
        key
        for key in offered
        if name_of(key) not in names or (name_of(key) not in covered and traits.issuperset(traits_of(key)))
    )
