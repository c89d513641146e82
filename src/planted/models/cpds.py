"""The censored planted dense subgraph."""

from typing import Any

import numpy as np

from planted.models import checks, declared
from planted.models.block import BlockModel
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.solving import Solvable
from planted.theory.divergence import delta_plus


class CPDS(BlockModel):
    """Censored planted dense subgraph: p inside a set of ⌊ρn⌋ vertices, q elsewhere, and each pair revealed
    with chance α = t·log n/n.

    `K` may stand in place of `rho`, and `alpha` in place of `t`. `signal` may stand in place of `t`, or of
    `p` or `q` on the `side` ("above" or "below") of the other.

    >>> clique = CPDS(n=1000, K=50, alpha=1, p=1, q=0.5)
    >>> clique.K, clique.alpha
    (50, 1.0)
    """

    name, planted, censored = "cpds", True, True
    declared = {
        "n": declared.N,
        "rho": Declared("The planted set's share of the vertices."),
        "t": declared.T,
        "p": Declared("The edge probability inside the planted set."),
        "q": Declared("Every other edge probability."),
        "K": declared.K,
        "alpha": declared.ALPHA,
    }
    solvable = (Solvable(("t",)), Solvable(("p",), ("q",)), Solvable(("q",), ("p",)))
    axes, formula = ("p", "q"), r"$t\rho\,\Delta_+(p,q)=1$"

    def setup(self, n: Any, rho: Any, t: Any, p: Any, q: Any) -> dict[str, Parameter]:
        n, rho = checks.order(n), checks.probability(rho, "rho", ends=False)
        t = checks.rate(t, "t", zero=True)
        p, q = checks.probability(p, "p", ends=True), checks.probability(q, "q", ends=True)
        self.rho, self.t, self.p, self.q = float(rho), float(t), float(p), float(q)
        self.P, self.alpha = np.array([[self.p, self.q], [self.q, self.q]]), checks.scaled(t, "t", n, "α")
        self.set_sizes(n, (rho, 1 - rho))
        return {"n": n, "rho": rho, "t": t, "p": p, "q": q}

    @classmethod
    def signal_of(cls, n: float, rho: float, t: float, p: float, q: float) -> float:
        return t * rho * delta_plus(p, q)
