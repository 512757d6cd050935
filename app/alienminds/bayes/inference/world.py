"""The ideal observer: a mechanism, the candidate networks, and the tests on offer."""

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from math import inf, prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..graphs.candidates import Candidates
from ..graphs.network_prior import NetworkPrior
from ..graphs.networks import PAPER_NETWORKS, Network
from ..mechanisms.hidden import visible_nodes
from ..mechanisms.interventions import Tests, on_and_off, read_zapped, zap_name, zap_options
from ..numbering import distinct_keys, numbered
from ..numerics import all_within, first_true, peak, softmax, sums
from ..trials import Floats, ImpossibleDataError, Ints, Mechanism, probability
from .forecasts import Forecast, forecast_of
from .outcomes import Outcomes, average_outcomes_of, outcomes_of
from .strengths import StrengthPrior, UnknownStrengths

_FEW = 10_000
"""With fewer numbers than this, finding the kinds of trial that occur costs more than it saves."""
_RULED_OUT = -1e200
"""Stands for the log of 0, which would turn a count of 0 into NaN."""


class World:
    """What the ideal observer knows: the mechanism, and the candidates with their prior.

    `networks` is a list, or `all` for every acyclic network. `words` has the shape (..., trials, nodes), and holds
    text, word numbers, or a device's states. `zapped` has the shape (..., trials), or broadcasts to it, and holds
    tests as text or as indices of `zaps`. The last axis of each result follows `networks`.

    `prior` is a `NetworkPrior`, or a weight for each candidate. By default they are equally likely. With a
    `strength_prior`, trials still come from `mechanism`, but the observer does not know that.
    """

    def __init__(
        self,
        mechanism: Mechanism,
        networks: Iterable[Network | str] | str | Candidates = PAPER_NETWORKS,
        nodes: int | None = None,
        tests: Tests = "one",
        prior: NetworkPrior | ArrayLike | None = None,
        strength_prior: StrengthPrior | None = None,
    ) -> None:
        if tests not in ("one", "any") or (tests == "any" and not mechanism.switches_off):
            raise ValueError("tests is 'one', or 'any' where nodes can be switched off.")
        self.mechanism, self.tests = mechanism, tests
        self.candidates = networks if isinstance(networks, Candidates) else Candidates.of(networks, nodes)
        self.nodes = self.candidates.nodes
        self.visible = visible_nodes(mechanism, self.nodes)
        """How many of the nodes, from A on, can be seen and tested."""
        weights = _weights(self.candidates, prior)
        self.prior: Floats = weights / weights.sum()
        self.log_prior: Floats = np.log(weights / weights.max())
        """Beside the likeliest candidate, so it is 0 throughout where all are alike."""
        self.strength_prior = strength_prior
        self._assumed = strength_prior.mechanisms if strength_prior else (mechanism,)
        self.unknown_strengths = UnknownStrengths(strength_prior, self.candidates, tests) if strength_prior else None

    def __repr__(self) -> str:
        return f"<World of {len(self.candidates)} networks, with {self.mechanism}>"

    @cached_property
    def networks(self) -> tuple[Network, ...]:
        return tuple(map(Network.of_parents, self.candidates.parents.tolist()))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(map(self.candidates.name, range(len(self.candidates))))

    @cached_property
    def zaps(self) -> tuple[str, ...]:
        """The tests on offer. The single nodes come first."""
        return tuple(map(zap_name, zap_options(self.visible, self.tests)))

    @cached_property
    def single_zaps(self) -> World:
        """The same world, where a test zaps one node."""
        if self.tests == "one":
            return self
        return World(self.mechanism, self.candidates, prior=self.prior, strength_prior=self.strength_prior)

    @property
    def hypotheses(self) -> int:
        """How many pairs of a network and a mechanism the observer weighs."""
        return len(self.candidates) * len(self._assumed)

    @property
    def outcomes(self) -> Outcomes:
        """Where strengths are unknown, these are the chances of a block's first trial."""
        return self._outcomes_under(self._assumed)

    @cached_property
    def outcomes_as_tested(self) -> Outcomes:
        """As the rational test models see them."""
        return self._outcomes_under(tuple(mechanism.as_tested() for mechanism in self._assumed))

    def _outcomes_under(self, mechanisms: tuple[Mechanism, ...]) -> Outcomes:
        if self.strength_prior:
            return average_outcomes_of(mechanisms, self.strength_prior.weights, self.nodes, self.tests)
        return outcomes_of(mechanisms[0], self.nodes, self.tests)

    @property
    def forecast(self) -> Forecast:
        return forecast_of(self.outcomes, self.candidates)

    def forecast_after(self, strengths: Floats | None) -> Forecast:
        """For observers who have come to these beliefs about strengths, if they have any."""
        if self.unknown_strengths is None or strengths is None:
            return self.forecast
        return self.unknown_strengths.forecast(strengths)

    def sample(self, networks: ArrayLike, zapped: ArrayLike, rng: np.random.Generator) -> Ints:
        """Word numbers or states for blocks of trials. `networks` has the shape (...): each block's true network."""
        names, numbers = numbered(np.asarray(networks).astype(str))
        parents = np.array([Network.parse(name).parent_sets(self.nodes) for name in names], np.intp)
        return self._sample(parents.reshape(-1, self.nodes)[numbers], zapped, rng)

    def sample_numbered(self, networks: Ints, zapped: ArrayLike, rng: np.random.Generator) -> Ints:
        """As `sample`, and quicker, with each block's network given as its position among the candidates."""
        return self._sample(self.candidates.parents[networks], zapped, rng)

    def _sample(self, parents: Ints, zapped: ArrayLike, rng: np.random.Generator) -> Ints:
        on, off = on_and_off(read_zapped(zapped, self.visible, self.tests), self.nodes)
        if off.any() and not self.mechanism.switches_off:
            raise ValueError("An alien can be zapped, but not switched off.")
        each: tuple[Any, ...] = np.broadcast_arrays(parents[..., None, :], on, off)
        parents, on, off = each
        return self.mechanism.sample(parents, on, off, rng)

    @cached_property
    def _whole_table(self) -> Floats | None:
        """Of `logs_by_kind`, if it is small."""
        kinds = self.outcomes.count
        return self.outcomes.logs(self.candidates.parents, np.arange(kinds)) if kinds * len(self.prior) < _FEW else None

    def kinds(self, words: ArrayLike, zapped: ArrayLike | None) -> Ints:
        """Each trial's kind, as `outcomes` numbers them."""
        return self.outcomes.kinds(*read_trials(self.mechanism, words, zapped, self.nodes, self.tests))

    def _read(self, words: ArrayLike, zapped: ArrayLike | None) -> tuple[Floats, Ints]:
        """Rows of log likelihoods, (rows, networks), and each trial's index there."""
        kinds = self.kinds(words, zapped)
        if self.unknown_strengths:  # Each trial then depends on those before it, and has a row of its own.
            logs = self.unknown_strengths.follow(kinds)[0].reshape(-1, len(self.candidates))
            return logs, np.arange(kinds.size).reshape(kinds.shape)
        return self.logs_by_kind(kinds)

    def logs_by_kind(self, kinds: Ints) -> tuple[Floats, Ints]:
        """The log likelihoods of the kinds of trial that occur, (kinds, networks), and each trial's index there."""
        if kinds.size * len(self.prior) < _FEW and self._whole_table is not None:
            return self._whole_table, kinds
        occurring, trials = distinct_keys(kinds, self.outcomes.count)
        return self.outcomes.logs(self.candidates.parents, occurring), trials

    def likelihood(self, words: ArrayLike, zapped: ArrayLike | None = None) -> Floats:
        """The probability of each trial's pattern of words, or of its states: (..., trials, networks).

        Where strengths are unknown, it is given the block's earlier trials, so the product is the block's probability.
        """
        logs, trials = self._read(words, zapped)
        return np.exp(logs)[trials]

    def log_likelihood(self, words: ArrayLike, zapped: ArrayLike | None = None) -> Floats:
        """The natural log of `likelihood`. Refuses a block that no candidate could have produced."""
        logs, trials = self._read(words, zapped)
        each = logs[trials]
        self.require_possible(each)
        return each

    def posterior(self, words: ArrayLike, zapped: ArrayLike | None = None) -> Floats:
        """The belief after all of a block's trials: (..., networks)."""
        if self.unknown_strengths:
            return softmax(self.log_likelihood(words, zapped).sum(-2) + self.log_prior)
        logs, trials = self.logs_by_kind(self.kinds(words, zapped))
        *batch, length = trials.shape
        blocks, kinds = prod(batch), len(logs)
        # Count each block's trials by kind. The belief is then one product of matrices.
        cells = trials.reshape(blocks, length).T + np.arange(blocks) * kinds
        counts = np.bincount(cells.ravel("K"), None, blocks * kinds).reshape(blocks, kinds)
        totals = counts.astype(float).dot(np.maximum(logs, _RULED_OUT))
        totals += self.log_prior
        if not all_within(best := peak(totals), _RULED_OUT / 2, inf):
            self.require_possible(logs[trials])
        return softmax(totals, best).reshape(*batch, len(self.prior))

    def strength_posterior(self, words: ArrayLike, zapped: ArrayLike | None = None) -> Floats:
        """The belief in each of `strength_prior.mechanisms`, if each network is true: (..., networks, mechanisms)."""
        if not self.unknown_strengths:
            raise ValueError("This world has no strength_prior, so its observer knows the strengths.")
        logs, strengths = self.unknown_strengths.follow(self.kinds(words, zapped))
        self.require_possible(logs)
        return strengths

    def posterior_by_trial(self, words: ArrayLike, zapped: ArrayLike | None = None, forgetting: float = 0) -> Floats:
        """The belief after each trial: (..., trials, networks).

        A forgetful observer mixes its belief with the prior, by the share `forgetting`, before each update.
        """
        if not probability("forgetting", forgetting):
            logs = self.log_likelihood(words, zapped)
            logs[..., :1, :] += self.log_prior
            for before, after in pairwise(np.moveaxis(logs, -2, 0)):  # Several times as quick as cumsum on this axis.
                after += before
            return softmax(logs)
        likelihoods = self.likelihood(words, zapped)
        if not likelihoods.any(-1).all():
            self.log_likelihood(words, zapped)  # Names the block.
        belief = self.prior
        for trial in np.moveaxis(likelihoods, -2, 0):
            belief = trial[:] = update_forgetfully(belief, trial, forgetting, forgetting * self.prior)
        return likelihoods

    def require_possible(self, logs: Floats) -> None:
        """`logs` holds the log likelihoods of blocks: (..., trials, networks)."""
        impossible = np.isneginf(peak(logs.sum(-2))[..., 0])
        if impossible.any():
            block = first_true(impossible)
            trial = int(np.isneginf(logs[block].cumsum(0).max(-1)).argmax()) + 1
            assumed = self.strength_prior or self.mechanism
            reason = f"no candidate network can produce what it shows up to trial {trial} with {assumed}"
            raise ImpossibleDataError(block, f"{reason}, given its zaps", trial)


