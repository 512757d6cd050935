"""How well a list of questions separates exact inference from the mutation sampler."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from alienminds import bayes
from alienminds.bayes.trials import Bools, Floats
from alienminds.engine.learners import read_parameters
from alienminds.engine.run import Json
from alienminds.plugins.ratings.recovery import SimulatedRaters, recovery, recovery_grid
from alienminds.reporting.analysis.analysis import Measure, gather
from alienminds.reporting.analysis.document import Item
from alienminds.reporting.analysis.verdicts import no_verdict
from alienminds.simulation.power.planners import PoolingPlanner, Simulated, TaskSet

from .models import EXACT, SAMPLER, STATES, TITLES
from .report.analysis import compare, log_evidence, measure_sums, measures_of
from .report.section import WHY_NO_VERDICT
from .task import Reasoning


def simulate(task_set: TaskSet, participants: int, rng: np.random.Generator, learners: Mapping[str, str]) -> Simulated:
    own = {key: text for key, text in learners.items() if key == STATES.name}
    states, tasks = int(read_parameters("of a plan", [STATES], own)[STATES.name]), list[Reasoning](task_set.tasks)
    simulated = SimulatedRaters(participants, {key: text for key, text in learners.items() if key not in own}, rng)
    sampled = ([bayes.mutation_sampler(task.network, *x.arguments, states) for x in task.listed] for task in tasks)
    ratings = {
        EXACT: [simulated.ratings(task.predictions.exact) for task in tasks],
        SAMPLER: [simulated.ratings(np.array(answers)) for answers in sampled],
    }
    shown = task_set.shown(simulated.people, rng)

    def measures_on(positions: Sequence[int]) -> dict[str, Measure]:
        parts = (
            (np.flatnonzero(shown[:, i]), measure_sums(tasks[i], ratings[SAMPLER][i][shown[:, i]])) for i in positions
        )
        return measures_of(gather(simulated.people, parts))

    evidence = {truth: list(_evidence(tasks, given, shown)) for truth, given in ratings.items()}
    results = {
        "recovery": {truth: recovery(compare(x), truth, participants, rng) for truth, x in evidence.items() if x},
        "learners_used": f"{simulated} For contrasts, that model is the mutation sampler, which takes {states} states.",
    }
    return Simulated(results, measures_on)


def _evidence(tasks: Sequence[Reasoning], ratings: Sequence[Floats], shown: Bools) -> Iterator[dict[str, Floats]]:
    """For each set of people who had the same questions, if those can tell the models apart."""
    for had in np.unique(shown[shown.any(1)], axis=0):
        positions, people = np.flatnonzero(had).tolist(), (shown == had).all(1)
        if found := log_evidence([tasks[i] for i in positions], [ratings[i][people] for i in positions]):
            yield found


def present(results: Json) -> Iterator[Item]:
    yield recovery_grid(results, TITLES) if results["recovery"] else no_verdict("ratings", WHY_NO_VERDICT)


PLANNER = PoolingPlanner(simulate, present)
