"""Experiment 1's `fits` table."""

from collections.abc import Iterator

import numpy as np

from alienminds import bayes
from alienminds.bayes.trials import Bools, Ints
from alienminds.bayes.two_choice import fitting
from alienminds.engine.fits import ModelFit, fits_frame
from alienminds.engine.frames import Frame
from alienminds.plugins.networks.blocks import Block, numbered_words


def fits_table(world: bayes.World, blocks: list[Block], said_cause: Bools) -> Frame:
    """`blocks` are whole ones, in order, and `said_cause` has a row for each. Those who left early have fewer."""
    words = numbered_words(world, blocks, said_cause.shape[1])
    people, starts, counts = np.unique([block.participant for block in blocks], return_index=True, return_counts=True)
    found: list[ModelFit] = []
    for count in np.unique(counts):
        alike = np.flatnonzero(counts == count)
        rows = starts[alike, None] + np.arange(count)
        found += _by_rule(alike, fitting.fit_people(world, words[rows], said_cause[rows]))
    return fits_frame(people.tolist(), found)


def _by_rule(people: Ints, fits: fitting.Fits) -> Iterator[ModelFit]:
    known = {
        name: np.where(fitting.identified(name, fits.intervals[name]), values, np.nan)
        for name, values in fits.estimates["bayesian"].items()
    }
    estimates = fits.estimates | {"bayesian": known}
    for rule, log_likelihood, bic in zip(fitting.RULES, fits.log_likelihood.T, fits.bic.T, strict=True):
        yield ModelFit("answers", rule, people, estimates[rule], log_likelihood, bic)
