"""A text as participants will read it, while it is still being typed."""

from collections.abc import Mapping
from dataclasses import replace

from markupsafe import Markup, escape

from ....studies.own_texts import MOST_FILLED, text_fault
from ....studies.prose import markdown_fault
from ....studies.text import PLACEHOLDER, fill
from ....studies.wording import Wording
from ...images import markdown_with_images
from .entries import Entry, Row

_EXAMPLES = {"block": 1, "trial": 1, "total": 5, "page": 1, "number": 1, "count": 2, "tries_left": 3}
"""What the browser fills in from the screen. The preview marks any other such placeholder."""


def preview(row: Row, typed: Mapping[str, str]) -> Markup:
    """`typed` has the words of any of the row's boxes, by path."""
    first = row[0]
    words = {entry: typed.get(entry.path, entry.words) or entry.inherited for entry in row}
    if fault := _fault(words):
        return Markup('<p class="reason">{}</p>').format(fault)
    filled = _filled(first, words)
    if first.is_markdown:
        return Markup(markdown_with_images(filled, first.setup.options.images))
    if first.key:
        filled = fill(filled, {**_EXAMPLES, **first.setup.task.example_values})
    pieces = PLACEHOLDER.split(filled) if first.key else [filled]
    marked = (Markup("<mark>{}</mark>").format(piece) if i % 2 else escape(piece) for i, piece in enumerate(pieces))
    look = next((look for look in ("Heading", "Button") if first.label.startswith(look)), "plain")
    return Markup('<p class="as-{}">{}</p>').format(look.lower(), Markup().join(marked))


def _filled(first: Entry, words: Mapping[Entry, str]) -> str:
    return _wording(words).filled(first.key) if first.key else words[first]


def _wording(words: Mapping[Entry, str]) -> Wording:
    wording = next(iter(words)).setup.wording
    return replace(wording, own={**wording.own, **{entry.key: text for entry, text in words.items()}})


def _fault(words: Mapping[Entry, str]) -> str | None:
    """What saving would refuse. It also keeps a text that is too large from being rendered."""
    first = next(iter(words))
    if sum(map(len, words.values())) > MOST_FILLED:
        return "This is too long."
    if not first.key:
        return markdown_fault(words[first]) if first.is_markdown else None
    wording = _wording(words)
    return next(filter(None, (text_fault(entry.key, wording) for entry in words)), None)
