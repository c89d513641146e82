import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from planted import CPDS, CSBM, PDS
from planted.errors import InputError, NotConverged
from planted.graphs.graph import Graph
from planted.graphs.operators import Operator


def dense(graph, present, absent):
    first, second = graph.to_matrices()
    return present * first.toarray() + (0 if second is None else absent * second.toarray())


def assert_close_by_column(found, exact):
    peak = np.maximum(abs(exact).max(axis=0), 1e-300)
    errors = np.linalg.norm((found - exact) / peak, axis=0)
    assert (errors <= 1e-6 * np.linalg.norm(exact / peak, axis=0)).all()


@pytest.mark.parametrize(
    "model",
    [
        CPDS(700, 0.25, 100, 0.7, 0.4),
        CPDS(700, 0.25, 30, 0.1, 0.02),  # a list of present pairs beside a bit matrix of absent ones
        CSBM(2500, 0.3, 4, 0.9, 0.6, 0.2),
        PDS(300, 0.25, 0, 0),
    ],
    ids=str,
)
def test_each_column_of_a_product_is_right_whatever_its_scale(model):
    graph, rng = model.sample()[0], np.random.default_rng(0)
    A, exact = graph.operator(present=1, absent=-0.5), dense(graph, 1, -0.5)
    X = rng.standard_normal((model.n, 9)) * [1, 1e-200, 1e200, 0, 1, 1, 1, 1, 1]
    X[0, 4], X[:, 5], X[:, 6] = 1e9, 0.1, np.where(np.arange(model.n) % 2, 0.3, -0.3)
    assert isinstance(A, LinearOperator)
    assert_close_by_column(A @ X, exact @ X)
    assert_close_by_column(np.column_stack([A @ x for x in X.T]), exact @ X)
    assert_close_by_column((X.T @ A).T, exact @ X)
    assert_close_by_column(A @ (X[:, 0] + 1j * X[:, 7]), exact @ (X[:, 0] + 1j * X[:, 7]))
    assert_close_by_column(A.T @ np.arange(model.n), exact @ np.arange(model.n))


def test_a_product_that_nearly_cancels_is_still_right():
    graph = CPDS(300, 0.25, 50, 0.7, 0.4).sample()[0]
    exact = dense(graph, 1, -1)
    values, vectors = np.linalg.eigh(exact)
    x = vectors[:, abs(values).argmin()]
    assert_close_by_column(graph.operator(1, -1) @ x, exact @ x)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_an_entry_that_is_not_finite_gives_no_plausible_product(bad):
    x = np.ones(300)
    x[7] = bad
    assert not np.isfinite(PDS(300, 0.25, 30, 8).sample()[0].operator() @ x).all()


def test_scipy_solvers_take_it():
    graph = PDS(300, 0.25, 30, 8).sample()[0]
    assert np.allclose(
        eigsh(graph.operator(), 2, which="LA", tol=1e-7)[0], np.linalg.eigvalsh(dense(graph, 1, 0))[-2:]
    )


def assert_eigenpairs(operator, exact, top, bottom):
    values, vectors = operator.eigenpairs(top, bottom)
    spectrum = np.linalg.eigvalsh(exact)[::-1]
    slack = 5e-5 * abs(spectrum).max()
    assert np.allclose(values, [*spectrum[:top], *spectrum[len(exact) - bottom :]], rtol=0, atol=slack)
    assert np.allclose(vectors.T @ vectors, np.eye(top + bottom), atol=1e-5)
    assert np.linalg.norm(exact @ vectors - vectors * values, axis=0).max() <= slack


@pytest.mark.parametrize(("top", "bottom"), [(1, 0), (0, 3), (4, 2), (55, 0), (300, 200)])
def test_scaled_shifted_and_low_rank_matrices_against_lapack(top, bottom):
    graph, rng = CSBM(500, 0.3, 5, 0.9, 0.6, 0.2).sample()[0], np.random.default_rng(0)
    d, shift, U = (sum(graph.degrees()) + 1) ** -0.5, rng.random(500), rng.standard_normal((500, 2)) / 22
    operator = graph.operator(1, -0.7).scaled(d).shifted(shift).plus_low_rank(U, [2, -1])
    exact = d[:, None] * dense(graph, 1, -0.7) * d + np.diag(shift) + U * [2, -1] @ U.T
    assert np.allclose(operator @ np.eye(500), exact, atol=1e-6)
    assert_eigenpairs(operator, exact, top, bottom)


