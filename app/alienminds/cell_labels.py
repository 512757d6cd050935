"""Which cells of a column name the same value of a variable."""

import re
from contextlib import suppress
from functools import lru_cache

from .lookalikes import comparable
from .typed_numbers import read_number

NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
"""A number as `label_of` spells it."""


@lru_cache(maxsize=4096)
def label_of(text: str) -> str:
    """The same for `1`, `1.0` and `1,00`, and for words that look alike."""
    with suppress(ValueError):
        # A label is only compared with others, so it does not matter what its mark means.
        if (number := read_number(text, decimal_mark=text[-4:-3])).is_finite():
            return f"{number.normalize():f}"
    return comparable(text)
