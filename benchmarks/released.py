"""The work that was slowest in release a349e66, done by that release and by this checkout on the same data."""

import argparse
import os
import re
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil

from benchmarks.interfaces import write_trials
from benchmarks.measuring import Cost, command, print_table, timed, with_memory
from benchmarks.peers import FOLDER
from benchmarks.setting import serving
from tests.support.helpers import PASSWORD
from tests.support.processes import COMMAND

COMMIT = "a349e66"
ROOT = Path(__file__).parents[1]
RUNS = 3
DISTINCT_BOTS = 100
FIVE_NODES = {"four-aliens": 2, "devices": 1}
"""Participants, of whom there are then ten times as many. The release takes up to seconds for each."""
MODEL_TABLES = ("posteriors", "beliefs", "zaps", "mixtures")
"""Those that the release has. Today's `export` and `predict` also fit every model to each person."""


class Side(NamedTuple):
    name: str
    program: str
    environment: dict[str, str]

    @contextmanager
    def in_home(self, home, database_url=""):
        with patch.dict(os.environ, self.environment, ALIENMINDS_HOME=str(home), ALIENMINDS_DATABASE_URL=database_url):
            yield partial(command, program=self.program)

    @contextmanager
    def restored(self, backup):
        """Gives a way to run commands, a folder to write to, and the cost of restoring the backup."""
        with tempfile.TemporaryDirectory() as home, self.in_home(home) as run:
            cost = run("restore", backup)
            Path(home, "backups").mkdir(exist_ok=True)
            Path(home, "backups/auto-benchmark.sqlite3").touch()  # Or a server would make its first backup meanwhile.
            yield run, Path(home), cost

    @contextmanager
    def dashboard(self):
        """Gives a way to fetch a page of the study as an admin, and a way to take the server's memory meanwhile."""
        browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        with serving((self.program, "serve", "--port", "0")) as server:
            setup = next(link for link in server.links.values() if "/setup/" in link)
            token = re.search(r'name="csrf_token" value="([^"]+)', browser.open(setup).read().decode())[1]
            browser.open(setup, urlencode({"csrf_token": token, "name": "admin", "password": PASSWORD}).encode())

            def fetch(path):
                with browser.open(url := f"{server.url}/admin/studies/s/{path}") as reply:
                    assert reply.url == url and reply.read(), path

            master = psutil.Process(server.process.pid)
            yield fetch, lambda path: with_memory(partial(fetch, path), lambda: [master, *master.children(True)])


CHECKOUT = Side("This checkout", COMMAND, {})


def installed_release():
    """It runs on this environment's libraries, so that only our own code differs."""
    folder = FOLDER / COMMIT
    if not (folder / "done").exists():
        with tempfile.TemporaryDirectory() as drafts:
            archive = Path(drafts, "release.tar.gz")
            subprocess.run(["git", "archive", "--prefix=release/", "--output", archive, COMMIT], cwd=ROOT, check=True)
            options = "--quiet", "--no-deps", "--no-build-isolation", "--upgrade", "--target", folder
            subprocess.run([sys.executable, "-m", "pip", "install", *options, archive], check=True)
        (folder / "done").touch()
    return Side(COMMIT, str(folder / "bin/alienminds"), {"PYTHONPATH": str(folder)})


def make_backup(release, path, participants, preset, *settings):
    """The release makes it, so that both sides can open it. It has copies of its bots, stored as if they were real."""
    bots = max(count for count in range(1, DISTINCT_BOTS + 1) if participants % count == 0)
    with tempfile.TemporaryDirectory() as home, release.in_home(home) as run:
        run("study", "create", "s", "--preset", preset, *settings)
        run("simulate", "s", "--participants", bots, "--learner", "bayesian" if preset == "exp1" else "random")
        run("backup", path)
    with closing(sqlite3.connect(path)) as backup, backup:
        backup.execute("UPDATE participants SET data = 'real', source = 'link'")
        for table, key in (("participants", "id"), ("plans", "participant_id"), ("responses", "participant_id")):
            changed = {key: f"{key} + :by", "token": "token || :by"}
            values = ", ".join(changed.get(name, name) for _, name, *_ in backup.execute(f"PRAGMA table_info({table})"))
            copies = [{"by": by} for by in range(bots, participants, bots)]
            backup.executemany(f"INSERT INTO {table} SELECT {values} FROM {table} WHERE {key} <= {bots}", copies)
    return path


