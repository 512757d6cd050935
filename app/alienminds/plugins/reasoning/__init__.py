"""Reasoning about a shown network: people rate probabilities, given what is seen or done."""

from pathlib import Path

lazy from alienminds import api

lazy from .presets import PRESETS
lazy from .task import Reasoning


def register() -> None:
    api.add_task(Reasoning, report=f"{__name__}.report.analysis:ReasoningAnalysis", planner=f"{__name__}.power:PLANNER")
    api.add_presets("Reasoning about a shown network", PRESETS)
    api.add_static_folder("reasoning", Path(__file__).with_name("static"))
