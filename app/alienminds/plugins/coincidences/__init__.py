"""Coincidences: counts against chance, and sets of birthdays."""

from pathlib import Path

from alienminds import api
from alienminds.plugins.ratings import NOISY_RATERS

from .birthdays import Birthdays
from .counts import Counts
from .presets import PRESETS


def register() -> None:
    for task in (Counts, Birthdays):
        api.add_task(task, report=f"{__name__}.report.analysis:CoincidencesAnalysis", planner=NOISY_RATERS)
    api.add_presets("Coincidences", PRESETS)
    api.add_static_folder("coincidences", Path(__file__).with_name("static"))
