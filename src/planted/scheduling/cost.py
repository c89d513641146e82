"""What a trial will cost, from its parameters alone. It sizes jobs, and never affects a result."""

import math
from collections.abc import Iterable

from planted.errors import InputError
from planted.estimators.catalogue import ESTIMATORS
from planted.estimators.cost import Cost
from planted.models.base import Model
from planted.study.resolved import Budget, EstimatorSpec

SAMPLING, PREDICTION = "sampling", "prediction"
STAND_IN = "spectral-two"  # for a user's function, until it has been timed
_OTHERS = {SAMPLING: Cost(trial=1.1e-5, vertex=4e-9, pair=1.6e-9), PREDICTION: Cost(cell=5e-4)}
JOB_SECONDS = 2.0  # to start Python and load the kernels

PROCESS_BYTES = 700e6  # Python with Numba, while it compiles
ROW_BYTES = 30  # a stored trial of one estimator, with room for a copy
SERIES_BYTES = 10_000  # a row of the summary, and its cell


def trial_seconds(model: Model, names: Iterable[str]) -> list[float]:
    """For `SAMPLING`, or for each estimator on a graph that is already sampled."""
    return [
        (_OTHERS.get(name) or ESTIMATORS.get(name, ESTIMATORS[STAND_IN])).seconds(model) for name in names
    ]


def cell_seconds(model: Model, name: str) -> float:
    """What is spent once for a cell: on the `PREDICTION`, or on an estimator's constants."""
    return ESTIMATORS[name].cost.cell if name in ESTIMATORS else _OTHERS.get(name, Cost()).cell


def trial_bytes(model: Model, specs: Iterable[EstimatorSpec]) -> float:
    """An upper estimate of the peak memory of a process that runs trials of this model."""
    own = max((ESTIMATORS[spec.name].memory(model) for spec in specs if spec.name in ESTIMATORS), default=0)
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
    return 2 * JOB_SECONDS + 3e-4 * series + 1e-6 * rows


def expected_trials(model: Model, budget: Budget) -> int:
    """Where the stopping rule is likely to stop: late near the transition, early far from it.

    A rate r needs about 3.84·r(1−r)/h² + 1/h trials for the half-width h, and a rate of 0 or 1 about 2/h.
    """
    if budget.half_width is None:
        return budget.max
    # A broad bump, since each estimator turns at a signal of its own between 0.5 and 2.
    variance = 0.15 * math.exp(-0.5 * (math.log(max(model.signal, 1e-9) / 0.8) / 0.45) ** 2)
    return min(budget.max, round(2 / budget.half_width + 3.84 * variance / budget.half_width**2))
