"""What every model declares."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..inference.schedule import Schedule
from ..inference.world import World
from ..trials import Floats
from .parameters import LAPSE, POSSIBLE_LAPSE, Parameter


class ModelFailed(ValueError):
    """The function of a plugin's model raised an error, or gave something that cannot be used."""


@dataclass(frozen=True)
class Model:
    name: str
    function: Callable[..., Floats]
    parameters: tuple[Parameter, ...]
    title: str
    family: str
    """The title of the theory that it is a version of. A verdict can name a family without naming its member."""
    blends: tuple[str, ...] = ()
    """The models that it mixes within each person. People who differ between those can look the same."""
    variant_of: str | None = None
    """If set, it is tested against that model alone, and takes no part in the verdict."""
    applies: Callable[[World, Schedule], bool] = lambda world, schedule: True
    needs: str = ""
    """What `applies` asks of a design, in words."""

    @staticmethod
    def named(
        name: str,
        function: Callable[..., Floats],
        parameters: tuple[Parameter, ...],
        title: str,
        family: str,
        **more: Any,
    ) -> Model:
        """An empty title follows from the name, and an empty family from the title."""
        shown = title or name.replace("_", " ").capitalize()
        return Model(name, function, parameters, shown, family or shown, **more)

    @property
    def is_guessing(self) -> bool:
        return not self.parameters

    @cached_property
    def lapse(self) -> Parameter | None:
        """A model that is fitted with lapses declares them last. Its own function never sees them."""
        return next((parameter for parameter in self.parameters[-1:] if parameter.name == LAPSE.name), None)

    @cached_property
    def without_lapse(self) -> tuple[Parameter, ...]:
        return self.parameters[:-1] if self.lapse else self.parameters

    @property
    def own_parameters(self) -> tuple[Parameter, ...]:
        """Those of one person's own fit."""
        return self.without_lapse if self.lapse is POSSIBLE_LAPSE else self.parameters

    @cached_property
    def defaults(self) -> dict[str, float]:
        return {parameter.name: parameter.default for parameter in self.parameters}


class Models(dict[str, Model]):
    """The models of one kind of response, by name. Plugins add to them, so keep no copy of them from import time."""

    @property
    def rivals(self) -> tuple[str, ...]:
        """The names of those that compete in a verdict."""
        return tuple(name for name, model in self.items() if not model.variant_of)

    def add[Function: Callable[..., Floats]](
        self, *parameters: Parameter, title: str = "", family: str = "", **more: Any
    ) -> Callable[[Function], Function]:
        """Makes a function a model of its name: a bot, rows in exports, and a fitted rival in reports and plans."""

        def register(function: Function) -> Function:
            self[function.__name__] = Model.named(function.__name__, function, parameters, title, family, **more)
            return function

        return register
