"""Blocks with tests: the observers' accuracy, and how many people it takes to reach a verdict on the models."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alienminds.bayes.models.answers import ANSWER
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.choice import CHOICE
from alienminds.bayes.models.fits import AnswerFitter, ChoiceFitter
from alienminds.bayes.models.fitter import Fitter
from alienminds.bayes.models.learners import Learner
from alienminds.bayes.models.model import Model, ModelFailed
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.learners import read_parameters
from alienminds.engine.run import Json
from alienminds.errors import Refusal
from alienminds.progress import counting, stage
from alienminds.reporting.analysis.analysis import Measures
from alienminds.simulation.power.planners import Simulated, TaskSet
from alienminds.simulation.power.pools import drawn_studies, outcomes_of

from ..points import batch_points
from ..report import accuracy
from ..report.measures import add_by_person, main_measures, measure_main
from ..report.model_fits import GroupFit, fit_measures
from ..schedules import schedule_of
from ..task import Zapper
from .people import Pool

SIZES = (5, 7, 10, 15, 20, 30, 40, 50, 60, 80, 100, 125, 150, 175, 200, 250, 300, 400, 500, 600, 800, 1000, 1500, 2000)
POWERS = (0.8, 0.95)
STUDIES = 500
IDEALS = ("ideal_first", "ideal_final", "ideal_zapped_only")
TYPICAL_LEARNER = "rational_identification"
"""Stands for the participants where conditions are compared."""
_OBSERVERS = {"ideal_best_zap": accuracy.BEST_TESTS, "ideal_planned_zaps": Learner.of("planner", {"beta": inf})}
_WORK_FOR_A_MODEL = {"zap": 3_400_000, "answer": 100_000}
_WORK_FOR_MEASURES = 200_000_000
"""Learners who are only measured, and not fitted, cost much less."""
_FEWEST_LEARNERS, _MOST_LEARNERS = 4, 1000
_PEOPLE_TO_COUNT_WORK = 10
_LEAST_SECONDS, _SHARE_OF_MODELLING = 2.5, 0.4
"""As measured. Each simulated person is fitted with one kind of model, where a report fits both."""


def _values(model: Model, learners: Mapping[str, str]) -> dict[str, float]:
    """Each model takes those of the learners' settings that it declares."""
    own = {name: text for name, text in learners.items() if name in (*model.defaults, "lapse")}
    return read_parameters(model.name, model.parameters, own)


def simulate(task_set: TaskSet, participants: int, rng: np.random.Generator, learners: Mapping[str, str]) -> Simulated:
    every = [*CHOICE.values(), *ANSWER.values()]
    known = {name: None for model in every for name in model.defaults}
    if unknown := learners.keys() - known:
        raise Refusal(f"No learner has the setting {min(unknown)[:40]}. Choose from {', '.join(known)}.")
    values = {model.name: _values(model, learners) for model in every}
    pools, measured = _pools(task_set, task_set.shown(_PEOPLE_TO_COUNT_WORK, rng).mean(0))
    pool = Pool(task_set, measured, rng)

    def people(model: str, count: int, own: np.random.Generator) -> Iterable[Batch]:
        return (batch for _, batch in pool.play(model, values[model], count, own))

    # Studies much larger than the pool would only magnify its own chance patterns.
    ladders = {kind: sorted({*(n for n in SIZES if n <= 2 * size), participants}) for kind, size in pools.items()}
    studies = {
        kind: {size: drawn_studies(pools[kind], size, STUDIES, rng).astype(np.uint16) for size in ladder}
        for kind, ladder in ladders.items()
    }

    def recovery(kind: str, fitter: type[Fitter], model: Model, own: np.random.Generator) -> Json:
        sizes = np.array(ladders[kind])
        try:
            batches = people(model.name, pools[kind], own)
            found = _recovery(kind, fitter(pools[kind], "verdict"), model, batches, studies[kind])
        except ModelFailed:
            return {"is_fitted": False, "has_failed": True}
        if not found:
            return {"is_fitted": False, "has_failed": False}
        planned = sizes.searchsorted(participants)
        at_planned = {key: found[f"{key}_by_size"][planned] for key in ("power", "family_power", "wrong")}
        return found | at_planned | {"sizes": sizes, "wins": found["wins"][planned]}

    designs = {"answer": [(task.world, schedule_of(task)) for task in task_set.tasks]}
    designs["zap"] = [(world, schedule) for world, schedule in designs["answer"] if schedule.choices]
    rivals: list[tuple[str, type[Fitter], Model]]
    rivals = [("zap", ChoiceFitter, model) for model in CHOICE.values() if designs["zap"] and not model.variant_of]
    rivals += [("answer", AnswerFitter, model) for model in ANSWER.values()]
    rivals = [(kind, fitter, x) for kind, fitter, x in rivals if all(x.applies(*each) for each in designs[kind])]
    recovered: dict[str, Json] = {"zap": {}, "answer": {}}
    failures = ""
    streams = counting("Simulating models", len(rivals), rng.spawn(len(rivals)))
    for (kind, fitter, model), own in zip(rivals, streams, strict=True):
        found = recovery(kind, fitter, model, own)
        if found.pop("has_failed"):
            failures += f" The model “{model.title}” failed on this design, and is left out."
        if found["is_fitted"]:
            recovered[kind][model.name] = found | {"title": model.title}
    with stage("Simulating the ideal observer"):
        results = _observers(people(TYPICAL_LEARNER, max(pools.values()), rng), rng)
    results |= {
        "simulated_people": pools,
        "learners_used": _in_words(learners) + failures,
        "models": recovered["zap"],
        "answer_models": recovered["answer"],
    }
    sums: list[Measures] = [{} for _ in task_set.tasks]
    with stage("Simulating participants"):
        for position, batch in pool.play(TYPICAL_LEARNER, values[TYPICAL_LEARNER], measured, rng):
            add_by_person(sums[position], measured, batch.person, _measure(task_set.tasks[position], batch, rng))
    return Simulated(results, lambda positions: main_measures(_total(sums[position] for position in positions)))


