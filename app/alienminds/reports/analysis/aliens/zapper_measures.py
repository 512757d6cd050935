"""Blocks with tests: what each adds to every total. Each measure has a row for each block."""

from collections.abc import Callable, Iterable

import numpy as np

from .... import bayes
from ....bayes.mixture import GRID, mixture_grid, summarise_mixture
from ....bayes.structure import LINK_KINDS, link_kinds, pair_agreement
from ....bayes.trials import Floats
from ....bayes.zapping import play
from ....bayes.zaps import ZAP_KINDS, zap_kinds
from ....tasks.aliens.modelled import LEADERS
from ....tasks.aliens.zapper import Zapper
from ..analysis import Measures
from .zapper_blocks import Blocks

SCORED = ("first", "final", "chance", "ideal_first", "ideal_final", "ideal_zapped_only", "forgetful_final")
OBSERVERS = ("people", "ideal", "forgetful")
MASSES = ("true_network", "best_network", "leading", "remaining")
_BEST_ZAP_BELIEFS = 300_000
_MOST_REPLAYS = 100


def measure(
    task: Zapper, people: int, parts: Iterable[Blocks], measures: Callable[[Blocks], Measures], fit: bool = True
) -> Measures:
    """Each person's sums of the measures, and with `fit` the fit of their mixture."""
    sums: Measures = {}
    grid = np.zeros((people * fit, *GRID))
    for blocks in parts:
        person = blocks.places // task.blocks
        owners, starts = np.unique(person, return_index=True)
        for name, values in measures(blocks).items():
            total = sums.setdefault(name, np.zeros((people, *values.shape[1:])))
            total[owners] += np.add.reduceat(values, starts, dtype=float)
        if fit and task.chooses:
            gain, positive = map(np.concatenate, (blocks.situation.information_gain, blocks.situation.positive_testing))
            places = np.searchsorted(owners, person).repeat(len(task.spells))
            grid[owners] += mixture_grid(gain, positive, blocks.chosen.ravel(), places, len(owners))
    return sums | {f"mixture_{name}": values for name, values in vars(summarise_mixture(grid)).items()}


def best_shares(belief: Floats) -> Floats:
    shares = bayes.best_networks(belief).astype(float)
    shares /= np.einsum("...i->...", shares)[..., None]
    return shares


def scored_answers(blocks: Blocks) -> Floats:
    """Each network's share of each of `SCORED`: (blocks, scored, networks). What the design lacks is all 0."""
    task, history, asked = blocks.task, blocks.history, list(blocks.task.asked.values())
    zapped_only = blocks.world.posterior(history.words[:, task.trials :], history.zapped[:, task.trials :])
    found = {
        "first": blocks.shares[:, asked.index("first")] if "first" in asked else 0 * zapped_only,
        "final": blocks.shares[:, -1],
        "chance": history.ideal[:, 0],
        "ideal_first": best_shares(history.ideal[:, task.trials]) * (0 < task.trials < task.length),
        "ideal_final": best_shares(history.ideal[:, -1]),
        "ideal_zapped_only": best_shares(zapped_only) * (0 < task.trials < task.length),
        "forgetful_final": best_shares(history.forgetful[:, -1]),
    }
    return np.stack([found[name] for name in SCORED], 1)


def measure_accuracy(blocks: Blocks, shares: Floats, people: int, rng: np.random.Generator) -> Measures:
    """`scores` is by `SCORED`, and then for the exact network and for links. `scored` counts what it sums."""
    task, world, truth = blocks.task, blocks.world, blocks.truth
    scored = shares.any(-1)
    exact = shares[np.arange(len(truth)), :, truth]
    links = pair_agreement(world.candidates, shares @ world.candidates.links, truth[:, None]) * scored

    # A small study's blocks are replayed many times, so that chance in the simulated trials averages out.
    cost = people * task.blocks * len(task.spells) ** 0.5 * len(world.candidates) * len(world.zaps) / 3
    replays = int(np.clip(_BEST_ZAP_BELIEFS // max(cost, 1), 1, _MOST_REPLAYS))
    truths, observed = truth.repeat(replays), blocks.history.ideal[:, task.trials].repeat(replays, 0)
    belief = play(world, "ideal", truths, observed, range(task.trials, task.length), task.spells, rng).belief
    best_zap = bayes.score(bayes.best_networks(belief), truths).reshape(-1, replays).mean(1)
    zaps = np.full(len(truth), bool(task.spells))
    return {"scores": np.stack([exact, links], -1), "scored": scored, "best_zap": best_zap * zaps, "zap_blocks": zaps}


def measure_learning(blocks: Blocks, longest: int) -> Measures:
    """`curve` is the link score by `OBSERVERS` and trials seen. `links` is by people and ideal, and `LINK_KINDS`."""
    task, history, candidates, truth = blocks.task, blocks.history, blocks.world.candidates, blocks.truth
    curve, counted = np.zeros((2, len(truth), len(OBSERVERS), longest + 1))
    every, drawn = range(task.length + 1), blocks.shares @ candidates.links
    guesses = [drawn, *(best_shares(belief) @ candidates.links for belief in (history.ideal, history.forgetful))]
    for observer, (links, seen) in enumerate(zip(guesses, (task.asked, every, every), strict=True)):
        curve[:, observer, list(seen)] = pair_agreement(candidates, links, truth[:, None])
        counted[:, observer, list(seen)] = 1
    final, kinds = history.ideal[:, -1], np.eye(len(LINK_KINDS))[link_kinds(candidates, truth)]
    ordered = np.sort(final)[:, ::-1]
    masses = (
        final[np.arange(len(truth)), truth],
        ordered[:, 0],
        ordered[:, :LEADERS].sum(1),
        ordered[:, LEADERS:].sum(1),
    )
    rated = (
        ~np.isnan(blocks.confidence[:, None]) * np.eye(2)[(blocks.shares[np.arange(len(truth)), -1, truth] == 0) * 1]
    )
    warranted = ((blocks.shares[:, -1] > 0) * final).sum(1)
    return {
        "curve": curve,
        "curve_blocks": counted,
        "links": np.stack([drawn[:, -1], final @ candidates.links], 1) @ kinds,
        "link_counts": kinds.sum(1),
        "masses": np.column_stack(masses),
        "confidence": np.column_stack([np.nan_to_num(blocks.confidence) / 100, warranted])[..., None] * rated[:, None],
        "rated": rated,
        "all_blocks": np.ones(len(truth)),
    }


def measure_choices(blocks: Blocks) -> Measures:
    """`kinds` is by people and then each model, and `ZAP_KINDS`."""
    count, models = len(blocks.truth), len(bayes.CHOICE_MODELS)
    if not blocks.task.chooses:
        shapes = {"log_likelihood": (models,), "kinds": (1 + models, len(ZAP_KINDS)), "choices": (), "tested": ()}
        return {name: np.zeros((count, *shape)) for name, shape in shapes.items()}
    chances, made = blocks.chances, blocks.made
    totals = np.concatenate([np.einsum("bct->bt", made)[:, None], np.einsum("bmct->bmt", chances)], 1)
    return {
        "log_likelihood": np.log(np.einsum("bmct,bct->bmc", chances, made)).sum(-1),
        "kinds": totals @ np.eye(len(ZAP_KINDS))[zap_kinds(blocks.world.nodes, blocks.world.tests)],
        "choices": np.full(count, made.shape[1]),
        "tested": (blocks.latest_answers != "").sum(1),
    }
