"""Settings that are allowed, but that may not do what the researcher expects."""

from collections.abc import Iterator, Sequence

from ..engine.problems import ProblemTask
from ..engine.questions import KINDS_THAT_USE, Question
from ..engine.run import Json
from ..engine.task import Task
from ..engine.task_settings import Notice, missed_problems
from .briefing_checks import briefing_notices
from .courses import moving_count
from .options import Options
from .presets import PRESETS, left_in_the_preset
from .settings import Condition, Settings, parse_settings
from .text_notices import text_notices


def standing_notices(settings: Settings) -> list[str]:
    """What is worth saying for as long as the settings stay as they are."""
    notices = []
    for notice, names in settings.conditions_by(_design_notices).items():
        where = "" if len(names) == len(settings.conditions) else f" in {', '.join(names)}"
        notices.append(f"{notice.fact}{where}, so {notice.consequence}")
    return notices + text_notices(settings)


def _design_notices(condition: Condition) -> Iterator[Notice]:
    if (
        any(question.right_answer for question in condition.questions)
        and not condition.options.exclude_attention_misses
    ):
        yield Notice("No exclusion rule counts the attention checks", "the report keeps those who miss them.")
    for part in (part for part in condition.parts if not part.practice):
        notices = [notice for segment in part.segments for notice in segment.task.notices()]
        notices += [notice for segment in part.segments for notice in briefing_notices(segment.setup)]
        if isinstance(part.task, ProblemTask):
            notices += missed_problems(part.task.problem_order, part.problem_count, part.block_count)
        where = f" in the part {part.name}" if part.name else ""
        yield from (Notice(notice.fact + where, notice.consequence) for notice in notices)


def change_notices(settings: Settings, earlier: Settings | None = None) -> list[str]:
    """A sentence for each setting that was just given and that nothing reads.

    A new study is compared with its preset, or with the defaults, because an exported file lists every setting.
    """
    before = earlier.values() if earlier else _starting_values(settings)
    return [
        *_unused_in_the_study(settings, before),
        *_unused_in_conditions(settings, before),
        *_unused_in_parts(settings, before),
        *_left_behind_by_presets(settings, before),
        *_unused_in_questions(settings, before),
    ]


def _starting_values(settings: Settings) -> Json:
    if settings.preset:
        return parse_settings({"preset": settings.preset}).values()
    defaults = {**settings.base.task.defaults(), **Options().model_dump(mode="json")}
    return defaults | {"conditions": {}, "factors": {}, "parts": []}


def _title(task: Task, key: str) -> str:
    return (type(task).model_fields | Options.model_fields)[key].title or key


def _why_unused(settings: Settings, name: str, key: str) -> str | None:
    """Why nothing in a condition reads the value that the study or that condition gives a setting."""
    condition = settings.conditions[name]
    tasks = [segment.task for segment in condition.segments]
    if key in ("pretest_tries", "exclude_pretest_mistakes") and not any(x.setup.quizzes for x in condition.segments):
        return "this design has no pretest"
    if key == "exclude_attention_misses" and not any(question.right_answer for question in condition.questions):
        return "no question has a right answer"
    if key in ("bonus_per_point", "paid_blocks") and not condition.is_scored:
        return "no answer in this task is right or wrong"
    if key == "part_order" and condition.options.part_order != "listed" and moving_count(condition.parts) < 2:
        return "fewer than two parts can move"
    if key not in type(condition.task).model_fields:
        return None
    if settings.parts:
        changes = settings.changes(name).get("parts", {})
        heirs = [own["name"] for own in settings.parts if {"task", key}.isdisjoint(own | changes.get(own["name"], {}))]
        tasks = [segment.task for segment in condition.segments if segment.part in heirs]
    return _unread_by(tasks, key) if tasks else "every part sets its own"


def _unread_by(tasks: Sequence[Task], key: str) -> str | None:
    reasons = [task.why_unused(key) for task in tasks]
    return reasons[0] if reasons and all(reasons) else None


def _unused_in_the_study(settings: Settings, before: Json) -> Iterator[str]:
    for key, value in settings.values().items():
        if value == before.get(key, value) or key in ("conditions", "factors", "parts", "text"):
            continue
        readers = [name for name in settings.conditions if key not in settings.changes(name)]
        reasons = [_why_unused(settings, name, key) for name in readers] or ["every condition sets its own"]
        if all(reasons):
            yield f"{_title(settings.base.task, key)} has no effect, because {reasons[0]}."


def _unused_in_conditions(settings: Settings, before: Json) -> Iterator[str]:
    layers = [
        (f"the condition {name}", [name], own, before["conditions"].get(name, {}))
        for name, own in settings.overrides.items()
    ]
    for factor, levels in settings.factors.items():
        for level, own in levels.items():
            cells = [name for name, condition in settings.conditions.items() if condition.levels[factor] == level]
            layers.append((f"the level {level} of {factor}", cells, own, before["factors"].get(factor, {}).get(level)))
    for layer, names, own, earlier in layers:
        for key in (key for key, value in own.items() if value != (earlier or {}).get(key)):
            if all(reasons := [_why_unused(settings, name, key) for name in names]):
                yield f"In {layer}, {_title(settings.base.task, key)} has no effect, because {reasons[0]}."


def _unused_in_parts(settings: Settings, before: Json) -> Iterator[str]:
    """A part that inherits nothing lists every setting, so only the others can be told."""
    earlier = {part["name"]: part for part in before["parts"]}
    for part in (part for part in settings.parts if "task" not in part):
        name, conditions = part["name"], settings.conditions.values()
        tasks = [segment.task for condition in conditions for segment in condition.segments if segment.part == name]
        for key, value in part.items():
            if value != earlier.get(name, {}).get(key) and (reason := _unread_by(tasks, key)):
                yield f"In the part {name}, {_title(settings.base.task, key)} has no effect, because {reason}."


def _left_behind_by_presets(settings: Settings, before: Json) -> Iterator[str]:
    """What a preset says of a whole study does not come with it into a part."""
    known = {settings.preset, *(part.get("preset") for part in before["parts"])}
    for part in (part for part in settings.parts if part.get("preset") in PRESETS.keys() - known):
        left = left_in_the_preset(settings.values(), PRESETS[part["preset"]].values)
        opening = f"The part {part['name']} comes without its preset's"
        if left.keys() & {"conditions", "factors"}:
            yield f"{opening} conditions, so everyone gets the same version of it."
        if left.get("paid_blocks") == "one":
            title = Options.model_fields["paid_blocks"].title
            yield f"{opening} rule that one block is paid, so all of them earn points. To change that, set {title}."


def _unused_in_questions(settings: Settings, before: Json) -> Iterator[str]:
    for question in settings.options.questions:
        if question.model_dump(mode="json") in before["questions"]:
            continue
        for key, kinds in KINDS_THAT_USE.items():
            field = Question.model_fields[key]
            if question.kind not in kinds and getattr(question, key) != field.default:
                reason = f"its kind is not {' or '.join(kinds)}"
                yield f"In the question {question.name}, {field.title} has no effect, because {reason}."
