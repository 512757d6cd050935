"""The settings that every study has, whatever its task and its recruiters."""

import secrets
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from ..engine.briefing import OTHERS, Pages, Quizzes
from ..engine.questions import STANDARD_QUESTIONS, Questions
from ..engine.task import STUDY_TITLE
from ..typed_numbers import Amount, TypedNumbers
from .flags import FLAGS
from .images.references import Images
from .text import DEBRIEF, SAMPLE_CONSENT

SLUG = r"^[a-z0-9][a-z0-9_-]{0,39}$"
_BRIEFING_KEYS = ("instruction_pages", "pretest_questions")
CONDITION_KEYS = ("quota", "pretest_tries", "debrief", "text", "part_order", "paid_blocks", *_BRIEFING_KEYS)
"""What a condition may override, besides the task's settings."""
PART_KEYS = ("text", *_BRIEFING_KEYS)
"""What a part may override, besides its task's settings."""
EXCLUSION_KEYS = (
    "exclude_flags",
    "exclude_pretest_mistakes",
    "exclude_attention_misses",
    "exclude_under_minutes",
    "exclude_over_minutes",
)
"""The rules by which the report leaves people out. They are fixed once the study opens, and never decide pay."""


def new_code() -> str:
    """Eight characters that are hard to misread. The first is a letter, so it never looks like a number."""
    letters = "CDHKMPRTWXY"
    return secrets.choice(letters) + "".join(secrets.choice(letters + "234679") for _ in range(7))


Markdown = Annotated[str, Field(min_length=1, max_length=50_000)]
Money = Annotated[Amount, Field(ge=0, le=1000, decimal_places=4)]


def declared(default: Any, title: str, description: str, extra: dict[str, Any], **limits: Any) -> Any:
    """The field of a setting. If `default` is a function, it is called once for each study."""
    start = {"default_factory": default} if callable(default) else {"default": default}
    return Field(title=title, description=description, json_schema_extra=extra, **start, **limits)


def _setting(default: Any, group: str, title: str, description: str, **limits: Any) -> Any:
    return declared(default, title, description, {"group": group}, **limits)


