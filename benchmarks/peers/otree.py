"""oTree's production server, with one app that takes a page a response and one with a live page."""

import asyncio
import html
import json
import os
import re
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import psutil
import urllib3
import websockets

from benchmarks.client import Connection
from benchmarks.measuring import with_memory
from benchmarks.peers import installed, running
from tests.support.processes import free_port


@contextmanager
def serving(folder, url, rounds=1):
    """Only its admin pages call out, to check for updates, and nothing here opens them."""
    shutil.copytree(Path(__file__).with_name("otree_project"), folder, dirs_exist_ok=True)
    binaries, port = installed("otree"), free_port()
    environment = {"PATH": f"{binaries}:{os.environ['PATH']}", "OTREE_PRODUCTION": "1", "ROUNDS": str(rounds)}
    environment |= {"DATABASE_URL": url} if url else {}
    with running([binaries / "otree", "prodserver", f"127.0.0.1:{port}"], port, folder, **environment):
        yield port


async def start_paths(port, app, count):
    api = Connection(port)
    session = await api.json("POST", "/api/sessions", {"session_config_name": app, "num_participants": count})
    people = (await api.json("GET", f"/api/sessions/{session['code']}", {}))["participants"]
    api.close()
    return [f"/InitializeParticipant/{person['code']}" for person in people]


class Pages(Connection):
    async def open(self, path, method="GET", body=b""):
        while True:
            headers, self.page = await self.request(method, path, body, "application/x-www-form-urlencoded")
            if not (moved := re.search(rb"(?i)location: (?:http://[^/]+)?(\S+)", headers)):
                self.path = path
                return self
            path, method, body = moved[1].decode(), "GET", b""

    async def respond(self):
        return "OutOfRange" not in (await self.open(self.path, "POST", b"answer=cause")).path


class Live(Pages):
    async def open(self, path):
        await super().open(path)
        address = html.unescape(re.search(r"/live\?[^\"']+", self.page.decode())[0])
        self.socket = await websockets.connect(f"ws://127.0.0.1:{self.port}{address}", proxy=None)
        return self

    async def respond(self):
        await self.socket.send(json.dumps("cause"))
        return "saved" in await self.socket.recv()


def export(folder, participants, rounds, runs):
    """The cost of each run and the CSV, with a row for each round. Each run has a fresh server, counted alone."""
    with serving(folder, "", rounds) as port:
        asyncio.run(start_paths(port, "pages", participants))
    with closing(sqlite3.connect(Path(folder, "db.sqlite3"))) as database, database:
        database.execute("UPDATE pages_player SET answer = 'cause'")
    replies = []

    def run():
        with serving(folder, "", rounds) as port:
            servers = [child for child in psutil.Process().children() if "prodserver" in child.cmdline()]
            url = f"http://127.0.0.1:{port}/api/export_app?app=pages"
            return with_memory(lambda: replies.append(urllib3.request("GET", url, timeout=None)), lambda: servers)

    return [run() for _ in range(runs)], replies[-1].data


def measure(app, folder, url, count, timed):
    async def run(port):
        kind = {"pages": Pages, "live": Live}[app]
        clients = [await kind(port).open(path) for path in await start_paths(port, app, count)]
        for client in clients:
            client.close()  # The first may have been idle for so long that the server has dropped them.
        return await timed(clients)

    with serving(folder, url, rounds=400 // count + 1) as port:
        return asyncio.run(run(port))
