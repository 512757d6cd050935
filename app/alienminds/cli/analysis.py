"""Commands that analyse data and plan a study."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..errors import Refusal
from ..store.data_kinds import DATA_KINDS
from .plugins import report_options
from .shared import other_kinds, pairs_option, seed_option, set_option, tune_process
lazy from ..collection.audit import COMMAND_LINE, log_export
lazy from ..reporting.analysis import numbers
lazy from ..reporting.analysis.analyses import file_report
lazy from ..reporting.analysis.analysis import Choices
lazy from ..reporting.analysis.dataset import Dataset
lazy from ..reporting.analysis.document import Document, as_text
lazy from ..reporting.analysis.layout import document
lazy from ..reporting.analysis.page import as_page
lazy from ..reporting.analysis.report import analyse
lazy from ..reporting.analysis.sources import from_database, from_folder
lazy from ..reporting.quotas import participant_counts
lazy from ..simulation.power import plan as planning
lazy from ..spreadsheet import offering_the_sheet_option, read_file
lazy from ..store.migrate import existing_database
lazy from ..store.studies import find_study, load_study
lazy from ..studies.settings import parse_settings
lazy from ..studies.trying import with_settings_tried
lazy from ..typed_numbers import read_number

_OUT = click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write one HTML file, with figures.")
_JSON = click.option("--json", "as_json", is_flag=True, help="Print the results as JSON.")


def _deliver(results: Any, document: Callable[[Any], Document], out: Path | None, as_json: bool) -> None:
    if out:
        out.write_text(as_page(document(results)), encoding="utf-8")
        click.echo(f"Wrote {out}.", err=as_json)
    if as_json:
        click.echo(numbers.as_json(results))
    elif not out:
        click.echo(as_text(document(results)))


class _Analyze(click.Command):
    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*report_options(), *super().get_params(ctx)]


@click.command(cls=_Analyze)
@click.argument("source", metavar="(SLUG | EXPORT_DIR | FILE)")
@click.option("--data", type=click.Choice(DATA_KINDS), help="[default: real, or the export's]")
@set_option("For a file: a setting of the task that it has no column for. May be repeated.")
@click.option("--sheet", help="For a file: the sheet to read, if a workbook has trials on several.")
@_OUT
@_JSON
@seed_option
def analyze(
    source: str,
    data: str | None,
    changes: dict[str, str],
    sheet: str | None,
    out: Path | None,
    as_json: bool,
    seed: int,
    **options: Any,
) -> None:
    """Analyse a study, its export, or a file of trials. Without --out or --json, print the tables.

    A file is CSV or Excel, with a row for each trial. The manual lists its columns.
    """
    tune_process()
    path, choices = Path(source), Choices(seed, options)
    if path.suffix == ".zip":
        raise Refusal(f"Unzip {source}, and give its folder.")
    # A study's name has no dot.
    if path.is_file() or (path.suffix and not path.exists()):
        if data:
            raise Refusal("--data is for a study or an export. A file is analysed whole.")
        if out and out.resolve() == path.resolve():
            raise Refusal("The report would replace the file of trials. Give --out another name.")
        with offering_the_sheet_option():
            _deliver(file_report()(path.name, read_file(path), sheet, changes, choices), document, out, as_json)
    elif changes or sheet:
        raise Refusal("--set and --sheet are for a file of trials. A study is analysed with its own settings.")
    else:
        _deliver(analyse(_dataset(source, data), choices), document, out, as_json)


def _dataset(source: str, data: str | None) -> Dataset:
    folder = Path(source)
    if folder.name != source or (folder / "settings.json").exists():
        dataset = from_folder(folder)
        if data not in (None, dataset.data):
            raise Refusal(f"The folder {source} holds {dataset.data} data, and not {data}.")
        if folder.name == source:
            click.echo(f"Reading the export in the folder {source}, and not the database.", err=True)
        return dataset

    database, data = existing_database(), data or "real"
    with database.read() as connection:
        study = find_study(connection, source)
        counts = participant_counts(connection, study)
        dataset = from_database(connection, study, data)
    log_export(database, COMMAND_LINE, study.slug, f"the report of {data} data")
    database.engine.dispose()
    if counts and data not in counts:
        others = other_kinds(counts, data)
        click.echo(f"The study has no {data} participants, but it has {others} (see --data).", err=True)
    return dataset


@click.command()
@click.argument("slug", required=False)
@click.option("--preset", help="Plan a ready-made design, and not a study. `alienminds plugins` lists them.")
@set_option("A setting to try, such as blocks=12. It is not saved. May be repeated.")
@click.option("--participants", default=100, show_default=True, help="How many are planned for each condition.")
@pairs_option("--learners", "learners", "A setting of the simulated learners, such as lapse=0.3. May be repeated.")
@click.option(
    "--effect-size", default="0.5", show_default=True, help="A difference between conditions, in standard deviations."
)
@click.option("--preregistration", type=click.Path(dir_okay=False, path_type=Path), help="Write a draft, as Markdown.")
@_OUT
@_JSON
@seed_option
def plan(
    slug: str | None,
    preset: str | None,
    changes: dict[str, str],
    participants: int,
    learners: dict[str, str],
    effect_size: str,
    preregistration: Path | None,
    out: Path | None,
    as_json: bool,
    seed: int,
) -> None:
    """Simulate the design of the study SLUG: what can be recovered, and from how many people."""
    tune_process()
    if bool(slug) == bool(preset):
        raise Refusal("Give either a study or --preset.")
    if slug:
        settings = load_study(database := existing_database(), slug).settings
        database.engine.dispose()
    else:
        settings = parse_settings({"preset": preset})
    settings = with_settings_tried(settings, changes)
    try:
        effect = float(read_number(effect_size))
    except ValueError as error:
        raise Refusal(f"--effect-size: {error}.") from None

    results = planning.plan(str(slug or preset), settings, participants, learners, effect, seed)
    if preregistration:
        preregistration.write_text(results["preregistration"], encoding="utf-8")
    _deliver(results, planning.document, out, as_json)


COMMANDS = (analyze, plan)
