"""The `alienminds` command. Its modules import lazily, so that --help is quick and a command loads what it uses."""

import signal
import sqlite3
import sys
from functools import partial

import click

from .. import __version__
from ..errors import Refusal
from ..progress import shown_by
from . import analysis, data, plugins, server, study
from .shared import progress_bar

_ENDING_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
"""Those of them that this system has."""


def _exit(number: int, frame: object) -> None:
    """Unlike the default, an exception removes the unfinished files, which hold participants' data."""
    raise SystemExit(128 + number)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*self.commands, *plugins.entry_points_of(plugins.COMMANDS_GROUP)})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands:
            return self.commands[cmd_name]
        point = plugins.entry_points_of(plugins.COMMANDS_GROUP).get(cmd_name)
        return plugins.command_of(point) if point else None

    def invoke(self, ctx: click.Context) -> object:
        for number in _ENDING_SIGNALS:
            if signal.getsignal(number) == signal.SIG_DFL:  # Under nohup, SIGHUP stays ignored.
                ctx.call_on_close(partial(signal.signal, number, signal.signal(number, _exit)))
        try:
            with shown_by(progress_bar):
                return super().invoke(ctx)
        except Refusal as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            raise click.ClickException(f"{error.strerror or error}: {error.filename}".removesuffix(": None")) from None
        except Exception as error:
            errors = sys.modules.get("sqlalchemy.exc")
            if isinstance(error, sqlite3.DatabaseError) or (errors and isinstance(error, errors.DBAPIError)):
                reason = str(getattr(error, "orig", error)).splitlines()[0]
                raise click.ClickException(f"The database failed: {reason}") from None
            raise


@click.group(
    cls=_Commands,
    commands=[*server.COMMANDS, study.study, data.simulate, data.export, *analysis.COMMANDS, plugins.plugins],
)
@click.version_option(__version__, prog_name="alienminds")
def main() -> None:
    """Run causal-learning experiments, and get the data back with the models' predictions."""
