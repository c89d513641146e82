import math
from itertools import combinations

import numpy as np
import pytest

from planted.theory import rivals
from planted.theory.rivals import far_rival_margin, furthest_rival, rival_margins


def expected(n, K, distance, swaps):
    """The bound, term by term, with exact binomials."""
    logs = (
        math.log(math.comb(K, j) * math.comb(n - K, j)) - distance * 2 * (math.comb(j, 2) + j * (K - j))
        for j in swaps
    )
    return sum(math.exp(min(each, 700)) for each in logs)


@pytest.mark.parametrize(("n", "K"), [(3, 2), (30, 2), (40, 31), (1000, 250), (10**6, 29), (10**15, 90)])
def test_the_margin_is_one_where_one_far_rival_is_expected(n, K):
    most = min(K, n - K)
    distance = 1 / far_rival_margin(n, K, 1.0)
    assert expected(n, K, distance, range((most + 1) // 2, most + 1)) == pytest.approx(1, rel=1e-6)


def test_a_thinned_sum_agrees_with_the_whole(monkeypatch):
    thinned = far_rival_margin(10**6, 10**5, 1.0)
    monkeypatch.setattr(rivals, "TERMS", 10**5)
    assert thinned == pytest.approx(1 / rivals._critical_distance.__wrapped__(10**6, 10**5), rel=1e-4)


def test_the_margin_has_its_limits_at_huge_n():
    n, clique = 10**15, math.log(2) / 2
    largest = 2 * math.log2(n) - 2 * math.log2(math.log2(n)) + 2 * math.log2(math.e / 2) + 1  # in G(n, 1/2)
    assert far_rival_margin(n, int(largest) - 1, clique) < 1 < far_rival_margin(n, int(largest) + 2, clique)
    assert far_rival_margin(n, n // 4, 1 / n) == pytest.approx(
        far_rival_margin(10**8, 10**8 // 4, 1e-8), 1e-5
    )
    assert far_rival_margin(n, 1, math.inf) == 0


@pytest.mark.parametrize("distance", [0, 0.01, 0.02, 0.03, 0.1, math.inf])
def test_the_furthest_rival_is_the_least_that_leaves_the_chance(distance):
    m = furthest_rival(1000, 250, distance, 1e-9)
    assert expected(1000, 250, distance, range(m + 1, 251)) <= 1e-9
    assert m == 0 or expected(1000, 250, distance, range(m, 251)) > 1e-9


@pytest.mark.parametrize(
    ("inside", "elsewhere", "weights"),
    [
        ([0.95, 0.05, 0], [0.1, 0.9, 0], [1, 0, 0]),
        ([0, 1, 0], [0.6, 0.4, 0], [-1, 0, 0]),
        ([0.7, 0.1, 0.2], [0.05, 0.75, 0.2], [2.64, -2.01, 0]),
        ([0.8, 0, 0.2], [0.2, 0.6, 0.2], [1, -16, 0]),
    ],
)
def test_rivals_keep_to_their_margins_but_for_the_chance(inside, elsewhere, weights):
    n, K, chance, rng = 12, 6, 0.3, np.random.default_rng(0)
    ceilings = rival_margins(n, K, np.array([inside, elsewhere]), np.array(weights, float), chance)
    sets = np.array([[v in each for v in range(n)] for each in combinations(range(n), K)], float)
    u, v = np.triu_indices(n, 1)
    drawn = np.where(v < K, *(rng.choice(weights, (3000, u.size), p=law) for law in (inside, elsewhere)))
    values = drawn @ (sets[:, u] * sets[:, v]).T
    moved = sets[0] - sets  # 1 where a vertex leaves the planted set, and −1 where it joins
    margins = drawn @ (moved[:, u] * sets[0, v] + moved[:, v] * sets[0, u]).T
    allowed = np.r_[np.inf, ceilings, [-np.inf] * K][(moved > 0).sum(axis=1)]
    rivals = values >= values[:, :1]
    assert (rivals & (margins > allowed)).any(axis=1).mean() < chance
    assert (rivals & (margins > allowed - 3 * np.ptp(weights))).any(), "the ceilings are far from tight"
    assert rivals[:, 1:].any(axis=1).mean() > 0.003
