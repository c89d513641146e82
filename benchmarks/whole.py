"""Whole trials through each interface, beside the baselines."""

import json
import math
import tempfile
from pathlib import Path

import numpy as np
import overhead
from baselines import Baseline, Listed, community_sizes
from timing import BUDGET, seconds, warm_seconds

import planted
from planted.metrics.matching import count_errors

IGRAPH_UP_TO = 3 * 10**6  # pairs. Past it a trial with igraph takes minutes
CHECKED_PAIRS = 2 * 10**6  # for each cell, the answers are compared on graphs of this many pairs in all
WORKFLOW_SECONDS = 20


def pairs(model):
    return sum(model.expected_pairs)


def least_trials(model):
    return 2 if model.n >= 10**6 else 4


def simulated(model, estimator):
    """Seconds a trial in one call of `simulate`, with its choice of constants and its table."""
    least = least_trials(model)
    pilot = planted.simulate(model, [estimator], trials=1, seed=1, progress=False)
    if pilot.seconds.sum() < BUDGET:
        pilot = planted.simulate(model, [estimator], trials=least, seed=2, progress=False)
    trials = max(least, round(BUDGET / max(pilot.seconds.mean(), 1e-4)))
    return seconds(lambda _: planted.simulate(model, [estimator], trials=trials, progress=False), 0) / trials


def fastest_scipy(cell):
    """The storage and the size of ARPACK's basis that do best on this cell."""
    model = cell.model
    density = pairs(model) / math.comb(model.n, 2)
    storages = ["coo", "csr"] * (density < 0.3 or model.n <= 1000) + ["dense"] * (density > 0.03)
    variants = [Baseline(model, cell.plan, storage, ncv) for storage in storages for ncv in (None, 10)]
    return min(variants, key=lambda v: seconds(lambda i: v.trial(np.random.default_rng(i)), BUDGET / 4))


def agreement(cell, baseline):
    """On our graphs, how often the baseline and we agree on whether recovery is exact."""
    model, rng, same = cell.model, np.random.default_rng(0), []
    for trial in range(min(40, math.ceil(CHECKED_PAIRS / pairs(model)))):
        graph, truth = model.sample(0, trial)
        ours = planted.recover(graph, model, cell.estimator, trial=trial, **cell.options)
        theirs = 1 - baseline.recover(Listed.of(graph), rng)
        same.append((count_errors(model, ours, truth) == 0) == (count_errors(model, theirs, truth) == 0))
    return sum(same), len(same)


def trials(cells):
    for cell in cells:
        model, rng, scipy = cell.model, np.random.default_rng(0), fastest_scipy(cell)
        ours = simulated(model, {"name": cell.estimator, **cell.options})
        theirs = seconds(lambda _, b=scipy, r=rng: b.trial(r), least=least_trials(model))
        igraph = math.nan
        if pairs(model) <= IGRAPH_UP_TO:
            baseline = Baseline(model, cell.plan, "igraph")
            igraph = seconds(lambda _, b=baseline, r=rng: b.trial(r))
        yield {
            "model": model,
            "estimator": cell.estimator,
            "kind": cell.kind,
            "ours, ms": 1e3 * ours,
            "SciPy, ms": 1e3 * theirs,
            "igraph, ms": 1e3 * igraph,
            "× SciPy": theirs / ours,
            "× igraph": igraph / ours,
            "same outcome": "{} of {}".format(*agreement(cell, scipy)),
        }


def interfaces(cells):
    for cell in cells:
        yield _interfaces(cell)


def _interfaces(cell):
    model, estimator, rng = cell.model, {"name": cell.estimator, **cell.options}, np.random.default_rng(0)
    scipy, ours = fastest_scipy(cell), simulated(model, estimator)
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
    for name, family in families.items():
        for estimator in chosen.get(name, common):
            times = {f"n={n:,}": 1e3 * simulated(family(n), estimator) for n in sizes}
            yield {"model": name, "estimator": estimator, **times}
