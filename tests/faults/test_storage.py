"""Nothing is acknowledged that will not be there, the operator is told, and the data can still be rescued."""

import os
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest
import urllib3

from alienminds.collection.studies import create_study
from alienminds.errors import Refusal
from alienminds.simulation.simulate import simulate
from alienminds.store import kept_backups
from alienminds.store.backups import back_up
from alienminds.store.health import storage_warning
from alienminds.store.migrate import open_database
from alienminds.web.app import create_app
from tests.faults.crowd import Crowd
from tests.faults.test_durability import until
from tests.support.dashboard import signed_in, without_csrf
from tests.support.forks import forked
from tests.support.helpers import PASSWORD, open_study, sql
from tests.support.processes import COMMAND, run
from tests.support.visitor import Visitor, arrive


def health(server):
    return urllib3.request("GET", f"{server.url}/healthz", retries=False).status


def responses_in(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT count(*) FROM responses").fetchone()[0]


HARMS = {
    "file deleted": lambda live, copy: live.unlink(),
    "log deleted": lambda live, copy: Path(f"{live}-wal").unlink(),
    "index deleted": lambda live, copy: Path(f"{live}-shm").unlink(),
    "folder deleted": lambda live, copy: shutil.rmtree(live.parent),
    "backup moved over it": lambda live, copy: copy.replace(live),
    "backup copied onto it": lambda live, copy: shutil.copy(copy, live),
    "file emptied": lambda live, copy: os.truncate(live, 0),
}


@pytest.mark.parametrize("harm", HARMS)
def test_nothing_is_acknowledged_once_the_files_are_gone(sqlite, tmp_path, harm):
    open_study(sqlite)
    visitor = Visitor(app := create_app(sqlite)).play("survey")
    finisher = Visitor(app).play()
    back_up(sqlite, copy := tmp_path / "copy")
    HARMS[harm](sqlite.path, copy)
    for _ in range(2):
        replies = visitor.post(visitor.response()), finisher.post(), arrive(app.test_client())
        assert [reply.status_code for reply in replies] == [503] * 3
        assert app.test_client().get("/healthz").status_code == 503
    assert sqlite.path.exists() == (harm not in ("file deleted", "folder deleted"))


def test_an_earlier_raw_copy_of_the_same_size_is_noticed_by_every_worker(sqlite, fork_server, tmp_path):
    open_study(sqlite)
    server = fork_server()
    visitor = Visitor(create_app(sqlite))
    sqlite.flush_log()
    # In another process, as closing the file here would release this one's locks.
    subprocess.run(["cp", sqlite.path, copy := tmp_path / "copy"], check=True)
    visitor.answer()
    sqlite.flush_log()
    assert (health(server), copy.stat().st_size) == (200, sqlite.path.stat().st_size)
    subprocess.run(["cp", copy, sqlite.path], check=True)
    assert visitor.post(visitor.response()).status_code == 503
    fresh = [urllib3.request("GET", f"{server.url}/healthz", headers={"Connection": "close"}) for _ in range(20)]
    assert {reply.status for reply in fresh} == {503}


def test_a_file_that_goes_during_a_commit_is_not_acknowledged(sqlite):
    with pytest.raises(Refusal, match="deleted or replaced"), sqlite.write():
        sqlite.path.unlink()


def test_what_was_acknowledged_outlives_a_deleted_log_and_a_kill(home, fork_server):
    open_study(database := open_database())
    database.engine.dispose()
    server = fork_server()
    with Crowd(server.port) as crowd:
        crowd.wait_for(100)
        (home / "alienminds.sqlite3-wal").unlink()
        until(lambda: crowd.failures.count(503) > 20)
        assert (health(server), "deleted or replaced" in server.output) == (503, True)
        server.kill()
        fork_server(server.port)
        crowd.wait_for(50)
    crowd.assert_all_stored(open_database())


def test_a_backup_that_took_the_files_place_is_not_mixed_with_the_old_log(sqlite, home, tmp_path):
    open_study(sqlite)
    back_up(sqlite, copy := tmp_path / "copy")
    Visitor(create_app(sqlite)).play()
    copy.replace(sqlite.path)
    sqlite.engine.dispose()
    before = sqlite.path.read_bytes()
    assert "belongs to the earlier file" in forked("serve", "--port", "0").stderr
    assert sqlite.path.read_bytes() == before
    Path(f"{sqlite.path}-wal").unlink()
    database = open_database()
    assert Visitor(create_app(database)).play().state["end"]["code"]
    assert sql(open_database(), "SELECT count(*) FROM participants") == [(1,)]
    database.engine.dispose()


def test_a_backup_into_a_missing_folder_names_the_folder(sqlite, tmp_path):
    assert f"There is no folder {tmp_path / 'gone'}." in forked("backup", tmp_path / "gone" / "copy").stderr


def test_the_last_backup_of_lost_data_is_kept_whatever_its_age(sqlite):
    open_study(sqlite)
    kept_backups.add_backup(sqlite.url, "scheduled")
    (backup,) = kept_backups.backup_folder().glob("auto-*")
    os.utime(backup, (0, 0))
    sqlite.engine.dispose()
    sqlite.path.unlink()
    kept_backups.keep_backups(empty := open_database(), add=pytest.fail)
    assert backup.exists()
    empty.engine.dispose()


def test_a_server_that_starts_empty_beside_backups_says_so(sqlite, fork_server):
    open_study(sqlite)
    kept_backups.add_backup(sqlite.url, "scheduled")
    sqlite.engine.dispose()
    sqlite.path.unlink()
    assert "alienminds restore" in fork_server().links["Warning"]


@pytest.mark.parametrize(
    "command",
    [
        "backup good",
        "export s --out out",
        "simulate s --participants 1",
        "reset-password owner",
        "study open s",
        "analyze s",
        "plan s",
    ],
)
def test_a_mistyped_data_folder_is_refused_and_not_made(home, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    Path("good").write_text("a good backup")
    result = forked(*command.split())
    assert (result.returncode, "There is no database at" in result.stderr) == (1, True)
    assert (list(Path().iterdir()), Path("good").read_text()) == ([Path("good")], "a good backup")


def test_an_empty_database_replaces_no_backup(database, tmp_path):
    (good := tmp_path / "good").write_text("a good backup")
    assert "holds no study" in forked("backup", good).stderr
    assert good.read_text() == "a good backup"


@pytest.mark.parametrize("harm", ["last bytes", "last pages", "a page of zeros"])
def test_a_damaged_database_replaces_no_backup(sqlite, tmp_path, harm):
    open_study(sqlite)
    simulate(sqlite, "s", 30, "random", {}, seed=0)
    back_up(sqlite, good := tmp_path / "good")
    ((page,),) = sql(sqlite, "SELECT rootpage FROM sqlite_master WHERE name = 'responses'")
    sqlite.engine.dispose()
    whole, before = sqlite.path.read_bytes(), good.read_bytes()
    zeroed = whole[: 4096 * (page - 1)] + bytes(4096) + whole[4096 * page :]
    sqlite.path.write_bytes({"last bytes": whole[:-100], "last pages": whole[:-8192], "a page of zeros": zeroed}[harm])
    for result in forked("backup", good), forked("export", "s", "--data", "simulated", "--out", tmp_path / "out"):
        assert (result.returncode, result.stderr.startswith("Error: The database"), result.stdout) == (1, True, "")
    assert good.read_bytes() == before


def test_a_database_that_is_cut_short_while_in_use_replaces_no_backup(sqlite, tmp_path):
    open_study(sqlite)
    sqlite.flush_log()
    Visitor(create_app(sqlite)).answer()
    os.truncate(sqlite.path, sqlite.path.stat().st_size - 1)
    assert "cut short" in forked("backup", tmp_path / "copy").stderr
    assert not (tmp_path / "copy").exists()


def test_checking_the_files_keeps_the_locks_of_open_connections(sqlite):
    """Without them, another process would take itself for the last user as it closed, and delete the log."""
    open_study(sqlite)
    visitor = Visitor(create_app(sqlite))
    sqlite.flush_log()  # The file has changed, so the next check reads its mark.
    visitor.answer()
    assert run("study", "pause", "s").returncode == 0
    assert visitor.answer().state["next"] == 2


def test_the_last_backup_is_kept_and_the_dashboard_warns_while_no_new_one_can_be_made(sqlite):
    def fail():
        raise Refusal("The database is damaged.")

    open_study(sqlite)
    older, last = (kept_backups.backup_folder() / f"auto-2001-01-0{day}T000000Z-scheduled.sqlite3" for day in "12")
    for path in older, last:
        path.touch()
        os.utime(path, (1e9, 1e9))
    with pytest.raises(Refusal):
        kept_backups.keep_backups(sqlite, fail)
    assert (older.exists(), last.exists(), kept_backups.backups_are_failing()) == (False, True, True)
    for _ in range(2):
        kept_backups.keep_backups(sqlite, lambda: kept_backups.add_backup(sqlite.url, "scheduled"))
    assert (last.exists(), kept_backups.backups_are_failing()) == (False, False)


@pytest.fixture
def small_disk(home):
    home.mkdir()
    mounted = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", home], capture_output=True, text=True)
    if mounted.returncode:
        pytest.skip(f"A small file system cannot be mounted here: {mounted.stderr.strip()}")
    yield home
    subprocess.run(["umount", "--lazy", home], check=True)


def fill(folder):
    with suppress(OSError), (folder / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))
    assert shutil.disk_usage(folder).free == 0
    return folder / "filler"


def assert_can_be_rescued(folder, responses):
    assert forked("backup", folder / "copy").returncode == 0
    assert responses_in(folder / "copy") >= responses > 0
    assert forked("export", "s", "--out", folder / "out").returncode == 0
    assert list(folder.glob("out/data/*table-trials_data.csv"))


def test_a_disk_that_fills_under_a_running_server(small_disk, fork_server, tmp_path):
    open_study(database := open_database())
    app = without_csrf(database)
    assert "MB free" in signed_in(app, database, "owner", "admin").get("/admin/studies/s").text
    database.engine.dispose()
    server = fork_server()
    with Crowd(server.port) as crowd:
        crowd.wait_for(100)
        filler = fill(small_disk)
        try:
            until(lambda: crowd.failures.count(503) > 20)
            assert health(server) == 503
            (admin := app.test_client()).post("/admin/login", data={"name": "owner", "password": PASSWORD})
            assert "disk is full" in admin.get("/admin/studies/s").text
            assert_can_be_rescued(tmp_path, len(crowd.acknowledged))
        finally:
            filler.unlink()
        crowd.wait_for(50)
        assert health(server) == 200
    crowd.assert_all_stored(open_database())
    assert "Traceback" not in server.output


@pytest.mark.parametrize("stopped", ["cleanly", "by a crash"])
@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_the_data_of_a_stopped_server_can_be_rescued(small_disk, fork_server, tmp_path, fault, stopped):
    open_study(database := open_database())
    database.engine.dispose()
    server = fork_server()
    with Crowd(server.port, size=2) as crowd:
        crowd.wait_for(10)
    server.kill()
    if stopped == "cleanly":
        until(lambda: open_database() and not list(small_disk.glob("*-wal")))  # The last to close removes the log.
    if fault == "full":
        fill(small_disk)
    else:
        until(lambda: subprocess.run(["mount", "-o", "remount,ro", small_disk], capture_output=True).returncode == 0)
    assert_can_be_rescued(tmp_path, len(crowd.acknowledged))


def test_a_read_only_postgresql_is_unhealthy_and_can_be_rescued(postgresql, tmp_path):
    open_study(postgresql)
    visitor = Visitor(app := create_app(postgresql)).play("survey")
    sql(postgresql, f"ALTER DATABASE {postgresql.engine.url.database} SET default_transaction_read_only = on")
    postgresql.engine.dispose()
    assert visitor.post(visitor.response()).status_code == app.test_client().get("/healthz").status_code == 503
    assert "read-only" in storage_warning(postgresql)
    assert_can_be_rescued(tmp_path, visitor.state["next"])


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_export_leaves_nothing(sqlite, tmp_path, stop):
    create_study(sqlite, "test", "s", {"preset": "exp1"})
    simulate(sqlite, "s", 60, "random", {}, seed=0)
    out = tmp_path / "new" / "out"
    command = [COMMAND, "export", "s", "--data", "simulated", "--out", out]
    # If the tests run under nohup, the command would inherit that SIGHUP is ignored.
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)) as export:
        while not list(out.glob(".unfinished-*/data/*")):
            assert export.poll() is None
            time.sleep(0.001)
        export.send_signal(stop)
    assert (export.returncode, out.parent.exists()) == (128 + stop, False)


def test_times_go_on_when_the_clock_is_set_back(database, monkeypatch):
    open_study(database)
    visitor = Visitor(create_app(database)).play("b2.start")
    ((before, answered),) = sql(database, "SELECT last_seen_at, seq FROM participants")
    clock = time.time
    monkeypatch.setattr(time, "time", lambda: clock() - 3600)
    assert visitor.play(rt_ms=2000).log("left").status_code == 200
    times = [at for (at,) in sql(database, "SELECT received_at FROM responses ORDER BY seq")]
    assert times == sorted(times)
    assert sql(database, "SELECT last_seen_at FROM participants") == [(times[-1],)]
    assert sql(database, "SELECT received_at FROM events") == [(times[-1],)]
    assert times[-1] - before == pytest.approx(2 * (len(times) - answered))


def test_the_database_is_private_in_a_folder_that_is_not(home):
    home.mkdir(mode=0o755)
    open_study(open_database())
    assert {path.stat().st_mode & 0o077 for path in home.glob("*.sqlite3*") if path.stat().st_size} == {0}
