"""The semidefinite relaxation as a researcher would write it, in CVXPY, and how our solver compares."""

from time import process_time

import cvxpy as cp
import numpy as np

from planted.estimators.likelihood import classify
from planted.estimators.sdp import SDP, ExactSDP
from planted.seeds import estimator_stream


def solve(A, K):
    """Z, and the processor time that it took."""
    start = process_time()
    Z = cp.Variable(A.shape, PSD=True)
    constraints = [cp.upper_tri(Z) >= 0, cp.diag(Z) <= 1, cp.trace(Z) == K, cp.sum(Z) / K == K]
    problem = cp.Problem(cp.Maximize(cp.sum(cp.multiply(A / np.abs(A).max(), Z))), constraints)
    problem.solve(cp.SCS, eps=1e-6, max_iters=20_000)
    return Z.value, process_time() - start


def compare(model, trial):
    """Both solvers on one graph, with the same random numbers for ties."""
    graph, truth = model.sample(trial=trial)
    estimator, stream = SDP(model), estimator_stream(model, 0, trial, "sdp")
    start = process_time()
    solution = estimator.solution(graph)
    seconds = process_time() - start
    A = estimator.matrix(graph)
    Z, scs_seconds = solve(A, model.K)
    labels = classify(model, np.outer(np.rint(Z.diagonal() / 1e-3), [1, 0]), stream)
    value = np.vdot(A, Z)
    return {
        "sdp": np.array_equal(estimator.estimate(graph, stream), truth),
        "scs": np.array_equal(labels, truth),
        "sdp-exact": np.array_equal(ExactSDP(model).estimate(graph, stream), truth),
        "scs-exact": np.abs(Z - np.outer(truth == 0, truth == 0)).max() < 1e-3,
        "certified": solution.certified,
        "value": (solution.value - value) / abs(value),
        "bound": (solution.bound - value) / abs(value),
        "seconds": seconds,
        "scs seconds": scs_seconds,
    }
