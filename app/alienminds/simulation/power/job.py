"""The plan that the dashboard has a job work out. It stands apart for the reasons given in `reporting.report_jobs`."""

from collections.abc import Mapping

from ...engine.run import Json
from ...studies.settings import parse_settings
lazy from ...reporting.analysis import page
lazy from . import plan


def plan_sections(name: str, values: Json, participants: int, learners: Mapping[str, str], effect_size: float) -> str:
    results = plan.plan(name, parse_settings(values), participants, learners, effect_size)
    return page.as_fragment(plan.document(results))
