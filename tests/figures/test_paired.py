"""The interval of a paired difference covers what it claims to."""

import numpy as np
from scipy import stats

from planted.figures.reading.paired import difference, paired_interval


def test_the_paired_interval_covers_by_enumeration():
    n = 40
    counts = np.array([(b, c, n - b - c) for b in range(n + 1) for c in range(n + 1 - b)])
    low, high = np.array([paired_interval(b, c, n) for b, c, _ in counts]).T
    for first, second in [(0.02, 0.02), (0.1, 0), (0.3, 0.1), (0.05, 0.6), (0.45, 0.45), (0.9, 0.01)]:
        masses = stats.multinomial.pmf(counts, n, [first, second, 1 - first - second])
        assert 0.93 < masses[(low <= first - second) & (first - second <= high)].sum() < 0.9999


def test_undecided_trials_widen_a_difference_both_ways():
    def interval(last):
        first = np.array(["success"] * 10 + ["failure"] * 10 + [last] * 10)
        return difference(first, np.array(["failure", "success"] * 15))

    assert interval("undecided")["ci_low"] == interval("failure")["ci_low"]
    assert interval("undecided")["ci_high"] == interval("success")["ci_high"]
