"""The main measures, on which conditions and parts are compared, in reports and in plans."""

import numpy as np

from alienminds.bayes.models.batch import Batch
from alienminds.bayes.resampling import divide
from alienminds.bayes.trials import Ints
from alienminds.reporting.analysis.analysis import Measure, Measures, add_to

from . import accuracy, choices

PER_BLOCK = {"tests": "Tests per block", "points": "Points per block"}


def measure_main(blocks: Batch) -> Measures:
    """Just what `main_measures` needs of a batch, with a row for each block. No model is fitted."""
    assert blocks.truth is not None
    found = accuracy.measure_scores(blocks, blocks.truth, accuracy.scored_answers(blocks))
    if blocks.chosen.size:
        found |= {"bits": choices.bits_expected(blocks), "zap.responses": np.full(len(blocks), blocks.chosen.shape[1])}
    if blocks.confidence is not None:
        found |= accuracy.measure_confidence(blocks, blocks.truth, blocks.confidence)
    return found


def add_by_person(sums: Measures, people: int, person: Ints, measures: Measures) -> None:
    """Adds measures that have a row for each block, in the rising order of `person`."""
    owners, starts = np.unique(person, return_index=True)
    add_to(sums, people, owners, {name: np.add.reduceat(x, starts, dtype=float) for name, x in measures.items()})


def main_measures(m: Measures) -> dict[str, Measure]:
    """Those that anyone has."""
    found = {}
    if "exact" in m:
        own = accuracy.own_scores(m)
        found = {
            "final": Measure("Final accuracy", own["final"]),
            "first": Measure("First accuracy", own["first"]),
            "gain": Measure("Gain in accuracy", own["final"] - own["first"]),
            "final_links": Measure("Links right", accuracy.own_scores(m, "link_score")["final"]),
        }
    if "bits" in m:
        found["information"] = Measure("Expected bits per test", divide(m["bits"], m["zap.responses"]), ".3f")
    if "confidence" in m:
        found["confidence"] = Measure("Confidence", divide(m["confidence"][:, 0].sum(1), m["rated"].sum(1)))
    for name in (name for name in PER_BLOCK if name in m):
        found[name] = Measure(PER_BLOCK[name], divide(m[name], m[f"{name}_blocks"]), ".2f")
    return {name: measure for name, measure in found.items() if not np.isnan(measure.values).all()}
