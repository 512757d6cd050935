"""The plain plan for any task with ratings: noisy raters play it, and its report measures them."""

from collections.abc import Mapping

import numpy as np

from alienminds.api import Json, Planner, Task
from alienminds.simulation.power import means

from .recovery import PLANNED_NOISE


def simulate(task: Task, participants: int, rng: np.random.Generator, learners: Mapping[str, str]) -> Json:
    return means.simulate(task, participants, rng, {PLANNED_NOISE.name: f"{PLANNED_NOISE.default:g}", **learners})


PLANNER = Planner(simulate, means.present, seconds=means.seconds)
