"""The constants of the spectral algorithms: the papers' identities, and how they fare on graphs."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from transitions import at_signal, successes

from planted import CPDS, CSBM, PDS, theory
from planted.theory.spectral import plans

chances = st.integers(1, 19).map(lambda step: step / 20)
COMPARED = ["tuned-one", "spectral-two", "tuned-two", "polished", "genie"]


@given(chances, chances, chances, chances)
def test_two_matrices_add_up_to_the_likelihood_ratio(rho, p1, p2, q):
    """To first order the score is Σ c·A(y)·u*/λ*, which must weigh a degree profile by w*."""
    model = CSBM(1000, rho, 5, p1, p2, q)
    encodings = plans.spectral_two(model, y1=0.7, y2=1.9).encodings
    if sum(each.eigenvalues.size for each in encodings) == 4:
        weights = sum(
            np.outer(
                [each.present, each.absent], each.coefficients[:, 0] / each.eigenvalues @ each.eigenvectors
            )
            for each in encodings
        )
        assert weights.ravel() == pytest.approx(theory.optimal_weights(model), abs=1e-6)


@given(chances, chances, chances, chances, st.floats(0.1, 10))
def test_the_expected_eigenpairs_are_those_of_the_whole_matrix(rho, p1, p2, q, y):
    model = CSBM(40, rho, 5, p1, p2, q)
    labels = np.repeat([0, 1], model.sizes.round().astype(int))
    expected = model.alpha * (model.P - y * (1 - model.P))[np.ix_(labels, labels)]
    for encoding in plans.spectral_one(model, y=y).encodings:
        vectors = encoding.eigenvectors[:, labels]
        assert vectors.T * encoding.eigenvalues @ vectors == pytest.approx(expected, abs=1e-9)
        assert vectors @ vectors.T == pytest.approx(np.eye(len(vectors)), abs=1e-9)


@given(st.integers(0, 4), st.integers(0, 4), st.sampled_from([20, 1000, 10**9]))
def test_every_plan_is_finite_on_the_edges_and_the_diagonal(i, j, n):
    inside = CSBM(n, 0.5, 3, (i + 1) / 6, (j + 1) / 6, 0.5)
    found = [plans.spectral_one(PDS(n, 0.25, i, j)), plans.tuned_one(inside), plans.tuned_two(inside)]
    for model in CPDS(n, 0.25, 5, i / 4, j / 4), inside:
        found += [plans.spectral_one(model), plans.spectral_two(model)]
    for plan in found:
        assert 0 <= plan.constants["predicted_spectral"] <= 1
        assert all(np.isfinite(each.coefficients).all() for each in plan.encodings)
        assert np.isfinite(plan.threshold).all()


@pytest.mark.parametrize(
    ("model", "rate"),
    [(PDS(1000, 0.25, 29, 10), 0.599), (PDS(1000, 0.25, 9, 30), 0.674), (PDS(1000, 0.25, 0, 4), 0)],
    ids=str,
)
def test_the_forecast_sees_the_loss_to_eigenvector_noise(model, rate):
    assert plans.spectral_one(model).constants["predicted_spectral"] == pytest.approx(rate, abs=0.1)


@pytest.mark.parametrize(
    ("model", "trials", "rates"),
    [
        (CSBM(3000, 0.5, 10.4, 0.9, 0.1, 0.5), 600, [0.62, 0.73, 0.71, 0.96, 0.96]),
        (CSBM(3000, 0.4, 7, 0.95, 0.02, 0.4), 400, [0.36, 0.09, 0.60, 0.98, 0.98]),
        pytest.param(
            CSBM(30000, 0.5, 10.4, 0.9, 0.1, 0.5),
            200,
            [0.6, 0.71, 0.7, 0.97, 0.97],
            marks=pytest.mark.thorough,
        ),
    ],
    ids=str,
)
def test_the_reference_rates_are_matched_or_beaten(model, trials, rates):
    ours = successes(model, COMPARED, 600).mean()
    print(model, ours[COMPARED].round(3).tolist())
    for name, rate in zip(COMPARED, rates, strict=True):
        assert ours[name] >= rate - 2 * math.sqrt(rate * (1 - rate) * (1 / trials + 1 / 600)), name


@pytest.mark.thorough
def test_tuned_two_is_never_significantly_worse_and_polished_nears_the_genie():
    rng, gaps = np.random.default_rng(0), []
    for _ in range(20):
        model = at_signal(rng, "csbm", 2000, rng.uniform(0.9, 1.3))
        won = successes(model, COMPARED, 400)
        print(model, won.mean()[COMPARED].round(3).tolist())
        gaps.append(won["genie"].mean() - won["polished"].mean())
        for rival in "tuned-one", "spectral-two":
            ahead, behind = (won["tuned-two"] > won[rival]).sum(), (won["tuned-two"] < won[rival]).sum()
            assert stats.binom.cdf(ahead, ahead + behind, 0.5) > 0.05 / 40, (model, rival)  # McNemar
    print(f"polished trails the genie by {np.mean(gaps):.4f} on average")
    assert np.mean(gaps) <= 0.03


@pytest.mark.parametrize(
    ("rho", "P"),
    [
        (["1/3"] * 3, [[0.85, 0.15, 0.15], [0.15, 0.85, 0.15], [0.15, 0.15, 0.85]]),
        ([0.4, 0.35, 0.25], [[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]]),
    ],
)
def test_three_communities_go_from_no_recovery_to_full_and_polished_matches_the_genie(rho, P):
    t_c, names = theory.critical_t(CSBM(1000, rho, 1, P=P)), ["spectral-two", "polished", "genie"]
    low, middle, high = (
        successes(CSBM(1000, rho, round(signal * t_c, 3), P=P), names, trials).mean()
        for signal, trials in ((0.4, 50), (0.85, 1000), (3, 100))  # ties fall differently for each estimator
    )
    assert low.max() == 0 and high.min() >= 0.97
    assert 0.2 < middle["genie"] < 0.9 and middle["polished"] == pytest.approx(middle["genie"], abs=0.03)
