"""Where a network's variables stand in its picture."""

from itertools import permutations
from math import dist

from alienminds import bayes

Point = tuple[float, float]
"""Across, from 0 to 1, and the row, from 0 at the top."""

_SHAPES: dict[int, list[list[Point]]] = {
    2: [[(0.5, 0), (0.5, 1)]],
    3: [[(0.24, 0), (0.76, 0), (0.5, 1)], [(0.5, 0), (0.24, 1), (0.76, 1)]],
    4: [[(0.22, 0), (0.78, 0), (0.22, 1), (0.78, 1)], [(0.5, 0), (0.18, 1), (0.82, 1), (0.5, 2)]],
    5: [
        [(0.5, 0), (0.18, 1), (0.82, 1), (0.28, 2), (0.72, 2)],
        [(0.28, 0), (0.72, 0), (0.18, 1), (0.82, 1), (0.5, 2)],
    ],
}
"""In each, no straight line between two boxes meets a third."""
MOST_VARIABLES = max(_SHAPES)


def links_of(network: bayes.TableNetwork) -> list[tuple[str, str]]:
    """Each as its cause and its effect."""
    return [(parent, name) for name, variable in network.variables.items() for parent in variable.parents]


def positions(network: bayes.TableNetwork) -> dict[str, Point]:
    """The arrangement whose arrows point down where they can, and are short. Ties go to the order of the list."""
    links = links_of(network)

    def cost(at: dict[str, Point]) -> float:
        against = sum(at[a][1] >= at[b][1] for a, b in links) + 2 * sum(at[a][1] > at[b][1] for a, b in links)
        return round(10 * against + sum(dist(at[a], at[b]) for a, b in links), 6)

    orders = (order for shape in _SHAPES[len(network.names)] for order in permutations(shape))
    return min((dict(zip(network.names, order, strict=True)) for order in orders), key=cost)
