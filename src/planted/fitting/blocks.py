"""The penalised likelihood of one part of a model, from its counts between each two communities.

A model has up to two parts: which pairs are observed, and what their answers are. Either gives each block
(r, s) a rate, and *ties* say which blocks share one. Each rate costs half the logarithm of the data's size.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from planted.arrays import Floats

#: One rate for all; one inside communities and one between; one inside each and one between; no ties.
Ties = Literal["flat", "tied", "inside", "free"]
TIES: tuple[Ties, ...] = get_args(Ties)
PRIOR = 0.2  # the events, at the overall rate, that are added to a block so that no rate is 0
TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Blocks:
    """`counts[layer, r, s]` events came of `exposure[r, s]` chances. Both count each pair in both orders.

    Observed pairs are one layer, exposed by all pairs. The two answers are two, exposed by their sum.
    """

    counts: Floats
    exposure: Floats
    loosest: Ties

    @property
    def k(self) -> int:
        return len(self.exposure)

    @cached_property
    def scores(self) -> dict[Ties, float]:
        """The penalised log-likelihood under each choice of ties, less that of "flat"."""
        inside, exposed = np.diagonal(self.counts, axis1=1, axis2=2), np.diagonal(self.exposure)
        total, all_exposed = self.counts.sum(axis=(1, 2)), self.exposure.sum()
        between = _fit(total - inside.sum(axis=1), all_exposed - exposed.sum())
        fits: dict[Ties, Floats | np.float64] = {"tied": between + _fit(inside.sum(axis=1), exposed.sum())}
        if self.loosest != "tied":
            fits["inside"] = between + _fit(inside, exposed).sum()
        if self.loosest == "free":
            fits["free"] = _fit(self.counts, self.exposure).sum()
        flat = _fit(total, all_exposed)
        scores: dict[Ties, float] = {"flat": 0.0}
        return scores | {ties: float(fit - flat) - self.cost(ties, self.k) for ties, fit in fits.items()}

    @property
    def score(self) -> float:
        return max(self.scores.values())

    @cached_property
    def ties(self) -> Ties:
        """The best, and of equals the simplest."""
        return next(ties for ties, score in self.scores.items() if score > self.score - 1e-6)

    def cost(self, ties: Ties, k: int) -> float:
        rates = {"flat": 1, "tied": 2, "inside": k + 1, "free": max(k * (k + 1) // 2, k + 1)}[ties]
        return (rates - 1) * math.log(max(self.counts.sum() / 2, 2)) / 2

    def rates(self, ties: Ties | None = None, prior: float = PRIOR) -> Floats:
        """rates[layer, r, s], by default under the best ties. An empty block has the overall rate."""
        both = np.concatenate([self.counts, self.exposure[None]])
        totals, diagonal = both.sum(axis=(1, 2)), np.arange(self.k)
        overall = np.maximum(totals[:-1] / max(totals[-1], TINY), 1e-12)[:, None, None]
        if (ties := ties or self.ties) == "flat":
            both[:] = totals[:, None, None]
        elif ties != "free":
            inside = both[:, diagonal, diagonal]
            both[:] = np.maximum(totals - inside.sum(axis=1), 0)[:, None, None]
            both[:, diagonal, diagonal] = inside if ties == "inside" else inside.sum(axis=1, keepdims=True)
        added = max(prior, 1e-100) / overall.min()
        rates: Floats = (both[:-1] + added * overall) / (both[-1] + added)
        return rates

    def fit_if_special(self, r: int) -> float:
        """The log-likelihood with one rate inside community r, and one for all other pairs."""
        counts, exposure = self.counts[:, r, r], self.exposure[r, r]
        rest = _fit(self.counts.sum(axis=(1, 2)) - counts, self.exposure.sum() - exposure)
        return float(_fit(counts, exposure) + rest)

    def merged(self, into: Floats) -> Blocks:
        """`into[r, c]` is 1 if community r becomes c."""
        return Blocks(into.T @ self.counts @ into, into.T @ self.exposure @ into, self.loosest)

    def scores_if_merged(self) -> Floats:
        """[r, s]: the score if those two communities were one."""
        flat = _fit(self.counts.sum(axis=(1, 2)), self.exposure.sum())
        scores = [fit - flat - self.cost(ties, self.k - 1) for ties, fit in self._fits_if_merged()]
        best: Floats = np.maximum(np.max(scores, axis=0), 0)
        return best

    def _fits_if_merged(self) -> Iterator[tuple[Ties, Floats]]:
        both = np.concatenate([self.counts, self.exposure[None]])

        def fit(blocks: Floats) -> Floats:
            return _fit(blocks[:-1], blocks[-1])

        own = np.diagonal(both, axis1=1, axis2=2)
        inside = own.sum(axis=1)[:, None, None] + 2 * both
        joined = fit(own[:, :, None] + own[:, None] + 2 * both)
        between, fits = fit(both.sum(axis=(1, 2), keepdims=True) - inside), fit(both)
        apart = np.diagonal(fits)
        yield "tied", between + fit(inside)
        if self.loosest != "tied":
            yield "inside", between + joined + apart.sum() - apart - apart[:, None]
        if self.loosest == "free":
            # Two rows become one, and two columns likewise, but for the four blocks where they cross.
            rows = np.array([fit(both + both[:, [r]]).sum(axis=1) for r in range(self.k)])
            crossing, lost = fit(own[:, :, None] + both), fits.sum(axis=1) - apart / 2
            change = 2 * (rows - crossing - crossing.T - lost - lost[:, None] + fits) + joined
            yield "free", fits.sum() + change


def _fit(counts: Floats, exposure: Floats | float) -> Floats:
    """The greatest log-likelihood of each block, up to a sum that no labelling changes."""
    counts = np.maximum(counts, TINY)
    fits: Floats = (counts * np.log(counts / np.maximum(exposure, 1e-6))).sum(axis=0) / 2
    return fits
