"""Throwaway databases and servers, and large studies to fill them."""

import os
import tempfile
from contextlib import contextmanager
from unittest.mock import patch

import psutil
from sqlalchemy import func, literal, select

from alienminds.collection.studies import create_study
from alienminds.simulation.simulate import simulate
from alienminds.store import schema
from alienminds.store.migrate import open_database
from alienminds.studies.presets import PRESETS
from tests.support.postgresql import PROGRAMS, Cluster
from tests.support.processes import Server

DATABASES = ("SQLite", "PostgreSQL") if PROGRAMS else ("SQLite",)
DESIGNS = {name: {"preset": name} for name in PRESETS}
DESIGNS |= {
    f"{name}, two conditions": {"preset": name, "conditions": {"a": {}, "b": {"alpha": 0.7}}}
    for name in PRESETS
    if name.startswith("exp")
}
_LEARNERS = {
    "two_choice": [("bayesian", {"gamma": g, "delta": d}) for g, d in [("0", "0"), ("2", "0"), ("2", "inf")]],
    "zapper": [("rational_test_2", {})],
}


@contextmanager
def scratch(kind="SQLite"):
    """A folder, and the URL of an empty PostgreSQL database or else nothing."""
    with tempfile.TemporaryDirectory() as folder:
        if kind == "SQLite":
            yield folder, ""
        else:
            with Cluster() as cluster, cluster.empty_database() as url:
                os.sync()
                yield folder, url


@contextmanager
def fresh_database(kind="SQLite"):
    with scratch(kind) as (folder, url), patch.dict(os.environ, ALIENMINDS_HOME=folder, ALIENMINDS_DATABASE_URL=url):
        database = open_database()
        yield database
        database.engine.dispose()


@contextmanager
def serving(*arguments):
    server = Server(*arguments)
    try:
        yield server
    finally:
        descendants = psutil.Process(server.process.pid).children(recursive=True)
        server.stop()
        psutil.wait_procs(descendants, 10)  # Long work runs in a session of its own, and ends soon after.


@contextmanager
def study_of(design, participants, kind="SQLite", most_bots=250):
    """A fresh database whose study `s` has copies of some bots."""
    with fresh_database(kind) as database:
        study = create_study(
            database, "benchmark", "s", DESIGNS[design] | {"bonus_per_point": "0.01", "bonus_cap": "2"}
        )
        if participants:
            learners = _LEARNERS.get(study.settings.base.task.name, [("ideal", {})])
            bots = max(n for n in range(1, most_bots + 1) if participants % n == 0)
            fill(database, "s", participants, learners, bots)
        yield database


def fill(database, slug, participants, learners=(("ideal", {}),), distinct=100):
    """Fill a new database's one study with copies of `distinct` simulated finishers, stored as if real."""
    for i, learner in enumerate(learners):
        simulate(database, slug, len(range(i, distinct, len(learners))), *learner)
    people = schema.participants
    with database.write() as connection:
        connection.execute(people.update().values(data="real", source="link"))
        for copy in range(1, participants // distinct):
            for table in (people, schema.plans, schema.responses):
                key = table.c.id if table is people else table.c.participant_id
                changed = {key.name: key + copy * distinct, "token": people.c.token + literal(f"-{copy}")}
                rows = select(*(changed.get(column.name, column) for column in table.c)).where(key <= distinct)
                connection.execute(table.insert().from_select(table.c.keys(), rows))
        if not database.is_sqlite:
            connection.execute(select(func.setval("participants_id_seq", participants)))
    if not database.is_sqlite:  # As autovacuum would have done by now.
        with database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql("VACUUM ANALYZE")
    database.flush_log()
    os.sync()
