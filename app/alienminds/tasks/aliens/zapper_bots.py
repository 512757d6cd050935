"""Bots for blocks with tests. They see only what the browser is sent."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ... import bayes
from ...bayes.choice import FORGETTING, MODEL_SETTINGS, Situation
from ...bayes.trials import Floats
from ...bayes.zapping import answers_by, choice_weights, draw
from ...errors import Invalid, Refusal
from ..run import Json
from ..task import Player
from .zapper_settings import ZapperSettings

LEARNERS = ("ideal", *bayes.CHOICE_MODELS)


class _Habits(BaseModel):
    model_config = ConfigDict(extra="forbid")
    beta: float = Field(Situation.beta, ge=0)
    theta: float = Field(Situation.theta, ge=0)
    tau: float = Field(Situation.tau, ge=0)
    weight: float = Field(Situation.weight, ge=0, le=1)
    forgetting: float = Field(FORGETTING, ge=0, le=1)


def zapper_learner(
    task: ZapperSettings, name: str, options: Mapping[str, str]
) -> Callable[[np.random.Generator], Player]:
    if name not in LEARNERS:
        raise Refusal(f"This study has no learner {name!r}. Choose from {', '.join(LEARNERS)}.")
    if options.keys() - (takes := MODEL_SETTINGS.get(name, ())):
        raise Refusal(f"The learner {name} takes {'only ' + ', '.join(takes) if takes else 'no settings'}.")
    try:
        return partial(_player, task, name, _Habits.model_validate(options))
    except ValidationError as error:
        raise Invalid.of(error) from None


def _player(task: ZapperSettings, learner: str, habits: _Habits, rng: np.random.Generator) -> Player:
    """`random` guesses throughout, and `forgetful` forgets throughout. The others answer as the ideal observer."""
    trials: list[Json] = []
    latest, sure, known = "", 0.0, np.empty(0)
    settings = habits.model_dump(exclude={"forgetting"})

    def belief(world: bayes.World) -> Floats:
        nonlocal known
        if known.size:
            return known
        seen = [trial["words"] for trial in trials], [trial["zapped"] for trial in trials]
        if learner == "random" or not trials:
            known = np.full(len(world.candidates), 1 / len(world.candidates))
        elif learner == "forgetful":
            known = world.posterior_by_trial(*seen, habits.forgetting)[-1]
        else:
            known = world.posterior(*seen)
        return known

    def play(step: Json) -> Any:
        nonlocal latest, sure, known
        if step["kind"] == "block":
            trials.clear()
            latest, known = "", np.empty(0)
        elif step["kind"] == "trial":
            trials.append(step["history"][-1])
            known = np.empty(0)
        elif step["kind"] == "confidence":
            return round(100 * sure)
        elif step["kind"] in ("zap", "answer"):
            world = task.world_with(step.get("candidates"))
            if step["kind"] == "zap":
                situation = Situation(world, belief(world), latest, belief(world), **settings)
                return world.zaps[draw(choice_weights(situation, learner), rng)]
            latest = str(answers_by(world, belief(world)[None], step["several"] and learner != "random", rng)[0])
            sure = float(known.max()) * len(latest.split("|"))
            return latest
        return None

    return play
