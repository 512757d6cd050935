"""Tests, or zaps: which nodes are fixed on a trial.

`B` zaps B, or switches it on. `A C=0` switches A on and C off, and `none` fixes nothing. As a code, a test has a
bit for each node that is on, and ten places higher a bit for each that is off.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import product
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..graphs.networks import LETTERS
from ..node_sets import bits, set_of, sets_of
from ..numbering import numbered
from ..numerics import all_within
from ..trials import Bools, Ints

Tests = Literal["one", "any"]
"""Whether a test zaps one node, or fixes any nodes on or off."""

NO_ZAP = -1
"""A trial that was only observed, where the test is given as a number."""

ZAP_KINDS = ("one_on", "one_on_and_some_off", "several_on", "only_off", "nothing_fixed")

_OFF = len(LETTERS)
_PART = re.compile(f"([{LETTERS}])(?:=([01]))?")


@lru_cache(maxsize=1024)
def zap_code(text: str, nodes: int) -> int:
    parts = [] if text == "none" else text.split()
    states = {LETTERS.index(m[1]): m[2] != "0" for part in parts if (m := _PART.fullmatch(part))}
    if len(states) < len(parts) or max(states, default=0) >= nodes:
        raise ValueError(
            f"{text[:80]!r} is not an alien or node to zap. Use the letters {LETTERS[:nodes]}, each once and with "
            "spaces between, or '' for none."
        )
    return set_of(node if on else node + _OFF for node, on in states.items())


def zap_name(code: int) -> str:
    either = code | code >> _OFF
    return " ".join(x if code >> i & 1 else f"{x}=0" for i, x in enumerate(LETTERS) if either >> i & 1) or "none"


def fixed_letters(name: str) -> list[str]:
    """The nodes that the test of this name fixes, whether on or off."""
    return [] if name == "none" else [part[0] for part in name.split()]


def has_free_tests(names: Iterable[str]) -> bool:
    """Whether some of these tests are more than a zap of one node, so that they need the tests "any"."""
    return any(len(name) > 1 for name in names)


def fixed_set(codes: Ints) -> Ints:
    return (codes | codes >> _OFF) & (1 << _OFF) - 1


def on_and_off(codes: Ints, nodes: int) -> tuple[Bools, Bools]:
    return bits(codes, nodes), bits(codes >> _OFF, nodes)


@cache
def zap_options(nodes: int, tests: Tests) -> tuple[int, ...]:
    """The codes of the tests on offer. The single nodes come first, and `none` is last, where `NO_ZAP` finds it."""
    singles = [1 << node for node in range(nodes)]
    if tests == "one":
        return tuple(singles)
    every = {sum(parts) for parts in product(*((0, bit, bit << _OFF) for bit in singles))}
    return (*singles, *sorted(every - {0, *singles}, key=lambda code: (code.bit_count(), zap_name(code))), 0)


@cache
def _codes_by_index(nodes: int, tests: Tests) -> Ints:
    """`NO_ZAP` finds the last."""
    return np.array([*zap_options(nodes, tests), 0])


def zap_kinds(nodes: int, tests: Tests) -> Ints:
    """For each of `zap_options`, its index in `ZAP_KINDS`."""
    on, off = (marks.sum(-1) for marks in on_and_off(np.array(zap_options(nodes, tests)), nodes))
    return np.select([on > 1, on == 1], [2, (off > 0) * 1], 4 - (off > 0))


def indices_of(fixed: Ints, is_off: Bools, tests: Tests) -> Ints:
    """The indices in `zap_options` of the tests that fix these sets of nodes, or `NO_ZAP` for one not on offer."""
    off = fixed & sets_of(is_off)
    options = np.array(zap_options(is_off.shape[-1], tests))
    codes, order = fixed & ~off | off << _OFF, options.argsort()
    indices = order[options.searchsorted(codes, sorter=order) % len(order)]
    return np.where(options[indices] == codes, indices, NO_ZAP)


def read_zapped(zapped: ArrayLike | None, nodes: int, tests: Tests = "one") -> Ints:
    """Codes, from text, from indices of `zap_options`, or from None."""
    given = np.asarray(NO_ZAP if zapped is None else zapped)
    if given.dtype.kind in "iu":
        codes = _codes_by_index(nodes, tests)
        if not all_within(given, NO_ZAP, last := len(codes) - 2):
            wrong = given[(given < NO_ZAP) | (given > last)][0]
            raise ValueError(f"{wrong} is not an alien or node to zap. Use 0 to {last}, or {NO_ZAP} for none.")
        return np.asarray(codes[given])
    names, indices = numbered(given)
    return np.asarray(np.array([zap_code(str(name), nodes) for name in names], np.intp)[indices])
