"""Tables of counts, as a file to score and as a study's problems: totals, stray columns, and workbooks."""

import csv
import io
import zipfile
from pathlib import Path

import pytest
import xlsxwriter
from click.testing import CliRunner

from alienminds.cli import main
from alienminds.errors import Invalid
from alienminds.notes import gathering_notes
from alienminds.plugins.networks.files.blocks import read_study_file
from alienminds.spreadsheet import Upload, read_sheet
from alienminds.studies.files import read_toml
from alienminds.studies.settings import parse_settings
from tests.support.commands import refused

TABLE = [["a", "b", "c", "d"], [6, 2, 2, 6]]
LABELLED = "condition,a,b,c,d\nweak,6,2,2,6\nnull,4,4,4,4\n"

pytestmark = pytest.mark.usefixtures("in_tmp_path")


def saved(text):
    Path("t.csv").write_text(text, encoding="utf-8")
    return "t.csv"


def workbook(rows, finish=lambda book, sheet: None):
    with xlsxwriter.Workbook("t.xlsx") as book:
        sheet = book.add_worksheet("One")
        for index, row in enumerate(rows):
            sheet.write_row(index, 0, row)
        finish(book, sheet)
    return "t.xlsx"


def scored(name):
    result = CliRunner().invoke(main, ["contingency", name], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return list(csv.DictReader(io.StringIO(result.stdout))), result.stderr


def problems(given, preset="delta-p-zero"):
    with gathering_notes() as notes:
        return parse_settings({"preset": preset, "problems": given}).base.task.listed, " ".join(notes)


def test_signed_numbers_in_a_kept_column_stay_numbers():
    values = ["-12.5", "+3", "-1e-05", "-.5", "-1+1", "=1"]
    rows, _ = scored(saved("a,b,c,d,rating\n" + "".join(f"1,2,3,4,{value}\n" for value in values)))
    assert [row["rating"] for row in rows] == [*values[:4], "'-1+1", "'=1"]


@pytest.mark.parametrize(
    "last", ["Total,10,6,6,10", "Total (n = 32),10,6,6,10", "GRAND TOTAL:,10,6,6,10", ",10,6,6,10", "Sum,,,,32"]
)
def test_a_total_is_left_out_with_a_note(last):
    rows, said = scored(saved(LABELLED + last))
    assert ([row["condition"] for row in rows], "Line 4 of t.csv is a total" in said) == (["weak", "null"], True)
    listed, said = problems(LABELLED + last)
    assert (listed, "Line 4 of the list is a total" in said) == ([(6, 2, 2, 6), (4, 4, 4, 4)], True)


def test_a_total_above_its_rows_is_named_in_a_note():
    listed, said = problems(LABELLED.replace("weak", "Total,10,6,6,10\nweak"))
    assert (len(listed), "Line 2 of the list is called a total" in said) == (3, True)


def test_subtotals_are_left_out_and_problems_that_only_look_like_totals_are_kept():
    listed, _ = problems(LABELLED + "Subtotal,10,6,6,10\ntotal,1,1,1,1\nx,2,2,2,2\nSubtotal,3,3,3,3\nTotal,13,9,9,13")
    assert listed == [(6, 2, 2, 6), (4, 4, 4, 4), (1, 1, 1, 1), (2, 2, 2, 2)]
    listed, said = problems("a,b,c,d\n1,1,1,1\n2,2,2,2\n3,3,3,3")
    assert (len(listed), "is the sum of the lines above it, and is kept" in said) == (3, True)


@pytest.mark.parametrize("heading", ["exposure_with_cause", "Exposure", "exposur_with", "minutes with cause"])
def test_exposures_under_another_name_are_refused(heading):
    text = f"with_cause,without_cause,{heading}\n20,10,2"
    assert f"has {heading}, but exposures are read only from" in refused(f"contingency {saved(text)}")
    for given in (text, [{"with_cause": 20, "without_cause": 10, heading: 2}]):
        with pytest.raises(Invalid, match="exposure_with"):
            problems(given, "rates")


def test_columns_that_are_unused_or_replaced_are_named():
    text = "a,b,c,d,Delta P,weight\n6,2,2,6,9,2"
    (row,), said = scored(saved(text))
    assert (row["delta_p"], "do not use: weight" in said, "models' values: Delta P" in said) == ("0.5", True, True)
    assert "not used: Delta P, weight" in problems(text)[1]
    assert "not used: weight" in problems([{"A": 6, "b": 2, "c": 2, "d": 6, "weight": 2}])[1]


def test_a_study_files_rows_follow_the_rule_for_numbers():
    def listed(rows):
        return parse_settings(read_toml(f'preset = "rates"\nproblems = {rows}'.encode())).base.task.listed

    assert listed('[[12, 10, 1.125, "2,5"], [3, 4]]') == [(12, 10, 1.125, 2.5), (3, 4, 1, 1)]
    for rows in ("[[1.000, 10]]", '[[12, 10, "1,125", 1]]'):
        with pytest.raises(Invalid, match="thousands mark"):
            listed(rows)


def test_a_workbooks_numbers_are_read_as_it_stores_and_shows_them():
    header = ["with_cause", "without_cause", "exposure_with", "exposure_without"]
    (row,), _ = scored(workbook([header, [9, 10, 1.125, 2.5]]))
    assert float(row["rate_with_cause"]) == 8
    assert "thousands mark" in refused(f"contingency {workbook([header, [9, 10, '1.125', 2.5]])}")
    name = workbook(TABLE, lambda book, sheet: sheet.write("A2", 1, book.add_format({"num_format": "0%"})))
    assert "line 2, column a: it needs a plain number, and has the percentage 100%" in refused(f"contingency {name}")


def test_a_merged_header_is_named_as_the_cause():
    def merge(book, sheet):
        sheet.merge_range("A1:A2", "a")
        sheet.merge_range("B1:D1", "Others")

    name = workbook([[], ["", "b", "c", "d"], [1, 2, 3, 4]], merge)
    assert "spread over lines 1 and 2, as merged cells leave it" in refused(f"contingency {name}")


def test_a_cell_that_is_merged_down_counts_on_each_of_its_rows():
    def merge(book, sheet):
        sheet.merge_range("A2:A4", "p")
        sheet.merge_range("D2:D3", "B")

    header = ["participant", "block", "trial", "zapped", "state_a", "state_b"]
    name = workbook([header, *(["", 1, trial, "", 0, 1] for trial in (1, 2, 3))], merge)
    (block,) = read_study_file(name, Path(name).read_bytes(), None, {}).blocks
    assert (block.participant, block.zaps) == ("p", ["B", "B", ""])


def test_only_a_command_is_told_to_choose_a_sheet_by_option():
    name = workbook(TABLE, lambda book, sheet: book.add_worksheet("Two").write_row(0, 0, TABLE[0]))
    assert "'One', 'Two'. Choose one with --sheet" in refused(f"contingency {name}")
    with pytest.raises(Invalid, match=r"'One', 'Two'\. Save the one to use as a file of its own"):
        problems(Upload(name, Path(name).read_bytes()))


@pytest.mark.parametrize("cell", ["XFD5000", "Z1048576", "XFD1048576"])
def test_a_stray_cell_that_would_fill_the_memory_is_refused(cell):
    name = workbook(TABLE, lambda book, sheet: sheet.write(cell, " "))
    with pytest.raises(Invalid, match="has a cell very far from its table"):
        problems(Upload(name, Path(name).read_bytes()))


@pytest.mark.parametrize("cell", ["XFD5", "Z20000"])
def test_a_nearer_stray_cell_is_passed_over(cell):
    name = workbook(TABLE, lambda book, sheet: sheet.write(cell, " "))
    assert problems(Upload(name, Path(name).read_bytes()))[0] == [(6, 2, 2, 6)]


def test_percentages_are_found_on_their_own_sheet_and_in_any_column():
    def beside_others(book, sheet):
        sheet.write("A2", 1, book.add_format({"num_format": '0"%"'}))
        book.add_chartsheet().set_chart(chart := book.add_chart({"type": "bar"}))
        chart.add_series({"values": "=One!A2:D2"})
        other = book.add_worksheet("Two")
        other.write_row("Z3", TABLE[0])
        other.write_row("Z4", TABLE[1])
        other.write("AB4", 2, book.add_format({"num_format": "0.0 %"}))

    name = workbook(TABLE, beside_others)
    (row,) = read_sheet(name, Path(name).read_bytes(), TABLE[0], sheet="One")
    assert row.whole_number("a") == 1
    assert "line 4, column c: it needs a plain number" in refused(f"contingency {name} --sheet Two")


def test_an_error_in_a_workbook_does_not_pass_for_an_empty_cell():
    rows = [["participant", "block", "trial", "zapped", "state_a", "state_b", "strength"], ["p", 1, 1, "A", 1, 1]]
    name = workbook(rows, lambda book, sheet: sheet.write_formula("G2", "=1/0", None, "#DIV/0!"))
    assert "it needs a probability from 0 to 1, and has '#DIV/0!'" in refused(f"predict {name} --out o")


def open_document(more_rows=""):
    def row(cells):
        texts = (f'<table:table-cell office:value-type="string"><text:p>{x}</text:p></table:table-cell>' for x in cells)
        return f"<table:table-row>{''.join(texts)}</table:table-row>"

    table = f'<table:table table:name="One">{"".join(map(row, TABLE))}{more_rows and more_rows + row("x" * 1000)}'
    with zipfile.ZipFile("t.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        file.writestr("content.xml", f"<office:spreadsheet>{table}</table:table></office:spreadsheet>")
    return "t.ods"


def test_other_formats_are_read_and_refused_where_a_stray_cell_would_fill_the_memory():
    assert scored(open_document())[0][0]["delta_p"] == "0.5"
    gap = '<table:table-row table:number-rows-repeated="50000"><table:table-cell/></table:table-row>'
    assert "has a cell very far from its table" in refused(f"contingency {open_document(gap)}")


def test_open_document_cells_that_are_merged_down_are_refused():
    merged = '<table:table-row><table:table-cell table:number-rows-spanned="2"/></table:table-row>'
    assert "merged across rows" in refused(f"contingency {open_document(merged)}")


def test_a_damaged_or_inflated_workbook_is_refused():
    whole = Path(workbook(TABLE)).read_bytes()
    for content in (b"a,b,c,d\n1,2,3,4", whole[:2000]):
        Path("t.xlsx").write_bytes(content)
        assert "cannot be read as a workbook" in refused("contingency t.xlsx")
    with zipfile.ZipFile(workbook(TABLE), "a", zipfile.ZIP_DEFLATED) as file:
        file.writestr("padding", b" " * 40_000_000)
    assert "unpacks to more than" in refused("contingency t.xlsx")
