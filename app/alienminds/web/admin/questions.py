"""The editor of a list of questions, and the form of the closing ones."""

from collections.abc import Sequence

from flask.typing import ResponseReturnValue

from ...engine.questions import KINDS, KINDS_THAT_USE, NO_LIMIT, Question
from ...engine.run import Json
from ...errors import Faults, checked
from .editing import edit_page, study_in_form, tidied, typed_rows
from .fields import as_text
from .positions import in_new_order

_ONE_TO_A_LINE = ("options", "right_answer")
_BOXES = ("name", "label", "right_answer", *KINDS_THAT_USE)


def questions(slug: str) -> ResponseReturnValue:
    study = study_in_form(slug)

    def changed(values: Json) -> Json:
        return values | {"questions": typed_questions("questions", values["questions"])}

    return edit_page("questions", study, changed, questions=study.settings.values()["questions"])


def typed_questions(prefix: str, stored: Sequence[Json]) -> list[Json]:
    """Reads the form's `question_rows`. A fault is numbered as the form has it, before any row is moved or removed."""
    rows, faults = typed_rows(prefix), Faults()
    found: dict[int, Json] = {}
    for number, row in enumerate(rows, 1):
        before = stored[number - 1] if number <= len(stored) else None
        if "remove" in row or not (before or any(row.get(key) for key in _BOXES)):
            continue
        question = _question(row, before)
        with faults.gathered():
            checked(Question, question, f"{prefix}.{number}.")
        if any(question["name"] == other["name"] for other in found.values()):
            faults.add(f"{prefix}.{number}.name", "another question has this column name")
        found[number] = question
    with faults.gathered():
        ordered = in_new_order(prefix, rows, found)
    faults.raise_any()
    return ordered


def question_boxes(question: Json) -> dict[str, str]:
    """A question as the form holds it. A number with no limit has an empty box."""
    whole = Question.model_validate(question).model_dump(mode="json")
    limits = {key: "" for key in ("minimum", "maximum") if abs(whole[key]) == NO_LIMIT}
    lists = {key: "\n".join(whole[key]) for key in _ONE_TO_A_LINE}
    return {key: as_text(value) for key, value in whole.items()} | limits | lists


TEMPLATE_GLOBALS = {"question_boxes": question_boxes, "QUESTION_KINDS": KINDS, "KINDS_THAT_USE": KINDS_THAT_USE}


def _question(row: dict[str, str], before: Json | None) -> Json:
    """Only the boxes that apply to its kind are read, as the others are hidden."""
    question: Json = {key: row.get(key, "") for key in ("name", "label", "kind", "right_answer")}
    question |= {key: key in row for key in ("required", "public")}
    question |= {key: row[key] for key, kinds in KINDS_THAT_USE.items() if question["kind"] in kinds and row.get(key)}
    for key in question.keys() & _ONE_TO_A_LINE:
        question[key] = [line for line in question[key].split("\n") if line.strip()]
    if before and before["kind"] == question["kind"]:
        # A file can say more than a box can, such as an option of two lines. A box that was left alone keeps that.
        shown = question_boxes(before)
        question |= {key: before[key] for key in _BOXES if key in before and row.get(key) == tidied(shown[key])}
    return question
