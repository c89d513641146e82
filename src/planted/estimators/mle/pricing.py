"""What a vertex can draw from its neighbours, when the relaxation leaves a budget for flipping them."""

import numpy as np

from planted.arrays import Counts, Floats
from planted.estimators.mle.counting import STEP, Relaxation
from planted.estimators.mle.suspects import Suspects
from planted.kernels.spectra import products

ASCENTS = 6
QUANTILES = np.array([0.02, 0.06, 0.15, 0.4])  # of the costs: each gives a price, and has a lane of a product


class Budget:
    """A cost ≥ 0 for each vertex, and a total that the flips of a rival within `limits` keep to."""

    def __init__(self, relaxation: Relaxation, limits: Counts) -> None:
        remainder = relaxation.remainder
        parts, means, sizes = remainder.parts, remainder.means, remainder.sizes
        balanced = remainder.flips.objective.balanced
        # Within the limits, the means add at most this much to each flip of a side.
        most = (
            np.full(2, max(means.sum(), 0) * limits[0] / 2) if balanced else np.maximum(means, 0) @ limits[:2]
        )
        rates = (most / 2).repeat(sizes)
        centre, product = relaxation.uniform(np.zeros(2))
        for _ in range(ASCENTS):
            slopes = relaxation.tangent(centre, product)[0] + rates
            moved = np.clip(centre + STEP * slopes / relaxation.diagonal, 0, 1)
            counts = np.array([moved[part].sum() for part in parts])
            centre, product = relaxation.ascended(
                centre, slopes, np.full(2, counts.mean()) if balanced else counts
            )
        slopes, constant = relaxation.tangent(centre, product)
        slopes += rates
        if balanced:  # a constant may move between the sides: take the one that leaves the least budget
            first, second = (np.sort(slopes[part])[::-1][: sizes.min()] for part in parts)
            j = min(int(np.count_nonzero(first + second > 0)), first.size - 1)
            slopes -= np.array([1, -1]).repeat(sizes) * (first[j] - second[j]) / 2
        self.costs = np.full(remainder.flips.labels.size, np.inf)
        self.costs[remainder.vertices] = np.maximum(-slopes, 0)
        self.total = float(np.maximum(slopes, 0).sum() + constant - relaxation.floor)

    def potentials(self, suspects: Suspects) -> Floats:
        """The most that each vertex can draw, less its margin. It is −∞ for one that cannot be afforded.

        For any price λ ≥ 0, Σ_u J_vu·f_u ≤ λ·(total − cost_v) + Σ_u (J_vu − λ·cost_u)⁺.
        """
        flips, objective, n = suspects.flips, suspects.flips.objective, self.costs.size
        sides = [side[self.costs[side] <= self.total] for side in suspects.sides]
        vertices, potentials = np.concatenate(sides), np.full(n, -np.inf)
        if not vertices.size:
            return potentials
        costs, strongest = self.costs[vertices], objective.strongest or 1.0
        typical = np.sort(costs)[(costs.size * QUANTILES).astype(int)]
        prices = strongest / np.maximum(typical, 1e-3 * strongest)
        unit, whole = strongest * n * 2.0**-30, np.zeros((n, prices.size), np.int32)
        for r, side in enumerate(sides):
            couplings = objective.couplings[:, r, flips.labels[vertices]]
            worth = np.maximum(couplings[:, :, None] - np.outer(costs, prices), 0)
            draws = np.outer(self.total - self.costs[side], prices) + worth[2].sum(axis=0)
            for layout, values in zip(flips.problem.graph.layouts, worth[:2], strict=True):
                whole[vertices] = np.ceil(values / unit)
                draws += unit * products.lane_sums(layout, whole)[side]
            potentials[side] = draws.min(axis=1) - flips.margins[side]
        return potentials
