"""Which vertices the best labelling can flip, given how many it flips (dead-end elimination).

Undoing one of its flips, or one swap where K is fixed, gains nothing. So a vertex that it flips draws as much
from its couplings to the other flipped vertices as its margin costs.
"""

import numpy as np

from planted.arrays import Counts, Floats
from planted.estimators.mle.pricing import Budget
from planted.estimators.mle.suspects import Suspects
from planted.kernels.mle import flips


def eliminate(suspects: Suspects, budget: Budget | None) -> None:
    """Drop the vertices that cannot draw enough from the other suspects."""
    objective, limits, sides = suspects.flips.objective, suspects.limits, suspects.sides
    slack = 2 * objective.tie + 1e-9 * objective.size
    caps = None if budget is None else budget.potentials(suspects)

    def draws_of(r: int, partners: Counts) -> Floats:
        draws = flips.potentials(
            objective.couplings, suspects.flips.margins, suspects.counts, sides[r], r, partners
        )
        return draws if caps is None else np.minimum(draws, caps[sides[r]])

    alive = [np.zeros(side.size, bool) for side in sides]
    if not objective.balanced:
        for r in np.flatnonzero(limits[:2]).tolist():
            alive[r] = draws_of(r, limits - (1 - r, r, 1)) >= -slack
    else:
        slack += max(-objective.by_status.min(), 0)  # the coupling within the swap that is undone
        for box in np.flatnonzero(suspects.boxes.diagonal()[1:]) + 1:
            low, high = suspects.knots[box], min(suspects.knots[box + 1] - 1, limits[0])
            draws = [draws_of(r, np.array([1, 1, 2]) * (high - 1)) for r in range(2)]
            # Of k flipped vertices on a side, one has at most the side's k-th largest potential.
            kth = [np.partition(each, -low)[-low] for each in draws]
            if kth[0] + kth[1] < -slack:
                suspects.boxes[box, box] = False
                continue
            for r in range(2):
                alive[r] |= draws[r] >= -slack - kth[1 - r]
    suspects.keep((sides[0][alive[0]], sides[1][alive[1]]))
