"""The columns of questionnaires and closing questions, and which answers may be posted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ...engine.frames import Row
from ...engine.questions import KINDS_THAT_USE, Question
from ...engine.record import Column
from ...studies.settings import Settings, conditions_of

if TYPE_CHECKING:
    from ..visits import Visit


def asked_questions(versions: Iterable[Settings]) -> list[Question]:
    """Each question of each version, once, in the order of the versions."""
    return list(dict.fromkeys(question for condition in conditions_of(versions) for question in condition.questions))


def public_questions(versions: Iterable[Settings]) -> list[Question]:
    """The questions whose answers may be posted, as each version asked them. Give the newest first.

    Marking a question covers earlier answers to the same words, but not to another question that had its name.
    Taking the mark off a name covers all its answers.
    """
    asked = asked_questions(versions)
    newest = {question.name: question for question in reversed(asked)}
    return [q for q in asked if newest[q.name].public and q.model_copy(update={"public": True}) in asked]


def answer_columns(questions: Sequence[Question]) -> tuple[Column, ...]:
    """Questions that share a name share their columns."""
    return tuple(column for namesakes in _by_name(questions).values() for column in _columns(namesakes))


def _by_name(questions: Sequence[Question]) -> dict[str, list[Question]]:
    found: dict[str, list[Question]] = {}
    for question in questions:
        found.setdefault(question.name, []).append(question)
    return found


def _columns(namesakes: Sequence[Question]) -> Iterator[Column]:
    name, numeric = namesakes[0].name, all(question.is_numeric for question in namesakes)
    meaning = " In another version or condition: ".join(dict.fromkeys(map(_meaning, namesakes)))
    yield Column(f"answer_{name}", "number" if numeric else "string", meaning)
    # R and pandas read an option such as None or NA as no answer, but not its number.
    if options := _options(namesakes, "choice"):
        yield Column(f"option_{name}", "integer", f"The option in answer_{name}, as a number: {_numbered(options)}")
    for number, option in enumerate(_options(namesakes, "several"), 1):
        meaning = f"1 if answer_{name} has “{option}”, and 0 if that was offered and others were chosen."
        yield Column(_ticked(name, number), "integer", meaning)


def _meaning(question: Question) -> str:
    notes = []
    if question.kind == "likert":
        notes.append(_numbered(question.options))
    if question.kind == "slider":
        notes.append(f"a slider from {question.minimum:g} to {question.maximum:g}")
    if question.kind in KINDS_THAT_USE["low"]:
        notes += [f"{end} end: {words}" for end, words in (("low", question.low), ("high", question.high)) if words]
    if question.right_answer:
        right = (" and " if question.kind == "several" else " or ").join(question.right_answer)
        notes.append(f"an attention check, passed by {right}")
    part, _, _ = question.name.rpartition(".")
    heading = f"Question in the part {part}" if part else "Closing question"
    return f"{heading}: {question.label}" + (f" ({'; '.join(notes)})" if notes else "")


def _numbered(options: Sequence[str]) -> str:
    return "; ".join(f"{number} = {option}" for number, option in enumerate(options, 1))


def _options(namesakes: Sequence[Question], kind: str) -> list[str]:
    """Oldest first, so that a number keeps its meaning when the options are edited."""
    return list(dict.fromkeys(option for q in reversed(namesakes) if q.kind == kind for option in q.options))


def numbered_options(questions: Sequence[Question]) -> dict[Question, list[str]]:
    """For each question of one or several choices, the options in the order of their numbers in its columns."""
    namesakes = _by_name(questions)
    return {q: _options(namesakes[q.name], q.kind) if q.kind in ("choice", "several") else [] for q in questions}


def answer_rows(visits: Sequence[Visit], questions: Sequence[Question]) -> list[Row]:
    """Each person's answers to those of the questions that they were asked."""
    options = numbered_options(questions)

    def row_of(visit: Visit) -> Row:
        row: Row = {}
        answers = visit.answers
        for question in visit.condition.questions if visit.condition else ():
            if question.name in answers and question in options:
                row |= _cells(question, answers[question.name], options[question])
        return row

    return [row_of(visit) for visit in visits]


def number_columns(question: Question, numbered: Sequence[str]) -> list[str]:
    """Those that give its answers as numbers. `numbered` has the options in their numbers' order."""
    if question.kind == "several":
        return [_ticked(question.name, numbered.index(option) + 1) for option in question.options]
    return [f"{'option' if question.kind == 'choice' else 'answer'}_{question.name}"]


def _ticked(name: str, number: int) -> str:
    return f"ticked_{name}_{number}"


def _cells(question: Question, answer: Any, numbered: list[str]) -> Row:
    if question.kind == "several":
        words, numbers = question.in_words(answer), [int(option in answer) for option in question.options]
    else:
        words, numbers = answer, [numbered.index(answer) + 1 if question.kind == "choice" else answer]
    return {f"answer_{question.name}": words, **dict(zip(number_columns(question, numbered), numbers, strict=True))}
