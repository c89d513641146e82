"""The law of a linear combination of observed eigenvectors, at a vertex that is hard to classify.

The entry of an eigenvector at vertex v is Σ_u A_vu·u_u / (λ − Σ_u A_vu²·g_u). Errors happen near x*,
where two communities meet, so the denominator is linearised there. A score is then a sum over the pairs of v,
each adding a weight and a Gaussian noise that depend on its status and on the community at its other end.
"""

from dataclasses import dataclass

import numpy as np

from planted.arrays import Array, Floats
from planted.theory import small
from planted.theory.parameters import Blocks
from planted.theory.profiles import chances, meeting_chances
from planted.theory.spectral.spectrum import Spectrum
from planted.theory.spectral.tails import SIDES, Tails

UNSHARED = 1e-3  # of each eigenvector's noise: no tuning may count on cancelling it all


@dataclass(frozen=True)
class Scores:
    """B candidates, each a choice of d eigenvectors, as seen from two communities."""

    members: Floats  # (2, 1) the sizes of the two
    sizes: Floats  # (k, 1)
    chances: Floats  # (2, 3, k, 1) of each status, from either community into each block
    xi: float  # where the two communities meet
    offsets: Floats  # (d, B)
    weights: Floats  # (3, k, d, B)
    noise: Floats  # (3, k, d, d, B)
    drift: Floats  # (d, d, B) the covariance of a shift that the vertices of one graph share

    @classmethod
    def between(cls, model: Blocks, spectrum: Spectrum, pair: tuple[int, int], chosen: Array) -> Scores:
        """`chosen` (d, B) holds the numbers of each candidate's eigenvectors."""
        law, sizes = chances(model).transpose(1, 0, 2)[list(pair)], model.sizes[:, None]
        xi, meeting = meeting_chances(model, pair)
        mean = meeting.T @ spectrum.values
        centred = spectrum.values[:, None] - mean
        reaction = centred * centred * spectrum.resolvent
        mean_reaction = np.einsum("sr,sra->a", meeting * model.sizes, reaction)
        least = 1 / np.abs(spectrum.resolvent).max(axis=0)
        denominator = np.maximum(np.abs(spectrum.observed_values - mean_reaction), least)
        gain = np.sign(spectrum.resolvent[0]) / denominator
        entry = gain * (sizes * mean * spectrum.means).sum(axis=0)
        weights = gain * (centred * spectrum.means + entry * reaction)
        carried = (gain * centred)[..., chosen]
        covariances = spectrum.covariances[:, chosen[:, None], chosen]
        covariances = covariances * (1 + UNSHARED * np.eye(len(chosen))[..., None])
        noise = carried[:, :, :, None] * carried[:, :, None] * covariances
        offsets = entry * (1 - gain * mean_reaction)
        shifts = gain * (sizes * mean * spectrum.drift).sum(axis=1)
        drift = (shifts.T @ shifts)[chosen[:, None], chosen]
        return cls(
            sizes[list(pair)], sizes, law[..., None], xi, offsets[chosen], weights[..., chosen], noise, drift
        )

    def among(self, kept: Array) -> Scores:
        parts = (part[..., kept] for part in (self.offsets, self.weights, self.noise, self.drift))
        return Scores(self.members, self.sizes, self.chances, self.xi, *parts)

    def separation(self, c: Floats) -> Floats:
        """The mean score in the first community less that in the second, for coefficients c (..., d, B)."""
        contrast = ((self.chances[0] - self.chances[1]) * self.sizes)[..., 0]
        return np.asarray((np.tensordot(contrast, self.weights, 2) * c).sum(axis=-2))

    def tails(self, c: Floats, threshold: Floats | float | None, steps: int, log_odds: float = 0) -> Tails:
        """Chernoff's bounds for coefficients c (d, B). With no threshold, take the one where the two bounds
        are equal, after the first is multiplied by the prior odds.
        """
        offset, w = (self.offsets * c).sum(axis=0), _linear(self.weights, c)
        v = np.maximum(_quadratic(self.noise, c), 0)
        unit = np.sqrt((self.chances * self.sizes * (w * w + v)).sum(axis=(0, 1, 2))) + 1e-100
        w, v = w / unit, v / unit**2

        def cumulants(s: Floats) -> tuple[Floats, Floats, Floats]:
            s = s[:, None, None]
            K, counts = self._tilted(s * (w + s * v / 2))
            slopes = w + s * v
            by_block = (counts * slopes).sum(axis=1)
            spread = (counts * (slopes * slopes + v)).sum(axis=1) - by_block * by_block / self.sizes
            return K, by_block.sum(axis=1), np.maximum(spread.sum(axis=1), 1e-12)

        _, mean, variance = cumulants(np.zeros_like(SIDES))
        level = mean.mean(axis=0) if threshold is None else (threshold - offset) / unit
        tilts = np.maximum(SIDES * (level - mean) / variance.mean(axis=0), 1e-6)
        tilts = np.minimum(tilts, 2 / (np.abs(w) + np.sqrt(v) + 1e-6).max(axis=(0, 1)))
        for step in range(steps):
            K, mean, variance = cumulants(SIDES * tilts)
            if threshold is None:
                level = (K[1] - K[0]) / tilts.sum(axis=0)
            if step < steps - 1:
                tilts = np.clip(tilts + SIDES * (level - mean) / variance, tilts / 3, tilts * 2)
        level = level - log_odds / tilts.sum(axis=0)
        exponents = np.maximum(SIDES * tilts * level - K, 0)
        drift = np.sqrt(np.maximum(_quadratic(self.drift, c), 0))
        return Tails(self.members, level * unit + offset, exponents, tilts / unit, variance * unit**2, drift)

    def tune(self, c: Floats, usable: Array, steps: int) -> tuple[Floats, Floats]:
        """Newton's method on the concave −[ξ·K_0(−(1−ξ)c) + (1−ξ)·K_1(ξc)]: the new c and its value."""
        s = np.array([self.xi - 1, self.xi])
        share, tilt = np.abs(s[::-1]), s[:, None, None, None]
        weights, identity = self.weights * usable, np.eye(len(c))[..., None]
        noise, drift = (part * (usable[:, None] * usable) for part in (self.noise, self.drift))
        for _ in range(steps):
            pull = _linear(noise, c)
            K, counts = self._tilted(tilt * (_linear(weights, c) + tilt * _linear(pull, c) / 2))
            value = -share @ K - share.prod() * _quadratic(drift, c) / 2
            slopes = weights + tilt[..., None] * pull
            weighted = counts[:, :, :, None] * slopes
            by_block = weighted.sum(axis=1)
            gradient = (by_block[0] - by_block[1]).sum(axis=0) - _linear(drift, c)
            hessians = np.einsum("isrdb,isreb->ideb", weighted, slopes)
            hessians += np.einsum("isrb,srdeb->ideb", counts, noise)
            hessians -= np.einsum("irdb,ireb->ideb", by_block / self.sizes[:, None], by_block)
            hessian = share[1] * hessians[0] + share[0] * hessians[1] + drift
            step = small.solve(hessian + identity * (1e-9 * hessian + (hessian <= 0)), gradient)
            reach = np.abs(_linear(weights, step)) + np.sqrt(np.abs(_quadratic(noise, step)))
            step /= np.maximum(1, reach.max(axis=(0, 1)) / 3)
            c = c + step
        return c, value + share.prod() * (gradient * step).sum(axis=0) / 2

    def _tilted(self, logs: Floats) -> tuple[Floats, Floats]:
        """K_i, and the mean profile under the tilted law, where a pair's status is reweighted by e^logs."""
        rises = self.chances * np.expm1(np.clip(logs, -30, 30))
        totals = rises.sum(axis=1)
        counts = (self.chances + rises) * (self.sizes / (1 + totals))[:, None]
        return (self.sizes * np.log1p(totals)).sum(axis=1), counts


def _linear(form: Floats, c: Floats) -> Floats:
    return np.asarray(np.einsum("...db,db->...b", form, c))


def _quadratic(form: Floats, c: Floats) -> Floats:
    return _linear(_linear(form, c), c)
