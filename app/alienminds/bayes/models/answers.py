"""Which network is answered.

A function takes the `Drawings`, the networks `at` that it is asked about, (rows, some), and some values of each
parameter but `lapse`. It gives their log chances before any lapse, as (rows, some, one axis for each parameter).
The axis of a parameter that makes no difference to these rows may have the length 1.

The models are those of Bramley, Lagnado & Speekenbrink (2015), Bramley, Dayan & Lagnado (2015) and Bramley, Dayan,
Griffiths & Lagnado (2017), and the heuristic in section 7.5 of Steyvers et al. (2003).
"""

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..graphs.candidates import every_network
from ..inference.schedule import Schedule
from ..inference.world import World
from ..node_sets import sets_of
from ..slices import row_slices
from ..trials import Floats, Ints
from . import parameters
from .drawings import Drawings
from .edits import after_edits, edit_distances
from .leaders import FEW_NETWORKS, Leaders
from .model import Models
from .parameters import POSSIBLE_LAPSE, Parameter, half_octaves
from .softmax import Logs, log_softmax

Values = Sequence[float]

# With equal weights on the grid of lapses or of sharpness, the model that wastes least of its prior would win even
# where two predict alike. So those get a population prior, which can also be that nobody lapses.
LAPSE = replace(
    parameters.LAPSE, grid=(0, *parameters.LAPSE.grid), population_prior=True, own_grid=parameters.LAPSE.grid
)
THETA = Parameter("theta", "θ", 16, half_octaves(0, 18), population_prior=True)
ETA = Parameter("eta", "η", 8, tuple(2.0**k for k in range(11)), least=1, most=1e9, population_prior=True)
FORGETTING = Parameter("forgetting", "f", 0.25, (0, 0.1, 0.25, 0.5, 0.75, 0.9, 1), most=1)
RHO = Parameter("rho", "ρ", 0.7, tuple(k / 10 for k in range(11)), most=1, population_prior=True)
KAPPA = Parameter("kappa", "κ", 6, (0, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24), most=100, population_prior=True)
GAMMA = Parameter("gamma", "γ", 2, tuple(k / 4 for k in range(25)), most=50)
LAMBDA = Parameter("lambda", "λ", 2, half_octaves(-8, 6), most=25, population_prior=True)
OMEGA = Parameter("omega", "ω", 4, (0.5, 1, 2, 4, 8, 16, 64), most=1000)

MOST_NODES_FOR_EDITS = 4
"""With five, the ship would take a tenth of a second for each drawing."""
_LEAST_CHANCE = 1e-30

ANSWER = Models()


def _is_stepwise(world: World, schedule: Schedule) -> bool:
    return schedule.is_stepwise


def _is_drawn_freely(world: World, schedule: Schedule) -> bool:
    return schedule.is_stepwise and len(world.candidates) == len(every_network(world.nodes))


def _can_be_edited(world: World, schedule: Schedule) -> bool:
    return world.nodes <= MOST_NODES_FOR_EDITS and _is_drawn_freely(world, schedule)


_STEPWISE = "one network answered after each trial"
_FREELY = f"{_STEPWISE}, with all networks as candidates"
_EDITED = f"{_FREELY} and at most {MOST_NODES_FOR_EDITS} nodes"


def log_chances(chances: Floats) -> Logs:
    return np.log(np.maximum(chances, _LEAST_CHANCE))


def _softmax(worth: Floats, at: Ints, theta: Values, others: Floats | None = None) -> Logs:
    order: Literal["C", "F"] = "F" if worth.shape[1] > FEW_NETWORKS else "C"  # numpy is quickest along a long axis.
    return np.concatenate(
        [
            log_softmax(worth[rows].T.copy(order), at[rows], theta, None if others is None else others[:, 0, rows])
            for rows in row_slices(*worth.shape)
        ]
    )


@ANSWER.add()
def guessing(s: Drawings, at: Ints) -> Logs:
    return np.full(at.shape, -np.log(len(s.world.candidates)))


@ANSWER.add(replace(THETA, default=inf), LAPSE)
def ideal(s: Drawings, at: Ints, theta: Values) -> Logs:
    leaders = Leaders([s.belief()], s.previous, at, theta)
    return _softmax(leaders.beliefs[0], leaders.at, theta, leaders.others(slice(None)))


@ANSWER.add(THETA, ETA, FORGETTING, POSSIBLE_LAPSE)
def conservative_forgetful(s: Drawings, at: Ints, theta: Values, eta: Values, forgetting: Values) -> Logs:
    """The previous answer counts eta times in a copy of the forgetful belief."""
    leaders = Leaders([s.belief(rate) for rate in forgetting], s.previous, at, theta)
    beliefs = np.stack([belief.T for belief in leaders.beliefs], 1).astype(np.float32)
    beliefs[beliefs < 1e-20] = 0  # Subnormal numbers are slow.
    extra = np.subtract(eta, 1, dtype=np.float32) if s.previous.any() else np.zeros(1, np.float32)
    # This is the order in memory that `log_softmax` gives, so that its results are copied in long stretches.
    logs = np.empty((len(theta), at.shape[1], len(at), len(extra), len(forgetting)), np.float32).swapaxes(0, 2)
    for rows in row_slices(len(at), len(beliefs) * len(extra) * len(forgetting)):
        own = np.ascontiguousarray(beliefs[..., rows])[:, None]
        copies = np.add(own * leaders.marked[rows].T[:, None, None] * extra[:, None, None], own, order="C")
        totals = copies.sum(0)
        totals += leaders.rest(rows)
        copies /= totals
        logs[rows] = log_softmax(copies, leaders.at[rows], theta, leaders.others(rows, totals))
    return logs


