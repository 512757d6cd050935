"""The plan of a task that has no planner of its own. Bots play it in memory, and its report measures them."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...engine.run import Json, Status
from ...engine.task import Task
from ...errors import Refusal
from ...progress import counting
from ...reporting.analysis.analyses import analysis_of
from ...reporting.analysis.analysis import Choices, Measure
from ...reporting.analysis.dataset import Dataset
from ...reporting.analysis.document import Grid, Item
from ...reporting.analysis.numbers import written
from ...reporting.analysis.sample import Person
from ...reporting.analysis.tables import fill_from_records
from ...studies.settings import DEFAULT_CONDITION, Settings, stored_settings
from ..direct import seconds_to_play, simulated_record
from .conditions import summaries
from .planners import Planner

_FEWEST_BOTS, _MOST_BOTS = 50, 1000
_STEPS_IN_ALL = 100_000
"""A longer visit is played by fewer bots, so that a plan takes seconds."""


def simulate(task: Task, participants: int, rng: np.random.Generator, learners: Mapping[str, str]) -> Json:
    """The setting `learner` names the bot, and the others are that bot's own."""
    options = dict(learners)
    name = options.pop("learner", None) or default_learner(task)
    if name == "random":
        options.pop("lapse", None)  # A lapse is a guess, and these bots always guess.
    measures, bots = _measured(task, name, options, rng)
    if not (found := summaries(measures)):
        raise Refusal(f"The task {task.name} has no measure to plan for. Its blocks table needs a column of numbers.")
    given = "".join(f", with {key} = {text}" for key, text in options.items())
    return {"measures": found, "learners_used": f"The plan is for {bots:,} bots of the learner {name}{given}."}


def default_learner(task: Task) -> str:
    """The ideal observer, if the task has one."""
    try:
        task.learner("ideal", {})
    except Refusal:
        return "random"
    return "ideal"


def seconds(task: Task) -> float:
    settings, bots = _study_and_bots(task)
    return bots * seconds_to_play(settings.base, "ideal")


def _study_and_bots(task: Task) -> tuple[Settings, int]:
    settings = stored_settings({"task": task.name, **task.model_dump(mode="json")})
    return settings, int(np.clip(_STEPS_IN_ALL // settings.base.screens, _FEWEST_BOTS, _MOST_BOTS))


def _measured(
    task: Task, learner: str, options: Mapping[str, str], rng: np.random.Generator
) -> tuple[dict[str, Measure], int]:
    (settings, bots), make_player = _study_and_bots(task), task.learner(learner, options)
    records = [
        simulated_record(settings.base, number, make_player(own), own)
        for number, own in enumerate(counting("Simulating participants", bots, rng.spawn(bots)), 1)
    ]
    people = [Person(r.participant, "simulated", Status.FINISHED, False, 1, DEFAULT_CONDITION, None) for r in records]
    dataset = Dataset(task.name, "simulated", {1: settings}, people)
    fill_from_records(dataset, lambda indices: [records[index] for index in indices])
    return analysis_of(task.name).measures_alone(dataset.narrowed(task.name), Choices()), bots


def present(results: Json) -> Iterator[Item]:
    rows = [
        [x["title"], written(x["mean"], x["form"]), written(x["sd"], x["form"])] for x in results["measures"].values()
    ]
    yield Grid("The simulated participants' measures", ["Measure", "Mean", "SD between participants"], rows)


PLANNER = Planner(simulate, present, seconds=seconds)
