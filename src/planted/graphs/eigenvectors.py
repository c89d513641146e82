"""The eigenvectors that a plan asks of a graph, found once for all the estimators of a trial."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from planted.arrays import Array
from planted.errors import NotConverged
from planted.graphs import long_runs
from planted.graphs.graph import Graph
from planted.graphs.weighted import WeightedGraph
from planted.kernels.spectra import lanczos

TOLERANCE = 1e-3  # on the residual, relative to the eigenvalue
ANGLE = 0.2  # on the residual, relative to the gap, which closes as n grows at the edge of the bulk
MAX_ITERATIONS = 300  # enough for an eigenvalue at the edge of the bulk, at any n
FEW_VECTORS = 8  # more need restarts, and a search for repeated eigenvalues


class Request(NamedTuple):
    """The `top` highest and `bottom` lowest eigenvectors of the matrix with these weights on its pairs."""

    present: float
    absent: float
    top: int
    bottom: int
    max_iterations: int = MAX_ITERATIONS


def eigenvectors(graph: Graph, requests: Sequence[Request]) -> Array:
    """Unit float32 rows, by request and then by decreasing eigenvalue. Two requests share each product."""
    solved: dict[Request, Array | None] = {}

    def solve(request: Request) -> Array | None:
        if len(requests) == 1:
            return _solve(graph, (request,))[0]
        if not solved:
            missing = tuple(other for other in requests if not graph.holds(other))
            solved.update(zip(missing, _solve(graph, missing), strict=True))
        return solved[request]

    found = []
    for request in requests:
        vectors = graph.shared(request, partial(solve, request))
        if vectors is None:
            raise NotConverged(f"Lanczos did not converge in {request.max_iterations} iterations")
        found.append(vectors)
    return found[0] if len(found) == 1 else np.concatenate(found)


def _solve(graph: Graph, requests: tuple[Request, ...], careful: bool = False) -> list[Array | None]:
    weights, wanted, many = _as_arrays(requests)
    if many or isinstance(graph, WeightedGraph):
        if len(requests) > 1:  # each alone, so that its bits do not depend on its company
            return [_solve(graph, (request,))[0] for request in requests]
        return [_solve_any(graph, requests[0])]
    steps, tolerances = min(requests[0].max_iterations, graph.n), (TOLERANCE, ANGLE)
    rows, pause = (steps + 1, steps) if careful else long_runs.plan(graph, steps)
    basis = np.empty((len(requests), rows, graph.n), np.float32)  # rows take up memory as they are reached
    run = lanczos.lanczos(*graph.arrays, weights, wanted, tolerances, basis, steps, pause, careful)
    if pause < steps:
        long_runs.resume(graph, weights, wanted, tolerances, basis, range(pause, steps), run)
    vectors, taken = run[:2]
    del basis
    return [
        vectors[m, : r.top + r.bottom] if taken[m] >= 0 else None if careful else _solve(graph, (r,), True)[0]
        for m, r in enumerate(requests)
    ]


def _solve_any(graph: Graph, request: Request) -> Array | None:
    """The residual is relative to the largest eigenvalue here, so the tolerance is tighter."""
    present, absent, top, bottom, steps = request
    try:
        _, vectors = graph.operator(present, absent).eigenpairs(
            top, bottom, tolerance=TOLERANCE / 10, max_products=steps * (top + bottom)
        )
    except NotConverged:
        return None
    return np.ascontiguousarray(vectors.T, np.float32)


@lru_cache(maxsize=256)
def _as_arrays(requests: tuple[Request, ...]) -> tuple[Array, Array, bool]:
    """The weights, the numbers of vectors, and whether those are too many for the compiled loop."""
    wanted = np.array([r[2:4] for r in requests], np.int64)
    return (
        np.array([r[:2] for r in requests], np.float64),
        wanted,
        bool(wanted.sum(axis=1).max() > FEW_VECTORS),
    )
