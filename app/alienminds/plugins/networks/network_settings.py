"""The settings that say which networks a block can have, and the worlds that follow from them."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, Self, cast

from markupsafe import Markup
from pydantic import ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from alienminds import bayes
from alienminds.bayes.graphs.candidates import MOST_NODES, Candidates
from alienminds.bayes.mechanisms.hidden import visible_nodes
from alienminds.bayes.mechanisms.interventions import Tests
from alienminds.bayes.trials import Mechanism
from alienminds.engine.problems import MAX_PROBLEMS, ProblemTask
from alienminds.engine.run import Json
from alienminds.engine.task_settings import Notice, missed_problems
from alienminds.typed_numbers import read_whole_number

from .common import drawn_networks
from .mechanism import MECHANISMS
from .mechanism_settings import WithMechanism
from .network_lists import MOST_IN_A_LIST, MOST_ON_A_SCREEN, read_lines, read_networks, require_distinct

_LONG = 50_000


class Priors(NamedTuple):
    networks: bayes.NetworkPrior | None = None
    strengths: bayes.StrengthPrior | None = None

    def __str__(self) -> str:
        """In words, or empty where there are none."""
        priors = zip(("networks", "strengths"), self, strict=True)
        return ", and ".join(f"a prior over {kind} ({prior})" for kind, prior in priors if prior)


@lru_cache(maxsize=512)
def world_of(mechanism: Mechanism, networks: str, nodes: int, tests: Tests, priors: Priors) -> bayes.World:
    """Conditions and versions share a world, whose tables can be large."""
    candidates = _candidates(networks, nodes)
    prior = priors.networks and priors.networks.among(candidates)
    return bayes.World(mechanism, candidates, tests=tests, prior=prior, strength_prior=priors.strengths)


def _has_own_candidates(problems: str) -> bool:
    return "|" in problems


def _nodes_named(problem: str) -> int:
    """The fewest nodes, counting from A, that hold all of a problem's candidates."""
    return max(2, *(network.nodes for network in bayes.parse_answer(problem)))


def _differ_in_size(problems: str, nodes: int) -> bool:
    """Whether some problems with their own candidates link the last node, and others stop short of it."""
    sizes = set(map(_nodes_named, problems.splitlines())) if _has_own_candidates(problems) else set()
    return nodes in sizes and len(sizes) > 1


@lru_cache(maxsize=512)
def _candidates(networks: str, nodes: int) -> Candidates:
    listed = bayes.PAPER_NETWORKS if networks == "paper" else "all" if networks == "all" else networks.splitlines()
    return Candidates.of(listed, nodes)


