"""The rules that span several settings. Each gives its reasons by key, so that one refusal can hold them all."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import islice

from ..engine.questions import READ_AS_MISSING
from ..engine.task import TASKS, YOKED_TO
from ..errors import MOST_FAULTS, did_you_mean
from . import own_texts
from .briefing_checks import briefing_faults
from .condition import Condition
from .images.uses import image_faults
from .presets import PRESETS
from .prose import markdown_fault
from .setup import Setup

MAX_CONDITIONS = 32
MAX_SCREENS = 5000
_CONDITION_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,39}")
_READ_AS_A_VALUE = {*READ_AS_MISSING, "inf", "true", "false", "t", "f"}


def unknown_keys(given: Iterable[str], known: Collection[str], noun: str) -> dict[str, str]:
    unknown = islice((key[:80] for key in given if key not in known), MOST_FAULTS)
    return {key: f"not a {noun} of this study{did_you_mean(key, known)}" for key in unknown}


def preset_faults(name: object) -> dict[str, str]:
    return {} if isinstance(name, str) and name in PRESETS else {"preset": f"choose from {', '.join(PRESETS)}"}


def task_faults(name: object) -> dict[str, str]:
    if isinstance(name, str) and name in TASKS:
        return {}
    return {"task": f"give a preset, or choose a task from {', '.join(TASKS)}"}


def condition_name_fault(name: str) -> str | None:
    if not _CONDITION_NAME.fullmatch(name):
        return "a name starts with a letter, and has up to 40 letters, digits, - or _"
    return value_like_fault(name)


def value_like_fault(name: str) -> str | None:
    if name.lower() in _READ_AS_A_VALUE:
        return "R or pandas would read this name as a value, so choose another"
    return None


def condition_faults(condition: Condition, changed: Collection[str]) -> dict[str, str]:
    prose = {key: markdown_fault(getattr(condition.options, key)) for key in ("consent", "debrief")}
    faults = {key: why for key, why in prose.items() if why}
    faults |= {f"text.{key}": why for key, why in _text_faults(condition).items()}
    for segment in condition.segments if condition.is_composed else ():
        for key, why in _text_faults(segment.setup).items():
            faults.setdefault(segment.text_paths.get(key, f"text.{key}"), f"{why} (in {segment.description})")
    return image_faults(condition) | briefing_faults(condition) | faults | _length_fault(condition, changed)


def _text_faults(setup: Setup) -> dict[str, str]:
    if not (own := setup.options.text):
        return {}
    wording = setup.wording
    reasons = unknown_keys(own, {*wording.keys, *wording.standard}, "text")
    return reasons | {k: why for k in own if k in wording.standard and (why := own_texts.text_fault(k, wording))}


def _length_fault(condition: Condition, changed: Collection[str]) -> dict[str, str]:
    if (screens := condition.screens) <= MAX_SCREENS:
        return {} if screens else {"task": "the visit would have no screens"}
    longest = max(condition.parts, key=lambda part: part.screens)
    lengthening = [key for key in longest.task.length_settings if key in type(longest.task).model_fields]
    blamed, *_ = *(key for key in lengthening if key in changed), *lengthening, "task"
    return {longest.path + blamed: f"the visit would have {screens:,} screens, and the limit is {MAX_SCREENS:,}"}


def yoking_faults(base: Condition, conditions: Mapping[str, Condition], names: Collection[str]) -> dict[str, str]:
    """`names` also has the conditions with faults of their own, of which nothing more can be said."""
    for path, setup in [("", base), *((segment.path, segment.setup) for segment in base.segments)]:
        if setup.task.watches:
            return {f"{path}{YOKED_TO}": "set it for one condition, and not for the whole study"}
    reasons = {}
    for name, condition in conditions.items():
        watched, key = condition.watches, f"conditions.{name}.{YOKED_TO}"
        if not watched or (watched in names and watched not in conditions):
            continue
        if watched not in conditions or conditions[watched].watches:
            reasons[key] = "give the name of another condition, whose participants choose their own tests"
        elif any(segment.task.watches not in ("", watched) for segment in condition.segments):
            reasons[key] = "all the parts of a condition that are yoked must be yoked to the same one"
        elif differing := condition.differences(conditions[watched]):
            reasons[key] = f"to see the same trials, the two conditions must agree in {', '.join(differing)}"
    return reasons
