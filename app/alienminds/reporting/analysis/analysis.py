"""What a task's analysis provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...bayes.resampling import divide
from ...bayes.trials import Floats, Ints
from ...engine.run import Json
from ...engine.task import Task
from ...progress import stage, with_estimate
from .document import Item

if TYPE_CHECKING:  # Plugins import this module, and a worker that serves participants has no use for polars.
    from .dataset import Dataset

BRIEFED = "After instructions and a pretest, "
"""A task's procedure may open with this. The report corrects it where a study leaves either out."""
Measures = dict[str, NDArray[Any]]
"""Arrays with a row for each person."""


@dataclass(frozen=True)
class Choices:
    """What the person who asks for a report may set."""

    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)
    """The values of the options that plugins add to `analyze`, by name. The dashboard gives none."""

    def rng(self, *purpose: int) -> np.random.Generator:
        """A stream of its own for each purpose, so that one result never depends on which others were asked for."""
        return np.random.default_rng([self.seed, *purpose])


@dataclass(frozen=True)
class Group:
    """`indices` are positions in `Dataset.people`. `by` is `all`, `source`, `condition` or an analysis's own word."""

    by: str
    name: str
    title: str
    indices: Ints


class Measure(NamedTuple):
    """One value for each of `Dataset.people`, or NaN for someone who has none. `form` is its format, such as `.1%`."""

    title: str
    values: Floats
    form: str = ".1%"

    def about(self, name: str) -> Json:
        """How a row of results names the measure."""
        return {"measure": name, "title": self.title, "form": self.form}


class Timing(NamedTuple):
    """One kind of response time, and the columns of a table that hold it."""

    name: str
    title: str
    table: str
    columns: tuple[str, ...]


class Analysis(ABC):
    """Made once for a dataset with people in it, and then asked about each group of them."""

    empty: ClassVar[Json]
    """The keys that scripts rely on, as they are when there is nobody to analyse."""

    def __init__(self, dataset: Dataset, choices: Choices) -> None:
        self.dataset, self.choices = dataset, choices

    def own_groups(self) -> list[Group]:
        """Any to report besides everyone, the sources and the conditions."""
        return []

    def measures(self) -> dict[str, Measure]:
        """The main measures, on which conditions are compared. The first is the primary one."""
        return {}

    @classmethod
    def measures_alone(cls, dataset: Dataset, choices: Choices) -> dict[str, Measure]:
        """The same measures, for some of each person's blocks. No results follow, so no model need be fitted."""
        return cls(dataset, choices).measures()

    @staticmethod
    def timings(task: Task) -> Sequence[Timing]:
        """The response times on which conditions are compared, by each person's median."""
        return ()

    @abstractmethod
    def results(self, group: Group) -> Json: ...

    @staticmethod
    @abstractmethod
    def headline(results: Json) -> dict[str, str]:
        """The few figures by which groups are set side by side."""

    @staticmethod
    @abstractmethod
    def present(results: Json) -> Sequence[Item]:
        """A group's section of the report, from its `results` alone."""

    @staticmethod
    @abstractmethod
    def procedure(task: Task) -> str:
        """What a participant with these settings did, for the methods."""

    @staticmethod
    @abstractmethod
    def methods() -> str:
        """How the data were analysed."""


def gather(people: int, parts: Iterable[tuple[Ints, Measures]], seconds: float = 0) -> Measures:
    """Put each cohort's measures in its people's rows. Those of someone who is in several cohorts are added up.

    `seconds` is how long that should take. A part without measures only says that its people are done.
    """
    whole: Measures = {}
    is_done = np.zeros(people, bool)
    with stage(with_estimate("Modelling participants", seconds), people) as progress:
        for indices, measures in parts:
            add_to(whole, people, indices, measures)
            if newly_done := int((~is_done[indices]).sum()):
                progress(newly_done)
            is_done[indices] = True
    return whole


def add_to(totals: Measures, people: int, indices: Ints, measures: Measures) -> None:
    """Add measures that have a row for each of `indices` to totals that have one for each of so many people."""
    for name, values in measures.items():
        if name not in totals:
            totals[name] = np.zeros((people, *values.shape[1:]), values.dtype)
        totals[name][indices] += values


def sum_and_count(values: Floats) -> Floats:
    """Of each person's values, leaving out NaN: (people, 2). These add up over cohorts, as means would not."""
    return np.column_stack([np.nansum(values, 1), (~np.isnan(values)).sum(1)])


def own_means(people: int, parts: Iterable[tuple[Ints, Floats]]) -> Floats:
    """Each person's mean over all of their values, or NaN. A part has some people's indices, and a row for each."""
    totals = np.zeros((people, 2))
    for indices, values in parts:
        totals[indices] += sum_and_count(values)
    return divide(*totals.T)


def select(measures: Measures, indices: Ints) -> Measures:
    return {name: values if len(indices) == len(values) else values[indices] for name, values in measures.items()}
