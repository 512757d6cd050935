"""A study's words as one table for a translator, and that table as it comes back."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from xlsxwriter import Workbook

from ....errors import Faults, Invalid, Refusal
from ....notes import note
from ....reporting.office import LONGEST_CELL
from ....spreadsheet import SheetRow, Upload, as_text_cell, is_unicode, listed, read_sheet
from ..editing import tidied
from .entries import Entry, Scope
from .status import Status

FIELD = "translation"
LANGUAGE = "language"
_HEADER = ("key", "screen", "label", "original", "translation", "status", "note")
_WIDTHS = (14, 18, 30, 60, 60, 12, 40)
_WESTERN = {"af", "ca", "da", "de", "en", "es", "et", "eu", "fi", "fr", "gl", "id", "is", "it", "nb", "nl", "nn", "no"}
_WESTERN |= {"ms", "pt", "sv", "sw"}
"""The languages that Windows saves in the one encoding which is tried after Unicode."""
_LOST_LETTERS = re.compile(r"\?\?\?|\?[^\W\d_]{2}|\N{REPLACEMENT CHARACTER}")


def _rows(scope: Scope, statuses: Mapping[str, Status]) -> Iterator[tuple[str, ...]]:
    yield _HEADER
    if scope.is_whole:
        code = "" if scope.is_in_english else scope.settings.options.language
        yield LANGUAGE, "", "The code of the language", "en", code, "", "Such as de, or pt-BR."
    for screen in scope.screens:
        for entry in screen.entries:
            status = statuses.get(entry.path, Status(""))
            # A setting, such as the consent form, keeps no original beside its present words.
            translation = entry.words if entry.key and entry.is_own else ""
            advice = " ".join(filter(None, (entry.advice, status.why)))
            yield entry.path, screen.title, entry.label, entry.inherited, translation, status.name, advice


def as_csv(scope: Scope, statuses: Mapping[str, Status]) -> bytes:
    """Excel takes a file for UTF-8 only if it has a byte order mark."""
    csv.writer(text := io.StringIO()).writerows(map(as_text_cell, row) for row in _rows(scope, statuses))
    return text.getvalue().encode("utf-8-sig")


def as_workbook(scope: Scope, statuses: Mapping[str, Status]) -> bytes:
    with Workbook(content := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet("Texts")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        # With the format for text, Excel leaves a translation such as 1/2 or -5 as it is typed.
        as_typed = book.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        for column, width in enumerate(_WIDTHS):
            sheet.set_column(column, column, width, as_typed)
        for number, row in enumerate(_rows(scope, statuses)):
            if max(map(len, row)) > LONGEST_CELL:
                raise Refusal(f"{row[0]} is longer than a cell of Excel can be. Download the CSV file instead.")
            for column, cell in enumerate(row):
                _write_text(sheet, number, column, cell)
    return content.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would write it unescaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    else:
        sheet.write_string(row, column, text)


@dataclass
class Translation:
    words: dict[str, str] = field(default_factory=dict)
    """By path."""
    lines: dict[str, int] = field(default_factory=dict)
    stale: list[str] = field(default_factory=list)
    """The paths whose original in the file is no longer the study's."""
    language: str = ""


def read_translation(upload: Upload, scope: Scope) -> Translation:
    """An empty cell or a missing row changes nothing. The rows may be in any order."""
    try:
        found = _read(upload, scope)
    except Invalid:
        raise
    except Refusal as refusal:
        raise Invalid({FIELD: str(refusal)}) from None
    language = (found.language or scope.settings.options.language).partition("-")[0].lower()
    if not is_unicode(*upload) and (language not in _WESTERN or language == "en"):
        raise Invalid({FIELD: "its letters cannot be read with certainty. Save it as CSV UTF-8, or as a workbook"})
    return found


def _read(upload: Upload, scope: Scope) -> Translation:
    sheet = read_sheet(*upload, ("key", "original"), ("key", "translation"), optional=_HEADER)
    # Translators often head their column with the name of their language.
    column = sheet.indices.get("translation", sheet.indices.get("original", 0) + 1)
    if column in (sheet.indices.get(name) for name in _HEADER if name != "translation"):
        raise Refusal(f"{upload.name} lacks the column translation.")
    found, faults, unknown, overwritten = Translation(), Faults(), [], 0
    entries = {path.lower(): entry for path, entry in scope.entries.items()}
    for row in sheet:
        key, words = row["key"].lower(), _text(row.cell_at(column))
        entry = entries.get(key)
        is_stale = bool(entry and row["original"] and _text(row["original"]).split() != entry.inherited.split())
        if not words:
            overwritten += is_stale
        elif key == LANGUAGE and scope.is_whole:
            found.language = words
        elif not entry:
            unknown.append(key or f"line {row.line}")
        elif fault := _fault(row, entry, words, found):
            faults.add(f"Line {row.line} ({entry.label})", fault)
        else:
            found.words[entry.path], found.lines[entry.path] = words, row.line
            if is_stale and entry.key:
                found.stale.append(entry.path)
    faults.raise_any()
    if not found.words:
        raise Refusal(_why_empty(upload.name, bool(unknown), bool(overwritten)))
    if unknown:
        note(f"These are not among the texts of this page, and are left out: {listed(unknown)}.")
    return found


def _text(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from running it as a formula."""
    return tidied(cell[1:] if cell.startswith("'") and as_text_cell(cell[1:]) == cell else str(cell))


def _fault(row: SheetRow, entry: Entry, words: str, found: Translation) -> str | None:
    if found.words.get(entry.path, words) != words:
        return f"line {found.lines[entry.path]} has another translation of the same text"
    if words in ("#NAME?", "#VALUE!", "#REF!", "#ERROR!"):
        return "the spreadsheet took it for a formula. Type it again, with an apostrophe in front"
    if _LOST_LETTERS.search(re.sub(r"\S+://\S+", "", words)) and words not in (entry.words, row["original"]):
        return "some letters have turned into question marks. Save the file as CSV UTF-8, or as a workbook"
    return None


def _why_empty(name: str, has_other_keys: bool, has_other_originals: bool) -> str:
    if has_other_keys:
        return f"{name} has none of this page's texts. Upload it on the page that it was downloaded from."
    if has_other_originals:
        return f"{name} seems to have its translations in the column original. Move them to the column translation."
    return f"{name} has nothing in the column translation."
