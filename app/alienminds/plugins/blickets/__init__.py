"""The blicket detector: objects on a machine, scripted or chosen, with ratings at any point."""

from pathlib import Path

from alienminds import api
from alienminds.plugins.ratings import NOISY_RATERS

from .presets import PRESETS
from .task import Blickets


def register() -> None:
    api.add_task(Blickets, report=f"{__name__}.report.analysis:BlicketsAnalysis", planner=NOISY_RATERS)
    api.add_presets("Blickets", PRESETS)
    api.add_static_folder("blickets", Path(__file__).with_name("static"))
