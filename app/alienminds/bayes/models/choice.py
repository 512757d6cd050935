"""Which test to make: the paper's models (Eq. 6-9), and later ones.

A function gives each test's worth, (..., tests), or NaN where the model is undefined. A model whose first parameter
is `BETA` gives the entropy that a test would leave, and one with `TAU` gives a value. `POSSIBLE_LAPSE` comes last,
and any parameters between are the function's keyword arguments.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..inference.forecasts import Forecast, entropy
from ..inference.history import History
from ..inference.world import World
from ..numerics import TIE, all_within, peak, softmax, sums
from ..trials import Bools, Floats
from .hypothesis_tests import entropy_after_test
from .lookahead import MOST_TESTS_AHEAD, can_plan, entropy_after_plan
from .model import Model, ModelFailed, Models
from .parameters import POSSIBLE_LAPSE, Parameter, half_octaves
from .positive_testing import downstream_shares

BETA = Parameter("beta", "β", 12, half_octaves(-6, 18), population_prior=True)
TAU = Parameter("tau", "τ", 0.2, tuple(1 / beta for beta in BETA.grid), population_prior=True)
THETA = Parameter("theta", "θ", 20, (20,))
# These two grids leave out the ends at which a model would be one of its rivals.
WEIGHT = Parameter("weight", "w", 0.5, (0.25, 0.5, 0.75), most=1)
FORGETTING = Parameter("forgetting", "f", 0.25, (0.1, 0.25, 0.5, 0.75, 0.9, 1), most=1, population_prior=True)
DEPTH = Parameter("depth", "depth", 2, (2,), least=1, most=MOST_TESTS_AHEAD, whole=True)

CHOICE = Models()


@dataclass(frozen=True)
class ZapPrediction:
    """Each array has the shape (..., tests). A model chooses by an entropy, by a value, or by neither."""

    probability: Floats
    expected_entropy: Floats | None = None
    value: Floats | None = None


@dataclass(frozen=True)
class Situation:
    """All that the models know at a choice. They share what it works out.

    `recall` gives the belief, (..., networks), of an observer with some rate of forgetting. Each entry of `answers`,
    of the shape (...), is the latest answer: a network or several joined by `|`, or else empty. `tests_left` counts
    the choices that the block still has, this one included. Where strengths are unknown, `strengths` is the belief
    about them, (..., networks, mechanisms). Without it, the observer has only its prior.
    """

    world: World
    recall: Callable[[float], Floats]
    answers: ArrayLike | None = None
    tests_left: ArrayLike = MOST_TESTS_AHEAD
    strengths: Floats | None = None

    @staticmethod
    def after(history: History, seen: list[int], answers: ArrayLike, tests_left: ArrayLike) -> Situation:
        """For each block's choices after these numbers of trials: (blocks, len(seen))."""
        return Situation(history.world, partial(history.belief, seen), answers, tests_left, history.strengths(seen))

    @cached_property
    def belief(self) -> Floats:
        return self.recall(0)

    @cached_property
    def forecast(self) -> Forecast:
        return self.world.forecast_after(self.strengths)

    @cached_property
    def bits_gained(self) -> Floats:
        return self.forecast.information_gain(self.belief)

    @cached_property
    def information_gain(self) -> Floats:
        return self.scaled(self.bits_gained)

    @cached_property
    def probability_gain(self) -> Floats:
        return self.scaled(self.forecast.probability_gain(self.belief))

    @cached_property
    def _entropies_left(self) -> dict[float, Floats]:
        return {}

    def entropy_left(self, forgetting: float = 0) -> Floats:
        """Eq. 7, for an observer with some rate of forgetting."""
        if forgetting not in self._entropies_left:
            belief = self.recall(forgetting) if forgetting else self.belief
            gain = self.forecast.information_gain(belief) if forgetting else self.bits_gained
            self._entropies_left[forgetting] = np.maximum(entropy(belief)[..., None] - gain, 0)
        return self._entropies_left[forgetting]

    @cached_property
    def positive_testing(self) -> Floats:
        return self.scaled(downstream_shares(self.world, self.belief))

    def scaled(self, values: Floats) -> Floats:
        """To a mean of 1/nodes, so that single zaps sum to 1. Where no test is worth anything, all are alike."""
        mean = values @ np.full((values.shape[-1], 1), 1 / values.shape[-1])
        shares: Floats = np.divide(values, mean, out=np.ones_like(values), where=mean > TIE) / self.world.visible
        return shares

    def predict(self, model: Model, values: Mapping[str, float]) -> ZapPrediction:
        """Eq. 9, before any lapse. A parameter that `values` lacks takes its default."""
        own = model.defaults | dict(values)
        worth = worth_of(model, self, own)
        if model.is_guessing:
            return ZapPrediction(worth + 1 / worth.shape[-1])
        scale = model.parameters[0]
        chances = choose(worth, sharpness(scale, own[scale.name]))
        return ZapPrediction(chances, value=worth) if scale is TAU else ZapPrediction(chances, expected_entropy=-worth)

    def predict_rivals(self) -> list[ZapPrediction]:
        """For each of `CHOICE.rivals`, at its default parameters. A model that fails is undefined."""
        predictions = []
        for name in CHOICE.rivals:
            try:
                predictions.append(self.predict(CHOICE[name], {}))
            except ModelFailed:
                predictions.append(ZapPrediction(np.full_like(random(self), np.nan)))
        return predictions


def worth_of(model: Model, situation: Situation, values: Mapping[str, float]) -> Floats:
    """More is better, whichever way the model's own function counts."""
    given = model.function(situation, **{p.name: values[p.name] for p in model.without_lapse[1:]})
    return -given if model.parameters[:1] == (BETA,) else given


