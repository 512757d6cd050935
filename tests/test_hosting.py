"""What hosting platforms and containers expect of a server."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import urllib3

from alienminds.collection.accounts import create_first_admin
from alienminds.errors import Refusal
from alienminds.store.home import database_url, may_be_temporary
from alienminds.web.app import create_app
from tests.support.helpers import PASSWORD, open_study
from tests.support.processes import COMMAND, free_port

ROOT = Path(__file__).parents[1]


def listening_on(server):
    return [tuple(c.laddr) for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"]


def test_the_dockerfiles_steps_give_a_server_on_the_platforms_port(tmp_path, start_server):
    """The steps run here, in place of an image. Its user is not made, and its dependencies are those of the tests."""
    steps = [line.split(" ", 1) for line in (ROOT / "Dockerfile").read_text().splitlines()]
    (source := tmp_path / "source").mkdir()
    for name in re.findall("^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    site = tmp_path / "site"
    paths = {"PATH": os.pathsep.join([str(site / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])}
    env = os.environ | paths | {"PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0", "PIP_TARGET": str(site)}
    [install] = [step for verb, step in steps if verb == "RUN" and "pip" in step]
    subprocess.run(install, shell=True, cwd=source, env=env, check=True, capture_output=True)
    shutil.rmtree(source)

    given = dict(steps)
    env |= dict(pair.replace("=/", f"={tmp_path}/").split("=") for pair in shlex.split(given["ENV"]))
    assert env["PORT"] == given["EXPOSE"]
    env |= {"PORT": str(port := free_port()), "WEB_CONCURRENCY": "1", "PYTHONPATH": str(site)}
    server = start_server(json.loads(given["CMD"]), cwd=tmp_path, env=env)
    assert (listening_on(server), len(server.workers())) == ([("0.0.0.0", port)], 1)
    assert server.links["Data folder"] == f"{tmp_path}{given['VOLUME']}"
    assert b"I agree" in urllib3.request("GET", f"{server.links['Try the experiments']}/exp1").data
    subprocess.run(given["HEALTHCHECK"].removeprefix("CMD "), shell=True, env=env, check=True)

    compose = (ROOT / "compose.yaml").read_text()
    assert f"UPSTREAM: alienminds:{given['EXPOSE']}\n" in compose
    assert f"- data:{given['VOLUME']}\n" in compose
    assert (ROOT / re.search(r"- (\./\S+?):", compose)[1]).is_file()


def test_a_port_on_the_command_line_stays_private(start_server):
    server = start_server([COMMAND, "serve", "--port", "0", "--workers", "1"], env=os.environ | {"PORT": "1"})
    assert listening_on(server) == [("127.0.0.1", server.port)]


@pytest.mark.parametrize("passed_on", ["", "/minds"], ids=["stripped", "passed on"])
def test_no_header_changes_the_stated_address(sqlite, monkeypatch, passed_on):
    monkeypatch.setenv("ALIENMINDS_URL", "https://lab.example.org/minds/")
    open_study(sqlite)
    create_first_admin(sqlite, "owner", PASSWORD)
    client = create_app(sqlite).test_client()
    lies = {"Host": "other.example", "X-Forwarded-Host": "other.example", "X-Forwarded-Proto": "http"}
    page = client.get(f"{passed_on}/s/s", headers=lies).text
    assert 'src="/minds/static/run/consent.js"' in page
    cookie = client.get(f"{passed_on}/admin/login", headers=lies).headers["Set-Cookie"]
    assert ("Secure" in cookie, "Path=/minds;" in cookie) == (True, True)
    assert client.get(f"{passed_on}/admin", headers=lies).location == "https://lab.example.org/minds/admin/"


@pytest.mark.parametrize("address", ["lab.example.org", "https://", "https://lab.example.org/?x", "https://a b.org"])
def test_a_bad_address_is_refused_at_the_start(sqlite, monkeypatch, address):
    monkeypatch.setenv("ALIENMINDS_URL", address)
    with pytest.raises(Refusal, match=r"ALIENMINDS_URL=.* is not a server's address"):
        create_app(sqlite)


def test_a_platforms_database_is_used_only_there_and_never_hides_stored_data(home, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", offered := "postgres://host/name")
    assert database_url().startswith("sqlite:")
    monkeypatch.setenv("PORT", "8000")
    assert database_url() == offered
    home.mkdir()
    (home / "alienminds.sqlite3").touch()
    assert database_url().startswith("sqlite:")


def test_a_platforms_own_disk_is_not_trusted_to_last(tmp_path, monkeypatch):
    monkeypatch.setenv("PORT", "8000")
    assert may_be_temporary() is None
    monkeypatch.delenv("ALIENMINDS_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert "PostgreSQL" in may_be_temporary()
    monkeypatch.setenv("DATABASE_URL", "postgres://host/name")
    assert "ALIENMINDS_SECRET_KEY" in may_be_temporary()
    monkeypatch.setenv("ALIENMINDS_SECRET_KEY", "x" * 32)
    assert may_be_temporary() is None


def test_the_images_folder_is_trusted_only_on_a_volume(monkeypatch):
    assert "ALIENMINDS_NEEDS_VOLUME=1" in (ROOT / "Dockerfile").read_text()
    monkeypatch.setenv("PORT", "8000")
    monkeypatch.setenv("ALIENMINDS_NEEDS_VOLUME", "1")
    monkeypatch.setenv("ALIENMINDS_HOME", "/")
    assert "mount a lasting volume" in may_be_temporary()
    monkeypatch.setenv("ALIENMINDS_HOME", "/dev")  # Like a volume, this is a file system of its own.
    assert may_be_temporary() is None
