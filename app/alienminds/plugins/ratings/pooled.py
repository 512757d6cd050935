"""The problems that one person rated in answer to one question, which may have had different settings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alienminds.bayes.trials import Floats, Ints

if TYPE_CHECKING:
    from .rating_task import RatingTask


def shared_models(predictions: Sequence[Mapping[str, object]]) -> list[str]:
    """The models that every one of these has, in the order of the first."""
    return [model for model in predictions[0] if all(model in own for own in predictions)]


@dataclass(frozen=True)
class Problems:
    """Those of each of the tasks in turn, in the order of its list."""

    tasks: tuple[RatingTask, ...]

    def __len__(self) -> int:
        return sum(len(task.listed) for task in self.tasks)

    @property
    def form(self) -> str | None:
        return self.tasks[0].form

    @cached_property
    def rivals(self) -> dict[str, Floats]:
        """Each problem is predicted with its own settings, by the models that apply to all of them."""
        each = [task.rivals() for task in self.tasks]
        return {model: np.concatenate([own[model] for own in each]) for model in shared_models(each)}


class Rated(NamedTuple):
    """The ratings of people who had the same problems: (people, problems)."""

    problems: Problems
    indices: Ints
    ratings: Floats


def by_question(indices: Ints, given: Iterable[tuple[RatingTask, Floats]]) -> dict[str, Rated]:
    """`given` holds these people's ratings in each task. Ratings are pooled only where the question is the same."""
    questions: dict[str, list[tuple[RatingTask, Floats]]] = {}
    for task, ratings in given:
        questions.setdefault(task.asked, []).append((task, ratings))
    return {
        question: Rated(Problems(tuple(task for task, _ in own)), indices, np.hstack([ratings for _, ratings in own]))
        for question, own in questions.items()
    }
