"""python -m benchmarks [NAME...] runs the named benchmarks, or all of them. Options go to `features`."""

import sys
from importlib import import_module
from itertools import takewhile

NAMES = ("models", "learners", "browser", "saving", "crowd", "kills", "features", "export", "contingency")

chosen = list(takewhile(lambda word: not word.startswith("-"), sys.argv[1:]))
options = sys.argv[1 + len(chosen) :]
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join(NAMES)}.")
if options and chosen != ["features"]:
    sys.exit("Only features takes options. See python -m benchmarks features --help.")
for name in chosen or NAMES:
    print(f"\n## {name}", flush=True)
    import_module(f"benchmarks.{name}").main(*options)
