"""Faults against real processes. Each ends by comparing what clients were told with what is stored."""

import os
import resource
import shutil
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
import urllib3

from alienminds.store.backups import restore
from alienminds.store.migrate import open_database
from tests.faults.crowd import Crowd, kill_repeatedly
from tests.support.helpers import open_study, sql
from tests.support.processes import COMMAND

ROOT = Path(__file__).parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Sets and reads another process's limits")
MIGRATION = """import sqlalchemy as sa
from alembic import op

revision, down_revision = "later", "{}"

def upgrade():
    with op.batch_alter_table("participants", recreate="{}", table_kwargs={{"sqlite_autoincrement": True}}) as table:
        table.add_column(sa.Column("added", sa.Text))
"""


def until(condition, seconds=40):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_kill_9(database):
    open_study(database)
    assert kill_repeatedly(database, 4).failures


def test_abandoned_and_repeated_requests(database, fork_server):
    open_study(database)
    server = fork_server()
    with Crowd(server.port, unreliable=True) as crowd:
        crowd.wait_for(200)
    crowd.assert_all_stored(database)
    assert not any(token in server.output for token, _ in crowd.acknowledged)


@linux_only
def test_a_full_disk(sqlite, server):
    def limit_files(size):
        for worker in server.workers():
            resource.prlimit(worker, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    open_study(sqlite)
    with Crowd(server.port) as crowd:
        crowd.wait_for(50)
        limit_files(Path(f"{sqlite.path}-wal").stat().st_size // 2)
        until(lambda: crowd.failures.count(503) > 20)
        limit_files(resource.RLIM_INFINITY)
        crowd.wait_for(50)
    crowd.assert_all_stored(sqlite)


def test_a_database_crash_and_restart(cluster, postgresql, fork_server):
    open_study(postgresql)
    server = fork_server()
    with Crowd(server.port) as crowd:
        crowd.wait_for(100)
        cluster.crash()
        try:
            until(lambda: crowd.failures.count(503) > 20)
            assert urllib3.request("GET", f"{server.url}/healthz").status == 503
        finally:
            cluster.start()
        crowd.wait_for(100)
    postgresql.engine.dispose()
    crowd.assert_all_stored(postgresql)


def test_idle_and_slow_connections_hold_nobody_up(sqlite, server):
    open_study(sqlite)
    head = b"POST /s/s HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: 37\r\n\r\n"
    with ExitStack() as held:
        for start in [b"", head[:20], head + b'{"tok', b"GET /healthz HTTP/1.0\r\n\r\n"] * 50:
            held.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(start)
        with Crowd(server.port) as crowd:
            crowd.wait_for(200)
    crowd.assert_all_stored(sqlite)
    assert crowd.failures == []


def test_an_upgrade_while_people_are_mid_block(database, fork_server, start_server, tmp_path, home):
    """The later release rebuilds a table and adds a page of instructions, which shifts every step."""
    later = tmp_path / "later"
    for folder in ("app", "templates", "static", "migrations"):
        shutil.copytree(ROOT / folder, later / folder)
    shutil.copy(ROOT / "pyproject.toml", later)
    ((revision,),) = sql(database, "SELECT version_num FROM alembic_version")
    (later / "migrations/versions/later.py").write_text(
        MIGRATION.format(revision, "always" if database.is_sqlite else "auto")
    )
    task = later / "app/alienminds/plugins/two_choice/task.py"
    task.write_text(task.read_text().replace('["meet",', '["extra", "meet",'))
    assert '"extra"' in task.read_text()

    open_study(database, trials=20)
    old = fork_server()
    with Crowd(old.port) as crowd:
        crowd.wait_for(200)
        old.process.terminate()
        old.process.wait()
        before = sql(database, "SELECT count(*) FROM responses")
        start_server((COMMAND, "serve", "--port", str(old.port)), env=os.environ | {"PYTHONPATH": str(later / "app")})
        crowd.wait_for(200)
    crowd.assert_all_stored(database)
    assert sql(database, "SELECT version_num FROM alembic_version") == [("later",)]

    (backup,) = home.glob("backups/*before-migration*")
    restore(rolled_back := open_database(f"sqlite:///{tmp_path}/rolled-back"), backup)
    assert sql(rolled_back, "SELECT count(*) FROM responses") == before


def test_two_servers_start_at_once_share_the_load_and_one_is_killed(cluster, fork_server, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIENMINDS_SECRET_KEY", "the secret that they share")

    def start(name):
        return fork_server(env=os.environ | {"ALIENMINDS_HOME": str(tmp_path / name)})

    def arrive(number):
        url = f"{(first, second)[number % 2].url}/s/limited"
        return urllib3.request("POST", url, json={"token": f"{number:024}"}, timeout=30).status

    with cluster.empty_database() as url, ThreadPoolExecutor(16) as pool:
        monkeypatch.setenv("ALIENMINDS_DATABASE_URL", url)
        first, second = pool.map(start, "ab")
        open_study(database := open_database(), slug="limited", quota=7, conditions={"a": {}, "b": {}, "c": {}})
        assert sorted(pool.map(arrive, range(40))) == [200] * 21 + [409] * 19
        order = [name for (name,) in sql(database, "SELECT condition FROM participants ORDER BY id")]
        assert [sorted(order[i : i + 3]) for i in range(0, 21, 3)] == [["a", "b", "c"]] * 7

        sql(database, "DELETE FROM studies")
        open_study(database)
        with Crowd(first.port, second.port) as crowd:
            crowd.wait_for(200)
            first.kill()
            crowd.wait_for(50)
        crowd.assert_all_stored(database)
        database.engine.dispose()


@linux_only
def test_oversized_bodies_are_refused_under_a_cap_on_memory(sqlite, start_server):
    open_study(sqlite)
    server = start_server((COMMAND, "serve", "--port", "0", "--workers", "1"))
    (worker,) = server.workers()

    def send(path, framing, pieces):
        with socket.create_connection(("127.0.0.1", server.port)) as connection, connection.makefile("rb") as reply:
            kind = "json" if path == "/s/s" else "x-www-form-urlencoded"
            connection.sendall(
                f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Type: application/{kind}\r\n{framing}\r\n\r\n".encode()
            )
            connection.sendall(pieces)
            return reply.readline().split()[1]

    assert (
        send("/s/s", "Content-Length: 9000000000", b"")
        == send("/admin/login", "Content-Length: 9000000000", b"")
        == b"413"
    )
    assert send("/s/s", "Transfer-Encoding: chunked", b"ffffffff\r\n" + b" " * 270_000) == b"413"
    crowded = ('{"responses": [{"answer": [' + "[]," * 9_900 + "[]]}]}").encode()
    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(lambda _: send("/s/s", f"Content-Length: {len(crowded)}", crowded), range(40))) == {b"422"}
    peak_kb = int(Path(f"/proc/{worker}/status").read_text().partition("VmHWM:")[2].split()[0])
    assert peak_kb < 250_000
