"""A dataset's results as JSON, and those results as a document."""

import numpy as np

from ... import __version__
from ...bayes.resampling import FEWEST_PEOPLE
from ...tasks.run import Json
from .aliens.two_choice import TwoChoiceAnalysis
from .aliens.zapper import ZapperAnalysis
from .analysis import Analysis, Choices, Group
from .dataset import Dataset
from .document import Document, Grid, Item, Note, Section
from .means import MeansAnalysis
from .methods import methods
from .numbers import counted, plain
from .ratings import RatingsAnalysis

_ANALYSES: dict[str, type[Analysis]] = {
    "two_choice": TwoChoiceAnalysis,
    "zapper": ZapperAnalysis,
    "contingency": RatingsAnalysis,
    "rates": RatingsAnalysis,
}

_NOT_REAL = {"simulated": "These data are simulated. No person gave them.", "preview": "These data are previews."}


def analysis_of(task: str) -> type[Analysis]:
    return _ANALYSES.get(task, MeansAnalysis)


def analyse(dataset: Dataset, choices: Choices) -> Json:
    """The results for everyone are at the top level, and those for each part of the sample under `groups`."""
    task = dataset.settings.base.task.name
    results = {"study": dataset.study, "data": dataset.data, "task": task, "alienminds": __version__}
    about = {"seed": choices.seed, "left_out": dataset.left_out, **methods(dataset, analysis_of(task), choices)}
    if not dataset.people:
        message = f"There is nothing to analyse: the {dataset.data} data hold nobody who finished and is not excluded."
        return results | about | analysis_of(task).empty | {"participants": 0, "message": message, "groups": []}
    analysis = analysis_of(task)(dataset, choices)
    everyone, *parts = (_results(analysis, group) for group in [*_groups(dataset), *analysis.own_groups()])
    return results | about | everyone | {"groups": parts}


def _groups(dataset: Dataset) -> list[Group]:
    groups = [Group("all", "all", "Everyone", np.arange(len(dataset.people)))]
    splits = {"source": [p.setting for p in dataset.people], "condition": [str(p.condition) for p in dataset.people]}
    for by, values in splits.items():
        if len(names := sorted(set(values))) > 1:
            groups += [Group(by, n, f"{by.capitalize()}: {n}", np.flatnonzero(np.array(values) == n)) for n in names]
    return groups


def _results(analysis: Analysis, group: Group) -> Json:
    size, message = len(group.places), None
    if size < FEWEST_PEOPLE:
        message = f"With only {counted(size, 'participant')} there are no intervals, and the figures are anecdotal."
    about = {"by": group.by, "name": group.name, "title": group.title, "participants": size, "message": message}
    found: Json = plain(about | analysis.results(group))
    return found


def document(results: Json) -> Document:
    analysis = analysis_of(results["task"])
    groups = [results, *results["groups"]] if results["participants"] else []
    summary: list[Item] = [Note(_NOT_REAL[results["data"]])] if results["data"] in _NOT_REAL else []
    summary.append(results["methods"][0])
    if groups:
        header = ["Group", "Participants", *analysis.headline(results)]
        rows = [[g["title"], f"{g['participants']:,}", *analysis.headline(g).values()] for g in groups]
        summary.append(Grid("The main results, with 95% intervals", header, rows).without_empty_columns())
    else:
        summary.append(Note(results["message"]))
    sections = [Section("Summary", summary)]
    for group in groups:
        warning = [Note(group["message"])] if group["message"] else []
        sections.append(Section(group["title"], [*warning, *analysis.present(group)]))
    sections.append(Section("Methods", results["methods"]))
    name = f"{results['study']}-{results['data']}"
    stamp = "" if results["data"] == "real" else f"{results['data'].capitalize()} data"
    return Document(name, f"Results of {results['study']} ({results['data']} data)", sections, stamp)
