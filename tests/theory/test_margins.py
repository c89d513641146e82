"""The lines for small planted sets and constant degrees, against their published forms."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import CPDS, CSBM, PDS, SBM, Submatrix
from planted.theory.rivals import far_rival_margin


def margins(model):
    return {line.name: line.margin(model) for line in model.thresholds()}


def clique(n, K):
    return CPDS(n, K=K, alpha=1, p=1, q=0.5)


def constant_degrees(n, rho, c):
    return SBM(n, rho, Q=np.array(c) / math.log(n))


SMALL = {"first-moment", "eigenvector", "message-passing"}


@pytest.mark.parametrize(
    ("model", "names"),
    [
        (PDS(1000, 0.1, 30, 2), {"threshold"}),
        (PDS(1000, 0.1, 0, 12), {"threshold"}),
        (PDS(1000, 0.25, 2, 2), {"threshold"}),
        (PDS(50, 0.25, 12, 2), {"threshold"}),
        (CPDS(1000, 0.25, 100, 1, 0), {"threshold"}),
        (Submatrix(600, 0.25, 0.4), {"threshold"}),
        (clique(100, 10), {"first-moment"}),
        (clique(10**6, 29), SMALL),
        (clique(10**6, 1000), SMALL | {"small-set"}),
        (Submatrix(1000, K=30, mu=1), SMALL | {"small-set"}),
        (PDS(10**6, K=2000, a=50, b=0.2), {"small-set", "first-moment", "message-passing"}),
        (PDS(10**6, K=2000, a=50, b=0), {"small-set", "first-moment"}),
        (SBM(1000, 0.5, 9, 9, 1), {"threshold", "kesten-stigum"}),
        (SBM(1000, 0.25, 10, 4, 1), {"threshold", "kesten-stigum"}),
        (SBM(1000, 0.4, 9, 9, 1), {"threshold"}),
        (CSBM(1000, 0.5, 5, 0.8, 0.8, 0.2), {"threshold", "one-matrix", "kesten-stigum"}),
        (CSBM(1000, 0.5, 5, 0.9, 0.1, 0.5), {"threshold", "one-matrix"}),
    ],
    ids=lambda each: str(sorted(each) if isinstance(each, set) else each),
)
def test_a_model_has_the_lines_that_apply_and_no_other(model, names):
    assert set(margins(model)) == names


def test_a_cliques_lines_are_the_known_ones():
    n, root = 10**12, 10**6
    assert margins(clique(n, root))["eigenvector"] == pytest.approx(1)
    assert margins(clique(n, round(root / math.e**0.5)))["message-passing"] == pytest.approx(1, rel=1e-5)
    as_pds = PDS(n, K=root, a=n / math.log(n), b=n / math.log(n) / 2)
    assert margins(as_pds) == pytest.approx(margins(clique(n, root)))
    # The clique number of G(n, ½) is where the expected number of K-cliques falls below 1.
    largest = max(K for K in range(2, 100) if math.comb(n, K) > 2 ** math.comb(K, 2))
    assert margins(clique(n, largest))["first-moment"] < 1 < margins(clique(n, largest + 1))["first-moment"]


@given(st.integers(5, 5000), st.floats(0.01, 3))
def test_the_submatrixs_lines_are_the_known_ones(K, mu):
    n = 10**6
    found = margins(Submatrix(n, K=K, mu=mu))
    assert found["eigenvector"] == pytest.approx((K * mu) ** 2 / n)
    genie = K * mu**2 / (math.sqrt(2 * math.log(n)) + math.sqrt(2 * math.log(K))) ** 2
    assert found.get("small-set") == (
        None if genie > 1 >= found["first-moment"] else pytest.approx(genie, rel=1e-4)
    )


@pytest.mark.parametrize(
    ("model", "looser"),
    [(clique(10**15, 200), 1), (Submatrix(10**15, K=200, mu=1), 2), (PDS(10**15, K=200, a=2e13, b=1e13), 2)],
    ids=str,
)
def test_the_first_moment_is_hajek_wu_and_xus_condition(model, looser):
    """K·d(P‖Q) > 2·log(n/K). The sum of Bhattacharyya bounds agrees for a clique, and else asks for more."""
    laws, margin = model.pair_laws, margins(model)["first-moment"]
    assert margin == pytest.approx(model.K * laws.divergence / (2 * math.log(model.n / model.K)), rel=0.05)
    distance = -laws.cumulant(np.array([0.5]))[0]
    assert margin / far_rival_margin(model.n, model.K, distance) == pytest.approx(looser, rel=0.05)


@given(st.integers(2, 60), st.floats(0.5, 20), st.floats(0.5, 20))
def test_equal_communities_have_kesten_and_stigums_line(k, inside, between):
    model = constant_degrees(10**9, [f"1/{k}"] * k, between + (inside - between) * np.eye(k))
    expected = (inside - between) ** 2 / (k * (inside + (k - 1) * between))
    assert margins(model)["kesten-stigum"] == pytest.approx(expected, rel=1e-6, abs=1e-9)


def test_censored_communities_add_the_evidence_of_both_statuses():
    """Heimlicher, Lelarge and Massoulié's line: degree·(1 − 2ε)² = 1, for answers wrong with chance ε."""
    model = CSBM(10**9, 0.5, alpha=3e-9, p1=0.9, p2=0.9, q=0.1)
    assert margins(model)["kesten-stigum"] == pytest.approx(3 * 0.8**2)
