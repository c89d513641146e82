"""Douglas–Rachford splitting (ADMM) between the cone Z ⪰ 0 and the polytope of the other constraints.

Near the transition Z has one eigenvalue of about K, a few vertices that are partly in the set, and a tail of
many tiny eigenvalues. No one step length suits all three. So the steps are taken on X = R⁻¹·Z·R⁻ᵀ, which is
in the cone when Z is, with R = diag(w)·(I + softness·vvᵀ)^½. They are then long along Z's top eigenvector,
and each vertex has a length of its own.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from planted.arrays import Floats
from planted.estimators.sdp.duality import Prices
from planted.kernels.sdp import polytope

# Tuned for the fewest iterations, on dense, sparse and small planted sets, with A scaled to norm 1.
RELAXATION = 1.7
VERTEX_STEP, LEAST_VARIANCE, TOP_STEP = 4.0, 0.003, 2.0
PROJECTION_ERROR = 0.2  # as a share of the last step


@dataclass(frozen=True)
class Metric:
    """The change of variables R, of which v has unit length."""

    w: Floats
    v: Floats
    softness: float

    @classmethod
    def suited_to(cls, Z: Floats, boosts: Floats) -> Metric:
        top = np.ones(len(Z))
        for _ in range(5):
            top = Z @ top
            value = np.linalg.norm(top)
            top /= value
        variances = np.maximum(Z.diagonal() - value * top**2, 0)
        w = np.sqrt(VERTEX_STEP * boosts * np.sqrt(LEAST_VARIANCE + variances))
        length = np.linalg.norm(top / w)
        return cls(w, top / w / length, float(TOP_STEP * value * length**2))

    def stretch(self, M: Floats, power: float) -> Floats:
        """Replace M by Q·M·Q, where Q = (I + softness·vvᵀ)^power."""
        gain, image = (1 + self.softness) ** power - 1, M @ self.v
        polytope.add_outer(M, gain * image + gain**2 / 2 * (self.v @ image) * self.v, self.v)
        return M


class Splitting:
    """The iteration, from the centre of the feasible set. It treats all vertices alike.

    Its state is one matrix T, whose positive part X is the primal iterate. Its negative part is the dual's.
    """

    _move: Floats | None  # what the next step adds to T; None at the start of a metric

    def __init__(self, A: Floats, K: int) -> None:
        n = len(A)
        self.A, self.K = A, K
        self._boosts, self._level, self._residual, self._rank = np.ones(n), 0.0, 1.0, n
        self._Y, self._C = np.empty((n, n)), np.empty((n, n))
        centre = np.full((n, n), K * (K - 1) / (n * (n - 1)))
        np.fill_diagonal(centre, K / n)
        self._start(centre, np.zeros((n, n)))

    def step(self) -> None:
        """Move T, and project onto the cone and then onto the polytope."""
        metric, C = self._metric, self._C
        if self._move is not None:
            self._T += self._move
        self._X = X = self._positive_part(self._T)
        if self._move is None:
            self._first = X.astype(np.float32), (X - self._T).astype(np.float32)
        np.subtract(X, self._T, out=C)
        C += X
        metric.stretch(C, 0.5)
        C += self._A
        tolerance = max(PROJECTION_ERROR * self._residual, 1e-7)
        self._level = polytope.project(
            C,
            self.K,
            metric.w,
            metric.v,
            metric.softness,
            self._pull,
            self._u,
            self._level,
            tolerance,
            self._Y,
        )
        self._move = move = metric.stretch(self._Y.copy(), -0.5)
        move -= X
        self._residual = float(np.linalg.norm(move))
        move *= RELAXATION

    def adapt(self) -> None:
        """Fit the metric to the iterate. A vertex whose primal moved more than its dual gets longer steps."""
        primal, dual = (
            np.square(now - first).sum(axis=1)
            for now, first in zip((self._X, self._X - self._T), self._first, strict=True)
        )
        ratios = (primal + 0.1 * primal.mean() + 1e-12) / (dual + 0.1 * dual.mean() + 1e-12)
        self._boosts = np.clip(self._boosts * np.clip(ratios, 1e-3, 1e3) ** 0.125, 1 / 30, 30)
        self._start(self.in_cone(), self.slack())

    def in_cone(self) -> Floats:
        """The estimate of Z that is positive semidefinite."""
        return self._metric.stretch(self._X.copy(), 0.5) * self._scales

    def in_polytope(self) -> Floats:
        """The estimate of Z that meets all the other constraints."""
        return self._Y * self._scales

    def slack(self) -> Floats:
        """The estimate of the dual's N − A that is positive semidefinite."""
        return self._metric.stretch(self._X - self._T, -0.5) / self._scales

    def prices(self) -> Prices:
        """The estimate of the dual that meets its other constraints."""
        N = self._C - self._Y
        polytope.add_outer(N, -self._u, self._metric.v)
        N /= self._scales
        return Prices(np.minimum(N, self._level, out=N, where=~np.eye(len(N), dtype=bool)), self._level)

    def _start(self, Z: Floats, slack: Floats) -> None:
        self._metric = metric = Metric.suited_to(Z, self._boosts)
        self._scales = np.outer(metric.w, metric.w)
        self._T = metric.stretch(Z / self._scales, -0.5) - metric.stretch(slack * self._scales, 0.5)
        self._A = self.A * self._scales
        self._pull, self._u = self._A @ metric.v, np.zeros(len(Z))
        self._move = None

    def _positive_part(self, T: Floats) -> Floats:
        """Single precision is enough in this metric, and no bound or certificate relies on it."""
        few = self._rank < len(T) // 12
        how = {"driver": "evr", "subset_by_value": (0, np.inf)} if few else {"driver": "evd"}
        values, vectors = scipy.linalg.eigh(
            T.astype(np.float32).T, overwrite_a=True, check_finite=False, **how
        )
        first = np.searchsorted(values, 0, side="right")
        factor, self._rank = vectors[:, first:] * np.sqrt(values[first:]), len(values) - int(first)
        return np.asarray(factor @ factor.T, dtype=float)
