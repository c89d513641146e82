"""Whole trials through each interface, beside the baselines."""

import json
import math
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import overhead
from baselines import Baseline, Listed, community_sizes
from releases import Release
from timing import BUDGET, seconds, side_by_side, warm_seconds

import planted
from planted.estimators.spectral.procedure import request_for
from planted.graphs.eigenvectors import eigenvectors
from planted.metrics.matching import count_errors

IGRAPH_UP_TO = 3 * 10**6  # pairs. Past it a trial with igraph takes minutes
CHECKED_PAIRS = 2 * 10**6  # for each cell, the answers are compared on graphs of this many pairs in all
WORKFLOW_SECONDS = 20


def pairs(model):
    return sum(model.expected_pairs)


def least_trials(model):
    return 2 if model.n >= 10**6 else 4


def trials_in(budget, release, model, estimator):
    """How many trials take about that long. The first call loads the kernels."""
    least = least_trials(model) // 2
    if model.n >= 10**6 or release.simulate(model, estimator, 1, 99)["estimator's"] > budget:
        return least
    return max(least, round(budget / max(release.simulate(model, estimator, 4, 98)["estimator's"], 1e-4)))


def simulated(release, model, estimator):
    """Seconds a trial in one call of `simulate`, with its choice of constants and its table."""
    return release.simulate(model, estimator, trials_in(BUDGET, release, model, estimator))["seconds"]


def fastest_scipy(cell, budget=BUDGET):
    """The storage and the size of ARPACK's basis that do best on this cell."""
    model = cell.model
    density = pairs(model) / math.comb(model.n, 2)
    storages = ["coo", "csr"] * (density < 0.3 or model.n <= 1000) + ["dense"] * (density > 0.03)
    variants = [Baseline(model, cell.plan, storage, ncv) for storage in storages for ncv in (None, 10)]
    calls = [trial_of(variant) for variant in variants]
    if model.n < 10**5:  # whichever first needed the memory would look slow
        side_by_side(calls, 0)
    return variants[np.argmin(side_by_side(calls, budget / 4))]


def trial_of(baseline):
    return lambda number: baseline.trial(np.random.default_rng(number))


def our_tolerance(cell):
    """The largest residual, relative to its eigenvalue, that our solver leaves on a graph of this cell."""
    graph, residuals = cell.model.sample()[0], []
    for encoding in filter(lambda each: each.coefficients.any(), cell.plan.encodings):
        vectors = eigenvectors(graph, [request_for(encoding)[0]]).T.astype(float)
        products = graph.operator(encoding.present, encoding.absent) @ vectors
        values = (vectors * products).sum(axis=0)
        residuals.extend(np.linalg.norm(products - vectors * values, axis=0) / abs(values))
    return min(max(residuals), 1e-3)


def agreement(cell, baseline, most):
    """On our graphs, how often the baseline and we agree on whether recovery is exact."""
    model, rng, same = cell.model, np.random.default_rng(0), []
    for trial in range(min(most, math.ceil(CHECKED_PAIRS / pairs(model)))):
        graph, truth = model.sample(0, trial)
        ours = planted.recover(graph, model, cell.estimator, trial=trial, **cell.options)
        theirs = 1 - baseline.recover(Listed.of(graph), rng)
        same.append((count_errors(model, ours, truth) == 0) == (count_errors(model, theirs, truth) == 0))
    return sum(same), len(same)


def trials(cells, old=None, quick=False):
    """`old` is the interpreter of another release. A `quick` run is shorter, and leaves igraph out."""
    with ExitStack() as stack:
        releases = [stack.enter_context(Release(python)) for python in (sys.executable, old) if python]
        for release in releases:  # so that no cell is charged for loading the kernels of large graphs
            release.simulate(planted.PDS(20_000, 0.25, 12, 10), "spectral-one", 1)
        for cell in cells:
            yield _trials(cell, releases, quick)


