"""Belief propagation, against enumeration, density evolution and the genie."""

import itertools

import numpy as np
import pytest
from block_models import equal_blocks, errors_of, overlap
from hypothesis import given, settings
from hypothesis import strategies as st

import planted
from planted.estimators.bp import BP
from planted.estimators.genie import Genie
from planted.graphs.graph import Graph
from planted.metrics.matching import count_errors
from planted.models.submatrix import Submatrix
from planted.seeds import Stream

STREAM = Stream(bytes(range(32)))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.sampled_from([(2, 12), (3, 8), (4, 6)]), st.booleans())
def test_marginals_on_a_tree_equal_enumeration(seed, size, certain):
    """In csbm a censored pair says nothing, so the revealed pairs are the whole factor graph."""
    rng, (k, n) = np.random.default_rng(seed), size
    P = rng.uniform(0.05, 0.95, (k, k)).round(2)
    P = np.triu(P) + np.triu(P, 1).T
    P[0, 0] = 0.999 if certain else P[0, 0]
    shares = (rng.multinomial(20 - k, np.full(k, 1 / k)) + 1) / 20
    model = planted.CSBM(n=n, rho=shares.tolist(), P=P.tolist(), alpha=0.2)
    u, v, present = np.arange(1, n), rng.integers(np.arange(1, n)), rng.random(n - 1) < 0.5
    x = np.array(list(itertools.product(range(k), repeat=n)))
    chances = P[x[:, u], x[:, v]]
    weights = shares[x].prod(axis=1) * np.where(present, chances, 1 - chances).prod(axis=1)
    expected = np.array([weights @ (x == r) for r in range(k)]).T / weights.sum()
    bp = BP(model)
    bp.tolerance = 1e-11
    assert bp.marginals(Graph.from_pairs(n, u, v, present), STREAM) == pytest.approx(expected, abs=2e-5)


@pytest.mark.parametrize(
    ("inside", "between", "expected"), [(5.5, 0.5, 0.809), (12, 4, 0.755), (4, 12, 0.755), (4, 2, 0)]
)
def test_overlap_is_that_of_density_evolution(inside, between, expected):
    """The standard error is under 0.003."""
    assert overlap(BP, equal_blocks(40_000, 2, inside, between), 4) == pytest.approx(expected, abs=0.009)


@pytest.mark.parametrize(
    "model",
    [
        equal_blocks(6000, 5, 25, 3),
        planted.SBM(n=6000, rho=0.25, a1=2.2, a2=1.05, b=0.48),
        planted.PDS(n=6000, rho=0.2, a=2, b=0.5),
        planted.CSBM(n=3000, rho=0.5, p1=0.53, p2=0.53, q=0.47, alpha=0.2),
        planted.CPDS(n=3000, rho=0.3, p=0.55, q=0.5, t_present=60, t_absent=65),
        Submatrix(n=1500, K=300, mu=0.12),
    ],
    ids=repr,
)
def test_marginals_are_calibrated(model):
    """Only the true posterior expects as many errors as it makes. A wrong echo would make it too sure."""
    made, expected = 0, 0.0
    for trial in range(5):
        graph, truth = model.sample(0, trial)
        marginals = BP(model).marginals(graph, STREAM)
        made += count_errors(model, marginals.argmax(axis=1), truth)
        expected += (1 - marginals.max(axis=1)).sum()
    assert made > 500
    assert made == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize(
    "model",
    [
        planted.PDS(n=1000, rho=0.25, a=20, b=4),
        planted.PDS(n=1000, rho=0.25, a=2, b=14),
        planted.PDS(n=1000, K=30, a=100, b=10),
        planted.CPDS(n=1000, rho=0.25, p=0.65, q=0.28, t_present=60, t_absent=15),
        planted.CPDS(n=1000, rho=0.25, p=0.65, q=0.28, t_present=15, t_absent=60),
        planted.CPDS(n=1000, K=200, p=1, q=0, t=5),
        planted.CPDS(n=1000, K=40, p=0, q=0.5, alpha=1),
        planted.CPDS(n=500, K=480, p=1, q=0.5, alpha=1),
        planted.CSBM(n=1000, rho=0.4, p1=0.8, p2=0.7, q=0.3, t=10),
        planted.CSBM(n=1000, rho=0.5, p1=0.6, p2=0.6, q=0.4, t_present=60, t_absent=15),
        Submatrix(n=600, K=150, mu=0.45),
        equal_blocks(200, 2, 120, 80),
        # Equal degrees: noise alone sends a third of these to the wrong labels.
        planted.SBM(n=1000, rho=0.25, a1=23, a2=9, b=2),
        planted.SBM(n=1000, rho=[0.1, 0.2, 0.3, 0.4], Q=(np.diag([120, 60, 40, 30]) + 2).tolist()),
        # Many communities: noise alone merges some.
        equal_blocks(600, 5, 0.01, 500),
        equal_blocks(1000, 12, 250, 8),
    ],
    ids=repr,
)
def test_near_exact_recovery_it_errs_no_more_than_the_genie(model):
    assert sum(errors_of(BP, model, 15)) <= 1.25 * sum(errors_of(Genie, model, 15)) + 4


def test_fifty_communities():
    assert errors_of(BP, equal_blocks(2500, 50, 1500, 20), 1) == [0]
    assert errors_of(BP, equal_blocks(5000, 50, 4500, 500), 2) == [0, 0]


def test_it_finds_cliques_that_the_top_eigenvector_cannot():
    """K = 26 lies between √(n/e) = 19 and √n = 32."""
    model = planted.CPDS(n=1000, K=26, p=1, q=0.5, alpha=1)
    assert errors_of(BP, model, 60).count(0) >= 40
    assert errors_of(BP, model.replace(K=15), 20).count(0) == 0


def test_with_K_fixed_it_returns_the_K_highest_marginals():
    model = planted.PDS(n=500, K=100, a=4, b=2)
    graph, _ = model.sample()
    inside, marginals = BP(model).estimate(graph, STREAM) == 0, BP(model).marginals(graph, STREAM)[:, 0]
    assert inside.sum() == 100 and marginals.sum() == pytest.approx(100, abs=0.01)
    assert marginals[inside].min() >= marginals[~inside].max()


def test_vertex_numbers_settle_no_tie():
    model, empty = planted.PDS(n=40, K=10, a=2, b=1), Graph.from_pairs(40, [0], [0])
    streams = [STREAM.child(str(trial)) for trial in range(400)]
    chosen = np.mean([BP(model).estimate(empty, stream) == 0 for stream in streams], axis=0)
    assert chosen == pytest.approx(0.25, abs=0.08)


def test_renumbering_the_vertices_renumbers_the_marginals():
    model = planted.PDS(n=700, rho=0.3, a=3, b=1)
    graph, order = model.sample()[0], np.random.default_rng(0).permutation(700)
    renumbered = Graph.from_matrices(graph.to_matrices()[0][order][:, order])
    assert BP(model).marginals(renumbered, STREAM) == pytest.approx(
        BP(model).marginals(graph, STREAM)[order], abs=5e-3
    )
