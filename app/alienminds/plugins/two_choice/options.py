"""The option that this task's report adds to `analyze`. It imports little, so that --help is quick."""

import click

DEFAULT_CLUSTERS = 3
CLUSTERS = click.Option(
    ["--clusters"],
    default=DEFAULT_CLUSTERS,
    show_default=True,
    type=click.IntRange(1, 6),
    help="Experiment 1: the solution that is drawn for each group, and is `clusters` in the JSON.",
)