def only(*tables):
    return [word for table in tables for word in ("--table", table)]


def median(measure):
    return statistics.median_low(measure() for _ in range(RUNS))


def five_nodes(preset, backups, side):
    """`backups` is by the number of participants. The difference between two of them leaves out the start-up."""
    costs = {}
    for participants, backup in backups.items():
        with side.restored(backup) as (run, folder, _):
            tables = only("participants", "blocks", "trials", *MODEL_TABLES)
            costs[participants] = {
                "`export`": run("export", "s", "--out", folder / "export"),
                "`export`, only the release's tables": run("export", "s", "--out", folder / "same", *tables),
                "`analyze --out`": run("analyze", "s", "--out", folder / "report.html"),
            }
    few, many = backups
    for work in costs[few]:
        about = f"{work}, five nodes in `{preset}`"
        yield from ((f"{about}: {count} in all", costs[count][work]) for count in backups)
        further = (costs[many][work].seconds - costs[few][work].seconds) / (many - few)
        yield f"{about}: each further participant", Cost(further)


def replays(backup, side):
    with side.restored(backup), side.dashboard() as (fetch, fetch_with_memory):
        yield "A five-node device replay: the server's first", fetch_with_memory("participants/1/blocks/1")
        others = [timed(fetch, f"participants/1/blocks/{block}") for block in range(2, 2 + RUNS)]
        yield "A five-node device replay: other blocks", statistics.median_low(others)


def one_study(participants, backup, side):
    with side.restored(backup) as (run, folder, _):
        trials = partial(run, "export", "s", "--table", "trials", "--out", folder / "export")
        yield f"`export --table trials`, {160 * participants:,} rows", median(trials)
        with side.dashboard() as (fetch, fetch_with_memory):
            yield f"`responses.xlsx`, {participants:,} participants", fetch_with_memory("data/responses.xlsx")
            yield f"The Report tab, {participants:,} participants", fetch_with_memory("report")
            yield "The Report tab, opened again", median(partial(timed, fetch, "report"))


def predicting(rows, file, side):
    with tempfile.TemporaryDirectory() as home, side.in_home(home) as run:
        yield f"`predict`, {rows:,} rows", run("predict", file, "--out", Path(home, "all"))
        tables = only(*MODEL_TABLES)
        yield "`predict`, only the release's tables", run("predict", file, "--out", Path(home, "four"), *tables)


def restoring(participants, backup, side):
    with side.restored(backup) as (_, _, cost):
        yield f"`restore`, {participants:,} participants", cost


def pieces_of_work(release, folder, scaled):
    """Each takes a side, and yields names with their costs."""
    for preset, few in FIVE_NODES.items():
        sizes = scaled(few), 10 * scaled(few)
        backups = {n: make_backup(release, folder / f"{preset}-{n}", n, preset, "--set", "nodes=5") for n in sizes}
        yield partial(five_nodes, preset, backups)
    yield partial(replays, make_backup(release, folder / "replayed", 1, "devices", "--set", "nodes=5"))
    yield partial(one_study, scaled(1000), make_backup(release, folder / "study", scaled(1000), "exp1"))
    write_trials(folder / "trials.csv", scaled(10_000))
    yield partial(predicting, 80 * scaled(10_000), folder / "trials.csv")
    yield partial(restoring, scaled(10_000), make_backup(release, folder / "large", scaled(10_000), "exp1"))


def main(*arguments):
    parser = argparse.ArgumentParser("python -m benchmarks released", description=__doc__)
    parser.add_argument("--fraction", type=float, default=1, help="of each full size (default: 1)")
    fraction = parser.parse_args(arguments).fraction
    sides = installed_release(), CHECKOUT

    def rows(folder):
        for work in pieces_of_work(sides[0], folder, lambda size: max(1, round(size * fraction))):
            before, after = (dict(work(side)) for side in sides)
            for name in before:
                yield name, before[name], after[name], f"{before[name].seconds / after[name].seconds:.1f}"

    with tempfile.TemporaryDirectory() as folder:
        print_table(["Wall time, peak memory", *(side.name for side in sides), "Times as fast"], rows(Path(folder)))
