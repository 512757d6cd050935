"""Makes a model of a plain function from a plugin, and checks all that the function gives.

Whatever goes wrong in such a function becomes `ModelFailed`, so that fits and tables can go on without that model.
"""

import inspect
import logging
import traceback
from annotationlib import Format
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from ..inference.schedule import Schedule
from ..inference.world import World
from ..trials import Floats, Ints
from . import answers, choice
from .drawings import Drawings
from .model import Model, ModelFailed
from .parameters import POSSIBLE_LAPSE, Parameter

MOST_SETTINGS = 1000
"""A fit calls the function once for each combination of the values in its parameters' grids."""

ModelFunction = Callable[..., ArrayLike]

_logged: set[ModelFunction] = set()
"""A model that fails does so for every batch, and the log needs its error only once."""


def choice_model(function: ModelFunction, parameters: Sequence[Parameter], title: str, family: str) -> Model:
    """`function(situation, **parameters)` gives each test's value. The softmax's tau and the lapse rate are added."""
    _check_declaration(function, parameters, taken=(choice.TAU, choice.BETA, POSSIBLE_LAPSE))

    def worth(situation: choice.Situation, **values: float) -> Floats:
        shape = choice.random(situation).shape
        with _blaming(function):
            given = _shaped(function(situation, **values), shape, "test")
            if np.isinf(given).any():
                raise ValueError("a test's value must be finite, or NaN where the model has no view")
        return np.where(np.isnan(given).any(-1, keepdims=True), np.nan, given)

    return Model.named(function.__name__, worth, (choice.TAU, *parameters, POSSIBLE_LAPSE), title, family)


def answer_model(
    function: ModelFunction,
    parameters: Sequence[Parameter],
    title: str,
    family: str,
    applies: Callable[[World, Schedule], bool],
    needs: str,
) -> Model:
    """`function(drawings, **parameters)` gives weights in proportion to each network's chance of being answered."""
    _check_declaration(function, parameters, taken=(answers.LAPSE,))
    names = [parameter.name for parameter in parameters]

    def chances(drawings: Drawings, values: Sequence[float]) -> Floats:
        shape = len(drawings), len(drawings.world.candidates)
        with _blaming(function):
            weights = _shaped(function(drawings, **dict(zip(names, values, strict=True))), shape, "network")
            if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any(1).all()):
                raise ValueError("the networks' weights must be finite, not negative, and not all 0")
        return np.asarray(weights / weights.sum(1, keepdims=True))

    def logs(drawings: Drawings, at: Ints, *grids: Sequence[float]) -> Floats:
        found = [np.take_along_axis(chances(drawings, values), at, 1) for values in product(*grids)]
        return answers.log_chances(np.stack(found, -1).reshape(*at.shape, *map(len, grids)))

    def applies_safely(world: World, schedule: Schedule) -> bool:
        try:
            with _blaming(function):
                return bool(applies(world, schedule))
        except ModelFailed:
            return False

    declared = (*parameters, answers.LAPSE)
    return Model.named(function.__name__, logs, declared, title, family, applies=applies_safely, needs=needs)


def _check_declaration(function: ModelFunction, parameters: Sequence[Parameter], taken: Sequence[Parameter]) -> None:
    name, names = function.__name__, [parameter.name for parameter in parameters]
    if not name.isidentifier():
        raise ValueError("A model takes the name of its function, so define the function with def.")
    for parameter in parameters:
        if names.count(parameter.name) > 1 or parameter.name in [other.name for other in taken]:
            raise ValueError(f"The name {parameter.name} is taken. Give that parameter of {name} another.")
        if not len(parameter.grid):
            raise ValueError(f"The parameter {parameter.name} of {name} needs a grid of values for fits to try.")
        for value in (parameter.default, *parameter.grid):
            parameter.checked(value)
    if prod(len(parameter.grid) for parameter in parameters) > MOST_SETTINGS:
        raise ValueError(f"The grids of {name} can have at most {MOST_SETTINGS:,} combinations of values.")
    try:
        # An annotation may name a type that the lab's file imports only for a type checker.
        inspect.signature(function, annotation_format=Format.STRING).bind(None, **dict.fromkeys(names))
    except TypeError as error:
        raise ValueError(f"{name} must take what is known, and then each of its parameters by name: {error}.") from None


def _shaped(given: ArrayLike, shape: tuple[int, ...], option: str) -> Floats:
    if np.shape(given) not in (shape, shape[-1:]):
        raise ValueError(
            f"it must give a number for each {option}, in the shape {shape} or {shape[-1:]}, and not {np.shape(given)}"
        )
    return np.broadcast_to(np.asarray(given, dtype=float), shape)


@contextmanager
def _blaming(function: ModelFunction) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == function.__name__]
        where = f" at line {own[-1].lineno} of {own[-1].filename}" if own else ""
        message = f"The model {function.__name__} failed{where}. {type(error).__name__}: {error}"
        if function not in _logged:
            _logged.add(function)
            logging.getLogger(__name__).warning("%s", message)
        raise ModelFailed(message) from error
