"""`planted.fit` against graph-tool, scikit-learn and igraph's Leiden, and against our own models' truth.

    python benchmarks/fit.py speed  [--graph-tool PYTHON]   seconds with k given
    python benchmarks/fit.py errors [--graph-tool PYTHON]   errors on graphs that no block model made
    python benchmarks/fit.py models                         the 50% signal, calibration, and the choice of k
    python benchmarks/fit.py large FOLDER                   writes ten million edges there, and fits the file

PYTHON is an interpreter that has graph-tool, which conda-forge offers. Times are of the processor.
"""

import argparse
import json
import resource
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import planted
from planted.trials.crossing import crossing

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from untidy_graphs import KINDS, misplaced, symmetric

GRAPH_TOOL = """
import json, sys, time
import graph_tool.all as gt
gt.openmp_set_num_threads(1)
gt.seed_rng(1)
for line in sys.stdin:
    n, k, edges = json.loads(line)
    graph = gt.Graph(n, directed=False)
    graph.add_edge_list(edges)
    start = time.process_time()
    state = gt.minimize_blockmodel_dl(graph, multilevel_mcmc_args={"B_min": k, "B_max": k})
    print(json.dumps([state.get_blocks().a.tolist(), time.process_time() - start]))
"""


def graph_tool(python, cases):
    """Labels and seconds for each (graph, k): one run of the degree-corrected model, on the present pairs."""
    lines = "".join(json.dumps([graph.n, int(k), graph.present.ends().tolist()]) + "\n" for graph, k in cases)
    output = subprocess.run([python, "-I", "-c", GRAPH_TOOL], input=lines, text=True, stdout=-1, check=True)
    return [json.loads(line) for line in output.stdout.splitlines()]


def scikit_learn(graph, k):
    from sklearn.cluster import SpectralClustering

    with warnings.catch_warnings(action="ignore"):  # that the graph is not connected
        return SpectralClustering(k, affinity="precomputed", random_state=0).fit_predict(graph.counts()[0])


