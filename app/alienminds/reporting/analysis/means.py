"""The report of a task that has none of its own: the mean of each number in its `blocks` table."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from ...bayes import statistics
from ...bayes.resampling import divide
from ...bayes.trials import Ints
from ...engine.run import Json
from ...engine.task import Task
from .analysis import Analysis, Group, Measure, Measures, gather, select, sum_and_count
from .dataset import Cohort
from .document import Grid, Item
from .numbers import label, with_ends


class MeansAnalysis(Analysis):
    empty: ClassVar = {"means": {}}

    @cached_property
    def _everyone(self) -> Measures:
        def measure(cohort: Cohort) -> tuple[Ints, Measures]:
            rows = self.dataset.rows(cohort, "blocks", block=cohort.task.block_count)
            names = cohort.task.analysed["blocks"][2:]
            return cohort.indices, {name: sum_and_count(self.dataset.numbers("blocks", name, rows)) for name in names}

        return gather(len(self.dataset.people), map(measure, self.dataset.cohorts()))

    def measures(self) -> dict[str, Measure]:
        return {name: Measure(label(name), divide(*sums.T), ".3g") for name, sums in self._everyone.items()}

    def results(self, group: Group) -> Json:
        return {
            "means": {name: statistics.mean(*sums.T) for name, sums in select(self._everyone, group.indices).items()}
        }

    @staticmethod
    def headline(results: Json) -> dict[str, str]:
        return {label(name): with_ends(mean, ".3g") for name, mean in [*results["means"].items()][:3]}

    @staticmethod
    def present(results: Json) -> Sequence[Item]:
        rows = [[label(name), with_ends(mean, ".3g")] for name, mean in results["means"].items()]
        return [Grid("Means over blocks", ["Column", "Mean"], rows)]

    @staticmethod
    def procedure(task: Task) -> str:
        if own := getattr(task, "procedure", None):
            return str(own)
        settings = "; ".join(f"{field.title}: {getattr(task, key)}" for key, field in type(task).model_fields.items())
        return f"Each participant did the task {task.name}. {settings}."

    @staticmethod
    def methods() -> str:
        return "Each mean pools the blocks that have a value."
