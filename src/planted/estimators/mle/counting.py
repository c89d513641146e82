"""How many vertices a rival can flip on each side.

Given 2·diag(d) ⪰ R, any centre g has ½fᵀRf ≤ Σ d(f−g)² + gᵀRf − ½gᵀRg, which is linear in a binary f. The
block means depend only on the counts k of flips. So each centre bounds the gain at every k by sorted sums,
and is tight near its own counts. Centres go to the furthest counts not yet excluded, until that stalls.
"""

import numpy as np

from planted.arrays import Floats
from planted.estimators.mle.spectrum import Remainder
from planted.estimators.mle.suspects import Suspects
from planted.kernels.mle import tangents

FEW = 6  # flips, which are cheaper to try than to exclude
PATIENCE = 4
STEP = 0.4


class Relaxation:
    """The bound on the gain that a diagonal d with 2·diag(d) ⪰ R gives."""

    def __init__(self, remainder: Remainder, diagonal: Floats) -> None:
        self.remainder, self.diagonal = remainder, diagonal
        flips, objective, n = remainder.flips, remainder.flips.objective, remainder.flips.labels.size
        margins = flips.margins[remainder.vertices]
        # The means count each vertex as a pair with itself.
        own = remainder.couplings[2].diagonal().repeat(remainder.sizes)
        self._slopes = diagonal - margins - own / 2
        terms = np.abs(margins).sum() + diagonal.sum() + objective.size * n * flips.problem.graph.max_degree
        terms += np.abs(remainder.means).sum() * n**2
        #: A rival gains more than this, whatever the rounding.
        self.floor = flips.target[0] - objective.tie - (n + 64) * 2.0**-50 * terms

    def uniform(self, counts: Floats) -> tuple[Floats, Floats]:
        """The centre with these counts that is constant on each side, and R times it, without a product."""
        sizes = self.remainder.sizes
        shares = counts / np.maximum(sizes, 1)
        return shares.repeat(sizes), shares @ self.remainder.to_sides

    def ascended(self, centre: Floats, slopes: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """A step of projected gradient towards the tightest centre with these counts, and R times it."""
        steps = STEP / self.diagonal
        for part, count in zip(self.remainder.parts, counts, strict=True):
            tangents.ascend(centre[part], slopes[part], steps[part], count)
        return centre, self.remainder.times(centre)

    def tangent(self, centre: Floats, product: Floats) -> tuple[Floats, float]:
        """The gain is at most slopesᵀf + constant + ½kᵀ·means·k."""
        pull = product - 2 * self.diagonal * centre
        return self._slopes + pull, -float(centre @ pull) / 2


def exclude_counts(suspects: Suspects, relaxation: Relaxation, centre: Floats | None = None) -> Floats:
    """Close what boxes of counts the relaxation can, and return the furthest counts that stay open."""
    remainder, balanced = relaxation.remainder, suspects.flips.objective.balanced
    uniform, few = centre is None, FEW if centre is None else 1
    centre, product = relaxation.uniform(np.zeros(2)) if centre is None else (centre, remainder.times(centre))
    box, stalls = None, 0
    while True:
        slopes, constant = relaxation.tangent(centre, product)
        ascending = np.sort(slopes[remainder.parts[0]]), np.sort(slopes[remainder.parts[1]])
        furthest = tangents.close_boxes(
            ascending, remainder.means, relaxation.floor - constant, suspects.knots, balanced, suspects.boxes
        )
        box, stalls = furthest, stalls + 1 if furthest == box else 0
        counts = suspects.middle(box)
        if sum(box) <= few or stalls > PATIENCE:
            return counts
        counts *= 1.0 if stalls else 0.7
        if uniform and stalls > 1:
            uniform, stalls = False, 0
        centre, product = (
            relaxation.uniform(counts) if uniform else relaxation.ascended(centre, slopes, counts)
        )
