"""The blicket detector: which objects make a machine go, and what it takes to make it go.

A set of objects is a number with a bit for each. Each block has new objects, and the same machine.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from .inference.forecasts import entropy
from .node_sets import bits, set_of
from .trials import Floats, probability

MOST_OBJECTS = 12
_LEAST_ERROR = 1e-12
"""A machine that never errs is taken as the limit, so that trials which it could not give still have a posterior."""
_BLICKETS = np.arange(MOST_OBJECTS + 1)


class Evidence(NamedTuple):
    """One block. Each trial is the set on the machine, and whether it went."""

    objects: int
    trials: tuple[tuple[int, bool], ...] = ()

    def first(self, trials: int) -> Evidence:
        return Evidence(self.objects, self.trials[:trials])


@dataclass(frozen=True)
class Theory:
    """Each object is a blicket with the chance `base_rate`, and the machine is one of some kinds."""

    base_rate: float = 0.5

    def __post_init__(self) -> None:
        if not 0 < self.base_rate < 1:
            raise ValueError(f"base_rate is a probability between 0 and 1, not {self.base_rate}.")

    @cached_property
    def kinds(self) -> tuple[Floats, Floats]:
        """Each kind's log prior, and its log chances of staying off and of going: (2, blickets on it, kinds)."""
        raise NotImplementedError

    @cached_property
    def going_and_noise(self) -> Floats:
        """The chance of going, and the outcome's entropy in bits: (2, kinds, blickets on it)."""
        chances = np.exp(self.kinds[1]).T
        return np.array([chances[..., 1], entropy(chances)])


@dataclass(frozen=True)
class Disjunctive(Theory):
    """One blicket is enough. With n on it, the machine stays off with (1 − ε)εⁿ (Griffiths et al., 2011)."""

    error: float = 0

    @cached_property
    def kinds(self) -> tuple[Floats, Floats]:
        error = min(max(probability("error", self.error), _LEAST_ERROR), 1 - _LEAST_ERROR)
        off = np.log1p(-error) + _BLICKETS * np.log(error)
        return np.zeros(1), np.array([off, np.log(-np.expm1(off))])[..., None]


@dataclass(frozen=True)
class Hierarchical(Theory):
    """The machine goes with 1/(1 + exp(−g(n − b))), and b and g are learned too (Lucas & Griffiths, 2010).

    Both have exponential priors, with these rates.
    """

    bias_rate: float = 4.329
    gain_rate: float = 0.299

    @cached_property
    def kinds(self) -> tuple[Floats, Floats]:
        # A high gain makes the likelihood step at each whole number of blickets, so the bias is cut there.
        bias, bias_weights = _exponential_points(self.bias_rate, [0, 1, 2, 3, 4], 10)
        gain, gain_weights = _exponential_points(self.gain_rate, [0, 2, 8, 24], 6)
        odds = (np.subtract.outer(_BLICKETS, bias)[..., None] * gain).reshape(len(_BLICKETS), -1)
        return np.log(np.outer(bias_weights, gain_weights)).ravel(), -np.logaddexp(0, [odds, -odds])


def _exponential_points(rate: float, cuts: list[int], each: int) -> tuple[Floats, Floats]:
    """Gaussian quadrature under an exponential prior, between the cuts and beyond the last."""
    points, weights = np.polynomial.legendre.leggauss(each)
    halves = np.diff(cuts)[:, None] / 2
    inner = np.array(cuts[:-1])[:, None] + halves * (points + 1)
    tail, tail_weights = np.polynomial.laguerre.laggauss(3)
    masses = rate * np.exp(-rate * inner) * halves * weights
    return np.append(inner, cuts[-1] + tail / rate), np.append(masses, np.exp(-rate * cuts[-1]) * tail_weights)


