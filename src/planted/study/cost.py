"""What a trial will cost, from its parameters alone. It sizes jobs, and never affects a result."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from planted.errors import InputError
from planted.models import BlockModel
from planted.study.resolved import Budget, EstimatorSpec


class Rate(NamedTuple):
    """A trial's seconds: `fixed` + `vertex`·n + `pair`·(stored pairs). Fitted by benchmarks/cost.py."""

    fixed: float
    vertex: float
    pair: float


SAMPLING = Rate(4e-05, 3e-08, 3e-09)
RATES = {
    "spectral-one": Rate(1e-04, 3e-07, 1.5e-08),
    "spectral-two": Rate(2e-04, 6e-07, 3e-08),
    "tuned-one": Rate(1e-04, 3e-07, 1.5e-08),
    "tuned-two": Rate(2e-04, 6e-07, 3e-08),
    "spectral-reduced": Rate(1e-04, 3e-07, 3e-08),
    "polished": Rate(2e-04, 6e-07, 3e-08),
    "degree": Rate(5e-05, 5e-08, 1e-09),
    "genie": Rate(5e-05, 5e-08, 2e-09),
    "mle": Rate(2e-04, 3e-07, 2e-08),
}
UNKNOWN = "spectral-two"  # stands in for a user's function
SDP_SECONDS = 1e-6  # times n³
CELL_SECONDS = 1e-3  # for the prediction, and again for each estimator's constants

PROCESS_BYTES = 600e6  # Python with Numba, while it compiles
ROW_BYTES = 30  # a stored trial of one estimator, with room for a copy
SERIES_BYTES = 5_000  # a row of the summary, and its cell


def terms(model: BlockModel) -> tuple[float, float, float]:
    """What each field of a `Rate` multiplies. Above 8% density the pairs are bits, and cost no more."""
    return 1.0, model.n, min(sum(model.expected_pairs), 0.08 * model.n**2 / 2 * (1 + model.censored))


def sampling_seconds(model: BlockModel) -> float:
    return _seconds(SAMPLING, model)


def estimator_seconds(model: BlockModel, spec: EstimatorSpec) -> float:
    if _is_sdp(spec):
        return SDP_SECONDS * model.n**3
    return _seconds(RATES.get(spec.name, RATES[UNKNOWN]), model)


def trial_bytes(model: BlockModel, specs: Iterable[EstimatorSpec]) -> float:
    """An upper estimate of the peak memory of a process that runs trials of this model."""
    solver = 3_000 * model.n**2 if any(map(_is_sdp, specs)) else 0
    return PROCESS_BYTES + 1_500 * model.n + 24 * sum(model.expected_pairs) + solver


def check_memory(model: BlockModel, specs: Iterable[EstimatorSpec], available: float) -> None:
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
    return 3 + 3e-4 * series + 1e-6 * rows


def expected_trials(model: BlockModel, budget: Budget) -> int:
    """Where the stopping rule is likely to stop: late near the transition, early far from it.

    A rate r needs about 3.84·r(1−r)/h² + 1/h trials for the half-width h, and a rate of 0 or 1 about 2/h.
    """
    if budget.half_width is None:
        return budget.max
    # A broad bump, since each estimator turns at a signal of its own between 0.5 and 2.
    variance = 0.15 * math.exp(-0.5 * (math.log(max(model.signal, 1e-9) / 0.8) / 0.45) ** 2)
    return min(budget.max, math.ceil(2 / budget.half_width + 3.84 * variance / budget.half_width**2))


def _seconds(rate: Rate, model: BlockModel) -> float:
    fixed, vertices, pairs = terms(model)
    return rate.fixed * fixed + rate.vertex * vertices + rate.pair * pairs


def _is_sdp(spec: EstimatorSpec) -> bool:
    return spec.name in ("sdp", "sdp-exact")
