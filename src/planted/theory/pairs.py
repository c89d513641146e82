"""The laws of one pair inside a planted set and elsewhere, and the ways to measure how they differ."""

import math
from typing import NamedTuple, Protocol

import numpy as np

from planted.arrays import Floats


class PairLaws(Protocol):
    """P is the law of a pair inside the set, and Q that of any other."""

    @property
    def divergence(self) -> float:
        """Kullback and Leibler's d(P‖Q)."""

    @property
    def signal_to_noise(self) -> float:
        """(mean inside − mean elsewhere)² / variance elsewhere, for a pair's entry in the best matrix."""

    @property
    def density(self) -> float:
        """The share of the entries of that matrix that are not zero."""

    def cumulant(self, share: Floats) -> Floats:
        """log Σ P^share·Q^(1−share), for shares from 0 to 1."""


class Statuses(NamedTuple):
    """The chances that a pair is present, absent and censored."""

    inside: Floats
    elsewhere: Floats

    @property
    def divergence(self) -> float:
        if self.inside[self.elsewhere == 0].any():
            return math.inf
        return max(float(self.inside @ (log_chances(self.inside) - log_chances(self.elsewhere))), 0)

    @property
    def signal_to_noise(self) -> float:
        """Pearson's χ²: the best entry for a status is its likelihood ratio."""
        seen = self.elsewhere > 0
        if self.inside[~seen].any():
            return math.inf
        return float(((self.inside - self.elsewhere)[seen] ** 2 / self.elsewhere[seen]).sum())

    @property
    def density(self) -> float:
        return float(np.sort(self.elsewhere)[:-1].sum())

    def cumulant(self, share: Floats) -> Floats:
        shared = (self.inside > 0) & (self.elsewhere > 0)
        ratios = (log_chances(self.inside) - log_chances(self.elsewhere))[shared]
        rise = np.expm1(np.outer(share, ratios)) @ self.elsewhere[shared] - self.elsewhere[~shared].sum()
        return np.asarray(np.log1p(np.maximum(rise, -1 + 1e-16)))


class Normals(NamedTuple):
    """An entry is N(μ, 1) inside the set, and N(0, 1) elsewhere."""

    mu: float

    @property
    def divergence(self) -> float:
        return self.mu**2 / 2

    @property
    def signal_to_noise(self) -> float:
        return self.mu**2

    @property
    def density(self) -> float:
        return 1.0

    def cumulant(self, share: Floats) -> Floats:
        return -share * (1 - share) * self.mu**2 / 2


def log_chances(laws: Floats) -> Floats:
    """The logarithms of chances that add up to 1 along the first axis. A zero counts as 1e-300.

    A chance near 1 is taken from the others, since its logarithm is multiplied by up to 10¹⁵ pairs.
    """
    likely = laws > 0.75
    rest = np.where(likely, 0, laws).sum(axis=0)
    return np.where(likely, np.log1p(-np.minimum(rest, 0.5)), np.log(np.maximum(laws, 1e-300)))
