"""The censored planted dense subgraph."""

from typing import Any

import numpy as np

from planted.models import checks, declared
from planted.models.censored import BY_STATUS, EITHER_RATE, CensoredModel, rates
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.solving import Solvable
from planted.theory.divergence import chernoff_hellinger


class CPDS(CensoredModel):
    """Censored planted dense subgraph: a hidden set is to be found from the pairs that happen to be revealed.

    The signal is t·ρ·Δ₊(p, q).

    Args:
        n: the number of vertices.
        rho: the set's share of them; it has K = ⌊ρn⌋. `K` may stand in its place.
        t: a pair is revealed with chance α = t·log n/n. `alpha` may stand in its place.
        p, q: the edge probabilities inside the set and elsewhere, from 0 to 1.
        t_present, t_absent: in place of `t`, if present and absent pairs are revealed at different rates.
        signal: in place of `t`, `t_present` or `t_absent`; or of `p` or `q`, which is then solved for on the
            `side` of the other: "above" or "below".

    >>> clique = CPDS(n=1000, K=50, alpha=1, p=1, q=0.5)
    >>> clique.K, clique.alpha
    (50, 1.0)
    """

    name, planted = "cpds", True
    declared = {
        "n": declared.N,
        "rho": Declared("The planted set's share of the vertices."),
        "t": declared.T,
        "p": Declared("The edge probability inside the planted set."),
        "q": Declared("Every other edge probability."),
        "K": declared.K,
        "alpha": declared.ALPHA,
        **BY_STATUS,
    }
    solvable = (Solvable(("t",)), Solvable(("p",), ("q",)), Solvable(("q",), ("p",)), *EITHER_RATE)
    axes, formula = ("p", "q"), r"$t\rho\,\Delta_+(p,q)=1$"

    def setup(
        self, n: Any, rho: Any, p: Any, q: Any, t: Any = None, t_present: Any = None, t_absent: Any = None
    ) -> dict[str, Parameter]:
        n, rho = checks.order(n), checks.probability(rho, "rho", ends=False)
        p, q = checks.probability(p, "p", ends=True), checks.probability(q, "q", ends=True)
        revealed = self.set_revealed(n, t, t_present, t_absent, zero=True)
        self.rho, self.p, self.q = float(rho), float(p), float(q)
        self.P = np.array([[self.p, self.q], [self.q, self.q]])
        self.set_sizes(n, (rho, 1 - rho))
        return {"n": n, "rho": rho, **revealed, "p": p, "q": q}

    @classmethod
    def signal_of(cls, n: float, rho: float, p: float, q: float, **given: float) -> float:
        t, present, absent = rates(**given)
        return t * rho * chernoff_hellinger(*([present * x, absent * (1 - x)] for x in (p, q)))
