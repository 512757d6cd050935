"""Fits, clusters, class pairs and intervals, against plain loops and hand calculation."""

from itertools import combinations, product
from math import exp, log

import numpy as np
import pytest
from pytest import approx

from alienminds import bayes
from alienminds.bayes import clustering, fitting, structure
from alienminds.bayes.clustering import adjusted_rand, cluster, refit
from alienminds.bayes.resampling import Bootstrap, r_squared
from tests.bayes import brute

PAIR = [bayes.COMMON_CAUSE, bayes.COMMON_EFFECT]


def chances(blocks, gamma, delta):
    """Eq. 4 and 5 as printed."""
    for block in blocks:
        words = brute.renamed([list(map(str, trial)) for trial in block])
        cause, effect = ([brute.trial_chance(w, str(n), "", 0.7, brute.vocabulary_of(6)) for w in words] for n in PAIR)
        for last in range(len(block)):
            odds = sum(log(cause[t] / effect[t]) * exp(-(last - t) / delta) for t in range(last + 1))
            yield 1 / (1 + exp(-gamma * odds))


def test_fits_match_the_equations_as_printed():
    rng, world = np.random.default_rng(0), bayes.World(bayes.Copying(0.7, 6), PAIR)
    words = world.sample(rng.choice(world.names, (3, 10)), [bayes.NO_ZAP] * 5, rng)
    said = np.array([rng.random(50) < list(chances(own, 1.2, 2)) for own in words])
    fits = fitting.fit_people(world, words, said.reshape(3, 10, 5))
    for person, (own, answers) in enumerate(zip(words, said, strict=True)):
        for column in (70, 500, 900, 1400):
            predicted = np.array(list(chances(own, *fitting.grid_point(column))))
            assert fits.squared_error[person, column] == approx(((predicted - answers) ** 2).sum())

        def fit(gamma, delta, own=own, answers=answers):
            return sum(log(p if a else 1 - p) for p, a in zip(chances(own, gamma, delta or 1e-9), answers, strict=True))

        best = fit(fits.gamma[person], fits.delta[person])
        assert fits.bic[person, [0, 2]] == approx([100 * log(2), 2 * log(50) - 2 * best])
        assert all(fit(*point) <= best + 1e-9 for point in product([0.5, 1, 1.5, 2], [0, 1, 2, 4, np.inf]))


@pytest.mark.parametrize("alpha", [0.8, 1])
def test_fits_to_the_first_blocks_are_those_of_the_blocks_alone(alpha):
    rng, world = np.random.default_rng(0), bayes.World(bayes.Copying(alpha, 6), PAIR)
    words = world.sample(rng.choice(world.names, (8, 9)), [bayes.NO_ZAP] * 4, rng)
    said = rng.random(words.shape[:3]) < bayes.p_common_cause(bayes.log_odds(world, words, 2))
    for length, fits in zip([4, 9, 9], fitting.fit_first_blocks(world, words, said, [4, 9, 9]), strict=True):
        for name, expected in vars(fitting.fit_people(world, words[:, :length], said[:, :length])).items():
            assert getattr(fits, name) == approx(expected), name


@pytest.mark.parametrize("people", [5, 300])
def test_refits_are_those_of_searching_every_setting(people):
    rng = np.random.default_rng(people)
    error = (rng.normal(size=(people, 1)) - np.linspace(-9, 9, 400)) ** 2
    counts = Bootstrap(people, rng).counts
    assert refit(error, counts).tolist() == fitting.first_least(counts @ error).tolist()
    assert len(set(refit(error, counts))) > 3


