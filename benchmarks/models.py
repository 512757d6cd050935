"""Posteriors and zap predictions for `exp2` blocks, beside pgmpy computing the posteriors alone."""

import logging
import time
from itertools import product

import numpy as np
lazy from pgmpy.factors.discrete import TabularCPD
lazy from pgmpy.models import DiscreteBayesianNetwork

from alienminds import bayes
from alienminds.bayes.models.choice import PAPER_MODELS

ALPHA, WORDS = 0.8, 40
WORLD = bayes.World(bayes.Copying(ALPHA, WORDS))


def draw(count, rng):
    zapped = np.where(np.arange(20) < 10, bayes.NO_ZAP, rng.integers(3, size=(count, 1)))
    return WORLD.sample(rng.choice(WORLD.names, count), zapped, rng), zapped, rng.choice(WORLD.names, count)


def ours(words, zapped, answers):
    observed, final = WORLD.posterior(words[:, :10]), WORLD.posterior(words, zapped)
    for model in PAPER_MODELS:
        bayes.predict_zaps(WORLD, model, posterior=observed, answers=answers)
    return observed, final


def pgmpy_network(network, zapped):
    """The last of the 41 states is ZZZ."""
    model, states = DiscreteBayesianNetwork(), WORDS + 1
    model.add_nodes_from("ABC")
    for alien, name in enumerate("ABC"):
        minds = [] if alien == zapped else ["ABC"[parent] for parent in network.parents(alien)]
        model.add_edges_from((mind, name) for mind in minds)
        alone, table = (1 - ALPHA) ** len(minds), np.zeros((states, states ** len(minds)))
        table[:WORDS] = alone / WORDS
        for column, read in enumerate(product(range(states), repeat=len(minds))):
            for word in read:
                table[word, column] += (1 - alone) / len(minds)
        if alien == zapped:
            table = np.eye(states)[:, -1:]
        model.add_cpds(TabularCPD(name, states, table, minds or None, [states] * len(minds) or None))
    return model


def pgmpy(networks, words, zapped):
    """By table look-up, which is its fastest way. Building the networks is not timed."""
    each = np.ones((*zapped.shape, len(WORLD.networks)))
    for block, trial in np.ndindex(zapped.shape):
        state = dict(zip("ABC", (words[block, trial] % (WORDS + 1)).tolist(), strict=True))
        for i, model in enumerate(networks[zapped[block, trial]]):
            for cpd in model.cpds:
                each[block, trial, i] *= cpd.values[tuple(state[name] for name in cpd.variables)]
    return [p / p.sum(-1, keepdims=True) for p in (each[:, :10].prod(1), each.prod(1))]


def rate(work, count):
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return count / np.median(times)


def main():
    logging.disable(logging.WARNING)
    rng = np.random.default_rng()
    networks = {zapped: [pgmpy_network(network, zapped) for network in WORLD.networks] for zapped in range(-1, 3)}
    words, zapped, answers = draw(200, rng)
    assert np.allclose(ours(words, zapped, answers), pgmpy(networks, words, zapped), rtol=0, atol=1e-9)
    peer = rate(lambda: pgmpy(networks, words, zapped), 200)
    print(f"pgmpy, posteriors alone: {peer:,.0f} blocks/s")
    spelling = np.array([f"W{i:02}" for i in range(WORDS)] + ["ZZZ"])
    for count in (8, 800, 80_000):
        words, zapped, answers = draw(count, rng)
        for form, given in (("numbers", words), ("text", spelling[words])):
            own = rate(lambda: ours(given, zapped, answers), count)  # noqa: B023
            print(f"alienminds, {count:,} blocks as {form}: {own:,.0f} blocks/s, {own / peer:,.0f} times pgmpy")
