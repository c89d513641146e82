"""The fit of `planted.fit`, which is told the number of communities and nothing else."""

from typing import Any

import numpy as np

from planted.arrays import Labels
from planted.errors import InputError
from planted.estimators.base import Estimator
from planted.estimators.cost import Cost
from planted.fitting import limits
from planted.fitting.beliefs import Beliefs
from planted.fitting.observations import Observations
from planted.fitting.partition import Form, Partition
from planted.fitting.selection import select
from planted.graphs.graph import Graph
from planted.models.base import Model
from planted.models.block import BlockModel
from planted.models.pairwise import PairwiseModel
from planted.seeds import Stream


class Fit(Estimator):
    """Beside `polished`, it shows the price of not knowing the parameters, or a planted set's size."""

    name = "fit"
    cost = Cost(trial=3e-3, vertex=1e-6)

    def __init__(self, model: Model) -> None:
        self.k, self.planted = model.k, model.planted

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        if isinstance(model, PairwiseModel) and not isinstance(model, BlockModel):
            raise InputError(f"fit needs pairs that are present or absent, and {model.name} has weights")
        limits.check_communities(model.k)
        limits.check_size(model.n, int(sum(model.expected_pairs)), model.k)

    @classmethod
    def seconds(cls, model: Model) -> float:
        """It lists the pairs however dense they are."""
        return model.k / 2 * cls.cost.seconds(model) + 1e-7 * sum(model.expected_pairs)

    @classmethod
    def memory(cls, model: Model) -> float:
        return (100 + 8 * model.k) * sum(model.expected_pairs) + 100 * model.k * model.n

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        order = stream.child("order").generator().permutation(graph.n)
        seen, found = select(Observations.of(graph, order), self.k, stream)
        labels = np.empty(graph.n, np.int8)
        labels[order] = found.labels != _planted_set(seen, found) if self.planted else found.labels
        return labels


def _planted_set(seen: Observations, found: Partition) -> int:
    """The pairs inside the other community are like those between the two, so pooling them loses least."""
    counted = Beliefs(seen, Form(found.form.pairs), found.labels, 2).partition  # with no degree correction
    fits = [sum(part.fit_if_special(r) for part in counted.parts) for r in (0, 1)]
    return int(fits[1] > fits[0])
