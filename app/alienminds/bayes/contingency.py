"""Does C cause E? Models of one cause and one effect, from Griffiths & Tenenbaum (2005).

`a` and `b` count the cases with and without the effect when the cause is present, and `c` and `d` when it is
absent. They may be arrays, and they broadcast. An undefined result is NaN.
"""

from collections.abc import Iterator
from functools import cache
from math import exp, lgamma, log

import numpy as np
from numpy.typing import ArrayLike

from .numbering import positions_within
from .resampling import divide
from .trials import Floats, Ints

FORMS = ("noisy_or", "noisy_and_not", "generic", "linear")
DIRECTIONS = {"generative": "noisy_or", "preventive": "noisy_and_not"}
"""The forms that have sparse and strong priors."""
MAX_COUNT = 1_000_000
_TERMS_AT_ONCE = 200_000


def read_counts(*given: ArrayLike) -> list[Ints]:
    counts = np.broadcast_arrays(*(np.asarray(count, dtype=float) for count in given))
    for count in counts:
        if (bad := ~((count >= 0) & (count <= MAX_COUNT) & (count == np.floor(count)))).any():
            raise ValueError(f"A count is a whole number from 0 to {MAX_COUNT:,}, not {count[bad][0]:g}.")
    return [count.astype(np.intp) for count in counts]


def delta_p(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike) -> Floats:
    """P(effect with the cause) - P(effect without it)."""
    a, b, c, d = read_counts(a, b, c, d)
    return divide(a * d - b * c, (a + b) * (c + d))


def power(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike, preventive: bool = False) -> Floats:
    """Cheng's causal power: the change, as a share of the room that there was for it."""
    a, b, c, d = read_counts(b, a, d, c) if preventive else read_counts(a, b, c, d)
    return divide(a * d - b * c, (a + b) * d)


def chi_square(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike) -> Floats:
    """Pearson's, with no correction."""
    w, x, y, z = (count.astype(float) for count in read_counts(a, b, c, d))
    return divide((w + x + y + z) * (w * z - x * y) ** 2, (w + x) * (y + z) * (w + y) * (x + z))


def _log_factorials(numbers: Ints) -> Floats:
    """A table that reaches the largest of these numbers."""
    return _log_factorials_below(1 << max(int(numbers.max(initial=0)).bit_length(), 10))


@cache
def _log_factorials_below(bound: int) -> Floats:
    return np.fromiter(map(lgamma, range(1, bound + 1)), float)


def log_beta(hits: Ints, misses: Ints) -> Floats:
    """The log of the integral of p^hits (1-p)^misses."""
    table = _log_factorials(total := hits + misses + 1)
    return np.asarray(table[hits] + table[misses] - table[total])


