"""Each task's analysis, and the report of a file of trials."""

from collections.abc import Callable, Mapping

from ...engine.run import Json
from ...errors import Refusal
from ...registry import Catalogue, resolved
from .analysis import Analysis, Choices

FileReport = Callable[[str, bytes, str | None, Mapping[str, str], Choices], Json]
"""Takes a file's name and content, the sheet to read, and the settings that were typed. Gives a report's results."""

ANALYSES = Catalogue[type[Analysis] | str]("report")
"""By task. One that is given as `module:name` is imported when needed, so the server's workers never load scipy."""
FILE_REPORTS = Catalogue[FileReport | str]("file report")
FILE_ADVICE = Catalogue[str]("template for a file report")
TRIALS = "trials"


def analysis_of(task: str) -> type[Analysis]:
    return resolved(ANALYSES.get(task, "alienminds.reporting.analysis.means:MeansAnalysis"))


def file_report() -> FileReport:
    if TRIALS not in FILE_REPORTS:
        raise Refusal("No plugin that reads files of trials is loaded. The command `alienminds plugins` says why.")
    return resolved(FILE_REPORTS[TRIALS])
