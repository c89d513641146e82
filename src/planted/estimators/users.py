"""An estimator of the user's own: a function `(graph, model, rng, **options) -> labels`."""

from typing import Any

from planted.arrays import Array
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.graphs.graph import Graph
from planted.models import checks
from planted.models.base import Model
from planted.seeds import Stream
from planted.usercode.calling import prepared
from planted.usercode.finding import UserFunction


class UsersEstimator(Estimator):
    cost = Cost(trial=1e-3, vertex=2e-7, pair=2e-8)  # a guess, until some of its trials are stored

    def __init__(self, use: UserFunction, model: Model, /, **options: Any) -> None:
        self.use, self.model, self.keywords, self.call = use, model, options, prepared(use)

    def estimate(self, graph: Graph, stream: Stream) -> Array:
        # A copy, so that it can neither change what the others see nor read the work that they share.
        labels = self.call(stream, graph.copy(), self.model, stream.generator(), **self.keywords)
        return checks.labels(labels, self.model.n, self.model.planted, f"the result of {self.use.name}")
