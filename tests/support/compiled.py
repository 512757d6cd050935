"""Each test has an app and a database engine of its own, and they share what is slow to compile.

None of it holds any data: it follows from the templates, the routes and the statements alone.
"""

from functools import partial

import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import create_engine
from werkzeug.routing import Rule


@pytest.fixture(scope="session", autouse=True)
def compiled_templates(tmp_path_factory):
    """Jinja checks each against its source."""
    folder = tmp_path_factory.mktemp("templates")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": FileSystemBytecodeCache(folder)})
        yield


@pytest.fixture(scope="session", autouse=True)
def compiled_routes():
    """Werkzeug compiles two functions for each route, to build its addresses. That is most of an app's start."""
    compile_builder, builders = Rule._compile_builder, {}

    def shared(rule, append_unknown=True):
        if (key := (rule.rule, repr(rule.defaults), append_unknown)) not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Rule, "_compile_builder", shared)
        yield


class _Statements(dict):
    """SQLAlchemy's keys start with the engine's own dialect. These start with its name."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


@pytest.fixture(scope="session", autouse=True)
def compiled_statements():
    sharing = partial(create_engine, execution_options={"compiled_cache": _Statements()})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("alienminds.store.database.create_engine", sharing)
        yield
