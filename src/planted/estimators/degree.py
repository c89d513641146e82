"""The baseline that needs no eigenvector: classify each vertex by its total present and absent counts."""

import numpy as np

from planted.arrays import Labels
from planted.estimators.base import Estimator
from planted.estimators.likelihood import classify
from planted.graphs.graph import Graph
from planted.models import BlockModel
from planted.seeds import Stream

LEAST = 1e-200  # in place of a zero chance: an impossible count is then overwhelming evidence


def degree(model: BlockModel) -> Estimator:
    """The likelihood ratio of a vertex's totals: a trinomial, with the other labels averaged out."""
    edge = (model.P * model.sizes).sum(axis=1) / model.n
    chances = np.array([edge, ((1 - model.P) * model.sizes).sum(axis=1) / model.n])
    present, absent = np.log(np.maximum(chances, LEAST))[:, :, None]
    prior = np.log(model.shares)[:, None]

    def estimate(graph: Graph, stream: Stream) -> Labels:
        edges = graph.present.degrees
        others = graph.n - 1 - edges if graph.absent is None else graph.absent.degrees
        return classify(model, (present * edges + absent * others + prior).T, stream)

    return Estimator(estimate)
