"""What the tasks with networks share: some settings, answers, and drawing stimuli."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray
from pydantic import Field

from alienminds import bayes
from alienminds.bayes.graphs.networks import LETTERS
from alienminds.bayes.trials import Ints
from alienminds.engine.problems import balanced_sample
from alienminds.engine.record import Belief
from alienminds.engine.run import Json, Step
from alienminds.engine.task import Task
from alienminds.errors import Refusal

from .blocks import Block, batches

ObservedTrials = Annotated[
    int, Field(le=100, title="Observed trials", description="Trials in each block that are only watched.")
]


@dataclass(frozen=True)
class NetworkAnswer(Step):
    """A step that takes one of the candidate networks, or with `several`, one or more."""

    nodes: int
    candidates: tuple[str, ...] | None
    """None allows any network of that many nodes."""
    several: bool

    def check(self, answer: object) -> Any:
        if answer in (self.candidates or ()):
            return answer
        try:
            networks = bayes.parse_answer(answer) if isinstance(answer, str) and len(answer) < 2000 else frozenset()
        except ValueError:
            networks = frozenset()
        if networks and (self.several or len(networks) == 1) and all(map(self._allows, networks)):
            return bayes.format_answer(networks)
        count = "one or more, joined by |," if self.several else "one"
        listed = f"these networks: {', '.join(self.candidates or ())}"
        among = listed if self.candidates else f"the networks of {LETTERS[: self.nodes]} that have no loop"
        raise Refusal(f"This step takes {count} of {among}.")

    def _allows(self, network: bayes.Network) -> bool:
        return str(network) in self.candidates if self.candidates else network.nodes <= self.nodes


class NetworkTask(Task):
    study_title = "The alien mind readers"
    counted_traits: ClassVar = {"trials": {"one_trial", "many_trials"}, "zapped_trials": {"one_test", "many_tests"}}
    dashboard_files: ClassVar = (
        "plugins/networks/pictures.css",
        "plugins/networks/dashboard/dashboard.css",
        "plugins/networks/dashboard/labels.js",
        "plugins/networks/dashboard/editors.js",
    )
    replay_template: ClassVar = "plugins/networks/replay.html"
    example_values: ClassVar = {"alien": "A", "thinker": "A", "reader": "B"}

    blocks: int = Field(
        8, ge=1, le=200, title="Blocks", description="Each block has new aliens or a new device, with its own network."
    )
    trials: ObservedTrials = Field(10, ge=1)
    gap_ms: int = Field(
        300,
        ge=100,
        le=5000,
        title="Gap before a trial (ms)",
        description="The balloons or lights stay blank this long, so that two identical trials look like two.",
    )

    @property
    @abstractmethod
    def world(self) -> bayes.World:
        """What the ideal observer knows in a block."""

    def drawn_cell(self, value: object, stimuli: Json) -> Markup | None:
        return drawn_networks(value, *self.picture_layout(stimuli)) if isinstance(value, str) and ">" in value else None

    def picture_layout(self, stimuli: Json) -> tuple[int, bool]:
        """How many nodes a block has, and whether they stand in a ring even if there are three."""
        return 3, False


def drawn_networks(names: str, nodes: int, in_a_ring: bool) -> Markup:
    """Labels for dashboard/labels.js to put pictures on. Several names have | between them."""
    label = Markup('<span class="network" data-nodes="{}"' + (" data-ring" if in_a_ring else "") + ">{}</span>")
    return Markup().join(label.format(nodes, name.strip()) for name in names.split("|") if name)


def draw_by_type(world: bayes.World, blocks: int, rng: np.random.Generator) -> list[str]:
    """Each block's true network. The types fill equal shares, and a network is then drawn within its type."""
    by_type: dict[str, list[str]] = {}
    for network in world.networks:
        by_type.setdefault(network.type, []).append(str(network))
    groups = list(by_type.values())
    return [
        groups[i][int(u * len(groups[i]))]
        for i, u in zip(balanced_sample(len(groups), blocks, rng), rng.random(blocks), strict=True)
    ]


def as_lines(spelling: NDArray[np.str_], shown: Ints) -> list[list[str]]:
    """Each block's trials, as `TUS JOF JOF`."""
    return [list(map(" ".join, block)) for block in spelling.astype(object)[shown].tolist()]


def leading_beliefs(blocks: Sequence[Block]) -> Belief | None:
    """For the replay of the first of the blocks, if there is one."""
    for _, batch in batches(blocks):
        candidates = batch.world.candidates
        return Belief.leading(batch.history.ideal[0], candidates.name, candidates.index(blocks[0].true_network))
    return None
