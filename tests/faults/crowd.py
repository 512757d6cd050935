"""Participants who keep answering through any fault, and remember what the server acknowledged."""

import json
import os
import random
import secrets
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import urllib3

from tests.support.forks import ForkedServer
from tests.support.helpers import sql
from tests.support.visitor import PRETEST


class Crowd:
    """Each request goes to the next of `ports`. An `unreliable` crowd also abandons and repeats requests."""

    def __init__(self, *ports, size=8, unreliable=False):
        self.ports, self.unreliable, self.acknowledged, self.failures = ports, unreliable, {}, []
        self._http = urllib3.PoolManager(maxsize=size, retries=False, timeout=20)
        self._last_call = threading.Event()
        self._pool = ThreadPoolExecutor(size)
        self._seats = [self._pool.submit(self._take_part, random.Random(seed)) for seed in range(size)]

    def _post(self, path, body, turn):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            turn += 1
            try:
                reply = self._http.request(
                    "POST", f"http://127.0.0.1:{self.ports[turn % len(self.ports)]}{path}", json=body
                )
                if reply.status != 503:
                    assert reply.status == 200, reply.data  # A lost response would show here as a 409.
                    return reply.json()
                self.failures.append(503)
            except urllib3.exceptions.HTTPError as error:
                self.failures.append(type(error).__name__)
            time.sleep(0.05)
        raise AssertionError("The server did not come back")

    def _abandon(self, path, body, rng):
        """Send all or part of a request, and hang up."""
        content = json.dumps(body)
        head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: {len(content)}"
        request = f"{head}\r\n\r\n{content}".encode()
        with socket.create_connection(("127.0.0.1", self.ports[0])) as connection:
            connection.sendall(request[: rng.choice([len(request), rng.randrange(len(request))])])

    def _take_part(self, rng):
        while not self._last_call.is_set():
            token, sent = secrets.token_urlsafe(18), []
            self._post("/s/s", {"token": token}, 0)
            state = self._post(path := f"/run/{token}/responses", {"responses": []}, 1)
            while state["steps"]:
                step = state["steps"][0]
                answers = {
                    "choice": rng.choice(["B>A B>C", "A>B C>B"]),
                    "check": PRETEST.get(step.get("topic")),
                    "survey": {},
                }
                response = {"seq": step["seq"], "step": step["step"], "answer": answers.get(step["kind"], "next")}
                sent.append({"responses": [response | {"rt_ms": rng.uniform(300, 3000), "input": "mouse"}]})
                if self.unreliable:
                    self._abandon(path, sent[-1], rng)
                    self._post(path, rng.choice(sent), 0)
                state = self._post(path, sent[-1], step["seq"])
                self.acknowledged[token, step["seq"]] = sent[-1]["responses"][0]

    def wait_for(self, responses):
        """Until this many more are acknowledged."""
        goal = len(self.acknowledged) + responses
        while len(self.acknowledged) < goal:
            assert not any(seat.done() and (seat.result() or True) for seat in self._seats)
            time.sleep(0.005)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._last_call.set()
        self._pool.shutdown()

    def assert_all_stored(self, database):
        for seat in self._seats:
            seat.result()
        rows = sql(
            database,
            "SELECT token, r.seq, r.step, CAST(answer AS TEXT), rt_ms FROM responses r "
            "JOIN participants p ON p.id = r.participant_id WHERE data = 'real'",
        )
        assert sorted(rows) == sorted(
            (*key, told["step"], json.dumps(told["answer"]), told["rt_ms"]) for key, told in self.acknowledged.items()
        )
        people = len({token for token, _ in self.acknowledged})
        assert sql(database, "SELECT status, count(*) FROM participants GROUP BY status") == [("finished", people)]


def kill_repeatedly(database, kills, size=8):
    """Kills a worker and the whole server by turns, each time under load."""
    server, rng = ForkedServer(), random.Random(0)
    try:
        with Crowd(server.port, size=size) as crowd:
            for kill in range(kills):
                crowd.wait_for(rng.randrange(40, 120))
                if kill % 2:
                    server.stop()
                    server = ForkedServer(server.port)
                else:
                    with suppress(ProcessLookupError):
                        os.kill(rng.choice(server.workers()), signal.SIGKILL)
    finally:
        server.stop()
    crowd.assert_all_stored(database)
    return crowd
