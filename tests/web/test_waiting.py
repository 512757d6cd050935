"""Long work says how far it is, to any worker of the server and on a terminal."""

import os
import pty
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from alienminds.progress import shown_by, stage
from alienminds.reporting.exports.downloads import DOWNLOADS, write_download
from alienminds.simulation.simulate import simulate
from alienminds.web.admin import waiting
from tests.support.forks import forked
from tests.support.helpers import open_study, sql
from tests.support.processes import COMMAND

KEY = "0123456789abcdef" * 2


@pytest.fixture
def database(sqlite):
    open_study(sqlite)
    simulate(sqlite, "s", 7, "ideal", {}, seed=0)
    return sqlite


@pytest.mark.parametrize("name", DOWNLOADS)
def test_each_download_counts_every_participant_and_each_stage_reaches_its_total(database, tmp_path, name):
    stages = []

    @contextmanager
    def display(label, total):
        yield (steps := []).append
        stages.append((label, sum(steps), total))

    with shown_by(display):
        write_download(database.url, "s", "simulated", name, tmp_path / name)
    assert stages[0][0].endswith(" participants") and stages[0][1:] == (7, 7)
    assert [done for _, done, _ in stages] == [total or 0 for _, _, total in stages]


def test_another_request_sees_the_stage_until_the_work_ends(app, reader, client, home, monkeypatch):
    def ask():
        with ThreadPoolExecutor() as other:
            return other.submit(reader.get, f"/admin/progress?key={KEY}").result().json

    def work():
        with stage("Counting", 5) as progress:
            progress(1), progress(2)
            during = ask()
        return during, ask()["total"]

    monkeypatch.setattr(waiting.LONG_JOBS, "run", lambda work, wanted: work())
    with app.test_request_context(headers={"X-Progress": KEY}):
        assert waiting.run_watched(work) == ({"label": "Counting", "done": 3, "total": 5}, None)
    assert ask() is None
    assert not list(home.glob(".unfinished-*"))
    assert client.get(f"/admin/progress?key={KEY}").status_code == 302


@pytest.mark.parametrize("key", ["", "../backups", KEY + "0"])
def test_a_malformed_key_is_refused(reader, key):
    assert reader.get("/admin/progress", query_string={"key": key}).status_code == 422
    assert reader.get("/admin/studies/s/data/dataset.zip", headers={"X-Progress": key}).status_code == 422


def test_a_page_whose_report_comes_later_names_its_plain_address_and_logs_nothing(reader, database):
    page = reader.get("/admin/studies/s/report?data=simulated&later=1").text
    assert 'data-pending="/admin/studies/s/report?data=simulated"' in page
    assert sql(database, "SELECT 1 FROM audit_log WHERE action LIKE 'Exported%'") == []


def test_analyze_shows_its_stages_on_a_terminal_alone(database, tmp_path):
    arguments = ["analyze", "s", "--data", "simulated", "--out", tmp_path / "report.html"]
    screen, terminal = pty.openpty()
    with subprocess.Popen([COMMAND, *arguments], stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):  # Linux ends a terminal with an error.
            while more := output.read(4096):
                shown += more
    for line in ("Reading participants  7/7", "Modelling participants  7/7", r"Drawing figures  (\d+)/\1"):
        assert re.search(line, shown.decode())
    assert forked(*arguments).stderr == ""