def test_fifty_components_give_the_eigenvalue_one_fifty_times():
    blocks = [PDS(14, 0.5, 4, 4).sample(0, trial)[0].to_matrices()[0] for trial in range(50)]
    graph = Graph.from_matrices(sparse.block_diag(blocks))
    d = graph.degrees()[0] ** -0.5
    assert_eigenpairs(graph.operator().scaled(d), d[:, None] * dense(graph, 1, 0) * d, 52, 0)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(1, 6), st.integers(0, 4), st.sampled_from([1, 2, 5, 40, 200]))
def test_repeated_eigenvalues_come_as_often_as_they_occur(seed, top, bottom, distinct):
    rng = np.random.default_rng(seed)
    spectrum = rng.choice(rng.standard_normal(distinct), 200) * 10.0 ** rng.integers(-30, 30)
    assert_eigenpairs(Operator.of(sparse.diags_array(spectrum)), np.diag(spectrum), top, bottom)


def test_a_graph_with_no_pairs_has_zero_eigenvalues():
    assert_eigenpairs(Graph.from_pairs(200, [], []).operator(), np.zeros((200, 200)), 2, 1)


def test_too_few_products_are_reported_unless_the_best_so_far_will_do():
    operator = PDS(600, 0.25, 12, 10).sample()[0].operator()
    with pytest.raises(NotConverged):
        operator.eigenpairs(3, max_products=10)
    assert operator.eigenpairs(3, max_products=10, strict=False)[1].shape == (600, 3)


@pytest.mark.parametrize(
    ("use", "message"),
    [
        (lambda graph: graph.operator(np.nan), "finite"),
        (lambda graph: graph.operator("1"), "real numbers"),
        (lambda graph: graph.operator().scaled([1, np.inf, 1]), "finite"),
        (lambda graph: graph.operator().shifted([1, 2]), "shape"),
        (lambda graph: graph.operator().plus_low_rank(np.ones((2, 3)), 1), "shape"),
        (lambda graph: graph.operator().eigenpairs(), "from 1 to n"),
        (lambda graph: graph.operator().eigenpairs(2, 2), "from 1 to n"),
        (lambda graph: graph.operator().eigenpairs(1.5), "whole"),
        (lambda graph: graph.operator().eigenpairs(1, tolerance=0), "tolerance"),
        (lambda _: Operator.of(np.tri(3)), "symmetric"),
    ],
)
def test_bad_input_is_refused(use, message):
    with pytest.raises(InputError, match=message):
        use(Graph.from_pairs(3, [0], [1]))


@pytest.mark.parametrize("tolerance", [1e-2, 1e-3, 1e-4, 1e-5])
@pytest.mark.parametrize(
    "outliers", [[], [1.5, 1.5, 1.5, 1.2], [1000, 3, 3, -50], [1.01, 1.01, -2, -2]], ids=str
)
def test_large_operators_whose_basis_is_not_always_orthogonal(outliers, tolerance):
    spectrum = np.concatenate([outliers, 2 * np.random.default_rng(0).beta(1.5, 1.5, 5000) - 1])
    nothing, ordered = Graph.from_pairs(spectrum.size, [], []).operator(), np.sort(spectrum)[::-1]
    values, vectors = nothing.shifted(spectrum).eigenpairs(4, 2, tolerance=tolerance)
    slack = 3 * tolerance * abs(spectrum).max()
    assert np.allclose(values, [*ordered[:4], *ordered[-2:]], rtol=0, atol=slack)
    assert np.allclose(vectors.T @ vectors, np.eye(6), atol=1e-5)
    assert np.linalg.norm(spectrum[:, None] * vectors - vectors * values, axis=0).max() <= slack
