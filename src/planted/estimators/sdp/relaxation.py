"""Solving the relaxation: when to try a certificate, and when to stop."""

from dataclasses import dataclass

import numpy as np
import scipy

from planted.arrays import Array, Floats
from planted.estimators.sdp.duality import is_only_solution, upper_bound
from planted.estimators.sdp.splitting import Splitting

GAP = 1e-4  # between the value and the dual's bound, as a share of the value
RESOLUTION = 1e-3  # entries of Z closer than this are equal
MAX_ITERATIONS = 5_000
ROUND = 5  # iterations between looks at the stopping rule


@dataclass(frozen=True)
class Solution:
    """Z, an estimate of the optimum, and a proved upper bound on it.

    `integral`: Z is within `RESOLUTION` of a set's ξξᵀ. `certified`: that is proved to be the only solution.
    """

    Z: Floats
    value: float
    bound: float
    iterations: int
    integral: bool
    certified: bool = False


def solve(A: Floats, K: int) -> Solution | None:
    """Maximise ⟨A, Z⟩, for a symmetric A with a zero diagonal and 0 < K < n. None at the iteration limit.

    >>> triangle_and_edge = scipy.linalg.block_diag(np.ones((3, 3)), np.ones((2, 2))) - np.eye(5)
    >>> solution = solve(triangle_and_edge, 3)
    >>> solution.Z.diagonal(), solution.value, solution.certified
    (array([1., 1., 1., 0., 0.]), 6.0, True)
    """
    # A constant added to all pairs, or a positive factor, moves no solution.
    mean = A.sum() / (len(A) * (len(A) - 1))
    B = A - mean
    np.fill_diagonal(B, 0)
    if is_only_solution(B, members := _dense_set(B, K, np.ones(len(A)))):
        return _certified(A, members, 0)
    norm = float(np.abs(scipy.linalg.eigvalsh(B.astype(np.float32))).max()) or 1.0
    B /= norm
    offset = float(mean) * K * (K - 1) / norm

    splitting, before, adapt_at = Splitting(B, K), np.zeros(len(A)), ROUND
    for iterations in range(ROUND, MAX_ITERATIONS + 1, ROUND):
        for _ in range(ROUND):
            splitting.step()
        Z = splitting.in_polytope()
        # Z is slightly outside the cone, and the dual says what that is worth.
        excess = -float(np.vdot(splitting.slack(), Z))
        value = float(np.vdot(B, Z)) - excess
        allowed = GAP * max(abs(value + offset), K / 4)

        members = _dense_set(B, K, Z.sum(axis=1))
        could_be_optimal = members @ B @ members >= value - abs(excess) - allowed
        if could_be_optimal and is_only_solution(B, members, splitting.prices()):
            return _certified(A, members, iterations)

        diagonal = Z.diagonal().copy()
        if abs(excess) <= allowed and np.abs(Z - splitting.in_cone()).max() <= RESOLUTION:
            members = _largest(diagonal, K)
            distance = float(np.abs(Z - np.outer(members, members)).max())
            if _settled(diagonal, members, distance, (diagonal - before) * max(iterations, 50) / ROUND):
                bound = upper_bound(B, K, splitting.prices(), diagonal > 1 - RESOLUTION)
                if abs(bound - value) <= allowed:
                    value, bound = (value + offset) * norm, (bound + offset) * norm
                    return Solution(Z, value, bound, iterations, integral=distance < RESOLUTION)
        before = diagonal

        if iterations >= adapt_at:  # ever more rarely: it is with a fixed metric that the splitting converges
            splitting.adapt()
            adapt_at = iterations + iterations // 5
    return None


def _settled(diagonal: Floats, members: Array, distance: float, drift: Floats) -> bool:
    """Whether both roundings would stay the same if the diagonal went on by `drift`.

    A small gap is not enough: one vertex is little of the objective, and may still be on its way in or out.
    """
    later = diagonal + drift
    same_set = later[members].min() >= later[~members].max() - RESOLUTION
    return bool(same_set and not RESOLUTION <= distance <= RESOLUTION + np.abs(drift).max())


def _dense_set(A: Floats, K: int, weights: Array) -> Array:
    """A candidate for the certificate. It counts only if proved the one solution, so ties do not matter."""
    for _ in range(4):
        weights = _largest(A @ weights, K)
    return weights


def _largest(scores: Floats, K: int) -> Array:
    members = np.zeros(len(scores), bool)
    members[np.argpartition(scores, -K)[-K:]] = True
    return members


def _certified(A: Floats, members: Array, iterations: int) -> Solution:
    value = float(members @ A @ members)
    return Solution(np.outer(members, members).astype(float), value, value, iterations, True, certified=True)
