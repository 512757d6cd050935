"""Exact link probabilities without listing the networks, by inclusion and exclusion over the nodes with no parents.

It takes 3 ** nodes steps for each link, in 60-digit decimals. See Tian & He (2009).
"""

from decimal import Decimal, localcontext


def _subsets(members):
    subset = members
    while subset:
        yield subset
        subset = subset - 1 & members


def _total(weights):
    """The sum over acyclic networks of the product of `weights[node][parents]`."""
    nodes = len(weights)
    within = [list(row) for row in weights]
    for row in within:
        for node in range(nodes):
            for members in range(1 << nodes):
                if members >> node & 1:
                    row[members] += row[members ^ 1 << node]
    totals = [Decimal(1)] + [Decimal(0)] * ((1 << nodes) - 1)
    for placed in range(1 << nodes):
        terms = {0: -totals[placed]}
        for last in sorted(_subsets((1 << nodes) - 1 ^ placed)):
            terms[last] = -terms[last & last - 1] * within[(last & -last).bit_length() - 1][placed]
            totals[placed | last] += terms[last]
    return totals[-1]


def link_probabilities(logs, links):
    with localcontext(prec=60, Emin=-(10**15), Emax=10**15):
        weights = [[Decimal(value).exp() for value in row] for row in logs]
        whole, found = _total(weights), {}
        for link in links:
            a, b = (ord(letter) - ord("A") for letter in link.split(">"))
            forced = [weight * (members >> a & 1) for members, weight in enumerate(weights[b])]
            found[link] = float(_total([*weights[:b], forced, *weights[b + 1 :]]) / whole)
        return found
