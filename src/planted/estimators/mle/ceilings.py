"""The proof for a planted set that was drawn from its model.

By the first moment, a rival is then only a few swaps away, and the margins of the vertices that it flips add
up to at most a ceiling. Neither fact holds for every graph, so a caller's graph never comes here.
"""

from collections.abc import Iterator

import numpy as np

from planted.arrays import Floats
from planted.estimators.mle.elimination import eliminate
from planted.estimators.mle.objective import Flips
from planted.estimators.mle.suspects import Suspects
from planted.kernels.mle import flips as flip_loops
from planted.kernels.mle import shares as share_loops

CHANCE = 5e-10  # that a drawn graph has a rival beyond its ceilings
PRICES = 2.0, 1.4, 1.0, 0.7, 0.5, 0.35, 0.25, 0.15, 0.07, 0.0  # what sharing charges for the margins, in turn
SWEEPS = 12
SLIGHT = 0.01  # couplings below this share of the strongest are simply halved
MOST_SHARED = 12_000  # couplings, beyond which sharing is slow and proves nothing


class Ceilings:
    """The suspects, given that a rival j swaps away has margins that add up to at most ceilings[j − 1]."""

    def __init__(self, flips: Flips, ceilings: Floats) -> None:
        self.flips, self.suspects = flips, Suspects(flips)
        self._slack = 2 * flips.objective.tie + 1e-9 * flips.objective.size
        self._ceilings = ceilings + self._slack
        self._swaps = np.arange(1, ceilings.size + 1)  # those that are still possible

    def narrow(self, most: int) -> Iterator[None]:
        """Eliminate while that works, and share once `most` or fewer are left. It pauses after each step."""
        self.apply()
        yield
        before = np.inf
        while self._size < 0.9 * before:
            before = self._size
            eliminate(self.suspects, None)
            for side in range(2):
                self._charge(side)
            self.apply()
            yield
            if self._size >= 0.9 * before and self.suspects.size <= most:
                yield from self._share()

    @property
    def _size(self) -> int:
        return self.suspects.size * self._swaps.size

    def apply(self) -> None:
        """Drop the counts and the vertices with which even the least margins would pass the ceiling."""
        self._afford(self.flips.margins, self._ceilings)

    def _afford(self, costs: Floats, totals: Floats) -> None:
        """Keep what is possible if the costs of a rival's vertices add up to at most totals[swaps − 1]."""
        suspects = self.suspects
        swaps = self._swaps[self._swaps <= suspects.limits[0]]
        boxes = suspects.knots.searchsorted(swaps, side="right") - 1
        each = [costs[side] for side in suspects.sides]
        least = np.array([np.sort(side)[: swaps.max(initial=0)] for side in each])
        spare = totals[swaps - 1] - least.sum(axis=0).cumsum()[swaps - 1]
        possible = (spare >= 0) & suspects.boxes[boxes, boxes]
        self._swaps, boxes = swaps[possible], boxes[possible]
        suspects.boxes[:] = False
        suspects.boxes[boxes, boxes] = True
        if possible.any():  # a vertex that is not among the j cheapest takes the place of the j-th
            caps = (least[:, self._swaps - 1] + spare[possible]).max(axis=1)
            suspects.keep((suspects.sides[0][each[0] <= caps[0]], suspects.sides[1][each[1] <= caps[1]]))

    def _charge(self, side: int) -> None:
        """The simplest sharing: one side takes the couplings across, as many as it can have partners."""
        flips, suspects, swaps = self.flips, self.suspects, self._swaps.max(initial=0)
        shares, costs = np.eye(2) / 2, np.zeros(flips.labels.size)
        shares[side, 1 - side] = 1
        for r, vertices in enumerate(suspects.sides):
            partners = np.maximum([swaps - 1 + r, swaps - r, 2 * swaps], 0)
            couplings = flips.objective.couplings * shares
            costs[vertices] = -flip_loops.potentials(
                couplings, flips.margins, suspects.counts, vertices, r, partners
            )
        self._afford(costs, np.full(self._ceilings.size, self._slack))

    def _share(self) -> Iterator[None]:
        """For a, b ≥ 0, (a + b)·f_u·f_v ≤ a·f_u + b·f_v, so two vertices can share their coupling.

        A rival's margins are at most its couplings, and at most the ceiling. That second bound is added at a
        price, so that the vertices of large margin keep their couplings from the others.
        """
        flips, vertices, n = self.flips, np.concatenate(self.suspects.sides), self.flips.labels.size
        matrix = np.maximum(flips.couplings(vertices), 0)
        np.fill_diagonal(matrix, 0)
        rows, columns = np.nonzero(matrix > SLIGHT * flips.objective.strongest)
        if rows.size > 2 * MOST_SHARED:
            return
        pairs = np.array([rows, columns])[:, rows < columns]
        moved, costs = np.zeros(pairs.shape[1]), np.zeros(n)
        for price in PRICES:
            kept = np.isin(vertices, np.concatenate(self.suspects.sides))
            live = kept[pairs].all(axis=0)
            pairs, moved = pairs[:, live], moved[live]
            first, second = np.ascontiguousarray(pairs)
            own = (1 + price) * flips.margins[vertices] - matrix @ kept / 2
            own -= np.bincount(first, moved, own.size) - np.bincount(second, moved, own.size)
            share_loops.level(first, second, matrix[first, second], own, moved, SWEEPS)
            costs[vertices] = own
            self._afford(costs, price * self._ceilings + self._slack)
            yield
