"""What every estimator owes: valid labels on hard inputs, and nothing learnt from vertex numbers."""

import math
from contextlib import suppress
from itertools import combinations, permutations

import numpy as np
import plain_spectral as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.linalg import block_diag

from planted import CPDS, CSBM, PDS, SBM, InputError, Submatrix
from planted.estimators.base import Oracle
from planted.estimators.catalogue import ESTIMATORS
from planted.estimators.degree import Degree
from planted.estimators.likelihood import Informed, Likelihood
from planted.estimators.polished import Polished, climb
from planted.estimators.spectral.algorithms import SpectralOne, SpectralTwo
from planted.estimators.spectral.entrywise import entrywise_errors
from planted.estimators.spectral.reduced import SpectralReduced
from planted.graphs.graph import Graph
from planted.metrics.matching import count_errors
from planted.seeds import estimator_stream, trial_stream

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
    CPDS(12, 0.4, p=0.8, q=0.3, t_present=4, t_absent=1),
    CPDS(12, 0.4, p=0.6, q=0.3, t_present=0.5, t_absent=4.5),
    CSBM(12, 0.3, p1=0.8, p2=0.4, q=0.2, t_present=4, t_absent=2),
    CSBM(12, [0.2, 0.3, 0.5], P=LOPSIDED, t_present=1, t_absent=4),
    SBM(12, ["1/8"] * 8, Q=1 + np.diag(np.arange(8) / 3)),
    Submatrix(12, 0.4, 1),
]


def applicable(model):
    """Each estimator of the catalogue that gives labels, accepts the model and is quick on it."""
    for kind in ESTIMATORS.values():
        with suppress(InputError):
            kind.check(model)
            if kind.gives_labels and kind.seconds(model) < 0.02:
                yield kind


def stream(model, trial=0):
    return estimator_stream(model, 0, trial, "test")


def errors(estimator, model, trials):
    samples = (model.sample(0, trial) for trial in range(trials))
    return np.array(
        [count_errors(model, estimator.estimate(g, stream(model, i)), x) for i, (g, x) in enumerate(samples)]
    )


def log_posterior(model, graph, labels):
    """From the definition of each model, pair by pair."""
    upper, blocks = np.triu_indices(model.n, 1), np.ix_(labels, labels)
    if isinstance(model, Submatrix):
        return stats.norm.logpdf(graph.to_matrices()[0], model.mu * np.outer(labels == 0, labels == 0))[
            upper
        ].sum()
    present, absent = (np.zeros((model.n,) * 2) if m is None else m.toarray() for m in graph.to_matrices())
    chances = model.revealed[0] * model.P[blocks], model.revealed[1] * (1 - model.P[blocks]) * model.censored
    chance = np.select([present > 0, absent > 0], chances, 1 - sum(chances))
    with np.errstate(divide="ignore"):
        return np.log(chance[upper]).sum() + (0 if model.planted else np.log(model.shares[labels]).sum())


def rounding(model):
    return 1e-5 if isinstance(model, Submatrix) else 1e-9  # its entries are float32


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
        *(Submatrix(n, 0.5, mu) for n in (2, 3, 50) for mu in (0, 1, 1000)),
        *(
            CPDS(30, 0.3, p=p, q=0.4, t_present=a, t_absent=b)
            for p in (0, 0.7, 1)
            for a, b in [(0, 3), (3, 0)]
        ),
        CPDS(30, 0.3, p=1, q=0.4, t_present=30 / math.log(30), t_absent=2),
        CSBM(30, 0.3, p1=0.9, p2=0.5, q=0.2, t_present=1e-3, t_absent=8),
        *(SBM(n, ["1/8"] * 8, Q=0.1 + a * np.eye(8)) for n, a in [(5, 3), (40, 0), (40, 10)]),
        *(CSBM(n, ["1/8"] * 8, alpha=alpha, P=0.01 + 0.98 * np.eye(8)) for n in (5, 40) for alpha in (0, 1)),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("error")
