"""Which vertices the best labelling can flip, given how many it flips (dead-end elimination).

Undoing one of its flips, or one swap where K is fixed, gains nothing. So a vertex that it flips draws as much
from its couplings to the other flipped vertices as its margin costs.
"""

from itertools import pairwise

import numpy as np

from planted.arrays import Array, Counts, Floats
from planted.estimators.mle.counting import ladder
from planted.estimators.mle.objective import Flips
from planted.kernels.lanes import lane_sums

QUANTILES = np.array([0.02, 0.06, 0.15, 0.4])


def survivors(flips: Flips, free: Array, counts: Floats, limits: Counts, caps: Floats) -> Array:
    """The `free` vertices that remain possible. `counts` are each vertex's pairs with the free ones."""
    objective, alive = flips.objective, np.zeros(free.size, bool)
    sides = [side[free[side]] for side in flips.sides]
    slack = 2 * objective.tie + 1e-9 * objective.size
    if not objective.balanced:
        for r, side in enumerate(sides):
            if limits[r]:
                partners = limits - (np.arange(2) == r)
                alive[side] = _potentials(flips, r, side, counts, partners[:, None, None], caps)[0] >= -slack
        return alive
    # With k swaps, a flipped vertex pairs with one of at most the other side's k-th largest potential.
    most = min(limits[0], sides[0].size, sides[1].size)
    spans = [(low, min(stop - 1, most)) for low, stop in pairwise(ladder(free.size)[1:]) if low <= most]
    if not spans:
        return alive
    low, high = np.array(spans).T
    partners = np.array([high - 1, high - 1])[:, :, None]
    potentials = [_potentials(flips, r, side, counts, partners, caps) for r, side in enumerate(sides)]
    kth = [np.sort(rows)[np.arange(low.size), -low] for rows in potentials]
    slack += max(-objective.by_status.min(), 0)
    possible = kth[0] + kth[1] >= -slack
    for r, side in enumerate(sides):
        alive[side] = (potentials[r] + kth[1 - r][:, None] >= -slack)[possible].any(axis=0)
    return alive


def _potentials(flips: Flips, r: int, side: Counts, counts: Floats, partners: Counts, caps: Floats) -> Floats:
    """On side r: the largest sum of couplings to partners[s] vertices of each side s, less the margin."""
    present, absent, pairs = counts.take(side, axis=2)
    available = present, absent, pairs - present - absent
    potentials = np.tile(-flips.margins[side], (partners.shape[1], 1))
    for s in range(2):
        couplings, left = flips.objective.by_status * (1 if r == s else -1), partners[s]
        for status in np.argsort(-couplings)[: np.count_nonzero(couplings > 0)]:
            taken = np.minimum(left, available[status][s])
            potentials += couplings[status] * taken
            left = left - taken
    return np.minimum(potentials, caps[side])


def affordable(flips: Flips, costs: Floats, budget: float) -> Floats:
    """The potentials, given that the costs of all flips sum to at most the budget.

    For any price λ ≥ 0, Σ_u J_vu f_u ≤ λ·(budget − cost_v) + Σ_u (J_vu − λ·cost_u)⁺. A lane tries one λ.
    """
    objective, graph = flips.objective, flips.problem.graph
    potentials, free = np.full(graph.n, -np.inf), costs <= budget
    if not free.any():
        return potentials
    typical = np.sort(costs[free])[(np.count_nonzero(free) * QUANTILES).astype(int)]
    prices = objective.strongest / np.maximum(typical, 1e-3 * objective.size or 1.0)
    charges = np.where(free[:, None], np.outer(np.minimum(costs, budget), prices), np.inf)
    unit = (objective.strongest or 1.0) * graph.n * 2.0**-30
    for sign, side in zip((1, -1), flips.sides, strict=True):
        worth = np.maximum(np.outer(objective.by_status, sign * flips.signs)[:, :, None] - charges, 0)
        total = prices * budget - charges[side] + worth[2].sum(axis=0)
        for layout, values in zip(graph.arrays[0], worth[:2], strict=True):
            total += unit * lane_sums(layout, np.ceil(values / unit).astype(np.int32))[side]
        potentials[side] = total.min(axis=1) - flips.margins[side]
    return potentials
