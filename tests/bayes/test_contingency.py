"""One cause and one effect, against exact values, other ways of integrating, and published ratings."""

import json
from math import log, log1p
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, special, stats

from alienminds.bayes import contingency
from alienminds.bayes.rates import rate_support
from alienminds.bayes.ratings import fit_ratings

REFERENCE = json.loads((Path(__file__).parents[1] / "data/contingency.json").read_text())
WITH_CAUSE = {
    "noisy_or": lambda w0, w1: w0 + w1 - w0 * w1,
    "noisy_and_not": lambda w0, w1: w0 * (1 - w1),
    "generic": lambda w0, w1: w1 + 0 * w0,
    "linear": lambda w0, w1: w0 + w1,
}
small = st.tuples(*[st.integers(0, 12)] * 4)

# The condition means of Buehner, Cheng & Clifford (2003), Experiment 1, as (a, c) out of 8.
PAIRS = [
    (8, 0),
    (8, 2),
    (6, 0),
    (8, 4),
    (6, 2),
    (4, 0),
    (8, 6),
    (6, 4),
    (4, 2),
    (2, 0),
    *((n, n) for n in (8, 6, 4, 2, 0)),
]
GENERATIVE = [88.54, 76.54, 69.02, 70.85, 54.02, 57.0, 57.62, 47.06, 45.71, 33.69, 41.1, 42.62, 36.6, 28.62, 9.46]
PREVENTIVE = [93.58, 84.75, 71.54, 79.28, 64.61, 45.95, 72.0, 58.56, 42.86, 21.09, 45.12, 47.79, 33.89, 22.86, 8.68]


@pytest.mark.parametrize("form", contingency.FORMS)
def test_support_matches_the_exact_values(form):
    tables = REFERENCE["support"]
    got = contingency.support(*([table[cell] for table in tables] for cell in "abcd"), form)
    assert got == approx([table[form] for table in tables], abs=1e-6, rel=0)


@pytest.mark.parametrize("form", contingency.FORMS)
@given(small)
def test_support_and_strength_match_quadrature(form, table):
    """Gauss-Legendre is exact here, as the integrands are polynomials."""
    a, b, c, d = table
    nodes, weights = special.roots_sh_legendre(40)
    w0, w1, weight = nodes[:, None], nodes[None], np.outer(weights, weights)
    if form == "linear":
        w1, weight = w1 * (1 - w0), weight * 2 * (1 - w0)
    p1 = WITH_CAUSE[form](w0, w1)
    mass = weight * p1**a * (1 - p1) ** b * w0**c * (1 - w0) ** d
    assert contingency.support(*table, form) == approx(log(mass.sum()) - special.betaln(a + c + 1, b + d + 1), abs=1e-9)
    strength = w1 - w0 if form == "generic" else w1
    assert contingency.mean_strength(*table, form) == approx((mass * strength).sum() / mass.sum(), abs=1e-9)


@pytest.mark.parametrize("form", ["noisy_or", "noisy_and_not", "linear"])
@given(small.filter(lambda t: t[0] + t[1] and t[2] + t[3]))
def test_the_likeliest_strength_beats_a_grid(form, table):
    a, b, c, d = table
    grid = np.linspace(0, 1, 401)

    def best(w1):
        p1 = WITH_CAUSE[form](grid[:, None], w1)
        fit = special.xlogy(a, p1) + special.xlogy(b, np.clip(1 - p1, 0, 1))
        return np.where(
            p1 > 1 + 1e-9, -np.inf, fit + (special.xlogy(c, grid) + special.xlogy(d, 1 - grid))[:, None]
        ).max()

    strength = contingency.likeliest_strength(*table, form)
    if np.isnan(strength):
        assert best(0.1) == approx(best(0.9))
    else:
        assert best(strength) >= best(grid) - 0.05


def test_the_simple_models_and_where_they_are_undefined():
    got = contingency.predictions([6, 8, 0, 0], [2, 0, 8, 0], [2, 8, 0, 3], [6, 0, 8, 5])
    nan = np.nan
    assert got["delta_p"] == approx([0.5, 0, 0, nan], nan_ok=True)
    assert got["power_generative"] == approx([2 / 3, nan, 0, nan], nan_ok=True)
    assert got["power_preventive"] == approx([-2, 0, nan, nan], nan_ok=True)
    assert np.isnan(got["chi_square"][1:]).all()
    table = [[50_000, 50_000], [49_000, 51_000]]
    assert contingency.chi_square(*np.ravel(table)) == approx(stats.chi2_contingency(table, correction=False)[0])


@pytest.mark.parametrize("count", [-1, 0.5, np.nan, 1e7])
def test_a_bad_count_is_refused(count):
    with pytest.raises(ValueError, match="whole number"):
        contingency.support([1, count], 2, 3, 4)


def test_rate_support_matches_the_exact_values():
    cases = REFERENCE["rate_support"]
    got = rate_support([case["with_cause"] for case in cases], [case["without_cause"] for case in cases])
    assert got == approx([case["support"] for case in cases], abs=1e-6, rel=0)


counts = st.sampled_from([0, 1, 100_000]) | st.integers(0, 60) | st.integers(0, 100_000)


@given(counts, counts, st.sampled_from([1, 0.001, 0.3, 7, 1000]))
def test_rate_support_matches_fine_quadrature(n1, n0, ratio):
    """Given the total, the split is binomial, with odds `ratio` times (1 + what the cause adds)."""

    def log_weight(added):
        odds = ratio * (1 + added)
        return n1 * np.log(odds / ratio) - (n1 + n0) * (np.log1p(odds) - log1p(ratio)) - added

    edges = np.array([0, *np.geomspace(1e-8, 1e6, 3000)])
    logs = log_weight(edges)
    peak = logs.max()
    near = np.flatnonzero(np.maximum(logs[1:], logs[:-1]) > peak - 60)
    starts, widths = edges[near, None], np.diff(edges)[near, None]
    total = integrate.fixed_quad(lambda x: widths * np.exp(log_weight(starts + widths * x) - peak), 0, 1, n=12)[0].sum()
    assert rate_support(n1, n0, ratio, 1) == approx(peak + log(total), abs=1e-6, rel=0)


@pytest.mark.parametrize(
    ("ratings", "preventive", "expected"),
    [(GENERATIVE, False, [0.889, 0.881, 0.968]), (PREVENTIVE, True, [0.800, 0.912, 0.922])],
)
def test_the_published_ratings_give_the_published_correlations(ratings, preventive, expected):
    a, c = 8 - np.array(PAIRS).T if preventive else np.array(PAIRS).T
    table = a, 8 - a, c, 8 - c
    models = [
        contingency.delta_p(*table) * (-1 if preventive else 1),
        contingency.power(*table, preventive),
        contingency.support(*table, "noisy_and_not" if preventive else "noisy_or"),
    ]
    fits = [fit_ratings(model, ratings) for model in models]
    assert [fit.r for fit in fits] == approx(expected, abs=6e-4)
    assert [fit.points for fit in fits] == [15, 14, 15]
