"""Experiment 1: after each trial, which of two networks is it?"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import ClassVar

import numpy as np

from alienminds import bayes
from alienminds.bayes.inference.schedule import Schedule
from alienminds.bayes.trials import Bools
from alienminds.engine.appearance import Appearance
from alienminds.engine.blocks import Blocks
from alienminds.engine.fits import FITS
from alienminds.engine.frames import Tables
from alienminds.engine.instructions import Instructions
from alienminds.engine.phase import Phase, PlayerMaker, Wanted
from alienminds.engine.pretest import Pretest, Quiz
from alienminds.engine.record import (
    BLOCK,
    PARTICIPANT,
    Belief,
    Column,
    Performance,
    Record,
    Response,
    timing_frame,
)
from alienminds.engine.run import Json, Run, Step
from alienminds.engine.steps import BlockStep, trial_key
from alienminds.engine.text_groups import TextGroup
from alienminds.plugins.copying.aliens import Aliens, MindReading
from alienminds.plugins.networks import traits
from alienminds.plugins.networks.blocks import (
    TRUE_NETWORK,
    Block,
    keys,
    numbered_words,
    trial_columns,
    trial_frame,
)
from alienminds.plugins.networks.common import NetworkAnswer, NetworkTask, as_lines, draw_by_type, leading_beliefs
from alienminds.plugins.networks.looks import LOOKS
from alienminds.plugins.networks.model_tables import POSTERIORS, model_tables, zap_columns

from . import bots
from .fits_table import fits_table
from .text import TEXT_GROUPS, TWO_CHOICE_TEXT

CAUSE, EFFECT = str(bayes.COMMON_CAUSE), str(bayes.COMMON_EFFECT)
WORDS = Aliens.columns(3)
_SCORES = ("accuracy", "ideal_accuracy", "correct", "log_odds")


def _are_cause(networks: Sequence[str]) -> Bools:
    return np.array([network == CAUSE for network in networks], bool)


@dataclass(frozen=True)
class Choice(NetworkAnswer, BlockStep):
    kind = "choice"
    phase = "Trials"
    evidence = True
    too_fast_ms = 250
    trial: int

    def show(self, run: Run) -> Json:
        words = run.stimuli["trials"][self.block - 1][self.trial - 1].split()
        return {"block": self.block, "trial": self.trial, "words": words}


class TwoChoice(NetworkTask, MindReading):
    name = "two_choice"

    @classmethod
    def retracted_sentences(cls) -> Mapping[str, str]:
        return Aliens.retracted

    @cached_property
    def mechanism_in_use(self) -> Aliens:
        return Aliens(alpha=self.alpha, vocabulary=self.vocabulary)

    @cached_property
    def world(self) -> bayes.World:
        return bayes.World(self.mechanism_in_use.process, [CAUSE, EFFECT])

    def appearance(self) -> Appearance:
        return LOOKS[Aliens.look].appearance("plugins/two_choice/task.js", "plugins/two_choice/two_choice.css")

    def public(self) -> Json:
        return self.model_dump(exclude={*Aliens.model_fields}) | {"networks": self.world.names}

    def traits(self) -> set[str]:
        length = "one_trial" if self.trials == 1 else "many_trials"
        return self.mechanism_in_use.traits() | {"several", "one_size", length}

    def facts(self) -> Mapping[str, object]:
        return traits.node_facts(3)

    def text_groups(self) -> list[TextGroup]:
        return TEXT_GROUPS

    def phases(self) -> Iterator[Phase]:
        yield Instructions(["meet", "reading", "slips", "arrows", "choose"])
        asks = NetworkAnswer("pair", 3, self.world.names, several=False)
        yield Pretest([*self.mechanism_in_use.pretest(3), Quiz("pair", {"control": "pair"}, asks, EFFECT)])
        yield ChoiceBlocks(self, self.blocks)

    def draw_networks(self, rng: np.random.Generator) -> list[str]:
        return draw_by_type(self.world, self.blocks, rng)


class ChoiceBlocks(Blocks[TwoChoice]):
    text: ClassVar = TWO_CHOICE_TEXT
    analysed: ClassVar = {
        "blocks": ("participant", "block", "true_network"),
        "trials": ("participant", "block", "trial", *(column.name for column in WORDS), "response"),
    }
    replayed = ("blocks", "trials", "zaps")
    predictions = ("posteriors", "zaps", "fits")
    outcome, outcome_out_of = "accuracy", "trials_answered"

    @property
    def columns(self) -> Mapping[str, tuple[Column, ...]]:
        return {
            "blocks": (
                PARTICIPANT,
                BLOCK,
                TRUE_NETWORK,
                Column("trials_answered", "integer", "Fewer than the block's length if the participant left."),
                Column("accuracy", "number", "The share of the block's answers that were right."),
                Column("ideal_accuracy", "number", "The ideal observer's share on the same trials. A tie is half."),
            ),
            "trials": (
                *trial_columns(WORDS),
                Column("correct", "integer", "1 if the response is the true network, else 0."),
                Column("log_odds", "number", "Eq. 3: the natural log odds for common cause after this trial."),
            ),
            "posteriors": POSTERIORS,
            "zaps": zap_columns(),
            "fits": FITS,
        }

    def block_steps(self, block: int) -> Iterator[Step]:
        for trial in range(1, self.task.trials + 1):
            yield Choice(trial_key(trial), block, 3, self.task.world.names, several=False, trial=trial)

    def draw(self, rng: np.random.Generator) -> Json:
        networks = self.task.draw_networks(rng)
        shown = self.task.world.sample(networks, [bayes.NO_ZAP] * self.task.trials, rng)
        return {"networks": networks, "trials": as_lines(self.task.mechanism_in_use.draw_spelling(rng), shown)}

    def _read(self, records: Sequence[Record]) -> tuple[list[Block], list[Response]]:
        """As much of each block as the participants answered, and the responses to all of those trials."""
        blocks: list[Block] = []
        responses: list[Response] = []
        world, trials = self.task.world, self.task.trials
        names = [step.name for steps in self.steps_by_block.values() for step in steps]
        schedule, unzapped = Schedule(trials, trials, {}, {}), [""] * trials
        for record in records:
            responses += (given := list(filter(None, map(record.responses.get, names))))
            for number, left in enumerate(range(len(given), 0, -trials), self.first_block):
                truth, shown = record.stimuli["networks"][number - 1], record.stimuli["trials"][number - 1][:left]
                blocks.append(Block(record.participant, number, world, truth, schedule, shown, unzapped[:left]))
        return blocks, responses

    def tables(self, records: Sequence[Record], wanted: Wanted) -> Tables:
        blocks, responses = self._read(records)
        lengths = np.array([len(block.shown) for block in blocks], int)
        answers = [response.answer for response in responses]
        tables = model_tables(blocks, wanted)
        truths = [block.true_network for block in blocks]
        tables["blocks"] = keys(blocks) | {"true_network": truths, "trials_answered": lengths}
        if "trials" in wanted:
            tables["trials"] = trial_frame(blocks, WORDS) | timing_frame(responses, wanted["trials"])
            tables["trials"]["response"] = answers
        if any(name in _SCORES for names in wanted.values() for name in names):
            for table, scores in self._scores(blocks, answers).items():
                tables[table] = tables.get(table, {}) | scores
        if "fits" in wanted:
            trials = self.task.trials
            whole = [block for block in blocks if len(block.shown) == trials]
            said_cause = _are_cause(answers)[(lengths == trials).repeat(lengths)].reshape(-1, trials)
            tables["fits"] = fits_table(self.task.world, whole, said_cause)
        return tables

    def _scores(self, blocks: list[Block], answers: list[str]) -> Tables:
        """The columns in `_SCORES`. `answers` has one for each trial of the blocks."""
        lengths = np.array([len(block.shown) for block in blocks], int)
        starts, odds = lengths.cumsum() - lengths, np.empty(len(answers))
        for length in set(lengths.tolist()):
            alike = lengths == length
            words = numbered_words(self.task.world, list(compress(blocks, alike)), length)
            odds[alike.repeat(lengths)] = bayes.log_odds(self.task.world, words).ravel()
        is_cause = _are_cause([block.true_network for block in blocks]).repeat(lengths)
        correct = (_are_cause(answers) == is_cause).astype(int)
        ideal = bayes.p_common_cause(np.where(is_cause, odds, -odds), np.inf)
        return {
            "blocks": {
                "accuracy": np.add.reduceat(correct, starts) / lengths,
                "ideal_accuracy": np.add.reduceat(ideal, starts) / lengths,
            },
            "trials": {"correct": correct, "log_odds": odds},
        }

    def performance(self, record: Record) -> Performance:
        blocks, responses = self._read([record])
        shares = self._scores(blocks, [response.answer for response in responses])["blocks"]
        lengths = [len(block.shown) for block in blocks]
        points, ideal = (float(np.dot(shares[key], lengths)) for key in ("accuracy", "ideal_accuracy"))
        return Performance(round(points), len(responses), len(responses) / 2, ideal)

    def belief(self, record: Record, block: int) -> Belief | None:
        return leading_beliefs([found for found in self._read([record])[0] if found.number == block])

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        return bots.learner(self.task.world, name, options)
