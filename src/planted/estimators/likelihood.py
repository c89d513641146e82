"""The one objective: the log-likelihood of a K-set, or the log-posterior of a labelling, up to a constant."""

import math

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.graphs.graph import Graph
from planted.kernels.labels import counting, rounding
from planted.models.block import BlockModel
from planted.seeds import Stream


class Likelihood:
    """L(x) = Σ present[x_u, x_v] over present pairs + Σ absent[x_u, x_v] over absent pairs
    + Σ pair[x_u, x_v] over all pairs + Σ prior[x_v] over vertices.

    With K fixed only the counts inside the set matter, so only the [0, 0] weights are not zero.
    """

    def __init__(self, model: BlockModel) -> None:
        self.model = model
        self._weights = np.zeros((3, model.k, model.k))
        self.present, self.absent, self.pair = self._weights
        self.prior = np.zeros(model.k) if model.planted else np.log(model.shares)
        if model.planted:
            self._weights[:2, 0, 0] = _planted_weights(model)
        elif model.censored:
            self._weights[:2] = np.log(model.P), np.log1p(-model.P)
        else:
            self.pair[:] = np.log1p(-np.minimum(model.P, 1 - 1e-16))
            self.present[:] = np.log(model.P) - self.pair

    def of(self, graph: Graph, labels: Array) -> float:
        return float(self._of_each(graph, labels[None])[0])

    def best(self, graph: Graph, candidates: Labels) -> Labels:
        """The row of `candidates` of highest likelihood."""
        best: Labels = candidates[self._of_each(graph, candidates).argmax()]
        return best

    def _of_each(self, graph: Graph, candidates: Labels) -> Floats:
        return counting.log_likelihoods(*graph.arrays, self._weights, self.prior, _fitting(graph, candidates))

    def scores(self, graph: Graph, labels: Array) -> Floats:
        """scores[v, r]: what v would add to L in community r, given the other labels."""
        return counting.vertex_scores(*graph.arrays, self._weights, self.prior, _fitting(graph, labels)).T


def classify(model: BlockModel, scores: Floats, stream: Stream) -> Labels:
    """The K vertices that most favour community 0 in a planted model, otherwise each vertex's best one."""
    if scores.shape[1] != model.k:
        raise ValueError(f"scores need a column for each of the {model.k} communities")
    return rounding.classify(np.ascontiguousarray(scores.T), model.K if model.planted else 0, stream.state())


def _fitting(graph: Graph, labels: Array) -> Labels:
    if labels.shape[-1] != graph.n:
        raise ValueError(f"a labelling must have {graph.n} entries, not {labels.shape[-1]}")
    return np.ascontiguousarray(labels, np.int8)


def _planted_weights(model: BlockModel) -> tuple[float, float]:
    """The weights of a present and of an absent pair inside the set."""
    p, q = float(model.P[0, 0]), float(model.P[0, 1])
    if p == q:
        return 0.0, 0.0
    sign = math.copysign(1, p - q)
    if not model.censored:
        return sign, 0.0
    # An infinite log-ratio makes the order lexicographic: its count outweighs any value of the other.
    infinite = (0 in (p, q), 1 in (p, q))
    if any(infinite):
        dominant = 1 if all(infinite) else model.K * (model.K - 1) // 2 + 1
        return sign * (dominant if infinite[0] else 1), -sign * (dominant if infinite[1] else 1)
    return math.log(p / q), math.log((1 - p) / (1 - q))
