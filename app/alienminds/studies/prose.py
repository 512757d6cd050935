"""Markdown, as consent forms, instructions and debriefs use it."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

lazy from markdown_it import MarkdownIt
lazy from markdown_it.token import Token

from ..engine.images import image_name

MOST_BRACKETS = 1000
MOST_CELLS = 10_000
MOST_HTML = 500_000
_MOST_NESTING = 20
"""Enough for lists nine deep. The time that a run of opening brackets takes grows with it."""


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"maxNesting": _MOST_NESTING})
    parser.add_render_rule("image", _image_tag)
    return parser


def is_an_address(target: str) -> bool:
    return bool(re.match(r"//|[a-z][a-z0-9+.-]+:", target, re.IGNORECASE))


def _target(image: Token) -> str:
    """The image's name, or else the address that stands in its place."""
    given = str(image.attrs["src"])
    return given if is_an_address(given) else image_name(unquote(given))


def _image_tag(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    target, alt = _target(tokens[index]), escape(renderer.renderInlineAsText(tokens[index].children, options, env))
    if is_an_address(target):
        return f'<a href="{escape(target)}">{alt}</a>'
    return f'<img data-image="{escape(target)}" alt="{alt}">'


def _rendered(source: str) -> str:
    return str(_parser().render(source))


@lru_cache(maxsize=256)
def images_in(source: str) -> tuple[str, ...]:
    inline = (token for block in _parser().parse(source) for token in block.children or ())
    return tuple(_target(token) for token in inline if token.type == "image")


@lru_cache(maxsize=256)
def markdown(source: str) -> str:
    """Raw HTML is escaped and script links are dropped, so that it needs no sanitiser.

    An image gets its name, from which the page finds its address. One from a third party is only linked to.
    """
    return _rendered(source)


@lru_cache(maxsize=256)
def markdown_fault(source: str) -> str | None:
    """Why a page would be too slow or too large, if it would. Only links and tables can grow far past their source."""
    if (brackets := source.count("[")) > MOST_BRACKETS:
        return f"has {brackets:,} opening brackets, and the limit is {MOST_BRACKETS:,}"
    if sum(map(_most_cells, source.split("\n\n"))) > MOST_CELLS:
        return f"its tables would have more than {MOST_CELLS:,} cells"
    if brackets and len(_rendered(source)) > MOST_HTML:
        return f"its links would make a page of more than {MOST_HTML:,} characters"
    return None


def _most_cells(paragraph: str) -> int:
    """A table fills up its short rows, so every line can have as many cells as the widest."""
    lines = paragraph.splitlines()
    return len(lines) * max((line.count("|") + 1 for line in lines if "|" in line), default=0)
