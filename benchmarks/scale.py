"""A study of 20,000 cells and ten million trials: planning it, summarising it, and topping it up.

    python benchmarks/scale.py

The first 500 trials of each cell are made up, and written to the store as 500 jobs would write them. The
top-up is real. It takes a few minutes.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
from overhead import Usage, last_manifest, run
from pyarrow import parquet

from planted.results.provenance import this_platform
from planted.store.segments import STORE, Key, Stretch, write_segment
from planted.store.versioned import Versioned
from planted.study.reader import read_study
from planted.trials.series import ROW

TRIALS, JOBS = 500, 500
GRID = {
    "n": 300,
    "rho": 0.25,
    "a": {"from": 0, "to": 40, "steps": 200},
    "b": {"from": 0, "to": 40, "steps": 100},
}


def write_study(path: Path, trials: int) -> None:
    path.write_text(
        json.dumps({"model": "pds", "parameters": GRID, "estimators": ["genie"], "trials": trials})
    )


def fill(path: Path, results: Path) -> None:
    study, rng = read_study(path), np.random.default_rng(0)
    (spec,), platform = study.estimators, this_platform()
    fingerprint = Versioned.now(study).estimators[spec.name]
    for job in range(JOBS):
        stretches = []
        for cell in study.cells[job::JOBS]:
            rows = np.empty(TRIALS, ROW)
            rows["errors"] = rng.poisson(300 ** (1 - cell.model.signal) / 2, TRIALS)
            rows["outcome"] = rows["errors"] == 0
            rows["seconds"] = rng.exponential(2e-5, TRIALS)  # lifelike, since stored timings size the jobs
            key = Key(cell.model.key, str(study.seed), spec.key)
            stretches.append(Stretch(key, fingerprint, 0, rows, {}, platform))
        write_segment(results / STORE / f"made-up-{job}", stretches)


def main() -> None:
    steps: dict[str, Usage] = {}
    with tempfile.TemporaryDirectory() as folder:
        path, results = Path(folder, "large.yaml"), Path(folder, "results")
        write_study(path, TRIALS)
        steps["dry run, empty store"] = run([path], results, 1, "--dry-run", "--quiet=all")
        fill(path, results)
        steps["dry run, full store"] = run([path], results, 1, "--dry-run", "--quiet=all")
        steps["tables, figures and report"] = run([path], results, 1)
        write_study(path, TRIALS + 1)
        steps["top-up by 20,000 trials"] = run([path], results, 1)
        print(f"The top-up computed {last_manifest(results).usage()['rows']:,.0f} trials.")
        print(
            f"trials.parquet has {parquet.read_metadata(results / 'large/trials.parquet').num_rows:,} rows."
        )
        size = sum(file.stat().st_size for file in (results / STORE).glob("*/*"))
        print(f"The store takes {size / 1e6:.0f} MB.")
    for step, usage in steps.items():
        print(f"{step:28} {usage.wall:6.1f} s {usage.cpu:6.1f} CPU-s {usage.memory / 1e9:5.2f} GB")


if __name__ == "__main__":
    main()
