"""Proofs on graphs too large to enumerate, against LAPACK and against the other estimators."""

from collections import Counter

import numpy as np
import pytest
from mle.reference import EQUAL, KINDS, Dense, problem_of
from transitions import at_signal

import planted
from planted.estimators.mle import MLE
from planted.estimators.mle.spectrum import Remainder
from planted.models.submatrix import Submatrix


@pytest.fixture
def bounds(monkeypatch):
    """Each (R, d) of which a proof claims that 2·diag(d) ⪰ R."""
    claimed, diagonal = [], Remainder.diagonal

    def recorded(self, *arguments):
        claimed.append((self, diagonal(self, *arguments)))
        return claimed[-1][1]

    monkeypatch.setattr(Remainder, "diagonal", recorded)
    return claimed


def dense_remainder(remainder, graph):
    """From the definition: each pair's coupling, less the mean of its block."""
    present, absent = (0 * graph.to_matrices()[0] if each is None else each for each in graph.to_matrices())
    among = np.ix_(remainder.vertices, remainder.vertices)
    status = (2 - 2 * present.toarray() - absent.toarray()).astype(int)[among]
    sides = remainder.flips.labels[remainder.vertices]
    J = remainder.couplings[status, sides[:, None], sides]
    members = np.eye(2)[sides]
    means = members.T @ J @ members / np.maximum(np.outer(*[members.sum(axis=0)] * 2), 1)
    assert remainder.means[np.ix_(sides, sides)] == pytest.approx(members @ means @ members.T)
    return J - members @ means @ members.T


@pytest.mark.parametrize("kind", [*KINDS, "pds edge", "cpds edge"])
@pytest.mark.parametrize("graphs", [15, pytest.param(300, marks=pytest.mark.thorough)])
def test_lapack_confirms_each_bound_and_no_estimator_beats_a_proved_truth(kind, graphs, bounds):
    rng, seen = np.random.default_rng([len(kind), graphs]), Counter()
    for trial in range(graphs):
        model = at_signal(rng, kind, 300, rng.uniform(0.5, 1.1))
        graph, truth = model.sample(trial=trial)
        seen[outcome := planted.mle_verdict(graph, model, truth, trial=trial)] += 1
        while bounds:
            remainder, d = bounds.pop()
            scale = (2 * d) ** -0.5
            assert np.linalg.eigvalsh(scale[:, None] * dense_remainder(remainder, graph) * scale)[-1] <= 1
            seen["bounds"] += 1
        if outcome == "success":
            dense = Dense(model, graph)
            for name in "spectral-one", "degree", "polished", "mle":
                labels = planted.recover(graph, model, name)
                assert dense.value(dense.namings(labels)[0]) <= dense.value(dense.namings(truth)[0]) + EQUAL
            bounds.clear()
    print(kind, dict(seen))
    assert seen["bounds"] >= seen["success"] > graphs / 6 and seen["failure"]


@pytest.mark.parametrize("kind", KINDS)
def test_with_no_truth_the_mle_is_at_least_as_likely_as_the_truth(kind):
    rng, proved = np.random.default_rng(KINDS.index(kind)), 0
    for trial in range(10):
        model = at_signal(rng, kind, 300, 0.7)
        graph, truth = model.sample(trial=trial)
        dense, labels = Dense(model, graph), planted.recover(graph, model, "mle")
        if planted.proved_optimal(graph, model, labels):
            assert dense.value((labels == 0) * 1.0) >= dense.value(dense.namings(truth)[0]) - EQUAL
            proved += 1
        assert planted.proved_optimal(graph, model, rng.permutation(labels)) is False
    assert proved >= 5


@pytest.mark.parametrize("kind", ["pds", "cpds", "pds edge", "cpds edge"])
def test_the_first_moment_changes_no_verdict(kind):
    rng, seen = np.random.default_rng([len(kind), 1]), Counter()
    for trial in range(40):
        model = at_signal(rng, kind, 300, rng.uniform(0.5, 1.3))
        graph, truth = model.sample(trial=trial)
        mle, stream = MLE(model), problem_of(model, graph, trial)[1]
        seen[proved := mle.prove(graph, truth, stream)] += 1
        assert proved in (mle.decide(graph, truth, stream), "undecided"), (model, trial)
    assert seen["success"] > 5 and seen["failure"]


@pytest.mark.parametrize(
    "model",
    [
        planted.PDS(1000, 0.1, a=0, b=20),
        planted.PDS(1000, 0.25, a=0, b=6.25),
        planted.CPDS(1000, 0.1, t=50, p=0.9, q=0.4),
        planted.CPDS(1000, 0.5, t=25, p=1, q=0.9),
    ],
    ids=repr,
)
def test_a_drawn_set_that_hides_in_the_bulk_is_decided(model):
    assert planted.simulate(model, "mle", trials=10, progress=False).outcome.ne("undecided").all()


def test_the_first_moment_is_never_used_on_a_callers_graph():
    """The model would hardly draw two cliques, and its first moment says that none could beat the truth."""
    model, truth = planted.CPDS(n=200, K=60, alpha=1, p=0.99, q=0.01), np.repeat([0, 1], [60, 140])
    present = np.kron(np.diag([1, 1] + [0] * 2), np.ones((60, 60), int))[:200, :200] - np.diag(
        np.arange(200) < 120
    )
    present[0, 1] = present[1, 0] = 0
    graph = planted.Graph.from_matrices(present, 1 - np.eye(200) - present)
    assert MLE(model).decide(graph, truth.astype(np.int8), problem_of(model, graph)[1]) == "success"
    assert planted.mle_verdict(graph, model, truth) != "success"
    assert planted.proved_optimal(graph, model, truth) is not True


def test_the_less_likely_naming_of_the_best_partition_is_not_optimal():
    model = planted.CSBM(500, 0.3, 30, 0.9, 0.6, 0.2)
    graph, truth = model.sample()
    assert [planted.proved_optimal(graph, model, labels) for labels in (truth, 1 - truth)] == [True, False]
    mirrored = planted.CSBM(500, 0.5, 30, 0.9, 0.9, 0.2)
    graph, truth = mirrored.sample()
    assert planted.proved_optimal(graph, mirrored, truth) and planted.proved_optimal(
        graph, mirrored, 1 - truth
    )


def test_a_model_whose_objective_is_not_covered_is_refused():
    with pytest.raises(planted.InputError, match="block models only"):
        MLE.check(Submatrix(n=100, rho=0.25, mu=1))
