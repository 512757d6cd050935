"""The command `query`. It imports what it needs when it runs, so that --help is quick."""

from pathlib import Path

import click

from alienminds.errors import Refusal
lazy from alienminds.bayes.tables.reading import read_network
lazy from alienminds.bayes.tables.variables import OFF_AND_ON
lazy from alienminds.spreadsheet import read_file
lazy from alienminds.studies.files import read_toml


def _levels(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    """Unlike a setting, a variable cannot be given again to overrule it, as that is a contradiction."""
    levels: dict[str, str] = {}
    for pair in pairs:
        name, equals, level = map(str.strip, pair.partition("="))
        if not equals:
            raise click.BadParameter(f"{pair!r} lacks its level, as in {name}=1.")
        if levels.setdefault(name, level) != level:
            raise click.BadParameter(f"{name} cannot be both {levels[name]} and {level}.")
    return levels


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("variable")
@click.option("--given", multiple=True, metavar="NAME=0|1", callback=_levels, help="What is seen. May be repeated.")
@click.option("--do", multiple=True, metavar="NAME=0|1", callback=_levels, help="What is set. May be repeated.")
def query(file: Path, variable: str, given: dict[str, str], do: dict[str, str]) -> None:
    """Print the exact probability that VARIABLE is on, in the network that the TOML FILE gives.

    For a variable with named levels, it prints a line for each.
    """
    try:
        network = read_network(read_toml(read_file(file)))
        chances = network.query(variable, given, do)
    except ValueError as error:
        raise Refusal(str(error)) from None
    levels = network.variables[variable].levels
    if levels == OFF_AND_ON:
        click.echo(f"{chances[1]:.12g}")
    else:
        click.echo("\n".join(f"{level}\t{chance:.12g}" for level, chance in zip(levels, chances, strict=True)))
