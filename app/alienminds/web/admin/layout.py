"""Where each setting goes in the forms: in the order of a researcher's decisions, which is not that of validation."""

from collections.abc import Collection
from dataclasses import replace

from ...engine.problems import OF_THE_LIST, ProblemTask
from ...engine.task import TASKS, YOKED_TO, Task
from ...studies.flags import FLAGS
from ...studies.options import CONDITION_KEYS, PART_KEYS, Options
from ...studies.parts import PartSettings
from ...studies.settings import Settings
from .fields import FormField, fields_of

_FIRST_GROUPS = {"parts": "Parts", "wording": "Title, consent and debrief"}
_LAST_GROUPS = {"task": "Task", "admission": "Admission", "exclusions": "Exclusion rules", "bonus": "Bonus"}


def groups_of(task: type[Task]) -> dict[str, str]:
    """The title of each panel, in order. The task's own follow the study's wording."""
    own = {section.name: section.title for section in task.with_plugins().form_sections()}
    return _FIRST_GROUPS | own | _LAST_GROUPS


def task_of(settings: Settings, part: str = "") -> type[Task]:
    """That of the study, unless the part names its own."""
    named = next((table.get("task") for table in settings.parts if table["name"] == part), None)
    return TASKS[named or settings.base.task.name].with_plugins()


def task_fields(task: type[Task], without: Collection[str] = ()) -> list[FormField]:
    """Those that the task's sections list, and then the rest."""
    task = task.with_plugins()
    left = {field.key: replace(field, task=task.name) for field in fields_of(task)}
    if issubclass(task, ProblemTask):
        left["problems"] = replace(left["problems"], lists_problems=True)
    sections = task.form_sections()
    listed = [replace(left.pop(key), group=section.name) for section in sections for key in section.settings]
    fields = [*listed, *(replace(field, group="task") for field in left.values())]
    return [field for field in fields if field.key not in without]


def option_fields(has_parts: bool = True) -> list[FormField]:
    """Texts and closing questions have forms of their own."""
    groups = (_FIRST_GROUPS | _LAST_GROUPS).keys() - (() if has_parts else ("parts",))
    fields = [field for field in fields_of(Options) if field.group in groups]
    return [replace(field, ticks=FLAGS) if field.key == "exclude_flags" else field for field in fields]


def condition_fields(settings: Settings) -> list[FormField]:
    general = [field for field in option_fields(bool(settings.parts)) if field.key in CONDITION_KEYS]
    return [*task_fields(task_of(settings)), *general]


def placing_fields() -> list[FormField]:
    """What a part has beside its task's settings."""
    return [replace(field, group="parts") for field in fields_of(PartSettings)]


def has_blocks(task: type[Task]) -> bool:
    return "blocks" in task.model_fields or issubclass(task, ProblemTask)


def part_fields(task: type[Task], in_a_condition: bool = False) -> list[FormField]:
    own = task_fields(task, () if in_a_condition else (YOKED_TO,))
    return [*own, *(field for field in option_fields() if field.key in PART_KEYS and has_blocks(task))]


def problem_fields(task: type[Task]) -> list[FormField]:
    return task_fields(task, (*OF_THE_LIST, YOKED_TO))


def line_field(task: type[ProblemTask]) -> FormField:
    """The box for one line of the task's list of problems."""
    listing = next(field for field in fields_of(task) if field.key == "problems")
    usual = f"One line of the list of problems{', with no header' if listing.table else ''}. {listing.help}"
    title = task.line_key.replace("_", " ").capitalize()
    return FormField(
        task.line_key,
        title,
        task.line_advice or usual,
        "",
        table=listing.table,
        editor=task.line_editor,
        task=task.name,
    )
