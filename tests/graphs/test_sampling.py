import hashlib
import math

import numpy as np
import pytest
from scipy import stats

from planted import CPDS, CSBM, PDS, SBM
from planted.graphs.graph import Graph
from planted.graphs.pairs import Pairs
from planted.graphs.sampling import BlockSampler
from planted.kernels.sampling.dense import sample_dense
from planted.kernels.sampling.sparse import sample_sparse
from planted.seeds import Stream

THREE = [[0.9, 0.2, 0.5], [0.2, 0.1, 0.3], [0.5, 0.3, 0.7]]


def assert_blocks_have_their_means(model, graph, truth):
    sizes = np.bincount(truth, minlength=model.k).astype(float)
    twice = 1 + np.eye(model.k)
    pairs = (np.outer(sizes, sizes) - np.diag(sizes)) / twice
    chances = model.alpha * model.P, model.alpha * (1 - model.P) * model.censored
    for profile, chance in zip(graph.profiles(truth, model.k), chances, strict=True):
        counts = np.array([profile[truth == r].sum(axis=0) for r in range(model.k)]) / twice
        assert (abs(counts - pairs * chance) <= 5 * np.sqrt(pairs * chance * (1 - chance))).all()


@pytest.mark.parametrize(
    "model",
    [
        *(PDS(n, 0.25, 14, 3) for n in (2048, 2049, 65_535, 65_536, 65_537, 100_000)),
        PDS(1_000_000, 0.25, 14.18, 1),
        PDS(1000, 0.25, 7, 30),
        PDS(1000, 0.25, 0, 4),
        PDS(1000, 0.02, 1000 / math.log(1000), 0),
        CPDS(1000, 0.25, 100, 0.7, 0.4),
        CPDS(1000, 0.25, 100, 1, 0),
        CPDS(5000, 0.25, 10, 1, 0),
        CPDS(333, 0.25, 333 / math.log(333), 0.5, 0.2),
        CSBM(5000, [0.2, 0.3, 0.5], 8, P=THREE),
        CSBM(500, [0.2, 0.3, 0.5], 40, P=THREE),
        SBM(3000, 0.4, 9, 5, 1),
    ],
    ids=str,
)
def test_each_block_has_its_mean(model):
    graph, truth = model.sample()
    assert_blocks_have_their_means(model, graph, truth)
    if model.planted:
        assert np.count_nonzero(truth == 0) == model.K
    else:
        assert stats.chisquare(np.bincount(truth), model.sizes).pvalue > 1e-3
    if model.alpha == 1 and model.censored:
        assert graph.present.count + graph.absent.count == math.comb(model.n, 2)


@pytest.mark.parametrize("n", [65_535, 65_536, 65_537])
def test_the_last_vertex_is_like_any_other(n):
    model = PDS(n, 0.25, 2, 2)
    mean = 30 * 2 * math.log(n)
    assert (
        abs(sum(model.sample(0, trial)[0].present.degrees[-1] for trial in range(30)) - mean) < 4 * mean**0.5
    )


@pytest.mark.parametrize("side", [0, 4, 7, 128])
def test_every_pair_has_its_own_chance_independently(side):
    labels = np.random.default_rng(0).integers(3, size=70).astype(np.int8)
    state, P, trials = np.random.SFC64(2).state["state"]["state"], np.array(THREE), 1500
    seen = []
    for _ in range(trials):
        if side:
            layouts = sample_sparse(state, labels, np.full((3, 3), 0.6), 0.6 * P, side)
        else:
            layouts = sample_dense(state, labels, P, 0.6, True, 0.6)
        graph = Graph(*(Pairs(70, layout) for layout in layouts))
        matrices = np.array([pairs.among(np.arange(70)) for pairs in (graph.present, graph.absent)])
        assert matrices.sum() == 2 * (graph.present.count + graph.absent.count)  # no pair twice
        seen.append(matrices)
    seen = np.array(seen)
    assert seen.sum(axis=1).max() == 1
    assert (seen == seen.swapaxes(2, 3)).all()
    assert not seen.diagonal(axis1=2, axis2=3).any()
    u, v = np.triu_indices(70, 1)
    for kind, chances in enumerate((0.6 * P, 0.6 * (1 - P))):
        chance = chances[labels[u], labels[v]]
        standard = (seen[:, kind, u, v] - chance) / np.sqrt(chance * (1 - chance))
        by_pair, by_graph = standard.sum(axis=0) / trials**0.5, standard.sum(axis=1) / u.size**0.5
        assert abs(by_pair).max() < 5
        assert abs(by_pair.var() - 1) < 0.12
        assert abs(by_graph.var() - 1) < 0.15


def test_the_planted_set_is_uniform():
    model = PDS(6, 0.5, 0, 0)
    sets, counts = np.unique([model.sample(0, trial)[1] for trial in range(4000)], axis=0, return_counts=True)
    assert len(sets) == math.comb(6, 3)
    assert stats.chisquare(counts).pvalue > 1e-3


@pytest.mark.parametrize(
    ("model", "digest"),
    [
        (PDS(1000, 0.25, 10, 1), "c281857810b3"),
        (CPDS(1000, 0.25, 100, 0.65, 0.4), "15f681a26252"),
        (CSBM(3000, 0.3, 6, 0.9, 0.6, 0.2), "8bb91da39d6f"),
    ],
    ids=str,
)
def test_seeds_are_pinned(model, digest):
    """A change here changes every published number, so it must be made on purpose."""
    graph, truth = model.sample(seed=0, trial=0)
    drawn = truth.astype(np.int8).tobytes() + graph.present.rows()[1].tobytes()
    assert hashlib.sha256(drawn).hexdigest()[:12] == digest


@pytest.mark.parametrize("revealed", [(0.6, 0.15), (0, 0.5), (0.004, 0.02), (0.02, 0)])
def test_present_and_absent_pairs_may_be_revealed_at_different_rates(revealed):
    n, P = 1500, np.array([[0.8, 0.3], [0.3, 1]])
    sampler = BlockSampler(n, 500, np.array([1, 2]) / 3, P, revealed, True, max(revealed) * n**2 / 2)
    graph, truth = sampler.draw(Stream(b"").child(""))
    members = np.eye(2)[truth]
    for matrix, chances in zip(graph.to_matrices(), (revealed[0] * P, revealed[1] * (1 - P)), strict=True):
        expected = chances * (members.T @ (1 - np.eye(n)) @ members)
        assert not matrix.diagonal().any()
        assert (abs(members.T @ matrix @ members - expected) <= 4 * np.sqrt(2 * expected)).all()
