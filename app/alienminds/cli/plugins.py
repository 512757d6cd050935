"""The command that lists the plugins, and the commands and options that plugins provide."""

from functools import cache
from importlib.metadata import EntryPoint

import click

from .. import entry_points
lazy from ..registry import load_plugins

COMMANDS_GROUP = "alienminds.commands"
"""Each entry point names a click command. They are apart from the plugins so that --help loads none of those."""
REPORT_OPTIONS_GROUP = "alienminds.report_options"
"""Each entry point names a click option of `analyze`, whose value the reports get."""


@cache
def entry_points_of(group: str) -> dict[str, EntryPoint]:
    """Where two packages give one name, the built-in one prevails."""
    return {point.name: point for point in (*entry_points.installed(group), *entry_points.built_in(group))}


def _failure(what: str, point: EntryPoint, error: Exception) -> str:
    return f"The {what} {point.name} could not be loaded from {point.module}. {type(error).__name__}: {error}"


@cache
def report_options() -> list[click.Option]:
    """One that cannot be imported is left out, so that the other reports can still be made."""
    options = []
    for point in entry_points_of(REPORT_OPTIONS_GROUP).values():
        try:
            options.append(point.load())
        except Exception as error:
            click.echo(_failure("option", point, error), err=True)
    return options


def command_of(point: EntryPoint) -> click.Command:
    """A command that cannot be imported says so when it is run, and leaves the others working."""
    try:
        command: click.Command = point.load()
    except Exception as error:
        reason = _failure("command", point, error)

        def refuse() -> None:
            raise click.ClickException(reason)

        anything = {"ignore_unknown_options": True, "allow_extra_args": True}
        return click.Command(point.name, anything, refuse, help=reason, short_help="This could not be loaded.")
    return command


@click.command()
def plugins() -> None:
    """List the plugins and what each provides. Fail if any could not be loaded."""
    found = load_plugins()
    for plugin in found:
        state = "failed" if plugin.failure else "loaded"
        click.echo(f"{plugin.name}: {state}, from {plugin.provider} ({plugin.detail})")
        names_by_kind: dict[str, list[str]] = {}
        for catalogue, name in plugin.added:
            names_by_kind.setdefault(catalogue.kind, []).append(name)
        lines = [f"{kind}: {', '.join(names)}" for kind, names in names_by_kind.items()]
        for line in lines + (plugin.trace or plugin.failure or "").splitlines():
            click.echo(f"  {line}")
    if failed := [plugin.name for plugin in found if plugin.failure]:
        raise click.ClickException(f"These plugins could not be loaded: {', '.join(failed)}.")
