"""`bp` against NumPy, and `bethe-hessian` against SciPy: the same methods on the same graphs.

The baselines are handed their edge lists and matrices ready made, work in float32 where that helps, and stop
by the same rules. Run as `python benchmarks/messages.py [largest n]`.
"""

import math
import sys
import tracemalloc
from fractions import Fraction
from functools import partial
from time import process_time

import numpy as np
from scipy import sparse
from scipy.cluster.vq import kmeans2
from scipy.sparse.linalg import eigsh
from scipy.special import expit
from threadpoolctl import threadpool_limits
from timing import table

import planted
from planted.estimators import bethe_hessian, bp
from planted.metrics.matching import count_errors
from planted.seeds import estimator_stream

F = np.float32


def blocks(n, k, inside, between):
    rates = (between + (inside - between) * np.eye(k)) / math.log(n)
    return planted.SBM(n=n, rho=[Fraction(1, k)] * k, Q=rates.tolist())


def directed(graph):
    """Each edge in both directions, the reverse of entry e being entry e ± m."""
    u, v = sparse.triu(graph.to_matrices()[0]).nonzero()
    return np.r_[u, v].astype(np.intp), np.r_[v, u].astype(np.intp)


def numpy_two(model, edges, rng, tolerance):
    """Two equal communities need one number for each message."""
    (senders, receivers), n, m = edges, model.n, len(edges[0]) // 2
    p, q = model.P[0]
    theta, pull = F((p - q) / (p + q)), (p - q) / 2
    fields, messages = (rng.random(n, F) - rng.random(n, F)) * F(1.5 / n**0.5), np.zeros(2 * m, F)
    spins = np.tanh(fields)
    for _ in range(bp.ITERATIONS):
        cavity = fields.take(senders)
        cavity[:m] -= messages[m:]
        cavity[m:] -= messages[:m]
        np.tanh(cavity, out=cavity)
        cavity *= theta
        np.arctanh(cavity, out=messages)
        fields = (np.bincount(receivers, messages, n) - pull * spins.sum()).astype(F)
        before, spins = spins, np.tanh(fields)
        if ((spins - before) ** 2).sum() / 2 < tolerance:
            break
    return (fields > 0).astype(int)


def numpy_many(model, edges, rng, tolerance):
    (senders, receivers), n, m, k = edges, model.n, len(edges[0]) // 2, model.k
    P = model.P.astype(F)
    fields, messages = rng.random((k, n), F) * F(3 / n**0.5), np.zeros((k, 2 * m), F)
    beliefs = np.zeros_like(fields)
    for _ in range(bp.ITERATIONS):
        fields -= fields.max(axis=0)
        before, beliefs = beliefs, np.exp(fields)
        beliefs /= beliefs.sum(axis=0)
        if ((beliefs - before) ** 2).sum() < tolerance:
            break
        cavity = fields.take(senders, axis=1)
        cavity[:, :m] -= messages[:, m:]
        cavity[:, m:] -= messages[:, :m]
        np.log(P @ np.exp(cavity, out=cavity), out=messages)
        messages -= messages[-1].copy()
        sums = [np.bincount(receivers, row, n) for row in messages[:-1]]
        fields = np.array([*sums, np.zeros(n)], F) - (P @ beliefs.sum(axis=1))[:, None]
    return fields.argmax(axis=0)


def numpy_dense(model, A, rng, tolerance):
    """Damped approximate message passing for a planted set, with every pair revealed."""
    n, K, p, q = model.n, model.K, min(model.P[0, 0], 1 - 1e-6), model.P[0, 1]
    fields, beliefs, heard = np.zeros(n), np.full(n, K / n), np.zeros(n)
    for _ in range(bp.ITERATIONS):
        present, absent = np.log1p(beliefs * (p / q - 1)), np.log1p(beliefs * ((1 - p) / (1 - q) - 1))
        echo = (p - q) ** 2 / (q * (1 - q)) * (beliefs @ (1 - beliefs)) * heard
        fields = (fields + A @ (present - absent).astype(F) - absent - echo) / 2
        heard, before = (heard + beliefs) / 2, beliefs
        for _ in range(100):  # Newton's method, for K members
            beliefs = expit(fields)
            size = beliefs.sum()
            if abs(size - K) < 1e-3:
                break
            fields += np.clip(math.log(K / size) * size / (beliefs @ (1 - beliefs) + 1e-30), -4, 4)
        if 2 * ((beliefs - before) ** 2).sum() < tolerance:
            break
    return (fields < np.partition(fields, n - K)[n - K]).astype(int)


