"""The limits of recovery for small planted sets and for constant degrees.

Each margin is 1 on its line, above 1 on the easy side, and NaN where the line does not apply.
"""

import math

import numpy as np

from planted.theory.pairs import PairLaws
from planted.theory.parameters import Blocks
from planted.theory.profiles import chances
from planted.theory.rivals import far_rival_margin

_SHARES = np.linspace(0, 1, 513)


def is_small(n: int, K: int) -> bool:
    """Whether a planted set is better described by the limit K/n → 0 than by a fixed share."""
    return n > 10 * K and n**2 > K**3


def first_moment(n: int, K: int, laws: PairLaws) -> float:
    """Above 1 where less than one set far from the planted one is expected to reach its mean likelihood.

    A set with N pairs of its own does so with a chance of at most e^(−N·d(P‖Q)). As n grows this is Hajek, Wu
    and Xu's condition K·d(P‖Q) > 2·log(n/K). Bhattacharyya's bound gives the same line for a clique, but it
    also covers the rare graphs whose planted set is faint, and so asks twice as much of a Gaussian signal.
    """
    return far_rival_margin(n, K, laws.divergence / 2)


def small_set(n: int, K: int, laws: PairLaws) -> float:
    """Above 1 where the genie succeeds as n grows: some score is below all K inside, and above all outside.

    This is Hajek, Wu and Xu's other condition, K·E_Q(log(n/K)/K) > log n. For large K it nears the
    signal.
    """
    vertices = (1 - _SHARES) * math.log(n) + _SHARES * math.log(max(K, 2))
    return float((-K * laws.cumulant(_SHARES) / vertices).max())


def top_eigenvector(n: int, K: int, laws: PairLaws) -> float:
    """Above 1 where a small set's eigenvalue leaves the bulk: from K = √n, for a clique in G(n, ½).

    Where degrees are below log n, the top eigenvectors sit on the vertices of highest degree instead.
    """
    return message_passing(n, K, laws) / math.e if n * laws.density >= math.log(n) else math.nan


def message_passing(n: int, K: int, laws: PairLaws) -> float:
    """Above 1 where belief propagation finds a small set: from K = √(n/e), for a clique in G(n, ½)."""
    ratio = laws.signal_to_noise
    return math.e * K * K / n * ratio if math.isfinite(ratio) else math.nan


def kesten_stigum(model: Blocks) -> float:
    """Above 1 where efficient algorithms beat chance: λ₂²/λ₁ for the matrix of mean degrees, summed over the
    statuses of a pair. If expected degrees differ, they beat chance at any signal, and there is no line.
    """
    degrees = model.P @ model.shares
    if np.ptp(degrees) > 1e-6 * degrees.max():
        return math.nan
    law, root = chances(model), np.sqrt(model.sizes)
    mean = law @ model.shares @ model.shares
    # The statuses' centred matrices are multiples of each other, so they have one top eigenvector.
    second = np.abs(np.linalg.eigvalsh((law - mean[:, None, None]) * np.outer(root, root))).max(axis=1)
    return float((second[mean > 0] ** 2 / (model.n * mean[mean > 0])).sum())
