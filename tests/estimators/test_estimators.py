"""What every estimator owes: valid labels on hard inputs, and nothing learnt from vertex numbers."""

import math
from itertools import combinations, permutations

import numpy as np
import plain_spectral as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag

from planted import CPDS, CSBM, PDS, SBM
from planted.estimators.degree import Degree
from planted.estimators.genie import Genie
from planted.estimators.likelihood import Likelihood
from planted.estimators.polished import Polished, climb
from planted.estimators.spectral.algorithms import SpectralOne, SpectralTwo, TunedOne, TunedTwo
from planted.estimators.spectral.entrywise import entrywise_errors
from planted.estimators.spectral.reduced import SpectralReduced
from planted.graphs.graph import Graph
from planted.metrics.matching import count_errors
from planted.seeds import estimator_stream

SYMMETRIC = 0.1 + 0.8 * np.eye(3)
LOPSIDED = [[0.9, 0.2, 0.5], [0.2, 0.6, 0.1], [0.5, 0.1, 0.2]]
SMALL = [
    PDS(12, 0.4, 3, 1),
    PDS(12, 0.4, 1, 3),
    CPDS(12, 0.4, 3, 0.8, 0.3),
    CPDS(12, 0.4, 3, 0.2, 0.6),
    CSBM(12, 0.3, 3, 0.8, 0.4, 0.2),
    CSBM(12, [0.2, 0.3, 0.5], 4, P=LOPSIDED),
    SBM(12, 0.4, 4, 3, 1),
]


def builders(model):
    if model.k > 2:
        return [Degree, Polished, *[SpectralTwo] * model.censored]
    more = {"cpds": [SpectralTwo, SpectralReduced], "csbm": [SpectralTwo, TunedOne, TunedTwo]}
    return [SpectralOne, Degree, Polished, *more.get(model.name, [])]


def stream(model, trial=0):
    return estimator_stream(model, 0, trial, "test")


def errors(estimator, model, trials):
    samples = (model.sample(0, trial) for trial in range(trials))
    return np.array(
        [count_errors(model, estimator.estimate(g, stream(model, i)), x) for i, (g, x) in enumerate(samples)]
    )


def moves(model, labels):
    """Every labelling one flip away or, with K fixed, one swap."""
    for u, other in np.ndindex(model.n, model.n if model.planted else model.k):
        moved = labels.copy()
        if model.planted:
            moved[[u, other]] = moved[[other, u]]
        else:
            moved[u] = other
        yield moved


