"""The mutation sampler of Davis and Rehder: a reasoner who thinks through only a few states of a network."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ..node_sets import bits, singletons
from ..trials import Floats
from .network import Levels, TableNetwork
from .variables import OFF_AND_ON

MOST_VARIABLES = 12
MOST_STATES = 10_000
_UNVISITED = 1e-10
"""Every state counts as visited this often, so that a chain which never meets what is given answers 0.5."""


def mutation_sampler(
    network: TableNetwork,
    variable: str,
    given: Levels | None = None,
    do: Levels | None = None,
    states: int | Sequence[int] = 6,
) -> Floats:
    """The chance that the variable is on, from the expected visits of a chain of so many `states`, or of each number.

    The chain starts with all on or all off. It proposes flipping one variable, and accepts with the ratio of the two
    states' probabilities. What is done stays as it was set, and its own table is left out.
    """
    lengths, names = np.asarray(states), network.names
    if lengths.dtype.kind not in "iu" or not lengths.size or not ((lengths >= 1) & (lengths <= MOST_STATES)).all():
        raise ValueError(f"states is a whole number from 1 to {MOST_STATES:,}, or a list of them.")
    if len(names) > MOST_VARIABLES or any(own.levels != OFF_AND_ON for own in network.variables.values()):
        raise ValueError(f"The mutation sampler takes up to {MOST_VARIABLES} variables, each of them off or on.")
    network.query(variable, given, do)  # Refuses a question that has no answer.
    seen, done = ({name: network.level(name, x) for name, x in (each or {}).items()} for each in (given, do))
    free = [name for name in names if name not in done]
    every = np.arange(1 << len(free))
    levels = dict(zip(free, bits(every, len(free)).T.astype(np.intp), strict=True))
    levels |= {name: np.full(len(every), level) for name, level in done.items()}
    tables = (network.variables[x].table[tuple(levels[y] for y in (*network.variables[x].parents, x))] for x in free)
    visits = _expected_visits(reduce(np.multiply, tables, np.ones(len(every))), int(lengths.max()))[lengths - 1]
    fits = reduce(np.logical_and, (levels[name] == level for name, level in seen.items()), every >= 0)
    return np.asarray(visits @ (fits * levels[variable]) / (visits @ fits))


def _expected_visits(joint: Floats, longest: int) -> Floats:
    """For chains of 1, 2... states, the start included. A state's number has a bit for each variable."""
    neighbours = np.arange(len(joint))[:, None] ^ singletons(len(joint).bit_length() - 1)
    here, there = joint[:, None], joint[neighbours]
    # From a state that cannot happen, such as a start may be, every proposal is accepted.
    moves = np.divide(there, here, out=np.ones_like(there), where=there < here) / neighbours.shape[1]
    returns, stays = np.take_along_axis(moves, neighbours, 0), 1 - moves.sum(1)
    where = np.zeros((longest, len(joint)))
    where[0, [0, -1]] = 0.5
    for step in range(1, longest):
        where[step] = where[step - 1] * stays + (where[step - 1][neighbours] * returns).sum(1)
    return np.asarray(where.cumsum(0) + _UNVISITED)
