"""What a plugin imports. Its function `register` calls the `add_` functions here, as the built-in plugins do.

Mechanisms extend the tasks with networks, so `add_mechanism` is in `alienminds.plugins.networks.mechanism`.
"""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from .bayes.inference.schedule import Schedule
from .bayes.inference.world import World
from .bayes.models import contributed
from .bayes.models.answers import ANSWER
from .bayes.models.choice import CHOICE, Situation
from .bayes.models.drawings import Drawings
from .bayes.models.learners import learner_models
from .bayes.models.model import Model
from .bayes.models.parameters import Parameter
from .engine.appearance import STATIC_FOLDERS, Appearance
from .engine.blocks import Blocks
from .engine.frames import Row
from .engine.images import ImageName, Prose
from .engine.in_dashboard import TEMPLATE_FOLDERS
from .engine.instructions import Instructions
from .engine.learners import read_parameters, require_learner
from .engine.phase import Phase, PlayerMaker
from .engine.pretest import Pretest, picked
from .engine.problems import ProblemTask
from .engine.record import BLOCK, PARTICIPANT, Column, Response
from .engine.run import Json, Run, Step
from .engine.steps import BlockStep, Percent, Pick
from .engine.task import TASKS, Task
from .engine.text_groups import TextGroup
from .errors import Invalid, Refusal
from .registry import Catalogue, PluginError, check_when_all_are_loaded, load_plugins, resolved
from .reporting.analysis.analyses import ANALYSES, FILE_ADVICE, FILE_REPORTS, TRIALS, FileReport
from .reporting.analysis.analysis import Analysis
from .simulation.power.planners import PLANNERS, Planner
from .studies.links import Link
from .studies.presets import DEMONSTRATIONS, PRESETS, Demonstration, Preset
from .studies.recruiters import (
    RECRUITERS,
    Address,
    Exit,
    Parameters,
    Payment,
    Recruiter,
    admission_switch,
    recruiter_setting,
)
from .studies.recruiters import Parameter as LinkParameter
from .studies.settings import STUDY_KEYS, parse_settings

__all__ = [
    "BLOCK",
    "PARTICIPANT",
    "Address",
    "Analysis",
    "Appearance",
    "BlockStep",
    "Blocks",
    "Column",
    "Demonstration",
    "Drawings",
    "Exit",
    "ImageName",
    "Instructions",
    "Json",
    "Link",
    "LinkParameter",
    "Parameter",
    "Parameters",
    "Payment",
    "Percent",
    "Phase",
    "Pick",
    "Planner",
    "PlayerMaker",
    "Preset",
    "Pretest",
    "ProblemTask",
    "Prose",
    "Recruiter",
    "Refusal",
    "Response",
    "Row",
    "Run",
    "Situation",
    "Step",
    "Task",
    "TextGroup",
    "add_answer_model",
    "add_choice_model",
    "add_demonstration",
    "add_file_report",
    "add_presets",
    "add_recruiter",
    "add_static_folder",
    "add_task",
    "add_template_folder",
    "admission_switch",
    "load_plugins",
    "picked",
    "read_parameters",
    "recruiter_setting",
    "require_learner",
]

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,27}")
"""These names become parts of addresses and of the names of demonstration studies."""
_SERIES = ("people", "fitted")
"""What a report's tables call the rows that stand beside those of the models."""

_CHOICE_MODELS = Catalogue[Model]("choice model", items=CHOICE)
_ANSWER_MODELS = Catalogue[Model]("answer model", items=ANSWER)


def add_task(
    task: type[Task], *, report: type[Analysis] | str | None = None, planner: Planner | str | None = None
) -> None:
    """Without a `report` or a `planner`, the task gets ones that use the means of its blocks' numbers.

    Give either as "module:name" if its module loads scipy or matplotlib. It is then imported only when it is needed.
    """
    if inspect.isabstract(task):
        raise PluginError(f"The task {task.__name__} must define {', '.join(sorted(task.__abstractmethods__))}.")
    _check_name("task", getattr(task, "name", ""))
    if taken := task.model_fields.keys() & STUDY_KEYS:
        raise PluginError(f"Every study has the setting {min(taken)}, so the task {task.name} needs another name.")
    TASKS.add(task.name, task)
    check_when_all_are_loaded(partial(_check_form, task))
    if report:
        ANALYSES.add(task.name, report)
    if planner:
        PLANNERS.add(task.name, planner)


