"""Each person's likelihood under every model, over the grids of its parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..slices import row_slices, slices
from ..trials import Bools, Floats, Ints
from .batch import Batch
from .model import Model, Models
from .parameters import LAPSE, Parameter, bic
from .softmax import Logs

_LEAST_LOG = -80
"""Single precision holds no smaller chance."""
_RESPONSES_AT_ONCE, _NUMBERS_AT_ONCE = 64, 100_000
_FLAT = 1e-3
"""Log likelihoods this close fit alike."""
_ROUNDING = 1e-6
"""As a share of a log likelihood. Of settings that differ by less, the first in the grids counts as the best."""


class PersonFits(NamedTuple):
    """One model's fit. Each array has a row for each person, and likelihoods are natural logs."""

    responses: Floats
    """How many of their responses the model applies to."""
    defined: Floats
    """How many of those it has a view on. It guesses at the others."""
    best: Floats
    """The highest likelihood."""
    values: Floats
    """The model's `own_parameters` that give it, or NaN for one whose values all fit alike."""
    cells: Logs
    """The likelihood at each setting of the parameters that have a population prior, averaged over the others."""
    marginals: Floats
    """The likelihood at each value of each of those others, one grid after another, averaged over all the rest."""
    failures: Floats
    """On how many of their responses a plugin's model failed. Those are not among `responses`."""

    def covers(self, responses: Floats) -> Bools:
        """Whether the model applies to all of each person's responses."""
        covered: Bools = self.responses == responses
        return covered

    def bic(self, model: Model) -> Floats:
        return bic(self.best, _free_parameters(model), self.responses)


class OwnFit(NamedTuple):
    """One model's best fit to each of the `people` for whom it applies to every response, and has a view on some."""

    people: Ints
    best: Floats
    values: Floats
    bic: Floats


def _free_parameters(model: Model) -> int:
    return sum(len(parameter.grid) > 1 for parameter in model.own_parameters)


