"""A task that is written as phases, as a plugin's author would write it."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest

from alienminds.collection.studies import create_study
from alienminds.engine.blocks import Blocks
from alienminds.engine.instructions import Instructions
from alienminds.engine.pretest import Pretest, picked
from alienminds.engine.record import BLOCK, PARTICIPANT, Column, Performance
from alienminds.engine.steps import BlockStep, Percent, Pick
from alienminds.engine.task import TASKS, Task
from alienminds.registry import load_plugins
from alienminds.reporting.analysis.analysis import Choices
from alienminds.reporting.analysis.report import analyse
from alienminds.reporting.analysis.sources import from_database, from_folder
from alienminds.reporting.exports.psychds import write_folder
from alienminds.simulation.direct import simulated_record
from alienminds.simulation.simulate import simulate
from alienminds.studies.condition import Condition
from alienminds.studies.settings import parse_settings
from tests.support.helpers import sql


@dataclass(frozen=True)
class Call(Pick, BlockStep):
    kind = "call"
    phase = "Call"

    def show(self, run):
        return super().show(run) | self.stimuli(run) | {"options": self.options}


class Calls(Blocks):
    columns: ClassVar = {
        "blocks": (
            PARTICIPANT,
            BLOCK,
            Column("call", "string", "The call."),
            Column("rt_ms", "number", "Its time."),
            Column("side", "string", "A stimulus."),
            Column("size", "integer", "Another."),
        )
    }

    def __init__(self, task, count, options, **stimuli):
        super().__init__(task, count)
        self.options, self.stimuli = options, stimuli

    def draw(self, rng):
        return self.stimuli

    def block_steps(self, block):
        yield Call("call", block, self.options)

    def rows(self, table, stimuli, responses):
        yield stimuli | {"call": responses["call"].answer, "rt_ms": responses["call"].rt_ms}

    def performance(self, record):
        return Performance(self.block_count, 10, 1, 2)


def design_with(*phases):
    class Listed(Task):
        name = "listed"

        def phases(self):
            return phases

    return Condition(parse_settings({"preset": "exp1", "pretest_tries": 4}).options, Listed())


def played(design, *participants):
    rng = np.random.default_rng(0)
    return [simulated_record(design, number, design.task.learner("random", {})(rng), rng) for number in participants]


@pytest.fixture
def two_parts():
    return design_with(
        Instructions(["one"], {"guide_one": "First."}),
        Calls(None, 1, ("x",), side=["left"]),
        Instructions(["two"], {"guide_two": "Second."}),
        Pretest([picked("sure", ("yes", "no"), "yes")]),
        Calls(None, 2, ("y",), side=["up", "down"], size=[5, 6]),
    )


def test_blocks_count_on_from_one_phase_to_the_next(two_parts):
    names = [
        "guide.one",
        "b1.start",
        "b1.call",
        "guide.two",
        "check.sure",
        "b2.start",
        "b2.call",
        "b3.start",
        "b3.call",
        "survey",
    ]
    assert [step.name for step in two_parts.script.steps] == names
    assert (two_parts.screens, two_parts.values["blocks"], two_parts.script["check.sure"].tries) == (10, 3, 4)
    assert two_parts.task.text == {"guide_one": "First.", "guide_two": "Second."}


def test_each_page_of_instructions_has_its_own_number_in_the_visit(two_parts):
    assert [two_parts.task.guide()[two_parts.script[f"guide.{x}"].page] for x in ("one", "two")] == ["one", "two"]


def test_each_phase_plays_and_reads_its_own_blocks(two_parts):
    records = played(two_parts, 7, 8)
    rows = two_parts.task.tables(records, ["blocks"])["blocks"].to_dicts()
    own = [(1, "x", "left", None), (2, "y", "up", 5), (3, "y", "down", 6)]
    found = [tuple(row[key] for key in ("participant", "block", "call", "side", "size")) for row in rows]
    assert found == [(participant, *block) for participant in (7, 8) for block in own]
    assert two_parts.task.performance(records[0]) == (3, 20, 2, 4)
    assert [row["side"] for row in two_parts.task.replay(records[0], 3)["blocks"]] == ["down"]


def test_two_steps_cannot_share_a_name():
    with pytest.raises(ValueError, match=r"Two steps are called guide\.one"):
        played(design_with(Instructions(["one"]), Instructions(["one"])), 1)


def test_stimuli_must_have_an_entry_for_each_block():
    with pytest.raises(ValueError, match=r"Calls\.draw must give side as a list"):
        played(design_with(Calls(None, 2, ("x",), side=["left"])), 1)


@pytest.mark.parametrize("preset", ["exp1", "exp2", "devices", "buehner-generative", "rates"])
def test_the_blocks_of_a_built_in_task_can_follow_other_blocks(preset):
    task = parse_settings({"preset": preset}).base.task
    alone, later = design_with(*task.phases()), design_with(Calls(None, 2, ("x",)), *task.phases())
    (record,), (moved,) = played(alone, 1), played(later, 1)
    expected = alone.task.tables([record], ["blocks"])["blocks"].to_dicts()
    found = later.task.tables([moved], ["blocks"])["blocks"].to_dicts()[2:]
    assert len(expected) == task.block_count
    assert [{key: row[key] for key in expected[0]} for row in found] == [
        row | {"block": row["block"] + 2} for row in expected
    ]


def test_a_copy_of_a_task_has_the_phases_of_its_own_settings():
    task = parse_settings({"preset": "exp1", "blocks": 4}).base.task
    assert (task.block_count, task.model_copy(update={"blocks": 2}).block_count) == (4, 2)


class Timed(Task):
    name = "timed"

    def phases(self):
        return [Calls(self, 2, ("x", "y"))]


@pytest.fixture
def timed_task(monkeypatch):
    load_plugins()
    monkeypatch.setitem(TASKS._items, Timed.name, Timed)


def test_a_new_task_has_the_same_mean_time_from_the_database_and_from_its_export(database, timed_task, tmp_path):
    study = create_study(database, "test", "s", {"task": "timed"})
    simulate(database, "s", 3, "random", {}, seed=1)
    sql(database, "UPDATE responses SET rt_ms = CASE step WHEN 'b1.call' THEN 1000 WHEN 'b2.call' THEN 2000 END")
    with database.read() as connection:
        write_folder(connection, study, "simulated", tmp_path / "export")
        stored = from_database(connection, study, "simulated")
    for dataset in (stored, from_folder(tmp_path / "export")):
        assert analyse(dataset, Choices())["means"]["rt_ms"][0] == 1500


def test_a_percentage_has_a_plain_answer_that_it_accepts():
    step = Percent("sure")
    assert step.check(step.plain_answer()) == 50


def test_a_study_without_a_title_gets_its_tasks():
    given = [{"task": "two_choice"}, {"task": "break"}, {"task": "two_choice", "title": "Ours"}]
    titles = [parse_settings(values).options.title for values in given]
    assert titles == ["The alien mind readers", "A research study", "Ours"]
