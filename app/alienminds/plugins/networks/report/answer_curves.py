"""How often an answer was right, and how often it stayed as it was, for people and for the fitted models."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from alienminds.bayes import statistics
from alienminds.bayes.models.answers import ANSWER
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Measures

PROBES = ("right", "kept")


class Answered(NamedTuple):
    """What is kept of a batch until the fits are known. The arrays are by block, answer and `PROBES`."""

    person: Ints
    seen: list[int]
    shares: Floats
    counted: Floats

    @staticmethod
    def of(blocks: Batch) -> Answered:
        probes = blocks.probes.reshape(*blocks.answers.shape, len(PROBES))
        counted = np.ones(probes.shape)
        counted[:, 0, PROBES.index("kept")] = 0
        return Answered(
            blocks.person, list(blocks.schedule.answers), np.take_along_axis(blocks.shares, probes, -1), counted
        )


def measure_curves(answered: Answered, predicted: Mapping[str, Floats], longest: int) -> Measures:
    """A row for each block. `probes` is by people and then each model, trials seen, and `PROBES`."""
    blocks = len(answered.person)
    sums, counts = (
        np.zeros((blocks, 1 + len(ANSWER), longest + 1, len(PROBES))),
        np.zeros((blocks, longest + 1, len(PROBES))),
    )
    for row, values in enumerate([answered.shares, *map(predicted.get, ANSWER)]):
        if values is not None:
            sums[:, row, answered.seen] = values.reshape(answered.counted.shape) * answered.counted
    counts[:, answered.seen] = answered.counted
    return {"probes": sums, "probe_counts": counts}


def curves(m: Measures, models: list[str]) -> Json:
    found: Json = {}
    for column, probe in enumerate(PROBES):
        seen = np.flatnonzero(m["probe_counts"][..., column].any(0))
        rows = m["probes"][..., column][:, [0, *(1 + list(ANSWER).index(name) for name in models)]][..., seen]
        people, *fitted = statistics.share(rows, m["probe_counts"][:, None, seen, column])
        found[probe] = {
            "trials": seen,
            "people": people,
            "fitted": {x: y[:, 0] for x, y in zip(models, fitted, strict=True)},
        }
    return found
