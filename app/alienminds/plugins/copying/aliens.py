"""The mechanism of the paper: aliens who copy words from the minds that they read."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from alienminds import bayes
from alienminds.engine.record import Column
from alienminds.plugins.networks.files.cells import LabelReader, Trial, label_reader
from alienminds.plugins.networks.mechanism import Mechanism
from alienminds.spreadsheet import SheetRow
from alienminds.typed_numbers import TypedNumbers

from . import cells, text
from .vocabulary import WORDS


class MindReading(TypedNumbers):
    """The settings alone, for a task that is always about aliens."""

    alpha: float = Field(
        0.8,
        ge=0,
        le=1,
        title="Mind-reading success (α)",
        description="The chance that one try at reading a mind works.",
    )
    vocabulary: int = Field(
        40, ge=2, le=len(WORDS), title="Vocabulary (n)", description="How many different words the aliens know."
    )


class Aliens(Mechanism, MindReading):
    name = "copy"
    label = "Aliens (copy)"
    story = "aliens"
    is_default = True
    networks_of_three = "paper"
    texts = text.WATCHING | text.ZAPPING
    retracted = text.RETRACTED
    look = "aliens"
    subject = "aliens"
    one_node = "an alien"
    shown_in_methods = "the words of {nodes} aliens"
    test_in_methods = "one alien to zap (it then thought ZZZ)"
    column = Column("word_", "string", "The word that alien {node} thought.")

    @property
    def process(self) -> bayes.Copying:
        return bayes.Copying(self.alpha, self.vocabulary)

    @property
    def link_chance(self) -> float:
        return self.alpha

    @property
    def methods(self) -> str:
        return (
            f"Each try at reading a mind worked with probability α = {self.alpha:g}. An alien copied one of the minds "
            f"that it reached, or else drew one of n = {self.vocabulary} nonsense words."
        )

    def draw_spelling(self, rng: np.random.Generator) -> NDArray[np.str_]:
        """ZZZ comes last, because its number is -1."""
        return np.array([*(WORDS[i] for i in rng.permutation(len(WORDS))[: self.vocabulary]), "ZZZ"])

    @classmethod
    def read_trial(cls, row: SheetRow, columns: list[str]) -> Trial:
        return cells.thoughts(row, columns)

    @classmethod
    def read_test(cls, row: SheetRow, columns: list[str]) -> str:
        return cells.zapped_alien(row, columns)

    @classmethod
    def read_labels(cls, rows: list[SheetRow], column: str) -> LabelReader:
        return label_reader(rows, column, among_numbers=("ZZZ",))

    @classmethod
    def read_setting(cls, row: SheetRow, key: str) -> object:
        if key != "vocabulary":
            return super().read_setting(row, key)
        if (count := row.whole_number(key, 2)) > len(WORDS):
            raise row.fault(key, f"the aliens can know at most {len(WORDS)} words")
        return count

    @classmethod
    def fewest_nodes(cls, given: Collection[str]) -> int:
        """A third word that is missing is likelier a slip than a study of two aliens."""
        return 2 if "nodes" in given or "networks" in given else 3
