"""Ties, infinities, batch shapes and bad input."""

import subprocess
import sys
from math import inf

import numpy as np
import pytest
from pytest import approx

from alienminds import bayes

WORLD = bayes.World(bayes.Copying())
PAIR = [bayes.COMMON_CAUSE, bayes.COMMON_EFFECT]
SAME, ADJACENT = ["X", "X", "X"], ["X", "X", "Y"]


def test_a_markov_class_always_ties_on_observed_trials():
    rng = np.random.default_rng(0)
    best = bayes.best_networks(WORLD.posterior(WORLD.sample(rng.choice(WORLD.names, 2000), [""] * 10, rng)))
    for members in bayes.markov_classes():
        marks = best[:, [WORLD.networks.index(network) for network in members]]
        assert (marks == marks[:, :1]).all()


def test_ties_share_the_last_places():
    posterior = [[0.4, 0.2, 0.2 * (1 + 1e-12), 0.2, 0], [1, 0, 0, 0, 0]]
    expected = [[1, 1 / 3, 1 / 3, 1 / 3, 0], [1, 0.5, 0.5, 0.5, 0.5]]
    assert bayes.top_networks(posterior, [2, 3]) == approx(np.array(expected))
    assert bayes.score([[1, 1, 0], [1, 1, 0]], [1, 2]).tolist() == [0.5, 0]


def test_certain_evidence_is_infinite_and_never_nan():
    world = bayes.World(bayes.Copying(1, 10), PAIR)
    odds = bayes.log_odds(world, [ADJACENT, SAME], [0, 1e-5, inf])
    assert odds == approx(np.array([[-inf, np.log(10)], [-inf, -inf], [-inf, -inf]]))
    assert bayes.p_common_cause([-inf, 1e-12, 3], [[0], [inf]]).tolist() == [[0.5, 0.5, 0.5], [0, 0.5, 1]]


def test_infinite_beta_shares_among_the_best():
    prediction = bayes.predict_zaps(WORLD, "rational_test_1", answers="A>C B>C", beta=inf)
    assert prediction.probability.tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize("batch", [(), (0,), (2, 3)])
def test_any_leading_axes_carry_through(batch):
    answers = np.full(batch, "A>B")
    words = WORLD.sample(answers, ["", "A"], np.random.default_rng(0))
    posterior = WORLD.posterior(words, ["", "A"])
    assert posterior.shape == (*batch, 18)
    for model in bayes.CHOICE_MODELS:
        chances = bayes.predict_zaps(
            WORLD, model, posterior=posterior, forgetful=posterior, answers=answers
        ).probability
        assert chances.shape == (*batch, 3)
        assert chances.sum(-1) == approx(np.ones(batch))


def test_a_long_block_does_not_underflow():
    words = WORLD.sample("A>B C>B", [""] * 5000, np.random.default_rng(0))
    assert WORLD.posterior(words)[WORLD.names.index("A>B C>B")] == approx(1)


def test_impossible_data_names_the_block():
    with pytest.raises(bayes.ImpossibleDataError, match=r"block at index 1 .* trial 2") as caught:
        WORLD.posterior([[SAME, SAME], [SAME, ["ZZZ", "X", "X"]]])
    assert caught.value.block == (1,)
    with pytest.raises(bayes.ImpossibleDataError, match=r"index 1 .* 3 different words"):
        bayes.World(bayes.Copying(0.8, 2)).posterior([[SAME, ADJACENT], [ADJACENT, ["W", "W", "W"]]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bayes.Copying(1.2), "alpha"),
        (lambda: bayes.Copying(float("nan")), "alpha"),
        (lambda: bayes.Copying(0.8, 2.5), "vocabulary"),
        (lambda: bayes.Network.parse("A>B B>A"), "loop"),
        (lambda: bayes.Network.parse("A-B"), "Write links"),
        (lambda: WORLD.posterior(["X X X"]), "one word for each alien"),
        (lambda: WORLD.posterior([["X", None, "X"]]), "missing"),
        (lambda: WORLD.posterior([["X", "", "X"]]), "missing"),
        (lambda: WORLD.posterior([SAME], ["D"]), "not an alien"),
        (lambda: WORLD.posterior([SAME], [3]), "not an alien"),
        (lambda: WORLD.posterior([SAME], ["", ""]), "one entry for each trial"),
        (lambda: bayes.log_odds(WORLD, [SAME]), "COMMON_CAUSE"),
        (lambda: bayes.p_common_cause(1, -1), "gamma"),
        (lambda: bayes.predict_zaps(WORLD, "best"), "Choose from"),
        (lambda: bayes.predict_zaps(WORLD, "rational_test_2"), "answers="),
        (lambda: bayes.predict_zaps(WORLD, "rational_test_2", answers="none"), "undefined"),
        (lambda: bayes.expected_entropy(WORLD, [1] * 18), "sum to 1"),
    ],
)
def test_bad_input_says_what_is_wrong(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_library_loads_no_server():
    code = "import sys, alienminds.bayes; print({'flask', 'sqlalchemy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
