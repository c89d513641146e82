import io
import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from planted.errors import InputError
from planted.graphs.graph import Graph
from planted.kernels.spectra.products import lane_sums

PATH = np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]])


def named(matrix, names="abc"):
    return pd.DataFrame(matrix, list(names), list(names))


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
        ([[0, 1], [1]], None, "rows differ in length"),
        ([["0", "1"], ["1", "0"]], None, "real numbers"),
        (PATH * 1j, None, "real numbers"),
        (named(PATH).rename(columns={"c": "d"}), None, "no column named 'c'"),
        (named(PATH, "aab"), None, "more than one row named 'a'"),
        (named(PATH), named(0 * PATH, "abd"), "absent has no row named 'c'"),
        (named(np.triu(PATH)), None, r"not symmetric.*\('a', 'b'\)"),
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


def test_tables_are_matched_by_name():
    ring = np.roll(np.eye(4, dtype=int), 1, axis=0) + np.roll(np.eye(4, dtype=int), -1, axis=0)
    crossed = named(ring, "abcd")[list("cdab")]
    chords = named(np.diag([1, 0], 2) + np.diag([1, 0], -2), "abcd")
    graph = Graph.from_matrices(crossed, chords.loc[list("badc"), list("dcba")])
    assert list(graph.names) == list("abcd")
    assert np.array_equal(graph.to_matrices()[0].toarray(), ring)
    assert np.array_equal(graph.to_matrices()[1].toarray(), chords)


@pytest.mark.parametrize(
    ("first", "second"), [("012", "201"), ("201", "012"), ("012", "abc"), ("abc", "012")]
)
def test_the_numbers_that_pandas_gives_are_names_only_if_both_tables_have_them(first, second):
    corner, tables = np.array([[0, 0, 1], [0, 0, 0], [1, 0, 0]]), []
    for matrix, names in ((PATH, first), (corner, second)):
        order = [int(name) for name in names] if names.isdigit() else None
        tables.append(pd.DataFrame(matrix).loc[order, order] if order else named(matrix))
    graph = Graph.from_matrices(*tables)
    back = np.argsort(graph.names)
    assert np.array_equal(graph.to_matrices()[1].toarray()[np.ix_(back, back)], corner)


def test_columns_in_an_order_that_is_also_a_graph_give_the_same_graph():
    pairs = np.kron(np.eye(2, dtype=int), [[0, 1], [1, 0]])
    graph = Graph.from_matrices(named(pairs, "abcd")[list("cdab")])
    assert np.array_equal(graph.to_matrices()[0].toarray(), pairs)


@pytest.mark.parametrize(
    ("table", "names"),
    [
        (pd.read_csv(io.StringIO(",7,5,6\n5,0,0,1\n6,1,1,0\n7,0,0,1"), index_col=0), [5, 6, 7]),
        (pd.DataFrame(PATH, columns=list("xyz")), list("xyz")),
        (pd.DataFrame(PATH, index=list("xyz")), list("xyz")),
        (pd.DataFrame(PATH)[[2, 0, 1]], [0, 1, 2]),
        (pd.DataFrame(PATH).astype("Int64"), [0, 1, 2]),
    ],
)
def test_tables_as_they_come_from_files(table, names):
    graph = Graph.from_matrices(table)
    assert list(graph.names) == names
    assert np.array_equal(graph.to_matrices()[0].toarray(), PATH)


HOLED = np.array([[0, np.nan], [np.nan, 0]])


@pytest.mark.parametrize(
    "matrix",
    [
        HOLED,
        sparse.csr_array(HOLED),
        [[0, None], [None, 0]],
        [[0, pd.NA], [pd.NA, 0]],
        pd.DataFrame(HOLED).astype("Int64"),
        pd.DataFrame(HOLED).astype("boolean"),
        np.ma.masked_equal([[0, 1], [1, 0]], 1),
    ],
)
def test_a_missing_entry_is_never_taken_for_a_value(matrix):
    with pytest.raises(InputError, match=r"no value for the pair \(0, 1\)\. To censor"):
        Graph.from_matrices(matrix)


