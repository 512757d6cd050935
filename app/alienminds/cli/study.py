"""Commands that create a study and change its state."""

from pathlib import Path
from typing import BinaryIO

import click

from .shared import echo_notes, set_option
lazy from ..collection.audit import COMMAND_LINE
lazy from ..collection.studies import create_study, set_state
lazy from ..notes import gathering_notes
lazy from ..store.migrate import existing_database, open_database
lazy from ..studies.files import with_changes
lazy from ..studies.images.bundles import MAX_BUNDLE_BYTES, in_folder, read_study_file, with_image_files
lazy from ..studies.notices import change_notices, standing_notices


@click.group()
def study() -> None:
    """Create, open, pause or close a study."""


@study.command()
@click.argument("slug")
@click.option("--preset", help="A ready-made design. `alienminds plugins` lists their names.")
@click.option("--from", "file", type=click.File("rb"), metavar="FILE.toml", help="Settings from a file, or a zip file.")
@set_option("Change a setting, such as blocks=4. May be repeated.")
def create(slug: str, preset: str | None, file: BinaryIO | None, changes: dict[str, str]) -> None:
    """Create the draft study SLUG."""
    if (preset is None) == (file is None):
        raise click.UsageError("Give either --preset or --from.")
    values: dict[str, object] = {"preset": preset}
    if file:
        values = read_study_file(file.read(MAX_BUNDLE_BYTES + 1), in_folder(Path(getattr(file, "name", "")).parent))
    values = with_image_files(with_changes(values, changes), in_folder(Path()))
    with gathering_notes() as notes:
        made = create_study(open_database(), COMMAND_LINE, slug, values)
    click.echo(f"Created the draft {made.slug}. Once it is open, its link on your server is /s/{made.slug}")
    echo_notes([*notes, *standing_notices(made.settings), *change_notices(made.settings)])


def _add_state_command(verb: str, state: str, summary: str) -> None:
    @study.command(verb, help=summary)
    @click.argument("slug")
    def change(slug: str) -> None:
        set_state(existing_database(), COMMAND_LINE, slug, state)
        click.echo(f"{slug} is {state}. Its link on your server is /s/{slug}")


_add_state_command("open", "open", "Let real people take part.")
_add_state_command("pause", "paused", "Admit nobody new, but let those under way finish.")
_add_state_command("close", "closed", "Admit nobody new, and stop those under way.")
