"""The proof that no labelling beats a given one: count the flips, eliminate vertices, try the rest."""

import numpy as np

from planted.arrays import Floats, Labels
from planted.estimators.mle.counting import Relaxation, flip_costs, flip_limits
from planted.estimators.mle.elimination import affordable, survivors
from planted.estimators.mle.objective import Flips
from planted.estimators.mle.search import Exhausted, rival_among
from planted.estimators.mle.spectrum import Remainder
from planted.study.seeds import Stream

CORE = 64  # vertices, few enough to branch on
LAST_CORE = 1024
BUDGET = 3e5
QUICK = 0.78, 1.04, 0.7
TIGHT = [(0.02, 1.04, 1.0), (0.02, 1.02, 0.7)]


def proved_rival(images: list[Flips], stream: Stream) -> Labels | None:
    """A rival to a partition, or None if there is proved to be none. `Exhausted` if neither can be shown."""
    best = images[0]
    remainder = Remainder(best, stream)
    diagonal = remainder.diagonal(best.margins, np.ones(best.labels.size, bool), best.counts, *QUICK)
    for flips in images:
        rival = _settle(flips, remainder, diagonal)
        if rival is not None:
            return rival
    return None


def _settle(flips: Flips, remainder: Remainder, diagonal: Floats) -> Labels | None:
    n = flips.labels.size
    free, counts, limits, effort = np.ones(n, bool), flips.counts, np.full(2, n), 0
    caps = np.full(n, np.inf)
    while True:
        before = size = np.count_nonzero(free)
        relaxation = Relaxation(flips, remainder, diagonal, free, counts)
        limits = flip_limits(flips, relaxation, limits)
        if not limits.any():
            return None
        priced = False
        while True:
            free = survivors(flips, free, counts, limits, caps)
            size, previous = np.count_nonzero(free), size
            if size <= CORE:
                try:
                    return rival_among(flips, np.flatnonzero(free), limits, BUDGET)
                except Exhausted:
                    pass
            if size < previous:
                counts = flips.problem.neighbours(np.where(free, flips.labels, 2), 3)
            if size >= 0.9 * previous:
                if priced:
                    break
                costs, budget = flip_costs(flips, relaxation, limits)
                caps, priced = (
                    np.minimum(caps, affordable(flips, np.where(free, costs, np.inf), budget)),
                    True,
                )
        effort = 0 if size < 0.9 * before else effort
        if effort == len(TIGHT):
            if size > LAST_CORE or (size == n and limits.sum() > 2):
                raise Exhausted
            return rival_among(flips, np.flatnonzero(free), limits, 10 * BUDGET)
        diagonal = remainder.diagonal(flips.margins, free, counts, *TIGHT[effort])
        effort += 1
