import math
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from planted.metrics.catalogue import METRICS
from planted.metrics.confusion import Confusion
from planted.metrics.means import mean_interval

LAWS = {
    "normal": (stats.norm(3, 2), -math.inf),
    "uniform": (stats.uniform(), 0),
    "exponential": (stats.expon(), 0),
    "rare errors": (stats.poisson(0.03), 0),
    "some errors": (stats.poisson(0.7), 0),
    "clumped errors": (stats.nbinom(0.7, 0.3), 0),
    "mostly near 1": (stats.beta(8, 0.7), 0),
    "two phases": (stats.beta(0.3, 0.3), 0),
}


def coverage(samples, mean, *bounds):
    ends = np.array([mean_interval(sample, *bounds)[1:] for sample in samples])
    return np.mean((ends[:, 0] <= mean) & (mean <= ends[:, 1]))


@pytest.mark.parametrize("trials", [3, 10, 30, 200])
@pytest.mark.parametrize("name", LAWS)
def test_intervals_cover(name, trials):
    law, least = LAWS[name]
    covered = coverage(law.rvs((600, trials), random_state=0), law.mean(), least)
    assert covered >= (0.93 if trials >= 10 else 0.85)


@pytest.mark.parametrize("errors", [0.03, 0.5, 100])
@pytest.mark.parametrize("name", METRICS)
def test_intervals_cover_each_metric(name, errors):
    model = SimpleNamespace(n=1000, k=2, planted=False, shares=np.array([0.3, 0.7]))
    rng, truth, metric = np.random.default_rng(0), np.repeat([0, 1], [300, 700]), METRICS[name]
    wrong = (rng.random(1000) < errors / 1000 for _ in range(1500))
    scores = np.array([metric.score(Confusion(model, truth ^ each, truth)) for each in wrong])
    assert coverage(rng.choice(scores, (500, 20)), scores.mean(), *metric.bounds(model)) >= 0.93


def test_it_is_not_much_wider_than_students():
    for trials, most in ((20, 1.35), (400, 1.1)):
        samples = np.random.default_rng(0).normal(size=(50, trials))
        ours = np.mean([np.ptp(mean_interval(sample)[1:]) for sample in samples])
        assert 1 < ours / (2 * stats.t.ppf(0.975, trials - 1) * stats.sem(samples, axis=1).mean()) < most


@pytest.mark.parametrize("ones", [0, 1, 7, 20])
def test_zeros_and_ones_get_clopper_pearson(ones):
    expected = ones / 20, *stats.binomtest(ones, 20).proportion_ci()
    assert mean_interval(np.arange(20) < ones, 0, 1) == pytest.approx(expected)


def test_what_a_sample_cannot_show_is_not_claimed():
    nan = math.nan
    np.testing.assert_equal(mean_interval([]), (nan, nan, nan))
    np.testing.assert_equal(mean_interval([nan, 4], 0, 10), (4, 0, 10))
    np.testing.assert_equal(mean_interval([0.1] * 3), (0.1, nan, nan))
    np.testing.assert_equal(mean_interval([1, math.inf]), (math.inf, nan, nan))
