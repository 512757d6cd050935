"""Long work says how far it is. Whoever started it chooses how that is shown, and by default it is not."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path

Progress = Callable[[int], object]
"""Told how many more are done."""
Display = Callable[[str, int | None], AbstractContextManager[Progress]]
"""Shows one stage, given its label and its total, if that is known."""

_WORTH_AN_ESTIMATE = 10


def ignore_progress(more: int) -> None:
    """For a stage that has no count to show."""


_display: ContextVar[Display] = ContextVar("display", default=lambda label, total: nullcontext(ignore_progress))


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def stage(label: str, total: int | None = None) -> AbstractContextManager[Progress]:
    """One part of the work. The label names what is counted, as in "Reading participants"."""
    return _display.get()(label, total)


def with_estimate(label: str, seconds: float) -> str:
    """A stage's label, which says from the start how long it should take if that is long."""
    if seconds < _WORTH_AN_ESTIMATE:
        return label
    size, unit = (3600, "hours") if seconds >= 7200 else (60, "minutes") if seconds >= 120 else (1, "seconds")
    count = seconds / size
    return f"{label} (roughly {round(count, -1) if count > 15 else round(count):,.0f} {unit} in all)"


def estimated(seconds: float, part: str = "") -> AbstractContextManager[None]:
    """For work of many stages. Meanwhile each label names this `part`, and says how long the whole should take."""
    display = _display.get()
    return shown_by(lambda label, total: display(with_estimate(f"{part}: {label}" if part else label, seconds), total))


def counting[Item](label: str, total: int, items: Iterable[Item]) -> Iterator[Item]:
    """A stage in which each item is done once the next is asked for."""
    with stage(label, total) as progress:
        for item in items:
            yield item
            progress(1)


def note_stage(path: Path, label: str, done: int = 0, total: int | None = None) -> None:
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps({"label": label, "done": done, "total": total}), encoding="utf-8")
    with suppress(PermissionError):  # Windows cannot replace a file that is being read. The next note will do.
        draft.replace(path)


def noted_in[Item](path: Path, work: Callable[[], Item]) -> Item:
    """What `work` returns. Meanwhile the file holds its stage as JSON, for other processes to read."""

    @contextmanager
    def display(label: str, total: int | None) -> Iterator[Progress]:
        done = 0

        def progress(more: int) -> None:
            nonlocal done
            note_stage(path, label, done := done + more, total)

        progress(0)
        yield progress
        note_stage(path, "Working")

    note_stage(path, "Working")
    with shown_by(display):
        return work()
