"""What the participants of one condition get: their parts in order, and what follows from those together."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..engine.composed_run import PART_ORDER, ComposedRun, SegmentScript
from ..engine.frames import DataFrames, Row
from ..engine.phase import PlayerMaker, Wanted
from ..engine.questionnaire import Questionnaire, Survey
from ..engine.questions import Question
from ..engine.record import Belief, Column, Performance, Record
from ..engine.run import Json, Run, Script, Status, Step
from ..engine.timeline import every_column, merged_tables
from . import courses, part_tables, scoring
from .courses import Showing
from .part_bots import composed_learner
from .parts import COURSE, Part, Segment, is_briefing
from .setup import Setup


@dataclass(frozen=True)
class Condition(Setup):
    """Its own task and words are the study's, which parts inherit. What people play is in `segments`.

    A flat study has one part, with one segment, and stores what its task would store alone.
    """

    composition: tuple[Part, ...] = ()
    """Empty in a flat study."""
    levels: Mapping[str, str] = field(default_factory=dict)
    """Its level of each of the study's factors."""

    @property
    def is_composed(self) -> bool:
        return bool(self.composition)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return self.composition or (Part("", "fixed", (Segment("", "", None, self),), self.task.block_count),)

    @cached_property
    def segments(self) -> tuple[Segment, ...]:
        return tuple(segment for part in self.parts for segment in part.segments)

    @cached_property
    def analysed_segments(self) -> tuple[Segment, ...]:
        return tuple(segment for segment in self.segments if segment.task.block_count and not segment.practice)

    @cached_property
    def segments_by_key(self) -> dict[str, Segment]:
        return {segment.key: segment for segment in self.segments}

    @property
    def block_count(self) -> int:
        return sum(part.block_count for part in self.parts)

    @property
    def screens(self) -> int:
        """How many screens one person can get. The script can be longer, as it has room for all that may be drawn."""
        return sum(part.screens for part in self.parts) + self.questionnaire.screens()

    @cached_property
    def questionnaire(self) -> Questionnaire:
        return Questionnaire(self.options.questions)

    @cached_property
    def surveys(self) -> dict[str, tuple[str, Survey]]:
        """Each screen of questions by its stored name, with what goes before the names of its questions."""
        found = {
            segment.step_name(step.name): (f"{segment.part}." if segment.part else f"{step.name}.", step)
            for segment in self.segments
            for step in segment.steps
            if isinstance(step, Survey)
        }
        return found | {step.name: ("", step) for step in self._closing.steps if isinstance(step, Survey)}

    @cached_property
    def questions(self) -> list[Question]:
        """Those of the parts, under names such as `after.fun`, and then the closing ones."""
        return [
            question.model_copy(update={"name": prefix + question.name})
            for prefix, survey in self.surveys.values()
            for question in survey.questions
        ]

    def answers(self, record: Record) -> Json:
        """By the name that each has in `questions`."""
        given = [
            (prefix, record.responses[step]) for step, (prefix, _) in self.surveys.items() if step in record.responses
        ]
        return {prefix + name: answer for prefix, response in given for name, answer in response.answer.items()}

    @cached_property
    def _closing(self) -> Script:
        return Script(self.questionnaire.steps())

    @cached_property
    def script(self) -> Script:
        """Every step that anyone can get, under its stored name, with the parts as they are listed."""
        own = [(segment, step) for segment in self.segments for step in segment.steps]
        return Script(
            [*(step for _, step in own), *self._closing.steps],
            [*(segment.step_name(step.name) for segment, step in own), *self._closing.position],
            [*(segment.phase_of(step) for segment, step in own), *(step.phase for step in self._closing.steps)],
        )

    @property
    def starting_points(self) -> list[str]:
        """Where a preview can begin: at a part, or at a phase that everyone gets."""
        points = []
        for part in self.parts:
            steps = [(segment, step) for segment in part.segments for step in segment.steps]
            points += [part.name] if part.name else []
            points += [segment.phase_of(step) for segment, step in steps if not (part.name and is_briefing(step))]
        return list(dict.fromkeys([*points, *(step.phase for step in self._closing.steps)]))

    @cached_property
    def balanced_orders(self) -> dict[str, list[Part]]:
        """The orders of the parts that people are spread over. There are none unless the study asks for that."""
        return courses.balanced(self.parts) if self.options.part_order == "balanced" and self.parts[0].name else {}

    def draw_stimuli(self, rng: np.random.Generator, orders: Sequence[str] = ()) -> Json:
        """One person's course and stimuli. `orders` are those of the `balanced_orders` that they may get."""
        parts = list(self.parts)
        if orders := orders or list(self.balanced_orders):
            parts = self.balanced_orders[orders[int(rng.integers(len(orders)))]]
        elif self.options.part_order == "shuffled":
            parts = courses.shuffled(parts, rng)
        course = [segment for part in parts for segment in courses.draw_segments(part, rng)]
        return self._stored({segment: segment.task.draw_stimuli(rng) for segment in course}, rng)

    def _stored(self, drawn: Mapping[Segment, Json], rng: np.random.Generator) -> Json:
        """The stimuli of a visit, from those of its segments in order."""
        if self.is_composed:
            each = zip(drawn.items(), courses.briefings(drawn), strict=True)
            entries = [{"segment": segment.key, "briefing": told, "stimuli": own} for (segment, own), told in each]
            stimuli: Json = {COURSE: entries}
        else:
            stimuli = {key: value for key, value in drawn[self.segments[0]].items() if key != scoring.PAID_BLOCK}
        if self.options.paid_blocks == "one" and (blocks := scoring.payable_blocks(self.course(stimuli))):
            stimuli[scoring.PAID_BLOCK] = int(rng.choice(blocks))
        return stimuli

    def course(self, stimuli: Json) -> list[Showing]:
        """One person's segments, in order."""
        keys = [entry["segment"] for entry in stimuli[COURSE]] if self.is_composed else [""]
        course, blocks = [], 0
        for key in keys:
            course.append(Showing(segment := self.segments_by_key[key], blocks))
            blocks += segment.task.block_count
        return course

    @cached_property
    def setup_names(self) -> dict[str, str]:
        """For each segment, the key of the first that the browser draws with the same settings, words and look."""
        first: dict[str, str] = {}
        names = {}
        for segment in self.segments:
            setup = segment.setup
            shown = [setup.values, setup.text, setup.pages, setup.pay_note, setup.task.appearance()]
            names[segment.key] = first.setdefault(json.dumps(shown, default=repr), segment.key)
        return names

    def _scripts(self, stimuli: Json) -> Iterator[SegmentScript]:
        part_began: dict[str, int] = {}
        welcomed: dict[str | None, int] = {}
        was_practice = False
        for (segment, before), entry in zip(self.course(stimuli), stimuli[COURSE], strict=True):
            script, setup = segment.script_with(tuple(entry["briefing"])), self.setup_names[segment.key]
            in_part = before - part_began.setdefault(segment.part, before)
            is_familiar = welcomed.setdefault(segment.setup.text.get("block_first_note"), before) < before
            ends_practice = was_practice and not segment.practice
            was_practice = segment.practice if segment.task.block_count else was_practice
            yield SegmentScript(
                segment.key, script, entry["stimuli"], setup, before, in_part, is_familiar, ends_practice
            )
        yield SegmentScript("", self._closing, {}, setup, self.block_count, 0)

    def resume(self, stimuli: Json, step: str, seq: int, notes: Json, status: Status) -> Run:
        if self.is_composed:
            return ComposedRun(self.script, stimuli, step, seq, notes, status, list(self._scripts(stimuli)))
        return Run(self.script, stimuli, step, seq, notes, status)

    def start(self, stimuli: Json) -> Run:
        run = self.resume(stimuli, self.script.steps[0].name, 0, {}, Status.ACTIVE)
        if isinstance(run, ComposedRun):
            if order := courses.written(showing.segment.part for showing in self.course(stimuli)):
                run.notes[PART_ORDER] = order
            run.enter(0)
        return run

    def steps_of(self, stimuli: Json) -> Iterator[tuple[Segment | None, Step]]:
        """The steps that one person can get, in order. The closing questions are in no segment."""
        told = {entry["segment"]: entry["briefing"] for entry in stimuli[COURSE]} if self.is_composed else {}
        for segment, _ in self.course(stimuli):
            own = segment.stimuli(stimuli)
            steps = segment.script_with(tuple(told[segment.key])).steps if told else segment.steps
            yield from ((segment, step) for step in steps if step.applies(own))
        yield from ((None, step) for step in self._closing.steps)

    def learner(self, name: str, options: Mapping[str, str]) -> PlayerMaker:
        return composed_learner(self.segments, name, options)

    @cached_property
    def watches(self) -> str:
        """The condition that these participants are yoked to, if any."""
        return next((segment.task.watches for segment in self.segments if segment.task.watches), "")

    def differences(self, other: Condition) -> list[str]:
        """In words, whatever keeps these participants from watching those of the other."""

        def outline(condition: Condition) -> list[object]:
            dealing = [part.block_count for part in condition.parts if part.problem_count]
            return [*((segment.key, segment.task.name) for segment in condition.segments), *dealing]

        if outline(self) != outline(other):
            return ["their parts, and the problems and blocks of each"]
        found = []
        for own, theirs in zip(self.segments, other.segments, strict=True):
            fields, where = type(own.task).model_fields, f" in the part {own.part}" if own.part else ""
            for key in own.task.differences(theirs.task) if own.task.watches else ():
                found.append(f"{key} (“{fields[key].title}”){where}")
        return list(dict.fromkeys(found))

    def yoked_stimuli(self, watched: Condition, earlier: Record, rng: np.random.Generator) -> Json:
        """The stimuli of someone who watches this finished visit, and so also takes its parts in its order."""
        drawn = {}
        for theirs, _ in watched.course(earlier.stimuli):
            task = (segment := self.segments_by_key[theirs.key]).task
            drawn[segment] = task.yoked_stimuli(theirs.record(earlier)) if task.watches else task.draw_stimuli(rng)
        return self._stored(drawn, rng)

    @property
    def is_scored(self) -> bool:
        return any(segment.task.is_scored for segment in self.analysed_segments)

    def scoring_cost(self) -> int:
        return sum(segment.task.scoring_cost() for segment in self.analysed_segments)

    def performance(self, record: Record) -> Performance:
        """Of the blocks that count for points."""
        return scoring.performance(self.course(record.stimuli), record)

    @cached_property
    def varied_settings(self) -> dict[str, Column]:
        return part_tables.varied_settings(self.segments)

    @cached_property
    def columns(self) -> part_tables.Columns:
        paid = [part_tables.PAID] if self.options.paid_blocks == "one" and self.is_scored else []
        return part_tables.columns_of(self.parts, [*paid, *self.varied_settings.values()])

    @cached_property
    def analysed(self) -> dict[str, tuple[str, ...]]:
        """The columns that reports read, with those that say which segment a block belongs to."""
        found = merged_tables(segment.task.analysed for segment in self.analysed_segments)
        if not (self.is_composed and "blocks" in found):
            return found
        of_segments = {part_tables.PART.name, part_tables.PRACTICE.name, part_tables.PROBLEM.name}
        added = tuple(column.name for column in self.columns["blocks"] if column.name in of_segments)
        return merged_tables([found, {"blocks": added}])

    def tables(self, records: Sequence[Record], wanted: Collection[str]) -> DataFrames:
        """The wanted tables, for participants of this condition. The records are in order of participant."""
        return self.read_columns(records, every_column(self.columns, wanted))

    def read_columns(self, records: Sequence[Record], wanted: Wanted) -> DataFrames:
        """The same tables, with only the wanted columns."""
        return self._read(self.columns, records, wanted)

    def _read(self, columns: part_tables.Columns, records: Sequence[Record], wanted: Wanted) -> DataFrames:
        people = [self.course(record.stimuli) for record in records]
        return part_tables.read_tables(self.parts, columns, records, people, wanted)

    def tables_beside(self, records: Sequence[Record], others: part_tables.Columns) -> DataFrames:
        """Tables to be joined to those of other conditions. A setting that only those vary is given here too."""
        columns = part_tables.with_settings_of(others, self.columns)
        return self._read(columns, records, every_column(columns, others))

    def most_rows(self, wanted: Collection[str]) -> int:
        return sum(segment.task.most_rows(wanted) for segment in self.segments)

    def block_at(self, record: Record, block: int) -> tuple[Segment, Record, int] | None:
        """The segment that has this block of a visit, with its own record and its own number for the block."""
        for showing in self.course(record.stimuli):
            if block in showing.blocks:
                return showing.segment, showing.segment.record(record), block - showing.blocks_before
        return None

    def replay(self, record: Record, block: int) -> dict[str, list[Row]]:
        """One block's rows, for the dashboard."""
        if not (found := self.block_at(record, block)):
            return {"blocks": []}
        segment, own, number = found
        summary = self.tables([replace(record, block=block)], ["blocks"])["blocks"].to_dicts()
        return segment.task.replay(own, number) | {"blocks": [row for row in summary if row["block"] == block]}

    def belief(self, record: Record, block: int) -> Belief | None:
        found = self.block_at(record, block)
        return found[0].task.belief(*found[1:]) if found else None
