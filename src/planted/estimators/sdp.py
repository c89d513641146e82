"""The semidefinite relaxation of the MLE for a planted set, solved by SCS through CVXPY.

Hajek, Wu and Xu, "Achieving exact cluster recovery threshold via semidefinite programming": maximise
±⟨A, Z⟩ over Z ⪰ 0, Z ≥ 0, Z_ii ≤ 1, tr Z = K and 1ᵀZ1 = K². The sign is that of p − q,
and A is spectral-one's matrix.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from planted.arrays import Floats, Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.estimators.likelihood import classify
from planted.graphs.graph import Graph
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.seeds import Stream
from planted.theory.spectral import plans

TOLERANCE = 1e-6  # the solver's, on its residuals and its duality gap
RESOLUTION = 1e-3  # entries of Z closer than this are equal
MAX_ITERATIONS = 20_000
MAX_N = 500


class SDP(Estimator):
    """The K largest diagonal entries of the solution, with ties broken at random."""

    name, cost = "sdp", Cost()

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require_parameters(model)
        cls.require(model.planted, "pds and cpds", model)
        if model.n > MAX_N:
            raise InputError(
                f"{cls.name} solves for an n×n matrix, so its limit is n={MAX_N}, not {model.n:,}"
            )

    @classmethod
    def seconds(cls, model: Model) -> float:
        return 1e-6 * model.n**3

    @classmethod
    def memory(cls, model: Model) -> float:
        return 3_000 * model.n**2

    def __init__(self, model: BlockModel) -> None:
        self.model, self.solution = model, _solver(model)

    def estimate(self, graph: Graph, stream: Stream) -> Labels | None:
        return _rounded(self.model, self.solution(graph), stream)


class ExactSDP(SDP):
    """The set whose indicator ξ has Z = ξξᵀ. Any other solution is a failure without a labelling."""

    name, gives_labels = "sdp-exact", False

    def estimate(self, graph: Graph, stream: Stream) -> Labels | None:
        Z = self.solution(graph)
        labels = _rounded(self.model, Z, stream)
        return labels if np.abs(Z - np.outer(labels == 0, labels == 0)).max() < RESOLUTION else None


def _rounded(model: BlockModel, Z: Floats, stream: Stream) -> Labels:
    return classify(model, np.outer(np.rint(Z.diagonal() / RESOLUTION), [1, 0]), stream)


def _solver(model: BlockModel) -> Callable[[Graph], Floats]:
    """Z as a function of the graph: one solve serves both estimators of a trial."""
    encodings, sign = plans.spectral_one(model).encodings, np.sign(model.P[0, 0] - model.P[0, 1])

    def solution(graph: Graph) -> Floats:
        everyone, A = np.arange(graph.n), np.zeros((graph.n, graph.n))
        for encoding in encodings:  # none where there is no signal
            A += encoding.present * graph.present.among(everyone)
            if graph.absent is not None:
                A += encoding.absent * graph.absent.among(everyone)
        Z = graph.shared(("sdp", model), lambda: _solve(sign * A, model.K))
        if Z is None:
            raise NotConverged(f"SCS did not solve the relaxation in {MAX_ITERATIONS} iterations")
        return Z

    return solution


def _solve(A: Floats, K: int) -> Floats | None:
    import cvxpy as cp

    Z = cp.Variable(A.shape, PSD=True)
    constraints = [cp.upper_tri(Z) >= 0, cp.diag(Z) <= 1, cp.trace(Z) == K, cp.sum(Z) / K == K]
    problem = cp.Problem(cp.Maximize(cp.sum(cp.multiply(A / (np.abs(A).max() or 1), Z))), constraints)
    # The status says the same as the warning or the error.
    with warnings.catch_warnings(action="ignore", category=UserWarning), suppress(cp.SolverError):
        problem.solve(cp.SCS, eps=TOLERANCE, max_iters=MAX_ITERATIONS)
    return np.asarray(Z.value) if problem.status == cp.OPTIMAL else None