def _posterior(theory: Theory, blocks: tuple[Evidence, ...]) -> Floats:
    """Over the last block's sets of blickets, and the kinds of machine."""
    (prior, logs), (objects, trials) = theory.kinds, blocks[-1]
    sets = np.arange(1 << objects)
    logs = logs[:, : objects + 1].reshape(-1, len(prior))
    placed, went = np.array(trials, np.intp).reshape(-1, 2).T
    rows = len(logs) * sets[:, None] + (objects + 1) * went + np.bitwise_count(sets[:, None] & placed)
    joint = np.bincount(rows.ravel(), minlength=len(sets) * len(logs)).reshape(len(sets), -1).astype(float) @ logs
    joint += np.bitwise_count(sets)[:, None] * np.log(theory.base_rate / (1 - theory.base_rate))
    joint += _margins(theory, blocks[:-1])[1] if blocks[:-1] else prior
    joint -= joint.max()
    np.exp(joint, out=joint)
    joint /= joint.sum()
    return np.asarray(joint)


@lru_cache(maxsize=1024)
def _margins(theory: Theory, blocks: tuple[Evidence, ...]) -> tuple[tuple[float, ...], Floats]:
    """Each object's chance, and the log belief in each kind of machine, which is the lesson that carries over."""
    posterior, objects = _posterior(theory, blocks), blocks[-1].objects
    found = (posterior.sum(1) @ bits(np.arange(len(posterior)), objects)).round(9)
    return tuple(found.tolist()), np.log(posterior.sum(0).clip(np.finfo(float).tiny))


def chances(theory: Theory, blocks: tuple[Evidence, ...]) -> tuple[float, ...]:
    """The chance that each of the last block's objects is a blicket."""
    return _margins(theory, blocks)[0]


def information_gains(theory: Theory, blocks: tuple[Evidence, ...]) -> Floats:
    """For each set of the last block's objects, the bits that a test is expected to give on blickets and machine."""
    posterior = _posterior(theory, blocks)
    sets = np.arange(len(posterior))
    on_it = np.bitwise_count(sets[:, None] & sets)
    going, noise = (
        own[sets, on_it].sum(1) for own in posterior @ theory.going_and_noise[..., : blocks[-1].objects + 1]
    )
    return np.asarray((entropy(np.column_stack([going, 1 - going]).clip(0, 1)) - noise).clip(0))


def associations(block: Evidence, start: float, rate: float) -> Floats:
    """Rescorla and Wagner's weights, cut off at 0 and 1. An object's weight changes only while it is on the machine."""
    weights = np.full(block.objects, start)
    for placed, went in block.trials:
        present = bits(placed, block.objects)
        weights[present] += rate * (went - min(1, max(0, weights[present].sum())))
    return weights.clip(0, 1)


def frequencies(block: Evidence, start: float) -> Floats:
    """How often the machine went when each object was on it, or `start` for one that never was."""
    present = bits(np.array([placed for placed, _ in block.trials], int), block.objects)
    hits = present[[went for _, went in block.trials]].sum(0)
    return np.where(present.any(0), hits / np.maximum(present.sum(0), 1), start)


@lru_cache(maxsize=256)
def chance_of_going(blickets: int, needed: int, error: float) -> float:
    """A real machine. Each blicket fails with the chance `error`, and with the same chance it goes by itself."""
    too_few = sum(
        comb(blickets, n) * (1 - error) ** n * error ** (blickets - n) for n in range(min(needed, blickets + 1))
    )
    return 1 - (1 - error) * too_few


def as_set(letters: Iterable[str], objects: str) -> int:
    return set_of(map(objects.index, {*letters}))


def blicket_chances(theory: Theory, *blocks: str) -> dict[str, float]:
    """The chance of each object in the last block. A block is written as in `AB+ A-`, where + means that it went."""
    read, objects = [], ""
    for block in blocks or ("",):
        objects = "".join(sorted({*re.findall("[A-Z]", block)}))
        if not re.fullmatch(r"\s*([A-Z]+[+-]\s*)+", block) or len(objects) > MOST_OBJECTS:
            raise ValueError(
                f"A block has trials such as 'AB+ A-', with up to {MOST_OBJECTS} objects, not {block[:80]!r}."
            )
        trials = re.findall("([A-Z]+)([+-])", block)
        read.append(Evidence(len(objects), tuple((as_set(placed, objects), sign == "+") for placed, sign in trials)))
    return dict(zip(objects, chances(theory, tuple(read)), strict=True))
