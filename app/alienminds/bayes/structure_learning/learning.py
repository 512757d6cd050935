"""Learning a network from a table, in any of the four ways."""

from dataclasses import dataclass, field
from itertools import permutations
from math import inf
from typing import Any, Literal

import numpy as np

from ..graphs.networks import Link
from ..node_sets import members
from ..trials import Floats
from .cases import Cases
from .constraints import LEVEL, deduce_class
from .families import affordable_parents, table_families
from .markov_class import MarkovClass, class_of
from .mcmc import SWEEPS, sample_links
from .missing import structural_em
from .orders import sample_orders
from .search import search
from .variables import Variables, read_variables

Method = Literal["search", "mcmc", "order", "constraints"]
MOST_VARIABLES = {"search": 40, "mcmc": 20, "order": 20, "constraints": 40}
NamedLink = tuple[str, str]


@dataclass(frozen=True)
class LearnedNetwork:
    """Links are pairs of a cause and an effect, by name. What a method does not give is None, or empty."""

    levels: dict[str, list[str]]
    """The variables, with their labels."""
    links: dict[NamedLink, float]
    """Every possible link's probability. The constraint-based learner gives an undirected link 0.5 each way."""
    rows: int
    """How many the method used."""
    notes: list[str] = field(default_factory=list)
    score: float | None = None
    """The log marginal likelihood of the network that search found."""
    undirected: frozenset[NamedLink] = frozenset()
    """The links whose direction the data leave open, both ways round."""
    conflicts: frozenset[NamedLink] = frozenset()
    """Those of them on whose direction the tests contradict each other."""
    link_errors: dict[NamedLink, float] = field(default_factory=dict)
    """MCMC's standard errors."""
    largest_gap: float | None = None
    """Between the probabilities that two independent groups of chains give one link."""
    chains_agree: bool | None = None

    def likely_links(self, least: float = 0.5) -> list[NamedLink]:
        return [link for link, probability in self.links.items() if probability >= least]


def check_size(variables: int, method: str) -> None:
    if method not in MOST_VARIABLES:
        raise ValueError(f"method is one of {', '.join(MOST_VARIABLES)}, not {method!r}.")
    if variables > MOST_VARIABLES[method]:
        others = " and ".join(other for other, most in MOST_VARIABLES.items() if variables <= most)
        raise ValueError(
            f"The method {method} takes up to {MOST_VARIABLES[method]} variables, and the table has {variables:,}. "
            f"Leave some out{f', or try the methods {others}' if others else ''}."
        )


def learn_structure(
    table: Any,
    method: Method = "search",
    intervened: str | None = None,
    seed: int | np.random.Generator = 0,
    *,
    prior_size: float = 1,
    restarts: int = 6,
    sweeps: int = SWEEPS,
    level: float = LEVEL,
) -> LearnedNetwork:
    """`table` is a data frame, or a mapping from names to columns. None, NaN and empty text are missing.

    `intervened` names a column whose cells name the variables that were set, or number them from 1.
    """
    if not (0 < prior_size < inf and restarts >= 1 and sweeps >= 1):
        raise ValueError("prior_size needs to be above 0, and restarts and sweeps 1 or more.")
    variables, rng = read_variables(table, intervened), np.random.default_rng(seed)
    check_size(len(variables.levels), method)
    if method == "search":
        found = _by_search(variables, prior_size, restarts, rng)
    elif method == "constraints":
        found = _by_constraints(variables, level)
    else:
        found = _by_mcmc(variables, method, prior_size, sweeps, rng)
    if variables.constant:
        shown = ", ".join(name[:60] for name in variables.constant[:20])
        found.notes.append(f"Columns that are left out, as they do not vary: {shown}.")
    return found


