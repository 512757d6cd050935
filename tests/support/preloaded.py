"""What is imported and compiled once, by the process that the tests' servers, commands and jobs are forked from."""

import tests.support.environment  # noqa: F401

# isort: split
import gc
import os
from importlib import import_module
from pkgutil import walk_packages
from tempfile import TemporaryDirectory
from unittest.mock import patch

import alienminds
from alienminds import registry
from alienminds.store.migrate import open_database
from alienminds.web.app import create_app
from tests.support.compiled import share_routes, share_statements
from tests.support.helpers import open_study
from tests.support.visitor import Visitor

_SLOW_TO_IMPORT = [
    "encodings.idna",
    "markdown_it",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
    "matplotlib.figure",
    "psycopg",
    "pytest",
    "scipy.special",
    "sqlalchemy.dialects.postgresql",
    "sqlalchemy.dialects.sqlite",
    "tests.support.forks",
]
_UNSET = dict.fromkeys(["ALIENMINDS_DATABASE_URL", "ALIENMINDS_PLUGINS", "ALIENMINDS_URL", "DATABASE_URL"], "")
"""This process has the environment of whichever test first needed it."""


def _rehearse():
    """A process's first visit takes three times the work of a later one. This must start no thread, as polars would."""
    app = create_app(database := open_database())
    for preset in ("exp1", "exp2"):
        open_study(database, preset, preset)
        visitor = Visitor(app, slug=preset).play("b1.t2")
        visitor.log("left")
        for url in (visitor.url, f"/s/{preset}", "/admin/login", "/healthz"):
            visitor.client.get(url)
    database.engine.dispose()


def _forget_plugins():
    """Each fork finds them for itself, since its test may name others."""
    for plugin in registry.load_plugins():
        for catalogue, name in plugin.added:
            catalogue.remove(name)
    registry.load_plugins().clear()
    registry._has_started = False


for name in [*_SLOW_TO_IMPORT, *(module.name for module in walk_packages(alienminds.__path__, "alienminds."))]:
    import_module(name)
share_routes()
share_statements()
with TemporaryDirectory() as home, patch.dict(os.environ, _UNSET, ALIENMINDS_HOME=home):
    _rehearse()
    _forget_plugins()
gc.freeze()
