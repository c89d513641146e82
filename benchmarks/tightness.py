"""How many of the MLE's verdicts stay undecided, along nine cuts through the transition.

python benchmarks/tightness.py [--trials 400] [--jobs 2]
"""

import argparse
from fractions import Fraction

from timing import table

import planted
from planted.study.solving import solver

SIGNALS = [Fraction(tenths, 10) for tenths in range(5, 13)]
PLANTED = {"n": 1000, "rho": 0.25}
CUTS = {
    "pds, b=2": solver("pds", PLANTED | {"b": 2}, ("a",), "above"),
    "pds, b=10": solver("pds", PLANTED | {"b": 10}, ("a",), "above"),
    "pds, b=30, a<b": solver("pds", PLANTED | {"b": 30}, ("a",), "below"),
    **{f"cpds, q={q}": solver("cpds", PLANTED | {"t": 100, "q": q}, ("p",), "above") for q in (0.05, 0.4)},
    **{
        f"csbm {rho, p1, p2, q}": solver(
            "csbm", {"n": 2000, "rho": rho, "p1": p1, "p2": p2, "q": q}, ("t",), "above"
        )
        for rho, p1, p2, q in (
            (0.5, 0.9, 0.1, 0.5),
            (0.3, 0.9, 0.6, 0.2),
            (0.5, 0.9, 0.5, 0.1),
            (0.5, 0.9, 0.8, 0.5),
        )
    },
}


def rows(trials, jobs):
    for name, model in CUTS.items():
        tables = [planted.simulate(model(s), "mle", trials, jobs=jobs, progress=False) for s in SIGNALS]
        shares = (f"{100 * each.outcome.eq('undecided').mean():.1f}" for each in tables)
        milliseconds = 1e3 * max(float(each.seconds.mean()) for each in tables)
        yield {
            "cut": name,
            **dict(zip(map(str, map(float, SIGNALS)), shares, strict=True)),
            "ms": milliseconds,
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--jobs", type=int, default=1)
    table(
        "Undecided trials, %, by signal; and a verdict's time at the dearest",
        rows(**vars(parser.parse_args())),
    )
