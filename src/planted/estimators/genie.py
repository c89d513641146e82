"""The genie: an oracle that classifies each vertex knowing every other vertex's true label."""

from planted.arrays import Labels
from planted.estimators.base import Oracle
from planted.estimators.likelihood import Likelihood, classify
from planted.graphs.graph import Graph
from planted.models import BlockModel
from planted.seeds import Stream


def genie(model: BlockModel) -> Oracle:
    likelihood = Likelihood(model)

    def estimate(graph: Graph, truth: Labels, stream: Stream) -> Labels:
        return classify(model, likelihood.scores(graph, truth), stream)

    return Oracle(estimate)
