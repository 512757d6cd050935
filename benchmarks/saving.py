"""Stored responses a second, one to a request, beside the last release, oTree, psiTurk and a bare insert."""

import asyncio
from functools import partial
from itertools import chain
from statistics import median

from alienminds.store.database import Database
from alienminds.store.home import database_url
from benchmarks.client import Participant, responses_per_second
from benchmarks.measuring import print_table
from benchmarks.peers import bare, otree, psiturk
from benchmarks.released import CHECKOUT, installed_release
from benchmarks.setting import DATABASES, scratch, serving
from tests.support.helpers import sql
from tests.support.processes import COMMAND

CLIENTS = (1, 50, 200)
SECONDS = 4
ROUNDS = 3
"""For the servers whose ratios are given. They take turns, so that a slow spell of the machine falls on all alike."""
SETTINGS = ("consent=Our own form.", "blocks=20", "trials=8")
timed = partial(responses_per_second, seconds=SECONDS)


class Returning(Participant):
    """One client ends an `exp1` visit within the time, so it takes several."""

    async def respond(self):
        return await super().respond() or await self.start()


def ours(database, count, program=COMMAND):
    """The study must be open as `s`."""

    async def run(port):
        return await timed([await Returning(port).start() for _ in range(count)])

    ((before,),) = sql(database, "SELECT count(*) FROM responses")
    with serving((program, "serve", "--port", "0")) as server:
        rate, total = asyncio.run(run(server.port))
    assert sql(database, "SELECT count(*) FROM responses") == [(before + total,)]
    return rate


def _in_a_new_study(side, folder, url, count):
    with side.in_home(folder, url) as run:
        run("study", "create", "s", "--preset", "exp1", *(f"--set={setting}" for setting in SETTINGS))
        run("study", "open", "s")
        rate = ours(database := Database(database_url()), count, side.program)
        database.engine.dispose()
    return rate


def _peer(measure, *arguments):
    return lambda folder, url, count: measure(*arguments, folder, url, count, timed)[0]


def _rows(servers, rounds):
    rates = {(name, kind, count): [] for name in servers for kind in DATABASES for count in CLIENTS}
    for _ in range(rounds):
        for name, kind, count in sorted(rates, key=lambda cell: cell[1:]):
            with scratch(kind) as (folder, url):
                rates[name, kind, count].append(servers[name](folder, url, count))
    for name in servers:
        yield name, *(f"{median(found):,.0f}" for cell, found in rates.items() if cell[0] == name)


def main():
    close = {side.name: partial(_in_a_new_study, side) for side in (CHECKOUT, installed_release())} | {
        "psiTurk, 2 workers": _peer(psiturk.measure, 2),
        "psiTurk, 5 workers (its default)": _peer(psiturk.measure, 5),
    }
    others = {
        "oTree, live pages": _peer(otree.measure, "live"),
        "oTree, pages": _peer(otree.measure, "pages"),
        "Bare Flask insert": _peer(bare.measure),
    }
    header = ["Server", *(f"{kind}, {count} at once" for kind in DATABASES for count in CLIENTS)]
    print_table(header, chain(_rows(close, ROUNDS), _rows(others, 1)))
