"""The tasks, by the name that a study's `task` setting gives. Any module in this package can hold one."""

from importlib import import_module
from pkgutil import walk_packages

from .task import Task


def _with_heirs(kinds: list[type[Task]]) -> list[type[Task]]:
    return [found for kind in kinds for found in (kind, *_with_heirs(kind.__subclasses__()))]


for _module in walk_packages(__path__, f"{__name__}."):
    import_module(_module.name)
TASKS = {task.name: task for task in _with_heirs(Task.__subclasses__()) if hasattr(task, "name")}
