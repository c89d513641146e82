"""A first guess at the time of a trial. It sizes jobs until the store has timings, and affects no result."""

import math
from dataclasses import dataclass

from planted.models.base import Model


@dataclass(frozen=True)
class Cost:
    """Seconds: once for a cell's constants, and then for each trial, vertex and pair."""

    cell: float = 0.0
    trial: float = 0.0
    vertex: float = 0.0
    pair: float = 0.0
    #: More for each pair, times √n, where an eigenvalue hides in the bulk.
    bulk: float = 0.0

    def seconds(self, model: Model) -> float:
        # Dense pairs are bits, and cost no more. A large n misses caches.
        pairs = min(sum(model.expected_pairs), 0.025 * model.n**2 / 2 * (1 + model.censored))
        rate = self.pair * (1 + math.log1p(model.n / 5_000))
        if self.bulk and model.hides_in_bulk:
            rate += self.bulk * math.sqrt(model.n)
        return self.trial + self.vertex * model.n + rate * pairs