@given(st.integers(2, 40), st.integers(0, 200), st.integers(0, 2**32))
def test_every_answer_is_kept_beside_the_majority(n, size, seed):
    rng = np.random.default_rng(seed)
    (u, v), present = rng.integers(n, size=(2, size)), rng.random(size) < 0.6
    counts = np.zeros((2, n, n))
    np.add.at(counts, (1 - present, u, v), u != v)
    counts += counts.transpose(0, 2, 1)
    majority = np.array([counts[0] > counts[1], counts[1] > counts[0]])
    graph = Graph.from_pairs(n, u, v, present, repeats=True).copy()
    assert graph.has_repeats == (counts.sum(axis=0).max() > 1)
    for repeats, matrices, exact in ((True, graph.counts(), counts), (False, graph.to_matrices(), majority)):
        indptr, indices, *entries = graph.rows(repeats)
        assert np.array_equal(indices, exact.any(axis=0).nonzero()[1])
        for matrix, entry, kind in zip(matrices, entries, exact, strict=True):
            assert np.array_equal(matrix.toarray(), kind)
            assert np.array_equal(sparse.csr_array((entry, indices, indptr), (n, n)).toarray(), kind)
        assert np.array_equal(graph.degrees(repeats), exact.sum(axis=2))
        assert np.allclose(graph.operator(2, -1, repeats=repeats) @ np.eye(n), 2.0 * exact[0] - exact[1])
    plain = Graph.from_pairs(n, u, v)
    assert plain.absent is None
    assert np.array_equal(plain.counts()[0].toarray(), counts.any(axis=0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3, [0], [3]), "no vertex 3"),
        ((3, [-1], [2]), "no vertex -1"),
        ((3, [0.5], [2]), "whole numbers"),
        ((3, [0, 1], [2]), "one length"),
        ((3, [0], [2], [-1]), "True or False"),
        ((3, [0, 2], [2, 0], [True, False]), r"\(0, 2\) is both"),
        ((1, [], []), "from 2"),
    ],
)
def test_bad_pairs_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        Graph.from_pairs(*arguments)


@pytest.mark.parametrize("density", [0.005, 0.5])
@pytest.mark.parametrize("k", [1, 2, 4, 50, 127])
def test_counts_and_likelihoods_for_many_communities(k, density):
    rng, n = np.random.default_rng(k), 300
    status = np.triu(rng.choice(3, (n, n), p=[1 - density, density / 2, density / 2]), 1)
    kinds = [status + status.T == 1, status + status.T == 2, 1 - np.eye(n)]
    graph, labels = Graph.from_matrices(*kinds[:2]), rng.integers(k, size=n)
    weights, prior = rng.random((3, k, k)), rng.random(k)
    weights += weights.transpose(0, 2, 1)
    profiles = [kind @ np.eye(k)[labels] for kind in kinds]
    scores = sum(profile @ weight for profile, weight in zip(profiles, weights, strict=True))
    assert np.array_equal(graph.profiles(labels, k), profiles[:2])
    assert np.allclose(graph.sums(labels, k, 2, -1), 2 * profiles[0] - profiles[1])
    assert np.allclose(graph.vertex_scores(weights, prior, labels), scores + prior)
    value = scores[np.arange(n), labels].sum() / 2 + prior[labels].sum()
    assert np.allclose(graph.log_likelihoods(weights, prior, np.array([labels, labels])), value)


@pytest.mark.parametrize(
    ("labels", "k"), [([0, 1, 2], 2), ([0, 256, 1], 2), ([0, 0.5, 1], 2), ([0] * 3, 128)]
)
def test_labels_out_of_range_are_not_counted_as_others(labels, k):
    with pytest.raises(InputError):
        Graph.from_matrices(PATH).profiles(labels, k)


def test_nothing_done_to_a_copy_reaches_the_graph():
    graph = Graph.from_matrices(PATH, names=list("abc"))
    graph.rows()
    twin = graph.copy()
    for array in (*twin.rows(), twin.present.degrees, *twin.present.layout):
        array[:] = 0
    twin.names[0] = "z"
    assert np.array_equal(graph.to_matrices()[0].toarray(), PATH)
    assert (list(graph.degrees()[0]), list(graph.rows().indices)) == ([1, 2, 1], [1, 0, 2, 1])
    assert graph.names == list("abc")
