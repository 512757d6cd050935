"""160,000 rows of trials: ours with the model's columns, and oTree's export of an app with as many."""

import statistics

from alienminds.store.home import home
from benchmarks.measuring import command, print_table
from benchmarks.peers import otree
from benchmarks.setting import scratch, study_of

PARTICIPANTS, TRIALS, RUNS = 1000, 160, 3


def row(name, costs, table):
    header, *rows = table.splitlines()
    assert len(rows) == PARTICIPANTS * TRIALS
    middle = statistics.median_low(costs)
    return name, f"{len(rows):,}", header.count(b",") + 1, f"{middle.seconds:.2f} s", middle.note


def main():
    with scratch() as (folder, _):
        theirs = row("oTree, a request to its running server", *otree.export(folder, PARTICIPANTS, TRIALS, RUNS))
    with study_of("exp1", PARTICIPANTS):
        costs = [command("export", "s", "--out", home() / "export", "--table", "trials") for _ in range(RUNS)]
        (path,) = home().glob("export/data/*table-trials_data.csv")
        ours = row("alienminds, the whole command", costs, path.read_bytes())
    print_table(["Export", "Rows", "Columns", f"Time, median of {RUNS}", "Peak memory"], [ours, theirs])
