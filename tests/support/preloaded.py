"""What is imported once, by the process that the tests' servers, commands and jobs are forked from."""

import gc
import mimetypes
from importlib import import_module
from pkgutil import walk_packages

import alienminds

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

for name in [*_SLOW_TO_IMPORT, *(module.name for module in walk_packages(alienminds.__path__, "alienminds."))]:
    import_module(name)
mimetypes.init()
gc.freeze()