def timed(function, *arguments, **options):
    """The result, and the least time of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        result = function(*arguments, **options)
        times.append(time.process_time() - start)
    return result, min(times)


def speed(options):
    import igraph

    for n, k in [(2000, 2), (2000, 5), (10**4, 2), (10**4, 5), (10**4, 20), (10**5, 2), (10**5, 5)]:
        graph, truth = symmetric(n, k, signal=1).sample(seed=0)
        found, seconds = timed(planted.fit, graph, k, quiet=True)
        theirs = igraph.Graph(n, graph.present.ends())
        clusters, leiden = timed(theirs.community_leiden, "modularity")
        peers = {"fit": (found.labels, seconds), "Leiden": (clusters.membership, leiden)}
        if options.graph_tool and n == 2000:
            peers["graph-tool"] = graph_tool(options.graph_tool, [(graph, k)])[0]
        said = (f"{name} {t:.3f} s, {misplaced(labels, truth)} errors" for name, (labels, t) in peers.items())
        print(f"n={n} k={k} edges={graph.present.count}:", "; ".join(said), flush=True)


def errors(options):
    cases = [(name, *make(seed)) for name, make in KINDS.items() for seed in options.seeds]
    given = [(graph, int(truth.max()) + 1) for _, graph, truth in cases]
    labels = {
        "fit": [planted.fit(*case, quiet=True).labels for case in given],
        "scikit-learn": [scikit_learn(*case) for case in given],
    }
    if options.graph_tool:
        labels["graph-tool"] = [found for found, _ in graph_tool(options.graph_tool, given)]
    counts = {
        name: [misplaced(x, case[2]) for x, case in zip(each, cases, strict=True)]
        for name, each in labels.items()
    }
    print(pd.DataFrame(counts, [case[0] for case in cases]).groupby(level=0, sort=False).mean().round(1))


def models(options):
    rates = [[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]]
    families = {
        "sbm, k=2": lambda s: planted.SBM(n=1000, rho=0.5, b=2, signal=s),
        "sbm, unequal": lambda s: planted.SBM(n=1000, rho=0.25, b=1, signal=s),
        "sbm, disassortative": lambda s: planted.SBM(n=1000, rho=0.5, a1=1, a2=1, signal=s, side="above"),
        "sbm, k=6": lambda s: symmetric(1200, 6, s),
        "sbm, k=4, disassortative": lambda s: symmetric(1000, 4, s, assortative=False),
        "csbm, k=2": lambda s: planted.CSBM(n=1000, rho=0.5, p1=0.9, p2=0.6, q=0.2, signal=s),
        "csbm, k=3": lambda s: planted.CSBM(n=1000, rho=[0.4, 0.35, 0.25], P=rates, signal=s),
        "pds": lambda s: planted.PDS(n=1000, rho=0.25, b=1, signal=s),
        "cpds": lambda s: planted.CPDS(n=1000, rho=0.25, p=0.8, q=0.2, signal=s),
    }
    signals, trials = np.arange(0.55, 1.06, 0.1).round(2), options.trials
    for name, family in families.items():
        halves = {}
        for estimator in ("fit", "polished", "oracle"):
            wins = [sum(recovers(family(s), estimator, trial) for trial in range(trials)) for s in signals]
            halves[estimator] = crossing(signals, np.array(wins), np.full(signals.size, trials)).value
        made = expected = 0
        for trial in range(10):
            graph, truth = (model := family(0.3)).sample(2, trial)
            found = planted.fit(graph, model.k, quiet=True)
            made, expected = made + misplaced(found.labels, truth), expected + found.expected_errors
        chosen = [planted.fit(family(1).sample(3, trial)[0], quiet=True).k for trial in range(trials // 3)]
        print(
            f"{name}: 50% signal {halves['fit']:.3f}, polished {halves['polished']:.3f}, "
            f"oracle without sizes {halves['oracle']:.3f}; at signal 0.3, {made} errors, "
            f"{expected:.0f} expected; right k in {chosen.count(model.k)} of {len(chosen)}",
            flush=True,
        )
    for model in (
        planted.SBM(n=100, rho=0.5, a1=2, a2=2, b=2),
        planted.SBM(n=1000, rho=0.5, a1=0.5, a2=0.5, b=0.5),
        planted.SBM(n=1000, rho=0.5, a1=3, a2=3, b=3),
        planted.CSBM(n=500, rho=0.5, t=4, p1=0.3, p2=0.3, q=0.3),
    ):
        found = [
            planted.fit(model.sample(4, trial)[0], quiet=True).structured for trial in range(trials // 2)
        ]
        print(f"{model}: no structure in {found.count(False)} of {len(found)}", flush=True)


def recovers(model, estimator, trial):
    graph, truth = model.sample(1, trial)
    if estimator == "oracle":
        return (oracle_without_sizes(graph, model, truth) == truth).all()
    labels = planted.recover(graph, model, estimator, seed=trial)
    return (labels == truth).all() if model.planted else misplaced(labels, truth) == 0


def oracle_without_sizes(graph, model, truth):
    """Each vertex's likeliest community, given the probabilities, the shares and every other true label."""
    present, absent = graph.profiles(truth, model.k)
    others = np.bincount(truth) - np.eye(model.k)[truth] - present - absent
    counts = (present, others) if graph.absent is None else (present, absent, others)
    logs = np.log(model.chances[: len(counts)])
    return (np.log(model.shares) + sum(map(np.matmul, counts, logs, strict=True))).argmax(axis=1)


def large(options):
    file = options.folder / "large.csv"
    graph, truth = symmetric(450_000, 4, signal=1.3).sample(seed=0)
    pd.DataFrame(graph.present.ends()).to_csv(file, header=False, index=False)
    for name, given in {"given": ["--k", "4"], "chosen": []}.items():
        out, before = options.folder / name, resource.getrusage(resource.RUSAGE_CHILDREN)
        command = [sys.executable, "-c", "from planted.cli import main; main()", "fit", file, "--out", out]
        subprocess.run([*command, *given], check=True, capture_output=True)
        used, table = resource.getrusage(resource.RUSAGE_CHILDREN), pd.read_csv(out / "communities.csv")
        seconds, wrong = sum(used[:2]) - sum(before[:2]), misplaced(table.community, truth[table.vertex])
        print(
            f"{graph.present.count} edges, k {name}: {seconds:.0f} s, {used.ru_maxrss / 1e6:.2f} GB, "
            f"{wrong} errors"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, errors, models, large)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", nargs="?", type=Path, default=Path())
    parser.add_argument("--graph-tool", metavar="PYTHON")
    parser.add_argument("--seeds", type=int, nargs="+", default=[100])
    parser.add_argument("--trials", type=int, default=60)
    chosen = parser.parse_args()
    with threadpool_limits(1):
        parts[chosen.part](chosen)
