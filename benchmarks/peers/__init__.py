"""The peers, each installed in a folder of its own under .peers. The servers listen on loopback only."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import wait_for_port

FOLDER = Path(__file__).parents[2] / ".peers"
_PYTHON = {"otree": "python3.14", "psiturk": "python3.11"}
"""The newest on which each runs."""
_PACKAGES = {
    "otree": ["otree==6.0.15", "psycopg2-binary"],
    "psiturk": ["psiturk==3.3.1", "cryptography==37.0.4", "setuptools==69.5.1", "psycopg2-binary"],
}


def installed(peer):
    """The `bin` folder of the peer's environment."""
    folder = FOLDER / peer
    if not (folder / "done").exists():
        subprocess.run([_PYTHON[peer], "-m", "venv", "--clear", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *_PACKAGES[peer]], check=True)
        (folder / "done").touch()
    return folder / "bin"


def make_pgmpy_importable():
    """It runs in our process, on our numpy. It is pure Python, but does not yet declare that it runs on Python 3.15."""
    folder = FOLDER / "pgmpy"
    if not (folder / "done").exists():
        options = "--quiet", "--ignore-requires-python", "--upgrade", "--target", folder
        subprocess.run([sys.executable, "-m", "pip", "install", *options, "pgmpy==1.1.2"], check=True)
        (folder / "done").touch()
    sys.path.append(str(folder))


@contextmanager
def running(command, port, folder, **environment):
    with Path(folder, "peer.log").open("w+") as log:
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=log, stderr=log, start_new_session=True
        )
        try:
            wait_for_port(port, process)
            yield
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
