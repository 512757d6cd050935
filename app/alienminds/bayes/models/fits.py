"""Each person's likelihood under every model, over the grids of its parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics import softmax
from ..slices import row_slices, slices
from ..trials import Bools, Floats, Ints
from .answers import ANSWER
from .batch import Batch
from .choice import CHOICE, sharpness, worth_of
from .model import Model, ModelFailed, Models
from .parameters import LAPSE, Parameter
from .priors import fit_prior
from .softmax import Logs, log_softmax

_LEAST_LOG = -80
"""Single precision holds no smaller chance."""
_RESPONSES_AT_ONCE, _NUMBERS_AT_ONCE = 128, 100_000
_ROUNDS_FOR_PREDICTIONS, _GOLDEN_RATIO = 50, 0.618034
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
        return _bic(model, self.responses, self.best)


class OwnFit(NamedTuple):
    """One model's best fit to each of the `people` for whom it applies to every response, and has a view on some."""

    people: Ints
    best: Floats
    values: Floats
    bic: Floats


def _bic(model: Model, responses: Floats, best: Floats) -> Floats:
    free = sum(len(parameter.grid) > 1 for parameter in model.own_parameters)
    return np.asarray(free * np.log(responses.clip(1)) - 2 * best)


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

    def _add(self, model: Model, parts: Sequence["_Part"], logs: Logs, options: int) -> None:
        """`logs` has each response's log chance before any lapse, among so many options."""
        lapses = np.array(self._grid_of(model.lapse) if model.lapse else [0], np.float32)
        grid = self._grids[model.name].reshape(-1, len(lapses), len(self.responses))
        for rows, people, whose in parts:
            own = logs[rows].reshape(len(whose), -1)
            for cells in row_slices(own.shape[1], len(own) * len(lapses), _NUMBERS_AT_ONCE):
                grid[cells, :, people] += (whose.T @ _with_lapses(own[:, cells], lapses, options)).transpose(2, 0, 1)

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

    def _settings(self, model: Model) -> tuple[Ints, Floats]:
        """Each person's setting of all parameters but the lapse rate, as one index, and that rate."""
        grid, lapses = self._grids[model.name], np.array(model.lapse.grid if model.lapse else [0.0])
        settings, lapse = np.divmod(self._cells_to_predict_from(grid.reshape(-1, len(self.responses)).T), len(lapses))
        return settings, lapses[lapse]

    def fits(self) -> dict[str, PersonFits]:
        """Of the models that apply to any of the responses, or that failed on any."""
        tried = [name for name in self.models if self._counts[name].any() or self._failures[name].any()]
        return {name: self._summary(self.models[name]) for name in tried}

    def own_fits(self) -> dict[str, OwnFit]:
        found = {}
        for name, (responses, defined) in self._counts.items():
            if len(people := np.flatnonzero((responses == self.responses) & (defined > 0))):
                best, values = (each[people] for each in self._best(self.models[name]))
                found[name] = OwnFit(people, best, values, _bic(self.models[name], responses[people], best))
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


class ChoiceFitter(Fitter):
    """Its predictions are the chance of each test: (choices, tests)."""

    models = CHOICE

    @cached_property
    def _batches(self) -> list[tuple[Ints, dict[str, NDArray[np.float32]]]]:
        return []

    def add(self, blocks: Batch) -> None:
        if not blocks.chosen.size:
            return
        situation, chosen, person = (
            blocks.situation,
            blocks.chosen.ravel(),
            blocks.person.repeat(blocks.chosen.shape[1]),
        )
        worths, parts = {}, _parts(person, np.ones(len(person)))
        for model in self._applying(blocks, person):
            others = model.without_lapse[1:]
            settings = [dict(zip((p.name for p in others), x, strict=True)) for x in product(*(p.grid for p in others))]
            try:
                worth = np.array([worth_of(model, situation, values).reshape(len(chosen), -1) for values in settings])
            except ModelFailed:
                self._count_failure(model, person)
                continue
            defined = ~np.isnan(worth[0, :, 0])
            worth = np.ascontiguousarray(
                np.nan_to_num(worth - worth[..., :1], copy=False).transpose(2, 0, 1), np.float32
            )
            worths[model.name] = worth
            logs = np.concatenate(
                [
                    log_softmax(worth[..., rows].copy(), chosen[rows, None], _sharpnesses(model))
                    for rows in row_slices(len(chosen), worth[..., 0].size)
                ]
            )
            self._add(model, parts, logs, len(worth))
            self._count(model, person, defined)
        if self._wanted == "everything":
            self._batches.append((person, worths))

    def _cells_to_predict_from(self, logs: Logs) -> Ints:
        """From the posterior, at evenly spread quantiles. A few choices would put the best cell far too sharp."""
        posterior = softmax(logs + np.log(fit_prior(logs, rounds=_ROUNDS_FOR_PREDICTIONS).weights))
        quantiles = (np.arange(len(logs)) * _GOLDEN_RATIO + 0.5) % 1
        return np.asarray((posterior.cumsum(1)[:, :-1] < quantiles[:, None]).sum(1))

    def predictions(self) -> Iterator[dict[str, Floats]]:
        best = {name: self._settings(model) for name, model in self.models.items() if self._counts[name].any()}
        for person, worths in self._batches:
            found = {}
            for name, worth in worths.items():
                settings, lapses = best[name][0][person], best[name][1][person]
                scale, setting = np.divmod(settings, worth.shape[1])
                own = (
                    worth[:, setting, np.arange(len(person))].T * np.array(_sharpnesses(self.models[name]))[scale, None]
                )
                found[name] = (1 - lapses[:, None]) * softmax(own) + lapses[:, None] / len(worth)
            yield found


