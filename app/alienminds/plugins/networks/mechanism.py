"""What a mechanism provides to the tasks with networks, and the catalogue of those that are installed."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict

from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.trials import Bools, Ints
from alienminds.bayes.trials import Mechanism as Process
from alienminds.engine.pretest import Quiz, picked
from alienminds.engine.record import Column
from alienminds.engine.variants import name_of, with_trait
from alienminds.registry import Catalogue
from alienminds.spreadsheet import SheetRow
from alienminds.typed_numbers import TypedNumbers

from .files import cells
lazy from .mechanism_checks import check_mechanism  # It needs the task, which needs this module.


class FreelyTested(Process, Protocol):
    """Free tests are too many to draw each one's outcome beforehand, so a trial's noise is drawn and stored instead."""

    def noise(self, parents: Ints, rng: np.random.Generator) -> NDArray[Any]: ...

    def states(self, noise: NDArray[Any], parents: Ints, on: Bools, off: Bools) -> Ints: ...


class NodeWords(NamedTuple):
    """What participants read for a node and its two states."""

    name: str
    on: str = "on"
    off: str = "off"


LETTERED = {letter: NodeWords(letter) for letter in LETTERS}


class Mechanism(TypedNumbers):
    """How a node depends on its parents, with all that a study says and shows about that.

    Its fields are its settings, which become flat keys of the study. Mechanisms can share one by inheriting it.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    name: ClassVar[str]
    """The value of the setting `mechanism`."""
    label: ClassVar[str]
    """What the forms call it."""
    story: ClassVar[str]
    """The trait in the keys of its texts. Unless the class itself gives one, this is its name with _ for -."""
    is_default: ClassVar[bool] = False
    """Whether a study that names no mechanism has this one. The first to say so counts."""
    networks_of_three: ClassVar[str] = "all"
    """The setting `networks` for a file of three nodes, unless the user or the preset gives a list or all."""
    free_tests: ClassVar[bool] = False
    """Whether a test can fix any nodes on or off. If so, its `process` is `FreelyTested`."""

    texts: ClassVar[Mapping[str, str]]
    """What participants read, by key. These complete the texts that all mechanisms share, and may replace them."""
    look_texts: ClassVar[Mapping[str, str]] = {}
    """The labels that its look needs. Their keys have no story, as all mechanisms with that look share them."""
    named_texts: ClassVar[Mapping[str, str]] = {}
    """`texts` for a study whose variables have names of their own. Without these, a study cannot have such a story."""
    retracted: ClassVar[Mapping[str, str]] = {}
    """Untrue sentences of its earlier texts, and the part that replaces each where a study has copied it."""

    look: ClassVar[str]
    """The name of the look that draws its nodes in the browser."""
    named_look: ClassVar[str] = "story"
    """The look for variables with names of their own."""
    subject: ClassVar[str]
    """Ends the sentence "This setting applies only to". Unless the class itself gives one, this names it."""
    one_node: ClassVar[str]
    """Starts the sentence "... cannot be switched off"."""
    shown_in_methods: ClassVar[str]
    """What a trial shows, for the methods. It can hold `{nodes}`."""
    node_in_methods: ClassVar[str] = "node"
    """What the methods call a node, unless a story makes it a variable."""
    test_in_methods: ClassVar[str]
    """Ends the sentence "The participant chose", for a test of one node."""

    column: ClassVar[Column]
    """What a node shows. Its name is followed by the node's letter, and its description can hold `{node}`."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "name" in vars(cls):
            cls.story = vars(cls).get("story", cls.name.replace("-", "_"))
            cls.subject = vars(cls).get("subject", f"the mechanism {cls.name}")
        if "texts" in vars(cls):  # Those of its base would be untrue of it.
            cls.named_texts = vars(cls).get("named_texts", {})

    @property
    @abstractmethod
    def process(self) -> Process:
        """The mathematics, with the values of these settings."""

    @property
    @abstractmethod
    def link_chance(self) -> float:
        """How often a link works, which chooses among the variants of texts and answers a question of the pretest."""

    @property
    @abstractmethod
    def methods(self) -> str:
        """How the trials came about, in a sentence or two for the methods."""

    @abstractmethod
    def draw_spelling(self, rng: np.random.Generator) -> NDArray[np.str_]:
        """What one participant is shown for each number that `process` can draw. None holds a space."""

    def told(self) -> Mapping[str, object]:
        """What participants may know of the settings. The browser gets it, and texts can use it as placeholders."""
        return {}

    def facts(self, nodes: Mapping[str, NodeWords]) -> Mapping[str, object]:
        """Further placeholders for its texts, which can speak of the nodes. `nodes` has their words, by letter."""
        return {}

    @property
    def singled_out(self) -> set[str]:
        """The letters of the nodes that its settings treat otherwise than the rest."""
        return set()

    def check_nodes(self, nodes: int) -> None:
        """Raises ValueError if its settings do not suit this number of nodes."""
        if beyond := self.singled_out - {*LETTERS[:nodes]}:
            raise ValueError(
                f"the mechanism's settings name {min(beyond)}, but the nodes are A to {LETTERS[nodes - 1]}"
            )

    def check_trial(self, trial: cells.Trial) -> None:
        """Refuses a trial from `read_trial` that its settings do not allow for."""

    def traits(self) -> set[str]:
        works = reliability(self.link_chance)
        return {self.story, works, "over_half" if self.link_chance > 0.5 else "up_to_half"}

    def pretest(self, nodes: int) -> list[Quiz]:
        """The first questions: about the direction of an arrow, and about how often a link works."""
        works = reliability(self.link_chance)
        solution = works if works in ("always", "never") else "usually"
        return [
            picked("direction", ("a", "b"), "b", network="A>B"),
            picked("copying", ("always", "usually", "never"), solution, network=f"{source_node(nodes)}>B"),
        ]

    @classmethod
    def columns(cls, nodes: int) -> tuple[Column, ...]:
        name, kind, description = cls.column
        return tuple(Column(name + x.lower(), kind, description.format(node=x)) for x in LETTERS[:nodes])

    @classmethod
    @abstractmethod
    def read_trial(cls, row: SheetRow, columns: list[str]) -> cells.Trial:
        """One row of a file of trials. `columns` are those of the block's nodes."""

    @classmethod
    @abstractmethod
    def read_test(cls, row: SheetRow, columns: list[str]) -> str:
        """A row's test, as the table `zaps` spells it, or empty. The row may lack its outcome."""

    @classmethod
    def read_labels(cls, rows: list[SheetRow], column: str) -> cells.LabelReader:
        """How to read one node's cells for the learners that assume no mechanism."""
        return cells.label_reader(rows, column)

    @classmethod
    def read_setting(cls, row: SheetRow, key: str) -> object:
        """The value that a block of a file gives one of the settings. It is checked later, with the others."""
        return row.probability(key) if key in cls.probabilities() else row[key]

    @classmethod
    def fewest_nodes(cls, given: Collection[str]) -> int:
        """How many nodes a file must have columns for. `given` names the settings that come with it."""
        return 2

    @classmethod
    def is_built_in(cls) -> bool:
        return cls.__module__.startswith("alienminds.")

    @classmethod
    def is_in_every_study(cls) -> bool:
        """Whether studies store its settings and texts even while they do not use it. It must not be removable."""
        return cls.is_built_in()

    @classmethod
    @cache
    def story_texts(cls) -> dict[str, str]:
        """Its texts under the keys that a study has for them."""
        stories = {cls.story: cls.texts, cls.named_story(): cls.named_texts}
        keyed = {with_trait(key, story): words for story, texts in stories.items() for key, words in texts.items()}
        return keyed | dict(cls.look_texts)

    @classmethod
    def named_story(cls) -> str:
        """The trait in the keys of its `named_texts`."""
        return f"{cls.story}_named"


