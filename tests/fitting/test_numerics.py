"""The fit's arithmetic, against enumeration and plain formulas."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp, xlogy
from untidy_graphs import misplaced

from planted.fitting.beliefs import Beliefs
from planted.fitting.observations import Observations
from planted.fitting.partition import Form
from planted.fitting.starts import k_means
from planted.graphs.graph import Graph
from planted.seeds import Stream

seeded = settings(max_examples=25, derandomize=True, deadline=None)
seeds = st.integers(0, 10**6)


def answers(rng, n, count):
    u, v = rng.integers(0, n, (2, count))
    return Graph.from_pairs(n, u, v, rng.random(count) < 0.5, repeats=True)


@seeded
@given(seeds)
def test_renumbered_rows_are_the_permuted_matrices(seed):
    rng = np.random.default_rng(seed)
    graph, order = answers(rng, 9, 40), rng.permutation(9)
    seen = Observations.of(graph, order)
    for layer, counts in enumerate(graph.counts()):
        found = seen.operator(seen.answers[:, layer]) @ np.eye(9)
        assert (found == counts.toarray()[order][:, order]).all()
    numbers = np.full((9, 9), -1)
    numbers[np.repeat(np.arange(9), np.diff(seen.indptr)), seen.indices] = seen.arrays[4]
    assert (numbers == numbers.T).all()
    assert sorted(numbers[np.tril(numbers >= 0)]) == list(range(seen.pairs))


@seeded
@given(seeds, st.integers(2, 3))
def test_on_a_tree_the_beliefs_counts_and_entropy_are_those_of_enumeration(seed, k):
    rng, n = np.random.default_rng(seed), 7
    times = rng.integers(1, 4, n - 1)
    u, v = np.arange(1, n).repeat(times), rng.integers(0, np.arange(1, n)).repeat(times)
    same = rng.random(u.size) < 0.5
    P, prior = rng.uniform(0.05, 0.95, (k, k)), np.log(rng.dirichlet(np.ones(k)))
    P = (P + P.T) / 2
    labellings = np.array(list(product(range(k), repeat=n)))
    chances = P[labellings[:, u], labellings[:, v]]
    logs = np.log(np.where(same, chances, 1 - chances)).sum(axis=1) + prior[labellings].sum(axis=1)
    weights, members = np.exp(logs - logsumexp(logs)), np.eye(k)[labellings]
    present = np.einsum("x,xer,xes->rs", weights, members[:, u[same]], members[:, v[same]])

    seen = Observations.of(Graph.from_pairs(n, u, v, same, repeats=True), np.arange(n))
    beliefs = Beliefs(seen, Form(pairs=False), rng.integers(0, k, n), k)
    beliefs.propagate()
    law = prior, np.log([np.ones((k, k)), P, 1 - P]), np.zeros((k, k))
    for _ in range(2 * n):
        found, _ = beliefs._sweep(*law, np.inf, 0.0, False)
    assert beliefs.beliefs == pytest.approx(np.einsum("x,xvr->vr", weights, members), abs=1e-5)
    assert found.answers.counts[0] == pytest.approx(present + present.T, abs=1e-4)
    assert found.entropy == pytest.approx(-xlogy(weights, weights).sum(), abs=1e-4)


@seeded
@given(seeds, st.booleans(), st.booleans())
def test_the_gain_of_a_merger_is_what_counting_afresh_gives(seed, corrected, free):
    rng, n, k = np.random.default_rng(seed), 60, 4
    labels, (u, v) = rng.integers(0, k, n), rng.integers(0, n, (2, 3000))
    rates = rng.random((2, k, k))
    kept, same = rng.random((2, u.size)) < rates[:, labels[u], labels[v]] ** 2
    seen = Observations.of(Graph.from_pairs(n, u[kept], v[kept], same[kept], repeats=True), np.arange(n))
    form = Form(True, corrected, free)
    found = Beliefs(seen, form, labels, k).partition
    for r, s in combinations(range(k), 2):
        joined = np.unique(np.where(np.arange(k) == s, r, np.arange(k)), return_inverse=True)[1][labels]
        fresh = Beliefs(seen, form, joined, k - 1).partition
        assert found.merge_gains[r, s] == pytest.approx(fresh.score - found.score, abs=1e-6)


@pytest.mark.parametrize("consistency", [0, 0.3, 0.8])
def test_the_consistency_of_repeated_answers_is_their_correlation(consistency):
    rng, n = np.random.default_rng(0), 200
    labels, (u, v) = np.arange(n) % 2, np.triu_indices(n, 1)
    chance = np.where(labels[u] == labels[v], 0.8, 0.3)
    if consistency:
        chance = rng.beta(*(1 / consistency - 1) * np.array([chance, 1 - chance]))
    times = rng.integers(1, 6, u.size)
    same = rng.random(times.sum()) < chance.repeat(times)
    graph = Graph.from_pairs(n, u.repeat(times), v.repeat(times), same, repeats=True)
    seen = Observations.of(graph, np.arange(n)).discounted(labels)
    assert seen.consistency == pytest.approx(consistency, abs=0.02)


def test_k_means_parts_clusters_of_any_scale_and_survives_too_few_points():
    rng, stream = np.random.default_rng(0), Stream(bytes(range(32)))
    truth = rng.integers(0, 4, 5000)
    points = np.eye(4)[truth] + rng.normal(0, 0.05, (5000, 4))
    for scale in (1e-9, 1, 1e9):
        assert misplaced(k_means(points * scale, 4, stream), truth) == 0
    assert len(set(k_means(np.zeros((3, 2)), 3, stream))) == 1
