"""Blocks as they were seen, and the columns that describe their trials."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np
lazy import polars as pl

from alienminds import bayes
from alienminds.bayes.inference.history import History, in_parts
from alienminds.bayes.inference.schedule import Schedule
from alienminds.bayes.mechanisms.hidden import UNSEEN_WORD
from alienminds.bayes.mechanisms.interventions import fixed_letters
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.numbering import positions_within
from alienminds.bayes.trials import Ints
from alienminds.engine.frames import Frame
from alienminds.engine.record import BLOCK, PARTICIPANT, TIMING, Column
from alienminds.errors import Refusal

TRUE_NETWORK = Column("true_network", "string", "The network behind the block. In A>B, B reads A, or A lights B.")
TRIAL = Column("trial", "integer", "The trial in its block, from 1, counting on through the zapped part.")


def trial_columns(shown: tuple[Column, ...]) -> tuple[Column, ...]:
    return (
        PARTICIPANT,
        BLOCK,
        TRIAL,
        Column("zapped", "string", "The alien that was zapped, or the nodes that were fixed, if any."),
        *shown,
        Column("response", "string", "The network answered, where each trial is answered."),
        *TIMING,
    )


@dataclass(slots=True)
class Block:
    """One block of one participant, whether it comes from a visit, from a study's tables or from a file."""

    participant: int | str
    number: int
    world: bayes.World
    true_network: str
    """Empty if it is not known."""
    schedule: Schedule
    """This block's own, to its end, whether or not the participant got that far."""
    shown: list[str]
    """Each trial, as `TUS JOF JOF` or `1 0 1`."""
    zaps: list[str]
    """Each trial's test, which is empty for an observed one."""
    choices: dict[int, str] = field(default_factory=dict)
    """The tests that the participant chose, by the number of trials seen."""
    answers: dict[int, str] = field(default_factory=dict)
    """The networks that they answered, by the number of trials seen."""
    confidence: float | None = None
    """In the final answer, from 0 to 100."""

    @property
    def is_whole(self) -> bool:
        return len(self.shown) == self.schedule.length

    @property
    def schedule_so_far(self) -> Schedule:
        """With only the responses that were given."""
        whole = self.schedule
        tests = {seen: count for seen, count in whole.tests.items() if whole.watched or seen in self.choices}
        answers = {seen: name for seen, name in whole.answers.items() if seen in self.answers}
        return replace(whole, tests=tests, answers=answers)


def why_impossible(participant: int | str, block: int, error: bayes.ImpossibleDataError) -> str:
    return f"Block {block} of participant {participant} is impossible: {error.reason}."


class ImpossibleBlock(Refusal):
    def __init__(self, block: Block, error: bayes.ImpossibleDataError) -> None:
        super().__init__(why_impossible(block.participant, block.number, error))
        self.block, self.reason, self.trial = block, error.reason, error.trial


def numbered_people(blocks: Iterable[Block]) -> dict[int | str, int]:
    """The participants, numbered from 0 in the order in which they first come."""
    return {label: index for index, label in enumerate(dict.fromkeys(block.participant for block in blocks))}


def batches(blocks: Sequence[Block], people: Mapping[int | str, int] | None = None) -> Iterator[tuple[Ints, Batch]]:
    """Like blocks as arrays, in batches that fit in memory, each with the indices of its blocks among `blocks`.

    `people` numbers the participants.
    """
    people = people or numbered_people(blocks)
    person = np.array([people[block.participant] for block in blocks], np.intp)
    by_person = np.lexsort((np.array([block.number for block in blocks], np.intp), person))
    order = by_person.argsort() - person[by_person].searchsorted(person)
    groups: dict[object, list[int]] = {}
    for index, block in enumerate(blocks):
        progress = len(block.shown), len(block.choices), len(block.answers), block.confidence is None
        groups.setdefault((block.world, block.schedule, progress), []).append(index)
    for alike in groups.values():
        alike.sort(key=person.item)
        world, schedule = blocks[alike[0]].world, blocks[alike[0]].schedule_so_far
        for part in in_parts(world, len(alike), len(blocks[alike[0]].shown), len(schedule.answers)):
            indices = np.array(alike[part])
            yield indices, _batch([blocks[index] for index in alike[part]], schedule, person[indices], order[indices])


def _batch(blocks: Sequence[Block], schedule: Schedule, person: Ints, order: Ints) -> Batch:
    world, shape = blocks[0].world, (len(blocks), len(blocks[0].shown))
    tests = {"": bayes.NO_ZAP} | {zap: index for index, zap in enumerate(world.zaps)}
    zapped = np.fromiter(map(tests.__getitem__, chain.from_iterable(block.zaps for block in blocks)), np.intp)
    history = History(world, numbered_words(world, blocks, shape[1]), zapped.reshape(shape))
    try:
        history.log_likelihoods()
    except bayes.ImpossibleDataError as error:
        raise ImpossibleBlock(blocks[error.block[0]], error) from None
    choices = schedule.choices
    return Batch(
        schedule,
        history,
        person,
        order,
        np.array([[tests[block.choices[seen]] for seen in choices] for block in blocks], np.intp),
        np.array([[block.answers[seen] for seen in schedule.answers] for block in blocks], str),
        np.array([world.candidates.index(block.true_network) for block in blocks]) if blocks[0].true_network else None,
        None if blocks[0].confidence is None else np.array([block.confidence for block in blocks], float),
    )


def numbered_words(world: bayes.World, blocks: Sequence[Block], trials: int) -> Ints:
    """What blocks of so many trials showed, as the numbers that their world takes: (blocks, trials, nodes)."""
    words = " ".join(chain.from_iterable(block.shown for block in blocks)).split()
    numbers = np.fromiter(map(world.mechanism.numbering().__getitem__, words), np.intp)
    return numbers.reshape(len(blocks), trials, world.nodes)


def keys(blocks: Sequence[Block]) -> Frame:
    return {"participant": np.array([b.participant for b in blocks]), "block": np.array([b.number for b in blocks])}


def trial_frame(blocks: Sequence[Block], shown: Sequence[Column]) -> Frame:
    """The columns from `participant` to the words or states."""
    lengths = np.array([len(block.shown) for block in blocks], np.intp)
    lines = pl.Series(list(chain.from_iterable(block.shown for block in blocks)), dtype=pl.String)
    # A hidden node's cell is empty, and so are the last cells of a block with fewer nodes.
    words = lines.str.split_exact(" ", len(shown) - 1).struct.unnest()
    words = words.select(pl.when(pl.all() != UNSEEN_WORD).then(pl.all()))
    if shown[0].type == "integer":
        words = words.cast(pl.Int64)
    tests = list(chain.from_iterable(block.zaps for block in blocks))
    fixed = {test: " ".join(fixed_letters(test)) for test in {*tests}}
    return {
        **{name: np.repeat(values, lengths) for name, values in keys(blocks).items()},
        "trial": positions_within(lengths) + 1,
        "zapped": list(map(fixed.__getitem__, tests)),
        **{column.name: values for column, values in zip(shown, words, strict=True)},
    }
