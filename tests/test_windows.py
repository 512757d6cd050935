"""The commands and the server, with the modules and calls that Windows lacks taken away."""

import io
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
import urllib3

from alienminds.collection.accounts import create_api_token, create_first_admin
from tests.support.helpers import PASSWORD, open_study, sql, tables_in
from tests.support.processes import run

EVERY_COMMAND = """
import shlex, sys
from alienminds.cli import main
for line in sys.stdin:
    main(shlex.split(line), standalone_mode=False)
"""


@pytest.fixture(autouse=True)
def without_posix(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "support/without_posix"), prepend=os.pathsep)


def test_the_calls_are_gone():
    code = "import os; print(hasattr(os, 'fork'), flush=True); import resource"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, "ModuleNotFoundError" in done.stderr) == ("False\n", True)


def test_the_commands_work(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    for row in (
        ["participant", "block", "trial", "zapped", "word_a", "word_b", "word_c"],
        ["é", 1, 1, "", "TUS", "TUS", "POR"],
    ):
        book.active.append(row)
    book.save(tmp_path / "trials.xlsx")
    (tmp_path / "counts.csv").write_text("a,b,c,d\n6,2,2,6\n")
    (tmp_path / "coin.toml").write_text("[variables.heads]\nchances = [0.25]\n")
    lines = """study create s --preset exp1 --set blocks=2 --set trials=3 --set consent=Yes?
        study open s
        simulate s --participants 3
        export s --data simulated --out export
        analyze export --out report.html
        analyze s --data simulated
        plan --preset rates --participants 10
        predict trials.xlsx --out predicted
        contingency counts.csv
        query coin.toml heads
        plugins
        backup copy.sqlite3"""
    python = [sys.executable, "-X", "warn_default_encoding", "-c", EVERY_COMMAND]
    done = subprocess.run(python, input=lines.encode(), cwd=tmp_path, capture_output=True)
    assert (done.returncode, [line for line in done.stderr.decode().splitlines() if "app/alienminds" in line]) == (
        0,
        [],
    ), done.stderr.decode()
    assert "γ" in done.stdout.decode()
    monkeypatch.setenv("ALIENMINDS_HOME", str(tmp_path / "other"))
    assert run("restore", tmp_path / "copy.sqlite3").stderr == ""


def test_waitress_serves_participants_and_downloads(sqlite, start_server):
    open_study(sqlite, blocks=1, trials=2)
    server = start_server()
    assert run("simulate", "s", "--participants", 6, "--url", server.url, "--concurrency", 3).stderr == ""
    assert sql(sqlite, "SELECT status, count(*) FROM participants GROUP BY status") == [("finished", 6)]
    token = create_api_token(sqlite, create_first_admin(sqlite, "owner", PASSWORD), "R")
    reply = urllib3.request(
        "GET", f"{server.url}/api/studies/s/dataset.zip?data=simulated", headers={"Authorization": f"Bearer {token}"}
    )
    assert reply.headers["Server"] == "waitress"
    assert len(tables_in(io.BytesIO(reply.data))["trials"]) == 12
    assert "Traceback" not in server.output
