"""The script that `apart` runs. It steps out of everyone's way before it loads anything."""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path


def _give_way() -> None:
    os.nice(19)
    if sys.platform == "linux":
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
        # Linux can share the processor among sessions first, and this one would then hold up PostgreSQL's.
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text("19")


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


def main() -> None:
    _give_way()
    threading.Thread(target=_end_with, args=[int(sys.argv[1])], daemon=True).start()
    from alienminds.errors import Refusal

    reply, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        result = pickle.load(sys.stdin.buffer)()
    except Refusal as refusal:
        result = Refusal(str(refusal))
        result.status = refusal.status
    pickle.dump(result, reply)
    reply.flush()


if __name__ == "__main__":
    main()
