"""Backups by command and by schedule, and restoring them."""

import os
import sqlite3
import time
from collections import namedtuple
from contextlib import closing

import pytest

from alienminds.errors import Refusal
from alienminds.store import kept_backups
from alienminds.store.backups import back_up, responses_in, restore
from alienminds.store.migrate import open_database
from alienminds.store.scrubbing import scrub_backups
from alienminds.web.app import create_app
from tests.faults.crowd import Crowd
from tests.faults.test_durability import until
from tests.support.forks import forked
from tests.support.helpers import everything_in, exported, open_study, sql
from tests.support.visitor import Visitor


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_url(request, tmp_path):
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/restored.sqlite3"
    else:
        with request.getfixturevalue("cluster").empty_database() as url:
            yield url


def test_restoring_gives_an_identical_export_and_people_carry_on(database, empty_url, tmp_path, monkeypatch):
    open_study(database, "exp3", zapped_trials=2)
    app = create_app(database)
    Visitor(app, "?survey_code=007").play("survey").answer({"comments": "nul \0 🙂", "age": 30}).log("left")
    midway = Visitor(app).play("b1.t4", rt_ms=1 / 3)
    before = everything_in(database)
    assert forked("backup", tmp_path / "copy").returncode == 0
    assert "already holds data" in forked("restore", tmp_path / "copy").stderr

    monkeypatch.setenv("ALIENMINDS_DATABASE_URL", empty_url)
    assert forked("restore", tmp_path / "copy").stderr == ""
    restored = open_database()
    assert exported(restored) == exported(database)
    assert {name: sorted(map(repr, rows)) for name, rows in everything_in(restored).items()} == {
        name: sorted(map(repr, rows)) for name, rows in before.items()
    }
    assert sql(restored, "SELECT count(*) FROM participants WHERE flags IS NULL AND status = 'active'") == [(1,)]
    midway.client = (app := create_app(restored)).test_client()
    assert midway.play().state["end"]["outcome"] == "finished"
    Visitor(app)
    restored.engine.dispose()


def test_a_backup_of_a_busy_server_is_one_snapshot(database, fork_server, tmp_path):
    open_study(database)
    with Crowd(fork_server().port) as crowd:
        crowd.wait_for(100)
        acknowledged = set(crowd.acknowledged)
        back_up(database, tmp_path / "copy")
        crowd.wait_for(20)
    assert crowd.failures == []
    restore(restored := open_database(f"sqlite:///{tmp_path}/restored"), tmp_path / "copy")
    stored = sql(restored, "SELECT token, r.seq FROM responses r JOIN participants p ON p.id = participant_id")
    assert acknowledged <= set(stored)
    assert sql(restored, "SELECT sum(seq) FROM participants") == [(len(stored),)]


def test_a_file_that_is_not_a_whole_backup_changes_nothing(sqlite, tmp_path):
    open_study(source := open_database(f"sqlite:///{tmp_path}/source"))
    back_up(source, copy := tmp_path / "copy")
    assert copy.stat().st_mode & 0o077 == 0
    for content in (b"", b"participant,block\n", copy.read_bytes()[:-8192]):
        copy.write_bytes(content)
        with pytest.raises(Refusal, match="cannot be read as an alienminds backup"):
            restore(sqlite, copy)
    with pytest.raises(Refusal, match="live database"):
        back_up(sqlite, sqlite.path)
    assert not any(everything_in(sqlite).values())


@pytest.mark.parametrize("damage", ["answer = '{\"a\": '", "step = CAST(x'ff' AS TEXT)"])
def test_a_backup_with_a_damaged_value_changes_nothing(sqlite, tmp_path, damage):
    open_study(source := open_database(f"sqlite:///{tmp_path}/source"))
    Visitor(create_app(source)).play("b1.t2")
    back_up(source, copy := tmp_path / "copy")
    with closing(sqlite3.connect(copy)) as backup, backup:
        backup.execute(f"UPDATE responses SET {damage} WHERE seq = 1")
    with pytest.raises(Refusal, match=f"damaged: a value in responses.{damage.split()[0]}"):
        restore(sqlite, copy)
    assert not any(everything_in(sqlite).values())


def test_a_running_server_backs_up_by_itself(sqlite, fork_server, home):
    open_study(sqlite)
    fork_server(constants={"alienminds.web.upkeep.FIRST_SECONDS": 0.1})
    until(lambda: list(home.glob("backups/auto-*")))
    assert not kept_backups.is_due(sqlite)


def test_retention():
    made = {}
    for hours in range(0, 24 * 20, 6):
        when = time.time() - 3600 * hours - 60
        path = kept_backups.backup_folder() / time.strftime(
            "auto-%Y-%m-%dT%H%M%SZ-scheduled.sqlite3", time.gmtime(when)
        )
        path.touch()
        os.utime(path, (when, when))
        made[hours] = path
    (own := kept_backups.backup_folder() / "mine.sqlite3").touch()
    os.utime(own, (0, 0))
    kept_backups.prune(kept_backups.backup_folder())
    kept = [hours for hours, path in made.items() if path.exists()]
    assert kept[:4] == [0, 6, 12, 18]
    assert 13 <= len(kept[4:]) <= 14
    assert (12 * 24 < kept[-1] < 14 * 24, own.exists()) == (True, True)


def test_a_backup_never_fills_the_disk(sqlite, monkeypatch):
    monkeypatch.setattr(kept_backups.shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(50_000_000))
    with pytest.raises(Refusal, match="too little free space"):
        kept_backups.add_backup(sqlite.url, "scheduled")


def test_a_second_folder_gets_copies_that_erasure_reaches_and_that_outlast_the_data_folder(
    sqlite, home, tmp_path, monkeypatch
):
    def keep():
        kept_backups.keep_backups(sqlite, lambda: kept_backups.add_backup(sqlite.url, "scheduled"))

    monkeypatch.setenv("ALIENMINDS_BACKUP_FOLDER", str(second := tmp_path / "share"))
    open_study(sqlite, blocks=1, trials=1)
    person = Visitor(create_app(sqlite))
    person.answer()
    with pytest.raises(Refusal, match="share, is not there"):
        keep()
    [first] = home.glob("backups/auto-*")
    assert (kept_backups.backups_are_failing(), second.exists()) == (True, False)

    second.mkdir()
    keep()
    [copy] = second.iterdir()
    assert (copy.read_bytes(), copy.stat().st_mode & 0o077) == (first.read_bytes(), 0)
    assert (responses_in(copy) > 0, kept_backups.backups_are_failing()) == (True, False)
    person.client.post(f"{person.url}/withdraw", json={})
    scrub_backups(sqlite)
    assert (responses_in(first), responses_in(copy)) == (0, 0)

    monkeypatch.setenv("ALIENMINDS_HOME", str(tmp_path / "new"))
    os.utime(copy, (0, 0))
    kept_backups.keep_backups(empty := open_database(), lambda: None)
    assert kept_backups.backup_of_lost_data(empty) == copy
