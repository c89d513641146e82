"""Exact recoveries in 1000 trials, against the counts of an independent float64 SciPy implementation."""

import math

import pytest

from planted import CPDS, CSBM, PDS
from planted.estimators.genie import Genie
from planted.estimators.spectral.algorithms import SpectralOne, SpectralTwo
from planted.metrics.matching import count_errors
from planted.seeds import estimator_stream

ROWS = [
    (PDS(1000, 0.25, 10, 1), None, 350, 460),
    (PDS(1000, 0.25, 29, 10), None, 599, 750),
    (PDS(1000, 0.25, 9, 30), None, 674, 963),
    (PDS(1000, 0.25, 3.5, 0), None, 592, 593),
    (PDS(1000, 0.25, 0, 4), None, 0, 519),
    (CPDS(1000, 0.25, 100, 0.21, 0.05), None, 839, 898),
    (CPDS(1000, 0.25, 100, 0.4, 0.65), None, 737, 894),
    (CSBM(3000, 0.5, 10.4, 0.9, 0.1, 0.5), (0.7, 1.4), 699, 957),
    (CSBM(3000, 0.3, 6, 0.9, 0.6, 0.2), (0.5, 2), 461, 793),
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
    for ours, theirs in zip(counts, (spectral_count, genie_count), strict=True):
        rate = (ours + theirs) / 2000
        assert abs(ours - theirs) <= 3 * math.sqrt(2000 * rate * (1 - rate))
