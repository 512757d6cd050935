"""The models' predictions for trials that were collected elsewhere."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import cast

from .. import __version__
from ..bayes.candidates import MOST_NODES
from ..errors import Refusal
from ..progress import counting
from ..spreadsheet import as_text_cell
from ..studies.files import with_changes
from ..studies.settings import parse_settings
from ..tasks.aliens.blocks import Block, ImpossibleBlock, stages_of
from ..tasks.aliens.modelled import model_columns, model_tables
from ..tasks.aliens.two_choice import TwoChoice
from ..tasks.aliens.zapper import Zapper
from ..tasks.frames import Tables
from ..tasks.record import Column
from ..tasks.run import Json
from . import structure_learning
from .psychds import write_dataset
from .tables import Columns, chosen_tables
from .trial_files import FileBlock, networks_in

NAME = "predictions"
"""Stands for the study in the names of the files."""
MOST_BELIEFS = 6_000_000
"""In a block: its trials times its candidates."""
MOST_OPTIONS = 60_000
"""In a block: its choices times the tests on offer."""
_ROWS_IN_A_BATCH = 50_000
_LABEL = Column("participant", "string", "The participant's label in the file.")


def predict(
    blocks: list[FileBlock],
    folder: Path,
    changes: Mapping[str, str],
    learner: str | None = None,
    only: Collection[str] = (),
    seed: int = 0,
) -> list[str]:
    """Write a learner's tables. Returns what the user should know of how the file was read."""
    nodes = max(len(block.columns) for block in blocks)
    learner = learner or ("ideal" if nodes <= MOST_NODES else "mcmc")
    if changes.get("nodes", str(nodes)) != str(nodes):
        raise Refusal(f"The file has {nodes} nodes, and not {changes['nodes']}.")
    if foreign := changes.keys() & ({"alpha", "vocabulary"} if blocks[0].is_device else {"strength", "background"}):
        raise Refusal(f"The file has {blocks[0].columns[0]}, so {min(foreign)} does not apply to it.")
    if learner == "ideal":
        columns, batches, about, notes = _ideal(blocks, changes, only)
    else:
        columns, batches, about, notes = structure_learning.learn(blocks, changes, learner, seed)
    chosen = {name: (_LABEL, *found[1:]) for name, found in chosen_tables(columns, only).items()}
    write_dataset(folder, NAME, f"Predictions by alienminds {__version__}, {about}.", chosen, batches, {})
    labels = {block.participant for block in blocks}
    if any(as_text_cell(label) != label for label in labels):
        notes.append("Labels that a spreadsheet would run as formulas have an apostrophe in front.")
    return [f"Wrote predictions to {folder}, {about}. Participants: {len(labels):,}. Blocks: {len(blocks):,}.", *notes]


def _ideal(
    found: list[FileBlock], changes: Mapping[str, str], only: Collection[str]
) -> tuple[Columns, Iterator[Tables], str, list[str]]:
    if (most := max(len(block.columns) for block in found)) > MOST_NODES:
        raise Refusal(
            f"The ideal observer lists the networks of up to {MOST_NODES} nodes. For {most}, use --learner mcmc."
        )
    zaps = [{trial.zap for trial in block.trials} - {""} for block in found]
    read = {"mechanism": "noisy-or" if found[0].is_device else "copy"}
    notes = []
    if "zap" not in changes and any(len(tests) > 1 for tests in zaps):
        read["zap"] = "each_trial"
        notes.append("The zap changes within blocks, so each zapped trial counts as a choice (see zap=once).")
    if any(len(test) > 1 for tests in zaps for test in tests):
        if changes.get("tests", "any") != "any":
            raise Refusal("Some trials fix several nodes or switch one off, so tests must be any.")
        read["tests"] = "any"
        notes.append("Some trials fix several nodes or switch one off, so the choice models weigh every such test.")

    @cache
    def task(nodes: int) -> Zapper:
        values = with_changes(_preset(changes.get("preset", "exp2"), nodes) | read, changes)
        return cast(Zapper, parse_settings(values | {"preset": None, "nodes": nodes}).base.task)

    # Many files have a column of that name, for keys or ratings.
    responses = any(re.search("[>→]", trial.row["response"]) for block in found for trial in block.trials)
    blocks = [_block(block, task(len(block.columns)), responses) for block in found]
    if untested := sum(not all(block.latest_answers()) for block in blocks):
        notes.append(f"Blocks with choices that lack the two test models, as no answer precedes them: {untested:,}.")
    sizes = " or ".join(f"{size:,}" for size in sorted({len(block.world.candidates) for block in blocks}))
    columns = model_columns(most)
    batches = _batches(blocks, found, chosen_tables(columns, only))
    return columns, batches, f"with {task(most).process}, over {sizes} networks", notes


