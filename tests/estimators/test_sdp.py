"""The semidefinite relaxation, against the truth far above the threshold and against enumeration."""

from itertools import combinations

import numpy as np
import pytest

import planted
from planted import CPDS, PDS
from planted.seeds import trial_stream

sdp = pytest.importorskip("planted.estimators.sdp", reason="CVXPY is missing: install the sdp extra")


@pytest.mark.parametrize(
    "model",
    [
        PDS(36, 0.4, 9.5, 1),
        PDS(36, 0.4, 0.5, 9),
        CPDS(36, 0.4, 9, 0.95, 0.1),
        CPDS(36, 0.4, 9, 0.05, 0.9),
        CPDS(36, 0.4, 9, 1, 0.2),
        CPDS(36, 0.4, 9, 0, 0.8),
    ],
    ids=str,
)
def test_a_clear_set_is_recovered_whether_denser_or_sparser(model):
    assert set(planted.simulate(model, ["sdp", "sdp-exact"], trials=3).outcome) == {"success"}


def test_the_relaxation_bounds_the_densest_set_and_is_exact_only_at_one():
    model, exact = PDS(12, 0.5, 3.6, 1), 0
    sets = np.array([np.isin(range(12), members) for members in combinations(range(12), 6)], dtype=float)
    for trial in range(20):
        graph, _ = model.sample(trial=trial)
        A = graph.to_matrices()[0].toarray()
        most = ((sets @ A) * sets).sum(axis=1).max()
        assert (A * sdp._solve(A, 6)).sum() >= most - 1e-3
        labels = sdp.ExactSDP(model).estimate(graph, trial_stream(model, 1, trial))
        if labels is not None:
            assert A[np.ix_(labels == 0, labels == 0)].sum() == most
            exact += 1
    assert 0 < exact < 20


def test_a_solver_that_stops_short_is_undecided(monkeypatch):
    monkeypatch.setattr(sdp, "MAX_ITERATIONS", 2)
    assert set(planted.simulate(PDS(20, 0.5, 5, 1), ["sdp", "sdp-exact"], trials=1).outcome) == {"undecided"}