@ANSWER.add(RHO, LAPSE, applies=_is_drawn_freely, needs=_FREELY)
def endorsement(s: Drawings, at: Ints, rho: Values) -> Logs:
    """With chance rho, a node that was fixed on is linked to the free nodes that came on, and cut from the rest."""
    candidates, before = s.world.candidates, s.previous.argmax(1)
    on, lit, unlit = s.latest_trial
    on_set, lit_set = (sets_of(marks)[:, None] for marks in (on, lit))
    parents = (candidates.parents[before] | on_set * lit) & ~(on_set * unlit) & ~(lit_set * on)
    endorsed = candidates.find(parents)
    endorsed = np.where(endorsed < 0, before, endorsed)  # It would have had a loop.
    chance = np.array(rho)
    return log_chances(
        chance * (at == endorsed[:, None])[..., None] + (1 - chance) * (at == before[:, None])[..., None]
    )


@ANSWER.add(LAPSE, title="Win-stay, lose-sample", applies=_is_stepwise, needs=_STEPWISE)
def win_stay(s: Drawings, at: Ints) -> Logs:
    """The previous answer stays with the chance that it gave the latest trial. Otherwise the belief is sampled."""
    stays = s.previous * s.likelihood
    return log_chances(np.take_along_axis(stays + (1 - stays.sum(1, keepdims=True)) * s.belief(), at, 1))


@ANSWER.add(KAPPA, GAMMA, POSSIBLE_LAPSE, applies=_is_stepwise, needs=_STEPWISE)
def edit_cost(s: Drawings, at: Ints, kappa: Values, gamma: Values) -> Logs:
    """A network gains by explaining the latest trial, and loses by each pair that differs from the previous answer."""
    distances, kappas, gammas = edit_distances(s.world.candidates, s.previous), np.array(kappa), np.array(gamma)
    discounts = np.exp(-np.multiply.outer(np.arange(distances.max() + 1), gammas))
    totals = np.concatenate(
        [
            _totals_by_distance(s.likelihood[rows], distances[rows], np.exp(s.world.log_prior), kappas, len(discounts))
            for rows in row_slices(*distances.shape)
        ]
    )
    fit, cost = (np.take_along_axis(values, at, 1)[..., None, None] for values in (s.likelihood, distances))
    prior = s.world.log_prior[at][..., None, None]
    return np.asarray(prior + kappas[:, None] * fit - gammas * cost - np.log(totals @ discounts)[:, None], np.float32)


def _totals_by_distance(
    likelihood: Floats, distances: NDArray[np.int8], prior: Floats, kappas: Floats, width: int
) -> Floats:
    """Of prior * exp(kappa * likelihood), over the networks at each distance: (rows, kappas, distances).

    Most networks share their likelihood with many others, and one term then serves them all.
    """
    order, rows = likelihood.argsort(), np.arange(len(likelihood))[:, None]
    ordered = np.take_along_axis(likelihood, order, 1)
    ranks = (np.diff(ordered, prepend=ordered[:, :1]) > 0).cumsum(1)
    values = np.zeros((len(rows), ranks[:, -1].max() + 1))
    cells = ranks + rows * values.shape[1]
    values.put(cells, ordered)
    cells = cells * width + np.take_along_axis(distances, order, 1)
    weights = np.bincount(cells.ravel(), prior[order].ravel(), values.size * width).reshape(*values.shape, width)
    return np.asarray(np.exp(kappas[:, None] * values[:, None]) @ weights)


@ANSWER.add(LAMBDA, OMEGA, LAPSE, title="Neurath’s ship", applies=_can_be_edited, needs=_EDITED)
def neuraths_ship(s: Drawings, at: Ints, rate: Values, omega: Values) -> Logs:
    """A few edits to the previous answer, each guided by the prior and the trials since that answer last changed."""
    logs = s.recent_logs + s.world.log_prior
    return log_chances(after_edits(s.world.candidates, s.previous.argmax(1), logs, at, rate, omega))


@ANSWER.add(LAMBDA, LAPSE, applies=_can_be_edited, needs=_EDITED)
def random_edits(s: Drawings, at: Ints, rate: Values) -> Logs:
    """The ship's edits, made blindly. They depend on nothing but where they start."""
    starts, which = np.unique(s.previous.argmax(1), return_inverse=True)
    everywhere = np.tile(np.arange(len(s.world.candidates)), (len(starts), 1))
    chances = after_edits(s.world.candidates, starts, np.zeros(everywhere.shape), everywhere, rate, [0])
    return log_chances(chances[which[:, None], at, :, 0])


@ANSWER.add(
    THETA,
    LAPSE,
    applies=lambda world, schedule: schedule.length > 2 * len(schedule.answers),
    needs="several trials before each answer",
)
def typical_pattern(s: Drawings, at: Ints, theta: Values) -> Logs:
    """A network gains by each trial that shows one of the patterns that it most often produces."""
    return _softmax(s.typical_share, at, theta)
