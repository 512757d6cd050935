"""The R script that comes with a dataset."""

from collections.abc import Iterator, Sequence

lazy from jinja2 import StrictUndefined, Template

from ...engine.run import Json
from ...resources import ROOT
from ...studies.condition import Condition
from ...studies.part_tables import PART, SETTING, Columns
from ...studies.settings import Settings, conditions_of
from ..analysis.within import analysed_segments, analysed_tasks, within_factors
from .tables import FACTOR


def r_script(columns: Columns, participants_file: str, blocks_file: str, versions: Sequence[Settings]) -> str | None:
    """None if the dataset lacks a table or an outcome to model. `versions` are newest first."""
    conditions = conditions_of(versions)
    if not columns.keys() >= {"participants", "blocks"} or not (models := list(_models(conditions))):
        return None
    source = (ROOT / "templates" / "report" / "analysis.R").read_text(encoding="utf-8")
    template: Template = Template(source, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined)
    return template.render(
        participants_file=participants_file,
        blocks_file=blocks_file,
        has_parts=PART.name in [column.name for column in columns["blocks"]],
        factors={FACTOR + name: list(levels) for name, levels in versions[0].factors.items()},
        models=models,
    )


def _models(conditions: Sequence[Condition]) -> Iterator[Json]:
    """One for each task."""
    for task in analysed_tasks(conditions):
        segments = [segment for condition in conditions for segment in analysed_segments(condition, task)]
        phase = next((own for own in segments[0].task.numbered_phases if "blocks" in own.columns), None)
        blocks = phase.columns["blocks"] if phase else ()
        outcomes = [c.name for c in blocks if phase and c.name == phase.outcome]
        outcomes += [c.name for c in blocks if c.type == "number"]
        within = [factor.name for factor in within_factors(conditions, task) if factor.pairs]
        if phase and outcomes:
            yield {
                "task": task,
                "parts": list(dict.fromkeys(segment.part for segment in segments)),
                "outcome": outcomes[0],
                "trials": phase.outcome_out_of,
                "problem": list(segments[0].task.problem_columns),
                "within": [name if name == PART.name else SETTING + name for name in within],
            }
