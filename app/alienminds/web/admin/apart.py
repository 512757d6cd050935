"""Long work runs in a process of its own, at low priority, so that it never holds up a participant's save."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from subprocess import PIPE, CalledProcessError, Popen, TimeoutExpired
from typing import IO, ParamSpec, TypeVar, cast

from ...errors import Refusal, TooMany

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_CHILD = Path(__file__).with_name("apart_child.py")
_TICK_SECONDS = 0.5
_ONE_CORE = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Each can take most of a gigabyte.
_slots = threading.BoundedSemaphore(2)


def _reply_to(request: bytes) -> bytes:
    command = [sys.executable, "-P", str(_CHILD), str(os.getpid())]
    environment = os.environ | _ONE_CORE | {"PYTHONPATH": str(Path(__file__).parents[3])}
    with Popen(command, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True) as child:
        cast(IO[bytes], child.stdin).write(request)  # `communicate` would stop sending at its first time-out.
        reply = None
        while reply is None:
            tick, since = divmod(time.time(), _TICK_SECONDS)
            _leave_a_core(child.pid, int(tick))
            with suppress(TimeoutExpired):
                reply, _ = child.communicate(timeout=_TICK_SECONDS - since)
    if child.returncode:
        raise CalledProcessError(child.returncode, command)
    return reply


def _leave_a_core(process: int, tick: int) -> None:
    """On a virtual machine, even idle work stalls the server if it fills every core.

    All long work leaves the same core at a time. Which one follows the clock, so that no program can starve the work.
    """
    if sys.platform == "linux" and len(cores := sorted(os.sched_getaffinity(0))) > 1:
        with suppress(ProcessLookupError):
            os.sched_setaffinity(process, set(cores) - {cores[tick % len(cores)]})


def run_apart(work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
    """What `work` returns, or its refusal."""
    if not _slots.acquire(blocking=False):
        raise TooMany("Other reports or downloads are being prepared. Try again when they are done.")
    try:
        reply = _reply_to(pickle.dumps(partial(work, *args, **kwargs)))
    finally:
        _slots.release()
    result: Result | Refusal = pickle.loads(reply)
    if isinstance(result, Refusal):
        raise result
    return result
