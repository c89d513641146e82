"""Orienting eigenvectors whose λ* nearly coincide, as in a symmetric model of three or more communities.

Such eigenvectors come out as an arbitrary rotation of their u*, which no pattern of signs undoes.
"""

from collections.abc import Sequence

import numpy as np

from planted.arrays import Array, Floats
from planted.kernels.labels import clustering
from planted.metrics.matching import namings
from planted.seeds import Stream
from planted.theory.spectral.constants import Encoding
from planted.theory.spectral.spectrum import GROUP


def groups(eigenvalues: Floats) -> list[Array]:
    """Split decreasing λ* into runs of close ones."""
    larger = np.maximum(abs(eigenvalues[:-1]), abs(eigenvalues[1:]))
    return np.split(np.arange(eigenvalues.size), np.flatnonzero(-np.diff(eigenvalues) > GROUP * larger) + 1)


class Alignment:
    """Rotates each group of observed eigenvectors onto its u* (orthogonal Procrustes)."""

    def __init__(self, encodings: Sequence[Encoding]) -> None:
        self.k = encodings[0].eigenvectors.shape[1]
        self._groups, start = [], 0
        for encoding in encodings:
            for group in groups(encoding.eigenvalues):
                ideal = encoding.eigenvectors[group][:, namings(self.k)].transpose(1, 2, 0)
                self._groups.append((start + group, ideal, encoding.coefficients[group]))
            start += encoding.eigenvalues.size

    def coefficients(self, vectors: Array, stream: Stream) -> Floats:
        """Of shape (namings, vectors, scores): one set for each naming of provisional clusters."""
        sums, blocks = clustering.cluster_sums(vectors, self.k, stream.state()), []
        for rows, ideal, coefficients in self._groups:
            left, _, right = np.linalg.svd(sums[rows] @ ideal)
            blocks.append(left @ right @ coefficients)
        return np.concatenate(blocks, axis=1)
