"""The thresholds against high-precision arithmetic, a general optimiser and closed forms."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

from planted import CPDS, CSBM, SBM, InputError, theory
from planted.theory import geometry

rates = st.floats(1e-6, 1e3)
chances = st.integers(1, 99).map(lambda percent: percent / 100)
models = st.builds(CSBM, st.just(1000), chances, st.just(1), chances, chances, chances)
distinct = models.filter(lambda model: np.unique(model.P).size == 3)


@pytest.mark.parametrize(
    ("shape", "t_c", "t_one"),
    [
        ((0.5, 0.8, 0.8, 0.3), 7.356386, 7.356386),
        ((0.3, 0.8, 0.8, 0.2), 5.0, 5.0),
        ((0.25, 0.7, 0.3, 0.3), 47.912878, 47.912878),
        ((0.5, 0.9, 0.1, 0.5), 9.472136, 11.978220),
        ((0.5, 0.95, 0.05, 0.5), 6.549488, 9.195668),
        ((0.3, 0.9, 0.6, 0.2), 6.682969, 6.925011),
    ],
)
def test_the_reference_thresholds(shape, t_c, t_one):
    model = CSBM(1000, shape[0], 1, *shape[1:])
    assert theory.critical_t(model) == pytest.approx(t_c, abs=5e-7)
    assert theory.one_matrix_threshold(model) == pytest.approx(t_one, abs=5e-7)


@given(rates, rates | st.floats(1e-9, 1e-3).map(lambda gap: 10 + gap), st.booleans())
def test_f_is_the_papers_formula_even_where_that_cancels(a, b, near):
    a = 10.0 if near else a
    with mpmath.workdps(60):
        tau = (mpmath.mpf(a) - b) / mpmath.log(mpmath.mpf(a) / b) if a != b else a
        exact = float(a - tau * (1 + mpmath.log(a / tau)))
    assert theory.f(a, b) == pytest.approx(exact, rel=1e-8, abs=0)


def test_the_limits_at_the_edges():
    assert [theory.f(*ends) for ends in ((3, 0), (0, 3), (0, 0))] == pytest.approx([3, 3, 0])
    assert theory.f(10, 10.000001) == pytest.approx(1.25e-14, rel=1e-6, abs=0)
    for p, q in (0, 0.3), (0.3, 0), (1, 0.3), (0.3, 1), (1, 0), (0.4, 0.4), (0, 0), (1, 1):
        assert theory.delta_plus(p, q) == pytest.approx(abs(p - q))


@given(st.lists(st.tuples(rates, rates), min_size=1, max_size=6))
def test_the_divergence_is_the_maximum_over_xi(pairs):
    mu, nu = np.transpose(pairs)
    best = optimize.minimize_scalar(
        lambda xi: -(xi * mu + (1 - xi) * nu - mu**xi * nu ** (1 - xi)).sum(),
        bounds=(0, 1),
        options={"xatol": 1e-10},
    )
    assert theory.chernoff_hellinger(mu, nu) == pytest.approx(-best.fun, rel=1e-9, abs=1e-11)


@given(st.floats(0.1, 40), st.floats(0.1, 40))
def test_the_symmetric_block_model_has_the_classical_threshold(a, b):
    assert SBM(1000, 0.5, a, a, b).signal == pytest.approx((a**0.5 - b**0.5) ** 2 / 2, abs=1e-9)


def test_the_censored_divergence_falls_to_the_uncensored_one():
    values = [t * theory.delta_plus(10 / t, 1 / t) for t in (12, 100, 1e4, 1e8)]
    assert values == sorted(values, reverse=True)
    assert values[-1] == pytest.approx(theory.f(10, 1), rel=1e-6)


@given(distinct)
def test_no_one_matrix_beats_the_threshold_and_an_optimiser_reaches_it(model):
    theta = np.hstack([model.shares * model.P, model.shares * (1 - model.P)])

    def loss(x):
        y, xi, z = np.exp(x[0]), x[1], x[2:]
        w = np.clip(np.concatenate([z, -y * z]), -50, 50)
        return xi * theta[0] @ np.expm1((xi - 1) * w) + (1 - xi) * theta[1] @ np.expm1(xi * w)

    scale, bounds = theory.critical_t(model), [(-7, 7), (0, 1), (None, None), (None, None)]
    found = min(
        optimize.minimize(lambda x: scale * loss(x), [start, 0.5, 0, 0], bounds=bounds, tol=1e-13).fun
        for start in np.linspace(-4, 4, 9)
    )
    ratio = scale / theory.one_matrix_threshold(model)
    assert -found - 1e-8 <= ratio <= -found + 1e-4
    assert ratio <= 1 + 1e-9


@given(chances, chances)
def test_one_matrix_suffices_for_a_planted_set(p, q):
    if p != q:
        model = CPDS(1000, 0.25, 1, p, q)
        present, _, absent, _ = theory.optimal_weights(model)
        assert theory.optimal_y(p, q) == pytest.approx(-absent / present)
        assert theory.critical_t(model) * model.signal == pytest.approx(1)


@given(distinct)
def test_the_ranges_touch_at_the_threshold_on_the_best_hyperplane(model):
    touch, delta = geometry.touching_point(model), 1 / theory.critical_t(model)
    assert [geometry.dissonance(model, i, touch) for i in range(2)] == pytest.approx([delta] * 2, abs=1e-9)
    assert theory.optimal_weights(model) @ touch == pytest.approx(0, abs=1e-9)
    along = [geometry.outline(model, i, delta, geometry.viewing_plane(model))[:, 0] for i in range(2)]
    assert [along[0].min(), along[1].max()] == pytest.approx([0, 0], abs=1e-6)


def test_a_threshold_that_is_not_defined_is_refused():
    with pytest.raises(InputError, match="uncensored"):
        theory.critical_t(SBM(100, 0.5, 5, 5, 1))
    with pytest.raises(InputError, match="two communities"):
        theory.one_matrix_threshold(CSBM(100, [0.3, 0.3, 0.4], 1, P=0.2 + 0.5 * np.eye(3)))
