"""What each release stored still opens, whole. `record.py` made the fixtures, with that release's own code."""

import csv
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from alienminds.collection.runs import find_seat
from alienminds.reporting.exports.downloads import write_download
from alienminds.store.migrate import open_database
from alienminds.studies.files import read_toml
from alienminds.studies.settings import parse_settings
from alienminds.web.app import create_app
from tests.support.commands import ok, results
from tests.support.dashboard import without_csrf
from tests.support.helpers import PASSWORD, exported, sql

RELEASES = sorted(path.stem for path in Path(__file__).parent.glob("*.zip"))
RECORDED = ("participants", "blocks", "trials")
WORKED_OUT_AT_EXPORT = {"flags"}


@pytest.fixture(params=RELEASES)
def stored(request, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name(f"{request.param}.zip")) as archive:
        archive.extractall(tmp_path / "stored")
    return tmp_path / "stored"


@pytest.fixture
def about(stored):
    return json.loads((stored / "about.json").read_text())


@pytest.fixture
def upgraded(stored, home):
    home.mkdir()
    shutil.copy(stored / "alienminds.sqlite3", home)
    database = open_database()
    yield database
    database.engine.dispose()


def as_value(cell):
    try:
        return pytest.approx(float(cell), abs=1e-9)
    except ValueError:
        return cell


def private_answers(database, slug, path):
    write_download(database.url, slug, "real", "private.json", path)
    return {
        str(row["participant"]): {k: "" if v is None else str(v) for k, v in row.items() if k.startswith("answer_")}
        for row in json.loads(path.read_text(encoding="utf-8"))
    }


def assert_same_tables(database, stored, slugs):
    for slug in slugs:
        now, private = exported(database, slug), private_answers(database, slug, stored / "private.json")
        paths = [path for name in RECORDED for path in (stored / "exports" / slug).glob(f"data/*table-{name}_data.csv")]
        assert len(paths) >= 2
        for path in paths:
            with path.open(encoding="utf-8", newline="") as file:
                before = list(csv.DictReader(file))
            rows = now[path.name.split("table-")[1].removesuffix("_data.csv")]
            for old, new in zip(before, rows, strict=True):
                # No released question is marked public, so the closing answers have moved to the private files.
                assert not any(name.startswith("answer_") for name in new)
                new |= private[new["participant"]]
                kept = [name for name in old if name not in WORKED_OUT_AT_EXPORT and old[name] != new[name]]
                assert [as_value(old[name]) for name in kept] == [float(new[name]) for name in kept], (path, kept)
                assert {*old.get("flags", "").split()} <= {*new.get("flags", "").split()}


def test_the_recorded_tables_are_unchanged(stored, about, upgraded):
    assert_same_tables(upgraded, stored, about["studies"])


def test_a_backup_is_restored_whole(stored, about, database):
    ok(f"restore {stored / 'backup.sqlite3'}")
    with closing(sqlite3.connect(stored / "backup.sqlite3")) as old:
        for table in ("studies", "versions", "participants", "plans", "responses", "events", "payments", "accounts"):
            count = f"SELECT count(*) FROM {table}"
            assert sql(database, count) == old.execute(count).fetchall()
    assert_same_tables(database, stored, ["exp1", "exp2", "rates"])


def test_every_run_opens_and_those_under_way_can_finish(about, upgraded):
    client = create_app(upgraded).test_client()
    for slug, visits in about["studies"].items():
        for visit in visits:
            url, condition = f"/run/{visit['token']}", find_seat(upgraded, visit["token"]).condition
            page = client.get(url)
            assert (page.status_code, "<script" in page.text) == (200, True), slug
            state = client.post(f"{url}/responses", json={"responses": []}).json
            assert bool(state["steps"]) != visit["finished"], slug
            player = condition.task.learner("random", {})(np.random.default_rng(0))
            while state["steps"]:
                step = state["steps"][0]
                answer = 50 if step["kind"] == "rating" else player(step)
                answer = condition.script[step["step"]].plain_answer() if answer is None else answer
                response = {"seq": step["seq"], "step": step["step"], "answer": answer, "rt_ms": 900, "input": "mouse"}
                state = client.post(f"{url}/responses", json={"responses": [response]}).json
            assert (state["end"]["outcome"], bool(state["end"]["code"])) == ("finished", True), slug


def test_accounts_tokens_and_payments_carry_over(stored, about, upgraded):
    with closing(sqlite3.connect(stored / "backup.sqlite3")) as old:
        for query in (
            "SELECT list_id, participant_id, cents FROM payments ORDER BY 1, 2",
            "SELECT id, kind, source, paid_at FROM payment_lists ORDER BY 1",
        ):
            assert sql(upgraded, query) == old.execute(query).fetchall() != []
    app = without_csrf(upgraded)
    client = app.test_client()
    reply = client.get("/api/studies/exp1/private.json", headers={"Authorization": f"Bearer {about['api_token']}"})
    assert reply.json[0]["answer_comments"] == "=1+1 你好\nsecond line"
    for name, payments_status in (("viewer", 403), ("owner", 200)):
        client = app.test_client()
        assert client.post("/admin/login", data={"name": name, "password": PASSWORD}).status_code == 302
        assert client.get("/admin/studies/exp1/payments").status_code == payments_status
    for slug, visits in about["studies"].items():
        for page in ("/settings", "/texts", "/payments", *(f"/participants/{v['participant']}" for v in visits[-2:])):
            assert client.get(f"/admin/studies/{slug}{page}").status_code == 200, (slug, page)


def test_study_files_and_exports_open(stored, about):
    for slug in about["studies"]:
        settings = parse_settings(read_toml((stored / f"{slug}.toml").read_bytes()))
        assert (settings.preset, settings.base.text["next"]) == (slug, "Onward")
        assert results(f"analyze {stored / 'exports' / slug}")["participants"] == 3