def _trials(cell, releases, quick):
    """The contestants take turns. SciPy runs at the usual tolerance, and again at the one that we reach."""
    model, estimator = cell.model, {"name": cell.estimator, **cell.options}
    budget, rounds = (BUDGET / 5, 1) if quick else (BUDGET / 2, 2)
    scipy, tolerance = fastest_scipy(cell, budget), our_tolerance(cell)
    bases = [scipy.ncv] + [32] * (not quick)
    baselines = [scipy, *(Baseline(model, cell.plan, scipy.storage, ncv, tolerance) for ncv in bases)]
    count = min(trials_in(BUDGET / 2 if quick else BUDGET, release, model, estimator) for release in releases)
    least, runs, theirs = least_trials(model) // 2, [], []
    for seed in range(rounds):
        runs.append([release.simulate(model, estimator, count, seed) for release in releases])
        calls = [lambda i, b=b, s=seed: trial_of(b)([s, i]) for b in baselines]
        theirs.append(side_by_side(calls, budget, 1 if quick and model.n < 10**5 else least))
    ours, *before = np.mean([[run["seconds"] for run in each] for each in runs], axis=0)
    usual, *accurate = np.mean(theirs, axis=0)
    igraph = math.nan
    if pairs(model) <= IGRAPH_UP_TO and not quick:
        (igraph,) = side_by_side([trial_of(Baseline(model, cell.plan, "igraph"))])
    row = {
        "model": model,
        "estimator": cell.estimator,
        "kind": cell.kind,
        "ours, ms": 1e3 * ours,
        "SciPy, ms": 1e3 * usual,
        "igraph, ms": 1e3 * igraph,
        "× SciPy": usual / ours,
        "× accurate SciPy": min(accurate) / ours,
        "× igraph": igraph / ours,
        "same outcome": "{} of {}".format(*agreement(cell, scipy, 8 if quick else 40)),
    }
    if before:
        same = [a == b for new, old in runs for a, b in zip(new["answers"], old["answers"], strict=True)]
        row |= {"× old": before[0] / ours, "same as old": f"{sum(same)} of {len(same)}"}
    return row


def memory(cell, old):
    """One trial in a new process."""
    for name, python in _interpreters(old):
        with Release(python) as release:
            run = release.simulate(cell.model, cell.estimator, 1)
        yield {
            "release": name,
            "GB": run["bytes"] / 1e9,
            "seconds": run["seconds"],
            "answer": run["answers"][0],
        }


def starter(old):
    for name, python in _interpreters(old):
        (cold, cold_work), (warm, warm_work) = Release(python).starter()
        yield {
            "release": name,
            "new, s": cold,
            "new, CPU-s": cold_work,
            "again, s": warm,
            "again, CPU-s": warm_work,
        }


def _interpreters(old):
    return [("this", sys.executable)] + [("old", old)] * bool(old)


def interfaces(cells):
    with Release() as release:
        for cell in cells:
            yield _interfaces(release, cell)


def _interfaces(release, cell):
    model, estimator, rng = cell.model, {"name": cell.estimator, **cell.options}, np.random.default_rng(0)
    scipy, ours = fastest_scipy(cell), simulated(release, model, estimator)
    graphs = [(model.sample(0, i)[0], scipy.sample(community_sizes(model, rng), rng)) for i in range(8)]
    recover = warm_seconds(
        lambda i: planted.recover(graphs[i % 8][0], model, cell.estimator, **cell.options), least=8
    )
    count = round(WORKFLOW_SECONDS / ours)
    with tempfile.TemporaryDirectory() as folder:
        parameters = {name: str(value) for name, value in model.parameters.items()}
        study = {"model": model.name, "parameters": parameters, "estimators": [estimator], "trials": count}
        (path := Path(folder, "cell.yaml")).write_text(json.dumps(study))
        wall = overhead.run([path], Path(folder, "results"), 1).wall
    return {
        "model": model,
        "SciPy trial, ms": 1e3 * seconds(lambda _: scipy.trial(rng), least=4),
        "simulate": 1e3 * ours,
        "Snakemake": 1e3 * wall / count,
        "SciPy without sampling": 1e3 * seconds(lambda i: scipy.recover(graphs[i % 8][1], rng), least=8),
        "recover": 1e3 * recover,
    }


def estimators(sizes):
    """Every other estimator, and three communities, at signal 1. Nothing in SciPy stands beside these."""
    three = [[0.9, 0.1, 0.3], [0.1, 0.8, 0.2], [0.3, 0.2, 0.9]]
    families = {
        "pds": lambda n: planted.PDS(n, 0.25, 14.18, 1),
        "cpds": lambda n: planted.CPDS(n, 0.25, 10, 0.9, 0.1),
        "csbm": lambda n: planted.CSBM(n, 0.3, 6.683, 0.9, 0.6, 0.2),
        "sbm": lambda n: planted.SBM(n, 0.5, 5.828, 5.828, 1),
        "csbm, k=3": lambda n: planted.CSBM(n, [0.3, 0.3, 0.4], 7, P=three),
    }
    common = ["degree", "genie", "polished", "mle"]
    chosen = {"cpds": ["spectral-reduced", *common], "csbm, k=3": ["spectral-two", "genie", "polished"]}
    with Release() as release:
        for name, family in families.items():
            for estimator in chosen.get(name, common):
                times = {f"n={n:,}": 1e3 * simulated(release, family(n), estimator) for n in sizes}
                yield {"model": name, "estimator": estimator, **times}
