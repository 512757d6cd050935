"""Heavy work runs in spawned processes at low priority, so that it never holds up a participant's save."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import Any

import psutil

from .errors import Conflict, Refusal, TooMany
from .tuning import tune_for_analysis

NICENESS = 10
"""Beside a busy program, a job gets a tenth of a core, where at 19 it would get a seventieth. At 5, a few jobs together
would take enough of two cores to hold up saves in a rush."""
MOST_WAITING = 50
_CHECK_SECONDS = 0.2
_SPAWN = multiprocessing.get_context("spawn")


class Cancelled(Conflict):
    def __init__(self) -> None:
        super().__init__("The work was cancelled.")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    os._exit(1)


def _lower_priority() -> int:
    if sys.platform == "win32":
        return psutil.BELOW_NORMAL_PRIORITY_CLASS
    return min(psutil.Process().nice() + NICENESS, 19)


def _serve(pipe: Any, idle_seconds: float) -> None:
    """The life of a job's process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, whose end then ends this process.
    psutil.Process().nice(_lower_priority())
    tune_for_analysis()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while pipe.poll(idle_seconds):
        try:
            pipe.send((True, pipe.recv()()))
        except Refusal as refusal:
            pipe.send((False, refusal))
        except EOFError:
            return
        except Exception as error:
            error.add_note(traceback.format_exc())
            pipe.send((False, error))
        gc.collect()  # This closes the job's database connections.


class _Process:
    def __init__(self, warm_seconds: float) -> None:
        self._pipe, theirs = _SPAWN.Pipe()
        # It waits well past the time in which it may be used again, so that it never ends just as work arrives.
        self._process = _SPAWN.Process(target=_serve, args=(theirs, warm_seconds + 30), daemon=True)
        self._process.start()
        theirs.close()
        self.free_since = time.monotonic()

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def run(self, work: Callable[[], object], check: Callable[[], None]) -> tuple[bool, Any]:
        """Whether the work succeeded, and its result or error. `check` raises to give up on it."""
        try:
            self._pipe.send(work)
            while not self._pipe.poll(_CHECK_SECONDS):
                check()
            succeeded, value = self._pipe.recv()
        except EOFError, ConnectionError:
            raise Refusal("The work ended without a result. The server may have run out of memory.") from None
        self.free_since = time.monotonic()
        return succeeded, value

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


class JobQueue:
    """Jobs wait their turn, in order. A process is kept for `warm_seconds`, to spare the next job its start."""

    def __init__(self, at_once: int, deadline_minutes: float, warm_seconds: float = 0) -> None:
        self._deadline_minutes, self._warm_seconds = deadline_minutes, warm_seconds
        self._turns = ThreadPoolExecutor(at_once)
        self._room = threading.BoundedSemaphore(at_once + MOST_WAITING)
        self._warm: deque[_Process] = deque()

    def run[Result](self, work: Callable[[], Result], wanted: Callable[[], bool] = lambda: True) -> Result:
        """What `work` returns or raises. It must pickle. It is stopped once it is no longer `wanted`."""
        if not self._room.acquire(blocking=False):
            raise TooMany(f"{MOST_WAITING} other jobs are waiting. Try again when they are done.")
        unwanted = threading.Event()
        job = self._turns.submit(self._run_now, work, unwanted)
        try:
            while not wait([job], _CHECK_SECONDS).done:
                if not wanted():
                    raise Cancelled
            return job.result()
        finally:
            unwanted.set()
            if not job.cancel():
                wait([job])  # The caller is about to remove the files that the job writes.
            self._room.release()

    def _take_process(self) -> _Process:
        with suppress(IndexError):
            while True:
                process = self._warm.pop()
                if process.is_alive() and time.monotonic() - process.free_since < self._warm_seconds:
                    return process
                process.stop()
        return _Process(self._warm_seconds)

    def _run_now[Result](self, work: Callable[[], Result], unwanted: threading.Event) -> Result:
        deadline = time.monotonic() + 60 * self._deadline_minutes

        def check() -> None:
            if unwanted.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                raise Refusal(
                    f"The work was stopped after {self._deadline_minutes:g} minutes. The commands have no such limit."
                )

        with ExitStack() as cleanup:
            cleanup.callback((process := self._take_process()).stop)
            succeeded, value = process.run(work, check)
            if self._warm_seconds:
                cleanup.pop_all()
                self._warm.append(process)
        if not succeeded:
            raise value
        result: Result = value
        return result


LONG_JOBS = JobQueue(at_once=2, deadline_minutes=30)
"""Downloads, reports, plans and backups. Each can take most of a gigabyte."""
PAGE_JOBS = JobQueue(at_once=1, deadline_minutes=2, warm_seconds=300)
"""What a page of the dashboard must work out, which should not wait behind long jobs."""
SCORING_JOBS = JobQueue(at_once=1, deadline_minutes=2, warm_seconds=300)
"""The scores of visits that have just ended, where those are slow to work out."""
