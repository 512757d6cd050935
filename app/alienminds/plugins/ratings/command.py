"""The command `contingency`. It imports what it needs when it runs, so that --help is quick."""

from pathlib import Path

import click

from ...cli.shared import echo_notes
lazy from .scored_tables import score_file


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--sheet", help="The sheet to read, if a workbook has tables on several.")
def contingency(file: Path, sheet: str | None) -> None:
    """Print the CSV or Excel file FILE as CSV, with the models of one cause added.

    It needs the columns a, b, c and d, or else with_cause and without_cause.
    """
    with click.open_file("-", "w", encoding="utf-8") as out:
        notes = score_file(file, out, sheet)
    echo_notes(notes)
