"""What participants read in every task. A study replaces any of it under `text`."""

import re
from collections.abc import Mapping

PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")

SAMPLE_CONSENT = """**This is sample text. Replace it with the consent form that your ethics board approved.**

You are invited to take part in a study of how people learn from what they see. You will play a short game
and answer a few optional questions.

We record your answers, their timing, your screen size and when this window loses focus. We do not record
your IP address. Taking part is voluntary. You can stop at any time, and have your data erased."""

DEBRIEF = """This study is about how people work out hidden connections from the patterns that they see, and how
they test their ideas. We compare your answers with those of a computer model that saw the same evidence.

The task is meant to be hard, and even the model is often unsure."""

ENTRY_TEXT = {
    "consent_agree": "I agree, let’s start",
    "consent_decline": "I do not agree",
    "consent_changed": "The study has just been updated. Please reload this page and read it again.",
    "ask_id": "Your {service} ID",
    "ask_id_note": "Your link arrived without your ID. Please type it, so that you can be credited.",
    "bad_id": "That does not look like a {service} ID. Please check it.",
    "old_browser": "This browser is too old for the study. Please open the link in an up-to-date one.",
    "needs_script": "This study needs JavaScript. Please turn it on and reload the page.",
    "not_open": "This study is not taking new participants at the moment.",
    "full": "This study has all the participants it needs. Thank you for your interest.",
    "not_yet": "There is no place just now, but there may be soon. Please try this link again in a few minutes.",
    "took_part": "You took part in a related study, so you cannot take this one. Thank you for your interest.",
    "under_way": "This ID has already started the study. Go back to the browser where you began, or ask the "
    "researcher for a link to carry on.",
    "already_finished": "This ID has already taken part in the study. If you have not been paid or credited, please "
    "contact the researcher.",
    "no_submission": "{service} has no open submission with this ID for this study. Please open the study again from "
    "{service}, or contact the researcher.",
    "declined": "You have chosen not to take part, and this page has recorded nothing about you.",
    "rehearsal": "This link carries a test ID, so this visit is a rehearsal: it is not counted or paid. If you were "
    "recruited for this study, open it again from {service}.",
    "way_closed": "This study cannot be joined through this link. Please use the link that you were given where you "
    "signed up, or ask the researcher.",
    "bad_link": "This link is incomplete or out of date. Please copy all of it, or ask the researcher for a new one.",
    "stalled": "The study is not ready to go on. If this message stays, check your connection and try again.",
    "retry": "Try again",
    "preview": "Preview",
    "progress": "Progress",
    "finished_drawn": "Of the {total} rounds that could count for your points, number {number} was drawn.",
    "lab_title": "Ready for the next participant",
    "lab_id": "Participant label (optional)",
    "lab_bad_id": "A label has up to 64 letters, digits, dots, - or _, and starts with a letter or digit.",
    "lab_continue": "Carry on with the unfinished session",
}
"""The texts of the pages that the server writes. A run's scripts do not need them."""

SURVEY_TEXT = {
    "survey_title": "A few last questions",
    "survey_note": "You may leave any of these blank.",
    "survey_note_some": "Those marked * need an answer.",
    "survey_note_all": "Please answer each one.",
    "survey_needed": "Please answer this one.",
    "survey_several": "Choose all that apply.",
    "survey_slide": "Press the line, or use the arrow keys.",
    "survey_unset": "No answer yet",
    "survey_skip": "No answer",
    "survey_submit": "Finish",
    "number_unreadable": "Please write a number in digits, such as 25 or 7.5.",
    "number_ambiguous": "This could be {fraction} or {whole}. Please write the one that you mean.",
    "number_range": "Please give a number from {minimum} to {maximum}.",
}
ENDING_TEXT = {
    "finished_title": "Thank you!",
    "finished_note": "All your answers are saved.",
    "code": "Your completion code",
    "copy": "Copy",
    "copied": "Copied",
    "return_to": "Return to {service}",
    "leave_with_code": "Please go back to {service} with the button below, or enter this code there.",
    "leave_with_link": "Please go back to {service} with the button below.",
    "leave_code": "Your code",
    "leave_link": "You can close this page.",
    "leave_lab": "Please tell the experimenter.",
    "screened_out_title": "The study ends here",
    "screened_out_note": "The practice questions were missed too many times to go on. Thank you for trying.",
    "closed_title": "This study has closed",
    "closed_note": "The answers that you gave are saved. To be paid or credited, send the researcher this code.",
    "withdrawn_title": "You have withdrawn",
    "withdrawn_note": "Your data has been erased.",
    "lab_next": "Next participant",
}
"""These two are sent with their screens, so that the first trial does not wait for them."""

PARTS_TEXT = {
    "page_count_changed": "This differs from before · Page {page} of {total}",
    "block_practice": "This round is practice, and does not count.",
    "block_after_practice": "The practice is over. The real rounds start now.",
    "block_drawn": "Only one round of the study counts for your points. It is drawn at random, and could be this one.",
}

_RUN_TEXT = {
    "instructions": "Instructions",
    "page_count": "Page {page} of {total}",
    "next": "Next",
    "back": "Back",
    "close": "Close",
    "start": "Start",
    "check_count": "Practice question {number} of {total}",
    "check_right": "That was right. Here is the next one.",
    "check_wrong": "Not quite.",
    "check_tries": "Tries left: {tries_left}",
    "check_last_try": "This is your last try. One more wrong answer ends the study.",
    "check_reread": "Read the instructions again",
    "last_trial": "The last trial",  # Any task may show it, and the study files of any task may replace it.
    "loading": "Loading the pictures…",
    "saving": "Saving…",
    "no_connection": "The server cannot be reached just now. Please check your connection.",
    "reconnecting": "Reconnecting… Your answers are kept, and will be sent as soon as possible.",
    "not_saved": "The server cannot save just now. Your answers are kept here, and we are trying again.",
    "caught_up": "This study was open in another window, so we have moved you to where you got to.",
    "rejected": "That answer could not be accepted. Please give it again.",
    "gone": "This link no longer works. Please contact the researcher.",
    "withdraw": "Withdraw",
    "withdraw_title": "Withdraw and erase your data?",
    "withdraw_note": "Your answers, your ID and your code will be erased for good, and you will not be able to take "
    "part again. If you are owed a payment or credit, contact the researcher first.",
    "withdraw_confirm": "Erase my data",
    "withdraw_cancel": "Keep my data",
}

TEXT = ENTRY_TEXT | _RUN_TEXT | PARTS_TEXT | SURVEY_TEXT | ENDING_TEXT


def fill(text: str, values: Mapping[str, object]) -> str:
    """Fill the placeholders that have a value, and leave the rest."""
    return PLACEHOLDER.sub(lambda match: str(values.get(match[1], match[0])), text)
