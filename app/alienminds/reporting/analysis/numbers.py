"""Numbers on their way into JSON, which has neither NaN nor infinity, and from there into words."""

import json
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...bayes.numerics import TIE
from ...bayes.trials import Ints
from ...engine.run import Json

UNDEFINED = "–"
Estimate = Sequence[float | None]
"""A value, then the two ends of its 95% interval."""
_SEQUENCES, _NUMPY = (list, tuple), (np.ndarray, np.generic)


def plain(value: Any) -> Any:
    """Lists and numbers that JSON can hold. What is undefined or infinite becomes None."""
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, _SEQUENCES):
        return list(map(plain, value))
    return plain(value.tolist()) if isinstance(value, _NUMPY) else value


def as_json(results: Json) -> str:
    return json.dumps(results, ensure_ascii=False, allow_nan=False)


def with_intervals(name: str, estimates: Json) -> Json:
    """The bare values under `name`, and their intervals beside them."""
    return {
        name: {key: estimate[0] for key, estimate in estimates.items()},
        f"{name}_intervals": {key: estimate[1:] for key, estimate in estimates.items()},
    }


def estimate_of(results: Json, name: str, key: str) -> Estimate:
    return [results[name][key], *results[f"{name}_intervals"][key]]


def histogram(shares: ArrayLike, steps: int) -> Ints:
    """How many are nearest to each of 0, 1/steps and so on to 1. One that is halfway goes up, despite any rounding."""
    return np.bincount((np.asarray(shares) * steps + 0.5 + TIE).astype(int), minlength=steps + 1)


def written(value: float | None, form: str = ".2f") -> str:
    if value is None:
        return UNDEFINED
    return format(value, f"z{form}").replace("-", "−")


def three_digits(value: float) -> str:
    """Or more, where three would need an exponent."""
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"


def with_ends(estimate: Estimate, form: str = ".1%") -> str:
    value, low, high = estimate
    ends = "" if low is None else f" [{written(low, form)}, {written(high, form)}]"
    return written(value, form) + ends


def in_points(estimate: Estimate, form: str = ".1f") -> str:
    """A difference between shares, in percentage points."""
    return with_ends([None if value is None else 100 * value for value in estimate], form)


def p_value(p: float | None) -> str:
    return UNDEFINED if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def t_test(test: Json) -> str:
    """A `Difference` in words, as in "t(19) = 2.31, p = 0.032"."""
    p = p_value(test["p"])
    return f"t({test['df']:.4g}) = {written(test['t'])}, p {p if p.startswith('<') else f'= {p}'}"


def parameter(value: float | None) -> str:
    return "∞" if value is None else f"{value:g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(parts: Iterable[str], last: str = "and") -> str:
    *others, final = parts
    return f"{', '.join(others)} {last} {final}" if others else final


def spelled(value: object) -> str:
    """A setting's value."""
    return ("on" if value else "off") if isinstance(value, bool) else str(value).replace("_", " ") or "none"


def label(name: str) -> str:
    return name[0].upper() + name[1:].replace("_", " ")


def uncapitalised(title: str) -> str:
    """For the middle of a sentence. Any further capitals are names."""
    return title[0].lower() + title[1:]
