"""A summary of the answers to each question.

It is made from the cells of the public `participants` table, so a report shows no answer that its readers may not see.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...bayes import statistics
from ...bayes.trials import Floats
from ...engine.questions import KINDS_THAT_USE, Question
from ...engine.run import Json
from ...errors import Refusal
from ..exports.answers import number_columns
from .document import Grid, Item
from .numbers import plain, with_ends, written

if TYPE_CHECKING:
    from .dataset import Dataset

_MOST_OPTIONS_LISTED = 20
"""Of a longer list, such as countries, only those that somebody chose are shown."""


def summaries(dataset: Dataset) -> list[Json] | None:
    """None for a study with neither a questionnaire nor a public closing question."""
    answers: dict[Question, list[tuple[str, list[float]]]] = {}
    for condition, indices in dataset.by_condition():
        people = [dataset.people[index] for index in np.intersect1d(indices, dataset.counted)]
        for question in (own for own in condition.questions if own in dataset.questions):
            # Marking a question public does not make it another question.
            given = answers.setdefault(question.model_copy(update={"public": True}), [])
            columns = number_columns(question, dataset.questions[question])
            for person in people:
                if numbers := _numbers(dataset.answers[person.participant], columns):
                    given.append((str(person.condition), numbers))
    found = [_summary(question, dataset.questions[question], given) for question, given in answers.items() if given]
    has_questionnaire = any("." in own.name for each in dataset.settings.conditions.values() for own in each.questions)
    return list(map(plain, found)) if dataset.questions or has_questionnaire else None


def _numbers(cells: Mapping[str, str | float], columns: Sequence[str]) -> list[float]:
    """Empty for someone who gave no answer."""
    try:
        return [] if cells.get(columns[0], "") == "" else [float(cells[column]) for column in columns]
    except ValueError:
        raise Refusal(f"The participants table must have numbers in its column {columns[0]}.") from None


def _summary(question: Question, numbered: Sequence[str], given: Sequence[tuple[str, list[float]]]) -> Json:
    conditions, values = np.array([name for name, _ in given]), np.array([numbers for _, numbers in given])
    options = list(dict.fromkeys(question.options)) if question.kind in KINDS_THAT_USE["options"] else []
    points = [(numbered or options).index(option) + 1 for option in options]

    def of(own: Floats) -> Json:
        found: Json = {"answered": len(own), "counts": (own == (1 if question.kind == "several" else points)).sum(0)}
        if question.is_numeric:
            spread = own.std(ddof=1) if len(own) > 1 else np.nan
            found |= {"mean": statistics.mean(own[:, 0]), "sd": spread, "median": np.median(own)}
        return found

    names = np.unique(conditions).tolist()
    by_condition = {name: of(values[conditions == name]) for name in names} if len(names) > 1 else {}
    about = {"name": question.name, "label": question.label, "kind": question.kind, "options": options}
    return about | of(values) | {"conditions": by_condition}


def present(questions: Sequence[Json]) -> Iterator[Item]:
    yield (
        "Only questions that are marked public are summarised, and free text never is. The answers are those of the "
        "people who count in the rest of the report. A mean has its 95% interval, and a Likert scale counts from 1."
    )
    yield from map(_table, questions)


def _table(question: Json) -> Grid:
    groups = {"Everyone": question} | {f"Condition: {name}": own for name, own in question["conditions"].items()}
    columns = [_cells(own) for own in groups.values()]
    titles = [*question["options"], *(("Mean", "SD", "Median") if "mean" in question else ()), "People who answered"]
    is_long = len(question["options"]) > _MOST_OPTIONS_LISTED
    unchosen = {index for index, count in enumerate(question["counts"]) if is_long and not count}
    rows = [row for index, row in enumerate(zip(titles, *columns, strict=True)) if index not in unchosen]
    several = "; several could be chosen" if question["kind"] == "several" else ""
    return Grid(f"{question['label']} ({question['name']}{several})", ["Answers", *groups], rows)


def _cells(own: Json) -> list[str]:
    cells = [f"{count:,} ({count / own['answered']:.0%})" for count in own["counts"]]
    if "mean" in own:
        cells += [with_ends(own["mean"], ",.2f"), written(own["sd"], ",.2f"), written(own["median"], ",.10g")]
    return [*cells, f"{own['answered']:,}"]
