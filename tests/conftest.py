"""Each test gets a data folder and a database of its own.

Tests that take `database` run on SQLite, and on PostgreSQL too where it is installed. CI insists on it.
"""

import tests.support.environment  # noqa: F401

# isort: split
import gc
import os
import shutil

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache

from alienminds import jobs
from alienminds.store.database import Database
from alienminds.store.migrate import open_database
from tests.support.compiled import share_routes, share_statements
from tests.support.forks import FORKED_JOBS, ForkedServer
from tests.support.postgresql import PROGRAMS, Cluster
from tests.support.processes import Server

pytest_plugins = ["tests.support.dashboard", "tests.support.small_plans"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "long: starts first, so that no worker is left alone with it at the end")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("long"))


def pytest_collection_finish():
    gc.freeze()  # What has been imported stays to the end, so the garbage collector need not look at it again.


def pytest_sessionfinish():
    gc.freeze()  # Or pytest would search all that is left for garbage, five times over.


@pytest.fixture(scope="session", autouse=True)
def compiled_once(tmp_path_factory):
    """All of pytest's workers share the compiled templates, which Jinja checks against their source."""
    base = tmp_path_factory.getbasetemp()
    shared_folder = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    Flask.jinja_options = {"bytecode_cache": FileSystemBytecodeCache(shared_folder)}
    share_routes()
    share_statements()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIENMINDS_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("ALIENMINDS_DATABASE_URL", raising=False)
    monkeypatch.delenv("ALIENMINDS_SECRET_KEY", raising=False)
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def garbage_collection():
    """A command that analyses tunes the collector for the rest of its process, which here goes on to other tests."""
    thresholds = gc.get_threshold()
    yield
    gc.set_threshold(*thresholds)


@pytest.fixture
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def forked_jobs(monkeypatch):
    """A test's long jobs also share their process. test_jobs.py spawns them, as servers started by command do."""
    monkeypatch.setattr(jobs, "_SPAWN", FORKED_JOBS)
    monkeypatch.setattr(jobs.LONG_JOBS, "_warm_seconds", 60)
    yield
    while jobs.LONG_JOBS._warm:
        jobs.LONG_JOBS._warm.pop().stop()


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """A data folder whose SQLite database has been migrated, and is quicker to copy than to make."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALIENMINDS_HOME", str(folder := tmp_path_factory.mktemp("home")))
        open_database(f"sqlite:///{folder}/alienminds.sqlite3").engine.dispose()
    return folder


@pytest.fixture
def sqlite(home, migrated_home):
    shutil.copytree(migrated_home, home, dirs_exist_ok=True)
    opened = open_database()
    yield opened
    opened.engine.dispose()


@pytest.fixture(scope="session")
def cluster():
    if not PROGRAMS and not os.environ.get("CI"):
        pytest.skip("PostgreSQL is not installed")
    with Cluster(fsync=False) as running:
        yield running


@pytest.fixture(scope="session")
def migrated_template(cluster, tmp_path_factory):
    """The name of a PostgreSQL database that has been migrated, and is quicker to copy than to make."""
    with cluster.empty_database() as url:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ALIENMINDS_HOME", str(tmp_path_factory.mktemp("home")))
            open_database(url).engine.dispose()
        yield url.rpartition("/")[2]


@pytest.fixture
def postgresql(cluster, migrated_template, home, monkeypatch):
    home.mkdir(mode=0o700, exist_ok=True)
    with cluster.empty_database(migrated_template) as url:
        monkeypatch.setenv("ALIENMINDS_DATABASE_URL", url)
        opened = Database(url)
        yield opened
        opened.engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.getfixturevalue(request.param)


def _starter(kind):
    started = []

    def start(*arguments, **options):
        started.append(kind(*arguments, **options))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def start_server():
    """Starts real gunicorn by its command, for tests of how it starts. Ask for the database first."""
    yield from _starter(Server)


@pytest.fixture
def fork_server():
    """Starts the same server in a fraction of the time. Ask for the database first."""
    yield from _starter(ForkedServer)


@pytest.fixture
def server(sqlite, fork_server):
    return fork_server()
