"""With 29,281 networks, the shortcuts give what sums over every network do."""

import numpy as np
import pytest
from scipy.special import logsumexp

from alienminds import bayes
from alienminds.bayes.inference.forecasts import CutForecast, TableForecast
from alienminds.bayes.inference.history import History
from alienminds.bayes.mechanisms.hidden import PartlyHidden
from alienminds.bayes.models.answers import ANSWER
from alienminds.bayes.models.drawings import Drawings


@pytest.mark.parametrize(
    ("mechanism", "tests", "every"),
    [
        (bayes.Copying(), "one", 1),
        (bayes.NoisyOr(0.8, 0.1), "any", 1),
        (PartlyHidden(bayes.NoisyOr(0.9, 0), 3), "any", 1),
        (bayes.Tables(0.8, 0.1, links={"A>B": 0.3}, preventers={"D>C": 0.9}), "any", 1),
        (bayes.Copying(), "one", 3),
        (bayes.NoisyOr(0.8, 0.1), "any", 3),
    ],
)
def test_merging_the_networks_that_a_test_makes_alike_changes_no_forecast(mechanism, tests, every):
    """Cuts must not share a table where the mechanism, or a list of every third network, tells the nodes apart."""
    world = bayes.World(mechanism, bayes.World(mechanism, "all", 4).networks[::every], 4, tests)
    rng, networks = np.random.default_rng(0), len(world.candidates)
    beliefs = np.stack([rng.dirichlet(np.full(networks, spread), 12) for spread in (0.05, 0.0002)])
    whole = TableForecast(world.outcomes.chances(world.candidates.parents), world.outcomes.test_of)
    merged = CutForecast(world.outcomes, world.candidates)
    assert merged.information_gain(beliefs) == pytest.approx(whole.information_gain(beliefs), abs=1e-11)
    assert merged.probability_gain(beliefs) == pytest.approx(whole.probability_gain(beliefs), abs=1e-11)


@pytest.mark.parametrize(("mechanism", "tests"), [(bayes.Copying(), "one"), (bayes.NoisyOr(0.85, 0.15), "any")])
def test_five_nodes_forecast_as_the_few_networks_that_have_any_belief_do(mechanism, tests):
    world, rng = bayes.World(mechanism, "all", 5, tests), np.random.default_rng(1)
    few, beliefs = rng.choice(29281, 200, replace=False), np.zeros((2, 29281))
    beliefs[:, few] = rng.dirichlet(np.ones(200), 2)
    whole = TableForecast(world.outcomes.chances(world.candidates.parents[few]), world.outcomes.test_of)
    assert world.forecast.information_gain(beliefs) == pytest.approx(whole.information_gain(beliefs[:, few]), abs=1e-11)
    assert world.forecast.probability_gain(beliefs) == pytest.approx(whole.probability_gain(beliefs[:, few]), abs=1e-11)


def test_models_of_answers_give_the_softmax_over_every_network():
    world, rng = bayes.World(bayes.Copying(), "all", 5), np.random.default_rng(0)
    zapped = rng.integers(5, size=(1, 9))
    history = History(world, world.sample(["A>B B>C A>D"], zapped, rng), zapped)
    seen, best = [1, 3, 9], history.ideal[0].argmax(1)
    given = [np.isin(np.arange(29281), marked)[None] for marked in ([best[3], 20_000], [best[9]], [7])]
    drawings, at = Drawings(history, seen, given), np.column_stack([best[seen], [0, 20_000, 7], [7, 7, 7]])
    thetas, etas, rates = np.array([1, 45.25, 512]), np.array([1, 1024]), [0, 0.5]

    beliefs = np.stack([history.belief(seen, rate)[0] for rate in rates], -1)[:, :, None]
    copies = beliefs * np.where(drawings.previous[..., None, None], etas[:, None], 1)
    scores = (copies / copies.sum(1, keepdims=True))[:, :, None] * thetas[:, None, None]
    expected = (scores - logsumexp(scores, 1, keepdims=True))[np.arange(3)[:, None], at]

    found = ANSWER["conservative_forgetful"].function(drawings, at, thetas.tolist(), etas.tolist(), rates)
    assert found == pytest.approx(expected, rel=2e-6, abs=2e-5)
    assert ANSWER["ideal"].function(drawings, at, thetas.tolist()) == pytest.approx(expected[..., 0, 0], 2e-6, 2e-5)