def _sharpnesses(model: Model) -> list[float]:
    return [sharpness(scale, value) for scale in model.parameters[:1] for value in scale.grid] or [0]


class AnswerFitter(Fitter):
    """Its predictions are the chances of answering each of two networks, the `probes`: (answers, 2)."""

    models = ANSWER

    @cached_property
    def _batches(self) -> list[tuple[Ints, int, dict[str, Logs]]]:
        return []

    def add(self, blocks: Batch) -> None:
        """An answer of m networks counts 1/m for each."""
        if not blocks.has_answers_to_fit:
            return
        drawings, person = blocks.drawings, blocks.person.repeat(blocks.answers.shape[1])
        probes = blocks.probes if self._wanted == "everything" else np.empty((len(person), 0), np.intp)
        marks = np.stack(drawings.given, 1).reshape(len(drawings), -1)
        networks, sizes, probed = marks.shape[1], marks.sum(1), {}
        answered = np.argsort(~marks, stable=True)[:, : sizes.max()]
        row, column = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
        parts = _parts(person[row], 1 / sizes[row])
        for model in self._applying(blocks, person):
            grids = [parameter.grid for parameter in model.without_lapse]
            try:
                logs = model.function(drawings, np.hstack([probes, answered]), *grids)
            except ModelFailed:
                self._count_failure(model, person)
                continue
            probed[model.name] = logs[:, : probes.shape[1]].reshape(*probes.shape, prod(logs.shape[2:])).copy()
            self._add(model, parts, logs[row, probes.shape[1] + column], networks)
            self._count(model, person, np.ones(len(person), bool))
        self._batches.append((person, networks, probed))

    def _cells_to_predict_from(self, logs: Logs) -> Ints:
        return np.asarray(logs.argmax(1))

    def predictions(self) -> Iterator[dict[str, Floats]]:
        best = {name: self._settings(model) for name, model in self.models.items() if self._counts[name].any()}
        for person, networks, probed in self._batches:
            found = {}
            for name, logs in probed.items():
                settings, lapses = best[name][0][person], best[name][1][person]
                chances = np.exp(np.take_along_axis(logs, settings[:, None, None], 2)[..., 0])
                found[name] = (1 - lapses[:, None]) * chances + lapses[:, None] / networks
            yield found


class _Part(NamedTuple):
    """Some responses, the people who gave them, and what each response counts for each of those people."""

    rows: slice
    people: slice
    whose: NDArray[np.float32]


def _parts(person: Ints, weights: Floats) -> list[_Part]:
    """`person` rises. A part is short, since summing by person takes its rows times its people."""
    parts = []
    for rows in slices(len(person), _RESPONSES_AT_ONCE):
        first, last = person[rows][[0, -1]]
        whose = (person[rows, None] == np.arange(first, last + 1)) * weights[rows, None].astype(np.float32)
        parts.append(_Part(rows, slice(first, last + 1), whose))
    return parts


def _with_lapses(logs: Logs, lapses: NDArray[np.float32], options: int) -> Logs:
    """From (rows, cells) to (lapses, rows, cells)."""
    logs = np.maximum(logs, _LEAST_LOG, dtype=np.float32)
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
    np.exp(np.maximum(shares, _LEAST_LOG, out=shares), out=shares)
    return np.asarray(np.log(shares.mean(axes)) + peaks.squeeze(axes))
