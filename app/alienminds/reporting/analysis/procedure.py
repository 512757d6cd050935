"""What the participants of a condition did, in words and as JSON, for reports and plans."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from ...engine.run import Json
from ...engine.task import Task
from ...studies.condition import Condition
from ...studies.parts import Part, Segment
from ...studies.settings import Settings
from ...studies.setup import Setup
from .analyses import analysis_of
from .analysis import BRIEFED
from .numbers import counted, joined, spelled

_ORDERS = {
    "listed": "in this order",
    "shuffled": "in an order that was shuffled for each participant",
    "balanced": "in an order that was balanced over participants by a Latin square",
}
_LONGEST_VALUE = 40


def procedure(condition: Condition) -> list[str]:
    """Paragraphs. A study with no parts and no problems of their own has one."""
    parts = condition.parts
    paragraphs = [_part(part) for part in parts]
    if len(parts) > 1:
        order = condition.options.part_order
        fixed = [part.name for part in parts if part.place == "fixed" and order != "listed"]
        paragraphs.insert(
            0,
            f"The visit had {len(parts)} parts, {_ORDERS[order]}: {joined(part.name for part in parts)}. "
            + (f"The place of {joined(fixed)} was fixed. " if fixed else "")
            + "Instructions and pretest questions that a participant had already had were not repeated.",
        )
    if condition.options.paid_blocks == "one":
        paragraphs[0] += " The points of one block of the visit, drawn at random, counted for the bonus."
    return paragraphs


def without_repeats(paragraphs: Sequence[str], earlier: Collection[str]) -> list[str]:
    """A condition's `procedure`, less the parts that an earlier condition had just the same."""
    first, *parts = paragraphs
    new = [paragraph for paragraph in parts if paragraph not in earlier]
    return [first + " A part that is not described again was as above." if new != parts else first, *new]


def crossing(settings: Settings) -> list[str]:
    """A sentence on the factors, if there are any."""
    factors = [f"{name} ({joined(levels, 'or')})" for name, levels in settings.factors.items()]
    if len(factors) < 2:
        return [f"The factor {factor} varied between participants." for factor in factors]
    return [f"The factors {joined(factors)} were crossed between participants."]


def _problems(part: Part) -> list[Segment]:
    """Each problem with settings of its own, once however often it is shown."""
    return list({segment.problem: segment for segment in part.segments if segment.problem}.values())


def _part(part: Part) -> str:
    practice = " (practice, neither paid nor analysed)" if part.practice else ""
    heading = [f"Part {part.name}{practice}."] if part.name else []
    words = _with_true_briefing(analysis_of(part.task.name).procedure(part.task), part.setup)
    if len(problems := _problems(part)) < 2 and part.block_count == part.task.block_count:
        return " ".join([*heading, words])
    order = "in the order listed" if getattr(part.task, "problem_order", "") == "listed" else "in a shuffled order"
    opening = (
        f"Each participant had {counted(part.block_count, 'block')}, dealt {order} from "
        f"{counted(len(problems), 'problem')}. Problem 1 ran as follows."
    )
    return " ".join([*heading, opening, words, *_differences(problems)])


def _with_true_briefing(words: str, setup: Setup) -> str:
    """A task describes itself with its own instructions and pretest, which a study can take away."""
    given = [what for what, own in (("instructions", setup.pages), ("a pretest", setup.quizzes)) if own]
    if not words.startswith(BRIEFED):
        return words
    rest = words.removeprefix(BRIEFED)
    return f"After {joined(given)}, {rest}" if given else rest[0].upper() + rest[1:]


def _differences(problems: Sequence[Segment]) -> Iterator[str]:
    values, fields = [segment.task.model_dump() for segment in problems], type(problems[0].task).model_fields
    found = []
    for key in (key for key in values[0] if key != "problems" and any(own[key] != values[0][key] for own in values)):
        numbers: dict[str, list[int]] = {}
        for number, own in enumerate(values, 1):
            numbers.setdefault(spelled(own[key]), []).append(number)
        is_short = all(len(value) <= _LONGEST_VALUE and "\n" not in value for value in numbers)
        levels = (f"{value} in {_numbered(own)}" for value, own in numbers.items())
        found.append(f"{fields[key].title}: {'; '.join(levels) if is_short else 'not the same in all'}.")
    if found:
        yield f"These settings differed by problem. {' '.join(found)}"
    elif len(problems) > 1:
        yield "The other problems had the same settings."


def _numbered(numbers: Sequence[int]) -> str:
    """Such as `problems 1–3, 7`."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    spans = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"problems {spans}" if len(numbers) > 1 else f"problem {spans}"


def _in_use(task: Task) -> Json:
    return task.model_dump(mode="json", exclude=task.idle_settings())


def settings_as_json(condition: Condition) -> Json:
    """A part's `settings` are its first problem's, and `problems` holds where each differs from those."""
    parts = []
    for part in condition.parts if condition.is_composed else ():
        first = _in_use(part.task)
        problems = [{k: x for k, x in _in_use(own.task).items() if x != first.get(k)} for own in _problems(part)]
        about = {"name": part.name, "task": part.task.name, "practice": part.practice, "blocks": part.block_count}
        parts.append(about | {"settings": first, "problems": problems})
    return {"settings": _in_use(condition.task), "levels": dict(condition.levels), "parts": parts}
