"""Each feature's wall time through Snakemake, `planted run` and `planted.run`, on a small and a large study.

    python benchmarks/interfaces.py

Each run is a new process on two cores, with an empty results folder and compiled kernels. The first two draw
their figures and the report. `planted.run` makes only the tables.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import pandas as pd
from timing import table

from planted.places import WORKFLOW

EXAMPLES = WORKFLOW / "examples"
SEARCH = {"find": 0.5, "from": 0.3, "to": 1.6, "within": 0.03}
#: The feature, its small and large n, and its study.
STUDIES = {
    "a search": ((350, 9000), "pds", {"rho": 0.3, "b": [1.5, 6], "signal": SEARCH}, {"trials": 1000}),
    "failures and metrics": (
        (350, 9000),
        "csbm",
        {"rho": 0.45, "p1": 0.85, "p2": 0.7, "q": 0.2, "signal": [0.7, 1]},
        {"estimators": ["tuned-two"], "metrics": ["overlap", "ari"], "trials": {"failures": 30, "max": 400}},
    ),
    "bp and bethe-hessian": (
        (350, 30_000),
        "sbm",
        {"rho": 0.5, "a1": ["7/log(n)", "9/log(n)"], "a2": "a1", "b": "1.5/log(n)"},
        {"estimators": ["bp", "bethe-hessian"], "trials": 30},
    ),
    "submatrix and sdp": (
        (50, 220),
        "submatrix",
        {"rho": 0.3, "signal": [0.7, 1.1]},
        {"estimators": ["spectral-one", "sdp"], "trials": 10},
    ),
    "own model and fit": (
        (150, 1800),
        {"use": f"{EXAMPLES}/corrected.py:sample", "k": 2},
        {"inside": 22, "between": 5, "spread": [0.3, 0.9]},
        {"estimators": ["fit"], "trials": 40},
    ),
}
WAYS = {
    "Snakemake": ["-m", "snakemake", "-s", WORKFLOW / "Snakefile", "-c2", "--config", "studies=study.yaml"],
    "planted run": ["-c", "from planted.cli import main; main()", "run", "study.yaml", "-c2"],
    "planted.run": ["-c", "import planted; planted.run('study.yaml', 'results', jobs=2)"],
}


def rows():
    for feature, (sizes, model, parameters, keys) in STUDIES.items():
        for n in sizes:
            study = {"model": model, "parameters": {"n": n, **parameters}, "estimators": ["spectral-one"]}
            row = {"feature": feature, "n": n}
            for way, words in WAYS.items():
                with tempfile.TemporaryDirectory() as folder:
                    Path(folder, "study.yaml").write_text(json.dumps(study | keys))
                    start = perf_counter()
                    subprocess.run([sys.executable, *words], cwd=folder, check=True, capture_output=True)
                    row[way] = perf_counter() - start
                    trials = pd.read_parquet(Path(folder, "results/study/trials.parquet"))
            yield row | {"estimators' CPU": float(trials.seconds.sum())}


if __name__ == "__main__":
    table("Seconds for a whole study", rows())
