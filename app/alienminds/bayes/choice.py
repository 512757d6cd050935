"""Which test to make: the paper's models (Eq. 6-9), and later ones. To add a model, add a function."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .forecasts import TableForecast, entropy
from .networks import parse_answer
from .outcomes import Outcomes, outcomes_of
from .positive import downstream_shares
from .scoring import TIE
from .trials import Bools, Floats, numbered, peak, probability
from .world import World, softmax

FORGETTING = 0.25
"""The forgetful observer's rate, where none is given."""


@dataclass(frozen=True)
class ZapPrediction:
    """Each array has the shape (..., tests). A model chooses by an entropy, by a value, or by neither."""

    probability: Floats
    expected_entropy: Floats | None = None
    value: Floats | None = None


@dataclass(frozen=True)
class Situation:
    """All that the models know at a choice. They share what it works out.

    `posterior` and `forgetful` are the two observers' beliefs, of the shape (..., networks). Each entry of `answers`,
    of the shape (...), is a network or several joined by `|`. Where it is empty or holds no link, the test models
    give NaN.
    """

    world: World
    posterior: ArrayLike | None = None
    answers: ArrayLike | None = None
    forgetful: ArrayLike | None = None
    beta: float = 12.0
    theta: float = 20.0
    tau: float = 0.2
    weight: float = 0.5

    def __post_init__(self) -> None:
        probability("weight", self.weight)
        for name in ("beta", "theta", "tau"):
            if not getattr(self, name) >= 0:
                raise ValueError(f"{name} must be 0 or more (infinity is allowed), not {getattr(self, name)!r}.")

    def predict(self, model: str) -> ZapPrediction:
        if model not in _MODELS:
            raise ValueError(f"There is no choice model {model!r}. Choose from {', '.join(_MODELS)}.")
        return _MODELS[model](self)

    @cached_property
    def belief(self) -> Floats:
        return _checked(self.world, self.posterior, "posterior")

    @cached_property
    def bits_gained(self) -> Floats:
        return self.world.forecast.information_gain(self.belief)

    @cached_property
    def information_gain(self) -> Floats:
        return self.scaled(self.bits_gained)

    @cached_property
    def positive_testing(self) -> Floats:
        return self.scaled(downstream_shares(self.world.candidates, self.world.tests, self.belief))

    def scaled(self, values: Floats) -> Floats:
        """To a mean of 1/nodes, so that single zaps sum to 1. Where no test is worth anything, all are alike."""
        mean = values @ np.full((values.shape[-1], 1), 1 / values.shape[-1])
        shares: Floats = np.divide(values, mean, out=np.ones_like(values), where=mean > TIE) / self.world.nodes
        return shares

    def by_entropy(self, left: Floats) -> ZapPrediction:
        """Eq. 9."""
        return ZapPrediction(_choose(-left, self.beta), expected_entropy=left)

    def by_value(self, value: Floats) -> ZapPrediction:
        return ZapPrediction(_choose(value, 1 / self.tau if self.tau else np.inf), value=value)


def equation_7(belief: Floats, gain: Floats) -> Floats:
    return np.maximum(entropy(belief)[..., None] - gain, 0)


def _checked(world: World, belief: ArrayLike | None, name: str) -> Floats:
    if belief is None:
        raise ValueError(f"This model needs {name}=.")
    p, count = np.asarray(belief, dtype=float), len(world.candidates)
    if p.shape[-1:] != (count,) or not (p.min(initial=0) >= 0 and (abs(p @ np.ones(count) - 1) < 1e-6).all()):
        raise ValueError(f"A belief is {count} probabilities that sum to 1, one a network.")
    return p


def _choose(worth: Floats, sharpness: float) -> Floats:
    short = peak(worth) - worth
    return softmax(np.where(short > TIE, -np.inf, 0 * short) if sharpness == np.inf else -sharpness * short)


_Model = Callable[[Situation], ZapPrediction]
_MODELS: dict[str, _Model] = {}
MODEL_SETTINGS: dict[str, tuple[str, ...]] = {}
"""What can be set for each model's bots."""


def _model(*settings: str) -> Callable[[_Model], _Model]:
    """Makes a function a choice model of that name: in the library, as a bot, in exports and in reports."""

    def add(function: _Model) -> _Model:
        _MODELS[function.__name__], MODEL_SETTINGS[function.__name__] = function, settings
        return function

    return add


