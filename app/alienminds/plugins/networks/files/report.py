"""The report for a file of trials that were collected elsewhere."""

from collections.abc import Mapping
from pathlib import PurePath

import numpy as np

from alienminds.bayes.models.costs import seconds_to_model
from alienminds.engine.run import Json, Status
from alienminds.errors import Refusal
from alienminds.progress import stage
from alienminds.reporting.analysis.analysis import Choices
from alienminds.reporting.analysis.methods import analysis_methods
from alienminds.reporting.analysis.numbers import counted
from alienminds.reporting.analysis.report import results_of
from alienminds.reporting.analysis.sample import Person, Sample

from ..blocks import Block, ImpossibleBlock
from ..report.analysis import ZapperAnalysis
from ..report.findings import Chunk, NetworkFindings, people_in_a_chunk
from ..task import Zapper
from .blocks import StudyFile, read_study_file


def analyse_file(name: str, content: bytes, sheet: str | None, changes: Mapping[str, str], choices: Choices) -> Json:
    with stage("Reading the file"):
        study = read_study_file(name, content, sheet, changes)
    own, notes = _whole_blocks(study)
    labels = list(own)
    people = [
        Person(number, "file", Status.FINISHED, False, None, study.conditions.get(label), None)
        for number, label in enumerate(labels, 1)
    ]
    sample = Sample(PurePath(name).stem, "imported", Zapper.name, people)
    medians = [np.median(study.response_times.get(label, np.nan)) for label in labels]
    sample.times["response_time"] = "Response time", np.array(medians)

    def chunk(start: int, stop: int) -> Chunk:
        blocks = [block for label in labels[start:stop] for block in own[label]]
        return Chunk(np.arange(len(labels))[start:stop], lambda: blocks)

    size = people_in_a_chunk(max(sum(len(b.choices) + len(b.answers) for b in blocks) for blocks in own.values()))
    chunks = [chunk(start, start + size) for start in range(0, len(labels), size)]
    designs = [(block.world, block.schedule) for blocks in own.values() for block in blocks]
    seconds = sum(seconds_to_model(*design) for design in designs)
    findings = NetworkFindings(people, labels, chunks, designs, max(map(len, own.values())), choices, seconds)
    opening = f"The analyses cover {counted(len(people), 'participant')} and {counted(len(designs), 'block')}"
    paragraphs = [
        f"{opening} from the file {name}, {study.about}.",
        analysis_methods(ZapperAnalysis.methods(), choices),
    ]
    about = {"seed": choices.seed, "methods": paragraphs, "designs": [], "notes": notes}
    try:
        return results_of(sample, findings, about)
    except ImpossibleBlock as error:
        raise study.refusal(error) from None


def _whole_blocks(study: StudyFile) -> tuple[dict[str, list[Block]], list[str]]:
    """Each participant's blocks, and what the reader should know of them."""
    own: dict[str, list[Block]] = {}
    for block in study.blocks:
        own.setdefault(str(block.participant), []).append(block)
        for answer in block.answers.values():
            if not block.world.candidates.holds(answer):
                raise Refusal(
                    f"In block {block.number}, participant {block.participant} answered {answer[:80]}, which is not "
                    "among that block's candidates. To weigh every network, set networks=all."
                )
    notes = list(study.notes)
    has_answers, has_choices = (any(getattr(block, key) for block in study.blocks) for key in ("answers", "choices"))
    if not (has_answers or has_choices):
        raise Refusal(
            "The file holds no tests and no networks answered, so there is nothing to analyse. Answers go in a column "
            "response, first_answer or final_answer."
        )
    if not has_answers:
        notes.append("The file has no networks answered, so the results about answers are left out.")
    if not study.blocks[0].true_network:
        notes.append("The file has no column true_network, so accuracy and learning are left out.")
    return own, notes
