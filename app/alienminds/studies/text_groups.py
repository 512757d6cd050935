"""The screens that every task shares, with a label for each of their texts."""

from collections.abc import Iterator, Sequence

from ..engine.questions import Question
from ..engine.text_groups import TextGroup
from .recruiting import Recruiting
from .settings import Settings
from .setup import Setup

CONSENT, INSTRUCTIONS, PRETEST, BLOCK = "Consent", "Instructions", "Pretest", "Start of a block"
STORY, QUESTIONS, END = "Words in the settings", "Questions", "The end"
EARLY_END, WITHDRAWING, TURNED_AWAY = "Ending early", "Withdrawing", "Not admitted"
MESSAGES, LAB, OTHER = "Messages on any screen", "In the lab", "Other texts"
SELDOM_SEEN = (EARLY_END, WITHDRAWING, TURNED_AWAY, MESSAGES, LAB)


def entry_groups(recruiting: Recruiting) -> Iterator[TextGroup]:
    yield TextGroup(CONSENT, {"consent_agree": "Button to agree", "consent_decline": "Button to decline"})
    asking = {
        "ask_id": "Box for a missing ID",
        "ask_id_note": "Why the ID is asked for",
        "bad_id": "After an ID that cannot be right",
    }
    yield TextGroup(CONSENT, asking, any(map(recruiting.admits, recruiting.services)))


def opening_groups(setup: Setup, has_pretest: bool) -> Iterator[TextGroup]:
    """Before a task's own screens."""
    turning = {
        "page_count": "Page counter",
        "next": "Button to go on",
        "back": "Button to go back",
        "instructions": "Button to read them again",
        "close": "Button to close them again",
    }
    yield TextGroup(INSTRUCTIONS, turning, bool(setup.pages))
    in_parts = bool(setup.part_blocks and setup.pages)
    yield TextGroup(INSTRUCTIONS, {"page_count_changed": "Page counter where only changes are shown"}, in_parts)
    pretest = {
        "check_count": "Question counter",
        "check_right": "After a right answer",
        "check_wrong": "After a wrong answer",
        "check_tries": "Tries that are left",
        "check_last_try": "On the last try",
        "check_reread": "Button to reread the instructions",
    }
    yield TextGroup(PRETEST, pretest, has_pretest)
    starting = {
        "block_count": "Block counter",
        "block_title": "Heading",
        "block_first_note": "Before the first block",
        "block_note": "Before each later block",
        "start": "Button to start",
    }
    yield TextGroup(BLOCK, starting, setup.task.block_count > 0)
    for name, label in {"block_practice": "Note in practice", "block_drawn": "Note that one block is paid"}.items():
        yield TextGroup(BLOCK, {name: label}, name == setup.pay_note)
    yield TextGroup(BLOCK, {"block_after_practice": "Note that practice is over"}, setup.may_follow_practice)
    # A task that shows it says so in a group of its own.
    yield TextGroup(BLOCK, {"last_trial": ""}, is_shown=False)


def _question_groups(questions: Sequence[Question]) -> Iterator[TextGroup]:
    kinds = {question.kind for question in questions}
    framing = {
        "survey_title": "Heading of the closing questions",
        "survey_note": "Note where every question is optional",
        "survey_skip": "The choice of no answer",
        "survey_submit": "Button to send the last answers",
        "next": "Button to go on",
    }
    yield TextGroup(QUESTIONS, framing, bool(questions))
    requiring = {
        "survey_note_some": "Note where some questions are required",
        "survey_note_all": "Note where all questions are required",
        "survey_needed": "After leaving a required question blank",
    }
    yield TextGroup(QUESTIONS, requiring, any(question.required for question in questions))
    yield TextGroup(QUESTIONS, {"survey_several": "Hint for several choices"}, "several" in kinds)
    sliding = {"survey_slide": "How to use a slider", "survey_unset": "A slider with no answer, for screen readers"}
    yield TextGroup(QUESTIONS, sliding, "slider" in kinds)
    numbers = {
        "number_unreadable": "After a number that cannot be read",
        "number_ambiguous": "After a number that can be read in two ways",
        "number_range": "After a number that is out of range",
    }
    yield TextGroup(QUESTIONS, numbers, "number" in kinds)