class Fitter(ABC):
    """Collects the responses of some people, in any number of batches. `people` counts from 0.

    Much work is spared if less than `everything` is wanted. A `verdict` needs neither `predictions` nor the models
    that are variants of others. `own_fits` need no predictions either, and only the lapse rates of an own fit.
    """

    models: Models

    def __init__(self, people: int, wanted: Literal["everything", "verdict", "own_fits"] = "everything") -> None:
        self.responses, self._wanted = np.zeros(people), wanted
        if wanted == "verdict":
            self.models = Models({name: self.models[name] for name in self.models.rivals})
        # People come last, because numpy is slow to reduce along a short last axis.
        self._grids = {
            name: np.zeros((*(len(self._grid_of(p)) for p in model.parameters), people), np.float32)
            for name, model in self.models.items()
        }
        self._counts = {name: np.zeros((2, people)) for name in self.models}
        self._failures = {name: np.zeros(people) for name in self.models}

    def _grid_of(self, parameter: Parameter) -> tuple[float, ...]:
        is_narrowed = self._wanted == "own_fits" and parameter.name == LAPSE.name
        return (parameter.own_grid or parameter.grid) if is_narrowed else parameter.grid

    def _add(self, model: Model, parts: Sequence[Part], logs: Logs, options: int) -> None:
        """`logs` has each response's log chance among so many options, before any lapse.

        Its other axes are the parameters, and have the length 1 for any that makes no difference.
        """
        lapses = np.array(self._grid_of(model.lapse) if model.lapse else [0], np.float32)
        first, stop, flat = parts[0].people.start, parts[-1].people.stop, logs.reshape(len(logs), -1)
        totals = np.zeros((len(lapses), stop - first, flat.shape[1]), np.float32)
        for rows, people, whose in parts:
            own = totals[:, people.start - first : people.stop - first]
            for cells in row_slices(flat.shape[1], len(whose) * len(lapses), _NUMBERS_AT_ONCE):
                own[..., cells] += whose.T @ _logs_with_lapses(flat[rows, cells], lapses, options)
        by_parameter = totals.transpose(2, 0, 1).reshape(*logs.shape[1:], *([len(lapses)] if model.lapse else []), -1)
        self._grids[model.name][..., first:stop] += by_parameter

    def _count(self, model: Model, person: Ints, defined: Bools) -> None:
        self._counts[model.name] += [np.bincount(person, x, len(self.responses)) for x in (None, defined)]

    def _count_failure(self, model: Model, person: Ints) -> None:
        self._failures[model.name] += np.bincount(person, minlength=len(self.responses))

    def _applying(self, blocks: Batch, person: Ints) -> list[Model]:
        self.responses += np.bincount(person, minlength=len(self.responses))
        return [model for model in self.models.values() if model.applies(blocks.world, blocks.schedule.design)]

    @abstractmethod
    def _cells_to_predict_from(self, logs: Logs) -> Ints:
        """One for each person, from their log likelihoods: (people, cells)."""

    def _settings(self) -> dict[str, tuple[Ints, Floats]]:
        """By model, each person's setting of all parameters but the lapse rate, as one index, and that rate."""
        found = {}
        for name, model in self.models.items():
            if self._counts[name].any():
                logs, lapses = self._grids[name], np.array(model.lapse.grid if model.lapse else [0.0])
                cells = self._cells_to_predict_from(logs.reshape(-1, len(self.responses)).T)
                found[name] = cells // len(lapses), lapses[cells % len(lapses)]
        return found

    def fits(self) -> dict[str, PersonFits]:
        """Of the models that apply to any of the responses, or that failed on any."""
        tried = [name for name in self.models if self._counts[name].any() or self._failures[name].any()]
        return {name: self._summary(self.models[name]) for name in tried}

    def own_fits(self) -> dict[str, OwnFit]:
        found = {}
        for name, (responses, defined) in self._counts.items():
            if len(people := np.flatnonzero((responses == self.responses) & (defined > 0))):
                best, values = (each[people] for each in self._best(self.models[name]))
                free = _free_parameters(self.models[name])
                found[name] = OwnFit(people, best, values, bic(best, free, responses[people]))
        return found

    def _best(self, model: Model) -> tuple[Floats, Floats]:
        """As `PersonFits.best` and `PersonFits.values`."""
        own = self._grids[model.name]
        for axis, parameter in enumerate(model.parameters):
            if parameter.own_grid not in ((), grid := self._grid_of(parameter)):
                own = own.compress([value in parameter.own_grid for value in grid], axis)
        flat, axes = own.reshape(-1, len(self.responses)), set(range(len(model.parameters)))
        highest = flat.max(0)
        best = (flat >= highest - _ROUNDING * (10 + abs(highest))).argmax(0)
        values = np.empty((len(best), len(model.own_parameters)))
        for axis, parameter in enumerate(model.own_parameters):
            is_flat = highest - own.max(tuple(axes - {axis})).min(0) < _FLAT
            value = np.array(parameter.own_grid or parameter.grid)[np.unravel_index(best, own.shape[:-1])[axis]]
            values[:, axis] = np.where(is_flat & (len(parameter.grid) > 1), np.nan, value)
        return highest.astype(float), values

    def _summary(self, model: Model) -> PersonFits:
        grid, axes = self._grids[model.name], set(range(len(model.parameters)))
        best, values = self._best(model)
        averaged = tuple(axis for axis, parameter in enumerate(model.parameters) if not parameter.population_prior)
        cells = _log_mean(grid, averaged).reshape(-1, len(best))
        marginals = [_log_mean(grid, tuple(axes - {axis})).T for axis in averaged]
        responses, defined = self._counts[model.name]
        return PersonFits(
            responses,
            defined,
            best,
            values,
            cells.T,
            np.hstack([values[:, :0], *marginals]),
            self._failures[model.name],
        )

    @abstractmethod
    def add(self, blocks: Batch) -> None:
        """Blocks with no response of this kind are passed over."""

    @abstractmethod
    def predictions(self) -> Iterator[dict[str, Floats]]:
        """For each batch that was added, what each model that applies predicts for each person."""


class Part(NamedTuple):
    """Some responses, the people who gave them, and what each response counts for each of those people."""

    rows: slice
    people: slice
    whose: NDArray[np.float32]


def parts_of(person: Ints, weights: Floats) -> list[Part]:
    """`person` rises. A part is short, since summing by person takes its rows times its people."""
    parts = []
    for rows in slices(len(person), _RESPONSES_AT_ONCE):
        first, last = person[rows][[0, -1]]
        whose = (person[rows, None] == np.arange(first, last + 1)) * weights[rows, None].astype(np.float32)
        parts.append(Part(rows, slice(first, last + 1), whose))
    return parts


def _logs_with_lapses(logs: Logs, lapses: NDArray[np.float32], options: int) -> Logs:
    """From (rows, cells) to (lapses, rows, cells)."""
    logs = logs.astype(np.float32, copy=False).clip(_LEAST_LOG, np.inf)
    if not lapses.any():
        return logs[None]
    chances = np.multiply.outer(1 - lapses, np.exp(logs, out=logs))
    chances += (lapses / options)[:, None, None]
    return np.log(chances, out=chances)


def _log_mean(logs: Logs, axes: tuple[int, ...]) -> Logs:
    """Of the likelihoods along some axes."""
    if all(logs.shape[axis] == 1 for axis in axes):
        return logs.squeeze(axes)
    peaks = logs.max(axes, keepdims=True)
    shares = logs - peaks
    np.exp(shares.clip(_LEAST_LOG, 0, out=shares), out=shares)
    return np.asarray(np.log(shares.mean(axes)) + peaks.squeeze(axes))