def test_the_counting_heuristic_needs_a_strict_majority_and_its_follower_is_found():
    same, apart = [1, 1, 1], [1, 1, 2]
    words = np.array([same, apart, same, apart, apart])
    assert fitting.counting_heuristic(words).tolist() == [True, False, True, False, False]
    said = np.tile([True, False, True, False, False], (1, 10, 1))
    said[0, 0, 0] = False
    fits = fitting.fit_people(bayes.World(bayes.Copying(0.8, 10), PAIR), np.tile(words, (1, 10, 1, 1)), said)
    assert fits.lapse[0] == 1 / 50
    assert fits.bic[0, 1] == approx(log(50) - 2 * (log(1 / 50) + 49 * log(49 / 50)))
    assert fits.bic[0].argmin() == 1


@pytest.mark.parametrize("clusters", [1, 2, 3])
def test_clustering_finds_what_trying_every_set_of_settings_finds(clusters):
    error = np.random.default_rng(clusters).random((14, 9))
    found = cluster(error, clusters, np.random.default_rng(0))
    assert found.error == approx(min(error[:, s].min(1).sum() for s in combinations(range(9), clusters)))
    assert found.members.tolist() == error[:, found.settings].argmin(1).tolist()
    assert 1 <= found.found_best <= found.restarts == 40


def test_people_who_are_all_alike_make_one_cluster():
    found = cluster(np.tile([3.0, 1.0, 2.0], (6, 1)), 3, np.random.default_rng(0))
    assert (found.settings.tolist(), found.found_best, found.agreement) == ([1], 40, 1)


def test_a_cluster_keeps_its_setting_when_an_empty_one_has_the_same():
    error = np.array([[0.0, 9, 9, 9], [9, 2, 0, 9], [9, 1, 9, 0]])
    members = clustering._reassigned(clustering._Table(error), np.array([0, 0, 1]), np.array([1, 2, 2]))
    assert members.tolist() == [1, 0, 2]


def test_the_adjusted_rand_index_by_hand():
    assert adjusted_rand(np.array([0, 0, 1, 1]), np.array([5, 5, 2, 2])) == 1
    assert adjusted_rand(np.array([0, 0, 1, 1]), np.array([0, 0, 1, 2])) == approx((1 - 2 / 6) / (1.5 - 2 / 6))


@pytest.mark.parametrize("seed", range(6))
def test_class_pairs_average_over_every_way_to_break_a_tie(seed):
    rng, table = np.random.default_rng(seed), structure.class_table(bayes.PAPER_NETWORKS)[1]
    levels, m = rng.integers(1, 5, 18), int(rng.integers(2, 9))
    cut = np.sort(levels)[-m]
    above = np.flatnonzero(levels > cut).tolist()
    counts = np.array([table[[*above, *c]].sum(0) for c in combinations(np.flatnonzero(levels == cut), m - len(above))])
    expected = [[np.mean((counts[:, i] > 0) & (counts[:, j] > (i == j))) for j in range(9)] for i in range(9)]
    pairs, holds = structure.class_pairs(bayes.top_networks(levels / levels.sum(), m), table)
    assert pairs == approx(np.array(expected), abs=1e-12)
    assert holds == approx((counts > 0).mean(0))


def test_an_interval_is_near_the_normal_one_and_needs_five_people():
    values = np.random.default_rng(0).normal(size=400)
    boot = Bootstrap(400, np.random.default_rng(1))
    assert boot.ratio(values) == approx(values.mean() + np.array([0, -1.96, 1.96]) * values.std() / 20, abs=0.012)
    four = np.arange(400) < 4
    assert boot.ratio(values * four, four) == approx([values[:4].mean(), np.nan, np.nan], nan_ok=True)


def test_r_squared_skips_empty_cells_and_is_undefined_for_a_flat_prediction():
    people, model = np.array([0.1, 0.5, np.nan, 0.9, 0.3]), np.array([0.2, 0.4, 0.6, 0.7, 0.5])
    assert r_squared(people, model) == approx(np.corrcoef(people[[0, 1, 3, 4]], model[[0, 1, 3, 4]])[0, 1] ** 2)
    assert np.isnan(r_squared(people, np.full(5, 1 / 3)))
