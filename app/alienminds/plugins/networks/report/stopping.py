"""How many tests people made, when they stopped, and the points that they earned, from the blocks table."""

from collections.abc import Iterator

import numpy as np

from alienminds.bayes import statistics
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Measures, add_to, sum_and_count
from alienminds.reporting.analysis.dataset import Cohort, Dataset
from alienminds.reporting.analysis.document import Grid, Item
from alienminds.reporting.analysis.numbers import with_ends

from .measures import PER_BLOCK

_TIMINGS = {
    "early": "Stopped before the ideal observer would have",
    "on_time": "Stopped when the ideal observer would have",
    "late": "Went on after the ideal observer would have stopped",
}


def read_stopping(dataset: Dataset) -> Measures:
    """Each person's sums, beside the number of blocks in each. `stopped` is by `_TIMINGS`."""
    found: Measures = {}
    for cohort in dataset.cohorts():
        add_to(found, len(dataset.people), cohort.indices, _sums(dataset, cohort))
    return found


def _sums(dataset: Dataset, cohort: Cohort) -> Measures:
    columns, found = cohort.task.analysed["blocks"], {}
    if not {*PER_BLOCK, "stopped"} & {*columns}:
        return {}
    rows = dataset.rows(cohort, "blocks", block=cohort.task.block_count)
    for name in (name for name in PER_BLOCK if name in columns):
        found[name], found[f"{name}_blocks"] = sum_and_count(dataset.read("blocks", name, float, float, rows)).T
    if "stopped" in columns:
        marks = dataset.read("blocks", "stopped", [*_TIMINGS, ""].index, int, rows)
        found["stopped"] = (marks[..., None] == np.arange(len(_TIMINGS))).sum(1)
        found["stopped_blocks"] = found["stopped"].sum(1)
        found["limited_plan"] = dataset.read("blocks", "ideal_is_exact", lambda text: text == "0", int, rows).sum(1)
    return found


def stopping(m: Measures) -> Json:
    """Empty if the design has neither stopping nor points of its own."""
    found: Json = {name: statistics.mean(m[name], m[f"{name}_blocks"]) for name in PER_BLOCK if name in m}
    if "stopped" in m:
        found |= dict(zip(_TIMINGS, statistics.share(m["stopped"], m["stopped_blocks"][:, None]), strict=True))
        if m["limited_plan"].any():
            found["limited_plan"] = statistics.mean(m["limited_plan"], m["stopped_blocks"])
    return {key: estimate for key, estimate in found.items() if not np.isnan(estimate[0])}


def present(found: Json) -> Iterator[Item]:
    rows = [[title, with_ends(found[key], ".2f")] for key, title in PER_BLOCK.items() if key in found]
    rows += [[title, with_ends(found[key])] for key, title in _TIMINGS.items() if key in found]
    yield Grid("Tests and points, with 95% intervals", ["Measure", "Mean, or share of blocks"], rows)
    if found.keys() & _TIMINGS.keys():
        yield "The ideal observer sees the person's own tests, and stops when no further play is expected to earn more."
    if "limited_plan" in found:
        yield (
            f"In {found['limited_plan'][0]:.0%} of these blocks it could plan only some tests ahead, as the candidates "
            "are many. One that planned to the end might go on for longer, and then fewer people would count as late."
        )
