"""The real command and the real server, as processes."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import urllib3

COMMAND = str(Path(sys.executable).with_name("alienminds"))


def run(*arguments):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for_port(port, process):
    deadline = time.monotonic() + 60
    while True:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        assert process.poll() is None and time.monotonic() < deadline, f"{process.args} did not start"
        time.sleep(0.05)


def wait_until_free(port):
    """A killed server's workers hold its port until they have ended, which can be after the server itself has."""
    deadline = time.monotonic() + 60
    while True:
        try:
            return socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            assert time.monotonic() < deadline, f"Port {port} stayed in use."
            time.sleep(0.01)


class Server:
    def __init__(self, *arguments, **options):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115 (closed by `stop`)
        self.process = self._launch(Path(self._log.name), *arguments, **options)
        deadline = time.monotonic() + 60
        while "Data folder" not in self.output:
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.01)
        self.links = dict(re.findall(r"^  (.+?): +(.+)$", self.output, re.MULTILINE))
        self.url = self.links["Try the experiments"].partition("/try/")[0]
        self.port = int(self.url.rpartition(":")[2])
        assert urllib3.request("GET", f"{self.url}/healthz", timeout=30).status == 200

    def _launch(self, log, command=(COMMAND, "serve", "--port", "0"), **options):
        with log.open("a") as file:
            return subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True, **options)

    @property
    def output(self):
        return os.pread(self._log.fileno(), 1_000_000, 0).decode()

    def workers(self):
        return [int(pid) for pid in subprocess.check_output(["pgrep", "-P", str(self.process.pid)]).split()]

    def jobs(self):
        """The processes that its workers spawned for downloads, reports, plans and backups."""
        command = ["pgrep", "-P", ",".join(map(str, self.workers())), "-f", "spawn_main"]
        return subprocess.run(command, capture_output=True).stdout.split()

    def kill(self):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def stop(self):
        self.kill()
        self._log.close()
