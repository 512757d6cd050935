"""A design's plan as JSON, and that plan as a document."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from ... import __version__
from ...engine.run import Json
from ...errors import Refusal
from ...progress import estimated
from ...reporting.analysis.document import Attachment, Document, Item, Note, Section
from ...reporting.analysis.layout import each_task, task_named
from ...reporting.analysis.numbers import plain
from ...reporting.analysis.procedure import procedure, settings_as_json
from ...reporting.analysis.within import analysed_segments, analysed_tasks, in_words, within_factors
from ...studies.settings import Condition, Settings
from . import contrasts, factors
from .conditions import seconds_to_simulate, simulate
from .planners import planner_of
from .preregistration import learners_used, preregistration

FEWEST, MOST = 6, 2000
"""Participants in a condition."""
LARGEST_EFFECT = 10
_ONE_BY_ONE = (
    "This task's parts and problems are simulated one by one, which understates the power of a contrast. The report "
    "pools them."
)


def plan(
    name: str,
    settings: Settings,
    participants: int,
    learners: Mapping[str, str],
    effect_size: float = 0.5,
    seed: int = 0,
) -> Json:
    if not FEWEST <= participants <= MOST:
        raise Refusal(f"Plan for {FEWEST} to {MOST:,} participants in each condition.")
    if not 0 < effect_size <= LARGEST_EFFECT:
        raise Refusal(f"An effect size is above 0 and at most {LARGEST_EFFECT}, in standard deviations.")
    if not (tasks := analysed_tasks(settings.conditions.values())):
        raise Refusal("There is nothing to plan for, as the study has no blocks but for practice.")
    seconds = sum(seconds_to_simulate(own, task) for task in tasks for own in _conditions_with(settings, task).values())
    first, *others = (
        _task_plan(settings, task, participants, _learners_of(task, tasks, learners), effect_size, seed, seconds)
        for task in tasks
    )
    about = {"name": name, "alienminds": __version__, "seed": seed, "learners": dict(learners)}
    found: Json = plain(about | first | {"other_tasks": others})
    return found | {"preregistration": preregistration(settings, found)}


def _learners_of(task: str, tasks: Sequence[str], learners: Mapping[str, str]) -> dict[str, str]:
    """`TASK.key` is for that task. Every task's learners can lapse, and any other key is for the first task."""
    plain_keys = {key: text for key, text in learners.items() if key.partition(".")[0] not in tasks}
    own = {key.removeprefix(f"{task}."): text for key, text in learners.items() if key.startswith(f"{task}.")}
    return {key: text for key, text in plain_keys.items() if task == tasks[0] or key == "lapse"} | own


def _conditions_with(settings: Settings, task: str) -> dict[str, Condition]:
    return {name: condition for name, condition in settings.conditions.items() if analysed_segments(condition, task)}


def _task_plan(
    settings: Settings,
    task: str,
    participants: int,
    learners: Mapping[str, str],
    effect_size: float,
    seed: int,
    seconds_in_all: float,
) -> Json:
    own = _conditions_with(settings, task)
    within, conditions = within_factors(own.values(), task), {}
    for number, (name, condition) in enumerate(own.items(), 1):
        about = settings_as_json(condition) | {
            "procedure": " ".join(procedure(condition)),
            "participants": participants,
        }
        with estimated(seconds_in_all, f"Condition {number} of {len(own)}" if len(own) > 1 else ""):
            # Every condition starts from the same seed, so that chance makes no difference between like ones.
            conditions[name] = about | simulate(condition, task, within, participants, seed, learners)
    crossed = {name: list(levels) for name, levels in settings.factors.items()}
    by_levels = {tuple(map(condition.levels.get, crossed)): name for name, condition in settings.conditions.items()}
    cells = [by_levels[cell] for cell in product(*crossed.values())] if crossed else list(own)
    is_yoked = any(condition.watches for condition in own.values())
    return contrasts.contrast_power(conditions, participants, effect_size) | {
        "task": task,
        "conditions": conditions,
        "factors": crossed,
        "within_factors": [factor.as_json() for factor in within],
        "effects": []
        if is_yoked
        else factors.effect_power(conditions, crossed, cells, within, participants, effect_size),
        "within_contrasts": factors.within_power(conditions, within, participants, effect_size),
    }


def _task_sections(results: Json) -> Iterator[Section]:
    conditions, present = results["conditions"], planner_of(results["task"]).present
    notes = in_words(results["within_factors"])
    yield Section("Power for a contrast", [*factors.present(results), *notes, *contrasts.present(results)])
    for name, found in conditions.items():
        title = f"Condition: {name}" if len(conditions) > 1 else "What this design can show"
        yield Section(title, [found["procedure"], *([_ONE_BY_ONE] if "by_part" in found else present(found))])
        yield from (Section(f"{title}, part {part}", list(present(x))) for part, x in found.get("by_part", {}).items())


def document(results: Json) -> Document:
    tasks = each_task(results)
    opening: list[Item] = [Note("Everything here is simulated.")]
    opening += dict.fromkeys(map(learners_used, tasks))
    if not results["learners"]:
        opening.append("They never lapse. To plan for people who sometimes guess, give them a lapse rate, such as 0.3.")
    draft = Attachment("preregistration", "A draft of the preregistration", "md", results["preregistration"])
    sections = [Section("Summary", [*opening, draft])]
    sections += [section for own in tasks for section in task_named(_task_sections(own), own, len(tasks))]
    return Document(f"{results['name']}-plan", f"Plan for {results['name']} (simulated)", sections, "Simulated data")
