"""Each feature through each interface, on fresh seeds, at several numbers of participants."""

import argparse
import sys
from collections import defaultdict

from benchmarks import interfaces
from benchmarks.measuring import print_table
from benchmarks.setting import DATABASES, DESIGNS

PARTS = {
    "start": ("Starting", interfaces.start),
    "commands": ("Command: time, peak memory", interfaces.commands),
    "reports": ("`analyze --out`: time, peak memory", interfaces.reports),
    "presets": ("Other presets: time, peak memory", interfaces.presets),
    "tools": ("Command without a study: time, peak memory", interfaces.tools),
    "http": ("Download over HTTP: time, size", interfaces.downloads),
    "pages": ("Page in Chromium: median, worst", interfaces.pages),
    "library": ("Library", interfaces.library),
}


def parse(arguments):
    parser = argparse.ArgumentParser("python -m benchmarks features", description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[100, 1000, 10_000], metavar="N", help="participants")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    usual = ["exp1", "exp1, two conditions", "exp1-lab", "exp2"]
    parser.add_argument("--designs", nargs="+", choices=DESIGNS, default=usual, help="for the reports")
    parser.add_argument("--database", choices=DATABASES, default="SQLite")
    parser.add_argument(
        "--limit",
        type=float,
        default=80,
        metavar="SECONDS",
        help="skip what would take longer, in proportion to its time at the size before (default: 80; inf for none)",
    )
    return parser.parse_args(arguments)


def main(*arguments):
    options = parse(arguments)
    sizes = sorted(set(options.sizes))
    cells, each = defaultdict(lambda: defaultdict(list)), {}
    for size in sizes:
        with interfaces.prepared(size, options.database, options.designs) as bench:
            for part in options.only:
                print(f"{part}, {size:,} participants", file=sys.stderr)
                for feature, measure in PARTS[part][1](bench):
                    if each.get((part, feature), 0) * size > options.limit:
                        cells[part][feature].append("skipped")
                    else:
                        cells[part][feature].append(cost := measure())
                        each[part, feature] = cost.seconds / size * (size >= 1000)  # Below that, it is all start-up.
    for part, rows in cells.items():
        print_table([PARTS[part][0], *(f"{size:,}" for size in sizes)], ([name, *row] for name, row in rows.items()))
