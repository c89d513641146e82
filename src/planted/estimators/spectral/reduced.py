"""Algorithm 4 of the dense-subgraph paper: reveal more pairs as absent, then run the spectral algorithm."""

import math

from planted.arrays import Labels
from planted.errors import InputError
from planted.estimators.base import Estimator
from planted.estimators.spectral.procedure import spectral_one
from planted.graphs.eigenvectors import MAX_ITERATIONS
from planted.graphs.graph import Graph
from planted.graphs.sampling import sample
from planted.models import CPDS, PDS
from planted.seeds import Stream


def spectral_reduced(model: CPDS, alpha: float = 1, max_iterations: int = MAX_ITERATIONS) -> Estimator:
    """Each censored pair becomes absent with chance (α′−α)/(1−α), which gives CPDS(pα/α′, qα/α′, α′)."""
    if not model.alpha <= alpha <= 1 or alpha == 0:
        raise InputError(f"alpha must lie between the model's α={model.alpha:.6g} and 1, not {alpha:g}")
    n, rho, per_unit = model.n, model.exact("rho"), model.n / math.log(model.n)
    if alpha == 1:
        t, p, q = (model.exact(name) for name in "tpq")
        reduced = spectral_one(PDS(n, rho, t * p, t * q), max_iterations)
        return Estimator(
            lambda graph, stream: reduced.estimate(Graph(graph.present, None), stream), reduced.constants
        )

    thinning, chance = model.alpha / alpha, (alpha - model.alpha) / (1 - model.alpha)
    reduced = spectral_one(
        CPDS(n, rho, alpha * per_unit, model.p * thinning, model.q * thinning), max_iterations
    )
    uniform = PDS(n, rho, chance * per_unit, chance * per_unit)

    def estimate(graph: Graph, stream: Stream) -> Labels | None:
        present, absent = graph.to_matrices()
        drawn, _ = sample(uniform, stream.child("reveal"))[0].to_matrices()
        return reduced.estimate(Graph.from_matrices(present, absent.maximum(drawn > present)), stream)

    return Estimator(estimate, reduced.constants)
