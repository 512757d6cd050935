"""The words and tables of the rating tasks' results."""

from collections.abc import Iterator, Sequence

from alienminds.engine.run import Json
from alienminds.reporting.analysis.document import Grid, Item
from alienminds.reporting.analysis.numbers import UNDEFINED, label, written
from alienminds.reporting.analysis.verdicts import in_brief

from .figures import FORMS, forms_chart, model_name, models_chart, support_with
from .presenting import by_question, fit_grid, verdict_or_why_not, written_mean

WHY_NO_VERDICT = "that takes three problems over which a model varies"
_QUESTIONS_ACROSS = 3


def headline(results: Json) -> dict[str, str]:
    """Each verdict follows its question, since a group may have been asked several."""
    return {"Best model": by_question(results["questions"], [_briefly(q) for q in results["questions"]])}


def _briefly(question: Json) -> str:
    verdict = question["verdict"]
    if question["best_model"]:
        return f"{in_brief(verdict)} (r = {_r(question['fits'][question['best_model']])})"
    several = verdict and verdict["beats_guessing"] and verdict["titles"]
    return in_brief(verdict) + (f" ({'; '.join(several)})" if several else "")


def present(results: Json) -> list[Item]:
    questions = results["questions"]
    framed = [question for question in questions if question["form"]]
    own = [item for number, question in enumerate(questions, 1) for item in _question(question, number)]
    # With one framing, its own figure and table already show every form.
    return [*(_crossed(framed) if len(framed) > 1 else ()), *own]


def _r(fit: Json | None) -> str:
    return written(fit["r"], ".3f") if fit else UNDEFINED


def _crossed(questions: Sequence[Json]) -> Iterator[Item]:
    yield Grid(
        "The correlation of mean ratings with causal support, for each framing and each functional form",
        ["Ratings of", *map(label, FORMS.values()), "The form that suits"],
        [
            [label(q["question"]), *(_r(q["fits"][support_with(form, q)]) for form in FORMS), label(FORMS[q["form"]])]
            for q in questions
        ],
    )
    in_order = sorted(questions, key=lambda question: [*FORMS].index(question["form"]))
    for number, start in enumerate(range(0, len(in_order), _QUESTIONS_ACROSS), 1):
        yield forms_chart(in_order[start : start + _QUESTIONS_ACROSS], number)


def _question(question: Json, number: int) -> Iterator[Item]:
    ratings, fits = f"ratings of {question['question']}", question["fits"]
    names = {model: model_name(model, question["form"]) for model in fits}
    yield from verdict_or_why_not(question["verdict"], ratings, WHY_NO_VERDICT)
    yield models_chart(question, number)
    columns = {
        "r with the means": [_r(fit) for fit in fits.values()],
        "γ": [written(fit["gamma"]) if fit else UNDEFINED for fit in fits.values()],
        "Problems": [fit["problems"] if fit else UNDEFINED for fit in fits.values()],
    }
    yield fit_grid(ratings, names, question["evidence"], columns)
    yield Grid(
        f"Mean {ratings}, with 95% intervals, and each model's predictions"
        + (". ΔP counts change in the direction that the question asks about" if "delta_p" in names else ""),
        ["With the cause", "Without it", "Rating", *names.values()],
        [
            [
                *p["label"],
                written_mean(p),
                *map(written, p["predictions"].values()),
            ]
            for p in question["problems"]
        ],
    )