@pytest.mark.parametrize(
    "model",
    [
        *(PDS(n, 0.5, a, b) for n in (2, 3, 10, 200) for a, b in [(0, 0), (2, 2), (2, 0), (0, 2), (2, 0.1)]),
        *(CPDS(n, 0.5, 2, p, q) for n in (2, 10, 200) for p in (0, 0.4, 1) for q in (0, 0.4, 1)),
        *(CSBM(n, 0.1, 2, p1, 0.3, 0.3) for n in (2, 3, 10) for p1 in (0.3, 0.9)),
        *(CSBM(n, ["1/3"] * 3, t, P=SYMMETRIC) for n in (2, 10) for t in (0, 0.1, 2)),
        CPDS(50, 0.3, 50 / math.log(50), 1, 0),
        CPDS(50, 0.3, 0, 0.6, 0.1),
        SBM(3, 0.5, 2, 2, 1),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("error")
def test_hard_inputs_give_valid_labels(model):
    for estimator in (build(model) for build in builders(model)):
        for trial in range(4):
            graph, truth = model.sample(0, trial)
            for labels in (
                estimator.estimate(graph, stream(model)),
                Genie(model).estimate(graph, truth, stream(model)),
            ):
                assert labels.shape == (model.n,)
                assert set(labels) <= set(range(model.k))
                assert not model.planted or np.count_nonzero(labels == 0) == model.K
                assert 0 <= count_errors(model, labels, truth) <= model.n


@pytest.mark.parametrize(("p", "q"), [(1, 0), (0, 1), (0, 0.5), (0.5, 0), (1, 0.5), (0.5, 1)])
def test_the_edges_of_the_grid_are_recovered(p, q):
    model = CPDS(500, 0.25, 60, p, q)
    for build in (SpectralOne, SpectralTwo, Polished):
        assert not errors(build(model), model, 5).any()


@pytest.mark.parametrize(
    "model", [PDS(40, 0.25, 3, 1), PDS(40, 0.25, 2, 2), CSBM(40, 0.5, 3, 0.9, 0.6, 0.2)], ids=str
)
def test_an_empty_graph_favours_no_vertex(model):
    empty = np.zeros((40, 40))
    graph = Graph.from_matrices(empty, empty if model.censored else None)
    for estimator in (build(model) for build in builders(model)):
        chosen = np.mean(
            [estimator.estimate(graph, stream(model, trial)) == 0 for trial in range(300)], axis=0
        )
        assert abs(chosen - chosen.mean()).max() < 0.12


def test_three_equal_cliques_give_one_answer():
    model, cliques = PDS(12, "1/3", 4, 0.5), block_diag(*[1 - np.eye(4)] * 3)
    answers = {
        SpectralOne(model).estimate(Graph.from_matrices(cliques), stream(model)).tobytes() for _ in range(5)
    }
    assert len(answers) == 1


@given(st.sampled_from(SMALL), st.integers(0, 10**6))
def test_likelihood_and_scores_match_the_definition(model, trial):
    (graph, truth), other = model.sample(0, trial), model.sample(1, trial)[1]
    likelihood, matrices = Likelihood(model), plain.dense(graph)
    gap = plain.log_posterior(*matrices, model, truth) - plain.log_posterior(*matrices, model, other)
    if model.name == "pds":
        odds = model.P[0] / (1 - model.P[0])
        gap /= abs(math.log(odds[0] / odds[1]))
    assert likelihood.of(graph, truth) - likelihood.of(graph, other) == pytest.approx(gap, abs=1e-9)
    scores, v = likelihood.scores(graph, truth), trial % model.n
    for r in range(model.k):
        moved = np.where(np.arange(model.n) == v, r, truth)
        assert scores[v, r] - scores[v, truth[v]] == pytest.approx(
            likelihood.of(graph, moved) - likelihood.of(graph, truth)
        )


@pytest.mark.parametrize(("p", "q"), [(0, 0.5), (0.5, 0), (1, 0.5), (0.5, 1)])
def test_the_likelihood_at_an_edge_is_the_limit_of_its_order(p, q):
    model = CPDS(9, 0.5, 3, p, q)
    graph, _ = model.sample()
    present, absent = plain.dense(graph)
    sets = [list(inside) for inside in combinations(range(9), model.K)]
    counts = [
        (present[np.ix_(s, s)].sum() * np.sign(p - q), absent[np.ix_(s, s)].sum() * np.sign(q - p))
        for s in sets
    ]
    keys = counts if 0 in (p, q) else [count[::-1] for count in counts]
    values = [Likelihood(model).of(graph, ~np.isin(np.arange(9), inside)) for inside in sets]
    assert np.array_equal(
        np.unique(values, return_inverse=True)[1], np.unique(keys, axis=0, return_inverse=True)[1]
    )


@given(st.sampled_from(SMALL), st.integers(0, 10**6))
def test_climbing_ends_at_a_local_optimum(model, trial):
    graph, start, likelihood = model.sample(0, trial)[0], model.sample(1, trial)[1], Likelihood(model)
    summit = climb(likelihood, graph, start, stream(model))
    rivals = [start, *moves(model, summit)]
    assert max(likelihood.of(graph, rival) for rival in rivals) <= likelihood.of(graph, summit) + 1e-6


@given(st.integers(2, 4), st.integers(0, 2**32))
def test_errors_are_counted_up_to_renaming_but_a_planted_set_is_never_swapped(k, seed):
    labels, truth = np.random.default_rng(seed).integers(k, size=(2, 15)).astype(np.int8)
    model = SBM(15, [f"1/{k}"] * k, Q=np.ones((k, k)))
    assert count_errors(model, labels, truth) == min(
        (np.array(names)[labels] != truth).sum() for names in permutations(range(k))
    )
    assert count_errors(PDS(15, 0.5, 2, 1), truth % 2, 1 - truth % 2) == 15


@pytest.mark.parametrize(
    ("rho", "P"),
    [(["1/3"] * 3, SYMMETRIC), ([0.25, 0.35, 0.4], LOPSIDED), ([0.2] * 5, 0.1 + 0.8 * np.eye(5))],
    ids=["symmetric", "lopsided", "five"],
)
def test_several_communities_are_recovered_well_above_the_threshold(rho, P):
    model = CSBM(1500, rho, round(3 / CSBM(1500, rho, 1, P=P).signal), P=P)
    assert np.count_nonzero(errors(SpectralTwo(model), model, 10)) <= 1
    assert not errors(Polished(model), model, 10).any()


def test_degrees_suffice_only_where_they_differ():
    unequal, equal = PDS(1000, 0.25, 100, 2), SBM(1000, 0.5, 20, 20, 1)
    assert not errors(Degree(unequal), unequal, 5).any()
    assert errors(Degree(equal), equal, 5).min() > 400


@pytest.mark.parametrize("alpha", [0.5, 1])
def test_the_reduced_algorithm_behaves_as_on_the_reduced_model(alpha):
    model = CPDS(300, 0.25, 15, 0.8, 0.15)
    thinning = model.alpha / alpha
    reduced = (
        CPDS(300, 0.25, 15 / thinning, 0.8 * thinning, 0.15 * thinning)
        if alpha < 1
        else PDS(300, 0.25, 12, 2.25)
    )
    ours, theirs = (
        errors(SpectralReduced(model, alpha), model, 300),
        errors(SpectralOne(reduced), reduced, 300),
    )
    assert theirs.mean() > 0.5
    assert abs(ours.mean() - theirs.mean()) < 3.5 * math.sqrt((ours.var() + theirs.var()) / 300)


def test_entrywise_errors_match_lapack():
    model = SBM(400, 0.5, 20, 20, 3)
    graph, truth = model.sample()
    matrix = graph.to_matrices()[0].toarray()
    u, ideal = np.linalg.eigh(matrix)[1][:, -2], (1 - 2 * truth) / 20
    u *= np.sign(u @ ideal)
    first_order = matrix @ ideal / (17 / 2 * math.log(400))
    expected = [20 * abs(u - target).max() for target in (first_order, ideal)]
    assert [error[1] for error in entrywise_errors(model, 0, 0)] == pytest.approx(expected, abs=0.01)


def test_polishing_a_useless_start_takes_few_passes_over_a_large_graph(monkeypatch):
    """The degrees of a symmetric model say nothing, so that start has half of the vertices to move."""
    model, passes, scores = SBM(300_000, 0.5, 8, 8, 1), [], Likelihood.scores
    monkeypatch.setattr(Likelihood, "scores", lambda *arguments: passes.append(1) or scores(*arguments))
    graph, truth = model.sample()
    labels = Polished(model).estimate(graph, estimator_stream(model, 0, 0, "polished"))
    assert count_errors(model, labels, truth) == 0
    assert len(passes) < 40
