"""The cells that the benchmark times: seven fixed ones, and others drawn afresh from a seed."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from planted import CPDS, CSBM, PDS, SBM
from planted.errors import InputError
from planted.models.block import BlockModel
from planted.theory.spectral import plans

SIZES = (300, 1000, 10**4, 10**5, 10**6)
REGIMES = ("above", "on", "bulk")
DENSE_UP_TO = 10**4
MOST_DEGREE = 12  # times log n, in a sparse cell
ESTIMATORS = {
    "pds": ["spectral-one"],
    "cpds": ["spectral-one", "spectral-two"],
    "csbm": ["spectral-one", "spectral-two", "tuned-one", "tuned-two"],
    "sbm": ["spectral-one"],
}


@dataclass
class Cell:
    model: BlockModel
    estimator: str = "spectral-one"
    options: dict = field(default_factory=dict)
    kind: str = "fixed"

    @cached_property
    def plan(self):
        return getattr(plans, self.estimator.replace("-", "_"))(self.model, **self.options)


FIXED = [
    Cell(PDS(1000, 0.25, 14.18, 1)),
    Cell(PDS(1000, 0.25, 35.7, 10)),
    Cell(PDS(1000, 0.25, 7.12, 30)),
    Cell(PDS(1000, 0.25, 12, 10)),
    Cell(CPDS(1000, 0.25, 100, 0.679, 0.4)),
    Cell(CSBM(5000, 0.3, 7, 0.9, 0.6, 0.2), "spectral-two", {"y1": 0.5, "y2": 2}),
    Cell(PDS(100_000, 0.25, 14.18, 1)),
]
MILLION = Cell(PDS(1_000_000, 0.25, 14.18, 1))


def drawn(seed, sizes=SIZES, few_from=10**6):
    """Each model in each regime, at each n. From `few_from`, where SciPy is slow, each in one regime."""
    for n in sizes:
        rng = np.random.default_rng([seed, n])
        for number, name in enumerate(ESTIMATORS):
            for turn, regime in enumerate(REGIMES, number + seed):
                if n >= few_from and turn % 3:
                    continue
                dense = n <= DENSE_UP_TO and turn % 2 == 0
                kind = f"{'dense' if dense else 'sparse'}, {regime}"
                yield Cell(_draw(rng, name, n, dense, regime), str(rng.choice(ESTIMATORS[name])), kind=kind)


def _draw(rng, name, n, dense, regime):
    """Signal 2 or 1; or signal 1 with the contrast then cut to an eighth, which sinks an eigenvalue."""
    signal = 2 if regime == "above" else 1
    while True:
        family = _family(name, n, round(rng.uniform(0.2, 0.5), 2), *rng.uniform(0.02, 0.98, 3))
        try:
            if dense:
                scale = rng.uniform(0.1, 0.7) * n / math.log(n)
                contrast = brentq(lambda c, f=family, s=scale: f(s, c).signal - signal, 1e-3, 1)
            else:
                scale, contrast = signal / family(1, 1).signal, 1
            model = family(scale, contrast / 8 if regime == "bulk" else contrast)
        except InputError, ValueError:  # a probability above 1, or no such signal
            continue
        if dense or 2 * sum(model.expected_pairs) / n <= MOST_DEGREE * math.log(n):
            return model


def _family(name, n, rho, first, second, between):
    def model(scale, contrast):
        p1, p2, q = (round(between + contrast * (p - between), 4) for p in (first, second, between))
        t, a1, a2, b = (round(scale * p, 3) for p in (1, p1, p2, q))
        kind, *parameters = {
            "pds": (PDS, a1, b),
            "cpds": (CPDS, t, p1, q),
            "csbm": (CSBM, t, p1, p2, q),
            "sbm": (SBM, a1, a2, b),
        }[name]
        return kind(n, rho, *parameters)

    return model
