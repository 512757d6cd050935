"""The fits of the models of choosing a test, and of the models of answers."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..numerics import softmax
from ..slices import row_slices
from ..trials import Floats, Ints
from .answers import ANSWER
from .batch import Batch
from .choice import CHOICE, sharpness, worth_of
from .drawings import Drawings
from .fitter import Fitter, Part, parts_of
from .model import Model, ModelFailed
from .parameters import with_lapses
from .priors import fit_prior
from .softmax import Logs, log_softmax

_ROUNDS_FOR_PREDICTIONS, _GOLDEN_RATIO = 50, 0.618034


class ChoiceFitter(Fitter):
    """Its predictions are the chance of each test: (choices, tests)."""

    models = CHOICE

    @cached_property
    def _batches(self) -> list[tuple[Ints, dict[str, NDArray[np.float32]]]]:
        return []

    def add(self, blocks: Batch) -> None:
        if not blocks.chosen.size:
            return
        chosen, person = blocks.chosen.ravel(), blocks.person.repeat(blocks.chosen.shape[1])
        parts = parts_of(person, np.ones(len(person)))
        worths: dict[str, NDArray[Any]] = {}
        for model in self._applying(blocks, person):
            others = model.without_lapse[1:]
            settings = [dict(zip((p.name for p in others), x, strict=True)) for x in product(*(p.grid for p in others))]
            try:
                worth = np.array([worth_of(model, blocks.situation, x).reshape(len(chosen), -1) for x in settings])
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
                cells, lapses = settings[name]
                scale, setting = np.divmod(cells[person], worth.shape[1])
                sharpnesses = np.array(_sharpnesses(self.models[name]))[scale, None]
                chances = softmax(worth[:, setting, np.arange(len(person))].T * sharpnesses)
                found[name] = with_lapses(chances, lapses[person, None], len(worth))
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
    parts: list[Part]

    @staticmethod
    def of(drawings: Drawings, rows: Ints, person: Ints, probes: Ints) -> _Answers:
        """An answer of m networks counts 1/m for each."""
        marks = np.stack(drawings.given[drawings.first :], 1).reshape(len(drawings), -1)
        sizes = marks.sum(1)
        at = np.hstack([probes[rows], np.argsort(~marks, stable=True)[:, : sizes.max()]])
        row, column = np.nonzero(np.arange(sizes.max()) < sizes[:, None])
        return _Answers(
            rows, drawings, at, (row, probes.shape[1] + column), parts_of(person[rows[row]], 1 / sizes[row])
        )


def _answers_of(drawings: Drawings, person: Ints, probes: Ints) -> list[_Answers]:
    """First answers that follow no candidate are fitted apart, since fewer parameters matter to them."""
    rows = np.arange(len(drawings)).reshape(-1, len(drawings.seen))
    groups: list[tuple[Drawings, Ints]] = [(drawings, rows)]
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
                cells, lapses = settings[name]
                shape, chances = _shape(self.models[name]), np.empty((len(person), 2))
                for rows, logs in groups:
                    setting = np.unravel_index(cells[person[rows]], shape) if shape else ()
                    whole = np.broadcast_to(logs, (*logs.shape[:2], *shape))
                    chances[rows] = np.exp(np.moveaxis(whole, 1, -1)[np.arange(len(rows)), *setting])
                found[name] = with_lapses(chances, lapses[person, None], networks)
            yield found
