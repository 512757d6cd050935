"""Ratings of one cause, from contingencies or from rates."""

from pathlib import Path

NOISY_RATERS = f"{__name__}.means_plan:PLANNER"
"""The planner for any task with ratings that has none of its own."""


def register() -> None:
    # The imports are here so that the command in this folder can be listed without them.
    from alienminds import api

    from . import presets
    from .contingency import Contingency
    from .rates import Rates

    for task in (Contingency, Rates):
        api.add_task(task, report=f"{__name__}.report.analysis:RatingsAnalysis", planner=f"{__name__}.power:PLANNER")
    api.add_presets("Ratings of one cause", presets.RATINGS)
    api.add_static_folder("ratings", Path(__file__).with_name("static"))
