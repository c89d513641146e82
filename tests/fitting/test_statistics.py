"""What a fit finds, on our own models and on graphs that no block model made."""

import math

import networkx as nx
import numpy as np
import pytest
from untidy_graphs import KINDS, crowd, from_chances, hubs, misplaced, symmetric

import planted
from planted.graphs.graph import Graph

P3 = [[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]]
MODELS = {
    "two": lambda s: planted.SBM(n=600, rho=0.3, b=1, signal=s),
    "five": lambda s: symmetric(600, 5, s),
    "disassortative": lambda s: symmetric(600, 3, s, assortative=False),
    "censored": lambda s: planted.CSBM(n=600, rho=[0.4, 0.35, 0.25], P=P3, signal=s),
    "dense subgraph": lambda s: planted.PDS(n=600, rho=0.25, b=6, signal=s),
    "censored subgraph": lambda s: planted.CPDS(n=600, rho=0.3, p=0.2, q=0.8, signal=s),
}


def fit(graph, k=None, **options):
    return planted.fit(graph, k, quiet=True, **options)


def test_the_karate_club_splits_as_it_did():
    club = nx.karate_club_graph()
    truth = np.array([side == "Officer" for _, side in club.nodes(data="club")], int)
    found = fit(nx.Graph(club.edges))
    assert (found.k, found.degree_corrected) == (2, True)
    assert misplaced(found.labels, truth[list(found.graph.names)]) <= 1


@pytest.mark.parametrize("name", MODELS)
def test_our_models_are_recovered_with_their_k_and_signal(name):
    model = MODELS[name](1.2)
    graph, truth = model.sample(seed=0)
    found = fit(graph)
    assert (found.k, found.degree_corrected, found.check.fits) == (model.k, False, True)
    assert misplaced(found.labels, truth) <= 1
    assert found.signal == pytest.approx(1.2, rel=0.2)


@pytest.mark.parametrize("name", MODELS)
def test_probabilities_are_calibrated(name):
    model, made, expected = MODELS[name](0.35), 0, 0
    for trial in range(6):
        graph, truth = model.sample(1, trial)
        found = fit(graph, model.k)
        made, expected = made + misplaced(found.labels, truth), expected + found.expected_errors
    assert expected > 20
    assert abs(made - expected) < 3 * math.sqrt(expected)


@pytest.mark.parametrize("k", [3, None])
def test_communities_that_differ_only_in_their_degrees_are_found(k):
    graph, truth = planted.SBM(n=600, rho=["1/3"] * 3, Q=[[20, 1, 4], [1, 3, 12], [4, 12, 48]]).sample(seed=0)
    assert misplaced(fit(graph, k).labels, truth) <= 1


def test_a_sparse_graph_has_the_overlap_of_belief_propagation():
    """Density evolution gives 0.755 for mean degrees of 12/2 inside and 4/2 between."""
    inside, between = (round(c / math.log(6000), 6) for c in (12, 4))
    graph, truth = planted.SBM(n=6000, rho=0.5, a1=inside, a2=inside, b=between).sample(seed=0)
    found = fit(graph)
    assert found.k == 2
    assert 1 - misplaced(found.labels, truth) / 3000 == pytest.approx(0.755, abs=0.03)


def structureless(kind, seed):
    rng = np.random.default_rng(seed)
    activity = {"even": np.ones(400), "mild": rng.gamma(10, 0.1, 400)}.get(
        kind, rng.lognormal(-0.3, 0.8, 400)
    )
    graph = from_chances(rng, np.outer(activity, activity) * 10 / 400)
    if kind != "answers":
        return graph
    return Graph.from_pairs(400, *graph.present.ends().T, rng.random(graph.present.count) < 0.3)


@pytest.mark.parametrize("kind", ["even", "mild", "hubs", "answers"])
def test_no_structure_is_found_where_there_is_none(kind):
    assert [fit(structureless(kind, seed)).k for seed in range(5)] == [1] * 5
    told = fit(structureless(kind, 5), 2)
    assert (told.k, told.structured) == (2, False)
    assert "No structure was found" in str(told)


@pytest.mark.parametrize("name", ["hubs, k=30", "disassortative, k=3", "crowd, uneven", "signed, k=3"])
def test_it_beats_spectral_clustering_on_untidy_graphs(name):
    from sklearn.cluster import SpectralClustering

    graph, truth = KINDS[name](0)
    k, matrix = int(truth.max()) + 1, graph.counts()[0].toarray()
    matrix += matrix.mean()  # regularised, which helps it
    theirs = SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(matrix)
    assert misplaced(fit(graph, k).labels, truth) < misplaced(theirs, truth)