def add_static_folder(name: str, folder: Path) -> None:
    """Serves the folder's scripts, styles and media. By default a task's script is task.js in the one of its name."""
    _check_name("static folder", name)
    STATIC_FOLDERS.add(name, Path(folder))


def add_template_folder(name: str, folder: Path) -> None:
    """The dashboard can then show the folder's Jinja templates, under names such as `plugins/<name>/replay.html`."""
    _check_name("template folder", name)
    TEMPLATE_FOLDERS.add(name, Path(folder))


def add_demonstration(name: str, demonstration: Demonstration) -> None:
    """The dashboard offers the first that was added."""
    DEMONSTRATIONS.add(name, demonstration)


def add_presets(family: str, presets: Mapping[str, Preset]) -> None:
    """`family` is their heading in the lists of presets."""
    for name, preset in presets.items():
        _check_name("preset", name)
        PRESETS.add(name, preset._replace(family=family))
        check_when_all_are_loaded(partial(_check_preset, name))


def add_choice_model(
    function: contributed.ModelFunction, *parameters: Parameter, title: str = "", family: str = ""
) -> None:
    """A model of which test is made. `function(situation, **parameters)` gives each test's value, (..., tests)."""
    _add_model(_CHOICE_MODELS, contributed.choice_model(function, parameters, title, family))


def add_answer_model(
    function: contributed.ModelFunction,
    *parameters: Parameter,
    title: str = "",
    family: str = "",
    applies: Callable[[World, Schedule], bool] = lambda world, schedule: True,
    needs: str = "",
) -> None:
    """A model of which network is answered. `function(drawings, **parameters)` weighs each, (answers, networks).

    If it suits only some designs, `applies` says which, and `needs` says the same in words.
    """
    _add_model(_ANSWER_MODELS, contributed.answer_model(function, parameters, title, family, applies, needs))


def add_recruiter(recruiter: type[Recruiter]) -> None:
    RECRUITERS.add(recruiter.name, recruiter)
    for named in filter(None, (recruiter.service, recruiter.pages)):
        check_when_all_are_loaded(partial(resolved, named))


def add_file_report(report: FileReport | str, advice: str) -> None:
    """What `alienminds analyze FILE` and the dashboard's upload run. There can be only one.

    `advice` names the template that tells people what the file must hold.
    """
    FILE_ADVICE.add(TRIALS, advice)
    FILE_REPORTS.add(TRIALS, report)


def _add_model(catalogue: Catalogue[Model], model: Model) -> None:
    # Models of both kinds are bots, so they share their names.
    if model.name in _SERIES or (model.name in learner_models() and model.name not in catalogue):
        raise PluginError(f"The name {model.name} is taken. Give the model's function another.")
    if model.name not in catalogue and model.title in [other.title for other in catalogue.values()]:
        raise PluginError(f"There is already a {catalogue.kind} with the title {model.title!r}.")
    catalogue.add(model.name, model)


def _check_name(kind: str, name: str) -> None:
    if not _NAME.fullmatch(name):
        raise PluginError(f"A {kind} needs a name of up to 28 small letters, digits, - or _, and not {name!r}.")


def _check_form(task: type[Task]) -> None:
    """The page that plans a study reads every task's form, so one that cannot be made would stop it for all."""
    task = task.with_plugins()
    shown = task.model_json_schema(by_alias=False)["properties"]
    listed = [key for section in task.form_sections() for key in section.settings]
    if wrong := [key for key in listed if key not in shown or listed.count(key) > 1]:
        raise PluginError(f"The form of the task {task.name} lists {wrong[0]} twice, or there is no such setting.")


def _check_preset(name: str) -> None:
    try:
        parse_settings({"preset": name})
    except Invalid as error:
        raise PluginError(f"The preset {name} is not a valid study ({error}).") from None
