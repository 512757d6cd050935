"""The tests that people chose, beside those that the models would. Each measure has a row for each block."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from alienminds.bayes import statistics
from alienminds.bayes.mechanisms.interventions import ZAP_KINDS, zap_kinds
from alienminds.bayes.models.batch import Batch
from alienminds.bayes.models.choice import CHOICE
from alienminds.bayes.numerics import softmax
from alienminds.bayes.trials import Floats, Ints
from alienminds.engine.run import Json
from alienminds.reporting.analysis.analysis import Measures

from ..scores import best_shares

_RANKS = 8
"""Tests are ranked by a model's liking for them, and the leading ones are shown."""


def fixed_chances(blocks: Batch) -> Floats:
    """At the models' default parameters, guessing where one is undefined: (blocks, models, choices, tests)."""
    chances = [prediction.probability for prediction in blocks.situation.predict_rivals()]
    return np.nan_to_num(np.stack(chances, 1), nan=1 / len(blocks.world.zaps), copy=False)


def bits_expected(blocks: Batch) -> Floats:
    """From all the tests that were chosen in each block."""
    return np.asarray(np.einsum("bct,bct->b", blocks.situation.bits_gained, blocks.made))


def measure_choices(blocks: Batch, chances: Floats) -> Measures:
    """`chances` are the `fixed_chances`. `kinds` is by people and then each model, and `ZAP_KINDS`."""
    made, world = blocks.made, blocks.world
    totals = np.concatenate([np.einsum("bct->bt", made)[:, None], np.einsum("bmct->bmt", chances)], 1)
    return {
        "fixed_log_likelihood": np.log(np.einsum("bmct,bct->bmc", chances, made)).sum(-1),
        "kinds": totals @ np.eye(len(ZAP_KINDS))[zap_kinds(world.visible, world.tests)],
        "bits": bits_expected(blocks),
    }


class Chosen(NamedTuple):
    """What is kept of a batch until the fits are known."""

    person: Ints
    tests: Ints
    roles: Floats | None
    """In the paper's design, what each alien is to the first answer. See `paper_measures.answered_roles`."""


def measure_fitted_choices(chosen: Chosen, predicted: Mapping[str, Floats]) -> Measures:
    """`ranks` is by model, then chosen and predicted, then rank. `fitted_targets` is by model, and then as `roles`."""
    blocks, choices = chosen.tests.shape
    chances = np.stack([predicted.get(name, predicted["random"]) for name in CHOICE.rivals], 1)
    made = np.take_along_axis(chances, chosen.tests.reshape(-1, 1, 1), -1)
    # Tests that a model likes equally share their ranks, so a choice counts for each of those.
    ordered = -np.sort(-chances)
    tied = np.isclose(ordered, made, 1e-5, 0)
    in_rank = np.eye(chances.shape[-1], _RANKS)
    by_rank = np.stack([tied / tied.sum(-1, keepdims=True), ordered], 2) @ in_rank
    found = {"ranks": by_rank.reshape(blocks, choices, *by_rank.shape[1:]).sum(1)}
    if chosen.roles is not None:
        totals = chances.reshape(blocks, choices, *chances.shape[1:]).sum(1)
        found["fitted_targets"] = np.einsum("bma,basc->bmsc", totals, chosen.roles)
    return found


def fixed_results(m: Measures, models: list[str]) -> Json:
    """For those who chose tests, and the models that were fitted."""
    kept, choices = [CHOICE.rivals.index(name) for name in models], m["zap.responses"]
    kinds = statistics.share(m["kinds"][:, [0, *np.add(kept, 1)]], choices[:, None, None])
    evidence = {"random": m["fixed_log_likelihood"][:, 0], "mixture": m["mixture_log_evidence"]}
    evidence |= {name: m[f"mixture_log_evidence_{name}"] for name in CHOICE["mixture"].blends}
    winners = best_shares(softmax(np.column_stack(list(evidence.values())))).sum(0)
    return {
        "choices": int(choices.sum()),
        "test_kinds": {
            who: dict(zip(ZAP_KINDS, row, strict=True)) for who, row in zip(["people", *models], kinds, strict=True)
        },
        "mixture": {
            "weight": statistics.share(m["mixture_weight"]),
            "weight_sd": m["mixture_weight_sd"].mean(),
            "log_evidence": {name: values.sum() for name, values in evidence.items()},
            "best_for": dict(zip(evidence, winners, strict=True)),
        },
    }


def by_rank(m: Measures, model: str) -> Json:
    """The share of choices at each rank, beside the fitted model's."""
    ranks = m["ranks"][:, CHOICE.rivals.index(model)]
    people, fitted = statistics.share(ranks, m["zap.responses"][:, None, None])[:, ranks[:, 1].any(0)]
    return {"model": model, "people": people, "fitted": fitted[:, 0]}
