"""The table of each person's fitted parameters."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.fits import AnswerFitter, ChoiceFitter, OwnFit
from alienminds.bayes.models.model import Model
from alienminds.engine.frames import Frame


class Fits:
    """Takes the batches that the other tables are made from, so that no belief or forecast is worked out twice."""

    def __init__(self, people: Mapping[int | str, int]) -> None:
        self._people = people
        self._choices, self._answers = ChoiceFitter(len(people), "own_fits"), AnswerFitter(len(people), "own_fits")

    def add(self, batch: Batch) -> None:
        """Only blocks that were seen to their end are fitted."""
        if batch.history.length == batch.schedule.length:
            self._choices.add(batch)
            if all(map(batch.world.candidates.holds, np.unique(batch.answers).tolist())):
                self._answers.add(batch)

    def table(self) -> Frame:
        parts = [
            _rows(kind, fitter.models[name], fit)
            for kind, fitter in (("tests", self._choices), ("answers", self._answers))
            for name, fit in fitter.own_fits().items()
        ]
        if not parts:
            return {}
        whole = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        order = whole["participant"].argsort(stable=True)
        whole["participant"] = np.array(list(self._people), object)[whole["participant"]]
        return {name: values[order] for name, values in whole.items()}


def _rows(kind: str, model: Model, fit: OwnFit) -> dict[str, NDArray[Any]]:
    """Participants are given by their index. A model without parameters still has a row for each."""
    names = [parameter.name for parameter in model.own_parameters] or [""]
    person, parameter = np.divmod(np.arange(len(fit.people) * len(names)), len(names))
    return {
        "participant": fit.people[person],
        "kind": np.full(len(person), kind, object),
        "model": np.full(len(person), model.name, object),
        "parameter": np.array(names, object)[parameter],
        "value": fit.values.ravel() if fit.values.size else np.full(len(person), np.nan),
        "log_likelihood": fit.best[person],
        "bic": fit.bic[person],
    }
