"""The numbers in the text of Steyvers, Tenenbaum, Wagenmakers & Blum (2003), and the designs that they belong to."""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from alienminds.engine.run import Json
from alienminds.engine.task import Task
from alienminds.studies.presets import PRESETS
from alienminds.studies.settings import parse_settings

NO_COMPARISON = "The paper's numbers are not shown, as these participants did not all have one of its designs."


class _Sample(NamedTuple):
    experiment: str
    preset: str
    source: str
    numbers: Json


def _r_squared(*values: float) -> Json:
    models = ("random", "rational_identification", "rational_test_1", "rational_test_2")
    return {"r_squared": dict(zip(models[-len(values) :], values, strict=True))}


def _changes(*counts: int) -> Json:
    return {"changes": dict(zip(("improved", "worsened", "level"), counts, strict=True))}


_THREE_CLUSTERS = "γ = δ = 0; γ above 1 with δ = 0; γ and δ both much above 1"
_WEB_CLUSTERS = {
    "1": "γ near 1, with a small δ",
    "2": "γ = 0; a higher γ, with some accumulation over trials",
    "3": _THREE_CLUSTERS,
    "4": "Many solutions, depending on the start",
}
# The paper gives these once for each experiment, and not for each sample.
_IDEAL = {"chance": 0.056, "ideal_first": 0.5, "ideal_final": 0.85, "ideal_zapped_only": 0.53, "ideal_best_zap": 1.0}
_SEVERAL = {"several": {"people": 0.6, "blocks": 0.53, "common_effect": 0.2, "other_types": 0.36}}

_SAMPLES = (
    _Sample("1", "exp1", "web", {"participants": 116, "modes": [0.5, 0.8], "clusters": _WEB_CLUSTERS}),
    _Sample("1", "exp1", "lab", {"participants": 47, "clusters": {"3": _THREE_CLUSTERS}}),  # Its first 20 blocks.
    _Sample(
        "2",
        "exp2",
        "web",
        {"participants": 102, "accuracy": {"first": 0.18, "final": 0.33, **_IDEAL}}
        | _changes(63, 10, 29)
        | _r_squared(0.03, 0.11, 0.93, 0.93),
    ),
    _Sample(
        "2",
        "exp2-lab",
        "lab",
        {"participants": 21, "accuracy": {"first": 0.18, "final": 0.34, **_IDEAL}}
        | _changes(15, 3, 3)
        | _r_squared(0.14, 0.11, 0.96, 0.85),
    ),
    _Sample(
        "3",
        "exp3",
        "web",
        {"participants": 74, "accuracy": {"first": 0.21, "final": 0.36, "chance": 0.056}}
        | _r_squared(0.88, 0.91)
        | _SEVERAL,
    ),
    _Sample(
        "3",
        "exp3",
        "lab",
        {"participants": 29, "accuracy": {"first": 0.18, "final": 0.30, "chance": 0.056}}
        | _r_squared(0.82, 0.92)
        | _SEVERAL,
    ),
    _Sample("10 zaps", "exp2-free10", "web", {"participants": 19, "accuracy": {"final": 0.55}}),
    _Sample("25 zaps", "exp2-free25", "web", {"participants": 22, "accuracy": {"final": 0.72}}),
)


def _design(task: Task) -> str:
    """The paper does not give its gap between trials."""
    return task.model_dump_json(exclude={"gap_ms"})


@cache
def _preset_design(preset: str) -> str:
    return _design(parse_settings({"preset": preset}).base.task)


def has_design(task: Task, preset: str) -> bool:
    """Experiment 1's presets come from another plugin, which may have failed to load."""
    is_same_task = preset in PRESETS and PRESETS[preset].values["task"] == task.name
    return is_same_task and _design(task) == _preset_design(preset)


def published(tasks: Collection[Task], sources: Collection[str]) -> dict[str, Json]:
    """The paper's samples, by source, if everyone had a design of one of its experiments."""
    samples = []
    for task in tasks:
        if not (same := [sample for sample in _SAMPLES if has_design(task, sample.preset)]):
            return {}
        samples += [sample for sample in same if sample.source in sources] or same
    if len({sample.experiment for sample in samples}) > 1:
        return {}
    return {sample.source: sample.numbers for sample in _SAMPLES if sample in samples}
