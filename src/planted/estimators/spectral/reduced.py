"""Algorithm 4 of the dense-subgraph paper: reveal more pairs as absent, then run the spectral algorithm."""

import math
from typing import Any

from planted.arrays import Labels
from planted.errors import InputError
from planted.estimators.base import Estimator
from planted.estimators.spectral.algorithms import SpectralOne, iterations
from planted.graphs.eigenvectors import MAX_ITERATIONS
from planted.graphs.graph import Graph
from planted.models import checks
from planted.models.base import Model
from planted.models.cpds import CPDS
from planted.models.pds import PDS
from planted.seeds import Stream

MAX_ADDED = 5 * 10**7  # pairs, which pass through SciPy's matrices at about 100 bytes each


def _chance(value: object, name: str) -> float:
    return float(checks.probability(value, name, ends=True))


class SpectralReduced(Estimator):
    """Each censored pair becomes absent with chance (α′−α)/(1−α), which gives CPDS(pα/α′, qα/α′, α′)."""

    name, cost = "spectral-reduced", SpectralOne.cost
    options = {"alpha": _chance, "max_iterations": iterations}

    @classmethod
    def check(cls, model: Model, **options: Any) -> None:
        cls.require(isinstance(model, CPDS), "cpds", model)
        assert isinstance(model, CPDS)
        if math.isnan(model.alpha):
            raise InputError(
                f"{cls.name} needs pairs that are censored at random, but t_present is not t_absent"
            )
        if (alpha := options.get("alpha", 1)) < model.alpha or alpha == 0:
            raise InputError(
                f"{cls.name} can only reveal more pairs, so alpha={alpha} must be at least "
                f"the model's α, which is {model.alpha:.6g} at n={model.n}"
            )

        if alpha < 1 and (added := (alpha - model.alpha) * model.n**2 / 2) > MAX_ADDED:
            raise InputError(
                f"{cls.name} with alpha={alpha} would reveal {added:.2g} more pairs at n={model.n:,}; "
                f"the limit is {MAX_ADDED:.0e}, or alpha=1, which needs none to be listed"
            )

    def __init__(self, model: CPDS, alpha: float = 1, max_iterations: int = MAX_ITERATIONS) -> None:
        n, rho, per_unit = model.n, model.exact("rho"), model.n / math.log(model.n)
        self.revealed = None
        if alpha == 1:
            t, p, q = (model.exact(name) for name in "tpq")
            self.reduced = SpectralOne(PDS(n, rho, t * p, t * q), max_iterations)
        else:
            thinning, chance = model.alpha / alpha, (alpha - model.alpha) / (1 - model.alpha)
            thinned = CPDS(n, rho, alpha * per_unit, model.p * thinning, model.q * thinning)
            self.reduced = SpectralOne(thinned, max_iterations)
            self.revealed = PDS(n, rho, chance * per_unit, chance * per_unit)
        self.constants = self.reduced.constants

    def estimate(self, graph: Graph, stream: Stream) -> Labels:
        if self.revealed is None:
            return self.reduced.estimate(Graph(graph.present, None), stream)
        present, absent = graph.to_matrices()
        drawn, _ = self.revealed.draw(stream.child("reveal"))[0].to_matrices()
        return self.reduced.estimate(Graph.from_matrices(present, absent.maximum(drawn > present)), stream)