def _by_search(variables: Variables, prior_size: float, restarts: int, rng: np.random.Generator) -> LearnedNetwork:
    cases, notes = variables.cases, []
    orders = [rng.permutation(cases.nodes).tolist() for _ in range(restarts)]
    if incomplete := _rows(cases.only(~cases.complete)):
        found = structural_em(cases, prior_size, orders, rng)
        notes.append(
            f"Rows with missing cells, which structural EM fills in: {incomplete:,}. The score is that of the "
            "expected counts."
        )
    else:
        found = search(cases, prior_size, orders)
    probability = np.zeros((cases.nodes, cases.nodes))
    for node, parents in enumerate(found.parents):
        probability[members(parents), node] = 1
    tables = (cases.states[members(own | 1 << node)].prod(dtype=float) for node, own in enumerate(found.parents) if own)
    if max(tables, default=0) > _rows(cases):
        notes.append(
            "Some variable's table has more cells than there are rows, so its links may well be due to chance."
        )
    undirected = _both_ways(variables, class_of(found.parents, cases).undirected)
    return LearnedNetwork(
        variables.levels, _named(variables, probability), _rows(cases), notes, found.score, undirected
    )


def _by_constraints(variables: Variables, level: float) -> LearnedNetwork:
    cases, notes = variables.cases.only(np.asarray(~variables.cases.fixed.any(0))), []
    if not _rows(cases):
        raise ValueError("The constraint-based learner needs rows in which nothing was set. Try the method search.")
    if left_out := _rows(variables.cases) - _rows(cases):
        notes.append(f"Rows with a variable set, which this method leaves out: {left_out:,}.")
    if incomplete := _rows(cases.only(~cases.complete)):
        notes.append(f"Rows with missing cells, which count in the tests that need none of those: {incomplete:,}.")
    found, stopped_at = deduce_class(cases, level)
    if stopped_at is not None:
        notes.append(
            f"The tests were given up to {stopped_at} other variables, as more would take too long. So some links may "
            "be indirect."
        )
    return LearnedNetwork(
        variables.levels,
        _named(variables, _as_shares(found, cases.nodes)),
        _rows(cases),
        notes,
        undirected=_both_ways(variables, found.undirected),
        conflicts=_both_ways(variables, found.conflicts),
    )


def _as_shares(found: MarkovClass, nodes: int) -> Floats:
    shares = np.zeros((nodes, nodes))
    for link in found.directed:
        shares[link] = 1
    for link in found.undirected:
        shares[link] = shares[link[::-1]] = 0.5
    return shares


def _by_mcmc(
    variables: Variables, method: str, prior_size: float, sweeps: int, rng: np.random.Generator
) -> LearnedNetwork:
    cases, notes = variables.cases.only(variables.cases.complete), []
    if not _rows(cases):
        raise ValueError("MCMC needs rows with no missing cell. Try the method search, which fills them in.")
    if left_out := _rows(variables.cases) - _rows(cases):
        notes.append(f"Rows with missing cells, which MCMC leaves out and search would use: {left_out:,}.")
    if (most_parents := affordable_parents(cases.nodes)) < cases.nodes - 1:
        notes.append(
            f"With {cases.nodes} variables, MCMC weighs networks in which each has up to {most_parents} causes."
        )
    if method == "order":
        notes.append("The prior over orders favours some directions, so these can look surer than the data make them.")
    sample = sample_links if method == "mcmc" else sample_orders
    found = sample(table_families(cases, prior_size, most_parents), rng, sweeps)
    return LearnedNetwork(
        variables.levels,
        _named(variables, found.probability),
        _rows(cases),
        notes,
        link_errors=_named(variables, found.standard_error),
        largest_gap=found.largest_gap,
        chains_agree=found.agree,
    )


def _rows(cases: Cases) -> int:
    return round(float(cases.counts.sum()))


def _named(variables: Variables, by_link: Floats) -> dict[NamedLink, float]:
    values = by_link[~np.eye(len(by_link), dtype=bool)].tolist()
    return dict(zip(permutations(variables.levels, 2), values, strict=True))


def _both_ways(variables: Variables, links: frozenset[Link]) -> frozenset[NamedLink]:
    names = [*variables.levels]
    return frozenset((names[a], names[b]) for link in links for a, b in (link, link[::-1]))
