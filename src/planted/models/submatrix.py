"""Submatrix localisation."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from planted.arrays import Floats, Labels
from planted.graphs.graph import Graph
from planted.graphs.weighted import sample_gaussian
from planted.kernels.sampling import sparse
from planted.models import checks, declared
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.pairwise import PairwiseModel
from planted.models.solving import Solvable
from planted.seeds import Stream
from planted.theory.genie.extremes import normals_outscored
from planted.theory.pairs import Normals

MAX_MU = 10**6  # entries are kept as float32, whose steps must stay far below the noise


class Submatrix(PairwiseModel):
    """Submatrix localisation: a symmetric matrix of N(0, 1) noise, plus μ inside a hidden set.

    The diagonal is zero. The signal is ρn·μ²/(8·log n), and the set itself is to be found.

    Args:
        n: the number of rows.
        rho: the set's share of them; it has K = ⌊ρn⌋. `K` may stand in its place.
        mu: the mean inside the set, at least 0. `signal` may stand in its place.

    >>> model = Submatrix(n=600, K=150, mu=0.42)
    >>> round(model.signal, 5), round(model.prediction(), 2)
    (0.51704, 0.17)
    """

    name, planted = "submatrix", True
    declared = {
        "n": declared.N,
        "rho": Declared("The planted set's share of the vertices."),
        "mu": Declared("The mean of an entry inside the planted set."),
        "K": declared.K,
    }
    solvable = (Solvable(("mu",), power=2),)
    axes, formula = ("rho", "mu"), r"$K\mu^2=8\,\log n$"
    least_weight = -7.0  # one entry in 10¹² is lower

    def setup(self, n: Any, rho: Any, mu: Any) -> dict[str, Parameter]:
        n, rho = checks.order(n), checks.probability(rho, "rho", ends=False)
        mu = checks.rate(mu, "mu", zero=True, most=MAX_MU)
        self.rho, self.mu = float(rho), float(mu)
        self.means = np.array([[self.mu, 0], [0, 0]])
        self.set_sizes(n, (rho, 1 - rho))
        return {"n": n, "rho": rho, "mu": mu}

    @classmethod
    def signal_of(cls, n: float, rho: float, mu: float) -> float:
        return rho * n * mu**2 / (8 * math.log(n))

    @property
    def expected_pairs(self) -> tuple[float, float]:
        return self.n * (self.n - 1) / 2, 0.0

    @property
    def hides_in_bulk(self) -> bool:
        return self.K * self.mu < 1.2 * math.sqrt(self.n)

    def draw(self, stream: Stream) -> tuple[Graph, Labels]:
        state = stream.state()
        truth = sparse.sample_labels(state, self.n, self.K, self.shares)
        return sample_gaussian(state, truth, self.means), truth

    @property
    def weights(self) -> Floats:
        return np.array([np.sign(self.means), *np.zeros((2, 2, 2))])

    def degree_scores(self, graph: Graph) -> Floats:
        return np.outer([np.sign(self.mu), 0], graph.operator() @ np.ones(graph.n))

    @property
    def pair_laws(self) -> Normals:
        return Normals(self.mu)

    @cached_property
    def genie_failure(self) -> float:
        return normals_outscored(self.mu, self.K, self.n - self.K)