def test_items_that_are_hard_to_recognise_stay_in_their_large_community():
    rng, n = np.random.default_rng(0), 400
    truth, clarity = rng.choice(3, n, p=[0.7, 0.2, 0.1]), np.where(rng.random(n) < 0.25, 0.4, 1)
    u, v = from_chances(rng, np.full((n, n), 0.15)).present.ends().T
    chance = 0.05 + 0.85 * (truth[u] == truth[v]) * clarity[u] * clarity[v]
    found = fit(Graph.from_pairs(n, u, v, rng.random(u.size) < chance))
    assert (found.k, found.summary()["unclear_vertices"]) == (3, True)
    assert misplaced(found.labels, truth) < 20  # of 100 hard items


def test_who_was_shown_together_is_not_taken_for_a_community():
    rng, n = np.random.default_rng(0), 300
    truth, day = rng.integers(0, 2, (2, n))
    u, v = from_chances(rng, np.where(day[:, None] == day, 0.2, 0.01)).present.ends().T
    found = fit(Graph.from_pairs(n, u, v, rng.random(u.size) < np.where(truth[u] == truth[v], 0.8, 0.2)))
    assert (found.k, found.summary()["ties"]["pairs"]) == (2, None)
    assert misplaced(found.labels, truth) <= 2


def test_the_pairs_count_where_they_part_what_the_signs_do_not():
    graph, truth = symmetric(800, 4, 1.5).sample(seed=0)
    u, v = graph.present.ends().T
    friendly = np.where(truth[u] // 2 == truth[v] // 2, 0.9, 0.2)
    found = fit(Graph.from_pairs(800, u, v, np.random.default_rng(0).random(u.size) < friendly))
    assert found.k == 4
    assert misplaced(found.labels, truth) <= 1


def test_an_answer_that_is_copied_is_no_more_evidence():
    graph, _ = planted.CSBM(n=300, rho=0.5, p1=0.8, p2=0.8, q=0.2, signal=0.3).sample(seed=0)
    u, v = np.concatenate([graph.present.ends(), graph.absent.ends()]).repeat(40, axis=0).T
    copied = Graph.from_pairs(300, u, v, np.arange(u.size) < 40 * graph.present.count, repeats=True)
    assert fit(copied, 2).expected_errors == pytest.approx(fit(graph, 2).expected_errors, rel=0.02)


def test_a_model_that_fits_badly_is_called_too_confident():
    for graph, truth in (hubs(0, cliquish=1.5), crowd(0, k=3, asking="even", spread=1.0, blur=0.6)):
        found = fit(graph, int(truth.max()) + 1)
        assert misplaced(found.labels, truth) > found.expected_errors
        assert not found.check.fits
        assert "too confident" in str(found)


def test_a_dense_graph_has_the_signal_of_one_with_every_pair_revealed():
    model = planted.CSBM(n=300, rho=0.5, alpha=1, p1=0.65, p2=0.65, q=0.4)
    found = fit(model.sample(seed=0)[0].to_matrices()[0])
    assert found.signal == pytest.approx(model.signal, rel=0.1)


def test_hubs_lower_the_signal():
    found = fit(hubs(0, k=2, degree=36, outside=0.13)[0], 2)
    assert found.expected_errors > 1
    assert found.signal < 1 < found.model.signal


@pytest.mark.parametrize(
    "model",
    [
        planted.PDS(n=400, rho=0.7, b=1, signal=2),
        planted.PDS(n=400, rho=0.3, a=12, b=0),
        planted.PDS(n=400, rho=0.5, a=1, b=14),
        planted.CPDS(n=400, rho=0.6, p=0.1, q=0.8, signal=2),
        planted.CPDS(n=400, K=50, alpha=1, p=1, q=0.5),
        planted.CPDS(n=400, rho=0.3, p=0.8, q=0.2, t_present=45, t_absent=10),
    ],
    ids=repr,
)
def test_the_estimator_names_the_planted_set_0(model):
    for trial in range(3):
        graph, truth = model.sample(0, trial)
        assert (planted.recover(graph, model, "fit") == truth).all()


def test_the_estimator_learns_nothing_from_the_order_of_the_vertices():
    model, truth = planted.SBM(n=200, rho=0.5, a1=1, a2=1, b=1), np.arange(200) // 100
    for graph in (Graph.from_pairs(200, [], []), model.sample(seed=0)[0]):
        assert min(misplaced(planted.recover(graph, model, "fit", seed=s), truth) for s in range(3)) > 75
