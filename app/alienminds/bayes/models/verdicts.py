"""Fitting models to a population, and deciding what the data say about them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..numerics import softmax
from ..resampling import FEWEST_PEOPLE
from ..statistics import LEVEL, critical_t
from ..trials import Bools, Floats, Ints
from .fitter import PersonFits
from .model import Model
from .parameters import POSSIBLE_LAPSE
from .priors import Prior, fit_prior, pool

DECISIVE_RATIO = 20
BLEND_RATIO = 3
STRICT_LEVEL = 0.01
CLEAR = 0.8
"""Someone is sorted into a strategy if they follow it with at least this probability."""
_EVEN_WITHIN = 0.001
_LIKE_GUESSING = 0.5
"""A setting counts as guessing if it changes people's log likelihoods by less than this, as a root mean square."""


class Rival(NamedTuple):
    """What a verdict needs to know of a model. The fields are those of `Model`."""

    name: str
    title: str
    family: str
    is_guessing: bool = False
    blends: tuple[str, ...] = ()

    @staticmethod
    def of(model: Model) -> Rival:
        return Rival(model.name, model.title, model.family, model.is_guessing, model.blends)


def grid_median(grid: Sequence[float], weights: Floats) -> float:
    """Where people split evenly, it is the grid's value midway between the halves. Rounding would pick either half."""
    lower, upper = np.searchsorted(weights.cumsum() / weights.sum(), [0.5 - _EVEN_WITHIN, 0.5 + _EVEN_WITHIN])
    return grid[int(lower + upper) // 2]


def population_values(model: Model, fits: PersonFits, prior: Prior) -> dict[str, float]:
    """The median of each parameter over the population. NaN where all of its values fit everyone alike."""
    weights = np.zeros(fits.cells.shape[1])
    weights[:: len(weights) // len(prior.weights)] = prior.weights  # A prior without lapses has only some of the cells.
    joint = weights.reshape([len(p.grid) for p in model.parameters if p.population_prior])
    found, axis, start = {}, 0, 0
    for parameter in model.parameters:
        if parameter.population_prior:
            weights, axis = np.moveaxis(joint, axis, 0).reshape(len(parameter.grid), -1).sum(1), axis + 1
        else:
            weights = fit_prior(fits.marginals[:, start : start + len(parameter.grid)]).weights
            start += len(parameter.grid)
        found[parameter.name] = grid_median(parameter.grid, weights)
    return found | {
        p.name: np.nan for p, own in zip(model.own_parameters, fits.values.T, strict=True) if np.isnan(own).all()
    }


def compare(models: Sequence[Model], fits: Mapping[str, PersonFits]) -> Comparison:
    """Possible lapses are left out, unless they make the best fit decisively better.

    Without them, people who lapse seem to differ, or to follow a rival. With them, a study has less power.
    """
    rivals = list(map(Rival.of, models))
    simple = Comparison(rivals, {x.name: without_possible_lapses(x, fits[x.name].cells) for x in models})
    aim = simple.scores.sum(0).max() + np.log(DECISIVE_RATIO)
    if any(fit_prior(fits[x.name].cells, aim=aim).scores.sum() >= aim for x in models if x.lapse is POSSIBLE_LAPSE):
        return Comparison(rivals, {x.name: fits[x.name].cells for x in models}, with_lapses=True)
    return simple


def without_possible_lapses(model: Model, cells: Floats) -> Floats:
    return cells[:, :: len(POSSIBLE_LAPSE.grid)] if model.lapse is POSSIBLE_LAPSE else cells


class Leads(NamedTuple):
    """For each study, the lead of one column of scores over each column, summed over people: (studies, columns)."""

    total: Floats
    error: Floats
    people: Floats

    @staticmethod
    def of_best(scores: Floats, counts: Floats, rivals: int) -> tuple[Ints, Leads]:
        """The best among the first so many columns, and its leads. `counts` is how often each study holds each row."""
        # Most studies have the leader of all the rows, so one pass over the counts serves them.
        usual = scores[:, :rivals].sum(0).argmax()
        behind = scores - scores[:, [usual]]
        sums = counts @ np.column_stack([behind, behind**2, np.ones(len(scores))])
        (totals, squares), people = np.hsplit(sums[:, :-1], 2), sums[:, -1:]
        best = totals[:, :rivals].argmax(1)
        for leader in {*best.tolist()} - {usual}:
            squares[best == leader] = counts[best == leader] @ (scores[:, [leader]] - scores) ** 2
        total = np.take_along_axis(totals, best[:, None], 1) - totals
        return best, Leads(
            total, np.sqrt((squares - total**2 / people).clip(0) * people / (people - 1).clip(1)), people
        )

    def signs(self, level: float = LEVEL) -> Floats:
        """1 where the leader beats a column, -1 where it is beaten, and otherwise 0.

        To beat another, a column must be `DECISIVE_RATIO` times as likely, and the t interval of its lead over people
        must be above 0.
        """
        sizes, which = np.unique(self.people, return_inverse=True)  # Studies share a few sizes, and t is slow.
        lead, least = abs(self.total), critical_t(sizes - 1, level)[which] * self.error
        is_decisive = (lead >= np.log(DECISIVE_RATIO)) & (lead > least) & (self.people >= FEWEST_PEOPLE)
        return np.asarray(np.sign(self.total) * is_decisive)


class Verdicts(NamedTuple):
    """Each array has a row for each study."""

    people_differ: Bools
    may_differ: Bools
    """The pooled prior beats the best model, if not always by enough to say that people differ."""
    clear_winner: Bools
    """The best model beats guessing and every model outside its family. It is named unless people may differ."""
    best: Ints
    unbeaten: Bools
    """Marks the models that the best one does not beat, itself included."""
    beats_guessing: Bools

    @property
    def named(self) -> Bools:
        return self.clear_winner & ~self.may_differ


class Strategies(NamedTuple):
    """Who follows which family, under the pooled prior."""

    families: list[str]
    posterior: Floats
    """(people, families)"""
    followed: Ints
    """Each person's family, or -1 where that is not clear."""
    guessing_share: float


@dataclass(frozen=True)
class Comparison:
    """Rival models, guessing among them, fitted to the same responses of the same people.

    `cells` has each model's log likelihoods, (people, cells), over which its population prior is fitted.
    """

    models: Sequence[Rival]
    cells: Mapping[str, Floats]
    with_lapses: bool = False

    @cached_property
    def priors(self) -> dict[str, Prior]:
        return {model.name: fit_prior(self.cells[model.name]) for model in self.models}

    @cached_property
    def pooled(self) -> Prior:
        return pool([self.cells[model.name] for model in self.models])

    @cached_property
    def scores(self) -> Floats:
        """(people, models)"""
        return np.column_stack([prior.scores for prior in self.priors.values()])

    @cached_property
    def _split(self) -> Floats:
        """For each blend, the scores if people differ between its parts. For any other model, its own."""
        return np.column_stack(
            [
                pool([self.cells[part] for part in model.blends]).scores if model.blends else own
                for model, own in zip(self.models, self.scores.T, strict=True)
            ]
        )

    @cached_property
    def guessing(self) -> int:
        """Its index among the models."""
        return next(i for i, model in enumerate(self.models) if model.is_guessing)

    def verdicts(self, counts: Floats) -> Verdicts:
        """For studies that hold each person so many times: (studies, people). A real one holds each once."""
        best, leads = Leads.of_best(np.column_stack([self.scores, self.pooled.scores]), counts, len(self.models))
        signs = leads.signs()
        may_differ, beaten = signs[:, -1] < 0, signs[:, :-1] > 0
        # Lapses give the pooled prior several times the cells, with which it can fit chance patterns.
        differ = leads.signs(STRICT_LEVEL)[:, -1] < 0 if self.with_lapses else may_differ
        families = np.array([model.family for model in self.models])
        clear = beaten[:, self.guessing] & (beaten | (families == families[best, None])).all(1)
        for blend in (index for index in np.unique(best).tolist() if self.models[index].blends):
            clear &= (best != blend) | (counts @ (self.scores - self._split)[:, blend] >= np.log(BLEND_RATIO))
        return Verdicts(differ, may_differ, clear, best, ~beaten, beaten[:, self.guessing])

    @cached_property
    def strategies(self) -> Strategies:
        cells = [self.cells[model.name] for model in self.models]
        logs, families = np.hstack(cells), list(dict.fromkeys(model.family for model in self.models))
        owner = np.repeat([families.index(model.family) for model in self.models], [own.shape[1] for own in cells])
        guessers = families.index(self.models[self.guessing].family)
        owner[np.sqrt(np.square(logs - cells[self.guessing]).mean(0)) < _LIKE_GUESSING] = guessers
        posterior = (
            softmax(logs + np.log(self.pooled.weights).astype(logs.dtype))
            @ np.eye(len(families), dtype=logs.dtype)[owner]
        )
        # Where everyone is noisy, the prior alone would call people guessers. Their own responses must say so.
        # The rest are summed, because 1 less the guessers' share is all rounding where nearly everyone guesses.
        own, other = posterior[:, guessers].astype(float), np.delete(posterior, guessers, 1).sum(1, float)
        other_before, before = np.bincount(owner == guessers, self.pooled.weights, 2)
        guesses = own * other_before * (1 - CLEAR) >= other * before * CLEAR
        best = posterior.argmax(1)
        is_clear = (posterior.max(1) >= CLEAR) & ((best != guessers) | guesses)
        return Strategies(families, posterior, np.where(is_clear, best, -1), float(own.mean()))
