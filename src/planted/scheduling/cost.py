"""What a trial will cost, from its parameters alone. It sizes jobs, and never affects a result.

The rates are in rates.json, which benchmarks/cost.py measures and writes.
"""

import json
import math
from bisect import bisect
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from planted.errors import InputError
from planted.models import BlockModel
from planted.study.resolved import Budget, EstimatorSpec

RATES = Path(__file__).with_name("rates.json")
#: Each band of the signal has its own rates: eigenvalues lie in the bulk below it, and proofs are hard in it.
BANDS = (0.4, 1.2)
SAMPLING, PREDICTION = "sampling", "prediction"
STAND_IN = "spectral-two"  # for a user's function, until it has been timed
SDP = ("sdp", "sdp-exact")
SDP_SECONDS = 1e-6  # times n³
JOB_SECONDS = 2.0  # to start Python and load the kernels

PROCESS_BYTES = 700e6  # Python with Numba, while it compiles
ROW_BYTES = 30  # a stored trial of one estimator, with room for a copy
SERIES_BYTES = 10_000  # a row of the summary, and its cell


def terms(model: BlockModel) -> tuple[float, ...]:
    """What the rates multiply. Dense pairs are bits, and cost no more. A large n misses caches, and needs
    more steps for an eigenvalue in the bulk: √n stands for both together.
    """
    pairs = min(sum(model.expected_pairs), 0.025 * model.n**2 / 2 * (1 + model.censored))
    return (
        1.0,
        model.n,
        pairs,
        pairs * math.log1p(model.n / 5_000),
        pairs * math.sqrt(model.n) * _in_bulk(model),
    )


def _in_bulk(model: BlockModel) -> bool:
    """Roughly, for y = 1: an eigenvalue is seen at λ* + variance/λ*, and the bulk ends at 2√variance.

    `theory.spectrum` knows better, but is too slow to call for every cell of a plan.
    """
    mean = model.alpha * (2 * model.P - 1 if model.censored else model.P)
    variances = ((model.alpha if model.censored else mean) - mean**2) @ model.sizes
    least = np.abs(np.linalg.eigvalsh(mean * np.sqrt(np.outer(model.sizes, model.sizes)))).min()
    if least < 1e-9:  # it has no eigenvector to look for
        return False
    return bool(least**2 < variances.min() or least + variances.min() / least < 1.9 * variances.max() ** 0.5)


def band(model: BlockModel) -> int:
    return bisect(BANDS, model.signal)


def trial_seconds(model: BlockModel, names: Iterable[str]) -> list[float]:
    """For `SAMPLING`, or for each estimator on a graph that is already sampled."""
    sizes, place, rates = terms(model), band(model), _rates()["trial"]
    return [
        SDP_SECONDS * model.n**3
        if name in SDP
        else sum(x * y for x, y in zip(rates.get(name, rates[STAND_IN])[place], sizes, strict=True))
        for name in names
    ]


def cell_seconds(model: BlockModel, name: str) -> float:
    """What is spent once for a cell: on the `PREDICTION`, or on an estimator's constants."""
    return float(_rates()["cell"].get(name, {}).get(kind(model), 0.0))


def kind(model: BlockModel) -> str:
    return model.name if model.k == 2 else "many"


def trial_bytes(model: BlockModel, specs: Iterable[EstimatorSpec]) -> float:
    """An upper estimate of the peak memory of a process that runs trials of this model."""
    solver = 3_000 * model.n**2 if any(spec.name in SDP for spec in specs) else 0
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
    return 2 * JOB_SECONDS + 3e-4 * series + 1e-6 * rows


def expected_trials(model: BlockModel, budget: Budget) -> int:
    """Where the stopping rule is likely to stop: late near the transition, early far from it.

    A rate r needs about 3.84·r(1−r)/h² + 1/h trials for the half-width h, and a rate of 0 or 1 about 2/h.
    """
    if budget.half_width is None:
        return budget.max
    # A broad bump, since each estimator turns at a signal of its own between 0.5 and 2.
    variance = 0.15 * math.exp(-0.5 * (math.log(max(model.signal, 1e-9) / 0.8) / 0.45) ** 2)
    return min(budget.max, round(2 / budget.half_width + 3.84 * variance / budget.half_width**2))


@cache
def _rates() -> Any:
    return json.loads(RATES.read_bytes())
