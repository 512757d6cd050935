"""The settings of the methods that learn a structure, as `--set` gives them to `predict` and `learn`."""

from collections.abc import Collection, Mapping, Sequence

from pydantic import ConfigDict, Field

from .bayes.structure_learning.constraints import LEVEL
from .bayes.structure_learning.mcmc import SWEEPS
from .errors import Refusal, checked
from .reporting.analysis.numbers import joined
from .typed_numbers import TypedNumbers


class MethodSettings(TypedNumbers):
    model_config = ConfigDict(allow_inf_nan=False)
    prior_size: float | None = Field(None, ge=1e-6, le=1e6)
    restarts: int | None = Field(None, ge=1, le=1000)
    sweeps: int = Field(SWEEPS, ge=1, le=5000)
    level: float = Field(LEVEL, gt=0, lt=1)


def read_method_settings(
    given: Mapping[str, str], method: str, takes: Sequence[str], passed_over: Collection[str] = ()
) -> MethodSettings:
    """`method` opens the refusal of a setting that it does not take, as in “The method search”."""
    if unknown := given.keys() - {*takes, *passed_over}:
        raise Refusal(f"{method} takes {joined(takes)}, and not {min(unknown)[:80]}.")
    return checked(MethodSettings, given)
