"""Each test has an app and a database engine of its own, and they share what is slow to compile.

None of it holds any data: it follows from the routes and the statements alone.
"""

from functools import partial

from sqlalchemy import create_engine
from werkzeug.routing import Rule

from alienminds.store import database


class _Statements(dict):
    """SQLAlchemy's keys start with the engine's own dialect. These start with its name."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((key[0].name, *key[1:]), compiled)


def share_statements():
    database.create_engine = partial(create_engine, execution_options={"compiled_cache": _Statements()})


def share_routes():
    """Werkzeug compiles two functions for each route, to build its addresses. That is most of an app's start."""
    compile_builder, builders = Rule._compile_builder, {}

    def shared(rule, append_unknown=True):
        if (key := (rule.rule, repr(rule.defaults), append_unknown)) not in builders:
            builders[key] = compile_builder(rule, append_unknown)
        return builders[key]

    Rule._compile_builder = shared
