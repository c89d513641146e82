"""The semidefinite relaxation, against SCS, against enumeration, and against the truth."""

import signal
from itertools import combinations

import numpy as np
import pytest
import scs_reference
from hypothesis import given, settings
from hypothesis import strategies as st

import planted
from planted import CPDS, PDS, SBM
from planted.errors import InputError
from planted.estimators.sdp import SDP, ExactSDP, relaxation
from planted.estimators.sdp.duality import Prices, is_only_solution, upper_bound
from planted.estimators.sdp.splitting import Splitting
from planted.models.submatrix import Submatrix
from planted.seeds import trial_stream

AT_THE_TRANSITION = [
    PDS(n=40, rho=0.4, a=6, b=1),
    PDS(n=40, rho=0.4, a=1.8, b=8),
    CPDS(n=40, rho=0.4, t=8, p=0.85, q=0.3),
    CPDS(n=40, K=8, alpha=1, p=1, q=0.5),
    Submatrix(n=40, K=12, mu=1.25),
]


def matrix(model, trial=0):
    return SDP(model).matrix(model.sample(trial=trial)[0])


def all_sets(n, K):
    return np.array([np.isin(range(n), members) for members in combinations(range(n), K)])


@st.composite
def small_programs(draw):
    """Any K, and matrices with many ties, with a few, or with none."""
    n = draw(st.integers(2, 9))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    entries = draw(st.sampled_from([(0, 1), (0, 0, 0, 0, 1), (0, 1, -0.4), tuple(rng.normal(size=50))]))
    A = np.triu(rng.choice(entries, (n, n)), 1).astype(float)
    return A + A.T, draw(st.integers(1, n - 1))


@pytest.mark.parametrize(
    "model",
    [
        PDS(36, 0.4, 9.5, 1),
        PDS(36, 0.4, 0.5, 9),
        CPDS(36, 0.4, 9, 0.95, 0.1),
        CPDS(36, 0.4, 9, 0.05, 0.9),
        CPDS(36, 0.4, 9, 1, 0.2),
        CPDS(36, 0.4, 9, 0, 0.8),
        CPDS(n=36, rho=0.4, t_present=10, t_absent=6, p=0.95, q=0.1),
        Submatrix(n=36, K=9, mu=4),
    ],
    ids=str,
)
def test_a_clear_set_is_recovered_whether_denser_or_sparser(model):
    assert set(planted.simulate(model, ["sdp", "sdp-exact"], trials=3).outcome) == {"success"}


@pytest.mark.parametrize(
    "trials", [range(3), pytest.param(range(3, 40), marks=pytest.mark.thorough)], ids=["few", "many"]
)
def test_outcomes_and_objectives_are_those_of_scs(trials):
    rows = [scs_reference.compare(model, trial) for model in AT_THE_TRANSITION for trial in trials]
    for ours, theirs in (("sdp", "scs"), ("sdp-exact", "scs-exact")):
        assert 0 < sum(row[ours] for row in rows) < len(rows)
        assert np.mean([row[ours] == row[theirs] for row in rows]) >= 0.97
    assert max(abs(row["value"]) for row in rows) < 1e-4
    assert min(row["bound"] for row in rows) > -5e-6  # SCS's own error


@settings(max_examples=150, deadline=None, derandomize=True)
@given(small_programs())
def test_a_solution_is_feasible_bounds_every_set_and_is_certified_only_at_the_one_best(program):
    A, K = program
    solution, sets = relaxation.solve(A, K), all_sets(len(A), K)
    Z, values = solution.Z, ((sets @ A) * sets).sum(axis=1)
    assert Z.min() >= 0
    assert Z.diagonal().max() <= 1 + 1e-9
    assert (np.trace(Z), Z.sum()) == pytest.approx((K, K * K))
    assert np.linalg.eigvalsh(Z)[0] > -len(A) * relaxation.RESOLUTION
    assert solution.bound >= values.max() - 1e-9
    assert solution.value == pytest.approx(solution.bound, rel=1e-4, abs=1e-4 * K)
    if solution.integral:
        assert np.array_equal(sets[values > values.max() - 1e-9], [Z.diagonal() > 0.5])


