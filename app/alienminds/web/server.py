"""gunicorn, as both `alienminds serve` and a checkout's gunicorn.conf.py set it up."""

import gc
import resource
import sys
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from .app import create_app
from .starting import announce, host_and_port, start_upkeep

assert sys.platform != "win32"

MOST_CONNECTIONS = 4000
"""For each worker. A browser whose connection cannot be kept open must make a new one for each save."""
MOST_THREADS = 256
"""Threads start only when needed. Most wait, on a slow connection or for a shared commit."""
_OWN_FILES = 100
"""What a worker opens for itself: database connections, pipes to jobs, and templates."""
_FILES_A_CONNECTION = 2


def _announce(arbiter: Any) -> None:
    address = arbiter.LISTENERS[0].getsockname()
    announce(arbiter.app.wsgi(), None if isinstance(address, str) else address[:2])


def _connections_allowed() -> int:
    """Raise the limit on open files, which is 256 on macOS. Browsers past what it allows wait to be accepted."""
    wanted = _OWN_FILES + _FILES_A_CONNECTION * MOST_CONNECTIONS
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < wanted:
        soft = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    return max(min(soft, wanted) - _OWN_FILES, 16) // _FILES_A_CONNECTION


def gunicorn_settings() -> dict[str, Any]:
    connections = _connections_allowed()
    return {
        "worker_class": "alienminds.web.worker.PatientWorker",
        "workers": 2,
        "worker_connections": connections,
        # gunicorn keeps as many idle connections open as there are connections beyond the threads.
        "threads": min(MOST_THREADS, connections // 2),
        # What is loaded by now lives for ever. Unfrozen, each full collection would stall all saves to look at it.
        "pre_fork": lambda arbiter, worker: gc.freeze(),
        "post_worker_init": lambda worker: start_upkeep(worker.wsgi),
        "keepalive": 30,
        "graceful_timeout": 5,
        "preload_app": True,
        "control_socket_disable": True,
        "loglevel": "warning",
        "when_ready": _announce,
    }


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, host: str, port: int, workers: int) -> None:
        self._settings = gunicorn_settings() | {"bind": host_and_port(host, port), "workers": workers}
        self._app = create_app()
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app
