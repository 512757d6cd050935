"""The figures of the rating tasks."""

from collections.abc import Sequence
from itertools import product
from textwrap import fill
from typing import TYPE_CHECKING

import numpy as np

from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Chart, Data
from alienminds.reporting.analysis.drawing import (
    BAR_GREY,
    COLOURS,
    GREY,
    WIDTH,
    counting_ticks,
    floats,
    letter,
    panels,
    panels_for,
)
from alienminds.reporting.analysis.numbers import counted, label, written

from .presenting import MEAN_COLUMNS, mean_cells

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMS = {"noisy_or": "noisy-OR", "generic": "generic", "noisy_and_not": "noisy-AND-NOT", "linear": "linear"}
_NAMES = {"delta_p": "ΔP", "chi_square": "χ²", "strength": "Bayesian strength"}
_NAMES |= {f"support_{form}": f"Support, {name}" for form, name in FORMS.items()}
_NAMES |= {f"sparse_strong_{model}": f"{label(model)}, sparse and strong" for model in ("support", "strength")}
_CHARACTERS_ACROSS = 124
"""How many characters of the problems' labels, with a gap after each, fit across a figure."""
_DATA = "Bars are mean ratings, with 95% intervals. Lines are predictions, after a fitted power law and scaling."


def model_name(model: str, form: str | None = None) -> str:
    """`form` is the one that `support` has for the question."""
    return _NAMES.get(f"support_{form}" if model == "support" and form else model) or label(model)


def support_with(form: str, question: Json) -> str:
    """The key of that model in the question's results."""
    return "support" if form == question["form"] else f"support_{form}"


def _panel(axes: Axes, question: Json, model: str, marked: bool) -> None:
    problems, fit = question["problems"], question["fits"][model]
    x = np.arange(len(problems)) + 1
    axes.vlines(x, *floats([p["rating_interval"] for p in problems]).T, color="black", linewidth=0.6)
    # One outline for all of the bars draws far quicker than a rectangle for each.
    heights = np.column_stack([[p["rating"] for p in problems], np.zeros(len(x))]).ravel()[:-1]
    axes.stairs(heights, np.add.outer(x, [-0.38, 0.38]).ravel(), fill=True, color=BAR_GREY, zorder=0)
    if fit:
        axes.plot(x, floats(fit["fitted"]), "o-", markersize=2.5, color=COLOURS[0] if marked else GREY)
    axes.set_title(model_name(model, question["form"]) + (f": r = {written(fit['r'], '.3f')}" if fit else ""))
    axes.set(xlim=(0.4, len(x) + 0.6), ylim=(-3, 103), yticks=[0, 50, 100], xticks=[])


def _name_problems(axes: Axes, problems: Sequence[Json], columns: int) -> None:
    widest = max(len(text) for problem in problems for text in problem["label"])
    if (widest + 1) * len(problems) * columns <= _CHARACTERS_ACROSS:
        axes.set_xticks(np.arange(len(problems)) + 1, ["\n".join(p["label"]) for p in problems], fontsize=5.5)
        axes.set_xlabel("With the cause (above) and without")
    else:
        counting_ticks(axes, len(problems))
        axes.set_xlabel("Problem, in the order of the table")


def _rows(question: Json, models: Sequence[str]) -> list[list[object]]:
    problems = question["problems"]
    fitted = [(question["fits"][model] or {}).get("fitted", [None] * len(problems)) for model in models]
    header = [*problems[0]["counts"], *MEAN_COLUMNS, *models]
    rows = [
        [*p["counts"].values(), *mean_cells(p)]
        + [p["predictions"][model] for model in models]
        + [values[i] for values in fitted]
        for i, p in enumerate(problems)
    ]
    return [[*header, *(f"fitted_{model}" for model in models)], *rows]


def models_chart(question: Json, number: int) -> Chart:
    """The models come in the order of the evidence for them, so that the winner is first."""
    fits, evidence, verdict = question["fits"], question["evidence"] or {}, question["verdict"]
    models = [model for model in fits if fits[model]] or ["support"]
    models.sort(key=lambda model: -evidence[model]["log_likelihood"] if model in evidence else np.inf)
    marked = [model for model in models if verdict and verdict["beats_guessing"] and model in verdict["models"]]
    columns = min(2, len(models))
    rows = -(-len(models) // columns)

    def draw(figure: Figure) -> None:
        grid = panels_for(figure, len(models), rows)
        for axes, model in zip(grid, models, strict=True):
            _panel(axes, question, model, model in marked)
        for axes in grid[-columns:]:
            _name_problems(axes, question["problems"], columns)
        for axes in grid[::columns]:
            axes.set_ylabel("Rating")

    title = f"Ratings of {question['question']}"
    caption = f"{title} ({counted(question['participants'], 'participant')}). {_DATA} A gap is an undefined prediction."
    if len(models) > 1:
        names = [f"{letter(i)} {model_name(model, question['form'])}" for i, model in enumerate(models)]
        caption += f" {'; '.join(names)}."
    if marked:
        meaning = {"named": "the winner", "people_differ": "the models that different participants followed"}
        caption += f" Blue marks {meaning.get(verdict['kind'], 'the models that the data cannot tell apart')}."
    return Chart(Data(f"ratings-{number}", title, _rows(question, [*fits])), caption, (WIDTH, 0.6 + 1.3 * rows), draw)


def forms_chart(questions: Sequence[Json], number: int) -> Chart:
    """Every functional form, down, against each framing of the question, across."""
    rows: list[list[object]] = [["question", "form", "with_cause", "without_cause", "rating", "low", "high", "fitted"]]
    for question, form in product(questions, FORMS):
        fit = question["fits"][support_with(form, question)]
        for i, p in enumerate(question["problems"]):
            rows.append(
                [question["question"], form, *p["label"], p["rating"], *p["rating_interval"], fit and fit["fitted"][i]]
            )

    def draw(figure: Figure) -> None:
        grid = panels(figure, len(FORMS), len(questions))
        for column, question in zip(grid.T, questions, strict=True):
            for axes, form in zip(column, FORMS, strict=True):
                _panel(axes, question, support_with(form, question), form == question["form"])
                axes.set_title(label(axes.get_title().removeprefix("Support, ")), fontsize=7)
            heading, above = fill(label(question["question"]), 28), {"xytext": (0, 18), "textcoords": "offset points"}
            column[0].annotate(heading, (0.5, 1), xycoords="axes fraction", ha="center", fontweight="bold", **above)
            _name_problems(column[-1], question["problems"], len(questions))
        for axes in grid[:, 0]:
            axes.set_ylabel("Rating")

    asked = [
        f"{', '.join(letter(row * len(questions) + column) for row in range(len(FORMS)))} Ratings of {q['question']}."
        for column, q in enumerate(questions)
    ]
    return Chart(
        Data(f"forms-{number}", "Each functional form against each framing", rows),
        "Causal support under each functional form (rows), for each framing of the question (columns). "
        f"{' '.join(asked)} {_DATA} Blue marks the form that suits the framing.",
        (WIDTH, 0.9 + 1.2 * len(FORMS)),
        draw,
    )