class Options(TypedNumbers):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True, validate_default=True)

    title: str = _setting(STUDY_TITLE, "wording", "Title", "Shown to participants.", min_length=1, max_length=200)
    language: str = _setting(
        "en",
        "wording",
        "Language",
        "The language of the texts, such as en or pt-BR, for screen readers.",
        pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}$",
    )
    theme: Literal["stars", "plain"] = _setting(
        "stars", "wording", "Theme", "The look of every page of a visit: a dark starfield, or plain and light."
    )
    consent: Markdown = _setting(
        SAMPLE_CONSENT, "wording", "Consent form", "Markdown. A study cannot open until you replace the sample."
    )
    debrief: Markdown = _setting(DEBRIEF, "wording", "Debrief", "Markdown, shown with the completion code.")
    text: dict[str, Markdown] = _setting(dict, "text", "Texts", "Replacements for any other words, by key.")
    instruction_pages: Pages = _setting(
        (OTHERS,), "briefing", "Instruction pages", "The task's own pages by name, and any others, in order."
    )
    pretest_questions: Quizzes = _setting(
        (OTHERS,), "briefing", "Pretest questions", "The task's own questions by name, and any others, in order."
    )
    images: Images = _setting(dict, "images", "Images", "The study's own pictures, by name.")
    questions: Questions = _setting(
        STANDARD_QUESTIONS, "questions", "Closing questions", "Asked after the last block.", max_length=40
    )

    part_order: Literal["listed", "shuffled", "balanced"] = _setting(
        "listed",
        "parts",
        "Order of the parts",
        "As listed, shuffled anew for each person, or balanced so that each part comes equally often in each place.",
    )

    quota: int | None = _setting(
        None,
        "admission",
        "Quota",
        "Places in each condition. Leave it empty for no limit, or give 0 to admit nobody new.",
        ge=0,
        le=1_000_000,
    )
    timeout_minutes: int = _setting(
        30,
        "admission",
        "Time-out (minutes)",
        "Someone silent this long counts as a dropout, and their place is freed. They may still come back.",
        ge=1,
        le=100_000,
    )
    pretest_tries: int = _setting(
        8, "admission", "Pretest tries", "The visit ends at this many wrong answers in the pretest.", ge=1, le=100
    )
    exclude_studies: tuple[Annotated[str, Field(pattern=SLUG)], ...] = _setting(
        (),
        "admission",
        "Refuse people from",
        "Earlier studies on this server, by name. It goes by ID where a service gives a person the same one in "
        "every study, and on the open link by browser. Other IDs, and lab labels, do not carry over.",
        max_length=200,
        fail_fast=True,
    )

    exclude_flags: tuple[str, ...] = _setting(
        (),
        "exclusions",
        "Leave out people with these flags",
        "Any one of them is enough.",
        max_length=len(FLAGS),
    )
    exclude_pretest_mistakes: int | None = _setting(
        None,
        "exclusions",
        "Leave out from this many pretest mistakes",
        "Wrong answers in the pretest, from which someone is left out. Leave it empty for no rule.",
        ge=1,
        le=100,
    )
    exclude_attention_misses: int | None = _setting(
        None,
        "exclusions",
        "Leave out from this many missed attention checks",
        "A question with a right answer is an attention check. Leave it empty for no rule.",
        ge=1,
        le=100,
    )
    exclude_under_minutes: float | None = _setting(
        None,
        "exclusions",
        "Leave out visits shorter than (minutes)",
        "From consent to the last response. Leave it empty for no rule.",
        ge=0,
        le=100_000,
    )
    exclude_over_minutes: float | None = _setting(
        None,
        "exclusions",
        "Leave out visits longer than (minutes)",
        "From consent to the last response. Leave it empty for no rule.",
        ge=0,
        le=100_000,
    )

    bonus_per_point: Money = _setting(
        Decimal(0),
        "bonus",
        "Bonus per point",
        "A point is a right answer, unless the task's own settings for points say otherwise.",
    )
    paid_blocks: Literal["all", "one"] = _setting(
        "all", "bonus", "Blocks that earn points", "All of them, or one drawn at random. Practice never does."
    )
    bonus_cap: Money = _setting(Decimal(0), "bonus", "Bonus cap", "The most that one person can earn.")

    @property
    def has_own_consent(self) -> bool:
        warning, _, body = SAMPLE_CONSENT.partition("\n\n")
        added = set(self.consent.split()) - set(SAMPLE_CONSENT.split())
        return warning.strip("*") not in self.consent and not (body in self.consent and len(added) < 5)

    @field_validator("exclude_studies", "exclude_flags", *_BRIEFING_KEYS, mode="before")
    @classmethod
    def _listed(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("quota", *EXCLUSION_KEYS[1:], mode="before")
    @classmethod
    def _empty_is_none(cls, value: object) -> object:
        return None if value == "" else value

    @field_validator("exclude_flags")
    @classmethod
    def _known_flags(cls, flags: tuple[str, ...]) -> tuple[str, ...]:
        given = {flag.lower() for flag in flags}
        if unknown := given - FLAGS.keys():
            raise ValueError(f"there is no flag {min(unknown)[:40]}. Choose from {', '.join(FLAGS)}")
        return tuple(flag for flag in FLAGS if flag in given)

    @field_validator("exclude_over_minutes")
    @classmethod
    def _leaves_room(cls, longest: float | None, info: ValidationInfo) -> float | None:
        if longest is not None and longest <= (info.data.get("exclude_under_minutes") or 0):
            raise ValueError("must be above 0 and above the shortest visit that counts, or nobody would be left")
        return longest

    @field_validator("bonus_cap")
    @classmethod
    def _capped(cls, cap: Decimal, info: ValidationInfo) -> Decimal:
        if info.data.get("bonus_per_point") and not cap:
            raise ValueError("a bonus needs a cap above 0")
        return cap
