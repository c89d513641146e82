"""The baseline that needs no eigenvector: classify each vertex by its totals over all its pairs."""

import numpy as np

from planted.arrays import Labels
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.estimators.likelihood import Informed, classify
from planted.graphs.graph import Graph
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream


class Degree(Informed, Estimator):
    """The posterior given a vertex's totals, with the other labels averaged out."""

    name = "degree"
    cost = Cost(cell=5e-5, trial=5e-6, vertex=2.5e-9, pair=1e-11)

    def __init__(self, model: PairwiseModel) -> None:
        self.model, self.prior = model, np.log(model.shares)[:, None]

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        return classify(self.model, (self.model.degree_scores(graph) + self.prior).T, stream)
