"""A sample's results as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from ... import __version__
from ...bayes.resampling import FEWEST_PEOPLE
from ...bayes.trials import Bools, Floats, Ints
from ...engine.run import Json
from . import contrasts, effects, questions
from .analyses import analysis_of
from .analysis import Choices, Group, Measure
from .dataset import Dataset
from .methods import methods
from .numbers import counted, plain
from .response_times import median_times
from .sample import Sample
from .within import PART, WithinFactor, analysed_tasks, within_factors


class Findings(Protocol):
    """What a report asks of an `Analysis`."""

    def own_groups(self) -> list[Group]: ...
    def measures(self) -> dict[str, Measure]: ...
    def results(self, group: Group) -> Json: ...


class Within(NamedTuple):
    """What is known of the factors that vary within people. `parts` holds the results of each part."""

    factors: Sequence[WithinFactor] = ()
    measures: Sequence[contrasts.ByLevel] = ()
    parts: Sequence[Json] = ()


def analyse(dataset: Dataset, choices: Choices) -> Json:
    """The first task's results are at the top level, and those of any others under `other_tasks`."""
    had = [condition for condition, _ in dataset.by_condition()] or dataset.settings.conditions.values()
    tasks = analysed_tasks(sorted(had, key=lambda condition: -len(condition.parts)))
    first, *others = (_task_results(dataset.narrowed(task), choices) for task in tasks or [dataset.task])
    if not tasks:
        first["message"] = (
            "There is nothing to analyse, as the study has no blocks but for practice. Any answers to questions are "
            "in its data."
        )
    about = {"seed": choices.seed, **methods(dataset, [first, *others], choices)}
    return _heading(dataset) | about | first | {"other_tasks": others, "questionnaire": questions.summaries(dataset)}


def _task_results(dataset: Dataset, choices: Choices) -> Json:
    dataset.times = median_times(dataset)
    findings = analysis_of(dataset.task)(dataset, choices) if dataset.people else None
    return _findings_as_json(dataset, findings, _within(dataset, choices))


def _within(dataset: Dataset, choices: Choices) -> Within:
    analysis, parts, measured = analysis_of(dataset.task), list[Json](), []
    factors = within_factors((condition for condition, _ in dataset.by_condition()), dataset.task)
    participants = [person.participant for person in dataset.people]
    for factor in (factor for factor in factors if factor.pairs):
        by_level: dict[str, dict[str, Measure]] = {}
        for level in factor.levels:
            own = dataset.narrowed(dataset.task, partial(factor.has_level, level))
            if not own.people:
                continue
            if factor.name == PART and len(own.counted):
                findings = analysis(own, choices)
                parts.append(_results(findings, Group(PART, level, f"Part: {level}", own.counted)))
                measures = findings.measures()
            else:
                measures = analysis.measures_alone(own, choices)
            has_level = np.isin(participants, [person.participant for person in own.people])
            measures |= _time_measures(median_times(own))
            by_level[level] = {name: _for_everyone(measure, has_level) for name, measure in measures.items()}
        measured.append(contrasts.ByLevel(factor, by_level))
    return Within(factors, measured, parts)


def _for_everyone(measure: Measure, has_value: Bools) -> Measure:
    values = np.full(len(has_value), np.nan)
    values[has_value] = measure.values
    return measure._replace(values=values)


def _time_measures(times: Mapping[str, tuple[str, Floats]]) -> dict[str, Measure]:
    return {name: Measure(f"{title} (ms)", medians, ",.0f") for name, (title, medians) in times.items()}


def _heading(sample: Sample) -> Json:
    return {"study": sample.study, "data": sample.data, "alienminds": __version__, "left_out": sample.left_out}


def results_of(sample: Sample, findings: Findings, about: Json) -> Json:
    """For a sample that is not a study's."""
    return (
        _heading(sample)
        | about
        | _findings_as_json(sample, findings, Within())
        | {"other_tasks": [], "questionnaire": None}
    )


def _findings_as_json(sample: Sample, findings: Findings | None, within: Within) -> Json:
    """The results for everyone who counts are at the top level, and those for some of them under `groups`."""
    results: Json = {"task": sample.task, "exclusions": _exclusions(sample, findings, within)}
    results |= {"factors": sample.factors, "within_factors": [factor.as_json() for factor in within.factors]}
    if not findings or not len(sample.counted):
        message = f"There is nothing to analyse: the {sample.data} data hold nobody who finished and is not excluded."
        nothing = {"participants": 0, "message": message, "contrasts": [], "effects": [], "cells": [], "groups": []}
        return results | analysis_of(sample.task).empty | nothing
    groups = [Group("all", "all", "Everyone", sample.counted)]
    groups += [
        Group(by, name, f"{by.capitalize()}: {name}", indices)
        for by in ("source", "condition")
        for name, indices in _split(sample, by, sample.counted).items()
    ]
    own = [replace(group, indices=np.intersect1d(group.indices, sample.counted)) for group in findings.own_groups()]
    everyone, *others = (_results(findings, group) for group in [*groups, *own] if len(group.indices))
    compared = _compared(sample, findings, sample.counted, within)
    return results | everyone | compared | {"groups": [*others, *within.parts]}


def _split(sample: Sample, by: str, among: Ints) -> dict[str, Ints]:
    """By source or by condition. It is empty if they all have the same."""
    values = np.array([person.venue if by == "source" else str(person.condition) for person in sample.people])[among]
    names = np.unique(values).tolist()
    return {name: among[values == name] for name in names} if len(names) > 1 else {}


def _compared(sample: Sample, findings: Findings, among: Ints, within: Within) -> Json:
    conditions = _split(sample, "condition", among)
    measures = findings.measures() | _time_measures(sample.times) if conditions else {}
    pairs = contrasts.contrasts(sample.people, conditions, measures)
    pairs += [row for own in within.measures for row in contrasts.within_contrasts(sample.people, among, own)]
    tests, means = (
        effects.effects(sample, among, measures, within.measures),
        effects.cell_means(sample, among, measures),
    )
    found: Json = plain({"contrasts": pairs, "effects": tests, "cells": means})
    return found


def _exclusions(sample: Sample, findings: Findings | None, within: Within) -> Json | None:
    if not sample.rules:
        return None
    rules = [
        {"rule": rule, "words": words, "participants": sum(rule in broken for broken in sample.broken)}
        for rule, words in sample.rules.items()
    ]
    everyone, without = np.arange(len(sample.people)), None
    if findings and len(sample.counted) < len(everyone):
        without = _results(findings, Group("without_rules", "all", "Everyone, without the exclusion rules", everyone))
        without |= _compared(sample, findings, everyone, within)
    return {"rules": rules, "without_rules": without}


def _results(findings: Findings, group: Group) -> Json:
    size, message = len(group.indices), None
    if size < FEWEST_PEOPLE:
        message = f"With only {counted(size, 'participant')} there are no intervals, and the figures are anecdotal."
    about = {"by": group.by, "name": group.name, "title": group.title, "participants": size, "message": message}
    found: Json = plain(about | findings.results(group))
    return found
