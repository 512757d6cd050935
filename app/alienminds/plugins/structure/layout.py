"""Where a network's nodes go in a picture: in rows, with causes above their effects, and few links crossing."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
lazy from scipy.optimize import isotonic_regression

from alienminds.bayes.graphs.networks import Link

_GAP = 0.2
"""Inches between neighbours in a row."""
_TO_THE_MIDDLE = 0.01
"""A pull on every point, as a share of a link's. It keeps unlinked parts together."""


class Layout(NamedTuple):
    x: list[float]
    row: list[int]
    routes: list[list[int]]
    """For each link, the points from its cause to its effect. The nodes come first, and the rest are bends."""


def lay_out(widths: Sequence[float], links: Sequence[Link]) -> Layout:
    """Where links form a loop, the later ones point upwards."""
    row = _rows(len(widths), links)
    routes = []
    for cause, effect in links:
        step = 1 if row[effect] > row[cause] else -1
        passed = range(row[cause] + step, row[effect], step)
        routes.append([cause, *range(len(row), len(row) + len(passed)), effect])
        row.extend(passed)
    neighbours: list[list[int]] = [[] for _ in row]
    for a, b in (pair for route in routes for pair in pairwise(route)):
        neighbours[a].append(b)
        neighbours[b].append(a)
    rng = np.random.default_rng(0)
    tries = (_ordered(row, neighbours, rng) for _ in range(max(1, min(30, 3000 // len(row)))))
    rows = min(tries, key=lambda found: found[0])[1]
    return Layout(_spread(rows, neighbours, [*widths, *[0.0] * (len(row) - len(widths))]), row, routes)


def _rows(nodes: int, links: Sequence[Link]) -> list[int]:
    reaches, downward = np.eye(nodes, dtype=bool), []
    for a, b in links:
        downward.append((b, a) if reaches[b, a] else (a, b))
        reaches |= np.outer(reaches[:, downward[-1][0]], reaches[downward[-1][1]])
    row, order = [0] * nodes, np.argsort(reaches.sum(0)).tolist()
    for node in order:
        row[node] = max((row[a] + 1 for a, b in downward if b == node), default=0)
    for node in reversed(order):  # A node with more effects than causes moves down to them, which shortens its links.
        below = [row[b] for a, b in downward if a == node]
        if len(below) > sum(b == node for _, b in downward):
            row[node] = min(below) - 1
    return row


def _ordered(row: list[int], neighbours: list[list[int]], rng: np.random.Generator) -> tuple[int, list[list[int]]]:
    """The crossings and the rows, after sorting each row by its neighbours' places, downwards and upwards in turn."""
    rows = [[point for point, own in enumerate(row) if own == number] for number in range(max(row) + 1)]
    across = rng.random(len(row)).tolist()
    for side in (-1, 1) * 4:
        for points in rows[::-side]:
            for point in points:
                beside = [across[other] for other in neighbours[point] if row[other] == row[point] + side]
                across[point] = fmean(beside) if beside else across[point]
            points.sort(key=across.__getitem__)
            for index, point in enumerate(points):
                across[point] = (index + 0.5) / len(points)
    lines = ([(a, b) for a in points for b in neighbours[a] if row[b] > row[a]] for points in rows)
    pairs = (pair for own in lines for pair in combinations(own, 2))
    return sum((across[a] - across[c]) * (across[b] - across[d]) < 0 for (a, b), (c, d) in pairs), rows


def _spread(rows: list[list[int]], neighbours: list[list[int]], widths: list[float]) -> list[float]:
    """Each point goes as near to the middle of its neighbours as the order of its row allows."""
    x = np.zeros(len(widths))
    for points in (rows + rows[::-1]) * 20:
        own = np.take(widths, points)
        packed = (own + _GAP).cumsum() - own / 2
        pulls = np.array([len(neighbours[point]) for point in points]) + _TO_THE_MIDDLE
        wanted = np.array([x[neighbours[point]].sum() for point in points]) / pulls
        x[points] = isotonic_regression(wanted - packed, weights=pulls).x + packed
    return [*x.tolist()]
