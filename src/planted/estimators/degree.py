"""The baseline that needs no eigenvector: classify each vertex by its total present and absent counts."""

import numpy as np

from planted.arrays import Labels
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.estimators.likelihood import classify
from planted.graphs.graph import Graph
from planted.models.block import BlockModel
from planted.seeds import Stream

LEAST = 1e-200  # in place of a zero chance: an impossible count is then overwhelming evidence


class Degree(Estimator):
    """The likelihood ratio of a vertex's totals: a trinomial, with the other labels averaged out."""

    name = "degree"
    cost = Cost(cell=5e-5, trial=5e-6, vertex=2.5e-9, pair=1e-11)

    def __init__(self, model: BlockModel) -> None:
        edge = (model.P * model.sizes).sum(axis=1) / model.n
        chances = np.array([edge, ((1 - model.P) * model.sizes).sum(axis=1) / model.n])
        self.present, self.absent = np.log(np.maximum(chances, LEAST))[:, :, None]
        self.model, self.prior = model, np.log(model.shares)[:, None]

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        edges = graph.present.degrees
        others = graph.n - 1 - edges if graph.absent is None else graph.absent.degrees
        return classify(self.model, (self.present * edges + self.absent * others + self.prior).T, stream)
