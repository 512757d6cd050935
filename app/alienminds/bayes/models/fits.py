"""Each person's likelihood under every model, over the grids of its parameters."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics import softmax
from ..slices import row_slices, slices
from ..trials import Bools, Floats, Ints
from .answers import ANSWER
from .batch import Batch
from .choice import CHOICE, sharpness, worth_of
from .drawings import Drawings
from .model import Model, ModelFailed, Models
from .parameters import LAPSE, Parameter, with_lapses
from .priors import fit_prior
from .softmax import Logs, log_softmax

_LEAST_LOG = -80
"""Single precision holds no smaller chance."""
_RESPONSES_AT_ONCE, _NUMBERS_AT_ONCE = 64, 100_000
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
            self._add(model, parts, logs.reshape(len(logs), *_shape(model)), len(worth))
            self._count(model, person, defined)
        if self._wanted == "everything":
            self._batches.append((person, worths))

    def _cells_to_predict_from(self, logs: Logs) -> Ints:
        """From the posterior, at evenly spread quantiles. A few choices would put the best cell far too sharp."""
        posterior = softmax(logs + np.log(fit_prior(logs, rounds=_ROUNDS_FOR_PREDICTIONS).weights))
        quantiles = (np.arange(len(logs)) * _GOLDEN_RATIO + 0.5) % 1
        return np.asarray((posterior.cumsum(1)[:, :-1] < quantiles[:, None]).sum(1))

    def predictions(self) -> Iterator[dict[str, Floats]]:
        settings = self._settings()
        for person, worths in self._batches:
            found = {}
            for name, worth in worths.items():
                cell, lapse = (each[person] for each in settings[name])
                scale, setting = np.divmod(cell, worth.shape[1])
                sharpnesses = np.array(_sharpnesses(self.models[name]))[scale, None]
                chances = softmax(worth[:, setting, np.arange(len(person))].T * sharpnesses)
                found[name] = with_lapses(chances, lapse[:, None], len(worth))
            yield found


def _shape(model: Model) -> list[int]:
    """Of the grid of its parameters, but for the lapse rate."""
    return [len(parameter.grid) for parameter in model.without_lapse]


def _sharpnesses(model: Model) -> list[float]:
    return [sharpness(scale, value) for scale in model.parameters[:1] for value in scale.grid] or [0]


class _Answers(NamedTuple):
    """Some of a batch's answers. `rows` are their positions among all of its answers."""

    rows: Ints
    drawings: Drawings
    at: Ints
    """The networks that the models are asked about: any probes, and then those that were answered."""
    answered: tuple[Ints, Ints]
    """The row and column in `at` of each network that was answered."""
    parts: list["_Part"]

    @staticmethod
    def of(drawings: Drawings, rows: Ints, person: Ints, probes: Ints) -> "_Answers":
        """An answer of m networks counts 1/m for each."""
        marks = np.stack(drawings.given[drawings.first :], 1).reshape(len(drawings), -1)
        sizes = marks.sum(1)
        at = np.hstack([probes[rows], np.argsort(~marks, stable=True)[:, : sizes.max()]])
        row, column = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
        return _Answers(rows, drawings, at, (row, probes.shape[1] + column), _parts(person[rows[row]], 1 / sizes[row]))


def _answers_of(drawings: Drawings, person: Ints, probes: Ints) -> list[_Answers]:
    """First answers that follow no candidate are fitted apart, since fewer parameters make a difference to them."""
    rows = np.arange(len(drawings)).reshape(-1, len(drawings.seen))
    groups = [(drawings, rows)]
    if len(drawings.seen) > 1 and not drawings.previous[0].any():
        first = replace(drawings, seen=drawings.seen[:1], given=drawings.given[:1])
        groups = [(first, rows[:, 0]), (replace(drawings, first=1), rows[:, 1:])]
    return [_Answers.of(some, own.ravel(), person, probes) for some, own in groups]


class AnswerFitter(Fitter):
    """Its predictions are the chances of answering each of two networks, the `probes`: (answers, 2)."""

    models = ANSWER

    @cached_property
    def _batches(self) -> list[tuple[Ints, int, dict[str, list[tuple[Ints, Logs]]]]]:
        return []

    def add(self, blocks: Batch) -> None:
        if not blocks.has_answers_to_fit:
            return
        person, networks, probed = blocks.person.repeat(blocks.answers.shape[1]), len(blocks.world.candidates), {}
        probes = blocks.probes if self._wanted == "everything" else np.empty((len(person), 0), np.intp)
        groups = _answers_of(blocks.drawings, person, probes)
        for model in self._applying(blocks, person):
            grids = [parameter.grid for parameter in model.without_lapse]
            try:
                found = [(answers, model.function(answers.drawings, answers.at, *grids)) for answers in groups]
            except ModelFailed:
                self._count_failure(model, person)
                continue
            for answers, logs in found:
                self._add(model, answers.parts, logs[answers.answered], networks)
            self._count(model, person, np.ones(len(person), bool))
            probed[model.name] = [(answers.rows, logs[:, : probes.shape[1]]) for answers, logs in found]
        if self._wanted == "everything":
            self._batches.append((person, networks, probed))

    def _cells_to_predict_from(self, logs: Logs) -> Ints:
        return np.asarray(logs.argmax(1))

    def predictions(self) -> Iterator[dict[str, Floats]]:
        settings = self._settings()
        for person, networks, probed in self._batches:
            found = {}
            for name, groups in probed.items():
                cell, lapse = (each[person] for each in settings[name])
                shape, chances = _shape(self.models[name]), np.empty((len(person), 2))
                for rows, logs in groups:
                    setting = np.unravel_index(cell[rows], shape) if shape else ()
                    whole = np.broadcast_to(logs, (*logs.shape[:2], *shape))
                    chances[rows] = np.exp(whole[np.arange(len(rows)), :, *setting])
                found[name] = with_lapses(chances, lapse[:, None], networks)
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
