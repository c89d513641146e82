"""The relaxation's two roundings. One solve serves both estimators of a trial."""

from typing import Any

import numpy as np

from planted.arrays import Floats, Labels
from planted.errors import InputError, NotConverged
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.estimators.likelihood import classify
from planted.estimators.sdp import relaxation
from planted.estimators.spectral.algorithms import SpectralOne
from planted.graphs.graph import Graph
from planted.models.base import Model
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream

MAX_N = 2_000


class SDP(Estimator):
    """The K largest diagonal entries of the solution, with ties broken at random."""

    name, cost = "sdp", Cost(cell=SpectralOne.cost.cell, trial=0.01)

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require_parameters(model, PairwiseModel)
        cls.require(model.planted, "models with a planted set", model)
        if model.n > MAX_N:
            raise InputError(
                f"{cls.name} solves for an n×n matrix, so its limit is n={MAX_N:,}, not {model.n:,}"
            )

    @classmethod
    def seconds(cls, model: Model) -> float:
        return super().seconds(model) + 4e-6 * model.n**2 + 5e-9 * model.n**3

    @classmethod
    def memory(cls, model: Model) -> float:
        return 200 * model.n**2

    def __init__(self, model: PairwiseModel) -> None:
        self.model = model
        present, absent, _ = model.weights[:, 0, 0]
        encodings = SpectralOne.plan(model).encodings  # one, or none where there is no signal
        sign = np.sign(present - absent)
        self._weights = (sign * encodings[0].present, sign * encodings[0].absent) if encodings else (0, 0)

    def matrix(self, graph: Graph) -> Floats:
        """The objective's A: spectral-one's matrix, negated where the planted set is the sparser."""
        return graph.among(np.arange(graph.n), *self._weights)

    def solution(self, graph: Graph) -> relaxation.Solution:
        found = graph.shared(("sdp", self.model), lambda: relaxation.solve(self.matrix(graph), self.model.K))
        if found is None:
            raise NotConverged(f"the relaxation was not solved in {relaxation.MAX_ITERATIONS:,} iterations")
        return found

    def estimate(self, graph: Graph, stream: Stream) -> Labels | None:
        diagonal = np.rint(self.solution(graph).Z.diagonal() / relaxation.RESOLUTION)
        return classify(self.model, np.outer(diagonal, [1, 0]), stream)


class ExactSDP(SDP):
    """The set whose indicator ξ has Z = ξξᵀ. Any other solution is a failure without a labelling."""

    name, gives_labels = "sdp-exact", False

    def estimate(self, graph: Graph, stream: Stream) -> Labels | None:
        return super().estimate(graph, stream) if self.solution(graph).integral else None
