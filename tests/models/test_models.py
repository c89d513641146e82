import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planted import CPDS, CSBM, PDS, SBM, Submatrix
from planted.errors import InputError
from planted.models import checks
from planted.models.numbers import exact, nine_digits
from planted.seeds import estimator_stream, trial_stream


@pytest.mark.parametrize(
    ("rho", "n", "size"), [(0.29, 100, 29), (1 / 3, 999, 333), ("1/3", 999, 333), (0.25, 1e3, 250)]
)
def test_the_planted_size_is_what_the_user_meant(rho, n, size):
    assert size == PDS(n, rho, 2, 1).K


@given(st.fractions(0, 100, max_denominator=1000))
def test_a_float_gives_back_its_simple_fraction(value):
    assert exact(float(value)) == value


@given(st.floats(1e-6, 1e6))
def test_a_solved_value_survives_being_printed(value):
    assert exact(float(nine_digits(value))) == nine_digits(value)
    assert abs(exact(value) / Fraction(value) - 1) <= 1e-12


def test_one_model_has_one_identity():
    typed = CSBM(1000, "1/4", 5, 0.9, 0.1, 0.5)
    assert typed == CSBM("1e3", [0.25, 0.75], 5.0, P=np.array([[0.9, 0.5], [0.5, 0.1]]))
    assert typed == pickle.loads(pickle.dumps(typed))
    assert typed != CSBM(1000, "1/4", 5, 0.1, 0.9, 0.5)
    assert typed.key == "csbm(n=1000,rho=1/4,t=5,p1=9/10,p2=1/10,q=1/2)"


