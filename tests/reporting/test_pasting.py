"""Tables for Word and LaTeX, and the layout of figures."""

import io
import os
import re
import shutil
import subprocess
from base64 import b64decode
from xml.etree import ElementTree

import docx
import pytest

from alienminds.reporting.analysis.document import Chart, Data, Grid
from alienminds.reporting.analysis.drawing import panels, render
from alienminds.reporting.analysis.latex import as_latex, escaped
from alienminds.reporting.analysis.word import as_word
from tests.support.commands import ok

AWKWARD = Grid(
    "Shares & <b>sizes</b>, 100% of ΔP",
    ["[first]", "χ² and R²", "p₁ − p₀"],
    [
        ["*a_b {c} #1 $2 ~^", r"\input{secret}", "δ = ∞"],
        ["[0.1, 0.2]", "A>B|A→B←C", "é ü ñ ß ø ž ệ ά 中 🙂"],
        ["αβγδεζηθικλμ νξοπρστυφχψω", "ΓΔΘΛ ΞΠΣ ΦΨΩ", "“≤ ≥ ± × – — … ½ µ €”"],
        ["", 12, "a -- b"],
    ],
)
LONG = Grid("Long", ["Number", "Square"], [[n, n * n] for n in range(800)])
WIDE = Grid(
    "Wide", ["Model", *["A heading of some length"] * 7], [["Rational test", *["51.0% [48.2%, 53.9%]"] * 7]] * 40
)


def compiled(folder, tables):
    """pdflatex's log, for a document that loads nothing but booktabs."""
    if not shutil.which("pdflatex") and not os.environ.get("CI"):
        pytest.skip("pdflatex is not installed")
    start = rb"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (folder / "paper.tex").write_bytes(b"\n".join([start, *tables, rb"\end{document}"]))
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout
    return (folder / "paper.log").read_text()


def cells(content):
    (table,) = docx.Document(io.BytesIO(content)).tables
    return [[cell.text for cell in row.cells] for row in table.rows]


def test_word_holds_every_cell_as_it_was_written():
    content = as_word(AWKWARD, "Simulated data")
    assert cells(content) == [list(map(str, row)) for row in [AWKWARD.header, *AWKWARD.rows]]
    assert [p.text for p in docx.Document(io.BytesIO(content)).paragraphs] == [AWKWARD.caption, "Simulated data"]
    assert cells(as_word(Grid("", ["a\x00b"], []))) == [["a\ufffdb"]]


def test_a_label_in_a_figures_data_is_not_run_as_a_formula():
    rows = [["participant", "lead"], ["=1+1", -0.5], ["-3", None]]
    assert Data("people", "People", rows).csv() == b"participant,lead\r\n'=1+1,-0.5\r\n-3,\r\n"


def test_text_stays_text_in_latex():
    assert escaped(r"\input{a_b} 5% & ΔP²") == r"$\backslash$input\{a\_b\} 5\% \& $\mathrm{\Delta}$P\textsuperscript{2}"
    assert escaped("é\n\n中") == r"\'{e} {[U+4E2D]}"


def test_any_table_compiles_and_fits_its_page(tmp_path):
    every_letter = Grid("Letters", ["Letter"], [[chr(code)] for code in range(0x500)])
    log = compiled(tmp_path, map(as_latex, [AWKWARD, LONG, WIDE, every_letter, Grid("Empty", ["A"], [])]))
    assert not re.search("Overfull|Float too large|Missing character", log)


@pytest.mark.parametrize("preset", ["exp1", "exp2", "delta-p-zero"])
def test_every_table_of_a_report_downloads_both_ways(sqlite, tmp_path, preset):
    ok(f"study create s --preset {preset}")
    ok("simulate s --participants 6 --seed 1")
    ok(f"analyze s --data simulated --out {tmp_path}/report.html")
    html = (tmp_path / "report.html").read_text()
    word, latex = (
        [b64decode(found) for found in re.findall(rf'base64,([^"]*)" download="[^"]*\.{kind}"', html)]
        for kind in ("docx", "tex")
    )
    tables = re.findall("<table>.*?</table>", html, re.DOTALL)
    assert [len(cells(content)) for content in word] == [table.count("<tr>") for table in tables]
    assert len(latex) == len(tables) > 1
    assert not any(b"[U+" in table for table in latex)
    compiled(tmp_path, [table + rb"\clearpage" for table in latex])


@pytest.mark.parametrize(("columns", "letters"), [(1, []), (3, ["(a)", "(b)", "(c)"])])
def test_panels_get_letters_and_their_labels_stay_on_the_page(columns, letters):
    drawn = []

    def draw(figure):
        for axes in panels(figure, 1, columns)[0]:
            mesh = axes.pcolormesh([[0, 1]])
            axes.set_yticks([0.5], ["A long label"])
        figure.colorbar(mesh, ax=axes)
        drawn.append(figure)

    svg = render(Chart(Data("", "", []), "", (7, 2), draw), "")["svg"]
    assert [text for text in ElementTree.fromstring(svg).itertext() if text.startswith("(")] == letters
    box = drawn[0].get_tightbbox()
    assert box.x0 >= 0 and box.x1 <= 7
