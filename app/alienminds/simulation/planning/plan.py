"""A design's plan as JSON, and that plan as a document."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ... import __version__
from ...errors import Refusal
from ...reports.analysis.document import Document, Item, Note, Section
from ...reports.analysis.numbers import plain
from ...reports.analysis.report import analysis_of
from ...studies.settings import Settings
from ...tasks.run import Json
from . import ratings, two_choice, zapper

FEWEST, MOST = 6, 2000
"""Participants in a condition."""


class Planner(NamedTuple):
    simulate: Callable[[Any, int, np.random.Generator], Json]
    """Takes the task and the planned number of participants."""
    present: Callable[[Json], Iterable[Item]]


PLANNERS = {
    "two_choice": Planner(two_choice.simulate, two_choice.present),
    "zapper": Planner(zapper.simulate, zapper.present),
    **dict.fromkeys(["contingency", "rates"], Planner(ratings.simulate, ratings.present)),
}


def plan(name: str, settings: Settings, participants: int, seed: int = 0) -> Json:
    if not FEWEST <= participants <= MOST:
        raise Refusal(f"Plan for {FEWEST} to {MOST:,} participants in each condition.")
    if (task := settings.base.task.name) not in PLANNERS:
        raise Refusal(f"The task {task} has no models to plan with.")
    conditions = {
        condition: {
            "settings": design.task.model_dump(mode="json"),
            "procedure": analysis_of(task).procedure(design.task),
            "participants": participants,
            **PLANNERS[task].simulate(design.task, participants, np.random.default_rng(seed)),
        }
        for condition, design in settings.conditions.items()
    }
    found: Json = plain({"name": name, "task": task, "alienminds": __version__, "seed": seed, "conditions": conditions})
    return found


def document(results: Json) -> Document:
    note = Note("Everything here is simulated. People are noisier than these learners, so recruit more than it says.")
    sections = [
        Section(
            f"Condition: {condition}" if len(results["conditions"]) > 1 else "What this design can show",
            [note, found["procedure"], *PLANNERS[results["task"]].present(found)],
        )
        for condition, found in results["conditions"].items()
    ]
    return Document(f"{results['name']}-plan", f"Plan for {results['name']} (simulated)", sections, "Simulated data")
