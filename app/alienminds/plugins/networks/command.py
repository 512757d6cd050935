"""The command `predict`. It imports what it needs when it runs, so that --help is quick."""

from pathlib import Path

import click

from alienminds.cli.shared import seed_option, set_option, tune_process
from alienminds.progress import stage

lazy from .files import predictions
lazy from .files import trials as trial_files


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write.")
@set_option("A setting that differs from exp2, such as alpha=0.7 or vocabulary=10. May be repeated.")
@click.option("--sheet", help="The sheet to read, if a workbook has trials on several.")
@click.option(
    "--learner",
    type=click.Choice(["ideal", "mcmc", "mcmc_generic", "constraints"]),
    help="[default: ideal, or mcmc above 5 nodes]",
)
@click.option("--table", "tables", multiple=True, help="Write only this table, such as posteriors. May be repeated.")
@seed_option
def predict(
    file: Path,
    out: Path,
    changes: dict[str, str],
    sheet: str | None,
    learner: str | None,
    tables: tuple[str, ...],
    seed: int,
) -> None:
    """Write the models' predictions for the trials in FILE, a CSV or Excel file.

    It needs the columns participant, block, trial and zapped, and either word_a, word_b... or state_a, state_b...
    A column first_answer or response adds the two test models.
    """
    tune_process()
    with stage("Reading the file"):
        blocks = trial_files.read_blocks(file, sheet, changes)
    click.echo("\n".join(predictions.predict(blocks, out, changes, learner, tables, seed)))
