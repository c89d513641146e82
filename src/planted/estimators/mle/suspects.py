"""What a proof has not yet ruled out."""

from functools import lru_cache

import numpy as np

from planted.arrays import Counts, Floats
from planted.estimators.mle.objective import Flips
from planted.kernels.mle import tangents


@lru_cache(maxsize=8)
def ladder(n: int) -> Counts:
    """Knots from 0 to beyond n: every small count, and then steps that grow by a fifth."""
    knots = [0]
    while knots[-1] <= n:
        knots.append(knots[-1] + 1 + min(knots[-1] // 5, n // 32))
    return np.array(knots)


class Suspects:
    """The vertices that the best rival may flip, and the numbers of them that it may flip on each side.

    boxes[i, j] stands for knots[i] ≤ k₀ < knots[i+1] and knots[j] ≤ k₁ < knots[j+1]. A labelling more than
    n/2 flips away is left to the mirror image.
    """

    def __init__(self, flips: Flips) -> None:
        n = flips.labels.size
        self.flips, self.sides, self.knots = flips, flips.sides, ladder(n)
        #: As in `Problem.neighbours`: every vertex's pairs with the suspect ones.
        self.counts: Floats = flips.counts
        self.sizes = np.array([side.size for side in self.sides])
        knots = self.knots[:-1]
        self.boxes = (
            np.eye(knots.size, dtype=bool) if flips.objective.balanced else knots[:, None] + knots <= n // 2
        )
        self._trim()

    @property
    def size(self) -> int:
        return self.sides[0].size + self.sides[1].size

    @property
    def limits(self) -> Counts:
        """The most flips on each side, and in all."""
        return tangents.reach(self.boxes, self.knots, self._most)

    def middle(self, box: tuple[int, int]) -> Floats:
        return np.asarray(np.minimum([(self.knots[i] + self.knots[i + 1] - 1) / 2 for i in box], self._most))

    def keep(self, sides: tuple[Counts, Counts]) -> None:
        """Narrow the vertices to these."""
        if sides[0].size + sides[1].size < self.size:
            self.sides, self.sizes = sides, np.array([side.size for side in sides])
            labels = np.full(self.flips.labels.size, 2, np.int8)
            labels[sides[0]], labels[sides[1]] = 0, 1
            self.counts = self.flips.problem.neighbours(labels, 3)
            self._trim()

    def _trim(self) -> None:
        self._most = np.minimum(self.sizes, self.sizes[::-1]) if self.flips.objective.balanced else self.sizes
        rows, columns = self.knots.searchsorted(self._most, side="right")
        self.boxes = self.boxes[:rows, :columns].copy()