def closing_groups(settings: Settings, questions: Sequence[Question], has_pretest: bool) -> Iterator[TextGroup]:
    """After the last part, and then those that only some people see."""
    recruiting, conditions = settings.recruiting, settings.conditions.values()
    yield from _question_groups(questions)
    ending = {
        "finished_title": "Heading",
        "finished_note": "Note that all is saved",
        "code": "Above the completion code",
        "copy": "Button to copy the code",
        "copied": "Once the code is copied",
        "return_to": "Button back to the recruiter",
    }
    yield TextGroup(END, ending)
    drawn = any(condition.options.paid_blocks == "one" for condition in conditions)
    yield TextGroup(END, {"finished_drawn": "Which block was drawn to count"}, drawn)
    failing = {"screened_out_title": "Heading after a failed pretest", "screened_out_note": "After a failed pretest"}
    yield TextGroup(EARLY_END, failing, has_pretest)
    leaving = {
        "declined": "After declining consent",
        "closed_title": "Heading when the study closes during a visit",
        "closed_note": "When the study closes during a visit",
        "leave_with_code": "The way back, with a code",
        "leave_with_link": "The way back, with no code",
        "leave_code": "Above the code",
        "leave_link": "For people from the open link",
    }
    yield TextGroup(EARLY_END, leaving)
    for name, service in recruiting.services.items():
        yield TextGroup(EARLY_END, {f"leave_{name}": f"For people from {service.label}"}, recruiting.admits(name))
        own = {key: f"For people from {service.label}" for key in service.text if key != f"leave_{name}"}
        yield TextGroup(END, own, recruiting.admits(name))
    yield from _SELDOM_SEEN


_SELDOM_SEEN = (
    TextGroup(
        WITHDRAWING,
        {
            "withdraw": "Button to withdraw",
            "withdraw_title": "Heading of the question",
            "withdraw_note": "What withdrawing does",
            "withdraw_confirm": "Button to confirm",
            "withdraw_cancel": "Button to cancel",
            "withdrawn_title": "Heading afterwards",
            "withdrawn_note": "Note afterwards",
        },
    ),
    TextGroup(
        TURNED_AWAY,
        {
            "not_open": "The study is not open",
            "full": "The study is full",
            "not_yet": "A place may come free",
            "took_part": "They took a related study",
            "under_way": "Their ID has started elsewhere",
            "already_finished": "Their ID has finished",
            "no_submission": "The recruiter does not know their ID",
            "old_browser": "Their browser is too old",
            "way_closed": "Their way in is switched off",
            "bad_link": "Their link is damaged",
            "consent_changed": "The consent form has just changed",
            "gone": "Their visit no longer exists",
        },
    ),
    TextGroup(
        MESSAGES,
        {
            "loading": "While pictures load",
            "saving": "While saving is slow",
            "no_connection": "With no connection",
            "reconnecting": "While reconnecting",
            "not_saved": "While the server cannot save",
            "caught_up": "After using a second window",
            "rejected": "After an answer that is refused",
            "needs_script": "With JavaScript turned off",
            "stalled": "When a page does not load",
            "retry": "Button to try again",
            "progress": "The progress bar, for screen readers",
            "preview": "The mark on a preview",
            "rehearsal": "For a recruiter's test ID",
        },
    ),
    TextGroup(
        LAB,
        {
            "lab_title": "Heading between participants",
            "lab_id": "Box for a label",
            "lab_bad_id": "After a label that cannot be used",
            "lab_continue": "Button to carry on",
            "lab_next": "Button for the next participant",
            "leave_lab": "After ending early",
        },
    ),
)
