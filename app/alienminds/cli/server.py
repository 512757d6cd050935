"""Commands for whoever runs the server."""

import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from .shared import progress_bar
lazy from ..collection.accounts import invite
lazy from ..collection.audit import COMMAND_LINE, log_alone
lazy from ..readiness import check_readiness
lazy from ..simulation.remote import server_address
lazy from ..store import backups
lazy from ..store.backups import back_up
lazy from ..store.logged import Logged
lazy from ..store.migrate import existing_database, open_database, stored_database
lazy from ..web import waitress_server

if sys.platform != "win32":
    lazy from ..web.server import Server


def _from_environment(
    flag: str, variable: str, default: int, values: click.IntRange, purpose: str
) -> Callable[..., Any]:
    return click.option(
        flag, envvar=variable, default=default, type=values, help=purpose, show_default=True, show_envvar=True
    )


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1, or 0.0.0.0 if PORT gives the port]")
@_from_environment("--port", "PORT", 8000, click.IntRange(0, 65535), "0 picks a free one.")
@_from_environment("--workers", "WEB_CONCURRENCY", 2, click.IntRange(1, 64), "Worker processes. Windows has one.")
def serve(host: str | None, port: int, workers: int) -> None:
    """Start the server."""
    # A hosting platform sets PORT, and its proxy comes from another address.
    is_hosted = click.get_current_context().get_parameter_source("port") is ParameterSource.ENVIRONMENT
    host = host or ("0.0.0.0" if is_hosted else "127.0.0.1")
    try:  # gunicorn would try for five seconds, and log each failure.
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise click.ClickException(f"Cannot listen on {host}:{port}: {reason}. Try another --port or --host.") from None
    if sys.platform != "win32" and hasattr(os, "fork"):
        listener.close()
        Server(host, port, workers).run()
    else:
        waitress_server.serve(listener)


@click.command()
@click.argument("slug")
@click.option("--url", envvar="ALIENMINDS_URL", show_envvar=True, help="The running server's public address.")
def ready(slug: str, url: str | None) -> None:
    """Check whether the study SLUG is ready to recruit. A bot takes part through the server, as a preview."""
    checks = check_readiness(existing_database().url, slug, url and server_address(url))
    for title, passed, finding in checks:
        click.echo(f"{'passed' if passed else 'FAILED'}  {title}: {finding}")
    if failed := sum(not check.passed for check in checks):
        raise click.ClickException(f"Not ready: {failed} of {len(checks)} checks failed.")


@click.command()
@click.argument("name")
def reset_password(name: str) -> None:
    """Print a one-time link that sets a new password for the account NAME."""
    click.echo(f"Open this on your server: /admin/join/{invite(existing_database(), COMMAND_LINE, reset=name)}")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Copy the whole database to FILE. The server may keep running."""
    with progress_bar("Backing up", None):
        back_up(database := stored_database(), file)
    log_alone(database, COMMAND_LINE, Logged.BACKED_UP)
    click.echo(f"Backed up to {file}. It holds recruiter IDs and free text, so keep it private.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from the backup FILE."""
    with progress_bar("Restoring", backups.responses_in(file)) as progress:
        backups.restore(open_database(), file, progress)
    click.echo(f"Restored {file}.")


COMMANDS = (serve, ready, backup, restore, reset_password)
