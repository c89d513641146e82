"""A user's power iteration on `graph.operator`, beside the same on SciPy's matrix; and building graphs."""

import numpy as np
from scipy import sparse
from timing import side_by_side

from planted import CPDS, CSBM, PDS, Graph
from planted.graphs.weighted import sample_gaussian
from planted.seeds import Stream

STEPS = 30


def power_iteration(A, columns):
    x = np.random.default_rng(0).standard_normal((A.shape[0], *columns))
    for _ in range(STEPS):
        x = A @ x
        x /= np.linalg.norm(x)
    return x


def formed(graph):
    present, absent = graph.to_matrices()
    return present if absent is None else present - 0.5 * absent


def power_iterations(largest):
    """SciPy's matrix is already formed in the first ratio, and has to be formed in the second."""
    models = [CPDS(1000, 0.25, 100, p, q) for p, q in ((0.679, 0.4), (0.1, 0.05))]
    models.append(PDS(4000, 0.25, 12, 10))  # just dense enough to be held as bits
    for n in (300, 1000, 10**4, 10**5, 10**6):
        models += [PDS(n, 0.25, 1, 0.3), PDS(n, 0.25, 14.18, 1), CSBM(n, 0.3, 7, 0.9, 0.6, 0.2)][
            : 2 + (n < 10**6)
        ]
    for model in models:
        if model.n <= largest:
            graph = model.sample()[0]
            for columns in [(), (3,), (8,)]:
                yield {"model": model, "columns": max(columns, default=1)} | _compared(graph, columns)


def _compared(graph, columns):
    matrix = formed(graph)
    calls = [
        lambda _: power_iteration(graph.operator(1, -0.5), columns),
        lambda _: power_iteration(matrix, columns),
        lambda _: formed(graph),
    ]
    difference = np.linalg.norm(calls[0](0) - calls[1](0))
    ours, theirs, forming = side_by_side(calls, 0.1)
    return {
        "ours, ms": 1e3 * ours,
        "× SciPy": theirs / ours,
        "with forming": (theirs + forming) / ours,
        "difference": f"{difference:.0e}",
    }


def building(largest):
    rng, n = np.random.default_rng(0), min(largest, 10**6)
    u, v = rng.integers(n, size=(2, 10 * n), dtype=np.int32)
    labels, state = np.zeros(2000, np.int8), Stream(b"").child("").state()
    for name, ours, theirs in [
        (f"{u.size:,} edges, or CSR", lambda _: Graph.from_pairs(n, u, v), lambda _: _symmetric(n, u, v)),
        (
            "Gaussian weights at n=2,000, or NumPy's half",
            lambda _: sample_gaussian(state, labels, np.zeros((1, 1))),
            lambda _: rng.standard_normal(1000 * 1999, np.float32),
        ),
    ]:
        Graph.from_pairs(1000, [0], [1]), sample_gaussian(state, labels[:2], np.zeros((1, 1)))
        first, second = side_by_side([ours, theirs])
        yield {"what": name, "ours, ms": 1e3 * first, "× theirs": second / first}


def _symmetric(n, u, v):
    matrix = sparse.csr_array((np.ones(u.size, bool), (u, v)), (n, n))
    return matrix + matrix.T