@_model()
def random(s: Situation) -> ZapPrediction:
    batch = np.shape(s.posterior)[:-1] if s.posterior is not None else np.asarray(s.answers).shape
    return ZapPrediction(np.full((*batch, len(s.world.zaps)), 1 / len(s.world.zaps)))


@_model("beta")
def rational_identification(s: Situation) -> ZapPrediction:
    return s.by_entropy(equation_7(s.belief, s.bits_gained))


@_model("beta", "theta")
def rational_test_1(s: Situation) -> ZapPrediction:
    return _test(s, subnetworks=False)


@_model("beta", "theta")
def rational_test_2(s: Situation) -> ZapPrediction:
    return _test(s, subnetworks=True)


@_model("tau")
def information_gain(s: Situation) -> ZapPrediction:
    return s.by_value(s.information_gain)


@_model("tau")
def probability_gain(s: Situation) -> ZapPrediction:
    return s.by_value(s.scaled(s.world.forecast.probability_gain(s.belief)))


@_model("tau")
def positive_testing(s: Situation) -> ZapPrediction:
    return s.by_value(s.positive_testing)


@_model("tau", "weight")
def mixture(s: Situation) -> ZapPrediction:
    return s.by_value(s.weight * s.information_gain + (1 - s.weight) * s.positive_testing)


@_model("beta", "forgetting")
def forgetful(s: Situation) -> ZapPrediction:
    belief = _checked(s.world, s.forgetful, "forgetful")
    return s.by_entropy(equation_7(belief, s.world.forecast.information_gain(belief)))


CHOICE_MODELS = tuple(_MODELS)
PAPER_MODELS = CHOICE_MODELS[:4]
TEST_MODELS = tuple(model for model, settings in MODEL_SETTINGS.items() if "theta" in settings)
"""Those that test the latest answer."""


def _test(s: Situation, subnetworks: bool) -> ZapPrediction:
    if s.answers is None:
        raise ValueError("The rational test models need answers=.")
    answers, world = np.asarray(s.answers), s.world
    outcomes = outcomes_of(world.mechanism.as_tested(), world.nodes, world.tests)
    distinct, numbers = numbered(answers)
    entropies = [_test_entropy(outcomes, world.nodes, str(x), subnetworks, 1 / (s.theta + 1)) for x in distinct]
    return s.by_entropy(np.array(entropies).reshape(-1, len(world.zaps))[numbers])


@lru_cache(maxsize=16384)
def _test_entropy(outcomes: Outcomes, nodes: int, answer: str, subnetworks: bool, doubt: float) -> Floats:
    """Eq. 7 for a learner who sees only who shows ZZZ, or which lights are on (section 5.3.4)."""
    looks, test_of = outcomes.who_is_on
    favoured = {network.parent_sets(nodes) for network in parse_answer(answer or "none")}
    if (empty := (0,) * nodes) in favoured:
        return np.full(test_of.shape[1], np.nan)
    rivals = {rival for sets in favoured for rival in product(*map(_subsets, sets))} if subnetworks else {empty}
    rivals -= favoured
    belief = np.repeat([(1 - doubt) / len(favoured), doubt / len(rivals)], [len(favoured), len(rivals)])
    chances = outcomes.chances(np.array([*sorted(favoured), *sorted(rivals)]))
    return equation_7(belief, TableForecast(chances @ looks, test_of).information_gain(belief))


def _subsets(members: int) -> list[int]:
    return [subset for subset in range(members + 1) if not subset & ~members]


def predict_zaps(world: World, model: str, **known: Any) -> ZapPrediction:
    """One of `CHOICE_MODELS`: its chance of making each of `world.zaps`. The keywords are those of `Situation`."""
    prediction = Situation(world, **known).predict(model)
    if np.isnan(prediction.probability).any():
        raise ValueError("The rational test models are undefined when the answer is the empty network.")
    return prediction


def expected_entropy(world: World, belief: ArrayLike) -> Floats:
    """Eq. 7: the bits of uncertainty left after one trial with each test: (..., tests)."""
    situation = Situation(world, belief)
    return equation_7(situation.belief, situation.bits_gained)


def best_zaps(world: World, belief: ArrayLike) -> Bools:
    """Which tests minimise Eq. 7, ties included."""
    gain = Situation(world, belief).bits_gained
    best: Bools = gain >= peak(gain) - TIE
    return best
