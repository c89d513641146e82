"""The genie: an oracle that classifies each vertex knowing every other vertex's true label."""

from planted.arrays import Labels
from planted.estimators.base import Oracle
from planted.estimators.cost import Cost
from planted.estimators.likelihood import Informed, Likelihood, classify
from planted.graphs.graph import Graph
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream


class Genie(Informed, Oracle):
    name = "genie"
    cost = Cost(cell=3e-5, trial=5e-6, vertex=3e-9, pair=2e-10)

    def __init__(self, model: PairwiseModel) -> None:
        self.model, self.likelihood = model, Likelihood(model)

    def estimate(self, graph: Graph, truth: Labels, stream: Stream) -> Labels:
        return classify(self.model, self.likelihood.scores(graph, truth), stream)
