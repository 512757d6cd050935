"""A population's median parameter does not depend on rounding."""

import numpy as np
import pytest

from alienminds.bayes.models.verdicts import grid_median

GRID = (1, 2, 4, 8, 16)


@pytest.mark.parametrize("rounding", [-1e-6, 0, 1e-6])
def test_an_even_split_has_its_median_between_the_halves(rounding):
    assert grid_median(GRID, np.array([0.5 + rounding, 0, 0, 0, 0.5])) == 4


def test_an_uneven_split_has_the_middle_persons_value():
    rng = np.random.default_rng(1)
    for people in rng.choice(GRID, (50, 21)):
        assert grid_median(GRID, (people[:, None] == GRID).mean(0)) == np.median(people)
