"""Positive testing: how much of a network a test would set off."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..graphs.candidates import Candidates
from ..inference.forecasts import largest_products
from ..inference.world import World
from ..mechanisms.interventions import fixed_set, zap_options
from ..node_sets import bits
from ..numerics import peak
from ..slices import row_slices
from ..trials import Floats

IN_THE_RUNNING = 1 / 20
"""It looks at the candidates that are at least this probable, beside the best."""
_WHOLE = 2520
"""Any number of links up to 10 divides this, so shares are small whole numbers."""


def downstream_shares(world: World, belief: Floats) -> Floats:
    """The largest share of a candidate's links that lie downstream of the nodes switched on: (..., tests)."""
    running = belief >= IN_THE_RUNNING * peak(belief)
    table = _downstream(world.candidates, zap_options(world.visible, world.tests))
    shares: Floats = largest_products(running.reshape(-1, len(table)), table) / _WHOLE
    return shares.reshape(*belief.shape[:-1], table.shape[1])


@lru_cache(maxsize=4)
def _downstream(candidates: Candidates, tests: tuple[int, ...]) -> NDArray[np.int16]:
    """By network and test. A link into a fixed node is cut, and so is not tested."""
    nodes, codes = candidates.nodes, np.array(tests)[:, None]
    free, on = ~bits(fixed_set(codes), nodes), (codes & (1 << nodes) - 1).astype(np.uint8)
    uncut = candidates.parents.T.astype(np.uint8, order="C")
    links = np.empty((len(tests), len(candidates)), np.uint8)
    for part in row_slices(*links.shape):  # These arrays are by test and network, as numpy is quick along a long axis.
        parents = [sets * free[part, :, node].view(np.uint8) for node, sets in enumerate(uncut)]
        reached = on[part].repeat(len(candidates), 1)
        for node, sets in [*enumerate(parents)] * (nodes - 1):
            reached |= (sets & reached > 0).view(np.uint8) * np.uint8(1 << node)
        links[part] = sum(np.bitwise_count(sets & reached) for sets in parents)
    each = _WHOLE // np.bitwise_count(uncut).sum(0).clip(1)
    shares: NDArray[np.int16] = np.multiply(links.T, each[:, None].astype(np.int16), order="C")
    return shares
