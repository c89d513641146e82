"""How many vertices a rival can flip on each side.

Given 2·diag(d) ⪰ R, any centre g has ½fᵀRf ≤ Σ d(f−g)² + gᵀRf − ½gᵀRg, which is linear in a binary f. The
block means depend only on the counts k of flips. So each centre bounds the gain at every k by sorted sums,
and is tight near its own counts. Centres go to the furthest counts not yet excluded, until that stalls.
"""

from functools import lru_cache

import numpy as np

from planted.arrays import Array, Counts, Floats
from planted.estimators.mle.objective import SIGNS, Flips
from planted.estimators.mle.spectrum import Remainder
from planted.kernels.flips import ascend, close_boxes

GRAIN = 2**30  # centres are multiples of 1/GRAIN, so that their products with the graph are exact
FEW = 3  # flips on a side, which are cheaper to try than to exclude
PATIENCE = 5
ASCENTS = 5
STEP = 0.4
MAX_CENTRES = 400


@lru_cache(maxsize=8)
def ladder(n: int) -> Counts:
    """Knots from 0 to beyond n: every small count, and then steps that grow by a fifth."""
    knots = [0]
    while knots[-1] <= n:
        knots.append(knots[-1] + 1 + min(knots[-1] // 5, n // 32))
    return np.array(knots)


class Relaxation:
    """The bound on the gain from flipping `free` vertices, which it holds in order of side."""

    def __init__(
        self, flips: Flips, remainder: Remainder, diagonal: Floats, free: Array, counts: Floats
    ) -> None:
        objective = flips.objective
        sides = [side[free[side]] for side in flips.sides]
        self.sizes = np.array([side.size for side in sides])
        self.parts = slice(0, sides[0].size), slice(sides[0].size, None)
        self.vertices, self._remainder, self._n = np.concatenate(sides), remainder, free.size
        self._signs, self.diagonal = flips.signs[self.vertices], diagonal[self.vertices]
        margins, means, pair = flips.margins[self.vertices], remainder.means(flips), objective.weights[2]
        # The weight of all pairs joins the means, less its diagonal, which is linear.
        self.means = SIGNS * (means + pair)
        self._slopes = self.diagonal - margins - pair / 2
        sums = (objective.weights[:2] @ counts[:2].reshape(2, -1)).reshape(2, -1).take(self.vertices, axis=1)
        self._to_sides = (
            (sums - (means * self.sizes).T.repeat(self.sizes, axis=1)) * self._signs * SIGNS[:, :1]
        )
        terms = np.abs(margins).sum() + self.diagonal.sum() + objective.size * flips.block_counts[:2].sum()
        terms += np.abs(self.means).sum() * self._n**2
        self.floor = flips.target[0] - objective.tie - (self._n + 64) * 2.0**-50 * terms

    def uniform(self, counts: Floats) -> tuple[Floats, Floats]:
        """The centre with these counts that is constant on each side, and R times it, without a product."""
        shares = counts / np.maximum(self.sizes, 1)
        return shares.repeat(self.sizes), shares @ self._to_sides

    def ascended(self, centre: Floats, slopes: Floats, counts: Floats) -> tuple[Floats, Floats]:
        """A step of projected gradient towards the tightest centre with these counts, and R times it."""
        steps = STEP / self.diagonal
        for part, count in zip(self.parts, counts, strict=True):
            ascend(centre[part], slopes[part], steps[part], count)
        x = np.zeros(self._n, np.int64)
        x[self.vertices] = signed = np.rint(centre * GRAIN) * self._signs
        unit = self._signs / GRAIN
        return signed * unit, self._remainder.times(x)[self.vertices] * unit

    def tangent(self, centre: Floats, product: Floats) -> tuple[Floats, float]:
        """The gain is at most slopesᵀf + constant + ½kᵀ·means·k."""
        pull = product - 2 * self.diagonal * centre
        return self._slopes + pull, -float(centre @ pull) / 2


def flip_limits(flips: Flips, relaxation: Relaxation, limits: Counts) -> Counts:
    """Lower `limits`, the most that a rival flips on each side. A mirror image covers more than n/2 flips."""
    n, balanced = flips.labels.size, flips.objective.balanced
    limits = np.minimum(limits, relaxation.sizes.min() if balanced else relaxation.sizes)
    knots = ladder(n)
    rows, columns = knots.searchsorted(limits, side="right")
    boxes = np.eye(rows, dtype=bool) if balanced else knots[:rows, None] + knots[:columns] <= n // 2
    centre, product = relaxation.uniform(np.zeros(2))
    box, stalls, uniform = None, 0, True
    for _ in range(MAX_CENTRES):
        slopes, constant = relaxation.tangent(centre, product)
        ascending = np.sort(slopes[relaxation.parts[0]]), np.sort(slopes[relaxation.parts[1]])
        furthest = close_boxes(
            ascending, relaxation.means, relaxation.floor - constant, knots, balanced, boxes
        )
        box, stalls = furthest, stalls + 1 if furthest == box else 0
        if sum(box) <= 2 * FEW or stalls > PATIENCE:
            break
        counts = np.minimum([(knots[i] + knots[i + 1] - 1) / 2 for i in box], limits) * (
            1.0 if stalls else 0.7
        )
        if uniform and stalls > 1:
            uniform, stalls = False, 0
        centre, product = (
            relaxation.uniform(counts) if uniform else relaxation.ascended(centre, slopes, counts)
        )
    reached = [knots[indices.max(initial=0) + 1] - 1 for indices in boxes.nonzero()]
    return np.asarray(np.minimum(reached, limits))


def flip_costs(flips: Flips, relaxation: Relaxation, limits: Counts) -> tuple[Floats, float]:
    """A cost ≥ 0 for each vertex, and a budget that the flips of a rival within `limits` keep to."""
    parts, means = relaxation.parts, relaxation.means
    balanced = flips.objective.balanced
    # Within the limits, the means add at most this much to each flip of a side.
    rates = np.full(2, max(means.sum(), 0) * limits[0] / 4) if balanced else np.maximum(means, 0) @ limits / 2
    rates = rates.repeat(relaxation.sizes)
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
        first, second = (np.sort(slopes[part])[::-1][: relaxation.sizes.min()] for part in parts)
        j = min(int(np.count_nonzero(first + second > 0)), first.size - 1)
        slopes -= np.array([1, -1]).repeat(relaxation.sizes) * (first[j] - second[j]) / 2
    costs = np.full(flips.labels.size, np.inf)
    costs[relaxation.vertices] = np.maximum(-slopes, 0)
    return costs, float(np.maximum(slopes, 0).sum() + constant - relaxation.floor)