@settings(max_examples=100, deadline=None, derandomize=True)
@given(small_programs(), st.integers(0, 20))
def test_no_prices_prove_anything_false(program, steps):
    A, K = program
    splitting, sets = Splitting(A, K), all_sets(len(A), K)
    for _ in range(steps):
        splitting.step()
    prices = splitting.prices() if steps else Prices(np.zeros_like(A), 0.0)
    values = ((sets @ A) * sets).sum(axis=1)
    assert upper_bound(A, K, prices, sets[0]) >= values.max() - 1e-9
    for members, value in zip(sets, values, strict=True):
        if is_only_solution(A, members, prices):
            assert (values > value - 1e-9).sum() == 1


def test_the_best_set_is_not_certified_where_the_relaxation_beats_it():
    model, sets, certified = PDS(12, 0.5, 3.6, 1), all_sets(12, 6), 0
    for trial in range(20):
        A = matrix(model, trial)
        values = ((sets @ A) * sets).sum(axis=1)
        tight = np.vdot(A, scs_reference.solve(A, 6)[0]) < values.max() + 1e-4
        proved = relaxation.solve(A, 6).certified
        assert tight or not proved
        certified += proved
    assert 0 < certified < 20


def test_a_strong_signal_is_certified_without_iterating():
    solution = relaxation.solve(matrix(PDS(300, 0.25, 30, 1)), 75)
    assert (solution.certified, solution.iterations) == (True, 0)


def test_a_clique_that_ties_with_other_solutions_is_not_found_by_luck():
    """Here the clique is optimal, as are matrices that spread over all the vertices."""
    model = CPDS(n=100, K=7, alpha=1, p=1, q=0.5)
    for trial in range(5):
        solution = SDP(model).solution(model.sample(trial=trial)[0])
        assert solution.Z.diagonal().max() < 0.5
    assert set(planted.simulate(model, ["sdp", "sdp-exact"], trials=5).outcome) == {"failure"}


@pytest.mark.parametrize("model", AT_THE_TRANSITION, ids=str)
def test_the_solution_is_repeatable_and_follows_a_renumbering(model):
    A, order = matrix(model), np.random.default_rng(0).permutation(model.n)
    Z = relaxation.solve(A, model.K).Z
    assert np.array_equal(relaxation.solve(A, model.K).Z, Z)
    renumbered = relaxation.solve(A[np.ix_(order, order)], model.K).Z
    assert np.abs(renumbered - Z[np.ix_(order, order)]).max() < relaxation.RESOLUTION


def test_without_a_signal_every_vertex_is_as_likely():
    model = PDS(10, 0.3, 2, 2)
    graph = model.sample()[0]
    streams = [trial_stream(model, 1, trial) for trial in range(500)]
    shares = np.mean([SDP(model).estimate(graph, stream) == 0 for stream in streams], axis=0)
    assert shares == pytest.approx(0.3, abs=0.08)
    assert ExactSDP(model).estimate(graph, streams[0]) is None


def test_a_solver_that_stops_short_is_undecided(monkeypatch):
    monkeypatch.setattr(relaxation, "MAX_ITERATIONS", 5)
    assert set(planted.simulate(PDS(40, 0.4, 3, 1), ["sdp", "sdp-exact"], trials=1).outcome) == {"undecided"}


def test_ctrl_c_stops_a_solve_and_leaves_no_outcome(monkeypatch):
    model, step = PDS(40, 0.4, 3, 1), Splitting.step
    graph, stream = model.sample()[0], trial_stream(model, 1, 0)
    with monkeypatch.context() as patch:
        patch.setattr(Splitting, "step", lambda self: (signal.raise_signal(signal.SIGINT), step(self)))
        previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        try:
            with pytest.raises(KeyboardInterrupt):
                planted.simulate(model, "sdp", trials=1)
            with pytest.raises(KeyboardInterrupt):
                SDP(model).estimate(graph, stream)
        finally:
            signal.signal(signal.SIGINT, previous)
    assert (SDP(model).estimate(graph, stream) == 0).sum() == model.K


@pytest.mark.parametrize(
    ("model", "message"),
    [(PDS(2001, 0.5, 5, 1), "limit is n=2,000, not 2,001"), (SBM(50, 0.5, 5, 5, 1), "a planted set")],
)
def test_it_is_refused_where_it_does_not_apply(model, message):
    with pytest.raises(InputError, match=message):
        planted.simulate(model, "sdp", trials=1)
