"""The intervals that figures compute cover what they claim to."""

import numpy as np
import pandas as pd
import pytest
from figures.made_up import HALF, chance
from scipy import stats

from planted.figures.estimates import paired_differences
from planted.figures.statistics import half_point, paired_interval


def test_the_paired_interval_covers_by_enumeration():
    n = 40
    counts = np.array([(b, c, n - b - c) for b in range(n + 1) for c in range(n + 1 - b)])
    low, high = np.array([paired_interval(b, c, n) for b, c, _ in counts]).T
    for first, second in [(0.02, 0.02), (0.1, 0), (0.3, 0.1), (0.05, 0.6), (0.45, 0.45), (0.9, 0.01)]:
        masses = stats.multinomial.pmf(counts, n, [first, second, 1 - first - second])
        assert 0.93 < masses[(low <= first - second) & (first - second <= high)].sum() < 0.9999


def test_undecided_trials_widen_a_difference_both_ways():
    def interval(last):
        outcomes = {"A": ["success"] * 10 + ["failure"] * 10 + [last] * 10, "B": ["failure", "success"] * 15}
        rows = [(label, *each) for label, values in outcomes.items() for each in enumerate(values)]
        trials = pd.DataFrame(rows, columns=["estimator", "trial", "outcome"]).assign(n=99, rho=0.5, a=9, b=1)
        return paired_differences(trials, "A", "B").iloc[0]

    assert interval("undecided").ci_low == interval("failure").ci_low
    assert interval("undecided").ci_high == interval("success").ci_high


def test_the_interval_of_the_half_point_covers():
    random, x, trials = np.random.default_rng(0), np.linspace(0.4, 1.1, 8), np.full(8, 60.0)
    fits = np.array([half_point(x, random.binomial(60, chance(x)) * 1.0, trials) for _ in range(120)])
    assert np.mean((fits[:, 1] <= HALF) & (fits[:, 2] >= HALF)) > 0.91
    assert fits[:, 0].mean() == pytest.approx(HALF, abs=0.004)
    assert np.median(fits[:, 2] - fits[:, 1]) < 5 * fits[:, 0].std()


@pytest.mark.parametrize("successes", [[0, 0, 0], [50, 50, 50], [0, 2, 8], [42, 48, 50]])
def test_the_half_point_is_never_extrapolated(successes):
    assert np.isnan(half_point(np.array([0.5, 0.6, 0.7]), np.array(successes, float), np.full(3, 50.0))).all()
