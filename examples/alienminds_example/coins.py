"""A whole task: people see how often a coin came up heads, and judge whether it is fair or bent."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
from pydantic import Field

from alienminds import api

KINDS = ("fair", "bent")
HEADS_IF_BENT = 0.8


class Coins(api.Task):
    """The fields are the task's settings, from which the forms are made."""

    name = "coins"

    coins: int = Field(4, ge=1, le=100, title="Coins", description="Each block has a new coin.")
    tosses: int = Field(10, ge=1, le=100, title="Tosses", description="How often each coin is tossed.")

    def phases(self) -> Iterator[api.Phase]:
        page = "# Fair or bent?\n\nEach coin is tossed {tosses} times. A bent coin shows more heads."
        yield api.Instructions(["coins"], {"guide_coins": page})
        yield Guesses(self, self.coins)


@dataclass(frozen=True)
class Guess(api.Pick, api.BlockStep):
    """The browser draws a step with the view in task.js that is named after its `kind`."""

    kind = "guess"
    phase = "Guess"

    def show(self, run: api.Run) -> api.Json:
        # The browser gets nothing else, so the truth stays on the server.
        return {"block": self.block, "heads": self.stimuli(run)["heads"], "options": self.options}


class Guesses(api.Blocks[Coins]):
    text: ClassVar = {
        "block_count": "Coin {block} of {blocks}",
        "block_title": "A new coin",
        "block_first_note": "Here is the first.",
        "block_note": "It owes nothing to the last one.",
        "question": "{heads} heads in {tosses} tosses",
        "fair": "Fair",
        "bent": "Bent",
    }
    columns: ClassVar = {
        "blocks": (
            api.PARTICIPANT,
            api.BLOCK,
            api.Column("heads", "integer", "How many heads were shown."),
            api.Column("correct", "number", "1 if the guess was right, else 0."),
        )
    }

    def draw(self, rng: np.random.Generator) -> api.Json:
        truth = rng.choice(KINDS, self.block_count)
        heads = rng.binomial(self.task.tosses, np.where(truth == "fair", 0.5, HEADS_IF_BENT))
        return {"truth": truth.tolist(), "heads": heads.tolist()}

    def block_steps(self, block: int) -> Iterator[api.Step]:
        yield Guess("guess", block, KINDS)

    def rows(self, table: str, stimuli: api.Json, responses: Mapping[str, api.Response]) -> Iterator[api.Row]:
        yield {"heads": stimuli["heads"], "correct": int(responses["guess"].answer == stimuli["truth"])}

    def learner(self, name: str, options: Mapping[str, str]) -> api.PlayerMaker:
        """This is optional. Without it, the task's only bots are those that guess."""
        api.require_learner(name, ("ideal", "random"))
        lapse = api.read_parameters(name, [], options)["lapse"]
        return lambda rng: partial(self._answer, 1 if name == "random" else lapse, rng)

    def _answer(self, lapse: float, rng: np.random.Generator, view: api.Json) -> str | None:
        if view["kind"] != Guess.kind:
            return None
        if rng.random() < lapse:
            return str(rng.choice(KINDS))
        heads, tosses = view["heads"], self.task.tosses
        return "bent" if HEADS_IF_BENT**heads * (1 - HEADS_IF_BENT) ** (tosses - heads) > 0.5**tosses else "fair"