@pytest.mark.parametrize(
    ("model", "signal"),
    [
        (PDS(1000, 0.25, 29, 10), 0.6225),
        (PDS(1000, 0.25, 0, 4), 1),
        (CPDS(1000, 0.25, 100, 0.21, 0.05), 0.7886),
        (CSBM(3000, 0.3, 6, 0.9, 0.6, 0.2), 0.8978),
        (SBM(300, 0.5, 9, 9, 1), (math.sqrt(9) - math.sqrt(1)) ** 2 / 2),
        (SBM(300, ["1/3"] * 3, Q=1 + 15 * np.eye(3)), (math.sqrt(16) - math.sqrt(1)) ** 2 / 3),
        (CSBM(1000, 0.5, 5, 0.3, 0.3, 0.3), 0),
        (SBM(5000, ["1/100"] * 100, Q=1 + 143 * np.eye(100)), (math.sqrt(144) - math.sqrt(1)) ** 2 / 100),
        (CPDS(1000, 0.25, p=0.65, q=0.28, t_present=60, t_absent=15), 0.70110),
        (CPDS(1000, 0.25, p=0.65, q=0.28, t_present=15, t_absent=60), 0.63961),
        (CPDS(1000, 0.25, p=0.29, q=0.1, t_present=100, t_absent=0), 0.6225),
        (CSBM(1000, 0.5, p1=0.9, p2=0.9, q=0.1, t_present=10, t_absent=2.5), (2**2 + 1**2) / 2),
        (Submatrix(600, K=150, mu=0.42), 0.51704),
    ],
)
def test_signal(model, signal):
    assert model.signal == pytest.approx(signal, abs=5e-5)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: CPDS(500, 0.25, 100, 0.5, 0.4), "α would be 1.24; t=100 needs n ≥ 648"),
        (lambda: PDS(100, 0.25, 40, 1), "edge probability would be 1.84"),
        (lambda: PDS(3, 0.25, 1, 1), "K=0"),
        (lambda: PDS(100, 1, 1, 1), "rho must lie strictly between"),
        (lambda: PDS(100.5, 0.5, 1, 1), "n must be a whole number"),
        (lambda: PDS(100, 0.5, math.nan, 1), "a must be a number"),
        (lambda: PDS(100, 0.5, True, 1), "a must be a number"),
        (lambda: PDS("1e999999999", 0.5, 1, 1), "n must be a number"),
        (lambda: CSBM(100, 0.5, 1, 1, 0.5, 0.5), "p1 must lie strictly between"),
        (lambda: CSBM(100, 0.5, 1, 0.5, 0.5), "q is missing"),
        (lambda: CSBM(100, [0.33] * 3, 1, P=np.full((3, 3), 0.5)), "add up to 0.99"),
        (lambda: CSBM(100, 0.5, 1, P=[[0.5, 0.2], [0.3, 0.5]]), "must be symmetric"),
        (lambda: CPDS(100, 0.5, p=0.5, q=0.4, t_present=2), "t_absent is missing"),
        (lambda: CPDS(100, 0.5, 2, 0.5, 0.4, t_present=2, t_absent=1), "not both"),
        (lambda: CPDS(100, 0.5, p=0.5, q=0.4, t_present=2, t_absent=30), "t_absent=30 needs n ≥"),
        (lambda: CSBM(100, 0.5, p1=0.5, p2=0.5, q=0.4, t_present=0, t_absent=3), "t_present must be above 0"),
        (lambda: CPDS(100, 0.5, p=0.9, q=0.1, t_present=20, signal=0.1), "no t_absent above"),
        (lambda: SBM(500, ["1/101"] * 101, Q=np.ones((101, 101))), "2 to 100 shares"),
        (lambda: CPDS(1000, 0.25, 8.2, q=0.5, signal=1, side="above"), "no p of nine digits"),
        (lambda: Submatrix(100, 0.5, -1), "mu must be at least 0"),
        (lambda: Submatrix(100, 0.5, 1e40), "mu must be at most"),
        (lambda: SBM(100, 0.5, 3, 3, 0), "b must be above 0"),
        (lambda: PDS(10**8, 0.5, 2, 1).sample(), "limit of 10,000,000"),
        (lambda: PDS(10**7, 0.5, 900, 900).sample(), "pairs to keep"),
    ],
)
def test_an_impossible_model_says_why(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_equal_rates_for_present_and_absent_pairs_are_the_model_with_t():
    assert CPDS(500, 0.25, p=0.7, q=0.2, t_present=9, t_absent="9.0") == CPDS(500, 0.25, 9, 0.7, 0.2)
    assert CSBM(500, 0.5, p1=0.7, p2=0.6, q=0.2, t_present=0, t_absent=0) == CSBM(500, 0.5, 0, 0.7, 0.6, 0.2)
    unequal = CPDS(500, 0.25, p=0.7, q=0.2, t_present=9, t_absent=3)
    assert unequal.key == "cpds(n=500,rho=1/4,t_present=9,t_absent=3,p=7/10,q=1/5)"
    assert unequal == pickle.loads(pickle.dumps(unequal))


@pytest.mark.parametrize(
    "build",
    [
        lambda **signal: CPDS(1000, 0.25, 7.4, q=0.5, side="below", **signal),
        lambda **signal: Submatrix(600, K=25, **signal),
        lambda **signal: CPDS(1000, 0.25, p=0.65, q=0.28, t_present=15, **signal),
        lambda **signal: CPDS(1000, 0.25, q=0.28, t_present=15, t_absent=60, side="above", **signal),
        lambda **signal: CSBM(1000, 0.3, p1=0.9, p2=0.6, q=0.2, t_absent=2, **signal),
        lambda **signal: CSBM(5000, ["1/50"] * 50, P=0.05 + 0.9 * np.eye(50), **signal),
    ],
)
def test_a_signal_is_solved_for(build):
    assert build(signal=0.9).signal == pytest.approx(0.9, rel=1e-7)


@pytest.mark.parametrize("rates", [(2, 0.5), (60, 15), (15, 60)], ids=["sparse", "dense", "mostly absent"])
def test_each_status_is_revealed_at_its_own_rate(rates):
    model = CSBM(1000, 0.4, p1=0.8, p2=0.5, q=0.2, t_present=rates[0], t_absent=rates[1])
    graph, truth = model.sample()
    members, sizes = np.eye(2)[truth], np.bincount(truth)
    pairs = (np.outer(sizes, sizes) - np.diag(sizes)) * math.log(1000) / 1000
    for matrix, mean in zip(graph.to_matrices(), (rates[0] * model.P, rates[1] * (1 - model.P)), strict=True):
        assert (abs(members.T @ matrix @ members - mean * pairs) < 4 * np.sqrt(2 * mean * pairs)).all()


@given(st.integers(2, 100), st.integers(0, 2**32))
def test_computed_shares_are_accepted_and_name_one_model(k, seed):
    drawn = np.random.default_rng(seed).dirichlet([0.5] * k)
    shares = checks.shares(drawn)
    assert sum(shares) == 1 and np.array(shares, float) == pytest.approx(drawn, abs=1e-8)
    assert checks.shares([float(share) for share in shares]) == shares


def test_every_purpose_has_its_own_stream():
    model = PDS(1000, 0.25, 10, 1)
    first = trial_stream(model, 0, 0)
    streams = [first, first.child("x"), trial_stream(model, 0, 1), trial_stream(model, 1, 0)]
    streams += [trial_stream(PDS(1000, 0.25, 10, 2), 0, 0), estimator_stream(model, 0, 0, "graph")]
    assert len(set(streams)) == len(streams)
    assert trial_stream(model, np.int64(0), np.int32(0)) == first
