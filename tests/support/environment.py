"""What must be set before the product and numpy are imported, here and in every process that a test starts."""

import gc
import os
import sys

# Containers often forbid cached bytecode. Each of several hundred processes would then compile the product anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# No test may reach the real service. Those that need one start a stand-in, and put its address here.
os.environ["ALIENMINDS_PROLIFIC_URL"] = "none"
# The commands do the same. The matrices are too small for threads to pay, and idle ones keep a core busy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# R starts with so small a heap that it collects its garbage again and again while it loads lme4.
os.environ.update(R_NSIZE="4M", R_VSIZE="200M")
# Looking for garbage after every 700 new objects took a tenth of the time, and most of them are not garbage.
gc.set_threshold(50_000)
