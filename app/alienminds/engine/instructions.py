"""The pages of instructions."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from .phase import Phase
from .run import Json, Run, Step

PAGE = "guide_"
"""The keys of the pages' texts begin with this."""


@dataclass(frozen=True)
class Guide(Step):
    kind = "guide"
    phase = "Instructions"
    page: int

    @cached_property
    def name(self) -> str:
        return f"guide.{self.key}"

    def show(self, run: Run) -> Json:
        return {"page": self.page}


class Instructions(Phase):
    """Each page has the Markdown text `guide_<page>`, and the task's script may draw a picture beside it."""

    def __init__(self, pages: Sequence[str], text: Mapping[str, str] | None = None) -> None:
        self.pages, self._text = pages, text or {}
        self._pages_before = 0

    def follow(self, earlier: Sequence[Phase]) -> None:
        super().follow(earlier)
        self._pages_before = len(pages_of(earlier))

    @property
    def text(self) -> Mapping[str, str]:
        return self._text

    def steps(self) -> Iterator[Step]:
        return (Guide(page, number) for number, page in enumerate(self.pages, self._pages_before))


def pages_of(phases: Iterable[Phase]) -> list[str]:
    return [page for phase in phases if isinstance(phase, Instructions) for page in phase.pages]
