"""How many of the MLE's verdicts stay undecided, along cuts through the transition.

python benchmarks/tightness.py [--trials 100] [--jobs 2]
"""

import argparse
from fractions import Fraction
from functools import partial

from timing import table

import planted

SIGNALS = list(map(Fraction, ["0.5", "0.6", "0.7", "0.8", "1", "1.25", "1.5", "1.75"]))
PLANTED = {"n": 1000, "rho": 0.25}
CUTS = {
    "pds, b=2": partial(planted.PDS, **PLANTED, b=2),
    "pds, b=10": partial(planted.PDS, **PLANTED, b=10),
    "pds, b=30, a<b": partial(planted.PDS, **PLANTED, b=30, side="below"),
    **{f"cpds, q={q}": partial(planted.CPDS, **PLANTED, t=100, q=q, side="above") for q in (0.05, 0.4)},
    **{
        f"csbm {rho, p1, p2, q}": partial(planted.CSBM, n=2000, rho=rho, p1=p1, p2=p2, q=q)
        for rho, p1, p2, q in (
            (0.5, 0.9, 0.1, 0.5),
            (0.3, 0.9, 0.6, 0.2),
            (0.5, 0.9, 0.5, 0.1),
            (0.5, 0.9, 0.8, 0.5),
        )
    },
    # In these the planted set hides in the bulk of the spectrum.
    "pds, a=0": partial(planted.PDS, **PLANTED, a=0, side="above"),
    "pds, ρ=1/10, b=40, a<b": partial(planted.PDS, n=1000, rho=0.1, b=40, side="below"),
    "cpds, ρ=1/10, t=50, q=0.2": partial(planted.CPDS, n=1000, rho=0.1, t=50, q=0.2, side="above"),
}


def rows(trials, jobs):
    for name, model in CUTS.items():
        tables = [
            planted.simulate(model(signal=s), "mle", trials, jobs=jobs, progress=False) for s in SIGNALS
        ]
        shares = (f"{100 * each.outcome.eq('undecided').mean():.3g}" for each in tables)
        yield {
            "cut": name,
            **dict(zip(map(str, map(float, SIGNALS)), shares, strict=True)),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    table(
        "Undecided trials, %, by signal",
        rows(**vars(parser.parse_args())),
    )
