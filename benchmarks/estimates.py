"""How near `planted check` comes on seven studies unlike the default ones. It takes about a minute.

    python benchmarks/estimates.py [NAME ...]

It fails if a time is out by more than a factor of 3, or if a job took more memory than it would ask for.
"""

import json
import sys
import tempfile
from pathlib import Path

from overhead import last_manifest, run

from planted.scheduling.schedule import make_schedule
from planted.scheduling.settings import machine
from planted.study.reader import read_study


def steps(low: float, high: float, count: int) -> dict[str, float]:
    return {"from": low, "to": high, "steps": count}


ADAPTIVE = {"half_width": 0.08, "max": 160}
THREE = {"rho": {"shares": [0.5, 0.3, 0.2]}, "P": [[0.8, 0.1, 0.2], [0.1, 0.7, 0.3], [0.2, 0.3, 0.9]]}
STUDIES = {
    "diagram": (
        "pds",
        {"n": 700, "rho": 0.3, "a": steps(1, 33, 9), "b": steps(1, 33, 9)},
        ["spectral-one", "mle"],
        ADAPTIVE,
    ),
    "small": (
        "sbm",
        {"n": 60, "rho": 0.45, "a1": 11, "a2": 9, "b": steps(0.5, 8, 8)},
        ["spectral-one", "genie"],
        4000,
    ),
    "dense": (
        "cpds",
        {"n": 2500, "rho": 0.2, "t": 250, "p": steps(0.4, 0.8, 5), "q": 0.3},
        ["spectral-two", "mle"],
        60,
    ),
    "censored": (
        "csbm",
        {"n": 6000, "rho": 0.35, "p1": 0.85, "p2": 0.3, "q": 0.45, "signal": steps(0.6, 2, 5)},
        ["tuned-one", "tuned-two", "degree"],
        ADAPTIVE,
    ),
    "three": ("csbm", {"n": 2200, **THREE, "signal": steps(0.5, 2, 4)}, ["spectral-two", "polished"], 100),
    "large": ("pds", {"n": 300_000, "rho": 0.2, "b": 3, "signal": [0.8, 1.1]}, ["spectral-one", "mle"], 2),
    "million": ("pds", {"n": 1_000_000, "rho": 0.25, "b": 1, "signal": 1}, ["spectral-one"], 2),
}


def main() -> None:
    lines, passed = [], True
    for name in sys.argv[1:] or STUDIES:
        with tempfile.TemporaryDirectory() as folder:
            path, results = Path(folder, f"{name}.yaml"), Path(folder, "results")
            keys = ("model", "parameters", "estimators", "trials")
            path.write_text(json.dumps(dict(zip(keys, STUDIES[name], strict=True))))
            found = make_schedule([read_study(path)], results, machine(1, cluster=False))
            usage = run([path], results, 1)
            spent = last_manifest(results).usage()
        cpu, trials = usage.cpu - spent["compiling"], sum(job.seconds for job in found.trial_jobs.values())
        ratios = found.seconds / cpu, trials / (spent["trials"] + spent["constants"])
        asked = max(job.memory for job in found.manifest.jobs.values())
        passed &= all(1 / 3 <= ratio <= 3 for ratio in ratios) and usage.memory <= asked
        lines.append(
            f"{name:10} {cpu:7.1f} {ratios[0]:9.2f} {ratios[1]:12.2f} "
            f"{found.needs[0].expected / spent['rows']:11.2f} {usage.memory / 1e9:9.2f} {asked / 1e9:9.2f}"
        )
    print("\n                   estimated / measured                 memory in GB")
    print("study        CPU-s  whole run  trials alone  trial count  measured    asked", *lines, sep="\n")
    sys.exit(not passed)


if __name__ == "__main__":
    main()
