"""The predicted success of the genie, against reference values, closed forms and simulation."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from transitions import KINDS, at_signal, successes

from planted import CPDS, CSBM, PDS
from planted.theory import half_success_signal, predicted_success
from planted.theory.genie.counts import trinomial


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        (PDS(1000, 0.25, 10, 1), 0.472),
        (PDS(1000, 0.25, 29, 10), 0.741),
        (PDS(1000, 0.25, 9, 30), 0.962),
        (CPDS(1000, 0.25, 100, 0.21, 0.05), 0.893),
        (CPDS(1000, 0.25, 100, 0.4, 0.65), 0.896),
        (CSBM(3000, 0.5, 10.4, 0.9, 0.1, 0.5), 0.959),
        (CSBM(3000, 0.3, 6, 0.9, 0.6, 0.2), 0.810),
    ],
    ids=str,
)
def test_the_reference_predictions(model, expected):
    assert predicted_success(model) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("model", [PDS(1000, 0.25, 3.5, 0), PDS(1000, 0.25, 0, 4)], ids=str)
def test_ties_at_an_edge_have_their_closed_form(model):
    """One side scores 0 throughout. It is chosen whole if none of the j who tie with it is preferred."""
    K, others, chance = model.K, model.n - model.K, model.P.max()
    tying, pairs, fixed = (K, K - 1, others) if model.a else (others, K, K)
    law = stats.binom(tying, (1 - chance) ** pairs)
    exact = sum(law.pmf(j) / math.comb(fixed + j, j) for j in range(20))
    assert predicted_success(model) == pytest.approx(exact, abs=1e-5)


@pytest.mark.parametrize("model", [PDS(6, 0.5, 0, 0), PDS(6, 0.5, 2, 2), CPDS(6, 0.5, 2, 0.3, 0.3)], ids=str)
def test_no_signal_leaves_a_guess(model):
    assert predicted_success(model) == pytest.approx(1 / math.comb(6, 3), abs=1e-4)


@given(st.integers(1, 300), st.integers(0, 10), st.integers(0, 10))
def test_the_counts_are_trinomial(pairs, present, absent):
    chances = np.array([present, absent, 21 - present - absent]) / 21
    counts, masses = trinomial(pairs, chances, 1e-12)
    assert masses == pytest.approx(stats.multinomial.pmf(counts.T, pairs, chances), abs=1e-10)


def test_the_half_way_signal_creeps_up_to_the_threshold():
    signals = [half_success_signal(lambda a, n=10**e: PDS(n, 0.25, a, 2), 3, 40) for e in (3, 6, 9, 15)]
    assert signals == sorted(signals)
    assert 0.55 < signals[0] < 0.65 and 0.85 < signals[-1] < 1


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("cells", "trials"), [(1, 400), pytest.param(6, 3000, marks=pytest.mark.thorough)])
def test_the_prediction_is_within_five_points_of_the_genie(kind, cells, trials):
    rng = np.random.default_rng([KINDS.index(kind), cells])
    while cells:
        model = at_signal(rng, kind, int(rng.choice([1000, 1000, 2000, 5000])), rng.uniform(0.4, 1.1))
        if 0.1 < (predicted := predicted_success(model)) < 0.9:
            rate, cells = successes(model, "genie", trials)["genie"].mean(), cells - 1
            print(f"{model}: predicted {predicted:.3f}, measured {rate:.3f}, off by {predicted - rate:+.3f}")
            assert abs(rate - predicted) <= 0.05 + 2 * math.sqrt(rate * (1 - rate) / trials)
