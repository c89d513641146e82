"""A graph with a real weight on every pair."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NoReturn, Self

import numpy as np
import scipy

from planted.arrays import Array, Floats, Labels
from planted.errors import InputError
from planted.graphs.answers import as_vertices
from planted.graphs.graph import Graph
from planted.kernels.sampling import gaussian
from planted.kernels.spectra import reals

if TYPE_CHECKING:
    from planted.graphs.operators import Operator


class WeightedGraph(Graph):
    """A symmetric matrix with a zero diagonal, held as the float32 triangle below it, in 2n² bytes.

    `operator`, `sums` and `among` multiply the weights by `present`. What needs 0/1 pairs is refused.

    >>> graph = WeightedGraph.from_matrix([[0, 0.5, -1], [0.5, 0, 2], [-1, 2, 0]])
    >>> graph.operator() @ [1, 1, 1]
    array([-0.5,  2.5,  1. ])
    """

    def __init__(self, n: int, triangle: Array, names: Sequence[Any] | None = None) -> None:
        self._begin(n, names)
        self._triangle, self.absent = triangle, None

    @classmethod
    def from_matrix(cls, weights: Any, *, names: Sequence[Any] | None = None) -> WeightedGraph:
        """From a symmetric matrix of finite weights with a zero diagonal, which are rounded to float32."""
        from planted.graphs.matrices import refuse, square_matrix

        matrix, found = square_matrix(weights, "weights")
        matrix = matrix.toarray() if scipy.sparse.issparse(matrix) else matrix
        refuse(abs(matrix) > np.finfo(np.float32).max, "the weight of the pair {} is too large", found)
        refuse(np.diag(matrix.diagonal()), "weights has a loop at {}", found)
        uneven = abs(matrix - matrix.T) > 1e-7 * abs(matrix).max()
        refuse(uneven, "weights is not symmetric at the pair {}", found)
        triangle = matrix[np.tri(len(matrix), k=-1, dtype=bool)].astype(np.float32)
        return cls(len(matrix), triangle, found if names is None else names)

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("present", "arrays"):
            raise InputError("this graph has a real weight on every pair, and no present or absent pairs")
        raise AttributeError(f"a WeightedGraph has no attribute {name!r}")

    def _copy_pairs(self, source: Self) -> None:
        self._triangle, self.absent = source._triangle, None  # never handed out, nor written to

    def to_matrices(self) -> tuple[Any, Any]:
        """The weights as a new dense array, and None, since nothing is censored."""
        matrix = np.zeros((self.n, self.n))
        matrix[np.tri(self.n, k=-1, dtype=bool)] = self._triangle
        return matrix + matrix.T, None

    def operator(self, present: float = 1, absent: float = 0, *, repeats: bool = False) -> Operator:
        from planted.graphs.operators import Operator, numbers

        factor = numbers(present, "present", ())
        return Operator(self.n, lambda x: factor * self._times(x.T).T.reshape(x.shape))

    def among(self, vertices: Array, present: float = 1, absent: float = 0) -> Floats:
        vertices = as_vertices(vertices, self.n).astype(np.int64)
        u, v = np.maximum.outer(vertices, vertices), np.minimum.outer(vertices, vertices)
        weights = self._triangle[np.where(u > v, u * (u - 1) // 2 + v, 0)]
        return np.where(u > v, float(present) * weights.astype(np.float64), 0.0)

    def sums(self, labels: Array, k: int, present: float = 1, absent: float = 0) -> Floats:
        return float(present) * self._times(self._checked(labels, k) == np.arange(k)[:, None]).T

    def log_likelihoods(self, weights: Floats, prior: Floats, candidates: Labels) -> Floats:
        return self._log_likelihoods_by_vertex(weights, prior, candidates)

    def vertex_scores(self, weights: Floats, prior: Floats, labels: Labels) -> Floats:
        """As for any graph, but a pair adds weights[0] times its own weight, and nothing is absent."""
        members = self._checked(labels, prior.size) == np.arange(prior.size)[:, None]
        used, others = weights[0].any(axis=0), members.sum(axis=1)[:, None] - members
        scores: Floats = weights[0][:, used] @ self._times(members[used]) + weights[2] @ others
        return scores.T + prior

    def _times(self, vectors: Array) -> Floats:
        return reals.triangle_product(self._triangle, np.ascontiguousarray(np.atleast_2d(vectors), float))

    def __repr__(self) -> str:
        return f"WeightedGraph(n={self.n})"


def sample_gaussian(state: Array, labels: Labels, means: Floats) -> WeightedGraph:
    """A graph whose pair (u, v) has an independent N(means[labels[u], labels[v]], 1) weight."""
    triangle = np.empty(labels.size * (labels.size - 1) // 2, np.float32)
    gaussian.fill_triangle(state, labels, np.array(means, np.float64, order="C"), triangle)
    return WeightedGraph(labels.size, triangle)
