"""What a trial will cost, from its parameters alone. It sizes jobs, and never affects a result."""

import math
from collections.abc import Iterable
from fractions import Fraction

from planted.errors import InputError
from planted.estimators.cost import Cost
from planted.models.base import Model
from planted.study.resolved import EstimatorSpec, Stopping
from planted.trials.boundary import Tracer

SAMPLING = Cost(trial=1.1e-5, vertex=4e-9, pair=1.6e-9)
SEARCH_CELLS, SEARCH_SECONDS = 12, 0.02  # those that one estimator's search visits, and its own arithmetic
JOB_SECONDS = 1.0  # to start Python and load the kernels

PROCESS_BYTES = 700e6  # Python with Numba, while it compiles
ROW_BYTES = 30  # a stored trial of one estimator, with room for a copy
SERIES_BYTES = 10_000  # a row of the summary, and its cell


def trial_bytes(model: Model, specs: Iterable[EstimatorSpec]) -> float:
    """An upper estimate of the peak memory of a process that runs trials of this model."""
    own = max(spec.method.memory(model) for spec in specs)
    return PROCESS_BYTES + 1_500 * model.n + 24 * sum(model.expected_pairs) + own


def check_memory(model: Model, specs: Iterable[EstimatorSpec], available: float) -> None:
    needed = trial_bytes(model, specs)
    if needed > available:
        raise InputError(
            f"a trial of {model} needs about {needed / 1e9:,.1f} GB of memory, "
            f"and the limit here is {available / 1e9:,.1f} GB"
        )


def tables_bytes(series: int, rows: int) -> float:
    """An upper estimate of the peak memory of the job that summarises and draws a study."""
    return 900e6 + SERIES_BYTES * series + ROW_BYTES * rows


def tables_seconds(series: int, rows: int) -> float:
    return 2 * JOB_SECONDS + 8e-4 * series + 1e-6 * rows


def expected_trials(model: Model, stopping: Stopping) -> int:
    """Where the stopping rule is likely to stop: late near the transition, early far from it.

    A rate r needs about 3.84·r(1−r)/h² + 1/h trials for the half-width h, and a rate of 0 or 1 about 2/h.
    """
    if stopping.failures:  # a failure's chance is about n^(1 − signal), and a few times less at these n
        excess = 0 if math.isnan(model.signal) else min(max(model.signal - 0.7, 0), 5)
        return min(stopping.max, round(stopping.failures * model.n**excess))
    if stopping.half_width is None:
        return stopping.max
    # A broad bump, since each estimator turns at a signal of its own between 0.5 and 2.
    signal = 0.5 if math.isnan(model.signal) else model.signal
    variance = 0.15 * math.exp(-0.5 * (math.log(max(signal, 1e-9) / 0.8) / 0.45) ** 2)
    return min(stopping.max, round(2 / stopping.half_width + 3.84 * variance / stopping.half_width**2))


def search_trials(tracer: Tracer) -> int:
    """Twice the fewest possible. A rate rises by about 3.5 for a unit of signal; where there is no signal to
    go by, it is taken to rise over a ninth of the range.
    """
    low, high, within = tracer.which.low, tracer.which.high, tracer.which.within
    x = Fraction(tracer.predicted or (low + high) / 2)
    ends = (max(x - (high - low) / 16, low), min(x + (high - low) / 16, high))
    first, second = (tracer.cell_near(end).signal for end in ends)
    slope = 3.5 * abs(second - first) / (ends[1] - ends[0])
    return round(30 + 2 / ((slope if slope > 0 else 9 / (high - low)) * within) ** 2)
