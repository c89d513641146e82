"""The predicted success of the genie, against reference values, closed forms and simulation."""

import json
import math
import pickle
import re
from itertools import product

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import prose
from scipy import stats
from transitions import KINDS, at_signal, successes

from planted import CPDS, CSBM, PDS, SBM, Submatrix
from planted.theory import half_success_signal, predicted_failure, predicted_success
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


def _binomial(pairs, chance):
    chance = mpmath.mpf(chance)
    return [mpmath.binomial(pairs, j) * chance**j * (1 - chance) ** (pairs - j) for j in range(pairs + 1)]


@pytest.mark.parametrize(
    "model",
    [PDS(200, 0.25, b=1, signal=3), PDS(200, 0.25, 36, 0.5), PDS(10**5, K=40, a=8000, b=1000)],
    ids=str,
)
def test_a_planted_sets_rare_failure_has_its_digits(model):
    """The sum over the least count inside, with those who tie there put in a random order."""
    K, others = model.K, model.n - model.K
    with mpmath.workdps(90):
        inside, outside, failure = _binomial(K - 1, model.P[0, 0]), _binomial(K, model.P[0, 1]), 0
        for m in range(K):
            higher, lower = sum(inside[m + 1 :]), sum(outside[:m])
            for i, j in product(range(1, 9), range(1, 9)):
                tying = mpmath.binomial(K, i) * inside[m] ** i * higher ** (K - i)
                tied = mpmath.binomial(others, j) * outside[m] ** j * lower ** (others - j)
                failure += tying * tied * (1 - 1 / mpmath.binomial(i + j, i))
            least = (higher + inside[m]) ** K - higher**K
            failure += least * (1 - (lower + outside[m]) ** others)
    assert failure < 1e-6
    assert (
        1 - predicted_success(model)
        == predicted_failure(model)
        == pytest.approx(float(failure), rel=1e-4, abs=0)
    )


@pytest.mark.parametrize("signal", [1, 3, 12])
def test_two_communities_rare_failure_has_its_digits(signal):
    model = SBM(1001, 0.3, b=2, signal=signal)
    counts = np.arange(301)[:, None], np.arange(701)
    laws = [
        stats.binom.logpmf(counts[0], 300, row[0]) + stats.binom.logpmf(counts[1], 700, row[1])
        for row in model.P
    ]
    error = np.exp(np.minimum(laws[0] + math.log(0.3), laws[1] + math.log(0.7))).sum()
    assert 1 - predicted_success(model) == pytest.approx(
        -math.expm1(1001 * math.log1p(-error)), rel=1e-4, abs=0
    )


@pytest.mark.parametrize("signal", [1, 3, 8])
def test_the_two_methods_for_three_communities_agree(signal):
    """Moving one probability by a hair sends the model from the exact sum to the quadrature."""
    P = 0.15 + 0.7 * np.eye(3)
    alike = CSBM(3000, ["1/3"] * 3, P=P, signal=signal)
    unlike = alike.replace(P=P + np.diag([1e-7, 0, 0]))
    assert predicted_failure(unlike) == pytest.approx(predicted_failure(alike), rel=0.02, abs=0)


def test_gaussian_scores_far_apart_fail_by_one_pair_of_vertices():
    model = Submatrix(600, K=150, signal=8)
    one_pair = stats.norm.sf(149 * model.mu / math.sqrt(149 + 150))
    assert 1 - model.prediction() == pytest.approx(150 * 450 * one_pair, rel=1e-3, abs=0)


@pytest.mark.parametrize("K", [1, 2, 3, 6])
def test_gaussian_scores_are_predicted_exactly(K):
    noise = np.random.default_rng(K).standard_normal((100_000, K + 4, K))
    inside = np.triu(noise[:, :K] + 0.8, 1)
    lost = (inside.sum(axis=1) + inside.sum(axis=2)).min(axis=1) < noise[:, K:].sum(axis=2).max(axis=1)
    assert predicted_failure(Submatrix(K + 4, K=K, mu=0.8)) == pytest.approx(lost.mean(), abs=0.005)


def test_a_prediction_is_an_ordinary_float_to_everything_else():
    chance = predicted_success(PDS(1000, 0.25, 10, 1))
    assert (json.dumps(chance), 2 - chance, pickle.loads(pickle.dumps(chance))) == (
        "0.471652",
        1.528348,
        chance,
    )


def test_no_claim_is_made_where_far_rivals_are_expected():
    small, large, hopeless = (CPDS(10**6, K=K, alpha=1, p=1, q=0.5) for K in (29, 45, 10))
    assert predicted_success(small) > 0.99 and math.isnan(small.prediction())
    assert math.isnan(small.predicted_failure())
    assert large.prediction() > 0.99 and hopeless.prediction() < 0.01


def test_many_communities_have_a_prediction_only_if_they_are_alike():
    assert 0 < SBM(5000, ["1/50"] * 50, Q=2 + 80 * np.eye(50)).prediction() < 1
    assert math.isnan(SBM(5000, ["1/7"] * 7, Q=2 + np.diag(np.arange(20, 27))).prediction())


def _gap(model, trials):
    """How far the prediction is from the genie's rate, and the standard error of that rate."""
    predicted, rate = predicted_success(model), successes(model, "genie", trials)["genie"].mean()
    print(f"{model!s:.110}: predicted {predicted:.3f}, measured {rate:.3f}, off by {predicted - rate:+.3f}")
    return abs(rate - predicted), math.sqrt(rate * (1 - rate) / trials)


def _at_the_transition(kind, cells):
    rng = np.random.default_rng([KINDS.index(kind), cells])
    while cells:
        model = at_signal(rng, kind, int(rng.choice([1000, 1000, 2000, 5000])), rng.uniform(0.4, 1.1))
        if 0.1 < predicted_success(model) < 0.9:
            yield model
            cells -= 1


OTHERS = [
    CPDS(1000, 0.25, p=0.65, q=0.28, t_present=45, t_absent=12),
    CPDS(1000, 0.3, p=1, q=0.7, t_present=2, t_absent=10),
    CSBM(1000, 0.4, p1=0.8, p2=0.6, q=0.2, t_present=9, t_absent=2),
    CPDS(1000, K=40, alpha=1, p=0.8, q=0.38),
    Submatrix(500, K=100, signal=0.6),
    Submatrix(500, K=20, signal=0.5),
    SBM(2000, ["1/10"] * 10, Q=2 + 19 * np.eye(10)),
]


@pytest.mark.parametrize("model", [*(next(_at_the_transition(kind, 1)) for kind in KINDS), *OTHERS], ids=str)
def test_the_prediction_is_within_sampling_error_of_the_genie(model):
    gap, error = _gap(model, 400)
    assert gap <= 3.5 * error


CELLS, TRIALS, TOLERANCE = 6, 3000, 0.03


@pytest.mark.thorough
@pytest.mark.parametrize("kind", [*KINDS, "others"])
def test_the_prediction_is_within_three_points_of_the_genie(kind):
    for model in OTHERS if kind == "others" else _at_the_transition(kind, CELLS):
        assert _gap(model, TRIALS)[0] <= TOLERANCE


def test_the_manual_claims_the_accuracy_that_is_tested():
    text = " ".join(prose("docs/finite-n.md").split())
    assert re.findall(r"within (0\.\d+)", text) == [str(TOLERANCE)]
    assert f"{TRIALS} trials of the genie on each of {CELLS * len(KINDS) + len(OTHERS)} models" in text
