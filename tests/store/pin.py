"""Replay a pinned set of trials, and rewrite src/planted/store/behaviours.json.

A behaviour whose sources have changed keeps its name only if every outcome and error count is as it was.
Outcomes can differ between processors, so on a new one run `make behaviours` once with --all before you edit.
"""

import argparse
import json
from collections import defaultdict
from hashlib import sha256

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import planted
from planted import CPDS, CSBM, PDS, SBM, Submatrix
from planted.digests import digest
from planted.estimators.catalogue import ESTIMATORS
from planted.metrics.catalogue import METRICS
from planted.store.fingerprint import BEHAVIOURS, METRIC, OWN, sources, text_digest
from planted.study.reader import read_study

THIRDS = ["1/3"] * 3
OPTIONS = {
    "spectral-one": [{"y": 0.5}, {"max_iterations": 6}],
    "spectral-two": [{"y1": 0.5, "y2": 2}],
    "tuned-two": [{"y1": 0.5}],
    "spectral-reduced": [{"alpha": 0.95}],
}
#: These take longer: the largest n for each, and what the trials are divided by.
SLOW = {
    "sdp": (100, 10),
    "sdp-exact": (100, 10),
    "fit": (1000, 25),
    "bp": (4000, 10),
    "bethe-hessian": (4000, 10),
}


def blocks(rng, n, k):
    truth = rng.integers(k, size=n)
    upper = np.triu(rng.random((n, n)) < np.where(truth[:, None] == truth, 0.25, 0.08), 1)
    return upper | upper.T, truth


def walk(graph, model, rng):
    """What a user's function does: it takes the matrices and the operator, and draws from every generator."""
    start = rng.normal(size=graph.n) + np.random.normal(size=graph.n)  # noqa: NPY002
    score = graph.operator() @ (graph.to_matrices()[0] @ (start - start.mean()))
    return (score > np.median(score)).astype(int)


def cells():
    """Each with its trials: transitions, weak and strong signals, edges, sparse, dense and large."""
    for signal in (0.3, 0.65, 1.5):
        yield from ((PDS(n, 0.4, b=2, signal=signal), 100) for n in (100, 1000))
        yield CPDS(1000, 0.25, 100, q=0.4, signal=signal, side="above"), 100
        yield CPDS(100, 0.4, p=0.9, q=0.1, signal=signal), 100
        yield CSBM(1000, 0.5, p1=0.9, p2=0.1, q=0.5, signal=1.4 * signal), 100
        yield CSBM(600, THIRDS, P=0.15 + 0.7 * np.eye(3), signal=signal), 40
        yield SBM(500, 0.5, b=2, signal=signal), 100
        yield CPDS(100, 0.4, t_present=5 * signal, t_absent=2, p=0.9, q=0.1), 50
        yield from ((Submatrix(n, 0.25, signal=signal), 30) for n in (80, 400))
    yield from ((PDS(1000, 0.25, a, b), 50) for a, b in ((0, 4), (3.5, 0), (9, 30), (5, 5), (0, 12)))
    yield from (
        (CPDS(700, 0.25, 100, p, q), 30) for p, q in ((0, 0.1), (0.03, 0), (1, 0.9), (0.97, 1), (0.4, 0.65))
    )
    yield from ((CSBM(2000, 0.3, t, 0.9, 0.6, 0.2), 50) for t in (6, 200))
    yield CSBM(600, [0.4, 0.35, 0.25], P=[[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]], signal=1), 40
    yield CSBM(600, 0.5, t_present=12, t_absent=5, p1=0.9, p2=0.6, q=0.2), 50
    yield from ((SBM(600, 0.3, a1, a2, b), 50) for a1, a2, b in ((14, 9, 2), (1, 2, 9)))
    yield SBM(600, THIRDS, Q=1 + 6 * np.eye(3)), 40
    yield SBM(1000, ["1/8"] * 8, Q=1 + 15 * np.eye(8)), 10
    yield PDS(20_000, 0.25, b=2, signal=0.75), 6
    yield PDS(100_000, 0.25, 3.7, 0), 2
    yield CPDS(20_000, 0.25, p=0.8, q=0.3, signal=0.8), 6
    yield CSBM(20_000, 0.5, p1=0.9, p2=0.1, q=0.5, signal=1.1), 6
    yield SBM(20_000, 0.5, b=2, signal=0.9), 6


