"""What a task can tell the forms and the checks about its settings. Every hook has a default."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from .extensible import Extensible
from .run import Json
from .text_groups import TextGroup


class FormSection(NamedTuple):
    """A panel of the settings form. `name` is its anchor in the page, and `settings` are in the form's order."""

    name: str
    title: str
    settings: tuple[str, ...]


class Notice(NamedTuple):
    """It is shown as "<fact> in <conditions>, so <consequence>"."""

    fact: str
    consequence: str


def missed_problems(problem_order: str, problems: int, blocks: int) -> list[Notice]:
    """A notice, if there are too few blocks for one person to get every problem."""
    if problems <= blocks:
        return []
    fact = f"There are {problems} problems and only {blocks} {'block' if blocks == 1 else 'blocks'}"
    which = "from the top of the list" if problem_order == "listed" else "drawn at random"
    consequence = (
        f"each person gets {blocks} of them, {which}, and misses {problems - blocks}. To show everyone "
        f"every problem, set Blocks to {problems}."
    )
    return [Notice(fact, consequence)]


class TaskSettings(Extensible):
    """Each field is a setting, with a title and a description.

    A field's `json_schema_extra` may have `labels`, which gives the form's words for some of its choices, and
    `only_if`, such as `{"mechanism": ["copy"]}`, which shows it only while another setting has one of those values.
    With `editor`, its box is marked with that name, for a script among the task's `dashboard_files` to find.
    """

    @classmethod
    def form_sections(cls) -> Sequence[FormSection]:
        """The settings that no section lists follow under the heading Task."""
        return ()

    @classmethod
    def making_room_for(cls, values: Json, changed: Collection[str]) -> Json:
        """The settings that a plan tries, with any others adjusted that would contradict the changed ones."""
        return values

    def text_groups(self) -> Iterable[TextGroup]:
        """The task's own screens, in order. The Texts page lists any text that no group names under Other texts."""
        return ()

    def notices(self) -> Sequence[Notice]:
        """What is allowed in these settings, but may not do what the researcher expects."""
        return ()

    def why_unused(self, setting: str) -> str | None:
        """Why nothing reads this setting, if nothing does. The words follow "has no effect, because"."""
        return None
