"""How many K-sets are expected to be as likely as the planted one: the first moment.

A set that is j swaps away has N = j(j−1)/2 + j(K−j) pairs that the planted set lacks, and lacks as many. It
is as likely with a chance of at most B^(2N), where B is the Bhattacharyya coefficient of a pair's laws inside
the set and elsewhere. B is given as the `distance` −log B, which keeps its digits where B is nearly 1.
"""

import math
from functools import lru_cache

import numpy as np
import scipy

from planted.arrays import Floats

TERMS = 4096  # in a longer sum, this many terms stand for their neighbours, and give four digits


def far_rival_margin(n: int, K: int, distance: float) -> float:
    """Above 1 where less than one far set is expected to be as likely as the planted one.

    A set is far if it makes at least half of the swaps that are possible. The margin is `distance` over the
    distance at which the bound on their expected number is 1. Below 1, the genie's success says nothing
    about the MLE's; since this is only a bound, it does not prove that the MLE fails.

    >>> clique = math.log(2) / 2  # in G(n, 1/2)
    >>> [far_rival_margin(10**6, K, clique) > 1 for K in (29, 40)]
    [False, True]
    """
    return distance / _critical_distance(n, K) if K > 1 else 0.0


def furthest_rival(n: int, K: int, distance: float, chance: float) -> int:
    """The least m such that, but for this chance, no set more than m swaps away is as likely as the truth.

    >>> furthest_rival(1000, 250, -math.log(0.95) / 2, 1e-9)
    7
    """
    if K == 1:
        return 1
    swaps = np.arange(1.0, min(K, n - K) + 1)
    terms = _log_sets(n, K, swaps) - distance * _pairs(K, swaps)
    return int(np.count_nonzero(np.logaddexp.accumulate(terms[::-1]) > math.log(chance)))


def rival_margins(n: int, K: int, laws: Floats, weights: Floats, chance: float) -> Floats | None:
    """For j = 1, 2, …: the greatest margin of a set that is j swaps away, and as likely as the planted one.

    A pair of each status has the chances `laws[0]` inside the planted set and `laws[1]` elsewhere, and adds
    its entry of `weights` to a set that holds it. A set's margin is the weight of the pairs between the
    planted set and the vertices that leave it, less the same for those that join. But for this chance, every
    rival keeps to these margins, and is within as many swaps as there are entries. None if that is very many.
    """

    def cumulants(tilts: Floats, side: int) -> Floats:
        seen = laws[side] > 0
        return np.asarray(
            np.logaddexp.reduce(np.log(laws[side, seen]) + tilts[..., None] * weights[seen], -1)
        )

    strongest = float(np.ptp(weights)) or 1.0
    tilts = np.geomspace(1e-3, 40 * K * K, 400) / strongest
    both = cumulants(-tilts, 0) + cumulants(tilts, 1)
    best = int(np.argmax(both <= both.min() + 1e-9 * abs(both.min())))
    most = furthest_rival(n, K, max(-float(both[best]) / 2, 0.0), chance / 2)
    if most > TERMS:
        return None
    # Chernoff's bound, with the exponent (s + price)·gain + price·margin, at the best of a grid.
    s, price = tilts[best] * np.linspace(0, 1, 9)[:, None], np.geomspace(0.05, 20, 24) / strongest
    logs = np.broadcast_arrays(
        1.0,
        cumulants(-s, 0) + cumulants(s, 1),  # the pairs from those that move to those that stay in the set
        cumulants(price - s, 0) + cumulants(price + s, 1),  # among those that leave, and those that join
        cumulants(-price, 1),  # from those that leave to those that join
    )
    j = np.arange(1.0, most + 1)
    counts = [_log_sets(n, K, j) + math.log(2 * max(most, 1) / chance), j * (K - j), j * (j - 1) / 2, j * j]
    return np.asarray((np.transpose(counts) @ (np.array(logs) / price).reshape(4, -1)).min(axis=1))


@lru_cache(maxsize=1024)
def _critical_distance(n: int, K: int) -> float:
    most = min(K, n - K)
    count = most // 2 + 1
    swaps = np.linspace(most - count + 1, most, min(count, TERMS))
    log_sets, pairs = _log_sets(n, K, swaps) + math.log(count / swaps.size), _pairs(K, swaps)
    distance = float((log_sets / pairs).max())  # where the largest term is 1, so below the root
    for _ in range(50):  # the sum's logarithm is convex, so Newton's method climbs to the root
        terms = log_sets - distance * pairs
        weights = np.exp(terms - terms.max())
        step = float((terms.max() + math.log(weights.sum())) * weights.sum() / (weights @ pairs))
        distance += step
        if step <= 1e-13 * distance:
            break
    return distance


def _pairs(K: int, swaps: Floats) -> Floats:
    """2N: the pairs that lie in just one of the two sets."""
    return swaps * (2 * K - swaps - 1)


def _log_sets(n: int, K: int, swaps: Floats) -> Floats:
    """log C(K, j)·C(n−K, j). A difference of log-gammas would cancel at large n."""
    inside, outside = (-math.log1p(m) - scipy.special.betaln(m - swaps + 1, swaps + 1) for m in (K, n - K))
    return np.asarray(inside + outside)