def reliability(chance: float) -> str:
    """How often a link works, as far as participants are told or asked."""
    if chance in (0, 1):
        return "always" if chance else "never"
    return "usually" if chance > 0.5 else "seldom"


def other_node(nodes: int) -> str:
    """The node that the pretest pairs with A."""
    return "C" if nodes > 2 else "B"


def source_node(nodes: int) -> str:
    """The node that the pretest links to B."""
    return "C" if nodes > 2 else "A"


def reworded(texts: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """Another mechanism's texts with some changes, each of which takes the place of all variants of its text."""
    changed = set(map(name_of, changes))
    return {key: words for key, words in texts.items() if name_of(key) not in changed} | dict(changes)


MECHANISMS = Catalogue[type[Mechanism]]("mechanism")


def add_mechanism(mechanism: type[Mechanism]) -> None:
    """For a plugin's `register`. Whatever would break the studies of other mechanisms is refused here."""
    check_mechanism(mechanism)
    MECHANISMS.add(mechanism.name, mechanism)


def installed_mechanisms() -> tuple[type[Mechanism], ...]:
    """The built-in ones come first, so that a plugin never takes their place as a default."""
    return tuple(sorted(MECHANISMS.values(), key=lambda mechanism: not mechanism.is_built_in()))


def mechanisms_by_setting() -> dict[str, list[str]]:
    """For each setting that a mechanism brings, the names of those that read it."""
    readers: dict[str, list[str]] = {}
    for mechanism in installed_mechanisms():
        for key in mechanism.model_fields:
            readers.setdefault(key, []).append(mechanism.name)
    return readers
