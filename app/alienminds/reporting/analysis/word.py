"""A table as a Word document, with the three rules that journals ask for."""

import io
import re
from collections.abc import Sequence
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ..office import SCHEMAS, XML, package_files
from .document import Grid

_MAIN = "word/document.xml"
_PACKAGE = package_files(_MAIN, {_MAIN: "wordprocessingml.document.main"})
_TEXT_WIDTH, _CHARACTER_WIDTH = 9000, 105
"""In twentieths of a point: between the margins of A4 or US Letter, and of a digit in 10-point type."""
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _rule(side: str) -> str:
    return f'<w:{side} w:val="single" w:sz="6" w:space="0" w:color="000000"/>'


def _paragraph(text: object, points: int, layout: str = "", look: str = "") -> str:
    content = escape(_NOT_XML.sub("\N{REPLACEMENT CHARACTER}", str(text)))
    return (
        f'<w:p><w:pPr>{layout}</w:pPr><w:r><w:rPr>{look}<w:sz w:val="{2 * points}"/></w:rPr>'
        f'<w:t xml:space="preserve">{content}</w:t></w:r></w:p>'
    )


def _table(grid: Grid) -> str:
    characters = grid.widths()
    scale = min(_CHARACTER_WIDTH, _TEXT_WIDTH // sum(characters))
    widths, points = [scale * count for count in characters], 10 if scale > 75 else 8

    def row(cells: Sequence[object], heading: bool = False) -> str:
        border = f"<w:tcBorders>{_rule('bottom')}</w:tcBorders>" if heading else ""
        parts = [f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' if heading else ''}</w:trPr>"]
        for column, (cell, width) in enumerate(zip(cells, widths, strict=True)):
            layout = f'<w:spacing w:before="30" w:after="30"/><w:jc w:val="{"right" if column else "left"}"/>'
            parts.append(f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{border}</w:tcPr>')
            parts.append(f"{_paragraph(cell, points, layout)}</w:tc>")
        return "".join([*parts, "</w:tr>"])

    margins = "".join(f'<w:{side} w:w="60" w:type="dxa"/>' for side in ("left", "right"))
    columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"<w:tblBorders>{_rule('top')}{_rule('bottom')}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>"
        f"<w:tblGrid>{columns}</w:tblGrid>{row(grid.header, heading=True)}{''.join(map(row, grid.rows))}</w:tbl>"
    )


def as_word(grid: Grid, note: str = "") -> bytes:
    """It holds no date, so the same table gives the same bytes."""
    caption = _paragraph(grid.caption, 11, '<w:keepNext/><w:spacing w:after="120"/>', "<w:i/>")
    body = caption + _table(grid) + _paragraph(note, 9, '<w:spacing w:before="80"/>')
    document = f'<w:document xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"><w:body>{body}</w:body></w:document>'
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in (_PACKAGE | {_MAIN: document}).items():
            archive.writestr(ZipInfo(name), XML + content, ZIP_DEFLATED)
    return file.getvalue()
