"""Devices with lights: what all mechanisms with on/off nodes share, and the noisy-OR one."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alienminds import bayes
from alienminds.engine.record import Column
from alienminds.plugins.networks.files.cells import LabelReader, Trial
from alienminds.plugins.networks.mechanism import Mechanism
from alienminds.spreadsheet import SheetRow

from . import cells, story_text, text


class Device(Mechanism):
    """The base of a mechanism whose `process` is `Binary`.

    A subclass gives `name`, `label`, its settings, `process`, `link_chance` and `methods`. Its `texts` are these,
    `reworded` with at least `guide_slips` and `check_copying_why`, which say how links work. To let studies name
    their variables, it gives `named_texts`: `story_text.STORY`, with the same two texts.
    """

    free_tests = True
    texts = text.DEVICE
    look_texts = text.LIGHTS | story_text.LABELS
    look = "device"
    one_node = "a light"
    shown_in_methods = "the states of a device's {nodes} lights"
    node_in_methods = "light"
    test_in_methods = "one light to switch on"
    column = Column("state_", "integer", "1 if {node} was on, else 0.")

    def draw_spelling(self, rng: np.random.Generator) -> NDArray[np.str_]:
        return np.array(["0", "1"])

    def told(self) -> Mapping[str, object]:
        """Each setting that is a probability, as a percentage."""
        return {f"{key}_percent": f"{100 * getattr(self, key):.12g}" for key in self.probabilities()}

    @classmethod
    def read_trial(cls, row: SheetRow, columns: list[str]) -> Trial:
        return cells.lights(row, columns)

    @classmethod
    def read_test(cls, row: SheetRow, columns: list[str]) -> str:
        return cells.fixed_lights(row, columns)

    @classmethod
    def read_labels(cls, rows: list[SheetRow], column: str) -> LabelReader:
        return cells.states_or_labels(rows, column)


class NoisyOrDevice(Device):
    name = "noisy-or"
    label = "Device (noisy-or)"
    story = "device"
    subject = "a device"
    texts = text.DEVICE | text.NOISY_OR
    named_texts = story_text.STORY | story_text.NOISY_OR_STORY

    strength: float = Field(
        0.8, ge=0, le=1, title="Link strength", description="For a device: the chance that a link works."
    )
    background: float = Field(
        0, ge=0, le=1, title="Background", description="For a device: the chance that a light comes on by itself."
    )

    @property
    def process(self) -> bayes.NoisyOr:
        return bayes.NoisyOr(self.strength, self.background)

    @property
    def link_chance(self) -> float:
        return self.strength

    @property
    def methods(self) -> str:
        return (
            f"Each link from a light that was on worked with probability {self.strength:g}, and a light came on by "
            f"itself with probability {self.background:g} (noisy-OR)."
        )

    def traits(self) -> set[str]:
        return super().traits() | {"background" if self.background else "no_background"}
