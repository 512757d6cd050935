"""The blocks in which people observe, choose tests and answer, and how their responses become tables."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from alienminds import bayes
from alienminds.bayes.models.choice import CHOICE
from alienminds.bayes.models.costs import seconds_to_model
from alienminds.engine.blocks import Blocks
from alienminds.engine.frames import Frame, Tables
from alienminds.engine.phase import PlayerMaker, Wanted
from alienminds.engine.record import Belief, Column, Performance, Record, Response, timing_frame
from alienminds.engine.run import Json, Step
from alienminds.engine.steps import block_stimuli

from . import briefing, steps, stimuli
from .blocks import Block, batches, keys, trial_frame
from .bots import zapper_learner
from .columns import WHEN, columns_of
from .common import leading_beliefs
from .letters import to_study
from .model_tables import LEADERS, MOST_LISTED, ON_REQUEST, SCORES, model_tables
from .points import Points, batch_points
from .schedules import schedule_of
from .settings import ZapperSettings
from .steps import STOP, AfterTrials, Answer, Confidence, Trial, Zap
from .stops import IDEAL_STOP, ideal_stops, stops_table

if TYPE_CHECKING:
    from polars import DataFrame


class NetworkBlocks(Blocks[ZapperSettings]):
    replayed = ("blocks", "trials", "beliefs", "zaps", "stops")
    predictions = ("posteriors", "beliefs", "zaps", "mixtures", "fits", "stops")
    on_request = ON_REQUEST
    outcome = "final_score"

    def __init__(self, task: ZapperSettings) -> None:
        super().__init__(task, task.blocks)
        self._shown = task.mechanism_in_use.columns(task.nodes)
        self._schedule = schedule_of(task)

    @property
    def text(self) -> Mapping[str, str]:
        return briefing.text(self.task)

    def block_start(self, block: int) -> Step:
        return steps.Start(super().block_start(block).key, block, task=self.task)

    def block_steps(self, block: int) -> Iterator[Step]:
        return steps.block_steps(self.task, block)

    def draw(self, rng: np.random.Generator) -> Json:
        return stimuli.draw_stimuli(self.task, rng)

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        return zapper_learner(self.task, name, options)

    @cached_property
    def columns(self) -> Mapping[str, tuple[Column, ...]]:
        return columns_of(self.task)

    @cached_property
    def analysed(self) -> Mapping[str, tuple[str, ...]]:
        blocks = ["participant", "block", "true_network", "first_answer", "final_answer"]
        trials = ["participant", "block", "trial", "zapped", *(column.name for column in self._shown)]
        if self.task.candidates == "problem":
            blocks.append("candidates")
        if self.task.confidence:
            blocks.append("final_confidence")
        if self.task.answers == "after_each":
            trials.append("response")
        blocks += [c.name for c in self.columns["blocks"] if c.name in ("tests", "stopped", "ideal_is_exact", "points")]
        return {"blocks": tuple(blocks), "trials": tuple(trials)}

    def most_rows(self, wanted: Collection[str]) -> int:
        networks, choices = len(self.task.world.candidates), len(self.task.intervention_schedule) * len(CHOICE.rivals)
        rows = {
            "posteriors": len(self._schedule.stages) * (networks if networks <= MOST_LISTED else LEADERS),
            "all_posteriors": self.task.length * networks,
            "stops": self.task.tested * (len(self.task.world.zaps) + 1),
            "zaps": choices * len(self.task.world.zaps),
        }
        return self.block_count * max(rows.get(name, 0) for name in wanted)

    @cached_property
    def _names(self) -> dict[tuple[int, str], dict[int, str]]:
        """For a block and a kind of step, the names of those steps by the number of trials seen at each."""
        return {
            (block, kind): {step.seen: step.name for step in own if isinstance(step, AfterTrials) and step.kind == kind}
            for block, own in self.steps_by_block.items()
            for kind in (Trial.kind, Zap.kind, Answer.kind, Confidence.kind)
        }

    def _responses(self, record: Record, block: int, kind: str) -> dict[int, Response]:
        """Those to a block's steps of one kind, by the number of trials seen at each, and in the study's letters."""
        given = record.responses
        found = {seen: given[name] for seen, name in self._names[block, kind].items() if name in given}
        if self.task.letters == "dealt" and kind in (Zap.kind, Answer.kind):
            letters = to_study(record.stimuli["places"][block - 1])
            undo = letters.test if kind == Zap.kind else letters.answer
            found = {seen: replace(response, answer=undo(response.answer)) for seen, response in found.items()}
        if self.task.ends_early and kind in (Answer.kind, Confidence.kind) and self.task.length in found:
            final = found.pop(self.task.length)
            found[self._length(record, block)] = final
        return found

    def _length(self, record: Record, block: int) -> int:
        """How many trials the block has, as far as is known."""
        task = self.task
        if not task.ends_early:
            return task.length
        if task.yoked_to:
            return task.observed + len(record.stimuli["zaps"][block - 1])
        choices = self._responses(record, block, Zap.kind)
        return next((seen for seen, given in choices.items() if given.answer == STOP), task.length)

    def read(self, records: Sequence[Record]) -> list[Block]:
        """As much of each block as the participants answered."""
        blocks = (self._block(record, number) for record in records for number in self.blocks_needed(record))
        return [block for block in blocks if block.shown or block.choices or block.answers]

    def _block(self, record: Record, number: int) -> Block:
        task, drawn, length = self.task, block_stimuli(record.stimuli, number), self._length(record, number)
        choices = {
            seen: given.answer for seen, given in self._responses(record, number, Zap.kind).items() if seen < length
        }
        answers = {seen: given.answer for seen, given in self._responses(record, number, Answer.kind).items()}
        tests = [test for seen, test in choices.items() for _ in range(task.intervention_schedule[seen])]
        world = task.world_with(drawn["candidates"]) if "candidates" in drawn else task.world
        # Whoever gave the last answer saw every trial. A report relies on that, as it does not read the trials' steps.
        count = length if length in answers else len(self._responses(record, number, Trial.kind))
        seen = stimuli.trials_seen(task.process, drawn, tests, count)
        schedule = self._schedule.stopped_after(length)
        return Block(record.participant, number, world, drawn["networks"], schedule, *seen, choices, answers)

    def tables(self, records: Sequence[Record], wanted: Wanted) -> Tables:
        blocks = self.read(records)
        by_participant: dict[int | str, Record] = {record.participant: record for record in records}
        owners = [by_participant[block.participant] for block in blocks]
        is_scored = not SCORES.isdisjoint(wanted.get("blocks", ()))
        tables = model_tables(blocks, [*wanted, "scores"] if is_scored else wanted)
        if "blocks" in wanted:
            tables["blocks"] = tables.pop("scores", {}) | self._blocks_table(blocks, owners, wanted["blocks"])
        if "trials" in wanted:
            tables["trials"] = self._trials_table(blocks, owners, wanted["trials"])
        if "stops" in wanted:
            tables["stops"] = stops_table(self.task, blocks)
        return tables

    def _each(self, blocks: list[Block], owners: list[Record], kind: str) -> list[dict[int, Response]]:
        """Each block's responses to one kind of step. `owners` holds the record that each block came from."""
        return [self._responses(record, block.number, kind) for block, record in zip(blocks, owners, strict=True)]

    def _blocks_table(self, blocks: list[Block], owners: list[Record], wanted: Collection[str]) -> Frame:
        drawn = [block_stimuli(record.stimuli, block.number) for block, record in zip(blocks, owners, strict=True)]
        types = {name: bayes.Network.parse(name).type for name in {block.true_network for block in blocks}}
        frame: Frame = keys(blocks) | {
            "problem": [own.get("problems") for own in drawn],
            "candidates": ["|".join(own["candidates"]) if "candidates" in own else None for own in drawn],
            "places": [own.get("places") for own in drawn],
            "true_network": [block.true_network for block in blocks],
            "true_type": [types[block.true_network] for block in blocks],
        }
        answers, ratings = self._each(blocks, owners, Answer.kind), self._each(blocks, owners, Confidence.kind)
        for seen, which in self.task.asked.items():
            if which in WHEN:
                counts = [block.schedule.length if which == "final" else seen for block in blocks]
                given, rated = (list(map(dict.get, each, counts, strict=True)) for each in (answers, ratings))
                frame[f"{which}_answer"] = [response and response.answer for response in given]
                frame[f"{which}_rt_ms"] = [response and response.rt_ms for response in given]
                frame[f"{which}_presentations"] = [response and response.presentations for response in given]
                frame[f"{which}_confidence"] = [response and response.answer for response in rated]
        if "points" in wanted or "paid_after" in wanted:
            points = self._points(blocks, owners)
            frame["points"] = points.points
            frame["paid_after"] = [None if np.isnan(seen) else int(seen) for seen in points.paid_after]
        return frame | self._stopping(blocks, owners, wanted) if self.task.ends_early else frame

    def _stopping(self, blocks: list[Block], owners: list[Record], wanted: Collection[str]) -> Frame:
        each = zip(blocks, self._each(blocks, owners, Zap.kind), strict=True)
        stops = [choices.get(block.schedule.length) for block, choices in each]
        frame: Frame = {
            "tests": [max(0, len(block.shown) - self.task.observed) for block in blocks],
            "stop_rt_ms": [response and response.rt_ms for response in stops],
        }
        return frame | ideal_stops(self.task, blocks) if any(c.name in wanted for c in IDEAL_STOP) else frame

    def _trials_table(self, blocks: list[Block], owners: list[Record], wanted: Collection[str]) -> Frame:
        def by_trial(kind: str, first_seen: int) -> list[Response | None]:
            """For each trial, the response just before it if `first_seen` is 0, or just after it if that is 1."""
            each = zip(blocks, self._each(blocks, owners, kind), strict=True)
            return [own.get(seen) for block, own in each for seen in range(first_seen, first_seen + len(block.shown))]

        frame = trial_frame(blocks, self._shown)
        # A report reads none of these, though another task of the study may make it ask for their columns.
        if trials := [response for own in self._each(blocks, owners, Trial.kind) for response in own.values()]:
            frame |= timing_frame(trials, wanted)
        if "zap_rt_ms" in wanted:
            frame["zap_rt_ms"] = [response and response.rt_ms for response in by_trial(Zap.kind, 0)]
        if self.task.answers == "after_each":
            answers = by_trial(Answer.kind, 1)
            frame["response"] = [response and response.answer for response in answers]
            frame["response_rt_ms"] = [response and response.rt_ms for response in answers]
            frame["confidence"] = [response and response.answer for response in by_trial(Confidence.kind, 1)]
        return frame

    def _points(self, blocks: list[Block], owners: list[Record]) -> Points:
        """NaN for a block that lacks its final answer."""
        found = np.full((len(Points._fields), len(blocks)), np.nan)
        for indices, batch in batches(blocks):
            if batch.schedule.length in batch.schedule.answers:
                drawn = [block_stimuli(owners[i].stimuli, blocks[i].number).get("paid_answer") for i in indices]
                found[:, indices] = batch_points(self.task.payoff, batch, drawn)
        return Points(*found)

    def performance(self, record: Record) -> Performance:
        blocks = self.read([record])
        *earned, _ = self._points(blocks, [record] * len(blocks))
        return Performance(*(float(np.nansum(each)) for each in earned))

    def scoring_cost(self) -> int:
        return self.block_count * self.task.length * self.task.world.hypotheses

    def modelling_seconds(self) -> float:
        return self.block_count * seconds_to_model(self.task.world, self._schedule)

    def rows_to_replay(self, table: str, rows: DataFrame) -> DataFrame:
        """Of up to 243 tests on offer, the page shows the single nodes and the one that was chosen."""
        return rows.filter((rows["chosen"] == 1) | (rows["alien"].str.len_chars() == 1)) if table == "zaps" else rows

    def belief(self, record: Record, block: int) -> Belief | None:
        return leading_beliefs(self.read([replace(record, block=block)]))
