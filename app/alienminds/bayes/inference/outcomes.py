"""The one likelihood table: every kind of trial, node by node. A network's row is gathered from it when needed."""

from collections.abc import Callable
from functools import cached_property, lru_cache, reduce

import numpy as np

from ..mechanisms.hidden import uncovered, visible_nodes
from ..mechanisms.interventions import Tests, fixed_set, on_and_off, zap_options
from ..node_sets import every_set, sets_of
from ..slices import row_slices
from ..trials import Floats, Ints, Mechanism, family_logs

_NUMBERS_AT_ONCE = 30_000


class Outcomes:
    """A kind of trial is a set of fixed nodes and a row of values.

    The kinds that the tests on offer can lead to are `possible`, and `test_of` marks the test behind each.
    A hidden node has the value 0, and a kind's probability is summed over both of its states.
    """

    def __init__(self, mechanism: Mechanism, nodes: int, tests: Tests) -> None:
        self._values, ways = mechanism.outcomes(nodes)
        self.on, self._visible = mechanism.on, visible_nodes(mechanism, nodes)
        self.nodes_are_alike = getattr(mechanism, "nodes_are_alike", False)
        """Whether the mechanism says that it works the same under any exchange of letters."""
        self._hidden_states = range(0, 1 << nodes, 1 << self._visible)
        self._digits = (nodes + 1) ** np.arange(nodes)
        self._number = np.zeros((nodes + 1) ** nodes, np.intp)
        self._number[self._values @ self._digits] = np.arange(len(ways))  # A sum below 0 counts from the end.
        logs = family_logs(uncovered(mechanism), self._values, every_set(nodes)[:, None])
        with np.errstate(divide="ignore"):
            logs[:, :, 0] += np.log(ways)[:, None]
        self._logs = logs.reshape(-1, nodes, 1 << nodes).transpose(1, 2, 0).copy()
        self.count = self._logs.shape[-1]

        kinds = [self.following(code) for code in zap_options(self._visible, tests)]
        self.possible: Ints = np.concatenate(kinds)
        self.test_of: Floats = np.eye(len(kinds)).repeat(list(map(len, kinds)), 0)
        self.fixed: Ints = self.possible // len(self._values)
        """The set of nodes that is fixed in each possible outcome."""
        self.values: Ints = self._values[self.possible % len(self._values)]
        """What the nodes show in each of them: (outcomes, nodes)."""

    def following(self, code: int) -> Ints:
        """The kinds of trial that the test with this code can lead to."""
        on, off = on_and_off(np.array(code), self._values.shape[1])
        fits = ((~on | (self._values == self.on)) & (~off | (self._values == 0))).all(-1)
        fits &= ~self._values[:, self._visible :].any(-1)
        kinds: Ints = fixed_set(np.array(code)) * len(self._values) + np.flatnonzero(fits)
        return kinds

    def kinds(self, values: Ints, codes: Ints) -> Ints:
        kinds: Ints = self._first_kinds[codes] + self._number[values @ self._digits]
        return kinds

    @cached_property
    def _first_kinds(self) -> Ints:
        """By a test's code, the first kind of trial in which its nodes are fixed."""
        return fixed_set(np.arange(max(zap_options(self._values.shape[1], "any")) + 1)) * len(self._values)

    def logs(self, parents: Ints, kinds: Ints) -> Floats:
        """log P(kind | network): (kinds, networks)."""
        each = [self._logs.take(kinds | state, 2) for state in self._hidden_states]
        logs = np.empty((len(kinds), len(parents)))
        _fill(logs.T, each, parents, np.add, np.logaddexp)
        return logs

    def chances(self, parents: Ints, kinds: Ints | None = None) -> Floats:
        """P(kind | network, test): (networks, kinds). By default the kinds are the `possible` ones."""
        return self.chances_of(self.possible if kinds is None else kinds)(parents)

    def chances_of(self, kinds: Ints) -> Callable[[Ints], Floats]:
        """As `chances`, for a caller that will ask about one set of networks after another."""
        each = [self._chances.take(kinds | state, 2) for state in self._hidden_states]
        return lambda parents: _fill(np.empty((len(parents), len(kinds))), each, parents, np.multiply, np.add)

    @cached_property
    def _chances(self) -> Floats:
        return np.exp(self._logs)

    @cached_property
    def who_is_on(self) -> tuple[Callable[[Ints], Floats], Floats]:
        """For a learner who sees only which nodes are on, some of the possible outcomes look alike.

        Gives a function from networks to the chance of each look, (networks, looks), and `test_of` for the looks.
        """
        on = self.values == self.on
        looks = (self.test_of.argmax(1) << on.shape[1]) + sets_of(on)
        order = looks.argsort(stable=True)
        starts = np.unique(looks[order], return_index=True)[1]
        chances_in, test_of = self.chances_of(self.possible[order]), self.test_of[order[starts]]
        if len(starts) == len(order):  # A device shows nothing else.
            return chances_in, test_of
        return lambda parents: np.add.reduceat(chances_in(parents), starts, 1), test_of


def _fill(table: Floats, by_hidden_state: list[Floats], parents: Ints, times: np.ufunc, plus: np.ufunc) -> Floats:
    """Fills `table`, (networks, kinds), with the product over the nodes, summed over the states of hidden ones."""
    for part in row_slices(len(table), table.shape[1] + 1, _NUMBERS_AT_ONCE):
        table[part] = reduce(plus, (_over_nodes(times, families, parents[part]) for families in by_hidden_state))
    return table


def _over_nodes(combine: np.ufunc, families: Floats, parents: Ints) -> Floats:
    """Of each node's entry for its parents in `families`, (nodes, sets of parents, kinds): (networks, kinds)."""
    found: Floats = families[0].take(parents[:, 0], 0)
    for node in range(1, len(families)):
        combine(found, families[node].take(parents[:, node], 0), out=found)
    return found


class AverageOutcomes(Outcomes):
    """Of a single trial, for someone who weighs several mechanisms. They have the same kinds of trial."""

    def __init__(self, mechanisms: tuple[Mechanism, ...], weights: tuple[float, ...], nodes: int, tests: Tests) -> None:
        super().__init__(mechanisms[0], nodes, tests)
        self._each, self._weights = [Outcomes(mechanism, nodes, tests) for mechanism in mechanisms], weights
        self.nodes_are_alike = all(own.nodes_are_alike for own in self._each)

    def logs(self, parents: Ints, kinds: Ints) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.chances(parents, kinds).T, order="C")

    def chances_of(self, kinds: Ints) -> Callable[[Ints], Floats]:
        each = [(own.chances_of(kinds), weight) for own, weight in zip(self._each, self._weights, strict=True)]
        return lambda parents: np.asarray(sum(weight * chances_in(parents) for chances_in, weight in each))


outcomes_of = lru_cache(maxsize=32)(Outcomes)
average_outcomes_of = lru_cache(maxsize=4)(AverageOutcomes)
