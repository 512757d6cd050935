"""The screens on which the rating tasks' texts are shown, and their labels on the Texts page."""

from collections.abc import Iterator

from alienminds.engine.scale import SCALE_LABELS
from alienminds.engine.text_groups import TextGroup

from .text import CONTINGENCY_TEXT

_EVIDENCE, _RATING = "Evidence", "Rating"
_CAUSE = {"cause_present": "With the cause", "cause_absent": "Without the cause"}


def rating_group(question: str, ends: str) -> TextGroup:
    asking = {
        f"question_{question}": "Heading with the question",
        f"low_{ends}": "The low end of the scale",
        f"high_{ends}": "The high end of the scale",
    }
    return TextGroup(_RATING, asking | SCALE_LABELS | {"rating_submit": "Button to submit"})


def contingency_groups(presentation: str, framing: str, question: str) -> Iterator[TextGroup]:
    cases = {"case_title": "Heading", "case_count": "Case counter"}
    yield TextGroup(_EVIDENCE, cases, presentation != "summary")
    yield TextGroup(_EVIDENCE, _CAUSE | {"effect_present": "With the effect", "effect_absent": "Without the effect"})
    yield TextGroup(_EVIDENCE, {"group_count": "The count of a group"}, presentation == "summary")
    yield rating_group(f"{framing}_{question}", question)
    others = (name for name in CONTINGENCY_TEXT if name.startswith(("question_", "low_", "high_")))
    yield TextGroup(_RATING, dict.fromkeys(others, ""), is_shown=False)


def rates_groups() -> Iterator[TextGroup]:
    yield TextGroup(_EVIDENCE, _CAUSE | {"particle_count": "The count", "exposure": "The time that was counted"})
    yield rating_group("rate", "rate")
