import math
from itertools import combinations

import numpy as np
import pytest

from planted.theory import rivals
from planted.theory.rivals import far_rival_margin, furthest_rival, pair_distance


def expected(n, K, distance, swaps):
    """The bound, term by term, with exact binomials."""
    logs = (
        math.log(math.comb(K, j) * math.comb(n - K, j)) - distance * 2 * (math.comb(j, 2) + j * (K - j))
        for j in swaps
    )
    return sum(math.exp(min(each, 700)) for each in logs)


def test_the_distance_is_bhattacharyyas_and_keeps_its_digits():
    assert pair_distance([0.2, 0.3], [0.1, 0.6]) == pytest.approx(
        -math.log(0.02**0.5 + 0.18**0.5 + 0.15**0.5)
    )
    assert pair_distance([9e-15], [1e-15]) == pytest.approx(2e-15, rel=1e-9, abs=0)
    assert (pair_distance([0.3], [0.3]), pair_distance([1.0], [0.0])) == (0, math.inf)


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
    n, clique = 10**15, pair_distance([1.0], [0.5])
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


def test_the_bound_holds_on_drawn_graphs():
    n, K, p, q, chance = 12, 5, 0.95, 0.1, 0.2
    m = furthest_rival(n, K, pair_distance([p], [q]), chance)
    sets, pairs = list(map(set, combinations(range(n), K))), list(combinations(range(n), 2))
    inside = np.array([[set(pair) <= each for pair in pairs] for each in sets], float)
    far = np.array([len(each - sets[0]) > m for each in sets])
    edges = (np.random.default_rng(0).random((2000, len(pairs))) < np.where(inside[0], p, q)) @ inside.T
    assert 0 < (edges[:, far].max(axis=1) >= edges[:, 0]).mean() < chance
