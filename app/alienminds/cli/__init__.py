"""The `alienminds` command. Each command imports what it needs when it runs, so that --help is quick."""

import sys

import click

from .. import __version__
from ..errors import Refusal
from ..progress import shown_by
from . import analysis, data, server, study
from .shared import progress_bar


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            with shown_by(progress_bar):
                return super().invoke(ctx)
        except Refusal as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            raise click.ClickException(f"{error.strerror or error}: {error.filename}".removesuffix(": None")) from None
        except Exception as error:
            errors = sys.modules.get("sqlalchemy.exc")
            if errors and isinstance(error, errors.DBAPIError):
                raise click.ClickException(f"The database failed: {str(error.orig).splitlines()[0]}") from None
            raise


@click.group(cls=_Commands, commands=[*server.COMMANDS, study.study, data.simulate, data.export, *analysis.COMMANDS])
@click.version_option(__version__, prog_name="alienminds")
def main() -> None:
    """Run causal-learning experiments, and get the data back with the models' predictions."""
