"""The models' predictions for trials that were collected elsewhere."""

from collections.abc import Collection, Iterator, Mapping
from itertools import groupby
from math import inf
from operator import attrgetter
from pathlib import Path

from alienminds import __version__
from alienminds.bayes.graphs.candidates import MOST_NODES
from alienminds.bayes.models.costs import seconds_to_model
from alienminds.engine.frames import Tables
from alienminds.engine.record import Column
from alienminds.progress import counting, with_estimate
from alienminds.reporting.exports.psychds import write_dataset
from alienminds.reporting.exports.tables import chosen_tables
from alienminds.spreadsheet import as_text_cell
from alienminds.studies.part_tables import Columns

from ..blocks import Block, ImpossibleBlock
from ..model_tables import ON_REQUEST, model_columns, model_tables
from . import structure_learning
from .blocks import StudyFile, study_of
from .trials import TrialFile

NAME = "predictions"
"""Stands for the study in the names of the files."""
_ROWS_IN_A_BATCH = 50_000
_SECONDS_FOR_A_ROW = 4e-6
"""To make and write its tables, however few the networks."""
_LABEL = Column("participant", "string", "The participant's label in the file.")


def predict(
    source: TrialFile,
    folder: Path,
    changes: Mapping[str, str],
    learner: str | None = None,
    only: Collection[str] = (),
    seed: int = 0,
) -> list[str]:
    """Write a learner's tables. Returns what the user should know of how the file was read."""
    learner = learner or ("ideal" if source.nodes <= MOST_NODES else "mcmc")
    if learner == "ideal":
        columns, batches, about, notes = _ideal(study_of(source, changes), only)
    else:
        columns, batches, about, notes = structure_learning.learn(source, changes, learner, seed)
    chosen = {name: (_LABEL, *found[1:]) for name, found in chosen_tables(columns, only, ON_REQUEST).items()}
    write_dataset(folder, NAME, f"Predictions by alienminds {__version__}, {about}.", chosen, batches, {})
    labels = {block.participant for block in source.blocks}
    if any(as_text_cell(label) != label for label in labels):
        notes.append("Labels that a spreadsheet would run as formulas have an apostrophe in front.")
    counts = f"Participants: {len(labels):,}. Blocks: {len(source.blocks):,}."
    return [f"Wrote predictions to {folder}, {about}. {counts}", *notes]


def _ideal(study: StudyFile, only: Collection[str]) -> tuple[Columns, Iterator[Tables], str, list[str]]:
    columns, notes = model_columns(study.nodes), [*study.notes]
    if untested := sum(map(_chooses_before_answering, study.blocks)):
        notes.append(f"Blocks with choices that lack the two test models, as no answer precedes them: {untested:,}.")
    return columns, _batches(study, chosen_tables(columns, only, ON_REQUEST)), study.about, notes


def _chooses_before_answering(block: Block) -> bool:
    return min(block.choices, default=inf) < min(block.answers, default=inf)


def _batches(study: StudyFile, wanted: Collection[str]) -> Iterator[Tables]:
    """Each holds whole participants."""
    batch: list[Block] = []
    blocks, rows = study.blocks, 0
    seconds = sum(seconds_to_model(block.world, block.schedule) for block in blocks)
    label = with_estimate("Modelling blocks", seconds + _SECONDS_FOR_A_ROW * len(study.source.rows))
    for _, own in groupby(counting(label, len(blocks), blocks), attrgetter("participant")):
        for block in own:
            batch.append(block)
            beliefs = len(block.shown) if "all_posteriors" in wanted else len(block.schedule.stages)
            rows += beliefs * len(block.world.candidates) + (len(block.shown) + 1) * len(block.world.zaps)
        if rows >= _ROWS_IN_A_BATCH or batch[-1] is blocks[-1]:
            try:
                yield model_tables(batch, wanted)
            except ImpossibleBlock as error:
                raise study.refusal(error) from None
            batch, rows = [], 0
