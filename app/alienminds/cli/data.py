"""Commands that make and fetch data."""

from pathlib import Path

import click

from ..store.data_kinds import DATA_KINDS
from .shared import echo_notes, other_kinds, set_option, tune_process
lazy from ..bayes.models.model import ModelFailed
lazy from ..collection.audit import COMMAND_LINE, log_export
lazy from ..notes import gathering_notes
lazy from ..reporting.exports.psychds import write_folder
lazy from ..reporting.quotas import participant_counts
lazy from ..simulation import simulate as bots
lazy from ..store.migrate import existing_database
lazy from ..store.studies import find_study


@click.command()
@click.argument("slug")
@click.option("--participants", required=True, type=click.IntRange(1, 100_000), help="How many bots take part.")
@click.option(
    "--learner", default="ideal", show_default=True, help="ideal, random, or any model: see the manual's list of bots."
)
@set_option("A setting of the learner, such as lapse=0.2. May be repeated.")
@click.option("--seed", type=click.IntRange(0), help="Makes the stimuli and answers repeatable.")
@click.option("--url", help="Play through this running server, which must share the database and secret key.")
@click.option(
    "--concurrency", default=1, show_default=True, type=click.IntRange(1, 1000), help="Bots at once, with --url."
)
def simulate(
    slug: str,
    participants: int,
    learner: str,
    changes: dict[str, str],
    seed: int | None,
    url: str | None,
    concurrency: int,
) -> None:
    """Have bots take part in the study SLUG. Their data is marked as simulated."""
    database = existing_database()
    try:
        with gathering_notes() as notes:
            bots.simulate(database, slug, participants, learner, changes, seed=seed, url=url, concurrency=concurrency)
    except ModelFailed as error:
        raise click.ClickException(str(error)) from None
    echo_notes(notes)
    click.echo(f"Simulated participants added to {slug}: {participants}. Export them with --data simulated.")


@click.command()
@click.argument("slug")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write.")
@click.option("--data", default="real", show_default=True, type=click.Choice(DATA_KINDS))
@click.option("--table", "tables", multiple=True, help="Write only this table, such as trials. May be repeated.")
def export(slug: str, out: Path, data: str, tables: tuple[str, ...]) -> None:
    """Write the responses and model predictions of the study SLUG as a Psych-DS folder."""
    tune_process()
    database = existing_database()
    with database.read() as connection:
        study = find_study(connection, slug)
        counts = participant_counts(connection, study)
        write_folder(connection, study, data, out, tables)
    log_export(database, COMMAND_LINE, study.slug, f"the dataset of {data} data")
    others = other_kinds(counts, data)
    click.echo(
        f"Exported {counts.get(data, 0)} {data} participants to {out}. The study also has {others} (see --data)."
    )
