"""The settings of a process that does nothing but analyse, whether it is a command or one of the server's jobs."""

import gc
import os


def tune_for_analysis() -> None:
    """Call this before numpy loads."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are too small for threads to pay.
    gc.set_threshold(200_000)  # Little is garbage, and looking for it would take a quarter of an export's time.
