"""How many K-sets are expected to be as likely as the planted one: the first moment.

A set that is j swaps away has N = j(j−1)/2 + j(K−j) pairs that the planted set lacks, and lacks as many. It
is as likely with a chance of at most B^(2N), where B is the Bhattacharyya coefficient of a pair's laws inside
the set and elsewhere. B is given as the `distance` −log B, which keeps its digits where B is nearly 1.
"""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import scipy

from planted.arrays import Floats

TERMS = 4096  # in a longer sum, this many terms stand for their neighbours, and give four digits


def pair_distance(inside: Sequence[float], elsewhere: Sequence[float]) -> float:
    """−log B for two laws of a pair. Each lists the chances of all its statuses but one, which has the rest.

    >>> round(pair_distance([1.0], [0.5]) / math.log(2), 12)  # a clique in G(n, 1/2)
    0.5
    """
    gaps = [p - q for p, q in zip(inside, elsewhere, strict=True)]
    first, second = ([*law, max(1 - sum(law), 0)] for law in (inside, elsewhere))
    statuses = zip([*gaps, sum(gaps)], first, second, strict=True)
    shortfall = sum((gap / (math.sqrt(p) + math.sqrt(q))) ** 2 for gap, p, q in statuses if p or q) / 2
    return -math.log1p(-shortfall) if shortfall < 1 else math.inf


def far_rival_margin(n: int, K: int, distance: float) -> float:
    """Above 1 where less than one far set is expected to be as likely as the planted one.

    A set is far if it makes at least half of the swaps that are possible. The margin is `distance` over the
    distance at which the bound on their expected number is 1. Below 1, the genie's success says nothing
    about the MLE's; since this is only a bound, it does not prove that the MLE fails.

    >>> clique = pair_distance([1.0], [0.5])
    >>> [far_rival_margin(10**6, K, clique) > 1 for K in (29, 40)]
    [False, True]
    """
    return distance / _critical_distance(n, K) if K > 1 else 0.0


def furthest_rival(n: int, K: int, distance: float, chance: float) -> int:
    """The least m such that, but for this chance, no set more than m swaps away is as likely as the truth.

    >>> furthest_rival(1000, 250, pair_distance([0.0], [0.05]), 1e-9)
    7
    """
    if K == 1:
        return 1
    swaps = np.arange(1.0, min(K, n - K) + 1)
    terms = _log_sets(n, K, swaps) - distance * _pairs(K, swaps)
    return int(np.count_nonzero(np.logaddexp.accumulate(terms[::-1]) > math.log(chance)))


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
