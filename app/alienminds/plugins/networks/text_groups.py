"""The screens on which the network task's texts are shown, and their labels on the Texts page."""

from collections.abc import Iterator

from alienminds.engine.scale import SCALE_LABELS
from alienminds.engine.text_groups import TextGroup

from .settings import ZapperSettings

_TRIALS, _TEST, _ANSWER, _FEEDBACK = "Trials", "Choice of test", "Answer", "Feedback"

PICTURES = TextGroup(
    "Descriptions for screen readers",
    {"alien": "A node", "thinks": "What a node shows", "reads": "A link"},
)


def zapper_groups(task: ZapperSettings) -> Iterator[TextGroup]:
    yield from _trials(task)
    yield from _tests(task)
    yield from _answers(task)
    confidence = {
        "confidence_title": "Heading",
        "feedback_yours": "Above their answer",
        "low_confidence": "The low end of the scale",
        "high_confidence": "The high end of the scale",
    }
    yield TextGroup("Confidence", confidence | SCALE_LABELS | {"submit": "Button to submit"}, task.confidence)
    feedback = {
        "feedback_right": "Heading after a right answer",
        "feedback_wrong": "Heading after a wrong answer",
        "feedback_yours": "Above their answer",
        "feedback_truth": "Above the true network",
        "next": "Button to go on",
    }
    yield TextGroup(_FEEDBACK, feedback, task.feedback)
    yield TextGroup(_FEEDBACK, {"feedback_points": "The block's points"}, task.feedback and task.has_own_points)
    among = {"feedback_among": "Heading when one of several ticks is right"}
    yield TextGroup(_FEEDBACK, among, task.feedback and task.answer == "grid")
    yield PICTURES


def _trials(task: ZapperSettings) -> Iterator[TextGroup]:
    yield TextGroup(_TRIALS, {"trial_count": "Trial counter"})
    yield TextGroup(_TRIALS, {"watch_title": "Heading of a trial with no test"})
    yield TextGroup(_TRIALS, {"zapped_title": "Heading of a test trial"}, task.tested > 0)
    yield TextGroup(_TRIALS, {"yoked_note": "Under a test that someone else chose"}, task.shows_others_tests)
    states = {"light_on": "A light that is on", "light_off": "A light that is off"}
    yield TextGroup(_TRIALS, states | {"fixed_on": "A light that is fixed on"}, not task.story)
    yield TextGroup(_TRIALS, {"story_fixed": "The state of a variable that is set"}, bool(task.tested and task.story))
    yield TextGroup(_TRIALS, {"fixed_off": "A light that is fixed off"}, task.kind_of_tests == "any" and not task.story)
    yield TextGroup(_TRIALS, {"light_hidden": "A node that is hidden"}, task.visible_nodes < task.nodes)
    yield TextGroup(_TRIALS, {"next_trial": "Button for the next trial"})
    yield TextGroup(_TRIALS, {"history": "Above the list of trials", "history_trial": "Its first column"}, task.history)
    yield TextGroup(_TRIALS, {"last_trial": "Above the trial that stays in view"}, not task.history)
    yield TextGroup(_TRIALS, {"history_zapped": "A tested node in the list, for screen readers"}, task.tested > 0)
    yield TextGroup(_TRIALS, {"candidates": "Above the candidates"}, task.candidates_shown in ("list", "problem"))
    yield TextGroup(_TRIALS, {"sheet": "Button to look up the candidates"}, bool(task.listed_networks))


def _tests(task: ZapperSettings) -> Iterator[TextGroup]:
    yield TextGroup(_TEST, {"zap_title": "Heading"}, task.chooses)
    yield TextGroup(_TEST, {"zap_button": "Button for a node"}, task.chooses and task.tests == "one")
    free = {
        "light_free": "A node that is left free",
        "test_run": "Button to run the test",
        "test_run_free": "Button to run it with nothing fixed",
    }
    sets_up = task.chooses and task.tests == "any"
    yield TextGroup(_TEST, {"test_hint": "How to set up a test"}, sets_up and not task.story)
    yield TextGroup(_TEST, {"story_hint": "How to set up a test"}, sets_up and bool(task.story))
    yield TextGroup(_TEST, free, sets_up)
    yield TextGroup(_TEST, {"stop": "Button to stop testing"}, task.may_stop)
    yield TextGroup(_TEST, {"stop_worth": "What a right answer would earn"}, task.payoff.test_cost > 0)


def _answers(task: ZapperSettings) -> Iterator[TextGroup]:
    moments = {"first": "before the tests", "step": "after each trial", "final": "at the end of a block"}
    for which, moment in moments.items():
        yield TextGroup(_ANSWER, {f"{which}_title": f"Heading {moment}"}, which in task.asked.values())
    drawing = {
        "draw_start": "How to draw",
        "draw_from": "After pressing the first node",
        "draw_remove": "Button to remove an arrow, for screen readers",
        "draw_removed": "After removing an arrow",
        "draw_loop": "After an arrow that makes a loop",
        "draw_refused": "After an arrow that no candidate has",
        "draw_unfinished": "After submitting a drawing that is no candidate",
        "draw_empty": "After submitting with nothing drawn",
        "draw_empty_or_none": "The same, where no arrows is an answer",
        "draw_none": "After answering that there are no arrows",
    }
    yield TextGroup(_ANSWER, drawing, task.answer == "draw")
    kept = {"draw_kept": "When the previous drawing is still there"}
    yield TextGroup(_ANSWER, kept, task.answer == "draw" and task.answers == "after_each")
    ticking = {"grid_hint": "How to tick", "grid_count": "Tick counter", "grid_empty": "After submitting with no tick"}
    yield TextGroup(_ANSWER, ticking, task.answer == "grid")
    yield TextGroup(_ANSWER, {"pick_hint": "How to pick"}, task.answer == "pick")
    yield TextGroup(_ANSWER, {"no_links": "The network with no arrows"})
    yield TextGroup(_ANSWER, {"submit": "Button to submit"}, task.answer != "pick")