def cases():
    """By subject, the model or study, the estimator and the trials of each pinned run."""
    found = defaultdict(list)
    own = {"model": {"use": blocks, "k": 3}, "parameters": {"n": 150, "k": 3}}
    for model, trials in [
        *cells(),
        (read_study(own | {"estimators": {"use": walk}, "trials": 1}).models[0], 40),
    ]:
        name = model.name if model.name.isidentifier() else OWN
        found[f"{name} {OWN}"].append((model, {"use": walk}, max(trials // 10, 1), []))
        for estimator, method in ESTIMATORS.items():
            largest, divisor = SLOW.get(estimator, (model.n, 1))
            variants = OPTIONS.get(estimator, []) if model.n <= 2000 else []
            for options in [{}, *variants] if model.n <= largest else ():
                try:
                    method.check(model, **options)
                except planted.InputError:
                    continue
                found[f"{name} {estimator}"].append(
                    (model, {"name": estimator, **options}, max(trials // divisor, 1), [])
                )
        for metric in METRICS if model.n <= 600 else ():
            found[f"{METRIC} {metric}"].append((model, {"use": walk}, 3, [metric]))
    return found


def replay(runs):
    """A hash of every outcome, error count and metric; and how many trials that was."""
    table = pd.concat(
        planted.simulate(model, estimator, trials, seed=2024, progress=False, metrics=metrics)
        for model, estimator, trials, metrics in runs
    )
    measured = table[["outcome", "errors", *(name for name in METRICS if name in table)]].round(9)
    return sha256(measured.to_csv(index=False).encode()).hexdigest()[:20], len(table)


def main(everything, rename, decides, jobs):
    table, runs = json.loads(BEHAVIOURS.read_bytes()), cases()
    code = {subject: sources(*subject.split()) for subject in runs}
    edited = {subject for subject in runs if code[subject].items() - table["sources"].items()}
    due = sorted(
        subject for subject in runs if everything or subject in edited or subject not in table["behaviours"]
    )
    replayed = dict(zip(due, Parallel(jobs)(delayed(replay)(runs[subject]) for subject in due), strict=True))
    for subject, (outcomes, trials) in replayed.items():
        old = table["behaviours"].get(subject, {})
        name = old.get("name")
        if (
            not old
            or {subject, subject.split()[1]} & {*rename, *decides}
            or (subject in edited and outcomes != old["outcomes"])
        ):
            name = digest([subject, code[subject]])
            print(f"{subject}: {'renamed' if old else 'new'}")
            if old and subject in decides:
                table["decides more than"][name] = [
                    old["name"],
                    *table["decides more than"].pop(old["name"], []),
                ]
        table["behaviours"][subject] = {"name": name, "outcomes": outcomes, "trials": trials}
    table["behaviours"] = {subject: table["behaviours"][subject] for subject in runs}
    table["sources"] = {module: found for each in code.values() for module, found in each.items()}
    BEHAVIOURS.write_text(json.dumps(table | {"text": text_digest()}, indent=1, sort_keys=True) + "\n")
    print(f"Replayed {sum(trials for _, trials in replayed.values()):,} trials of {len(due)} behaviours.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--all", dest="everything", action="store_true", help="replay even what has not been edited"
    )
    parser.add_argument(
        "--rename", nargs="+", default=[], help="an estimator whose numbers are meant to change"
    )
    parser.add_argument(
        "--decides", nargs="+", default=[], help="such as 'pds mle': rename it, but keep its decided trials"
    )
    parser.add_argument("--jobs", type=int, default=-1)
    main(**vars(parser.parse_args()))
