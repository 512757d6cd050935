"""Experiment 1: after each trial, which of two networks is it?"""

from pathlib import Path

lazy from alienminds import api

lazy from . import presets
lazy from .task import TwoChoice


def register() -> None:
    api.add_task(TwoChoice, report=f"{__name__}.report.analysis:TwoChoiceAnalysis", planner=f"{__name__}.power:PLANNER")
    api.add_presets("Mind-reading aliens", presets.ALIENS)
    api.add_static_folder("two_choice", Path(__file__).with_name("static"))
