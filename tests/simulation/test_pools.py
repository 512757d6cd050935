"""How a plan scores the verdicts of its simulated studies."""

import numpy as np
import pytest

from alienminds.bayes.models.verdicts import Comparison, Rival
from alienminds.simulation.power.pools import drawn_studies, outcomes_of

RIVALS = [
    Rival("guessing", "Guessing", "guessing", is_guessing=True),
    Rival("truth", "Truth", "own"),
    Rival("sibling", "Sibling", "own"),
    Rival("other", "Other", "other"),
]
POOL = 200


def outcomes(participants, **leads):
    """`leads` gives some models' log likelihoods above guessing, for one half of the pool and for the other."""
    rng = np.random.default_rng(0)
    noise = rng.normal(0, 0.1, (POOL, 1))
    cells = {x.name: np.repeat(leads.get(x.name, (0, 0)), POOL // 2)[:, None] * (1 + noise) for x in RIVALS}
    return outcomes_of(Comparison(RIVALS, cells), drawn_studies(POOL, participants, 50, rng), "truth", "own")


@pytest.mark.parametrize(
    ("leads", "expected"),
    [
        ({"truth": (9, 9)}, "model"),
        ({"truth": (9, 9), "sibling": (9, 9)}, "only_family"),
        ({"sibling": (9, 9)}, "sibling"),
        ({"other": (9, 9)}, "other_family"),
        ({"truth": (30, 0), "other": (0, 9)}, "people_differ"),
        ({"truth": (9, 9), "other": (9, 9)}, "not_told_apart"),
    ],
)
def test_each_study_has_the_one_verdict_that_its_people_call_for(leads, expected):
    *shares, _ = found = outcomes(100, **leads)
    assert (getattr(found, expected), sum(shares)) == (1, 1)


def test_a_study_that_holds_people_twice_is_not_asked_whether_they_differ():
    found = outcomes(101, truth=(30, 0), other=(0, 9))
    assert (found.people_differ, found.family > 0.9) == (0, True)
