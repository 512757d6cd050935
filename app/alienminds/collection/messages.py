"""What a browser or a bot may send during a run."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..engine.questions import MAX_LONG_ANSWERS, MAX_TEXT
from ..errors import Invalid, Refusal

TOKEN_LENGTH = 24
MAX_BATCH = 100
MAX_VALUES = 20_000
MAX_SAVE_BYTES = MAX_LONG_ANSWERS * MAX_TEXT * len(r"\ud83d\ude42") + 200_000
"""Room for a screen's longest answers, in the characters that JSON takes most bytes to write."""
TOKEN_PATTERN = f"[A-Za-z0-9_-]{{{TOKEN_LENGTH}}}"
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
Seq = Annotated[int, Field(ge=0, le=1_000_000)]
Milliseconds = Annotated[float, Field(ge=0, le=1e11)]
Pixels = Annotated[int, Field(ge=0, le=1_000_000)]
Token = Annotated[str, Field(pattern=f"^{TOKEN_PATTERN}$")]

type Batch[Item] = Annotated[list[Item], Field(max_length=MAX_BATCH, fail_fast=True)]


def _marks(body: bytes) -> int:
    """Outside strings, each value of JSON but the first follows one of these marks."""
    return sum(map(body.count, b",[{"))


class Message(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    @classmethod
    def read(cls, body: bytes) -> Self:
        # A body of tiny values takes a hundred times its size once it is parsed, so they are counted first.
        if _marks(body) > MAX_VALUES and _marks(_STRING.sub(b"", body, count=2 * MAX_VALUES)) > MAX_VALUES:
            raise Refusal(f"A request can hold at most {MAX_VALUES:,} values.")
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            raise Invalid.of(error) from None


class Consent(Message):
    token: Token
    version: Seq | None = None
    typed_id: str = Field("", max_length=200)


class Submitted(Message):
    seq: Seq
    step: str = Field(max_length=100)
    answer: Any
    rt_ms: Milliseconds | None
    input: Literal["mouse", "touch", "pen", "keyboard", "script", "bot"]


class Save(Message):
    responses: Batch[Submitted]
    holds: Seq = 0
    """The browser already has the steps numbered below this."""


class Detail(Message):
    ms: Milliseconds | None = None
    message: str | None = Field(None, max_length=500)
    screen_width: Pixels | None = None
    screen_height: Pixels | None = None
    window_width: Pixels | None = None
    window_height: Pixels | None = None
    webdriver: bool | None = None


class Event(Message):
    id: str = Field(pattern=r"^[A-Za-z0-9.-]{1,40}$")
    seq: Seq
    kind: Literal["opened", "reshown", "left", "returned", "help", "error"]
    detail: Detail = Detail()


class Events(Message):
    events: Batch[Event]
