"""The Bethe Hessian, against LAPACK and on each side of the Kesten–Stigum line."""

from types import SimpleNamespace

import numpy as np
import pytest
from block_models import equal_blocks, errors_of, overlap

import planted
from planted.errors import InputError
from planted.estimators.bethe_hessian import BetheHessian, lowest_vectors
from planted.graphs.graph import Graph
from planted.models.submatrix import Submatrix
from planted.seeds import Stream

STREAM = Stream(bytes(range(32)))


def textbook(A):
    """The eigenvectors of H(r) and H(−r) together, from the lowest eigenvalue up, for A of 0 and ±1."""
    degrees = abs(A).sum(axis=1)
    r = np.sqrt(degrees @ degrees / degrees.sum() - 1)
    values, vectors = np.linalg.eigh([np.diag(r * r - 1 + degrees) - x * A for x in (r, -r)])
    return np.hstack(vectors)[:, np.argsort(values.ravel())]


def assert_along(found, expected):
    assert np.linalg.norm(np.linalg.qr(expected)[0].T @ found, axis=0) == pytest.approx(1, abs=2e-3)


@pytest.mark.parametrize(("k", "inside", "between"), [(2, 14, 2), (2, 2, 14), (3, 20, 2), (3, 0.1, 20)])
def test_vectors_are_lapack_s(k, inside, between):
    graph, _ = equal_blocks(300, k, inside, between).sample()
    found = lowest_vectors(graph, k, Stream(bytes(32)))
    assert found.shape == (300, k)
    assert_along(found, textbook(graph.to_matrices()[0].toarray())[:, :k])


def test_with_as_many_absent_pairs_as_present_it_is_the_signed_form():
    graph, _ = planted.CSBM(n=300, rho=0.5, p1=0.9, p2=0.9, q=0.1, t=1.5).sample()
    count = min(graph.present.count, graph.absent.count)
    ends = np.vstack([graph.present.ends()[:count], graph.absent.ends()[:count]])
    graph = Graph.from_pairs(300, *ends.T, np.arange(2 * count) < count)
    present, absent = graph.to_matrices()
    assert_along(lowest_vectors(graph, 2, Stream(bytes(32))), textbook((present - absent).toarray())[:, :1])


@pytest.mark.parametrize(
    ("model", "least", "most"),
    [
        (equal_blocks(10_000, 2, 5.5, 0.5), 0.75, 0.82),
        (equal_blocks(10_000, 2, 12, 4), 0.68, 0.77),
        (equal_blocks(10_000, 2, 4, 12), 0.68, 0.77),
        (equal_blocks(10_000, 2, 5.2, 0.8), 0.5, 0.75),
        (equal_blocks(10_000, 2, 4, 2), 0, 0.04),
        (planted.CSBM(n=4000, rho=0.5, p1=0.8, p2=0.8, q=0.2, t=0.7), 0.7, 0.8),
    ],
    ids=repr,
)
def test_at_constant_degree_it_comes_close_to_belief_propagation(model, least, most):
    assert least <= overlap(BetheHessian, model, 3) <= most


@pytest.mark.parametrize(
    "model",
    [
        planted.PDS(n=1000, rho=0.25, a=40, b=4),
        planted.PDS(n=1000, rho=0.5, a=2, b=40),
        planted.PDS(n=1000, rho=0.8, a=20, b=4),
        planted.CPDS(n=1000, K=70, p=1, q=0.5, alpha=1),
        planted.CPDS(n=1000, rho=0.25, p=0.1, q=0.7, t=60),
        planted.CSBM(n=1000, rho=0.4, p1=0.2, p2=0.1, q=0.7, t=20),
        planted.CSBM(n=1000, rho=[0.25] * 4, P=(0.1 + 0.8 * np.eye(4)).tolist(), t=20),
        equal_blocks(1000, 12, 400, 8),
    ],
    ids=repr,
)
def test_a_strong_signal_is_recovered_exactly(model):
    assert errors_of(BetheHessian, model, 4) == [0] * 4


def test_it_needs_only_k_and_survives_the_smallest_graphs():
    estimate = BetheHessian(SimpleNamespace(k=2, planted=False)).estimate
    labels = estimate(Graph.from_pairs(6, [0, 1, 2, 3, 4, 5], [1, 2, 0, 4, 5, 3]), STREAM)
    assert labels.tolist() in ([0, 0, 0, 1, 1, 1], [1, 1, 1, 0, 0, 0])
    for n, present in ((2, None), (200, None), (200, [True])):
        assert set(estimate(Graph.from_pairs(n, [0], [0], present), STREAM)) <= {0, 1}


def test_a_matrix_of_real_entries_is_refused():
    with pytest.raises(InputError, match="needs present and absent pairs"):
        BetheHessian.check(Submatrix(n=50, K=10, mu=1))


def test_a_planted_set_of_unknown_size_is_refused():
    with pytest.raises(InputError, match="give mine a parameter K or rho"):
        BetheHessian.check(SimpleNamespace(name="mine", k=2, planted=True))
