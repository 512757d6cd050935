"""Blocks in which people observe, choose tests, and answer with a network."""

from pathlib import Path

lazy from alienminds import api

lazy from . import presets
lazy from .task import Zapper


def register() -> None:
    api.add_task(
        Zapper, report=f"{__name__}.report.analysis:ZapperAnalysis", planner=f"{__name__}.power.section:PLANNER"
    )
    api.add_file_report(f"{__name__}.files.report:analyse_file", advice="plugins/networks/file_advice.html")
    api.add_presets("Mind-reading aliens", presets.ALIENS)
    api.add_presets("Devices with lights", presets.DEVICES)
    api.add_presets("Published designs, in outline", presets.study_files())
    api.add_static_folder("networks", Path(__file__).with_name("static"))
    api.add_template_folder("networks", Path(__file__).with_name("templates"))
    api.add_demonstration("networks", presets.DEMONSTRATION)