def test_hard_inputs_give_valid_labels(model):
    kinds = list(applicable(model))
    assert {"genie", "degree", "polished"} <= {kind.name for kind in kinds}
    for estimator in (kind(model) for kind in kinds):
        for trial in range(3):
            graph, truth = model.draw(trial_stream(model, 0, trial))
            labels = estimator.estimate(graph, *[truth] * isinstance(estimator, Oracle), stream(model))
            assert labels.shape == (model.n,), estimator.name
            assert set(labels) <= set(range(model.k)), estimator.name
            if model.planted and isinstance(estimator, Informed):  # the others need not know K
                assert np.count_nonzero(labels == 0) == model.K, estimator.name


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
    for estimator in (kind(model) for kind in applicable(model) if not issubclass(kind, Oracle)):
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
    likelihood = Likelihood(model)
    gap = log_posterior(model, graph, truth) - log_posterior(model, graph, other)
    if model.name == "pds":
        odds = model.P[0] / (1 - model.P[0])
        gap /= abs(math.log(odds[0] / odds[1]))
    assert likelihood.of(graph, truth) - likelihood.of(graph, other) == pytest.approx(
        gap, abs=rounding(model)
    )
    scores, v = likelihood.scores(graph, truth), trial % model.n
    for r in range(model.k):
        moved = np.where(np.arange(model.n) == v, r, truth)
        assert scores[v, r] - scores[v, truth[v]] == pytest.approx(
            likelihood.of(graph, moved) - likelihood.of(graph, truth), abs=rounding(model)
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


@pytest.mark.parametrize(("p", "q"), [(0, 0.5), (0.5, 0), (1, 0.5), (0.5, 1), (1, 0), (0, 1)])
@pytest.mark.parametrize("rates", [(3, 1), (0.3, 4), (9 / math.log(9), 2)], ids=str)
def test_an_edge_with_two_rates_puts_first_the_sets_that_a_model_just_inside_does(p, q, rates):
    model = CPDS(9, 0.5, p=p, q=q, t_present=rates[0], t_absent=rates[1])
    inner = model.replace(p=abs(p - 1e-9), q=abs(q - 1e-9))
    sets = [~np.isin(np.arange(9), inside) * 1 for inside in combinations(range(9), model.K)]
    for trial in range(3):
        graph = model.sample(0, trial)[0]
        ours = np.array([Likelihood(model).of(graph, labels) for labels in sets])
        limit = np.array([log_posterior(inner, graph, labels) for labels in sets])
        assert np.array_equal(ours == ours.max(), limit > limit.max() - 1e-3)


@given(st.sampled_from(SMALL), st.integers(0, 10**6))
def test_climbing_ends_at_a_local_optimum(model, trial):
    graph, start, likelihood = model.sample(0, trial)[0], model.sample(1, trial)[1], Likelihood(model)
    summit = climb(likelihood, graph, start, stream(model))
    rivals = [start, *moves(model, summit)]
    assert max(likelihood.of(graph, rival) for rival in rivals) <= likelihood.of(graph, summit) + max(
        rounding(model), 1e-6
    )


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


def _many(shape):
    rng, eye = np.random.default_rng(0), np.eye(12)
    upper = np.triu(rng.uniform(0.05, 0.95, (12, 12)).round(2))
    return {
        "three": (900, ["1/3"] * 3, 1 + 9 * np.eye(3)),
        "ring": (2400, ["1/12"] * 12, 1 + 20 * eye + 4 * (np.roll(eye, 1, 0) + np.roll(eye, -1, 0))),
        "random": (3600, ["1/12"] * 12, upper + np.triu(upper, 1).T),
        "unequal": (2400, rng.dirichlet([20] * 12), 1 + np.diag(rng.uniform(20, 40, 12))),
        "fifty": (5000, ["1/50"] * 50, 1 + 49 * np.eye(50)),
    }[shape]


@pytest.mark.parametrize("shape", ["three", "ring", "random", "unequal", "fifty"])
def test_many_uncensored_communities_are_found_and_rightly_named(shape):
    """A wrong naming of the ring's clusters would give its vertices the wrong scores."""
    n, rho, Q = _many(shape)
    model = SBM(n, rho, Q=(2 * Q / SBM(n, rho, Q=Q).signal).round(2))
    assert errors(SpectralOne(model), model, 2).max() <= (5 if shape == "unequal" else 0)
    assert not errors(Polished(model), model, 2).any()


def test_many_censored_communities_are_found():
    model = CSBM(2000, ["1/10"] * 10, P=0.1 + 0.8 * np.eye(10), signal=2.5)
    assert not errors(SpectralTwo(model), model, 2).any() and not errors(Polished(model), model, 2).any()


def test_a_clique_is_found_from_a_little_above_the_root_of_n():
    below, above, far = (CPDS(1000, K=K, alpha=1, p=1, q=0.5) for K in (20, 45, 70))
    assert errors(Polished(below), below, 5).all() and not errors(Polished(above), above, 5).any()
    assert errors(SpectralOne(above), above, 5).mean() < 10 and not errors(SpectralOne(far), far, 5).any()


def test_constant_degrees_beat_a_guess_only_above_kesten_and_stigum():
    below, above = (SBM(4000, 0.5, *np.array([c, c, d]) / math.log(4000)) for c, d in [(4, 2), (12, 4)])
    for kind in (SpectralOne, Polished):
        assert errors(kind(below), below, 3).min() > 1850 and errors(kind(above), above, 3).max() < 900


def test_ignoring_how_pairs_are_censored_costs_recovery_only_if_it_is_not_at_random():
    biased = CPDS(1000, 0.25, p=0.65, q=0.28, t_present=100, t_absent=25)
    unaware = SpectralOne(biased, censoring="ignored")
    assert not errors(SpectralOne(biased), biased, 10).any() and errors(unaware, biased, 10).sum() > 5
    assert "predicted_spectral" not in unaware.constants
    fair = biased.replace(t_present=25, t_absent=25)
    assert SpectralOne(fair, censoring="ignored").constants == SpectralOne(fair).constants


def test_two_matrices_allow_for_the_pairs_that_are_not_revealed():
    """The communities differ in how many pairs are revealed, so the threshold is not 0."""
    model = CSBM(1500, 0.5, p1=0.9, p2=0.5, q=0.3, t_present=70, t_absent=10)
    assert model.signal > 2
    for kind in (SpectralOne, SpectralTwo, ESTIMATORS["tuned-two"]):
        assert errors(kind(model), model, 5).mean() < 1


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
