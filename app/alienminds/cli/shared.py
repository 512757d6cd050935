"""Options and progress bars that several commands use."""

import atexit
import gc
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import click

from ..notes import gathering_notes
from ..pairs import read_pairs
from ..progress import Progress, ignore_progress
from ..store.data_kinds import DATA_KINDS
from ..tuning import tune_for_analysis

_BESIDE_THE_LABEL = 48
"""Characters for the bar, the count and the time left."""


def echo_notes(notes: Iterable[str]) -> None:
    for note in notes:
        click.echo(f"Note: {note}", err=True)


def other_kinds(counts: Mapping[str, int], data: str) -> str:
    """How many participants a study has of the kinds that were not asked for."""
    return " and ".join(f"{counts.get(kind, 0)} {kind}" for kind in DATA_KINDS if kind != data)


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    try:
        with gathering_notes() as notes:
            pairs = read_pairs(values)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    echo_notes(notes)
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
        yield ignore_progress
    elif total is None:
        click.echo(f"{label}...", err=True)
        yield ignore_progress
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
    tune_for_analysis()
    atexit.register(gc.freeze)  # The last collections would take a third of a second. Close databases before then.
