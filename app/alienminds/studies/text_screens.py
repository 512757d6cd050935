"""The texts that a task shows, screen by screen, each with a label in words."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..engine.instructions import PAGE
from ..engine.pretest import CHECK
from ..engine.questionnaire import Questionnaire
from ..engine.questions import Question
from ..engine.text_groups import TextGroup
from ..engine.variants import name_of
from .setup import Setup
from .text_groups import INSTRUCTIONS, PRETEST, opening_groups
from .wording import PART


class Shown(NamedTuple):
    screen: str
    name: str
    label: str


def shown_in(groups: Iterable[TextGroup], setup: Setup) -> Iterator[Shown]:
    """A group may name texts that only another story has."""
    for screen, labels, is_shown in groups:
        if is_shown:
            yield from (Shown(screen, name, label) for name, label in labels.items() if name in setup.wording.keys)


def questions_in(setup: Setup) -> list[Question]:
    return [question for phase in setup.phases if isinstance(phase, Questionnaire) for question in phase.questions]


def task_groups(setup: Setup) -> list[TextGroup]:
    """In the order of the visit."""
    opening = list(opening_groups(setup, bool(setup.quizzes)))
    own = {INSTRUCTIONS: _pages(setup), PRETEST: _pretest(setup)}
    groups = [each for group in opening for each in (TextGroup(group.screen, own.get(group.screen, {})), group)]
    return [*groups, *setup.task.text_groups()]


def unlabelled(setup: Setup, groups: Iterable[TextGroup]) -> dict[str, str]:
    """The texts that no group names, which may well be shown, with labels made from their names."""
    named = {name for group in groups for name in group.labels}
    names = (name for name in setup.wording.keys if name not in named and not name.startswith((PAGE, PART, CHECK)))
    return {name: name.replace("_", " ").capitalize() for name in names}


def _pages(setup: Setup) -> dict[str, str]:
    labels = {}
    for number, name in enumerate(setup.pages, 1):
        heading = re.match(r"# (.{1,60})\n", setup.standard_text.get(setup.wording.keys.get(name, ""), ""))
        labels[name] = f"Page {number}: {heading[1]}" if heading else f"Page {number}"
    return labels


def _pretest(setup: Setup) -> dict[str, str]:
    labels = {}
    for number, quiz in enumerate(setup.quizzes, 1):
        name = CHECK + quiz.topic
        labels[name] = f"Question {number}"
        for index, option in enumerate(quiz.control.get("options", ()), 1):
            right = " (the right one)" if option == quiz.solution else ""
            labels[f"{name}_{option}"] = f"Question {number}, option {index}{right}"
        labels[f"{name}_why"] = f"Question {number}, explanation after a wrong answer"
    return labels


def part_label(key: str) -> str:
    return f"Words for {{{name_of(key)}}}"
