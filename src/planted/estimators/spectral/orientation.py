"""Orienting eigenvectors whose λ* nearly coincide, as in a symmetric model of three or more communities.

Such eigenvectors come out as an arbitrary rotation of their u*, which no pattern of signs undoes.
"""

from collections.abc import Sequence
from itertools import permutations

import numpy as np

from planted.arrays import Array, Floats
from planted.estimators.spectral.naming import clusters, indicators, naming
from planted.graphs.graph import Graph
from planted.kernels.labels import clustering
from planted.models.block import BlockModel
from planted.seeds import Stream
from planted.theory.spectral.constants import Encoding
from planted.theory.spectral.spectrum import GROUP

EVERY_NAMING = 6  # communities, of which there are 720


def groups(eigenvalues: Floats) -> list[Array]:
    """Split decreasing λ* into runs of close ones."""
    larger = np.maximum(abs(eigenvalues[:-1]), abs(eigenvalues[1:]))
    return np.split(np.arange(eigenvalues.size), np.flatnonzero(-np.diff(eigenvalues) > GROUP * larger) + 1)


class Alignment:
    """Rotates each group of observed eigenvectors onto its u* (orthogonal Procrustes)."""

    def __init__(self, model: BlockModel, encodings: Sequence[Encoding]) -> None:
        self.model, self._groups, start = model, [], 0
        self._namings = np.array(list(permutations(range(model.k)))) if model.k <= EVERY_NAMING else None
        for encoding in encodings:
            for group in groups(encoding.eigenvalues):
                self._groups.append(
                    (start + group, encoding.eigenvectors[group].T, encoding.coefficients[group])
                )
            start += encoding.eigenvalues.size

    def coefficients(self, graph: Graph, vectors: Array, stream: Stream) -> Floats:
        """Of shape (namings, vectors, scores): one set for each naming of provisional clusters."""
        k, blocks = self.model.k, []
        if self._namings is None:
            labels = clusters(vectors, k, stream)
            sums, namings = vectors @ indicators(labels, k), naming(self.model, graph, labels)[None]
        else:
            sums, namings = clustering.cluster_sums(vectors, k, stream.state()), self._namings
        for rows, ideal, coefficients in self._groups:
            left, _, right = np.linalg.svd(sums[rows] @ ideal[namings])
            blocks.append(left @ right @ coefficients)
        return np.concatenate(blocks, axis=1)
