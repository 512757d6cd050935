"""A study's blocks with tests, from its tables."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from alienminds import bayes
from alienminds.bayes.mechanisms.hidden import UNSEEN_WORD
from alienminds.bayes.mechanisms.interventions import indices_of, zap_code
from alienminds.bayes.trials import Ints
from alienminds.errors import Refusal
from alienminds.reporting.analysis.dataset import Cohort, Dataset

from ..blocks import Block
from ..schedules import schedule_of
from ..task import Zapper


def read_blocks(dataset: Dataset, cohort: Cohort) -> Iterator[Block]:
    """Those of one world come together, in the order of the people."""
    task = cast(Zapper, cohort.task)
    longest, read = schedule_of(task), partial(dataset.read, "blocks")
    rows = dataset.rows(cohort, "blocks", block=task.blocks).ravel()
    tested = read("tests", int, np.intp, rows) if task.ends_early else np.full(len(rows), task.tested)
    lengths = task.observed + tested
    trials = dataset.ragged_rows(cohort, "trials", "trial", lengths.reshape(cohort.blocks.shape))
    participants = [dataset.people[index].participant for index in cohort.indices.repeat(task.blocks)]
    own = read("candidates", _in_order, str, rows) if task.candidates == "problem" else np.full(len(rows), "")
    schedule_for = cache(longest.stopped_after)
    for candidates in np.unique(own).tolist():
        world, is_alike = task.world_with(candidates.split("|") if candidates else None), own == candidates
        alike, own_trials = np.flatnonzero(is_alike), trials[is_alike.repeat(lengths)]
        shown, zaps = _trials(dataset, task, world, own_trials)
        truths = read("true_network", partial(_candidate, world), object, rows[alike])
        ratings = read("final_confidence", float, object, rows[alike]) if task.confidence else [None] * len(alike)
        answer = partial(_answer, world)
        named = {x: read(f"{x}_answer", answer, object, rows[alike]) for x in {*longest.answers.values()} - {"step"}}
        stepwise = (
            dataset.read("trials", "response", answer, object, own_trials) if task.answers == "after_each" else ()
        )
        ends = lengths[alike].cumsum().tolist()
        for position, (index, start, end) in enumerate(zip(alike.tolist(), [0, *ends], ends, strict=False)):
            schedule, tests = schedule_for(end - start), zaps[start:end]
            given = (
                stepwise[start + seen - 1] if len(stepwise) and seen else named[name][position]
                for seen, name in schedule.answers.items()
            )
            yield _checked(
                Block(
                    participants[index],
                    int(cohort.blocks.flat[index]),
                    world,
                    truths[position],
                    schedule,
                    shown[start:end],
                    [""] * schedule.observed + tests[schedule.observed :],
                    {seen: tests[seen] for seen in schedule.choices},
                    dict(zip(schedule.answers, given, strict=True)),
                    ratings[position],
                ),
                tests,
            )


def _wrong_tests(participant: int | str) -> Refusal:
    return Refusal(f"The zapped trials of participant {participant} are not those that the settings give.")


def _checked(block: Block, tests: list[str]) -> Block:
    """`tests` are those of the table, where a trial with nothing fixed can be a free test of that name."""
    schedule = block.schedule
    if "" in block.choices.values() or {*tests[: schedule.observed]} - {"", "none"}:
        raise _wrong_tests(block.participant)
    if "" in block.answers.values():
        raise Refusal(f"Block {block.number} of participant {block.participant} lacks an answer.")
    return block


def _in_order(networks: str) -> str:
    return bayes.format_answer(bayes.parse_answer(networks))


def _candidate(world: bayes.World, network: str) -> str:
    return world.candidates.name(world.candidates.index(network))


def _answer(world: bayes.World, text: str) -> str:
    if text and not world.candidates.holds(answer := _in_order(text)):
        raise Refusal(f"The answer {answer[:80]!r} is not among its block's candidate networks.")
    return text and answer


def _trials(dataset: Dataset, task: Zapper, world: bayes.World, rows: Ints) -> tuple[list[str], list[str]]:
    """What each trial showed, and its test. The table names the fixed nodes, and their states tell on from off."""
    numbers = world.mechanism.numbering()

    def word(text: str) -> str:
        (only,) = text.split()
        numbers[only]  # A mechanism with fixed states knows no others.
        return only

    columns = task.mechanism_in_use.columns(world.visible)
    words: NDArray[Any] = np.stack([dataset.read("trials", column.name, word, object, rows) for column in columns], -1)
    fixed = dataset.read("trials", "zapped", partial(zap_code, nodes=world.visible), np.intp, rows)
    indices = indices_of(fixed, (words == "0") & world.mechanism.switches_off, world.tests)
    if (unknown := (indices == bayes.NO_ZAP) & (fixed != 0)).any():
        raise _wrong_tests(dataset.read("trials", "participant", int, int, rows[unknown])[0])
    by_node = words.T.tolist() + [[UNSEEN_WORD] * len(rows)] * (world.nodes - world.visible)
    return list(map(" ".join, zip(*by_node, strict=True))), np.array([*world.zaps, ""], object)[indices].tolist()
