"""Ratings of one cause, from contingencies or from rates."""

from pathlib import Path

lazy from alienminds import api

lazy from . import presets
lazy from .contingency import Contingency
lazy from .rates import Rates

NOISY_RATERS = f"{__name__}.means_plan:PLANNER"
"""The planner for any task with ratings that has none of its own."""


def register() -> None:
    for task in (Contingency, Rates):
        api.add_task(task, report=f"{__name__}.report.analysis:RatingsAnalysis", planner=f"{__name__}.power:PLANNER")
    api.add_presets("Ratings of one cause", presets.RATINGS)
    api.add_static_folder("ratings", Path(__file__).with_name("static"))
