import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from planted.metrics.catalogue import METRICS
from planted.metrics.confusion import Confusion
from planted.metrics.matching import aligned, count_errors


def model(k, planted=False, shares=None):
    return SimpleNamespace(k=k, planted=planted, shares=np.array(shares or [math.nan] * k))


def score(name, *arguments):
    return METRICS[name].score(Confusion(*arguments))


@st.composite
def labellings(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    n, k = draw(st.sampled_from([2, 7, 60, 400])), draw(st.sampled_from([2, 2, 3, 6, 50]))
    truth, clusters = rng.integers(k, size=n).astype(np.int8), draw(st.sampled_from([1, 2, 3, k, n]))
    noisy = rng.random(n) < draw(st.sampled_from([0, 0.2, 1]))
    labels = np.where(noisy, rng.integers(clusters, size=n), truth.astype(int) % clusters)
    names = draw(st.sampled_from([np.arange(400), 399 - np.arange(400), np.arange(400) * 2**50 - 2**55]))
    return model(k), names[labels], truth


@settings(max_examples=150, derandomize=True, deadline=None)
@given(labellings())
def test_scores_and_errors_agree_with_scikit_learn(case):
    _, labels, truth = case
    assert score("ari", *case) == pytest.approx(metrics.adjusted_rand_score(truth, labels), abs=1e-12)
    assert score("nmi", *case) == pytest.approx(metrics.normalized_mutual_info_score(truth, labels), abs=1e-9)
    table = metrics.cluster.contingency_matrix(truth, labels)
    errors = truth.size - table[linear_sum_assignment(table, maximize=True)].sum()
    assert count_errors(*case) == Confusion(*case).errors == (aligned(*case) != truth).sum() == errors
    assert metrics.rand_score(aligned(*case), labels) == 1


def test_overlap_is_zero_for_the_best_blind_guess():
    truth, known = np.repeat([0, 1], [30, 70]), model(2, shares=[0.25, 0.75])
    assert score("overlap", model(2), np.zeros(100, int), truth) == pytest.approx(0)
    assert score("overlap", known, np.repeat([5, 2], [40, 60]), truth) == pytest.approx((0.9 - 0.75) / 0.25)
    assert score("overlap", known, 1 - truth, truth) == 1
    assert math.isnan(score("overlap", model(2), truth, np.zeros(100, int)))


def test_zero_names_a_planted_set_and_nothing_is_matched():
    planted, truth = model(2, True), np.repeat([0, 1], [20, 80])
    assert count_errors(planted, 1 - truth, truth) == Confusion(planted, 1 - truth, truth).errors == 100
    assert count_errors(planted, truth * np.arange(-200, -100), truth) == 0
    assert all(score(name, planted, truth * np.arange(100), truth) == 1 for name in METRICS)
    assert score("overlap", planted, np.roll(truth, 5), truth) == pytest.approx((15 / 20 - 0.2) / 0.8)
    assert [score("overlap", planted, np.full(100, each), truth) for each in (0, 1)] == [0, 0]


def test_large_graphs_overflow_nothing():
    truth = (np.arange(300_000) % 100).astype(np.int8)
    labels = np.where(np.arange(truth.size) % 7, truth, 99 - truth)
    assert score("ari", model(100), labels, truth) == pytest.approx(
        metrics.adjusted_rand_score(truth, labels)
    )
    assert count_errors(model(100), np.arange(truth.size), truth) == truth.size - 100
