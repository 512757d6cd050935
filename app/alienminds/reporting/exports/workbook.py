"""Tables as an Excel workbook, in which text is always typed as text.

polars builds the XML a column at a time. A library that is handed each cell takes ten times as long.
"""

import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP64_LIMIT, ZIP_DEFLATED, ZipFile

import polars as pl
from xlsxwriter.utility import xl_col_to_name

from ...engine.frames import Tables, dataframe
from ...studies.part_tables import Columns
from ..office import LONGEST_CELL, RELATIONSHIPS, SCHEMAS, XML, package_files, relationships
from .psychds import codebook

SHEET_ROWS = 1_048_576
_LONGEST_NAME = 31
_NEEDS_A_CODE = re.compile("_(?=x[0-9a-fA-F]{4}_)|[\x00-\x08\x0b-\x1f\ufffe\uffff]")
"""Excel writes what XML cannot hold as _x0000_, and so also the start of any text that looks like such a code."""

_MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
_FONT = '<sz val="11"/><name val="Calibri"/>'
_STYLES = (
    f'<styleSheet {_MAIN}><fonts count="2"><font>{_FONT}</font><font><b/>{_FONT}</font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)
_BOLD = ' s="1"'


@dataclass
class _Sheet:
    """Its rows wait in a file, because the sheets grow side by side and a zip takes one after another."""

    name: str
    width: int
    file: IO[bytes]
    height: int = 0

    def append(self, rows: pl.DataFrame, style: str = "") -> None:
        number = pl.int_range(self.height + 1, self.height + 1 + rows.height, eager=True).cast(pl.String)
        cells = [
            pl.concat_str(pl.lit(f'<c{style} r="{xl_col_to_name(index)}'), number, _rest_of_cell(values))
            for index, values in enumerate(rows)
            if values.count()
        ]
        xml = pl.concat_str(pl.lit('<row r="'), number, pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True)
        pl.select(xml).write_csv(lines := BytesIO(), include_header=False, quote_style="never")
        self.file.write(lines.getbuffer())
        self.height += rows.height

    def copy_to(self, archive: ZipFile, name: str) -> None:
        start = (
            f'{XML}<worksheet {_MAIN}><dimension ref="A1:{xl_col_to_name(self.width - 1)}{self.height}"/>'
            '<sheetViews><sheetView workbookViewId="0">'
            '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
            f'<cols><col min="1" max="{self.width}" width="18" customWidth="1"/></cols><sheetData>'
        )
        # Not every spreadsheet reads Zip64, so it is kept for the sheets that come near to needing it.
        with archive.open(name, "w", force_zip64=self.file.tell() > 0.9 * ZIP64_LIMIT) as part:
            part.write(start.encode())
            self.file.seek(0)
            shutil.copyfileobj(self.file, part)
            part.write(b"</sheetData></worksheet>")


def _rest_of_cell(values: pl.Series) -> pl.Expr:
    """What follows each cell's address, or null if it is empty. Excel has no infinite number, so that is text."""
    if values.dtype == pl.Boolean:
        values = values.cast(pl.Int8)
    texts = values.cast(pl.String)
    is_number = pl.lit(values).is_finite() if values.dtype.is_numeric() else pl.lit(False)
    distinct = pl.select(pl.lit(texts).filter(~is_number).drop_nulls().unique()).to_series()
    as_text = pl.lit(texts).replace(distinct, pl.Series(list(map(_rest_of_text_cell, distinct)), dtype=pl.String))
    return pl.when(is_number).then(pl.concat_str(pl.lit('"><v>'), texts, pl.lit("</v></c>"))).otherwise(as_text)


def _rest_of_text_cell(text: str) -> str:
    coded = _NEEDS_A_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:LONGEST_CELL])
    spaces = "" if text == text.strip() else ' xml:space="preserve"'
    return f'" t="inlineStr"><is><t{spaces}>{escape(coded)}</t></is></c>'


def write_workbook(path: Path, columns: Columns, batches: Iterable[Tables]) -> None:
    """A table too long for one sheet carries on in `name 2`, `name 3` and so on."""
    with ExitStack() as files:

        def new_sheet(table: str, header: Sequence[str], suffix: str = "") -> _Sheet:
            file = files.enter_context(TemporaryFile(dir=path.parent))
            sheet = _Sheet(table[: _LONGEST_NAME - len(suffix)] + suffix, len(header), file)
            sheet.append(pl.DataFrame([header], orient="row"), _BOLD)
            return sheet

        sheets = {table: [new_sheet(table, dataframe({}, columns[table]).columns)] for table in columns}
        for batch in batches:
            for table, frame in batch.items():
                rows, own = dataframe(frame, columns[table]), sheets[table]
                while rows.height:
                    if own[-1].height == SHEET_ROWS:
                        own.append(new_sheet(table, rows.columns, f" {len(own) + 1}"))
                    room = SHEET_ROWS - own[-1].height
                    own[-1].append(rows[:room])
                    rows = rows[room:]
        header, *entries = codebook(columns)
        (last := new_sheet("codebook", header)).append(pl.DataFrame(entries, orient="row"))
        _pack(path, [*(sheet for own in sheets.values() for sheet in own), last])


def _pack(path: Path, sheets: Sequence[_Sheet]) -> None:
    numbered = {f"worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    kinds = dict.fromkeys(numbered, "worksheet") | {"styles.xml": "styles"}
    types = {f"xl/{name}": f"spreadsheetml.{kind}" for name, kind in (kinds | {"workbook.xml": "sheet.main"}).items()}
    tabs = "".join(f'<sheet name={quoteattr(s.name)} sheetId="{n}" r:id="rId{n}"/>' for n, s in enumerate(sheets, 1))
    parts = {
        **package_files("xl/workbook.xml", types),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{RELATIONSHIPS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{tabs}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": relationships(kinds),
        "xl/styles.xml": _STYLES,
    }
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, XML + content)
        for name, sheet in numbered.items():
            sheet.copy_to(archive, f"xl/{name}")
