"""A course is the order in which one person meets the segments. It is drawn at consent, and stored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from ..engine.instructions import PAGE, Guide
from ..engine.orders import balanced_orders
from ..engine.pretest import CHECK, Check
from ..engine.problems import ProblemTask, draw_problems
from .parts import Part, Segment


class Showing(NamedTuple):
    """A segment in one person's course."""

    segment: Segment
    blocks_before: int
    """In the whole visit."""

    @property
    def blocks(self) -> range:
        return range(self.blocks_before + 1, self.blocks_before + 1 + self.segment.task.block_count)


def _groups(parts: Sequence[Part]) -> list[list[Part]]:
    """The parts that stay together."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and (part.place == "with_previous" or groups[-1][-1].place == "with_next"):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


def _moves(group: Sequence[Part]) -> bool:
    return any(part.place == "moves" for part in group)


def moving_count(parts: Sequence[Part]) -> int:
    return sum(map(_moves, _groups(parts)))


def _arranged(parts: Sequence[Part], order: Iterable[int]) -> list[Part]:
    """The groups that move trade places, and the others keep theirs."""
    groups = _groups(parts)
    moving = list(filter(_moves, groups))
    moved = (moving[index] for index in order)
    return [part for group in groups for part in (next(moved) if _moves(group) else group)]


def written(names: Iterable[str]) -> str:
    """An order of parts as a run's notes have it, by which the orders are counted."""
    return " ".join(dict.fromkeys(names))


def balanced(parts: Sequence[Part]) -> dict[str, list[Part]]:
    """The orders that people are spread over, by their `written` form."""
    orders = (_arranged(parts, order) for order in balanced_orders(moving_count(parts)))
    return {written(part.name for part in order): order for order in orders}


def shuffled(parts: Sequence[Part], rng: np.random.Generator) -> list[Part]:
    return _arranged(parts, rng.permutation(moving_count(parts)).tolist())


def draw_segments(part: Part, rng: np.random.Generator) -> Iterator[Segment]:
    if not part.problem_count:
        yield from part.segments
        return
    shown: Counter[int] = Counter()
    for problem in draw_problems(cast(ProblemTask, part.task).problem_order, part.problem_count, part.block_count, rng):
        yield part.segments[shown[problem] * part.problem_count + problem]
        shown[problem] += 1


def briefings(course: Iterable[Segment]) -> Iterator[list[str]]:
    """For each segment, the names of the pages and pretest questions that are not needless repeats.

    A page is shown unless the person read the same words when they last had this task. So a setting that goes back
    to an earlier value is told again. A question that they have passed is never asked again.
    """
    read: dict[str, set[str]] = {}
    passed: set[tuple[str | None, ...]] = set()
    for segment in course:
        text, task = segment.setup.text, segment.task.name
        pages = {step.name: text[PAGE + step.key] for step in segment.steps if isinstance(step, Guide)}
        questions = {step.name: _asked(step, text) for step in segment.steps if isinstance(step, Check)}
        known = read[task] if task in read else set().union(*read.values())
        yield [
            *(name for name, words in pages.items() if words not in known),
            *(name for name, asked in questions.items() if asked not in passed),
        ]
        if pages:
            read[task] = set(pages.values())
        passed.update(questions.values())


def _asked(check: Check, text: dict[str, str]) -> tuple[str | None, ...]:
    """A question and its right answer, as the participant meets them."""
    name, solution = CHECK + check.quiz.topic, check.quiz.solution
    return name, text.get(name), solution, text.get(f"{name}_{solution}")
