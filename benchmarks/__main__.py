"""python -m benchmarks [NAME...] runs the named benchmarks, or all of them. Two of them take options."""

import sys
from compileall import compile_dir
from importlib import import_module
from itertools import takewhile
from pathlib import Path

from benchmarks.peers import make_pgmpy_importable

NAMES = (
    "models",
    "fits",
    "recovery",
    "factors",
    "learners",
    "structure",
    "browser",
    "saving",
    "crowd",
    "kills",
    "features",
    "export",
    "released",
    "contingency",
    "queries",
    "reasoning",
)
BESIDE_PGMPY = {"models", "learners", "structure", "queries"}

chosen = list(takewhile(lambda word: not word.startswith("-"), sys.argv[1:]))
options = sys.argv[1 + len(chosen) :]
if unknown := set(chosen) - set(NAMES):
    sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join(NAMES)}.")
if options and chosen not in (["features"], ["released"]):
    sys.exit("Only features and released take options, one at a time. See python -m benchmarks NAME --help.")
compile_dir(Path(__file__).parents[1] / "app", quiet=1)  # As installing does, and as the peers are.
if BESIDE_PGMPY.intersection(chosen or NAMES):
    make_pgmpy_importable()
for name in chosen or NAMES:
    print(f"\n## {name}", flush=True)
    import_module(f"benchmarks.{name}").main(*options)
