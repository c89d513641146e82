"""The one objective: the log-likelihood of a K-set, or the log-posterior of a labelling, up to a constant."""

from typing import Any

import numpy as np

from planted.arrays import Array, Floats, Labels
from planted.estimators.base import Method
from planted.graphs.graph import Graph
from planted.kernels.labels import rounding
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream


class Informed(Method):
    """A method that runs on any model that offers its likelihood."""

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require_parameters(model, PairwiseModel)

    @classmethod
    def seconds(cls, model: Model) -> float:
        # `cost` is for a few communities, and for pairs that are bits rather than floats.
        return super().seconds(model) * max(1, model.k / 3) * (1 if isinstance(model, BlockModel) else 10)

    @classmethod
    def memory(cls, model: Model) -> float:
        return 100.0 * model.n * model.k  # a dozen vectors for each community


class Likelihood:
    """L(x) = Σ present[x_u, x_v] over present pairs + Σ absent[x_u, x_v] over absent pairs
    + Σ pair[x_u, x_v] over all pairs + Σ prior[x_v] over vertices.

    In a weighted graph, `present` multiplies each pair's entry. With K fixed only the pairs inside the set
    matter, so only the [0, 0] weights are not zero.
    """

    def __init__(self, model: PairwiseModel) -> None:
        self.model, self.weights = model, model.weights
        self.present, self.absent, self.pair = self.weights
        self.prior = np.zeros(model.k) if model.planted else np.log(model.shares)

    def of(self, graph: Graph, labels: Array) -> float:
        return float(graph.log_likelihoods(self.weights, self.prior, labels[None])[0])

    def best(self, graph: Graph, candidates: Labels) -> Labels:
        """The row of `candidates` of highest likelihood."""
        values = graph.log_likelihoods(self.weights, self.prior, candidates) if len(candidates) > 1 else [0]
        best: Labels = candidates[np.argmax(values)]
        return best

    def scores(self, graph: Graph, labels: Array) -> Floats:
        """scores[v, r]: what v would add to L in community r, given the other labels."""
        return graph.vertex_scores(self.weights, self.prior, labels)


def classify(model: Model, scores: Floats, stream: Stream) -> Labels:
    """The K vertices that most favour community 0 in a planted model, otherwise each vertex's best one."""
    if scores.shape[1] != model.k:
        raise ValueError(f"scores need a column for each of the {model.k} communities")
    return rounding.classify(np.ascontiguousarray(scores.T), model.K if model.planted else 0, stream.state())
