"""The blicket detector: objects on a machine, scripted or chosen, with ratings at any point."""

from pathlib import Path

from alienminds import api

from .presets import PRESETS
from .task import Blickets


def register() -> None:
    noisy_raters = "alienminds.plugins.ratings.means_plan:PLANNER"
    api.add_task(Blickets, report=f"{__name__}.report.analysis:BlicketsAnalysis", planner=noisy_raters)
    api.add_presets("Blickets", PRESETS)
    api.add_static_folder("blickets", Path(__file__).with_name("static"))
