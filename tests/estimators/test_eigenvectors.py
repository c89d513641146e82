import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.sparse.linalg import eigsh

from planted import CPDS, CSBM, PDS
from planted.errors import NotConverged
from planted.graphs import long_runs
from planted.graphs.eigenvectors import TOLERANCE, Request, eigenvectors
from planted.graphs.graph import Graph
from planted.graphs.pairs import Pairs
from planted.kernels.spectra.layout import endpoints, pack


def assert_matches_lapack(graph, request):
    present, absent = graph.to_matrices()
    matrix = request.present * present.toarray() + (
        0 if absent is None else request.absent * absent.toarray()
    )
    used = matrix.any(axis=1)
    values = np.linalg.eigvalsh(matrix[np.ix_(used, used)])[::-1]
    values = np.concatenate([values[: request.top], values[values.size - request.bottom :]])
    vectors = eigenvectors(graph, [request]).astype(float)
    assert np.allclose(vectors @ vectors.T, np.eye(len(values)), atol=1e-4)
    residuals = np.linalg.norm(vectors @ matrix - values[:, None] * vectors, axis=1)
    assert (residuals <= 1.2 * TOLERANCE * abs(values) + 1e-5).all()
    assert not vectors[:, ~used].any()


@pytest.mark.parametrize(
    ("model", "wanted"),
    [
        (PDS(600, 0.25, 30, 8), Request(1, 0, 2, 0)),
        (PDS(600, 0.25, 7, 30), Request(1, 0, 1, 1)),
        (PDS(600, 0.25, 12, 10), Request(1, 0, 2, 0)),
        (PDS(600, 0.25, 3, 0), Request(1, 0, 1, 0)),
        (CPDS(600, 0.25, 60, 0.7, 0.4), Request(1, -1.2, 1, 1)),
        (CPDS(600, 0.25, 10, 0, 0.4), Request(0, -1, 0, 2)),
        (CSBM(600, ["1/3"] * 3, 12, P=0.1 + 0.8 * np.eye(3)), Request(1, -1, 2, 1)),
    ],
    ids=str,
)
def test_sampled_graphs(model, wanted):
    assert_matches_lapack(model.sample()[0], wanted)


@given(st.integers(3, 6), st.integers(0, 2**16))
def test_close_outliers_leave_no_false_copy_while_an_eigenvalue_of_the_bulk_converges(k, trial):
    graph, _ = CSBM(400, [f"1/{k}"] * k, 30, P=0.1 + 0.8 * np.eye(k)).sample(0, trial)
    vectors = eigenvectors(graph, [Request(1, -1 / (k - 1), k, 1)])
    assert np.allclose(vectors @ vectors.T, np.eye(k + 1), atol=1e-3)


def test_a_forest_whose_eigenvalues_repeat_gives_no_false_copy():
    for trial in range(300):
        vectors = eigenvectors(PDS(400, 0.25, 0.1, 0.1).sample(0, trial)[0], [Request(1, 0, 4, 2)])
        assert np.allclose(vectors @ vectors.T, np.eye(6), atol=0.011)


@given(st.integers(5, 14), st.integers(0, 2**32))
def test_small_graphs(n, seed):
    status = np.triu(np.random.default_rng(seed).integers(1, 3, (n, n)), 1)
    assert_matches_lapack(
        Graph.from_matrices(*(status + status.T == kind for kind in (1, 2))), Request(1, -0.7, 1, 1)
    )


@pytest.mark.parametrize("top", [2, 3])
def test_a_repeated_eigenvalue_is_found_as_often_as_it_occurs(top):
    cliques = block_diag(*[1 - np.eye(4)] * 3, 0)
    assert_matches_lapack(Graph.from_matrices(cliques), Request(1, 0, top, 0))


def test_the_bits_depend_on_neither_company_nor_layout_nor_storage_order(monkeypatch):
    model, requests = CSBM(900, 0.3, 7, 0.9, 0.6, 0.2), [Request(1, -0.5, 2, 0), Request(1, -2, 1, 1)]
    graph, _ = model.sample()
    together = eigenvectors(graph, requests)
    for dense_above in (0, 1):
        monkeypatch.setattr("planted.graphs.pairs.dense_above", lambda share=dense_above: share)
        shuffled = [
            np.random.default_rng(0).permutation(endpoints(p.layout, p.count))
            for p in (graph.present, graph.absent)
        ]
        other = Graph(*(Pairs(900, pack(900, *ends.T.copy(), 256)) for ends in shuffled))
        assert np.array_equal(
            np.concatenate([eigenvectors(other, [request]) for request in requests]), together
        )


BULK = [Request(1, -0.5, 2, 0), Request(1, -2, 1, 2)]


@pytest.mark.parametrize(
    "model",
    [PDS(20_000, 0.25, 3, 2.5), CSBM(6000, 0.3, 8, 0.5, 0.45, 0.4), PDS(40_000, 0.25, 1, 0.5)],
    ids=str,
)
def test_a_long_run_gets_the_bits_of_the_compiled_loop(model, monkeypatch):
    graph, _ = model.sample()
    assert long_runs.plan(graph, 300)[1] < 300
    resumed = eigenvectors(graph, BULK)
    monkeypatch.setattr(long_runs, "PAUSE", 300)
    assert np.array_equal(eigenvectors(graph.copy(), BULK), resumed)


@pytest.mark.parametrize("requests", [BULK, [Request(1, -1, 4, 4)]])
def test_a_folded_basis_gives_the_same_vectors_in_any_company(requests, monkeypatch):
    graph, folded, fold = CSBM(20_000, 0.3, 4, 0.6, 0.5, 0.45).sample()[0], [], long_runs._fold
    whole = eigenvectors(graph, requests)
    monkeypatch.setattr(long_runs, "BASIS_BYTES", 0)
    monkeypatch.setattr(long_runs, "_fold", lambda *arguments: folded.append(fold(*arguments)))
    together = eigenvectors(graph.copy(), requests)
    assert len(folded) > len(requests)  # so some basis was folded twice
    assert np.linalg.norm(together - whole, axis=1).max() < 1e-4
    assert np.array_equal(np.concatenate([eigenvectors(graph.copy(), [each]) for each in requests]), together)


def test_many_vectors():
    graph, _ = CSBM(600, ["1/12"] * 12, 60, P=0.1 + 0.8 * np.eye(12)).sample()
    assert_matches_lapack(graph, Request(1, -0.2, 12, 1))


def test_too_few_iterations_are_reported():
    with pytest.raises(NotConverged):
        eigenvectors(PDS(600, 0.25, 12, 10).sample()[0], [Request(1, 0, 2, 0, max_iterations=5)])


@pytest.mark.thorough
def test_an_eigenvector_at_the_edge_of_a_large_bulk_is_not_mixed_with_the_next():
    """The gap there is so small that a residual of 1e-3 alone would leave a mean error of 0.16."""
    errors = []
    for trial in range(8):
        graph, _ = PDS(100_000, 0.25, 12, 1).sample(0, trial)
        exact = eigsh(graph.to_matrices()[0], 2, which="LA", tol=1e-5, v0=np.ones(graph.n))[1][:, 0]
        ours = eigenvectors(graph, [Request(1, 0, 2, 0)])[1]
        errors.append(np.linalg.norm(ours - (ours @ exact) * exact))
    assert np.mean(errors) < 0.05
