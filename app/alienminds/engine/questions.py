"""The questions of a questionnaire, and the answers that each takes."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, ValidationInfo, field_validator

from ..typed_numbers import NUMBER_RULE, TypedNumbers, read_number, write_number
from .run import Json

MAX_TEXT = 10_000
MAX_LONG_ANSWERS = 40
"""Questions on one screen that take free text or several choices. A save must have room for them all."""
NO_LIMIT = 1e9
READ_AS_MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none"}
AGREEMENT = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")

KINDS = {
    "text": "Free text",
    "choice": "One choice",
    "several": "Several choices",
    "likert": "Likert scale",
    "slider": "Slider",
    "number": "Number",
}
KINDS_THAT_USE = {
    "options": ("choice", "several", "likert"),
    "minimum": ("number", "slider"),
    "maximum": ("number", "slider"),
    "low": ("likert", "slider"),
    "high": ("likert", "slider"),
}
_MOST_OPTIONS = {"choice": 300, "several": 50, "likert": 11}
_MOST_SLIDER_STEPS = 1000

Words = Annotated[str, Field(min_length=1, max_length=200)]


def read_by_people(default: Any, title: str, **limits: Any) -> Any:
    return Field(default, title=title, json_schema_extra={"translated": True}, **limits)


def numbers_as_text(given: object, info: ValidationInfo) -> object:
    """Options may be given as numbers, and one right answer needs no list."""
    if info.field_name == "right_answer" and isinstance(given, str | int | float):
        given = [] if given == "" else [given]
    if not isinstance(given, list | tuple):
        return given
    return [write_number(x) if isinstance(x, int | float) and not isinstance(x, bool) else x for x in given]


class Question(TypedNumbers):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, allow_inf_nan=False, validate_default=True
    )

    name: str = Field(pattern=r"^[a-z][a-z0-9_]{0,39}$", title="Column name")
    label: str = read_by_people(..., "Question", min_length=1, max_length=500)
    kind: Literal["choice", "several", "likert", "slider", "number", "text"] = Field(title="Kind")
    options: tuple[Words, ...] = read_by_people((), "Options", max_length=300, fail_fast=True)
    minimum: float = Field(default=-NO_LIMIT, title="Lowest")
    maximum: float = Field(default=NO_LIMIT, title="Highest")
    low: str = read_by_people("", "Words at the low end", max_length=200)
    high: str = read_by_people("", "Words at the high end", max_length=200)
    right_answer: tuple[Words, ...] = read_by_people((), "Right answer", max_length=50, fail_fast=True)
    """It makes the question an attention check. Any one of them will do, but several choices need exactly these."""
    required: bool = Field(default=False, title="Required")
    public: bool = Field(default=False, title="Public")
    """Whether its answers go into the dataset that is safe to post. The private download has every answer."""

    _listed = field_validator("options", "right_answer", mode="before")(numbers_as_text)

    @field_validator("options")
    @classmethod
    def _enough_to_choose_from(cls, options: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if (kind := info.data.get("kind")) not in _MOST_OPTIONS:
            return options
        if kind == "likert" and not options:
            return AGREEMENT
        if len(set(options)) < 2:
            raise ValueError("a choice needs two or more different options")
        if len(options) > _MOST_OPTIONS[kind]:
            raise ValueError(f"this kind of question can have at most {_MOST_OPTIONS[kind]} options")
        if kind != "choice" and len(set(options)) < len(options):  # Stored studies can have a choice with repeats.
            raise ValueError("two options are the same")
        return options

    @field_validator("minimum", "maximum")
    @classmethod
    def _a_range(cls, limit: float, info: ValidationInfo) -> float:
        is_slider, minimum = info.data.get("kind") == "slider", info.data.get("minimum")
        if is_slider and abs(limit) == NO_LIMIT:
            limit = 100.0 if limit > 0 else 0.0
        if minimum is not None and minimum > limit:
            raise ValueError("the minimum is above the maximum")
        if is_slider and not (limit.is_integer() and (minimum is None or 0 < limit - minimum <= _MOST_SLIDER_STEPS)):
            raise ValueError(f"a slider goes between whole numbers that are 1 to {_MOST_SLIDER_STEPS:,} apart")
        return limit

    @field_validator("right_answer")
    @classmethod
    def _can_be_given(cls, right: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if not info.data.keys() >= {"kind", *KINDS_THAT_USE}:
            return right
        if info.data["kind"] in _MOST_OPTIONS:
            return tuple(as_option(answer, info.data["options"], info.data["kind"]) for answer in right)
        for answer in right if info.data["kind"] != "text" else ():
            least, most = _span(answer)
            if not info.data["minimum"] <= least <= most <= info.data["maximum"]:
                raise ValueError(f"{answer} does not lie between the lowest and the highest answer")
            if info.data["kind"] == "slider" and not (least.is_integer() and most.is_integer()):
                raise ValueError("a slider gives only whole numbers")
        return right

    @field_validator("required")
    @classmethod
    def _checks_are_required(cls, required: bool, info: ValidationInfo) -> bool:
        """Nobody should be left out for a blank that the page allowed."""
        return required or bool(info.data.get("right_answer"))

    @property
    def is_numeric(self) -> bool:
        """A Likert scale's answer is the point's number, from 1."""
        return self.kind in ("number", "slider", "likert")

    def shown(self) -> Json:
        checks: dict[str, Json] = {"text": {"longest": MAX_TEXT}, "number": {"rule": NUMBER_RULE}}
        return self.model_dump(exclude={"right_answer", "public"}) | checks.get(self.kind, {})

    def fault(self, value: object) -> str | None:
        """Why this value is not an answer, if it is not."""
        if self.kind == "choice":
            return None if value in self.options else "not one of the options"
        if self.kind == "several":
            fits = isinstance(value, list) and value and value == [x for x in self.options if x in value]
            return None if fits else "must be a list of some of the options, in their order"
        if self.kind == "text":
            fits = isinstance(value, str) and len(value) <= MAX_TEXT
            return None if fits else f"must be text of at most {MAX_TEXT} characters"
        least, most = (1, len(self.options)) if self.kind == "likert" else (self.minimum, self.maximum)
        if isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= most:
            return None if self.kind == "number" or isinstance(value, int) else "must be a whole number"
        return f"must be a number from {least:g} to {most:g}"

    def is_missed(self, answer: Any) -> bool:
        """Whether this is an attention check, and the answer to it is wrong."""
        if not self.right_answer:
            return False
        if self.kind == "several":
            return set(answer) != set(self.right_answer)
        if self.kind == "text":
            return _plainly(answer) not in map(_plainly, self.right_answer)
        if self.kind in ("number", "slider"):
            return not any(least <= answer <= most for least, most in map(_span, self.right_answer))
        return (self.options[answer - 1] if self.kind == "likert" else answer) not in self.right_answer

    def attentive_answer(self) -> Any:
        """An answer that passes, if this is an attention check."""
        first = self.right_answer[0]
        if self.kind in ("number", "slider"):
            return (int if self.kind == "slider" else float)(_span(first)[0])
        if self.kind == "several":
            return [option for option in self.options if option in self.right_answer]
        return self.options.index(first) + 1 if self.kind == "likert" else first

    def in_words(self, answer: Any) -> str:
        if self.kind == "likert":
            return f"{self.options[answer - 1]} ({answer} of {len(self.options)})"
        return "; ".join(answer) if self.kind == "several" else str(answer)


def _plainly(text: str) -> str:
    """Letter case, spacing, quotation marks and a full stop say nothing about attention."""
    return " ".join(text.casefold().split()).strip(" .!\"'“”\N{LEFT SINGLE QUOTATION MARK}’")


def _span(answer: str) -> tuple[float, float]:
    least, _, most = answer.partition(" to ")
    return float(read_number(least)), float(read_number(most or least))


def as_option(answer: str, options: tuple[str, ...], kind: str = "choice") -> str:
    numbered = {str(point): option for point, option in enumerate(options, 1)} if kind == "likert" else {}
    spellings = numbered | {option.casefold(): option for option in options}
    if found := answer if answer in options else spellings.get(answer.casefold()):
        return found
    raise ValueError(f"“{answer}” is not one of the options")


def _one_screen(questions: tuple[Question, ...]) -> tuple[Question, ...]:
    if len({question.name for question in questions}) < len(questions):
        raise ValueError("two questions have the same name")
    if sum(question.kind in ("text", "several") for question in questions) > MAX_LONG_ANSWERS:
        raise ValueError(f"at most {MAX_LONG_ANSWERS} questions can take free text or several choices")
    return questions


Questions = Annotated[tuple[Question, ...], AfterValidator(_one_screen)]

STANDARD_QUESTIONS = (
    Question(name="age", label="How old are you, in years?", kind="number", minimum=1, maximum=120),
    Question(
        name="gender",
        label="What is your gender?",
        kind="choice",
        options=("Woman", "Man", "Non-binary", "Another", "Prefer not to say"),
    ),
    Question(name="comments", label="How did you go about the task? Did anything go wrong?", kind="text"),
)
