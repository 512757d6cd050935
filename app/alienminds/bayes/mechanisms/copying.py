"""The mind-reading mechanism: how an alien's word depends on the minds it reads.

Only the pattern of equal words matters. In a pattern, each alien is labelled with the first alien that shows its
word, or with ZZZ. `TUS JOF JOF` is (0, 1, 1), and `ZZZ ZZZ TUS` is (ZZZ, ZZZ, 2).
"""

from dataclasses import dataclass, replace
from itertools import product
from math import perm
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..node_sets import every_set, parents_among
from ..numbering import Codes
from ..numerics import all_within, first_true
from ..trials import Bools, Floats, ImpossibleDataError, Ints, probability

ZZZ = -1
"""The zapper's word, where words are given as numbers."""


@dataclass(frozen=True)
class Copying:
    """Each try at reading a mind works with probability `alpha`.

    The alien copies one of the minds it reached, at random. If it reached none, it draws one of
    `vocabulary` words. ZZZ is outside the vocabulary, unless `zzz_by_chance` makes it one of those
    words, as the rational test models assume.
    """

    alpha: float = 0.8
    vocabulary: int = 40
    zzz_by_chance: bool = False

    on: ClassVar[int] = ZZZ
    switches_off: ClassVar[bool] = False
    nodes_are_alike: ClassVar[bool] = True

    def __post_init__(self) -> None:
        probability("alpha", self.alpha)
        if not isinstance(self.vocabulary, Integral) or self.vocabulary < 1:
            raise ValueError(f"vocabulary is a whole number of words from 1 up, not {self.vocabulary}.")

    def __str__(self) -> str:
        return f"alpha {self.alpha:g} and a vocabulary of {self.vocabulary}"

    def as_tested(self) -> Copying:
        return replace(self, zzz_by_chance=True)

    def numbering(self) -> Codes:
        return Codes({"ZZZ": ZZZ})

    def values(self, shown: NDArray[Any]) -> Ints:
        if shown.dtype.kind == "O" and all(isinstance(word, str) for word in shown.flat):  # A data frame's text.
            shown = shown.astype(str)
        is_text, aliens = shown.dtype.kind == "U", shown.shape[-1]
        if np.count_nonzero(shown) < shown.size if is_text else shown.dtype.kind not in "iu":
            raise ValueError("words must be all text or all integers, with none missing.")
        words = shown.reshape(-1, aliens).T.copy()  # By alien and trial, as numpy is quick along a long axis.
        is_zzz = words == ("ZZZ" if is_text else ZZZ)
        self._check_vocabulary(shown, is_zzz)
        labels = np.arange(aliens)[:, None].repeat(words.shape[1], 1)
        for earlier in reversed(range(aliens - 1)):
            np.putmask(labels[earlier + 1 :], words[earlier + 1 :] == words[earlier], earlier)
        np.putmask(labels, is_zzz, ZZZ)
        return labels.T.reshape(shown.shape)

    def _check_vocabulary(self, shown: NDArray[Any], is_zzz: Bools) -> None:
        """Patterns forget which word was which, so they cannot show that a block used too many."""
        per_block = shown.shape[-2] * shown.shape[-1]
        if per_block <= self.vocabulary or (shown.dtype.kind != "U" and all_within(shown, ZZZ, self.vocabulary - 1)):
            return
        has_zzz = is_zzz.any(0).reshape(shown.shape[:-1]).any(-1)
        ordered = np.sort(shown.reshape(*shown.shape[:-2], per_block))
        distinct = 1 + (ordered[..., 1:] != ordered[..., :-1]).sum(-1) - has_zzz
        if (distinct > self.vocabulary).any():
            block = first_true(distinct > self.vocabulary)
            raise ImpossibleDataError(
                block, f"it shows {distinct[block]} different words, but the vocabulary has {self.vocabulary}"
            )

    def outcomes(self, nodes: int) -> tuple[Ints, Floats]:
        every = product(*(range(ZZZ, alien + 1) for alien in range(nodes)))
        patterns = np.array([labels for labels in every if all(x == ZZZ or labels[x] == x for x in labels)])
        groups = (patterns == np.arange(nodes)).sum(1)
        return patterns, np.array([float(perm(self.vocabulary - self.zzz_by_chance, k)) for k in groups])

    def given_parents(self, values: Ints) -> Floats:
        minds = np.bitwise_count(np.arange(1 << values.shape[-1]))
        alone = (1.0 - self.alpha) ** minds
        drawn = np.where((values == ZZZ) & (not self.zzz_by_chance), 0, 1 / self.vocabulary)
        # The minds are alike, so an alien that copies is equally likely to copy each.
        copied = parents_among(values[..., None] == values[..., None, :]) / minds.clip(1)
        chances: Floats = alone * drawn[..., None] + (1 - alone) * copied
        return chances

    def sample(self, parents: Ints, on: Bools, off: Bools, rng: np.random.Generator) -> Ints:
        nodes, minds, lowest = parents.shape[-1], np.bitwise_count(parents), ZZZ if self.zzz_by_chance else 0
        words = np.where(on, ZZZ, rng.integers(lowest, lowest + self.vocabulary, on.shape))
        copies = ~on & (rng.random(on.shape) >= (1.0 - self.alpha) ** minds)
        members = np.argsort(~every_set(nodes), kind="stable")
        source = np.where(copies, members[parents, (rng.random(on.shape) * minds).astype(np.intp)], np.arange(nodes))
        for _ in range(nodes - 1):  # Each round carries a word one link further.
            words = np.take_along_axis(words, source, -1)
        return words
