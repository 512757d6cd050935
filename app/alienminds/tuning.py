"""The settings of a process that does nothing but analyse, whether it is a command or one of the server's jobs."""

import gc
import os


def tune_for_analysis() -> None:
    """Call this before numpy loads."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are too small for threads to pay.
    gc.set_threshold(800_000)  # Little is garbage. A report's imports and figures alone make over half as many objects.
