"""The command `learn`. It imports what it needs when it runs, so that --help is quick."""

from pathlib import Path

import click

from alienminds.cli.shared import seed_option, set_option, tune_process

lazy from .results import learn_from_file


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write.")
@click.option(
    "--method",
    type=click.Choice(["search", "mcmc", "order", "constraints"]),
    default="search",
    show_default=True,
    help="The best network, MCMC over links or over orders, or tests of independence.",
)
@click.option(
    "--intervened", metavar="COLUMN", help="Its cells name the variables that were set, or number them from 1."
)
@click.option("--ignore", "ignored", metavar="COLUMN", multiple=True, help="Leave this column out. May be repeated.")
@set_option("One of prior_size, restarts, sweeps and level, such as sweeps=400. May be repeated.")
@click.option("--sheet", help="The sheet to read, if a workbook has tables on several.")
@seed_option
def learn(
    file: Path,
    out: Path,
    method: str,
    intervened: str | None,
    ignored: tuple[str, ...],
    changes: dict[str, str],
    sheet: str | None,
    seed: int,
) -> None:
    """Learn a causal network from FILE, a CSV or Excel table with a column for each variable.

    Variables can have any names and labels, and an empty cell is missing. It writes links.csv and a picture.
    """
    tune_process()
    click.echo("\n".join(learn_from_file(file, out, method, intervened, ignored, changes, sheet, seed)))
