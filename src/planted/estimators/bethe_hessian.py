"""Clustering by the Bethe Hessian, which needs no parameter but k.

Saade, Krzakala and Zdeborová, "Spectral clustering of graphs with the Bethe Hessian". For a plain graph it is
H(r) = (r² − 1)·I − r·A + D, where r² is the mean number of further edges at the end of an edge. Communities
show as negative eigenvalues: of H(r) where they attract, and of H(−r) where they repel.
"""

import math
from typing import Any

import numpy as np

from planted.arrays import Floats, Labels
from planted.errors import InputError
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.estimators.likelihood import classify
from planted.fitting.starts import k_means
from planted.graphs.graph import Graph
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream

TOLERANCE = 1e-3
EDGE = 6  # noise puts no eigenvalue of H(r) below −EDGE·r²/n^(2/3)
GLANCE = 12  # products


class BetheHessian(Estimator):
    """k-means on the lowest eigenvectors. For a planted set, the K vertices at one end of one of them."""

    name = "bethe-hessian"
    cost = Cost(trial=1e-3, vertex=2.5e-7, pair=1.5e-8)

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        if isinstance(model, PairwiseModel) and not isinstance(model, BlockModel):
            raise InputError(f"{cls.name} needs present and absent pairs, which {model.name} does not have")
        if model.planted and not hasattr(model, "K"):
            raise InputError(
                f"{cls.name} needs the planted set's size: give {model.name} a parameter K or rho"
            )

    @classmethod
    def seconds(cls, model: Model) -> float:
        return super().seconds(model) * model.k / 2

    @classmethod
    def memory(cls, model: Model) -> float:
        return 200 * model.k * model.n

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        if self.model.planted:
            return self._planted_set(graph, stream)
        return clusters(graph, self.model.k, stream)

    def _planted_set(self, graph: Graph, stream: Stream) -> Labels:
        """Of the sets at the ends of the vectors, that whose inside differs most from the whole graph."""
        weights, vectors = pair_weights(graph), lowest_vectors(graph, 2, stream)
        A, n, K = graph.operator(*weights), graph.n, self.model.K
        usual = (weights @ graph.degrees()).sum() * K * (K - 1) / (n * (n - 1))
        ends = [np.outer(vector, [sign, 0]) for vector in vectors.T for sign in (1, -1)]
        sets = [classify(self.model, scores, stream) for scores in ends]
        return max(sets, key=lambda labels: abs((A @ (labels == 0))[labels == 0].sum() - usual))


def clusters(graph: Graph, k: int, stream: Stream, strict: bool = True) -> Labels:
    """A label for each vertex. Unless `strict`, eigenvectors that have not converged will do."""
    vectors = lowest_vectors(graph, k, stream, strict)
    if (
        graph.absent is None
    ):  # a row's length tells of the vertex's degree, and its direction of its community
        vectors = vectors / np.maximum(np.sqrt(np.einsum("vr,vr->v", vectors, vectors)), 1e-30)[:, None]
    return k_means(vectors, k, stream)


def pair_weights(graph: Graph) -> Floats:
    """The weights of a present and of an absent pair. They add up to 0 over a censored graph."""
    if graph.absent is None:
        return np.array([1.0, 0.0])
    share = (graph.present.count + 0.5) / (graph.present.count + graph.absent.count + 1)
    return np.asarray(np.array([1 - share, -share]) / max(share, 1 - share))


def lowest_vectors(graph: Graph, k: int, stream: Stream, strict: bool = True) -> Floats:
    """As columns, the eigenvectors of the lowest eigenvalues that H(r) and H(−r) have between them.

    A plain graph has k, of which one is positive. A censored graph's weights add up to 0, so k − 1 will do.

    A pair of weight w has the entry −r·w/(r² − w²), and adds w²/(r² − w²) to a diagonal of ones. Times
    r² − 1, that is the formula above where w is 1, and its signed form where w is ±1.
    """
    weights, count = pair_weights(graph), min(k if graph.absent is None else k - 1, graph.n)
    squares, degrees = weights**2, np.array(graph.degrees(), np.float64)
    strengths = squares @ degrees
    further = (strengths @ strengths - squares**2 @ degrees.sum(axis=1)) / max(strengths.sum(), 1e-300)
    r = math.sqrt(max(float(further), 1.1))  # with less the graph is a forest, and any r will do
    scales = (r * r - 1) / (r * r - squares)
    diagonal = r * r - 1 + (scales * squares) @ degrees

    rng = stream.child("start").generator()  # a fixed start would let vertex order settle equal eigenvalues

    def lowest(r: float, count: int, products: int | None = None) -> tuple[Floats, Floats]:
        H = graph.operator(*(-r * scales * weights)).shifted(diagonal)
        return H.eigenpairs(
            0, count, tolerance=TOLERANCE, max_products=products, strict=strict and not products, rng=rng
        )

    values, vectors = lowest(r, count)
    doubtful = int(np.count_nonzero(values > -EDGE * r * r / graph.n ** (2 / 3)))
    if not doubtful and count < k:  # the one left out may be the strongest, and then it shows at a glance
        doubtful = int(lowest(-r, 1, GLANCE)[0][0] < values.max())
    if not doubtful:
        return vectors
    other_values, other_vectors = lowest(-r, doubtful)
    return np.hstack([vectors, other_vectors])[:, np.argsort(np.r_[values, other_values])[:count]]
