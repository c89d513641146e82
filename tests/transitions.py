"""Models drawn at random from the transitions, and success rates measured on them."""

from contextlib import suppress

import numpy as np

import planted
from planted import CPDS, CSBM, PDS, SBM

KINDS = "pds", "cpds", "csbm", "sbm", "pds edge", "cpds edge", "csbm of three", "sbm of three"


def at_signal(rng, kind, n, signal):
    """Every signal is proportional to one scale. A shape that would need too many pairs is drawn again."""
    while True:
        family = _family(rng, kind, n)
        if (unit := family(1).signal) > signal / 100:
            with suppress(planted.InputError):  # a probability above 1
                return family(round(signal / unit, 4))


def _family(rng, kind, n):
    rho, (x, y, z) = round(rng.uniform(0.15, 0.6), 2), rng.uniform(0.03, 0.97, 3).round(2)
    if kind.endswith("edge"):
        x, y = rng.permutation([x, rng.integers(2) if kind == "cpds edge" else 0])
    upper = np.triu(rng.uniform(0.03, 0.97, (3, 3)).round(2))
    matrix, shares = upper + np.triu(upper, 1).T, ["2/5", "7/20", "1/4"]
    return {
        "pds": lambda scale: PDS(n, rho, scale * x, scale * y),
        "cpds": lambda scale: CPDS(n, rho, scale, x, y),
        "csbm": lambda scale: CSBM(n, rho, scale, x, z, y),
        "sbm": lambda scale: SBM(n, rho, scale * x, scale * z, scale * y),
        "csbm of three": lambda scale: CSBM(n, shares, scale, P=matrix),
        "sbm of three": lambda scale: SBM(n, shares, Q=scale * matrix),
    }[kind.removesuffix(" edge")]


def successes(model, estimators, trials):
    """A row for each trial and a column for each estimator."""
    table = planted.simulate(model, estimators, trials=trials, progress=False)
    return table.pivot(index="trial", columns="estimator", values="outcome").eq("success")
