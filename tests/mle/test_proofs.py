"""Proofs on graphs too large to enumerate, against LAPACK and against the other estimators."""

from collections import Counter

import numpy as np
import pytest
from mle.reference import EQUAL, KINDS, Dense
from transitions import at_signal

import planted
from planted.estimators.mle.spectrum import Remainder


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
