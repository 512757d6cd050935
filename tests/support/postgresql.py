"""A throwaway PostgreSQL server on loopback, from the programs that Debian's package installs."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.processes import free_port, wait_for_port

PROGRAMS = max((path.parent for path in Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)
PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


class Cluster:
    """Without `fsync`, what was committed still outlives a `crash`, though it would not outlive a power cut."""

    def __init__(self, fsync=True):
        self._fsync = fsync

    def __enter__(self):
        self._folder, self._port = tempfile.mkdtemp(), free_port()
        self._owner = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if self._owner:
            shutil.chown(self._folder, self._owner)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        command = [PROGRAMS / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=self._owner, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -c fsync={self._fsync}"
        self._run("pg_ctl", "start", "--log=log", f"--options={options}")
        self._connection = psycopg.connect(self._url("postgres"), autocommit=True)

    def _url(self, name):
        return f"postgresql://postgres@127.0.0.1:{self._port}/{name}"

    def crash(self):
        self._connection.close()
        self._run("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def empty_database(self, template="template1"):
        name = f"test_{secrets.token_hex(6)}"
        self._connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield self._url(name)
        self._connection.execute(f"DROP DATABASE {name} WITH (FORCE)")

    @contextmanager
    def pgbouncer(self, url):
        """The address of the database at `url`, through PgBouncer in transaction mode."""
        port, settings = free_port(), Path(self._folder, "pgbouncer.ini")
        settings.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        with subprocess.Popen([PGBOUNCER, "--quiet", settings], user=self._owner) as process:
            try:
                wait_for_port(port, process)
                yield url.replace(f":{self._port}/", f":{port}/")
            finally:
                process.kill()
