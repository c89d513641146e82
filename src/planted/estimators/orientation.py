"""Orienting eigenvectors whose λ* nearly coincide, as in a symmetric model of three or more communities.

Such eigenvectors come out as an arbitrary rotation of their u*, which no pattern of signs undoes.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from planted.arrays import Array, Floats
from planted.estimators.scoring import namings
from planted.study.seeds import Stream
from planted.theory.plan import Encoding
from planted.theory.spectrum import GROUP

RESTARTS = 5  # of k-means, which now and then puts two centres in one community


def groups(eigenvalues: Floats) -> list[Array]:
    """Split decreasing λ* into runs of close ones."""
    larger = np.maximum(abs(eigenvalues[:-1]), abs(eigenvalues[1:]))
    return np.split(np.arange(eigenvalues.size), np.flatnonzero(-np.diff(eigenvalues) > GROUP * larger) + 1)


def rotated_coefficients(encodings: Sequence[Encoding], vectors: Array, stream: Stream) -> Floats:
    """Coefficients (namings, vectors, scores): for each naming of provisional clusters, those that result
    from rotating each group of observed eigenvectors onto its u* (orthogonal Procrustes).
    """
    k = encodings[0].eigenvectors.shape[1]
    clusters = _k_means(vectors.T.astype(np.float64), k, stream)
    sums = np.array([np.bincount(clusters, weights=vector, minlength=k) for vector in vectors])
    blocks, start = [], 0
    for encoding in encodings:
        for group in groups(encoding.eigenvalues):
            overlap = np.einsum(
                "ic,jpc->pij", sums[start + group], encoding.eigenvectors[group][:, namings(k)]
            )
            left, _, right = np.linalg.svd(overlap)
            blocks.append(left @ right @ encoding.coefficients[group])
        start += encoding.eigenvalues.size
    return np.concatenate(blocks, axis=1)


def _k_means(points: Floats, k: int, stream: Stream) -> Array:
    from scipy.cluster.vq import kmeans2  # slow to import, and two communities never need it

    rng = stream.generator()
    with warnings.catch_warnings(action="ignore"):  # an empty cluster is a poor candidate, not a fault
        runs = [kmeans2(points, k, iter=10, minit="++", seed=rng) for _ in range(RESTARTS)]
    labels: Array = min(runs, key=lambda run: np.square(points - run[0][run[1]]).sum())[1]
    return labels
