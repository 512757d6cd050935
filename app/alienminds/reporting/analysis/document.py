"""A report before it is laid out: sections of paragraphs, tables and figures."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...spreadsheet import as_text_cell
from .numbers import UNDEFINED

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Rows = Sequence[Sequence[object]]
_WIDEST_COLUMN = 64


@dataclass(frozen=True)
class Note:
    """A paragraph that the reader must not miss."""

    text: str


@dataclass(frozen=True)
class Grid:
    """A table. The first cell of each row is its heading."""

    caption: str
    header: Sequence[str]
    rows: Rows

    def without_empty_columns(self) -> Grid:
        kept = [i for i in range(len(self.header)) if any(row[i] != UNDEFINED for row in self.rows)]
        return Grid(self.caption, [self.header[i] for i in kept], [[row[i] for i in kept] for row in self.rows])

    def widths(self) -> list[int]:
        """The characters that each column needs in print, with its gap. Headings and long cells wrap between words."""
        widths = []
        for column in zip(self.header, *self.rows, strict=True):
            title, *cells = map(str, column)
            longest_word = max(map(len, " ".join([title, *cells]).split()), default=0)
            longest_line = max([len(title) // 2, *map(len, cells)])
            widths.append(2 + max(longest_word, min(longest_line, _WIDEST_COLUMN)))
        return widths


@dataclass(frozen=True)
class Data:
    """A table to download. Its first row is the header."""

    name: str
    label: str
    rows: Rows

    def csv(self) -> bytes:
        text = io.StringIO()
        # A label can come from an uploaded file, and a spreadsheet must not run it.
        csv.writer(text).writerows([as_text_cell(x) if isinstance(x, str) else x for x in row] for row in self.rows)
        return text.getvalue().encode()


@dataclass(frozen=True)
class Chart:
    """`data.label` is the figure's short description, and `inches` its width and height in print."""

    data: Data
    caption: str
    inches: tuple[float, float]
    draw: Callable[[Figure], None]


@dataclass(frozen=True)
class Attachment:
    """A text file to download."""

    name: str
    label: str
    extension: str
    content: str


Item = str | Note | Grid | Data | Chart | Attachment


@dataclass(frozen=True)
class Section:
    title: str
    items: Sequence[Item]


@dataclass(frozen=True)
class Document:
    """`name` starts the name of each file that downloads from it. `stamp` goes on each figure and table."""

    name: str
    title: str
    sections: Sequence[Section]
    stamp: str = ""


def as_text(document: Document) -> str:
    """For a terminal: everything but the figures and downloads."""
    parts = [document.title]
    for section in document.sections:
        parts.append(f"{section.title}\n{'=' * len(section.title)}")
        for item in section.items:
            if isinstance(item, Grid):
                parts.append("\n".join([item.caption, *_aligned([item.header, *item.rows])]))
            elif isinstance(item, str | Note):
                parts.append(item if isinstance(item, str) else item.text)
    return "\n\n".join(parts)


def _aligned(rows: Rows) -> Iterable[str]:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(str(cell).ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
