"""Long work gives an estimate before it starts, and then moves in short steps."""

import re
from contextlib import nullcontext

import numpy as np
import pytest
from sqlalchemy import select

from alienminds.collection.studies import create_study
from alienminds.plugins.networks.files.predictions import predict
from alienminds.plugins.networks.files.trials import read_trial_file
from alienminds.plugins.networks.phase import NetworkBlocks
from alienminds.progress import shown_by, with_estimate
from alienminds.reporting.analysis.analysis import gather
from alienminds.reporting.exports.tables import table_batches
from alienminds.simulation import direct
from alienminds.simulation.power.plan import plan
from alienminds.simulation.simulate import simulate
from alienminds.store.schema import participants
from alienminds.studies.settings import parse_settings


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(9, ""), (44, "40 seconds"), (200, "3 minutes"), (3000, "50 minutes"), (11_000, "3 hours")],
)
def test_an_estimate_is_round_and_only_for_long_work(seconds, words):
    assert with_estimate("Working", seconds) == (f"Working (roughly {words} in all)" if words else "Working")


def test_only_large_designs_expect_to_take_long():
    def seconds(**settings):
        return parse_settings(settings).base.task.modelling_seconds()

    assert 1000 * seconds(preset="exp2") < 10 < seconds(preset="devices", nodes=5, blocks=16, zapped_trials=100) < 100


def noting(seen):
    def display(label, total):
        seen.append((label, total))
        return nullcontext(seen.append)

    return shown_by(display)


def test_a_slow_export_has_an_estimate_and_small_batches_only_if_it_needs_the_models(sqlite, monkeypatch):
    study = create_study(sqlite, "test", "s", {"preset": "exp2", "blocks": 1})
    simulate(sqlite, "s", 3, "random", {})
    monkeypatch.setattr(NetworkBlocks, "modelling_seconds", lambda self: 60)
    with sqlite.read() as connection, noting(seen := []):
        for table in ("zaps", "trials"):
            list(table_batches(connection, study, "simulated", [table]))
    assert seen == [("Exporting participants (roughly 3 minutes in all)", 3), 1, 1, 1, ("Exporting participants", 3), 3]


def test_each_person_is_counted_once_and_as_soon_as_they_are_done():
    parts = [(np.array([0]), {}), (np.array([0, 1]), {"x": np.ones(2)}), (np.array([1, 2]), {"x": np.ones(2)})]
    with noting(seen := []):
        assert gather(3, parts, seconds=300)["x"].tolist() == [1, 2, 1]
    assert seen == [("Modelling participants (roughly 5 minutes in all)", 3), 1, 1, 1]


def first_label(work, *arguments, **options):
    """The work is interrupted as soon as it shows a stage."""

    def interrupt(label, total):
        raise KeyboardInterrupt(label)

    with shown_by(interrupt), pytest.raises(KeyboardInterrupt) as interruption:
        work(*arguments, **options)
    return str(interruption.value)


def test_a_plan_gives_one_estimate_for_all_of_its_conditions():
    one, many = ({"preset": "exp2", "conditions": {f"c{n}": {} for n in range(count)}} for count in (1, 8))
    assert first_label(plan, "s", parse_settings(one), 50, {}) == "Simulating models"
    label = first_label(plan, "s", parse_settings(many), 50, {})
    assert re.fullmatch(r"Condition 1 of 8: Simulating models \(roughly \d0 seconds in all\)", label)


def test_many_bots_have_an_estimate(sqlite):
    create_study(sqlite, "test", "s", {"preset": "exp2"})
    assert first_label(simulate, sqlite, "s", 100, "random", {}) == "Simulating"
    assert first_label(simulate, sqlite, "s", 2000, "random", {}).endswith("seconds in all)")


@pytest.mark.parametrize(("learner", "changes"), [("ideal", {"networks": "all"}), ("mcmc", {})])
def test_slow_predictions_have_an_estimate_and_leave_nothing_if_interrupted(tmp_path, learner, changes):
    rows = [f"p,{block},{trial + 1},,1,0,1,0,0" for block in range(1, 301) for trial in range(100)]
    text = "\n".join(["participant,block,trial,zapped," + ",".join(f"state_{x}" for x in "abcde"), *rows])
    source = read_trial_file("t.csv", text.encode(), None, changes)
    assert first_label(predict, source, tmp_path / "out", changes, learner).endswith(" in all)")
    assert not (tmp_path / "out").exists()


def test_interrupted_bots_leave_only_those_that_finished(database, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    create_study(database, "test", "s", {"preset": "exp2", "blocks": 1})
    simulate(database, "s", 2, "random", {})
    monkeypatch.setattr(direct, "respond", interrupt)
    with pytest.raises(KeyboardInterrupt):
        simulate(database, "s", 3, "random", {})
    with database.read() as connection:
        assert connection.scalars(select(participants.c.status)).all() == ["finished", "finished"]
