"""Ratings beside exact inference and the fitted mutation sampler, and the verdict between the two."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple, cast

import numpy as np

from alienminds.bayes import statistics
from alienminds.bayes.models.verdicts import Comparison, grid_median
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.plugins.ratings.report.rated import (
    RatedAnalysis,
    against_guessing,
    in_order,
    mean_rating,
    read_ratings,
    verdict_and_evidence,
)
from alienminds.reporting.analysis.analysis import (
    BRIEFED,
    Choices,
    Group,
    Measure,
    Measures,
    add_to,
    gather,
    own_means,
    sum_and_count,
)
from alienminds.reporting.analysis.dataset import Dataset
from alienminds.reporting.analysis.numbers import counted
from alienminds.reporting.analysis.verdicts import RULE

from ..contrasts import CONTRASTS
from ..models import EXACT, LENGTHS, SAMPLER, STATES, TITLES, Predictions
from ..task import Reasoning
from . import section

MEASURES = {"error": "Distance from the exact answer", **CONTRASTS}


class Rated(NamedTuple):
    """The ratings of people who had one list of questions: (people, questions), in the list's order."""

    task: Reasoning
    indices: Ints
    ratings: Floats


def measure_sums(task: Reasoning, ratings: Floats) -> Measures:
    """For each of `MEASURES`, each person's sum in points of the scale, and how many terms it has: (people, 2)."""
    terms = {"error": abs(ratings - 100 * task.predictions.exact)}
    terms |= {name: ratings[:, first] - ratings[:, second] for name, (first, second) in task.pairs.items()}
    return {name: sum_and_count(x) for name, x in terms.items()}


def measures_of(sums: Measures) -> dict[str, Measure]:
    """Those of `measure_sums` that anyone has."""
    return {name: Measure(MEASURES[name], divide(*own.T), ".1f") for name, own in sums.items() if own[:, 1].any()}


def log_evidence(tasks: Sequence[Reasoning], ratings: Sequence[Floats]) -> dict[str, Floats] | None:
    """By model, for people who had all of these tasks. None if their questions cannot tell the models apart."""
    predictions = Predictions.joined([task.predictions for task in tasks])
    return predictions.log_evidence(np.hstack(ratings)) if predictions.can_be_compared else None


def compare(evidence: Sequence[dict[str, Floats]]) -> Comparison:
    """From `log_evidence`, for one or more sets of people."""
    cells = {model: np.concatenate([own[model] for own in evidence]) for model in TITLES}
    return against_guessing(cells, TITLES)


def _median_length(comparison: Comparison) -> int:
    """Of the chain, over the population."""
    shares = comparison.priors[SAMPLER].weights.reshape(len(LENGTHS), -1).sum(1)
    return int(grid_median(LENGTHS, shares))


