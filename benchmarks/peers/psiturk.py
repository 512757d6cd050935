"""psiTurk's own server on its example project. In debug mode, with its scheduler off, it never calls out."""

import asyncio
import subprocess
import time
from functools import partial
from pathlib import Path

from benchmarks.client import Connection
from benchmarks.peers import installed, running
from tests.support.processes import free_port


class Worker(Connection):
    """psiTurk's browser library sends all of a person's trials with each save. A visit here has 160."""

    async def start(self, number):
        await self.request("GET", f"/exp?hitId=h&assignmentId=a{number}&workerId=w{number}&mode=debug")
        self.id, self.trials = f"w{number}:a{number}", []
        return self

    async def respond(self):
        self.trials = self.trials[: len(self.trials) % 160]
        trial = {"answer": "B>A B>C", "rt_ms": 812.5}
        self.trials.append({"uniqueid": self.id, "current_trial": len(self.trials), "dateTime": 0, "trialdata": trial})
        save = partial(self.json, "PUT", f"/sync/{self.id}", {"currenttrial": len(self.trials), "data": self.trials})
        try:
            return await save()
        except ConnectionResetError, asyncio.IncompleteReadError:
            self.close()  # A browser, too, sends a request again if the server has dropped a kept connection.
            return await save()


def measure(workers, folder, url, count, timed):
    binaries, port = installed("psiturk"), free_port()
    environment = {"PSITURK_GLOBAL_CONFIG_LOCATION": folder, "HOME": folder}
    subprocess.run([binaries / "psiturk-setup-example"], cwd=folder, env=environment, check=True, capture_output=True)
    url = url.replace("postgresql:", "postgres:") or "sqlite:///participants.db"  # The spelling that it knows.
    project = Path(folder, "psiturk-example")
    (project / "config.txt").write_text(
        f"[Database Parameters]\ndatabase_url = {url}\n"
        f"[Server Parameters]\nhost = 127.0.0.1\nport = {port}\nthreads = {workers}\n"
    )
    prepare = "from psiturk.db import init_db; init_db(); import psiturk.experiment"
    subprocess.run([binaries / "python", "-c", prepare], cwd=project, env=environment, check=True)

    async def run():
        clients = [await Worker(port).start(number) for number in range(count)]
        for client in clients:
            client.close()  # Its idle connections time out after two seconds.
        return await timed(clients)

    launch = "from psiturk.experiment_server import launch; launch()"
    with running([binaries / "python", "-c", launch], port, project, **environment):
        time.sleep(1 + workers)  # Each worker imports the app after the port opens.
        return asyncio.run(run())
