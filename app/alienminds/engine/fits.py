"""The table `fits`, which has each participant's fitted parameters in every task that fits models."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..bayes.trials import Floats, Ints
from .frames import Frame
from .record import PARTICIPANT, Column

FITS = (
    PARTICIPANT,
    Column("kind", "string", "What the model was fitted to: tests, answers or ratings."),
    Column("model", "string", "The model."),
    Column("parameter", "string", "One of its parameters. Empty for a model that has none."),
    Column("value", "number", "The value that fits this participant best. Empty where all values fit alike."),
    Column("log_likelihood", "number", "The natural log probability of their responses, at the best values."),
    Column("bic", "number", "-2 log_likelihood, plus the log of their number of responses for each parameter."),
)


class ModelFit(NamedTuple):
    """One model's fit to some people. Each array has an entry for each of them."""

    kind: str
    model: str
    people: Ints
    """Their indices among the participants."""
    parameters: Mapping[str, Floats]
    """NaN where all values fit alike."""
    log_likelihood: Floats
    bic: Floats


def fits_frame(participants: Sequence[int | str], fits: Iterable[ModelFit]) -> Frame:
    """In the order of the participants, and for each of them in the order of `fits`."""
    if not (parts := list(map(_rows, fits))):
        return {}
    whole = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    order = whole["participant"].argsort(stable=True)
    whole["participant"] = np.array(participants, object)[whole["participant"]]
    return {name: values[order] for name, values in whole.items()}


def _rows(fit: ModelFit) -> dict[str, NDArray[Any]]:
    """A model without parameters still has a row for each person."""
    parameters = fit.parameters or {"": np.full(len(fit.people), np.nan)}
    person, parameter = np.divmod(np.arange(len(fit.people) * len(parameters)), len(parameters))
    return {
        "participant": fit.people[person],
        "kind": np.full(len(person), fit.kind, object),
        "model": np.full(len(person), fit.model, object),
        "parameter": np.array([*parameters], object)[parameter],
        "value": np.column_stack([*parameters.values()]).ravel(),
        "log_likelihood": fit.log_likelihood[person],
        "bic": fit.bic[person],
    }
