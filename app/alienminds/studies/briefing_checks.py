"""Whether a study's lists of instruction pages and pretest questions suit its tasks."""

from collections.abc import Iterator, Sequence

from ..engine.briefing import OTHERS, WITHOUT, Entry, unnamed
from ..engine.instructions import PAGE
from ..engine.pretest import CHECK
from ..engine.task_settings import Notice
from ..engine.variants import name_of
from ..errors import did_you_mean
from .condition import Condition
from .own_texts import placeholder_fault
from .parts import Segment
from .prose import markdown_fault
from .setup import Setup

LISTS = {"instruction_pages": "page", "pretest_questions": "pretest question"}
_TEXTS = {"instruction_pages": PAGE, "pretest_questions": CHECK}


def standard_names(setup: Setup, key: str) -> list[str]:
    """Those that the task has with these settings."""
    return setup.task.guide() if key == "instruction_pages" else [quiz.topic for quiz in setup.task.pretest()]


def listed_entries(condition: Condition) -> Iterator[tuple[str, Segment, str, Entry]]:
    """Each entry with its dotted key, a segment that gets it, and the setting that lists it."""
    for segment in condition.segments:
        for key in LISTS:
            entries = getattr(segment.setup.options, key)
            prefix = "" if entries == getattr(condition.options, key) else f"parts.{segment.part}."
            yield from ((f"{prefix}{key}.{number}", segment, key, entry) for number, entry in enumerate(entries, 1))


def briefing_faults(condition: Condition) -> dict[str, str]:
    return {
        path: why
        for path, segment, key, entry in listed_entries(condition)
        if entry.name != OTHERS and (why := entry_fault(entry, segment.setup, key))
    }


def entry_fault(entry: Entry, setup: Setup, key: str) -> str | None:
    """A name need only be one that the task has with some settings, as conditions can differ in their pages."""
    if entry.is_own:
        found = (placeholder_fault(x, {*setup.wording.values}) or markdown_fault(x) for x in entry.words().values())
        return next(filter(None, found), None)
    name, has = entry.name.removeprefix(WITHOUT), standard_names(setup, key)
    if name in has or _TEXTS[key] + name in map(name_of, setup.standard_text):
        return None
    hint = did_you_mean(name, has) or f". It has {', '.join(has) or 'none'}"
    return f"the task has no {LISTS[key]} called {name}{hint}"


def briefing_notices(setup: Setup) -> Iterator[Notice]:
    for key, noun in LISTS.items():
        entries: Sequence[Entry] = getattr(setup.options, key)
        if entries and all(entry.name != OTHERS for entry in entries):
            for name in unnamed(entries, standard_names(setup, key)):
                yield Notice(
                    f"The {noun} “{name}” is not listed", f'nobody gets it. List it as "-{name}" if that is meant.'
                )
