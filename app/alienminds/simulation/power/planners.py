"""Each task's part of a plan."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...bayes.trials import Bools
from ...engine.run import Json
from ...registry import Catalogue, resolved
from ...reporting.analysis.analysis import Measure
from ...reporting.analysis.document import Item

_USUAL_SECONDS = 0.3


class Planner(NamedTuple):
    simulate: Callable[[Any, int, np.random.Generator, Mapping[str, str]], Json]
    """Takes the task, the planned number of participants, and the settings of the simulated learners."""
    present: Callable[[Json], Iterable[Item]]
    preregistered: Callable[[Json], Iterable[str]] = lambda conditions: ()
    """Takes the results by condition, and gives sentences for the preregistration's section on the sample size."""
    seconds: Callable[[Any], float] = lambda task: _USUAL_SECONDS
    """Roughly how long `simulate` takes, so that a long plan can say so at its start."""


class TaskSet(NamedTuple):
    """The settings that a condition has for one task: those of each part, or of each problem with its own."""

    tasks: Sequence[Any]
    shown: Callable[[int, np.random.Generator], Bools]
    """Draws which of them each of so many people gets: (people, tasks)."""

    @staticmethod
    def in_full(*tasks: Any) -> TaskSet:
        """Everyone gets all of the tasks."""
        return TaskSet(tasks, lambda people, rng: np.ones((people, len(tasks)), bool))


class Simulated(NamedTuple):
    results: Json
    measures_on: Callable[[Sequence[int]], Mapping[str, Measure]]
    """Each simulated person's main measures, over their blocks of some of the design's tasks."""


class PoolingPlanner(NamedTuple):
    """A planner whose simulated people each go through a whole `TaskSet`."""

    simulate: Callable[[TaskSet, int, np.random.Generator, Mapping[str, str]], Simulated]
    present: Callable[[Json], Iterable[Item]]
    preregistered: Callable[[Json], Iterable[str]] = lambda conditions: ()
    seconds: Callable[[TaskSet], float] = lambda task_set: _USUAL_SECONDS


PLANNERS = Catalogue[Planner | PoolingPlanner | str]("planner")
"""By task. One that is given as `module:name` is imported when needed, so the server's workers never load scipy."""


def planner_of(task: str) -> Planner | PoolingPlanner:
    return resolved(PLANNERS.get(task, "alienminds.simulation.power.means:PLANNER"))
