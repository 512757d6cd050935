"""A setting that is a table, such as a script or rows of counts. It can be pasted, uploaded or written in TOML."""

import csv
import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from .errors import Refusal
from .notes import note
from .spreadsheet import Sheet, Upload, listed, read_sheet


def as_csv(rows: Sequence[Mapping[str, object]], defaults: Mapping[str, str]) -> str:
    """A TOML list of tables as text, so that one reader checks both. The columns that have `defaults` come first."""
    writer = csv.DictWriter(text := io.StringIO(), {**defaults, **{key: "" for row in rows for key in row}})
    writer.writeheader()
    writer.writerows({**defaults, **row} for row in rows)
    return text.getvalue()


@contextmanager
def reading_table(given: str | Upload, name: str, needed: Sequence[str], optional: Collection[str]) -> Iterator[Sheet]:
    """Turns a refusal into the `ValueError` that a setting's validator raises, and notes the columns that are not used.

    `name` is what messages call a text, which has no file's name.
    """
    content = given if isinstance(given, str) else given.content
    try:
        yield (sheet := read_sheet(name if isinstance(given, str) else given.name, content, needed, optional=optional))
    except Refusal as refusal:
        raise ValueError(str(refusal).removesuffix(".")) from None
    if unused := sheet.other_headings({*needed, *optional}):
        note(f"Columns of {sheet.name} that are not used: {listed(unused)}.")
