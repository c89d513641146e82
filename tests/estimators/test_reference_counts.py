"""Exact recoveries in 1000 trials, against the counts of an independent float64 SciPy implementation."""

import math

import pytest

from planted import CPDS, CSBM, PDS, Submatrix
from planted.estimators.genie import Genie
from planted.estimators.spectral.algorithms import SpectralOne, SpectralTwo
from planted.metrics.matching import count_errors
from planted.seeds import estimator_stream

BY_STATUS = {"n": 1000, "rho": 0.25, "p": 0.65, "q": 0.28}
# The model, the y of two matrices, and (successes, trials) of the spectral algorithm and of the genie.
ROWS = [
    (PDS(1000, 0.25, 10, 1), None, (350, 1000), (460, 1000)),
    (PDS(1000, 0.25, 29, 10), None, (599, 1000), (750, 1000)),
    (PDS(1000, 0.25, 9, 30), None, (674, 1000), (963, 1000)),
    (PDS(1000, 0.25, 3.5, 0), None, (592, 1000), (593, 1000)),
    (PDS(1000, 0.25, 0, 4), None, (0, 1000), (519, 1000)),
    (CPDS(1000, 0.25, 100, 0.21, 0.05), None, (839, 1000), (898, 1000)),
    (CPDS(1000, 0.25, 100, 0.4, 0.65), None, (737, 1000), (894, 1000)),
    (CSBM(3000, 0.5, 10.4, 0.9, 0.1, 0.5), (0.7, 1.4), (699, 1000), (957, 1000)),
    (CSBM(3000, 0.3, 6, 0.9, 0.6, 0.2), (0.5, 2), (461, 1000), (793, 1000)),
    (CPDS(**BY_STATUS, t_present=60, t_absent=15), None, (331, 500), (2630, 3000)),
    (CPDS(**BY_STATUS, t_present=15, t_absent=60), None, (190, 500), (2363, 3000)),
    (Submatrix(600, K=150, mu=0.42), None, (14, 400), (70, 400)),
]


@pytest.mark.parametrize(("model", "ys", "spectral_count", "genie_count"), ROWS, ids=str)
def test_counts_are_within_sampling_error(model, ys, spectral_count, genie_count):
    spectral = SpectralTwo(model, y1=ys[0], y2=ys[1]) if ys else SpectralOne(model)
    oracle, counts = Genie(model), [0, 0]
    for trial in range(1000):
        graph, truth = model.sample(0, trial)
        stream = estimator_stream(model, 0, trial, "test")
        counts[0] += count_errors(model, spectral.estimate(graph, stream), truth) == 0
        counts[1] += count_errors(model, oracle.estimate(graph, truth, stream), truth) == 0
    print(counts)
    for ours, (theirs, trials) in zip(counts, (spectral_count, genie_count), strict=True):
        rate = (ours + theirs) / (1000 + trials)
        assert abs(ours / 1000 - theirs / trials) <= 3 * math.sqrt(
            rate * (1 - rate) * (1 / 1000 + 1 / trials)
        )