def _preset(name: str, nodes: int) -> Json:
    """What a preset says about the models. The paper's 18 networks fit three nodes only."""
    task = parse_settings({"preset": name}).base.task
    if not isinstance(task, Zapper | TwoChoice):
        raise Refusal(f"The preset {name} has no networks. For its models, use the command contingency.")
    values = task.model_dump(include={"alpha", "vocabulary", "strength", "background", "networks", "zap", "tests"})
    if isinstance(task, TwoChoice):
        values["networks"] = task.world.names
    else:
        values |= {"trials": task.trials} if task.tests == "any" else {}
        values |= {"problems": "A>B | B>A"} if task.candidates == "problem" else {}  # The file must give its own.
        values |= {"networks": "all"} if task.networks == "paper" and nodes != 3 else {}
    return values | {"task": Zapper.name}


def _block(found: FileBlock, task: Zapper, responses: bool) -> Block:
    trials, own = found.trials, found.networks("candidates")
    if "|" not in own and (own or task.candidates == "problem"):
        raise trials[0].row.fault("candidates", "give the block's two or more different networks, joined by |")
    world = task.world_with(own.split("|") if own else None)
    if len(trials) > (most := MOST_BELIEFS // len(world.candidates)):
        raise trials[most].row.fault("trial", f"with these candidates a block can have {most:,}. Use --learner mcmc")
    observed = next((i for i, trial in enumerate(trials) if trial.zap), len(trials))
    if task.tests == "any" and "trials" in task.model_fields_set:
        observed = min(observed, task.trials)
    unfixed = "none" if task.tests == "any" else ""
    zaps = [""] * observed + [trial.zap or unfixed for trial in trials[observed:]]
    choices = {
        i: zap for i, zap in enumerate(zaps) if zap and (task.zap == "each_trial" or not i or zap != zaps[i - 1])
    }
    if len(choices) > (most := MOST_OPTIONS // len(world.zaps)):
        raise trials[[*choices][most]].row.fault(
            "zapped", f"a block can have {most:,} such choices. Use --learner mcmc"
        )
    answers = {
        i: x
        for i, trial in enumerate(trials if responses else (), 1)
        if (x := networks_in(trial.row, "response", task.nodes))
    }
    stages = stages_of(observed, len(trials), answers)
    if first := found.networks("first_answer"):
        answers[observed] = first
    shown = [" ".join(trial.words) for trial in trials]
    return Block(as_text_cell(found.participant), found.number, world, "", stages, shown, zaps, choices, answers)


def _batches(blocks: list[Block], found: list[FileBlock], wanted: Collection[str]) -> Iterator[Tables]:
    """Each holds whole participants."""
    batch: list[Block] = []
    rows = 0
    for _, own in groupby(counting("Modelling blocks", len(blocks), blocks), attrgetter("participant")):
        for block in own:
            batch.append(block)
            beliefs = len(block.shown) if "all_posteriors" in wanted else len(block.stages)
            rows += beliefs * len(block.world.candidates) + len(block.shown) * len(block.world.zaps)
        if rows >= _ROWS_IN_A_BATCH or batch[-1] is blocks[-1]:
            try:
                yield model_tables(batch, wanted)
            except ImpossibleBlock as error:
                at_fault = next(source for block, source in zip(blocks, found, strict=True) if block is error.block)
                raise at_fault.fault(error.trial, f"{error.reason}. Check the trials and the settings") from None
            batch, rows = [], 0
