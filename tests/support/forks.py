"""Servers, commands and jobs, forked from a process that has imported the product, which is most of their start.

Nothing else is shared: a fork has the environment of the test that started it, and finds the plugins for itself.
"""

import multiprocessing
import os
import subprocess
import tempfile
from multiprocessing import forkserver
from pathlib import Path
from types import SimpleNamespace
from typing import ClassVar
from unittest.mock import patch

from flask import Flask

from alienminds import jobs
from alienminds.cli import main
from tests.support.processes import Server, wait_until_free

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.preloaded"])


class _Fork(_CONTEXT.Process):
    """`poll` and `wait` are those of `subprocess.Popen`, which a server is otherwise started by."""

    inherited: ClassVar = {}
    """The constants that were changed for this process, and so are for those that it starts."""

    def start(self, env=None, constants=None):
        self._environment, self._constants = dict(env or os.environ), self.inherited | (constants or {})
        super().start()

    def run(self):
        os.environ.clear()
        os.environ.update(self._environment)
        self.inherited.update(self._constants)
        for name, value in self._constants.items():
            patch(name, value).start()
        super().run()

    def poll(self):
        return self.exitcode

    def wait(self):
        self.join()


FORKED_JOBS = SimpleNamespace(Process=_Fork, Pipe=_CONTEXT.Pipe)
"""Takes the place of the context that spawns jobs."""


def _command(arguments, out, err):
    for stream, path in ((1, out), (2, err)):
        with path.open("a") as file:
            os.dup2(file.fileno(), stream)
    main(arguments, "alienminds")


def forked(*arguments):
    """A command in a process of its own, as `run` gives it. Use `run` where its start or its exit is the point."""
    with tempfile.TemporaryDirectory() as folder:
        out, err = Path(folder, "out"), Path(folder, "err")
        (fork := _Fork(target=_command, args=(list(map(str, arguments)), out, err))).start()
        try:
            fork.join(120)
            assert fork.exitcode is not None, "The command did not end."
        finally:
            fork.kill()
        return subprocess.CompletedProcess(arguments, fork.exitcode, out.read_text(), err.read_text())


def _way_to_fork_server():
    forkserver.ensure_running()
    return {name: value for name, value in vars(forkserver._forkserver).items() if name.endswith(("address", "key"))}


def _serve(log, port, workers, jinja_options, way_to_fork_server):
    os.setsid()
    if way_to_fork_server:  # Without being told, each worker would start a fork server of its own.
        vars(forkserver._forkserver).update(way_to_fork_server, ensure_running=lambda: None)
        jobs._SPAWN = FORKED_JOBS
    Flask.jinja_options = jinja_options
    _command(["serve", "--port", str(port), "--workers", str(workers)], log, log)


class ForkedServer(Server):
    """Real gunicorn, as `alienminds serve` runs it. Its own jobs are spawned as usual, unless it `forks_jobs`.

    `constants` gives other values to the product's constants, by their dotted names, to shorten a long wait or job.
    """

    def _launch(self, log, port=0, workers=2, constants=None, forks_jobs=False, env=None):
        wait_until_free(port)
        arguments = log, port, workers, Flask.jinja_options, forks_jobs and _way_to_fork_server()
        (fork := _Fork(target=_serve, args=arguments)).start(env, constants)
        return fork