class ReasoningAnalysis(RatedAnalysis):
    empty: ClassVar[Json] = {"verdict": None, "best_model": None, "contrasts_of_questions": {}, "networks": []}
    headline = staticmethod(section.headline)
    present = staticmethod(section.present)

    def __init__(self, dataset: Dataset, choices: Choices) -> None:
        super().__init__(dataset, choices)
        self._courses = [
            [Rated(cast(Reasoning, cohort.task), cohort.indices, read_ratings(dataset, cohort)) for cohort in course]
            for course in dataset.courses()
        ]

    @cached_property
    def _sums(self) -> Measures:
        parts = (part for course in self._courses for part in course)
        return gather(len(self.dataset.people), ((x.indices, measure_sums(x.task, x.ratings)) for x in parts))

    def measures(self) -> dict[str, Measure]:
        return measures_of(self._sums)

    def _courses_of(self, group: Group) -> Iterator[list[Rated]]:
        for course in self._courses:
            if (mine := np.isin(course[0].indices, group.indices)).any():
                yield [Rated(task, indices[mine], ratings[mine]) for task, indices, ratings in course]

    def results(self, group: Group) -> Json:
        courses, evidence, responses = list(self._courses_of(group)), [], []
        for course in courses:
            if found := log_evidence([part.task for part in course], [part.ratings for part in course]):
                evidence.append(found)
                responses += [sum(part.ratings.shape[1] for part in course)] * len(course[0].indices)
        comparison = compare(evidence) if evidence else None
        states = _median_length(comparison) if comparison else int(STATES.default)
        parts, networks = [part for course in courses for part in course], dict[str, list[Rated]]()
        for part in parts:
            networks.setdefault(part.task.variables, []).append(part)
        return {
            **verdict_and_evidence(comparison, responses),
            "states": states,
            "error": statistics.mean(divide(*self._sums["error"][group.indices].T)),
            "contrasts_of_questions": _contrasts(parts, states, len(self.dataset.people)),
            "networks": [_network(own, states, len(self.dataset.people)) for _, own in sorted(networks.items())],
        }

    @staticmethod
    def procedure(task: Task) -> str:
        own = cast(Reasoning, task)
        chances = "with" if own.show_chances else "without"
        known = "seen or set" if own.sets_variables else "seen"
        return (
            f"{BRIEFED}participants studied a network of {len(own.network.names)} binary "
            f"variables ({section.links_in_words(own.links)}), {chances} its table of chances. They then answered "
            f"{counted(own.block_count, 'question')} {in_order(own)}, "
            "with the network in view. Each asked for the chance that one variable was on, given which others "
            f"were {known}, on a slider from 0 to 100 that started with no value."
        )

    @staticmethod
    def methods() -> str:
        return (
            "Ratings were compared with exact inference in the network as it was given, and with the mutation sampler "
            "of Davis and Rehder, which answered from the expected visits of a Metropolis chain that started with all "
            f"variables on or all off and had {LENGTHS[0]} to {LENGTHS[-1]} states. {section.DEFINITIONS} For the "
            "verdict, each participant's ratings were regressed on each model's predictions after a power law. Their "
            "level, slope and noise were integrated out under a g-prior, and the log evidence was halved to allow for "
            "noise that is not normal. The distribution of the exponent, g and the chain's length over participants "
            f"was fitted by EM. {RULE}"
        )


def _predicted(task: Reasoning, states: int) -> dict[str, Floats]:
    """In percent."""
    return {EXACT: 100 * task.predictions.exact, SAMPLER: 100 * task.predictions.sampler[LENGTHS.index(states)]}


def _contrasts(parts: Sequence[Rated], states: int, people: int) -> Json:
    """Each person's size of each contrast, beside what the models give for the same pairs of questions."""
    sums: dict[str, Measures] = {who: {} for who in ("people", *TITLES)}
    for task, indices, ratings in parts:
        for who, given in {"people": ratings, **_predicted(task, states)}.items():
            add_to(sums[who], people, indices, measure_sums(task, np.atleast_2d(given)))
    found = {}
    for name in CONTRASTS:
        if (has := sums["people"][name][:, 1] > 0).any():
            sizes = {who: divide(*sums[who][name][has].T) for who in sums}
            found[name] = {
                "participants": has.sum(),
                "people": statistics.mean(sizes["people"]),
                **{model: sizes[model].mean() for model in TITLES},
                "against_exact": statistics.within(sizes["people"] - sizes[EXACT]),
            }
    return found


def _network(parts: Sequence[Rated], states: int, people: int) -> Json:
    """A question that was asked more than once counts each person once, by their mean."""
    rows: dict[str, Json] = {}
    given: dict[str, list[tuple[Ints, Floats]]] = {}
    for task, indices, ratings in parts:
        predicted = _predicted(task, states)
        for index, question in enumerate(task.problem_lines):
            rows[question] = {"question": question, **{model: values[index] for model, values in predicted.items()}}
            given.setdefault(question, []).append((indices, ratings[:, [index]]))
    for question, own in given.items():
        rows[question] |= mean_rating(own_means(people, own))
    means = np.array([row["rating"] for row in rows.values()])
    errors = {model: np.sqrt(np.mean(np.square(means - [row[model] for row in rows.values()]))) for model in TITLES}
    return {"links": section.links_in_words(parts[0].task.links), "questions": list(rows.values()), "rms_error": errors}
