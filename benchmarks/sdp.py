"""The SDP's solver against SCS through CVXPY, at the transition. Times are processor seconds on one thread.

python benchmarks/sdp.py                                # beside SCS at n=300: two minutes, nearly all SCS's
python benchmarks/sdp.py agreement                      # outcomes and objectives on 300 small graphs
python benchmarks/sdp.py alone --n 1000 --trials 3      # without SCS
"""

import argparse
import math
import sys
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from timing import table

from planted import CPDS, PDS
from planted.estimators.sdp import SDP
from planted.models.submatrix import Submatrix

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from scs_reference import compare

#: Each is near the 50% point of `sdp` or of `sdp-exact`.
SMALL = {
    "sparse": PDS(n=60, rho=0.4, b=1, signal=0.45, side="above"),
    "sparse, stronger": PDS(n=60, rho=0.4, b=1, signal=0.65, side="above"),
    "sparse, K=n/2": PDS(n=80, rho=0.5, b=1, signal=0.5, side="above"),
    "sparse, censored": CPDS(n=60, rho=0.4, t=5, q=0.1, signal=0.5, side="above"),
    "dense": CPDS(n=60, rho=0.4, t=10, q=0.3, signal=0.45, side="above"),
    "dense, stronger": CPDS(n=50, rho=0.4, t=10, q=0.3, signal=0.7, side="above"),
    "dense, a<b": PDS(n=50, rho=0.4, a=1.9, b=8),
    "small set": CPDS(n=60, K=13, alpha=1, p=0.8, q=0.25),
    "clique": CPDS(n=80, K=10, alpha=1, p=1, q=0.5),
    "submatrix": Submatrix(n=50, K=15, signal=0.6),
}


def transitions(n):
    signal, root = 0.13 + 0.077 * math.log(n), math.sqrt(n)
    return {
        "sparse": PDS(n=n, rho=0.25, b=1, signal=signal, side="above"),
        "dense": CPDS(n=n, rho=0.25, alpha=0.7, q=0.3, signal=signal, side="above"),
        "sparse, K=n/2": PDS(n=n, rho=0.5, b=1, signal=signal, side="above"),
        "submatrix, K=2√n": Submatrix(n=n, K=round(2 * root), signal=signal),
        "clique, K=√n": CPDS(n=n, K=round(root), alpha=1, p=1, q=0.5),
        "clique, K=0.7√n": CPDS(n=n, K=round(0.7 * root), alpha=1, p=1, q=0.5),
    }


def beside_scs(models, trials):
    for name, model in models.items():
        both = pd.DataFrame([compare(model, trial) for trial in range(trials)])
        yield {
            "cell": name,
            "n": model.n,
            "graphs": trials,
            "sdp succeeds": int(both["sdp"].sum()),
            "agrees": int((both["sdp"] == both["scs"]).sum()),
            "sdp-exact succeeds": int(both["sdp-exact"].sum()),
            "agrees too": int((both["sdp-exact"] == both["scs-exact"]).sum()),
            "certified": int(both["certified"].sum()),
            "worst objective": float(both["value"].abs().max()),
            "seconds": float(both["seconds"].mean()),
            "SCS": float(both["scs seconds"].mean()),
            "times as fast": float(both["scs seconds"].sum() / both["seconds"].sum()),
        }


def alone(models, trials):
    for name, model in models.items():
        estimator, seconds, iterations = SDP(model), [], []
        for trial in range(trials):
            graph, start = model.sample(trial=trial)[0], process_time()
            iterations.append(estimator.solution(graph).iterations)
            seconds.append(process_time() - start)
        yield {
            "cell": name,
            "n": model.n,
            "median iterations": float(np.median(iterations)),
            "median seconds": float(np.median(seconds)),
            "most seconds": max(seconds),
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", nargs="?", default="speed", choices=["speed", "agreement", "alone"])
    parser.add_argument("--n", type=int, default=300)
    parser.add_argument("--trials", type=int, help="graphs in each cell")
    parser.add_argument("--cells", type=int, help="only so many of the cells")
    given = parser.parse_args()
    cells = SMALL if given.what == "agreement" else transitions(given.n)
    rows, trials = alone if given.what == "alone" else beside_scs, 30 if given.what == "agreement" else 1
    list(alone(transitions(60), 1))  # loads the kernels
    with threadpool_limits(1):
        table(
            f"The SDP: {given.what}", rows(dict(list(cells.items())[: given.cells]), given.trials or trials)
        )