class WithNetworks(WithMechanism, ProblemTask):
    """A field is checked against those above it."""

    model_config = ConfigDict(validate_default=True)
    line_key = "network"
    line_advice = "The true network, such as A>B B>C, or its candidates with | between them."
    line_editor = "network-problem"
    usual_problem_settings = ("nodes", "script")

    nodes: int = Field(
        3,
        ge=2,
        le=MOST_NODES,
        title="Nodes",
        description="How many aliens or lights there are, or the most in any problem.",
    )
    problems: str = Field(
        "",
        max_length=_LONG,
        title="Problems",
        description="Optional. A line for each problem: its own candidates, such as A>B B>C | B>A B>C, of which one is "
        "drawn to be true; or else its true network alone. Blocks are dealt from the list.",
        json_schema_extra={"editor": "network-problems"},
    )
    problem_nodes: Literal["own", "all"] = Field(
        "own",
        title="Nodes in a smaller problem",
        description="Where only some problems' candidates link the last node, the others stop at their own last "
        "letter, or else show all nodes.",
        json_schema_extra={"labels": {"own": "Only its own", "all": "All nodes"}},
    )
    networks: str = Field(
        "paper",
        max_length=_LONG,
        title="Candidate networks",
        description="paper for the 18 with one or two links, all for every acyclic network, or a line for each of "
        "your own, such as A>B B>C.",
        json_schema_extra={"editor": "networks"},
    )
    tests: Tests = Field(
        "one",
        title="Kind of test",
        description="Act on one node; or, on a device, fix any lights on or off, or none.",
        json_schema_extra={"labels": {"one": "One node", "any": "Any lights"}},
    )

    @classmethod
    def _above(cls, info: ValidationInfo) -> Self | None:
        """The settings above the field that is being checked, or None if any has a fault, which is then reported."""
        names = list(cls.model_fields)
        if not info.data.keys() >= {*names[: names.index(str(info.field_name))]}:
            return None
        task = cast(Self, cls.model_construct(**info.data))
        try:
            _ = task.mechanism_in_use
        except ValidationError:
            return None
        return task

    @staticmethod
    def _shared_candidates(info: ValidationInfo) -> Candidates | None:
        """Those of every block, unless each problem has its own or the settings that give them have a fault."""
        known = info.data
        if not {"nodes", "problems", "networks"} <= known.keys() or _has_own_candidates(known["problems"]):
            return None
        return _candidates(known["networks"], known["nodes"])

    @classmethod
    def making_room_for(cls, values: Json, changed: Collection[str]) -> Json:
        """The paper's 18 networks fit three nodes only."""
        resized = "nodes" in changed and str(values["nodes"]).strip() != "3"
        if resized and "networks" not in changed and values["networks"] == "paper":
            return values | {"networks": "all"}
        return values

    @classmethod
    def with_stored_meaning(cls, study: Json) -> Json:
        """Settings that were written before `problem_nodes` existed showed every node in a problem, and still do."""
        if "problem_nodes" in study:
            return study
        conditions = listed.values() if isinstance(listed := study.get("conditions"), dict) else ()
        for design in (study, *(study | changes for changes in conditions if isinstance(changes, dict))):
            with suppress(ValueError):  # An exported file may have been edited, and its faults are reported later.
                problems = "\n".join(map("|".join, read_lines(design.get("problems", ""), MOST_NODES)))
                if _differ_in_size(problems, read_whole_number(str(design.get("nodes", 3)))):
                    return study | {"problem_nodes": "all"}
        return study

    @field_validator("nodes")
    @classmethod
    def _suits_the_mechanisms_settings(cls, nodes: int, info: ValidationInfo) -> int:
        if task := cls._above(info):
            task.mechanism_in_use.check_nodes(nodes)
        return nodes

    @field_validator("problems", mode="before")
    @classmethod
    def _tidied_problems(cls, given: object, info: ValidationInfo) -> str:
        problems = read_lines(given, info.data.get("nodes", MOST_NODES))
        if len(problems) > MAX_PROBLEMS:
            raise ValueError(f"there can be at most {MAX_PROBLEMS}")
        for number, networks in enumerate(problems, 1):
            if (len(networks) > 1) != (len(problems[0]) > 1):
                raise ValueError(f"problem {number}: give either candidates on every line, or one true network on each")
            if len(networks) > 1:
                require_distinct(networks, MOST_ON_A_SCREEN, f"problem {number}")
        return "\n".join(" | ".join(networks) for networks in problems)

    @field_validator("networks", mode="before")
    @classmethod
    def _tidied_networks(cls, given: object, info: ValidationInfo) -> str:
        if not {"nodes", "problems"} <= info.data.keys():
            return "all"  # Their own faults are reported.
        nodes, problems = info.data["nodes"], info.data["problems"]
        if (networks := str(given).strip().lower()) not in ("paper", "all"):
            listed = [network for line in read_lines(given, nodes) for network in line]
            require_distinct(listed, MOST_IN_A_LIST, "give paper, all or a list, which")
            networks = "\n".join(listed)
        if _has_own_candidates(problems):
            return networks
        if networks == "paper" and nodes != 3:
            raise ValueError(f"the paper's 18 have 3 nodes. With {nodes}, give all or a list")
        for truth in problems.splitlines():
            if networks != "all" and not _candidates(networks, nodes).holds(truth):
                raise ValueError(f"the problem {truth} is not among them")
        return networks

    @field_validator("tests")
    @classmethod
    def _suits_the_nodes(cls, tests: str, info: ValidationInfo) -> str:
        chosen = MECHANISMS.get(info.data.get("mechanism", ""))
        if tests == "any" and chosen and not chosen.free_tests:
            able = " or ".join(name for name, mechanism in MECHANISMS.items() if mechanism.free_tests)
            raise ValueError(f"{chosen.one_node} cannot be switched off, so any needs the mechanism {able}")
        return tests

    @property
    def candidates(self) -> Literal["paper", "all", "list", "problem"]:
        """Where a block's candidates come from."""
        if _has_own_candidates(self.problems):
            return "problem"
        return "paper" if self.networks == "paper" else "all" if self.networks == "all" else "list"

    @property
    def problem_lines(self) -> list[str]:
        return self.problems.splitlines()

    def drawn_line(self, line: str) -> Markup | None:
        return drawn_networks(line, self.nodes, in_a_ring=True)

    @classmethod
    def read_for_editor(cls, text: str) -> str:
        return "|".join(map(str, read_networks(text, MOST_NODES)))

    @cached_property
    def listed_problems(self) -> list[list[str]]:
        return [line.split(" | ") for line in self.problem_lines]

    @cached_property
    def world(self) -> bayes.World:
        """Where problems have their own candidates, this is that of the first with the most nodes."""
        return self.world_with(max(self.listed_problems, key=self.nodes_in) if self.candidates == "problem" else None)

    def worlds(self) -> list[bayes.World]:
        """Each problem's, if they have their own candidates, and otherwise the one of all blocks."""
        return list(map(self.world_with, self.listed_problems)) if self.candidates == "problem" else [self.world]

    @cached_property
    def node_counts(self) -> list[int]:
        """The numbers of nodes that a block can have, from the least."""
        if self.problem_nodes == "own" and _differ_in_size(self.problems, self.nodes):
            return sorted(set(map(_nodes_named, self.problems.splitlines())))
        return [self.nodes]

    @property
    def visible_nodes(self) -> int:
        """How many of the nodes, from A on, can be seen and tested."""
        return visible_nodes(self.process, self.nodes)

    def nodes_in(self, candidates: list[str] | None) -> int:
        """For a block with these candidates of its own."""
        return _nodes_named("|".join(candidates)) if candidates and len(self.node_counts) > 1 else self.nodes

    def world_with(self, candidates: list[str] | None) -> bayes.World:
        networks = "\n".join(sorted(candidates)) if candidates else self.networks
        return world_of(self.process, networks, self.nodes_in(candidates), self.kind_of_tests, self.priors)

    @cached_property
    def priors(self) -> Priors:
        return Priors()

    @property
    def kind_of_tests(self) -> Tests:
        return self.tests

    def notices(self) -> Sequence[Notice]:
        return missed_problems(self.problem_order, len(self.listed_problems), self.blocks)

    def why_unused(self, setting: str) -> str | None:
        if setting == "networks" and self.candidates == "problem":
            return "each problem lists its own candidates"
        return super().why_unused(setting)
