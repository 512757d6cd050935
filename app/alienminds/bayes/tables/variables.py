"""A variable with its table, and the shorter ways to give the common tables."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..node_sets import every_set
from ..trials import Floats, probability

OFF_AND_ON = ("0", "1")
MOST_PARENTS = 16
_ROUNDING = 1e-3
"""Published tables are rounded, so a row may miss a sum of 1 by this much. It is then scaled."""

Threshold = int | Literal["all"]


@dataclass(frozen=True, eq=False, init=False)
class Variable:
    """`table` has an axis for each parent's levels, in the order of `parents`, and a last axis for its own.

    A `hidden` variable can be asked about, but never seen or set.
    """

    parents: tuple[str, ...]
    table: Floats
    levels: tuple[str, ...]
    hidden: bool

    def __init__(
        self, parents: Sequence[str], table: ArrayLike, levels: Sequence[object] = OFF_AND_ON, hidden: bool = False
    ) -> None:
        _check_parents(parents)
        names, chances = tuple(map(str, levels)), np.array(table, float)
        if len(names) < 2 or len({name.casefold() for name in names}) < len(names):
            raise ValueError("A variable needs two or more levels, each with its own name.")
        if chances.ndim != len(parents) + 1 or chances.shape[-1] != len(names):
            raise ValueError(
                f"The table has the shape {chances.shape}, but needs an axis for each of the {len(parents)} parents, "
                f"and then one for the {len(names)} levels."
            )
        _check_chances(chances)
        totals = chances.sum(-1, keepdims=True)
        if (wrong := abs(totals - 1).ravel() > _ROUNDING + 1e-9).any():
            raise ValueError(f"Row {wrong.argmax() + 1} of the table sums to {totals.flat[wrong.argmax()]:g}, not 1.")
        chances /= totals
        chances.flags.writeable = False
        vars(self).update(parents=tuple(parents), table=chances, levels=names, hidden=hidden)

    @staticmethod
    def binary(chances: ArrayLike, parents: Sequence[str] = (), hidden: bool = False) -> Variable:
        """The chances of being on. With two parents they are for off-off, off-on, on-off and on-on."""
        _check_parents(parents)
        on = np.asarray(chances, float)
        if on.size != 1 << len(parents):
            raise ValueError(
                f"It needs {1 << len(parents):,} chances, one for each state of its parents, not {on.size}."
            )
        _check_chances(on)
        return Variable(parents, np.stack([1 - on, on], -1).reshape((2,) * (len(parents) + 1)), hidden=hidden)

    @staticmethod
    def linked(
        causes: Mapping[str, float] | None = None,
        preventers: Mapping[str, float] | None = None,
        background: float = 0,
        threshold: Threshold = 1,
        hidden: bool = False,
    ) -> Variable:
        """From the strength of each link. See `linked_chances`."""
        causes, preventers = causes or {}, preventers or {}
        _check_parents(parents := [*causes, *preventers])
        for name, strength in (*causes.items(), *preventers.items()):
            probability(f"The strength of {name}", strength)
        if threshold != "all" and (type(threshold) is not int or not 1 <= threshold <= max(len(causes), 1)):
            raise ValueError(f"threshold is all, or a whole number from 1 to the number of causes, not {threshold!r}.")
        chances = linked_chances([*causes.values()], [*preventers.values()], background, threshold)
        return Variable.binary(chances, parents, hidden)


def linked_chances(
    causes: Sequence[float], preventers: Sequence[float], background: float, threshold: Threshold
) -> Floats:
    """P(on) for each state of the causes and then the preventers, of which the last changes fastest.

    A link from a parent that is on works with its strength. The node is on if at least `threshold` links from causes
    work, or else with the chance `background`, unless a link from a preventer works. A threshold of 1 is noisy-OR.
    """
    works = every_set(len(causes) + len(preventers))[:, ::-1] * np.array([*causes, *preventers])
    needed = max(len(causes), 1) if threshold == "all" else threshold
    too_few = np.eye(1, needed).repeat(len(works), 0)  # The chance that 0, 1... of the links so far worked.
    for link in works[:, : len(causes), None].swapaxes(0, 1):
        too_few = too_few * (1 - link) + np.pad(too_few[:, :-1], ((0, 0), (1, 0))) * link
    short = too_few.sum(1).clip(max=1)
    # Where too few causes are on, the sum must be exactly 1, or rounding would make the impossible possible.
    short[np.count_nonzero(works[:, : len(causes)], axis=1) < needed] = 1
    caused = 1 - (1 - probability("background", background)) * short
    return np.asarray(caused * (1 - works[:, len(causes) :]).prod(1))


def _check_chances(chances: Floats) -> None:
    if (wrong := ~((chances >= 0) & (chances <= 1))).any():
        raise ValueError(f"A chance is a number from 0 to 1, not {chances[wrong][0]:g}.")


def _check_parents(parents: Sequence[str]) -> None:
    if isinstance(parents, str):
        raise ValueError("parents is a list of names.")
    if len(parents) > MOST_PARENTS:
        raise ValueError(f"A variable can have {MOST_PARENTS} parents, not {len(parents):,}.")
    if len(set(parents)) < len(parents):
        raise ValueError(f"It has the parent {max(parents, key=list(parents).count)} twice.")