def _weights(candidates: Candidates, prior: NetworkPrior | ArrayLike | None) -> Floats:
    if isinstance(prior, NetworkPrior):
        return prior.over(candidates)
    weights = np.ones(len(candidates)) if prior is None else np.asarray(prior, float)
    if weights.shape != (len(candidates),) or not ((weights > 0) & np.isfinite(weights)).all():
        raise ValueError(f"prior is a NetworkPrior, or a weight above 0 for each of the {len(candidates):,} networks.")
    return weights


def update_forgetfully(belief: Floats, likelihood: Floats, forgetting: float, restored: Floats) -> Floats:
    """The belief after one more trial, once the share `forgetting` has given way to `restored`, that of the prior."""
    after: Floats = np.multiply(belief, 1 - forgetting, out=np.empty(likelihood.shape))
    after += restored
    after *= likelihood
    after /= sums(after)
    return after


def read_trials(
    mechanism: Mechanism, words: ArrayLike, zapped: ArrayLike | None, nodes: int, tests: Tests = "one"
) -> tuple[Ints, Ints]:
    """Check trials. Gives the mechanism's values, (..., trials, nodes), and the codes of the tests, (..., trials)."""
    shown, codes = np.asarray(words), read_zapped(zapped, visible_nodes(mechanism, nodes), tests)
    if shown.ndim < 2 or shown.shape[-1] != nodes:
        raise ValueError(
            f"words has the shape {shown.shape}, but needs (..., trials, {nodes}): one word for each alien, "
            "as in [['TUS', 'TUS', 'JOF']], or one state for each node."
        )
    try:
        if codes.shape != shown.shape[:-1]:
            codes, given = np.empty(shown.shape[:-1], np.intp), codes
            codes[...] = given
    except ValueError:
        raise ValueError(
            f"zapped has the shape {codes.shape}, but needs one entry for each trial: {shown.shape[:-1]}."
        ) from None
    return mechanism.values(shown), codes
