"""The law of a linear combination of observed eigenvectors, at a vertex that is hard to classify.

The entry of an eigenvector at vertex v is Σ_u A_vu·u_u / (λ − Σ_u A_vu²·g_u). Errors happen near x*,
where two communities meet, so the denominator is linearised there. A score is then a sum over the pairs of v,
each adding a weight and a Gaussian noise that depend on its status and on the community at its other end.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from planted.arrays import Array, Floats
from planted.theory import small
from planted.theory.parameters import Blocks
from planted.theory.profiles import chances, meeting_chances
from planted.theory.spectrum import Spectrum

FLOOR = 1e-3


class Tails(NamedTuple):
    """The lower tail of the score in the first community and its upper tail in the second, per candidate."""

    threshold: Floats  # (B,)
    exponents: Floats  # (2, B) a vertex is on the wrong side with probability about e^(−exponent)
    tilts: Floats  # (2, B) the logarithmic slope of each tail, in modulus
    variances: Floats  # (2, B) of the tilted laws


@dataclass(frozen=True)
class Scores:
    """B candidates, each a choice of d eigenvectors, as seen from two communities."""

    sizes: Floats  # (k, 1)
    chances: Floats  # (2, 3, k, 1) of each status, from either community into each block
    xi: float  # where the two communities meet
    offsets: Floats  # (d, B)
    weights: Floats  # (3, k, d, B)
    noise: Floats  # (3, k, d, d, B)

    @classmethod
    def between(cls, model: Blocks, spectrum: Spectrum, pair: tuple[int, int], chosen: Array) -> "Scores":
        """`chosen` (d, B) holds the numbers of each candidate's eigenvectors."""
        law, sizes = chances(model).transpose(1, 0, 2)[list(pair)], model.sizes[:, None]
        xi, meeting = meeting_chances(model, pair)
        mean = meeting.T @ spectrum.values
        centred = spectrum.values[:, None] - mean
        reaction = centred * centred * spectrum.resolvent
        mean_reaction = np.einsum("sr,sra->a", meeting * model.sizes, reaction)
        least = 1 / np.abs(spectrum.resolvent).max(axis=0)
        gain = np.sign(spectrum.resolvent[0]) / np.maximum(
            np.abs(spectrum.observed_values - mean_reaction), least
        )
        entry = gain * (sizes * mean * spectrum.means).sum(axis=0)
        weights = gain * (centred * spectrum.means + entry * reaction)
        carried = (gain * centred)[..., chosen]
        covariances = spectrum.covariances[:, chosen[:, None], chosen]
        covariances = covariances * (1 + FLOOR * np.eye(len(chosen))[..., None])
        noise = carried[:, :, :, None] * carried[:, :, None] * covariances
        offsets = entry * (1 - gain * mean_reaction)
        return cls(sizes, law[..., None], xi, offsets[chosen], weights[..., chosen], noise)

    def among(self, kept: Array) -> "Scores":
        parts = (self.offsets, self.weights, self.noise)
        return Scores(self.sizes, self.chances, self.xi, *(part[..., kept] for part in parts))

    def tails(self, c: Floats, threshold: Floats | float | None, steps: int, log_odds: float = 0) -> Tails:
        """Chernoff's bounds for coefficients c (d, B). With no threshold, take the one where the two bounds
        are equal, after the first is multiplied by the prior odds.
        """
        offset, w = (self.offsets * c).sum(axis=0), np.einsum("srdb,db->srb", self.weights, c)
        v = np.maximum(np.einsum("srdb,db->srb", np.einsum("srdeb,eb->srdb", self.noise, c), c), 0)
        side = np.array([[-1.0], [1.0]])
        unit = np.sqrt((self.chances * self.sizes * (w * w + v)).sum(axis=(0, 1, 2))) + 1e-100
        w, v = w / unit, v / unit**2

        def cumulants(s: Floats) -> tuple[Floats, Floats, Floats]:
            s = s[:, None, None]
            K, counts = self._tilted(s * (w + s * v / 2))
            slopes = w + s * v
            by_block = (counts * slopes).sum(axis=1)
            spread = (counts * (slopes * slopes + v)).sum(axis=1) - by_block * by_block / self.sizes
            return K, by_block.sum(axis=1), np.maximum(spread.sum(axis=1), 1e-12)

        _, mean, variance = cumulants(np.zeros_like(side))
        level = mean.mean(axis=0) if threshold is None else (threshold - offset) / unit
        tilts = np.maximum(side * (level - mean) / variance.mean(axis=0), 1e-6)
        tilts = np.minimum(tilts, 2 / (np.abs(w) + np.sqrt(v) + 1e-6).max(axis=(0, 1)))
        for step in range(steps):
            K, mean, variance = cumulants(side * tilts)
            if threshold is None:
                level = (K[1] - K[0]) / tilts.sum(axis=0)
            if step < steps - 1:
                tilts = np.clip(tilts + side * (level - mean) / variance, tilts / 3, tilts * 2)
        level = level - log_odds / tilts.sum(axis=0)
        exponents = np.maximum(side * tilts * level - K, 0)
        return Tails(level * unit + offset, exponents, tilts / unit, variance * unit**2)

    def tune(self, c: Floats, usable: Array, steps: int) -> tuple[Floats, Floats]:
        """Newton's method on the concave −[ξ·K_0(−(1−ξ)c) + (1−ξ)·K_1(ξc)]: the new c and its value."""
        s = np.array([self.xi - 1, self.xi])
        share, tilt = np.abs(s[::-1]), s[:, None, None, None]
        weights, identity = self.weights * usable, np.eye(len(c))[..., None]
        noise = self.noise * (usable[:, None] * usable)
        for _ in range(steps):
            pull = np.einsum("srdeb,eb->srdb", noise, c)
            w, v = np.einsum("srdb,db->srb", weights, c), np.einsum("srdb,db->srb", pull, c)
            K, counts = self._tilted(tilt * (w + tilt * v / 2))
            slopes = weights + tilt[..., None] * pull
            weighted = counts[:, :, :, None] * slopes
            by_block = weighted.sum(axis=1)
            gradient = (by_block[0] - by_block[1]).sum(axis=0)
            hessians = np.einsum("isrdb,isreb->ideb", weighted, slopes)
            hessians += np.einsum("isrb,srdeb->ideb", counts, noise)
            hessians -= np.einsum("irdb,ireb->ideb", by_block / self.sizes[:, None], by_block)
            hessian = share[1] * hessians[0] + share[0] * hessians[1]
            step = small.solve(hessian + identity * (1e-9 * hessian + (hessian <= 0)), gradient)
            reach = np.abs(np.einsum("srdb,db->srb", weights, step))
            reach += np.sqrt(
                np.abs(np.einsum("srdb,db->srb", np.einsum("srdeb,eb->srdb", noise, step), step))
            )
            step /= np.maximum(1, reach.max(axis=(0, 1)) / 3)
            c = c + step
        return c, share.prod() * (gradient * step).sum(axis=0) / 2 - share @ K

    def _tilted(self, logs: Floats) -> tuple[Floats, Floats]:
        """K_i, and the mean profile under the tilted law, where a pair's status is reweighted by e^logs."""
        rises = self.chances * np.expm1(np.clip(logs, -30, 30))
        totals = rises.sum(axis=1)
        counts = (self.chances + rises) * (self.sizes / (1 + totals))[:, None]
        return (self.sizes * np.log1p(totals)).sum(axis=1), counts


def success(model: Blocks, tails: Tails) -> float:
    """The chance that no vertex is misclassified, for one candidate and independent vertices."""
    exponents, tilts, variances = (part[:, 0] for part in tails[1:])
    x = tilts * np.sqrt(variances)
    mills = math.sqrt(2 / math.pi) / (x + np.sqrt(x * x + 8 / math.pi))  # Bahadur and Rao's factor
    log_errors = np.log(model.sizes * mills) - exponents
    if not model.planted:
        return math.exp(-np.exp(log_errors).sum())
    # The least score inside is where the mean number below it is an exponential variable.
    below = np.log(-np.log((np.arange(256) + 0.5) / 256))
    above = log_errors[1] - tilts[1] / tilts[0] * (below - log_errors[0])
    return float(np.exp(-np.exp(np.minimum(above, 10))).mean())
