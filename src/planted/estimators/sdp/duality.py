"""What the relaxation's dual proves: a bound on the optimum, or that one set is the only solution.

Both rest on one fact. Let N − A ⪰ 0, with no entry of N above `level` off the diagonal. Then every feasible
Z has ⟨A, Z⟩ ≤ ⟨N, Z⟩ ≤ level·K(K−1) + the sum of the K largest N_ii. A has a zero diagonal.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from planted.arrays import Array, Floats


@dataclass(frozen=True)
class Prices:
    """A guess at the dual solution. It need not have N − A ⪰ 0."""

    N: Floats
    level: float


def upper_bound(A: Floats, K: int, prices: Prices, full: Array) -> float:
    """A bound on the optimum, from raising N's diagonal until N − A ⪰ 0.

    Each of the vertices that are `full` (Z_ii = 1) adds all of its rise to the bound, and the others add
    only the few largest of theirs. So the others take more of it.
    """
    shares = np.where(full, (K - full.sum() + 1) / (K + 1), 1.0)
    slack = (prices.N - A) / np.sqrt(np.outer(shares, shares))
    least = scipy.linalg.eigvalsh(slack.T, subset_by_index=(0, 0), overwrite_a=True, check_finite=False)[0]
    diagonal = prices.N.diagonal() - least * shares
    return float(prices.level * K * (K - 1) + np.sort(diagonal)[-K:].sum())


def is_only_solution(A: Floats, members: Array, prices: Prices | None = None) -> bool:
    """True if Z = ξξᵀ is proved to be the one solution, where ξ is `members`. False proves nothing.

    The prices are mended so that their bound is ξᵀAξ and (N − A)ξ = 0. If N − A is positive definite across
    ξ, only ξξᵀ attains the bound. With no prices to start from, this is Hajek, Wu and Xu's certificate.
    """
    K, inside, outside = int(members.sum()), np.flatnonzero(members), np.flatnonzero(~members)
    degrees = A @ members
    level = max(degrees[outside].max() / K, -np.inf if prices is None else prices.level)
    diagonal = degrees - level * (K - 1)
    diagonal[outside] = least = diagonal[inside].min()
    if least <= 0:
        return False

    discounts = np.zeros_like(A) if prices is None else np.maximum(prices.level - prices.N, 0)
    across = discounts[np.ix_(outside, inside)] + 1e-9 * least / K  # a row of zeros is spread evenly
    across *= (np.maximum(level * K - degrees[outside], 0) / across.sum(axis=1))[:, None]
    discounts[np.ix_(outside, inside)], discounts[np.ix_(inside, outside)] = across, across.T
    discounts[np.ix_(inside, inside)] = -least / K  # no discount: this lifts the eigenvalue of ξ from 0
    slack = level - discounts - A
    # Well above the rounding errors of the entries, and Cholesky's own.
    rounding = 16 * len(A) * np.finfo(float).eps * (diagonal.sum() + np.linalg.norm(A))
    np.fill_diagonal(slack, diagonal + members * least / K - rounding)
    return bool(scipy.linalg.lapack.dpotrf(slack.T, overwrite_a=True, clean=False)[1] == 0)
