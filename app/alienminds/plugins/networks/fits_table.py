"""The table of each person's fitted parameters."""

from collections.abc import Iterator, Mapping

import numpy as np

from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.fits import AnswerFitter, ChoiceFitter
from alienminds.bayes.models.fitter import Fitter
from alienminds.engine.fits import ModelFit, fits_frame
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
        return fits_frame([*self._people], [*_own_fits("tests", self._choices), *_own_fits("answers", self._answers)])


def _own_fits(kind: str, fitter: Fitter) -> Iterator[ModelFit]:
    for name, fit in fitter.own_fits().items():
        names = [parameter.name for parameter in fitter.models[name].own_parameters]
        yield ModelFit(kind, name, fit.people, dict(zip(names, fit.values.T, strict=True)), fit.best, fit.bic)