def scipy_hessian(model, A, rng):
    """It is told that the communities attract, which `bethe-hessian` has to find out."""
    degrees = A.sum(axis=1)
    r = math.sqrt(degrees @ degrees / degrees.sum() - 1)
    H = (sparse.diags_array(r * r - 1 + degrees) - r * A).tocsr()
    # ARPACK's tolerance is relative to the eigenvalue, and ours to the norm: the shift equates them.
    H -= (r * r - 1 + degrees.max() + 2 * r * r) * sparse.eye_array(model.n)
    _, vectors = eigsh(H.astype(F), model.k, which="SA", tol=bethe_hessian.TOLERANCE, rng=rng)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
    return kmeans2(vectors, model.k, minit="++", rng=rng)[1]


def compared(name, model, ours, prepare, theirs):
    """Processor time and errors, over the same graphs. Each side first runs once untimed."""
    trials = max(1, min(20, int(1e6 / min(sum(model.expected_pairs) * model.k, 100 * model.n))))
    seconds, errors = np.zeros(2), np.zeros(2)
    for trial in range(-(model.n <= 10**4), trials):
        graph, truth = model.sample(0, max(trial, 0))
        given, stream = prepare(graph), estimator_stream(model, 0, max(trial, 0), ours.name)
        rng = stream.generator()
        for side, (call, *arguments) in enumerate(
            [(ours.estimate, graph, stream), (theirs, model, given, rng)]
        ):
            start = process_time()
            labels = call(*arguments)
            if trial >= 0:
                seconds[side] += (process_time() - start) / trials
                errors[side] += count_errors(model, labels, truth) / trials
    tracemalloc.start()
    ours.estimate(graph, stream)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    pairs = graph.present.count
    return {
        "graph": name,
        "n": model.n,
        "ms": 1e3 * seconds[0],
        "baseline's ms": 1e3 * seconds[1],
        "times faster": seconds[1] / seconds[0],
        "errors": errors[0],
        "baseline's errors": errors[1],
        "ns an edge": 1e9 * seconds[0] / pairs,
        "bytes an edge": peak / pairs,
    }


def partitions(largest):
    for k, inside, between in ((2, 5.5, 0.5), (2, 12, 4), (5, 25, 3)):
        for n in (10**3, 10**4, 10**5, 10**6):
            if n <= (largest if inside == 12 else min(largest, 10**5)):
                yield f"k={k}, c=({inside}, {between})", blocks(n, k, inside, between)
    yield "k=2, signal 1", planted.SBM(n=2000, rho=0.5, b=2, signal=1)


def propagation(largest):
    cliques = [
        (f"clique of {K}", planted.CPDS(n=n, K=K, p=1, q=0.5, alpha=1)) for n, K in ((1000, 32), (4000, 64))
    ]
    for name, model in [*partitions(largest), *cliques]:
        ours = bp.BP(model)
        prepare, baseline = directed, numpy_two if model.k == 2 else numpy_many
        if model.planted:
            prepare, baseline = lambda graph: graph.to_matrices()[0].astype(F).toarray(), numpy_dense
        yield compared(name, model, ours, prepare, partial(baseline, tolerance=ours.tolerance))
        if baseline is numpy_two and model.n <= 10**4:  # like `bp`, the general version assumes no symmetry
            general = partial(numpy_many, tolerance=ours.tolerance)
            yield compared(f"{name}, general NumPy", model, ours, prepare, general)


def hessians(largest):
    for name, model in partitions(largest):
        ours = bethe_hessian.BetheHessian(model)
        yield compared(name, model, ours, lambda graph: graph.to_matrices()[0], scipy_hessian)


if __name__ == "__main__":
    largest = int(float(sys.argv[1])) if sys.argv[1:] else 10**6
    with threadpool_limits(1):
        table("bp against NumPy", propagation(largest))
        table("bethe-hessian against SciPy", hessians(largest))