def sharpness(scale: Parameter, value: float) -> float:
    """β, which is 1/τ."""
    return value if scale is BETA else 1 / value if value else inf


def choose(worth: Floats, beta: float) -> Floats:
    short = peak(worth) - worth
    return softmax(np.where(short > TIE, -inf, 0 * short) if beta == inf else short * -beta, best=np.zeros(1))


@CHOICE.add()
def random(s: Situation) -> Floats:
    return np.zeros((*(s.belief.shape[:-1] if s.answers is None else np.shape(s.answers)), len(s.world.zaps)))


@CHOICE.add(BETA, POSSIBLE_LAPSE, family="Information gain")
def rational_identification(s: Situation) -> Floats:
    return s.entropy_left()


@CHOICE.add(BETA, THETA, POSSIBLE_LAPSE, family="Rational test")
def rational_test_1(s: Situation, theta: float) -> Floats:
    return entropy_after_test(s.world, s.answers, theta, subnetworks=False)


@CHOICE.add(BETA, THETA, POSSIBLE_LAPSE, family="Rational test")
def rational_test_2(s: Situation, theta: float) -> Floats:
    return entropy_after_test(s.world, s.answers, theta, subnetworks=True)


@CHOICE.add(TAU, POSSIBLE_LAPSE)
def information_gain(s: Situation) -> Floats:
    return s.information_gain


@CHOICE.add(TAU, POSSIBLE_LAPSE)
def probability_gain(s: Situation) -> Floats:
    return s.probability_gain


@CHOICE.add(TAU, POSSIBLE_LAPSE)
def positive_testing(s: Situation) -> Floats:
    return s.positive_testing


@CHOICE.add(TAU, WEIGHT, POSSIBLE_LAPSE, blends=("information_gain", "positive_testing"))
def mixture(s: Situation, weight: float) -> Floats:
    return weight * s.information_gain + (1 - weight) * s.positive_testing


@CHOICE.add(BETA, FORGETTING, POSSIBLE_LAPSE)
def forgetful(s: Situation, forgetting: float) -> Floats:
    return s.entropy_left(forgetting)


@CHOICE.add(
    BETA,
    DEPTH,
    POSSIBLE_LAPSE,
    variant_of="rational_identification",
    applies=lambda world, schedule: len(schedule.tests) > 1 and can_plan(world, DEPTH.default, quickly=True),
    needs="several choices in a block, among few enough tests and networks",
)
def planner(s: Situation, depth: float) -> Floats:
    return entropy_after_plan(s.world, s.belief, np.minimum(s.tests_left, int(depth)), s.strengths)


CHOICE_MODELS = CHOICE.rivals
"""The library's own. `CHOICE.rivals` also has those that plugins add later."""
PAPER_MODELS = CHOICE_MODELS[:4]


def _given(world: World, posterior: ArrayLike | None, forgetful: ArrayLike | None = None) -> Callable[[float], Floats]:
    """A caller's own beliefs, which are checked when a model asks for them."""

    def recall(forgetting: float) -> Floats:
        name, belief = ("forgetful", forgetful) if forgetting else ("posterior", posterior)
        if belief is None:
            raise ValueError(f"This model needs {name}=.")
        p, count = np.asarray(belief, dtype=float), len(world.candidates)
        if p.shape[-1:] != (count,) or not (all_within(p, 0, 2) and all_within(sums(p), 1 - 1e-6, 1 + 1e-6)):
            raise ValueError(f"A belief is {count} probabilities that sum to 1, one a network.")
        return p

    return recall


def _checked(model: str, values: Mapping[str, Any]) -> dict[str, float]:
    # Two models can give one name different ranges, so the model's own parameters come last and prevail.
    every = [p for each in (*CHOICE.values(), CHOICE[model]) for p in each.parameters]
    declared = {p.name: p for p in every if p not in (FORGETTING, POSSIBLE_LAPSE)}
    if unknown := values.keys() - declared.keys():
        raise TypeError(f"There is no parameter {min(unknown)}. Choose from {', '.join(declared)}.")
    return {name: declared[name].checked(x) for name, x in values.items()}


def predict_zaps(
    world: World,
    model: str,
    *,
    posterior: ArrayLike | None = None,
    answers: ArrayLike | None = None,
    forgetful: ArrayLike | None = None,
    strengths: Floats | None = None,
    **values: Any,
) -> ZapPrediction:
    """A choice model's chance of making each of `world.zaps`. Further keywords set the models' parameters.

    Where strengths are unknown, `strengths` is what `World.strength_posterior` gives. Its default is the prior.
    """
    if model not in CHOICE:
        raise ValueError(f"There is no choice model {model!r}. Choose from {', '.join(CHOICE)}.")
    if CHOICE[model].is_guessing and posterior is not None:
        answers = None
    situation = Situation(world, _given(world, posterior, forgetful), answers, strengths=strengths)
    prediction = situation.predict(CHOICE[model], values and _checked(model, values))
    if not all_within(prediction.probability, 0, inf):
        if CHOICE[model].family == CHOICE["rational_test_1"].family:
            raise ValueError("The rational test models are undefined when the answer is the empty network.")
        raise ValueError(f"The model {model} is undefined here.")
    return prediction


def expected_entropy(world: World, belief: ArrayLike, strengths: Floats | None = None) -> Floats:
    """Eq. 7: the bits of uncertainty left after one trial with each test: (..., tests)."""
    return rational_identification(Situation(world, _given(world, belief), strengths=strengths))


def best_zaps(world: World, belief: ArrayLike, strengths: Floats | None = None) -> Bools:
    """Which tests minimise Eq. 7, ties included."""
    gain = Situation(world, _given(world, belief), strengths=strengths).bits_gained
    best: Bools = gain >= peak(gain) - TIE
    return best