def seconds(task_set: TaskSet) -> float:
    times = task_set.shown(_PEOPLE_TO_COUNT_WORK, np.random.default_rng(0)).mean(0)
    pools, each = _pools(task_set, times)[0], times @ [task.modelling_seconds() for task in task_set.tasks]
    people = pools["zap"] * len(CHOICE) + pools["answer"] * len(ANSWER)
    return float(_LEAST_SECONDS + _SHARE_OF_MODELLING * people * each)


def _pools(task_set: TaskSet, times: Floats) -> tuple[dict[str, int], int]:
    """How many people are fitted for each kind of model, and how many are measured. Each task is had so many times."""
    work = {kind: max(1, float(times @ [_work(x)[kind] for x in task_set.tasks])) for kind in _WORK_FOR_A_MODEL}
    pools = {kind: _affordable(_WORK_FOR_A_MODEL[kind] / work[kind]) for kind in work}
    return pools, max(*pools.values(), _affordable(_WORK_FOR_MEASURES / work["zap"]))


def _work(task: Zapper) -> dict[str, int]:
    """About how many numbers one person's fit takes, for each kind of model."""
    schedule, networks = schedule_of(task), max(len(task.world.candidates), 18)
    return {
        "zap": task.blocks * (task.length + len(schedule.tests) * len(task.world.zaps)) * networks,
        "answer": task.blocks * len(schedule.answers) * networks,
    }


def _affordable(people: float) -> int:
    return int(np.clip(people, _FEWEST_LEARNERS, _MOST_LEARNERS))


def _measure(task: Zapper, blocks: Batch, rng: np.random.Generator) -> Measures:
    found, each = measure_main(blocks), np.ones(len(blocks))
    if task.ends_early:
        found |= {"tests": each * (blocks.schedule.length - blocks.schedule.observed), "tests_blocks": each}
    if task.has_own_points:
        drawn = rng.random(len(blocks)).tolist() if task.pays_a_random_answer else [None] * len(blocks)
        found |= {"points": batch_points(task.payoff, blocks, drawn).points, "points_blocks": each}
    return found


def _total(parts: Iterable[Measures]) -> Measures:
    total: Measures = {}
    for part in parts:
        total |= {name: total.get(name, 0) + values for name, values in part.items()}
    return total


def _in_words(learners: Mapping[str, str]) -> str:
    given = ", ".join(f"{name} = {text}" for name, text in learners.items())
    return "The simulated learners have their models' default parameters" + (f", but for {given}." if given else ".")


def _scores(blocks: Batch) -> Measures:
    """Summed over the blocks."""
    assert blocks.truth is not None
    found = accuracy.measure_scores(blocks, blocks.truth, accuracy.scored_answers(blocks))
    return {name: values.sum(0) for name, values in found.items()}


def _observers(batches: Iterable[Batch], rng: np.random.Generator) -> Json:
    """What the ideal observer achieves on these tests, and would with the best."""
    scores, replayed = [], {name: list[float]() for name in _OBSERVERS}
    for blocks in batches:
        assert blocks.truth is not None
        scores.append(_scores(blocks))
        for name, learner in _OBSERVERS.items():
            if blocks.schedule.tests and learner.choice.applies(blocks.world, blocks.schedule.design):
                replayed[name] += accuracy.replayed_accuracy(blocks, blocks.truth, learner, 1, rng).tolist()
    best = {name: np.mean(found) if found else None for name, found in replayed.items()}
    return best | {"ideal_accuracy": _ideal_accuracy(_total(scores))}


def _ideal_accuracy(sums: Measures) -> Json:
    means = dict(zip(accuracy.SCORED, divide(sums["exact"], sums["scored"]), strict=True))
    return {key: means[key] for key in IDEALS}


def _recovery(
    kind: str, fitter: Fitter, model: Model, batches: Iterable[Batch], studies: Mapping[int, NDArray[Any]]
) -> Json | None:
    """The report's verdict on studies of each size, drawn from a pool of learners who all follow the model."""
    scores = []
    for blocks in batches:
        fitter.add(blocks)
        scores.append(_scores(blocks))
    fit = GroupFit.of(kind, fitter.models, fit_measures(kind, fitter))
    if not fit:  # They all stopped before any test.
        return None
    found = [
        outcomes_of(fit.comparison, counts.take(fit.members, 1).astype(float), model.name, model.family)
        for counts in studies.values()
    ]
    sizes, alone, family = np.array(list(studies)), [own.model for own in found], [own.family for own in found]
    return {
        "is_fitted": model.name in fit.fits,
        "has_failed": model.name in fit.failed,
        "accuracy": _ideal_accuracy(_total(scores)),
        "wins": [own.wins for own in found],
        "power_by_size": alone,
        "family_power_by_size": family,
        "wrong_by_size": [own.other_family for own in found],
        "participants_needed": _needed(sizes, alone),
        "family_participants_needed": _needed(sizes, family),
    }


def _needed(sizes: Ints, powers: Sequence[float]) -> Json:
    return {f"{power:g}": next(iter(sizes[np.array(powers) >= power]), None) for power in POWERS}
