"""Which vertices the best labelling can flip, given how many it flips (dead-end elimination).

Undoing one of its flips, or one swap where K is fixed, gains nothing. So a vertex that it flips draws as much from
its couplings to the other flipped vertices as its margin costs.
"""

from itertools import pairwise

import numpy as np

from planted.arrays import Array, Counts, Floats
from planted.estimators.mle.counting import ladder
from planted.estimators.mle.objective import Flips


def survivors(flips: Flips, free: Array, counts: Floats, limits: Counts) -> Array:
    """Those of the `free` vertices that remain possible. `counts` are each vertex's pairs with the free ones."""
    objective, alive = flips.objective, np.zeros(free.size, bool)
    sides = [side[free[side]] for side in flips.sides]
    slack = 2 * objective.tie + 1e-9 * objective.size
    if not objective.balanced:
        for r, side in enumerate(sides):
            if limits[r]:
                partners = limits - (np.arange(2) == r)
                alive[side] = _potentials(flips, r, side, counts, partners[:, None, None])[0] >= -slack
        return alive
    # With k swaps, a flipped vertex pairs with one whose potential is at most the k-th largest of the other side.
    most = min(limits[0], sides[0].size, sides[1].size)
    spans = [(low, min(stop - 1, most)) for low, stop in pairwise(ladder(free.size)[1:]) if low <= most]
    if not spans:
        return alive
    low, high = np.array(spans).T
    partners = np.array([high - 1, high - 1])[:, :, None]
    potentials = [_potentials(flips, r, side, counts, partners) for r, side in enumerate(sides)]
    kth = [np.sort(rows)[np.arange(low.size), -low] for rows in potentials]
    slack += max(-objective.by_status.min(), 0)
    possible = kth[0] + kth[1] >= -slack
    for r, side in enumerate(sides):
        alive[side] = (potentials[r] + kth[1 - r][:, None] >= -slack)[possible].any(axis=0)
    return alive


def _potentials(flips: Flips, r: int, side: Counts, counts: Floats, partners: Counts) -> Floats:
    """For vertices of side r: the largest sum of couplings to partners[s] vertices of each side s, less the margin."""
    present, absent, pairs = counts.take(side, axis=2)
    available = present, absent, pairs - present - absent
    potentials = np.tile(-flips.margins[side], (partners.shape[1], 1))
    for s in range(2):
        couplings, left = flips.objective.by_status * (1 if r == s else -1), partners[s]
        for status in np.argsort(-couplings)[: np.count_nonzero(couplings > 0)]:
            taken = np.minimum(left, available[status][s])
            potentials += couplings[status] * taken
            left = left - taken
    return potentials
