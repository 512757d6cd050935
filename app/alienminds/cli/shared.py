"""Options and progress bars that several commands use."""

import atexit
import gc
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import click

from ..progress import Progress
from ..tuning import tune_for_analysis

_BESIDE_THE_LABEL = 48
"""Characters for the bar, the count and the time left."""


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for value in values:
        key, equals, setting = value.partition("=")
        if not equals:
            raise click.BadParameter(f"{value!r} is not KEY=VALUE.")
        if pairs.get(key.strip(), setting) != setting:
            click.echo(f"Note: {key.strip()} is set more than once. The last value is used.", err=True)
        pairs[key.strip()] = setting
    return pairs


def pairs_option(flag: str, name: str, purpose: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(flag, name, multiple=True, metavar="KEY=VALUE", callback=_pairs, help=purpose)


set_option = partial(pairs_option, "--set", "changes")
seed_option = click.option(
    "--seed", default=0, show_default=True, type=click.IntRange(0), help="For everything random."
)


@contextmanager
def progress_bar(label: str, total: int | None) -> Iterator[Progress]:
    """Only on a terminal. Without a total there is only the label."""
    if not sys.stderr.isatty() or total == 0:
        yield int
    elif total is None:
        click.echo(f"{label}...", err=True)
        yield int
    else:
        template = "[%(bar)s]  %(label)s  %(info)s"
        if len(label) + _BESIDE_THE_LABEL > shutil.get_terminal_size().columns:  # A line that wraps cannot be redrawn.
            click.echo(label, err=True)
            label = ""
        with click.progressbar(
            length=total, label=label, file=sys.stderr, show_pos=True, bar_template=template, width=16
        ) as bar:
            yield bar.update


def tune_process() -> None:
    """Call this before numpy loads."""
    click.get_current_context().call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    tune_for_analysis()
    atexit.register(gc.freeze)  # The last collections would take a third of a second. Close databases before then.
