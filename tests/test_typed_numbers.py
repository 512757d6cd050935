"""The one rule for numbers that people type."""

import tomllib
from copy import deepcopy
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import Field, ValidationError

from alienminds.typed_numbers import Amount, NotANumber, TomlFloat, TypedNumbers, read_number, write_number


class Example(TypedNumbers):
    quota: int | None = None
    alpha: float = Field(0.8, ge=0, le=1)
    delta: float = 1
    cap: Amount = Decimal(0)
    title: str = ""


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("7,5", "7.5"),
        (" -12.5 ", "-12.5"),
        ("−3", "-3"),
        ("0.125", "0.125"),
        ("0,125", "0.125"),
        (",5", "0.5"),
        ("1.1250", "1.125"),
        ("1234.567", "1234.567"),
        ("3E+00", "3"),
        ("1\N{NARROW NO-BREAK SPACE}500", "1500"),
        ("1.000.000", "1000000"),
        ("1,500.25", "1500.25"),
        ("1.500,25", "1500.25"),
        ("\N{FULLWIDTH DIGIT ONE}\N{FULLWIDTH FULL STOP}\N{FULLWIDTH DIGIT TWO}", "1.2"),
        ("inf", "Infinity"),
    ],
)
def test_numbers_with_one_reading_are_read(text, value):
    assert read_number(text) == Decimal(value)


@pytest.mark.parametrize("text", ["1.000", "1,000", "-12,500", "999.125"])
def test_a_mark_with_two_readings_is_refused(text):
    with pytest.raises(ValueError, match="could have a decimal mark or a thousands mark"):
        read_number(text)


@pytest.mark.parametrize("text", ["", "nan", "1,2,3", "1.000.5", "1 5", "10²", "80%", "1e9999", "9" * 5000])
def test_other_text_is_no_number(text):
    with pytest.raises(NotANumber):
        read_number(text)


@settings(derandomize=True)
@given(st.floats(allow_nan=False) | st.integers(-999_999, 999_999).map(lambda n: n / 1000))
def test_what_is_written_is_read_back(number):
    assert float(read_number(write_number(number))) == number


def test_every_numeric_field_of_a_model_follows_the_rule():
    found = Example.model_validate({"quota": "1 000", "alpha": "1.000", "delta": "inf", "cap": "2,50", "title": "1,5"})
    assert found == Example(quota=1000, alpha=1, delta=float("inf"), cap=Decimal("2.50"), title="1,5")
    assert Example.model_validate({"alpha": "85 %"}).alpha == 0.85
    for key in ("quota", "delta", "cap"):
        with pytest.raises(ValidationError, match=r"thousands mark. Write 1.5 or 1500"):
            Example.model_validate({key: "1.500"})


def test_a_toml_fraction_is_read_but_a_count_with_three_decimals_is_refused():
    def read(text):
        return Example.model_validate(deepcopy(tomllib.loads(text, parse_float=TomlFloat)))

    assert read("delta = 1.125\nquota = 20.0\ncap = 1.500") == Example(delta=1.125, quota=20, cap=Decimal("1.5"))
    with pytest.raises(ValidationError, match="thousands mark"):
        read("quota = 1.000")


@pytest.mark.parametrize("stored", ["1.500", "1.125", "0.50"])
def test_a_stored_amount_opens_and_can_be_saved_again(stored):
    opened = Example.model_validate(Example.with_stored_numbers({"cap": stored}))
    assert Example.model_validate(opened.model_dump(mode="json")).cap == Decimal(stored)


def test_the_settings_that_take_a_percentage_are_those_listed_as_probabilities():
    class Settings(TypedNumbers):
        closed: float = Field(0.5, le=1)
        open: float = Field(0.5, lt=1)
        other: float = Field(0.5, le=2)

    assert Settings.probabilities() == ["closed", "open"]
    assert Settings(closed="20%", open="30%").model_dump() == {"closed": 0.2, "open": 0.3, "other": 0.5}
