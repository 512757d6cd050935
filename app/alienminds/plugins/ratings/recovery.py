"""How often a verdict finds the model that simulated raters follow, for the plans of tasks with ratings."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from alienminds.bayes.models import raters
from alienminds.bayes.models.verdicts import Comparison
from alienminds.bayes.trials import Floats
from alienminds.engine.learners import read_parameters, varied_lapses
from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Grid
from alienminds.reporting.analysis.numbers import counted
from alienminds.simulation.power.pools import POOL_FOR_A_PARTICIPANT, drawn_studies, outcomes_of

PLANNED_NOISE = replace(raters.NOISE, default=15)
"""Raters with no noise would all give the same ratings, and any sample would be enough."""
_FEWEST_SIMULATED = 500
_STUDIES = 200
_OUTCOMES = {
    "named": "The true model is named",
    "family": "Only its family is named",
    "not_told_apart": "Not told apart",
    "wrong": "A wrong verdict",
}


class SimulatedRaters:
    """The pool from which a plan's studies draw their participants. `learners` can set `noise` and `lapse`."""

    def __init__(self, participants: int, learners: Mapping[str, str], rng: np.random.Generator) -> None:
        self._values, self._rng = read_parameters("of a plan", [PLANNED_NOISE], learners), rng
        self.people = max(_FEWEST_SIMULATED, POOL_FOR_A_PARTICIPANT * participants)
        self._lapses = varied_lapses(self._values["lapse"], self.people, rng)[:, None]

    def __str__(self) -> str:
        noise, lapse = self._values["noise"], self._values["lapse"]
        lapsing = f"guess on {lapse:.0%} of problems on average" if lapse else "never lapse"
        return f"The simulated raters follow one model, with noise of SD {noise:g}, and {lapsing}."

    def ratings(self, meant: Floats) -> Floats:
        """From what is meant for each problem, between 0 and 1: (people, problems)."""
        each = np.tile(meant, (len(self._lapses), 1))
        return raters.noisy_ratings(each, self._values["noise"], self._lapses, self._rng).astype(float)


def recovery(comparison: Comparison, truth: str, participants: int, rng: np.random.Generator) -> Json:
    """The share of studies with each verdict. Each study draws its participants from those who were compared."""
    counts = drawn_studies(len(comparison.scores), participants, _STUDIES, rng)
    family = next(rival.family for rival in comparison.models if rival.name == truth)
    found = outcomes_of(comparison, counts, truth, family)
    return {
        "named": found.model,
        "family": found.only_family,
        "not_told_apart": found.not_told_apart,
        "wrong": found.sibling + found.other_family + found.people_differ,
    }


def recovery_grid(results: Json, names: Mapping[str, str]) -> Grid:
    return Grid(
        f"The verdict in {_STUDIES} simulated studies of {counted(results['participants'], 'participant')}",
        ["Ratings follow", *_OUTCOMES.values()],
        [[names[truth], *(f"{row[key]:.0%}" for key in _OUTCOMES)] for truth, row in results["recovery"].items()],
    )
