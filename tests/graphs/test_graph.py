import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from planted.errors import InputError
from planted.graphs.graph import Graph
from planted.kernels.spectra.products import lane_sums

PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


@given(st.integers(2, 150), st.sampled_from([0, 0.02, 0.5, 1]), st.integers(0, 2**32))
def test_a_graph_is_its_matrices(n, revealed, seed):
    rng = np.random.default_rng(seed)
    status = np.triu(rng.choice(3, (n, n), p=[1 - revealed, revealed / 2, revealed / 2]), 1)
    matrices = [status + status.T == kind for kind in (1, 2)]
    graph = Graph.from_matrices(sparse.coo_matrix(matrices[0]), matrices[1])
    labels, some = rng.integers(3, size=n), rng.permutation(n)[:9]
    parts = (graph.present, graph.absent), graph.to_matrices(), graph.profiles(labels, 3), matrices
    for pairs, given_back, profile, matrix in zip(*parts, strict=True):
        assert np.array_equal(given_back.toarray(), matrix)
        assert given_back.has_canonical_format
        assert np.array_equal(profile, matrix @ np.eye(3)[labels])
        assert np.array_equal(pairs.among(some), matrix[np.ix_(some, some)])
        for lanes in (1, 2, 4):
            x = rng.integers(-(10**7), 10**7, (n, lanes), np.int32)
            assert np.array_equal(lane_sums(pairs.layout, x), matrix @ x)


def test_many_tiles_and_an_isolated_last_vertex():
    half = sparse.triu(sparse.random_array((40_000, 40_000), density=1e-4, rng=0), 1) > 0
    matrix = sparse.block_diag([half + half.T, sparse.csr_array((1, 1))])
    present, absent = Graph.from_matrices(matrix).to_matrices()
    assert absent is None
    assert present.shape == (40_001, 40_001)
    assert (present != matrix).nnz == 0


@pytest.mark.parametrize(
    ("present", "absent", "message"),
    [
        (np.triu(PATH), None, r"present is not symmetric.*\(0, 1\)"),
        (PATH + np.diag([0, 0, 1]), None, r"loop at \(2, 2\)"),
        (0 * PATH, PATH * 0.5, r"absent gives the pair \(0, 1\) a weight"),
        (PATH * np.nan, None, r"\(0, 0\) a weight"),
        (sparse.coo_array(([1, 1, 1], ([0, 0, 1], [1, 1, 0]))), None, r"\(0, 1\).*twice"),
        (PATH, 1 - np.eye(3), r"\(0, 1\) is both present and absent"),
        (PATH, np.zeros((4, 4)), "but absent is"),
        (PATH[:2], None, "square"),
    ],
)
def test_a_bad_matrix_names_the_pair(present, absent, message):
    with pytest.raises(InputError, match=message):
        Graph.from_matrices(present, absent)


def test_shared_work_is_done_once_and_charged_to_each_user():
    graph, calls = Graph.from_matrices(PATH), []
    for reused in (False, True):
        for _ in range(2):
            graph.shared("work", lambda: calls.append(time.sleep(0.001)))
        assert (graph.take_reused_seconds() > 0) == reused
    assert len(calls) == 1
