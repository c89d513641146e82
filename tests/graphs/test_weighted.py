import numpy as np
import pytest
from scipy import stats

from planted.errors import InputError
from planted.graphs.eigenvectors import Request, eigenvectors
from planted.graphs.weighted import WeightedGraph, sample_gaussian
from planted.seeds import Stream


def sampled(n, means, seed=b"0"):
    labels = np.random.default_rng(0).integers(len(means), size=n).astype(np.int8)
    return sample_gaussian(Stream(seed).child("").state(), labels, np.array(means)), labels


def test_weights_are_independent_normals_about_their_blocks_means():
    means = np.array([[0.5, -2], [-2, 0]])
    graph, labels = sampled(1500, means)
    noise = (graph.to_matrices()[0] - means[labels][:, labels])[np.tril_indices(1500, -1)]
    assert stats.kstest(noise, "norm").pvalue > 0.01
    assert abs(noise.var() - 1) < 4 * (2 / noise.size) ** 0.5
    assert stats.binomtest(int((abs(noise) > 3.5).sum()), noise.size, 2 * stats.norm.sf(3.5)).pvalue > 0.01
    for lag in (1, 8, 512, 1024):  # the two coordinates of one point are 512 apart
        for power in (1, 2):
            assert abs(np.corrcoef(noise[lag:] ** power, noise[:-lag] ** power)[0, 1]) < 4 / noise.size**0.5


def test_a_stream_decides_the_graph():
    first, again, other = (sampled(40, [[0.0]], seed)[0].to_matrices()[0] for seed in (b"0", b"0", b"1"))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("n", [2, 3, 150])
def test_a_weighted_graph_is_its_matrix(n):
    (graph, labels), rng = sampled(n, np.eye(3)), np.random.default_rng(0)
    W, X, some = graph.to_matrices()[0], rng.standard_normal((n, 3)), rng.permutation(n)[:9]
    assert np.array_equal(W, W.T)
    assert not W.diagonal().any()
    assert np.array_equal(WeightedGraph.from_matrix(W).copy().to_matrices()[0], W)
    assert np.allclose(graph.operator(-2) @ X, -2 * W @ X)
    assert np.allclose(graph.operator() @ X[:, 0], W @ X[:, 0])
    assert np.allclose(graph.sums(labels, 3), W @ np.eye(3)[labels])
    assert np.array_equal(graph.among(some), W[np.ix_(some, some)])
    weights, prior = rng.random((3, 3, 3)), rng.random(3)
    weights += weights.transpose(0, 2, 1)
    by_pair = W * weights[0][labels][:, labels] + weights[2][labels][:, labels]
    value = np.triu(by_pair, 1).sum() + prior[labels].sum()
    assert np.allclose(graph.log_likelihoods(weights, prior, labels[None]), value)
    assert np.allclose(
        abs(eigenvectors(graph, [Request(1, 0, 1, 0)]) @ np.linalg.eigh(W)[1][:, -1]), 1, atol=1e-3
    )
    assert np.allclose(graph.operator().eigenpairs(1, 1)[0], np.linalg.eigvalsh(W)[[-1, 0]], atol=1e-4)


def test_what_needs_pairs_is_refused():
    graph, labels = sampled(5, [[0.0]])
    for use in (graph.degrees, graph.rows, lambda: graph.profiles(labels, 1)):
        with pytest.raises(InputError, match="real weight"):
            use()


@pytest.mark.parametrize(
    ("matrix", "message"),
    [([[0, 1], [2, 0]], "symmetric"), ([[1, 1], [1, 0]], "loop"), ([[0, np.inf], [np.inf, 0]], "too large")],
)
def test_a_bad_matrix_is_refused(matrix, message):
    with pytest.raises(InputError, match=message):
        WeightedGraph.from_matrix(matrix)