def _terms(a: Ints) -> Iterator[tuple[Ints, Ints, Ints, Ints]]:
    """The terms from 0 to `a` of each table's sum, some tables at a time.

    It gives those tables, where each one's terms start, and for each term its table and its number.
    """
    cuts = np.flatnonzero(np.diff(np.cumsum(a + 1) // _TERMS_AT_ONCE)) + 1
    for rows in np.split(np.arange(len(a)), cuts) if len(a) else ():
        lengths = a[rows] + 1
        yield rows, np.cumsum(lengths) - lengths, np.repeat(rows, lengths), positions_within(lengths)


def _log_ordered(a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
    """The log of the integral of p1^a (1-p1)^b p0^c (1-p0)^d over p0 < p1. `d` may be as low as -b - 1.

    The integral over p1 is a binomial tail, so the whole is a sum of a + 1 positive terms.
    """
    shape, (a, b, c, d) = a.shape, (count.ravel() for count in (a, b, c, d))
    n, sums = a + b + 1, np.empty(len(a))
    table = _log_factorials(np.maximum(n + c + d + 1, n))
    for rows, starts, row, k in _terms(a):
        terms = table[c[row] + k] - table[k] + table[(d + n)[row] - k] - table[n[row] - k]
        peaks = np.maximum.reduceat(terms, starts)
        sums[rows] = peaks + np.log(np.add.reduceat(np.exp(terms - np.repeat(peaks, a[rows] + 1)), starts))
    return np.asarray(table[a] + table[b] - table[n + c + d + 1] + sums).reshape(shape)


def _log_evidence(a: Ints, b: Ints, c: Ints, d: Ints, form: str) -> Floats:
    """The log probability of the cases given a link, with the strengths integrated out."""
    if form == "generic":
        return log_beta(a, b) + log_beta(c, d)
    if form == "linear":
        return log(2) + _log_ordered(a, b, c, d)
    # A uniform strength spreads p1 evenly above p0, with the density 1 / (1 - p0).
    return _log_ordered(a, b, c, d - 1)


def _oriented(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike, form: str) -> list[Ints]:
    """Preventing the effect is generating its absence."""
    if form not in FORMS:
        raise ValueError(f"There is no form {form!r}. Choose from {', '.join(FORMS)}.")
    return read_counts(b, a, d, c) if form == "noisy_and_not" else read_counts(a, b, c, d)


def support(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike, form: str = "noisy_or") -> Floats:
    """Causal support: the natural log of P(cases given a link) / P(cases given none). It is exact."""
    a, b, c, d = _oriented(a, b, c, d, form)
    return _log_evidence(a, b, c, d, form) - log_beta(a + c, b + d)


def likeliest_strength(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike, form: str = "noisy_or") -> Floats:
    """The maximum-likelihood strength, within its bounds. For `generic` it is the difference in probability."""
    counts = _oriented(a, b, c, d, form)
    change = delta_p(*counts)
    if form == "generic":
        return change
    return np.where(change < 0, 0.0, change if form == "linear" else power(a, b, c, d, form == "noisy_and_not"))


def mean_strength(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike, form: str = "noisy_or") -> Floats:
    """The posterior mean of the strength, given that there is a link."""
    a, b, c, d = _oriented(a, b, c, d, form)
    evidence = _log_evidence(a, b, c, d, form)

    def mean(a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
        return np.asarray(np.exp(_log_evidence(a, b, c, d, form) - evidence))

    if form in ("generic", "linear"):
        return mean(a + 1, b, c, d) - mean(a, b, c + 1, d)
    return 1 - mean(a, b + 1, c, d - 1)  # 1 - strength is (1 - p1) / (1 - p0).


def _leaning(hits: Ints, misses: Ints, high: float, low: float = 0) -> Floats:
    """The mean of exp(-high (1 - w) - low w), where w has a uniform prior and these counts. It is Kummer's series."""
    if low > high:
        return _leaning(misses, hits, low, high)
    span = int(misses.max(initial=0)) + 1
    pairs, which = np.unique(hits * span + misses, return_inverse=True)
    top, bottom, rate = pairs // span + 1.0, pairs // span + pairs % span + 2.0, high - low
    total = np.ones(len(pairs))
    for j in range(int(25 + 2.5 * rate), -1, -1):
        total = 1 + total * (top + j) / (bottom + j) * (rate / (j + 1))
    return np.asarray(exp(-high) * total[which])


def _sparse_strong_link(counts: list[Ints], form: str, alpha: float, beta: float) -> tuple[Floats, Floats]:
    """The mean of the prior's unscaled density over the posterior that uniform priors give, and the mean strength.

    Once it is known that the cause alone produced k of the a effects, the two strengths are independent.
    """
    shape, (a, b, c, d) = counts[0].shape, (count.ravel() for count in counts)
    density, strength = np.empty((2, len(a)))
    for rows, starts, row, k in _terms(a):
        misses, others = b[row], (a[row] - k + c[row], k + b[row] + d[row])
        logs = log_beta(*others) + log_beta(k, misses) - log_beta(k, a[row] - k)
        logs -= np.repeat(np.maximum.reduceat(logs, starts), a[rows] + 1)
        # The prior cannot raise one term above another by more than exp(2 alpha + beta).
        kept = logs > -(2 * alpha + beta + 30)
        index, weights, k, misses = row[kept] - rows[0], np.exp(logs[kept]), k[kept], misses[kept]
        weak = _leaning(others[0][kept], others[1][kept], 0, alpha)
        # A preventive cause needs a strong background, which is a weak one for the absence of the effect.
        rival = _leaning(others[0][kept], others[1][kept], alpha) if form == "noisy_or" else weak
        plain, with_one_more = (
            weights * (weak * _leaning(hits, misses, alpha + beta) + rival * _leaning(hits, misses, beta, alpha))
            for hits in (k, k + 1)
        )
        total = np.bincount(index, plain)
        density[rows] = total / np.bincount(index, weights)
        strength[rows] = np.bincount(index, with_one_more * (k + 1) / (k + misses + 2)) / total
    return density.reshape(shape), strength.reshape(shape)


def _check_sparse_strong(form: str, alpha: float, beta: float = 0) -> None:
    if form not in DIRECTIONS.values() or not (0 <= alpha <= 100 and 0 <= beta <= 100):
        raise ValueError("Sparse and strong priors take noisy_or or noisy_and_not, and alpha and beta from 0 to 100.")


def sparse_strong_support(
    a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike, form: str = "noisy_or", alpha: float = 5, beta: float = 20
) -> Floats:
    """Causal support under the priors of Lu et al. (2008), which expect one strong cause.

    `alpha` is the strength of that expectation, and `beta` of the further one that a link, if there is one, is strong.
    """
    _check_sparse_strong(form, alpha, beta)

    def log_ratio(a: Ints, b: Ints, c: Ints, d: Ints) -> Floats:
        hits, misses = (a + c).ravel(), (b + d).ravel()
        no_link = _leaning(hits, misses, 0, alpha) + (_leaning(hits, misses, alpha) if form == "noisy_or" else 0)
        return np.asarray(np.log(_sparse_strong_link([a, b, c, d], form, alpha, beta)[0] / no_link.reshape(a.shape)))

    # With no cases, the means are what each prior integrates to.
    return support(a, b, c, d, form) + log_ratio(*_oriented(a, b, c, d, form)) - log_ratio(*read_counts(0, 0, 0, 0))


def sparse_strong_strength(
    a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike, form: str = "noisy_or", alpha: float = 5
) -> Floats:
    """The posterior mean of the strength under the same priors, given that there is a link."""
    _check_sparse_strong(form, alpha)
    return _sparse_strong_link(_oriented(a, b, c, d, form), form, alpha, 0)[1]


def predictions(a: ArrayLike, b: ArrayLike, c: ArrayLike, d: ArrayLike) -> dict[str, Floats]:
    """Every model, under the name of its column."""
    return {
        "delta_p": delta_p(a, b, c, d),
        "power_generative": power(a, b, c, d),
        "power_preventive": power(a, b, c, d, preventive=True),
        "chi_square": chi_square(a, b, c, d),
        **{f"support_{form}": support(a, b, c, d, form) for form in FORMS},
        **{f"sparse_strong_support_{way}": sparse_strong_support(a, b, c, d, form) for way, form in DIRECTIONS.items()},
        **{
            f"sparse_strong_strength_{way}": sparse_strong_strength(a, b, c, d, form)
            for way, form in DIRECTIONS.items()
        },
    }
