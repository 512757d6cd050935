"""Poolers, old libraries and low limits that real hosts have."""

import os
import re
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest
import urllib3

from alienminds.web.app import create_app
from tests.faults.crowd import Crowd
from tests.faults.test_durability import ROOT
from tests.support.forks import forked
from tests.support.helpers import open_study, sql
from tests.support.postgresql import PGBOUNCER
from tests.support.visitor import Visitor


@pytest.mark.skipif(not PGBOUNCER and not os.environ.get("CI"), reason="PgBouncer is not installed")
def test_pgbouncer_in_transaction_mode(cluster, postgresql, fork_server, monkeypatch, tmp_path):
    open_study(postgresql)
    with cluster.pgbouncer(postgresql.url) as url:
        monkeypatch.setenv("ALIENMINDS_DATABASE_URL", url)
        with Crowd(fork_server().port, size=20) as crowd:
            crowd.wait_for(300)
        assert forked("backup", tmp_path / "copy").stderr == ""
        assert forked("export", "s", "--out", tmp_path / "out").stderr == ""
    crowd.assert_all_stored(postgresql)
    assert crowd.failures == []


def test_nobody_notices_that_idle_connections_were_dropped(postgresql):
    open_study(postgresql)
    visitor = Visitor(create_app(postgresql))
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
    for request in (lambda: visitor.client.get(visitor.url), lambda: visitor.post(visitor.response())):
        with psycopg.connect(postgresql.url) as outsider:
            assert outsider.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}").fetchall()
        assert request().status_code == 200


def test_no_statement_needs_sqlite_3_35():
    """RHEL 9 has 3.34. Alembic drops a column by rebuilding the table only in batch mode."""
    too_new = re.compile(r"\.returning\(|\bRETURNING [a-z*]|\bop\.drop_column\(|DROP COLUMN")
    sources = [path for folder in ("app", "migrations") for path in (ROOT / folder).rglob("*.py")]
    assert [path.name for path in sources if too_new.search(path.read_text())] == []


def test_sqlite_asks_macos_to_empty_the_disks_cache(sqlite):
    assert sql(sqlite, "PRAGMA fullfsync") == [(1,)]


@pytest.mark.parametrize("hard_limit", [256, 4096])
def test_300_browsers_with_a_limit_of_256_open_files(sqlite, start_server, hard_limit):
    open_study(sqlite)
    server = start_server(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard_limit)))
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    def arrive(number):
        return browsers[number].request("POST", "/s/s", json={"token": f"{number:024}"}).status

    with ExitStack() as held, ThreadPoolExecutor(300) as pool:
        browsers = [
            held.enter_context(urllib3.HTTPConnectionPool("127.0.0.1", server.port, timeout=60, retries=False))
            for _ in range(300)
        ]
        assert set(pool.map(arrive, range(300))) == {200}
    assert "rror" not in server.output


def test_a_stalled_request_is_dropped_without_a_traceback(sqlite, fork_server):
    server = fork_server(constants={"alienminds.web.worker.STALL_SECONDS": 1})
    head = b"POST /run/x/responses HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 37\r\n\r\n"
    with ExitStack() as held:
        stalled = [held.enter_context(socket.create_connection(("127.0.0.1", server.port))) for _ in range(2)]
        for connection, start in zip(stalled, (head[:30], head + b'{"resp'), strict=True):
            connection.sendall(start)
        replies = [held.enter_context(connection.makefile("rb")).readline() for connection in stalled]
    assert [reply[:12] for reply in replies] == [b"", b"HTTP/1.1 503"]
    assert "Traceback" not in server.output
