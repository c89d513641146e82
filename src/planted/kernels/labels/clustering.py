"""k-means, for provisional labels. SciPy's takes many times as long as the eigenvectors that it is given."""

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.kernels.compiler import kernel, vector_kernel
from planted.kernels.random import load, next_uniform, save

RESTARTS = 5  # now and then, a start puts two centres in one community
ITERATIONS = 10


@kernel
def cluster_sums(vectors: Array, k: int, state: Array) -> Floats:
    """sums[m, c]: the sum of vectors[m] over cluster c, for the best clustering of the vertices found."""
    n = vectors.shape[1]
    labels, nearest, work = np.empty(n, np.int8), np.empty(n, np.float32), np.empty(n, np.float32)
    best, least, held = np.zeros((len(vectors), k)), np.inf, load(state)
    for _ in range(RESTARTS):
        nearest[:], spread = 4 * len(vectors), 4.0 * len(vectors) * n  # no distance is greater
        for c in range(k):  # k-means++: each centre is a vertex, drawn in proportion to its squared distance
            uniform, held = next_uniform(held)
            v, left = 0, uniform * spread - nearest[0]
            while left > 0 and v < n - 1:
                v += 1
                left -= nearest[v]
            spread = _claim(vectors, vectors[:, v].copy(), c, labels, nearest, work)
        sums, sizes = _totals(vectors, labels, k)
        for _ in range(ITERATIONS):
            nearest[:], before = np.inf, spread
            for c in range(k):
                spread = _claim(
                    vectors, (sums[:, c] / max(sizes[c], 1)).astype(np.float32), c, labels, nearest, work
                )
            sums, sizes = _totals(vectors, labels, k)
            if spread > 0.999 * before:
                break
        if spread < least:
            best, least = sums, spread
    save(held, state)
    return best


@vector_kernel
def _claim(vectors: Array, centre: Array, c: int, labels: Labels, nearest: Array, distances: Array) -> float:
    """Give cluster c the vertices that are nearest to its centre so far. Returns the sum of squares."""
    distances[:] = 0
    for m in range(len(vectors)):
        vector, middle = vectors[m], centre[m]
        for v in range(vector.size):
            distances[v] += (vector[v] - middle) * (vector[v] - middle)
    spread = 0.0
    for v in range(labels.size):
        labels[v] = c if distances[v] < nearest[v] else labels[v]
        nearest[v] = min(nearest[v], distances[v])
        spread += nearest[v]
    return spread


@vector_kernel
def _totals(vectors: Array, labels: Labels, k: int) -> tuple[Floats, Array]:
    sums, sizes = np.empty((len(vectors), k)), np.zeros(k, np.int64)
    for c in range(k):
        for m in range(len(vectors)):
            vector, total, size = vectors[m], np.float32(0), 0
            for v in range(labels.size):
                total += vector[v] * np.float32(labels[v] == np.int8(c))
                size += labels[v] == np.int8(c)
            sums[m, c], sizes[c] = total, size
    return sums, sizes
