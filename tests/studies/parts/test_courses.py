"""The order of a visit, and what people are told on the way."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from alienminds.engine.orders import balanced_orders
from alienminds.errors import Refusal
from alienminds.notes import gathering_notes
from tests.studies.parts.designs import condition_of, views_of


@pytest.mark.parametrize("count", range(1, 9))
def test_balanced_orders_even_out_places_and_neighbours(count):
    orders = balanced_orders(count)
    assert all(sorted(order) == list(range(count)) for order in orders)
    places = Counter(place for order in orders for place in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert len(places) == count**2 and len(set(places.values())) == 1
    assert len(neighbours) == count * (count - 1) and len(set(neighbours.values())) <= 1


@pytest.mark.parametrize("part_order", ["shuffled", "balanced"])
def test_parts_keep_their_place_or_their_neighbour_while_others_move(part_order):
    places = {"intro": "with_next", "after": "with_previous", "pause": "fixed"}
    parts = [{"name": name, "place": places.get(name)} for name in ("intro", "a", "pause", "b", "after")]
    condition = condition_of(part_order=part_order, parts=[{"name": "warm", "practice": True}, *parts])
    drawn = (condition.draw_stimuli(np.random.default_rng(seed)) for seed in range(12))
    orders = {condition.start(stimuli).notes["part_order"] for stimuli in drawn}
    assert orders == {"warm intro a pause b after", "warm b after pause intro a"}


@pytest.mark.parametrize("tables", [False, True])
def test_problems_are_dealt_evenly_in_the_order_asked_for(tables):
    lines = ["A>B", "B>C", "A>C"]

    def truths(problem_order, seed):
        problems = [{"network": line} for line in lines] if tables else lines
        condition = condition_of(parts=[{"problems": problems, "blocks": 5, "problem_order": problem_order}])
        return tuple(view["truth"] for view in views_of(condition, seed) if view["kind"] == "feedback")

    assert truths("listed", 0) == (*lines, *lines[:2])
    shuffled = {truths("shuffled", seed) for seed in range(4)}
    assert len(shuffled) > 1 and all(sorted(Counter(order).values()) == [1, 2, 2] for order in shuffled)


def briefing(condition, seed=0):
    told = {}
    for view in views_of(condition, seed):
        if view["kind"] in ("guide", "check"):
            key, name = view["step"].split("/")
            told.setdefault(key, []).append(name)
    return told


def test_a_setting_is_told_whenever_it_changes_and_nothing_else_is_repeated():
    problems = [{"network": "A>B", "strength": strength} for strength in (0.9, 0.9, 0.6, 0.9, 1)]
    condition = condition_of(problems=problems, blocks=5, problem_order="listed")
    told = briefing(condition)
    assert told.pop("problem.1") == [step.name for step in condition_of().script.steps if step.name[0] in "gc"]
    # Links that always work change the right answer to one question.
    slips = "guide.slips"
    assert told == {"problem.3": [slips], "problem.4": [slips], "problem.5": [slips, "check.copying"]}
    for segment, percent in zip(condition.segments, (90, 90, 60, 90, 100), strict=True):
        assert f"{percent}% of the time" in segment.setup.text["guide_slips"]
        assert "**5 devices**" in segment.setup.text["guide_plan"]
    page, question = (view for view in views_of(condition) if view["step"].startswith(("problem.5/g", "problem.5/c")))
    assert page["pages"] == [page["page"]] and (question["number"], question["total"]) == (1, 1)


def test_problems_of_several_sizes_share_their_instructions():
    problems = [{"network": "A>B", "nodes": nodes} for nodes in (3, 4, 3, 4)]
    condition = condition_of(problems=problems, blocks=4, problem_order="listed")
    assert list(briefing(condition)) == ["problem.1"]
    assert "up to 4 lights" in condition.segments[0].setup.text["guide_meet"]


def test_each_task_is_explained_when_it_is_first_met():
    parts = [{"name": "a"}, {"name": "b"}, {"name": "rate", "preset": "rates"}]
    condition = condition_of(parts=parts, part_order="shuffled")
    firsts = {tuple(sorted(briefing(condition, seed))) for seed in range(6)}
    assert firsts == {("a", "rate"), ("b", "rate")}


def test_blocks_are_counted_within_their_part_and_progress_never_goes_back():
    parts = [{"practice": True}, {"problems": ["A>B", {"network": "B>C"}]}]
    condition = condition_of(parts=parts, paid_blocks="one")
    views = views_of(condition)
    assert [(v["block"], "familiar" in v) for v in views if v["kind"] == "block"] == [(1, False), (1, True), (2, True)]
    assert [v["step"] for v in views if v.get("ends_practice")] == [
        [v["step"] for v in views if v["kind"] == "block"][1]
    ]
    progress = [view["progress"] for view in views]
    assert progress == sorted(set(progress)) and progress[0] == 0 and progress[-1] < 1
    practice, paid = (part.setup.text for part in condition.parts)
    assert (practice["block_count"], paid["block_count"]) == ("Device {block} of 1", "Device {block} of 2")
    assert [part.setup.pay_note for part in condition.parts] == ["block_practice", "block_drawn"]
    assert condition_of().pay_note is None


def test_bots_guess_only_where_their_learner_cannot_play():
    condition = condition_of(answers="after_each", parts=[{"zapped_trials": 2}, {"name": "rate", "preset": "rates"}])
    with gathering_notes() as notes:
        views_of(condition, learner="win_stay")
    assert len(notes) == 1 and notes[0].startswith("The bots guess in the part rate.")
    with pytest.raises(Refusal, match="no learner 'nobody'"):
        condition.learner("nobody", {})
