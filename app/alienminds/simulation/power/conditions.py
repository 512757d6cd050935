"""One task of one condition, simulated: what its planner finds, and the mean and spread of each measure."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from ...bayes.trials import Bools, Floats
from ...engine.run import Json
from ...progress import counting
from ...reporting.analysis.analysis import Measure
from ...reporting.analysis.within import WithinFactor, analysed_segments
from ...studies.condition import Condition
from ...studies.courses import draw_segments
from ...studies.parts import Segment
from .planners import Planner, PoolingPlanner, TaskSet, planner_of

_PEOPLE_FOR_SHARES = 1000
Pair = tuple[Json, list[int], list[int]]
"""Two levels of a factor that varies within people, with the positions of the segments that have each."""


def simulate(
    condition: Condition,
    task: str,
    factors: Sequence[WithinFactor],
    participants: int,
    seed: int,
    learners: Mapping[str, str],
) -> Json:
    """`measures` are over all of the task's blocks, and `differences` are each person's between two levels."""
    segments, planner = analysed_segments(condition, task), planner_of(task)
    task_set = _task_set(condition, segments)
    pairs = list(_pairs(segments, factors, task_set.shown(_PEOPLE_FOR_SHARES, np.random.default_rng(seed))))
    if not isinstance(planner, PoolingPlanner):
        return _one_by_one(planner, segments, pairs, participants, seed, learners)
    results, measures_on = planner.simulate(task_set, participants, np.random.default_rng(seed), learners)
    differences: list[Json] = []
    for about, a, b in pairs:
        one, other = measures_on(a), measures_on(b)
        own = {name: x._replace(values=x.values - other[name].values) for name, x in one.items() if name in other}
        differences += [about | {"measure": name} | found for name, found in summaries(own).items()]
    return results | {"measures": summaries(measures_on(range(len(segments)))), "differences": differences}


def seconds_to_simulate(condition: Condition, task: str) -> float:
    segments, planner = analysed_segments(condition, task), planner_of(task)
    if isinstance(planner, PoolingPlanner):
        return planner.seconds(_task_set(condition, segments))
    return sum(planner.seconds(segment.task) for segment in segments)


def _task_set(condition: Condition, segments: Sequence[Segment]) -> TaskSet:
    task_set = TaskSet.in_full(*(segment.task for segment in segments))
    if sum(segment.task.block_count for segment in condition.segments) > condition.block_count:
        return task_set._replace(shown=partial(_shown, condition, segments))
    return task_set


def summaries(measures: Mapping[str, Measure]) -> Json:
    """The report leaves out those who have no value, and so does the plan."""
    known = {name: measure.values[~np.isnan(measure.values)] for name, measure in measures.items()}
    return {
        name: {"title": measures[name].title, "form": measures[name].form}
        | {"mean": values.mean(), "sd": values.std(ddof=1), "simulated": len(values)}
        for name, values in known.items()
        if len(values) > 1
    }


def _pairs(segments: Sequence[Segment], factors: Sequence[WithinFactor], shown: Bools) -> Iterator[Pair]:
    """`share` is that of the people who get both levels, as a part can have fewer blocks than problems."""
    for factor in factors:
        for a, b in factor.pairs:
            one, other = ([i for i, own in enumerate(segments) if factor.has_level(level, own)] for level in (a, b))
            if share := (shown[:, one].any(1) & shown[:, other].any(1)).mean():
                yield factor.about() | {"a": a, "b": b, "share": share}, one, other


def _shown(condition: Condition, segments: Sequence[Segment], people: int, rng: np.random.Generator) -> Bools:
    """For a part that has fewer blocks than problems."""
    courses = ({own for part in condition.parts for own in draw_segments(part, rng)} for _ in range(people))
    return np.array([[segment in course for segment in segments] for course in courses])


def _one_by_one(
    planner: Planner,
    segments: Sequence[Segment],
    pairs: Sequence[Pair],
    participants: int,
    seed: int,
    learners: Mapping[str, str],
) -> Json:
    """A planner that knows one set of settings says nothing of how a person's parts go together.

    So each spread errs on the safe side. For a mean over parts they are taken to go together perfectly, and for a
    difference between parts not at all.
    """
    each = [
        planner.simulate(segment.task, participants, np.random.default_rng(seed), learners)
        for segment in counting("Simulating parts and problems", len(segments), segments)
    ]
    if len(each) == 1:
        return each[0] | {"differences": []}
    blocks = np.array([segment.task.block_count for segment in segments])

    def combined(weights: Floats, norm: int) -> Json:
        found = [own["measures"] for own, weight in zip(each, weights, strict=True) if weight]
        return {
            name: first
            | {"mean": weights[weights != 0] @ [own[name]["mean"] for own in found]}
            | {"sd": np.linalg.norm(weights[weights != 0] * [own[name]["sd"] for own in found], norm)}
            for name, first in found[0].items()
            if all(name in own for own in found)
        }

    def shares(positions: Sequence[int]) -> Floats:
        own = blocks.clip(1) * np.isin(np.arange(len(blocks)), positions)
        return np.asarray(own / own.sum())

    return {
        "learners_used": each[0]["learners_used"],
        "measures": combined(shares(range(len(each))), 1),
        "differences": [
            about | {"measure": name} | found
            for about, a, b in pairs
            for name, found in combined(shares(a) - shares(b), 2).items()
        ],
        "by_part": {
            segment.part: own | {"participants": participants}
            for segment, own in zip(segments, each, strict=True)
            if not segment.problem
        },
    }
