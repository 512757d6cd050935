"""Simulated participants. They know only what the screens show."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from alienminds.api import Json, PlayerMaker
from alienminds.bayes.blickets import Evidence, as_set
from alienminds.bayes.models import raters
from alienminds.bayes.numerics import TIE
from alienminds.plugins.ratings.rated_blocks import Rater

from .models import RATE, TITLES, gains, predict
from .settings import BlicketSettings


def learner(task: BlicketSettings, name: str, options: Mapping[str, str]) -> PlayerMaker:
    values = Rater(name, ("ideal", "random", *TITLES), options, *([RATE] if name == "associative" else [])).values
    return partial(_Bot, task, {"random": "frequency", "ideal": task.ideal_observer}.get(name, name), values)


class _Bot:
    """It rates what its model predicts. A Bayesian one chooses the most informative test, and the others any."""

    def __init__(
        self, task: BlicketSettings, model: str, values: Mapping[str, float], rng: np.random.Generator
    ) -> None:
        self._task, self._model, self._values, self._rng = task, model, values, rng
        self._blocks: list[Evidence] = []

    def __call__(self, view: Json) -> object:
        if "objects" not in view:
            return None
        objects = "".join(sorted(own["name"] for own in view["objects"]))
        if view["block"] > len(self._blocks):
            self._blocks.append(Evidence(len(objects)))
        if view["kind"] == "choice":
            test = self._test(len(objects))
            return "".join(letter for index, letter in enumerate(objects) if test >> index & 1)
        if view["kind"] == "result":
            trial = as_set(view["placed"], objects), view["went"]
            self._blocks[-1] = Evidence(len(objects), (*self._blocks[-1].trials, trial))
            return None
        meant = predict(self._task, self._model, self._blocks, self._values.get("rate", RATE.default))
        given = raters.noisy_ratings(meant, self._values["noise"], self._values["lapse"], self._rng)
        return {letter: int(given[objects.index(letter)]) for letter in view["rated"]}

    def _test(self, objects: int) -> int:
        if self._model in ("associative", "frequency") or self._rng.random() < self._values["lapse"]:
            return int(self._rng.integers(1, 1 << objects))
        bits = gains(self._task, self._model, self._blocks)[1:]
        return 1 + int(self._rng.choice(np.flatnonzero(bits > bits.max() - TIE)))
