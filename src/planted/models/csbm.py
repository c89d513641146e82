"""The censored stochastic block model."""

from typing import Any

import numpy as np

from planted.models import checks, declared
from planted.models.base import Threshold
from planted.models.block import as_arrays, blocks
from planted.models.censored import BY_STATUS, EITHER_RATE, CensoredModel, rates
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.solving import Solvable
from planted.theory.divergence import closest
from planted.theory.one_matrix import one_matrix_threshold


def _inside(n: int) -> tuple[float, float]:
    return 1e-9, 1 - 1e-9


class CSBM(CensoredModel):
    """Censored block model: each vertex joins a community at random, and the partition is to be found from
    the pairs that happen to be revealed.

    The signal is t/t_c, where t_c is `theory.critical_t(model)`.

    Args:
        n: the number of vertices.
        rho: the chance of joining community 0, or a list of 2 to 100 shares that add up to 1.
        t: a pair is revealed with chance α = t·log n/n. `alpha` may stand in its place.
        p1, p2, q: the edge probabilities inside each of two communities and between them, strictly between 0
            and 1.
        P: in place of those three, a symmetric matrix with a row for each share.
        t_present, t_absent: in place of `t`, if present and absent pairs are revealed at different rates.
        signal: in place of `t`, `t_present` or `t_absent`; or of `p1`, `p2`, both, or `q`, which is then
            solved for on a `side` of the others: "above" or "below".

    >>> round(CSBM(n=3000, rho=0.5, p1=0.9, p2=0.1, q=0.5, signal=1).t, 4)
    9.4721
    """

    name, planted = "csbm", False
    declared = {
        "n": declared.N,
        "rho": Declared("The share of community 0, or of each of three or more.", "shares"),
        "t": declared.T,
        "p1": Declared("The edge probability inside community 0."),
        "p2": Declared("The edge probability inside community 1."),
        "q": Declared("The edge probability between the communities."),
        "P": Declared("The symmetric matrix of edge probabilities.", "matrix", ("p1", "p2", "q")),
        "K": declared.K,
        "alpha": declared.ALPHA,
        **BY_STATUS,
    }
    solvable = (
        Solvable(("t",)),
        *(Solvable(names, ("q",), _inside) for names in (("p1",), ("p2",), ("p1", "p2"))),
        Solvable(("q",), ("p1", "p2"), _inside),
        *EITHER_RATE,
    )
    axes, formula = ("p1", "t"), "$t=t_c$"

    def setup(
        self,
        n: Any,
        rho: Any,
        t: Any = None,
        p1: Any = None,
        p2: Any = None,
        q: Any = None,
        P: Any = None,
        t_present: Any = None,
        t_absent: Any = None,
    ) -> dict[str, Parameter]:
        n, shares = checks.order(n), checks.shares(rho)
        rows, named = blocks({"p1": p1, "p2": p2, "q": q}, "P", P, len(shares))
        self.P = np.array(
            [[float(checks.probability(x, name, ends=False)) for name, x in row] for row in rows]
        )
        revealed = self.set_revealed(n, t, t_present, t_absent, zero=False)
        self.set_sizes(n, shares)
        return {"n": n, "rho": shares if len(shares) > 2 else shares[0], **revealed, **named}

    @classmethod
    def signal_of(
        cls, n: float, rho: Any, p1: float = 0, p2: float = 0, q: float = 0, P: Any = None, **given: float
    ) -> float:
        """t/t_c."""
        t, present, absent = rates(**given)
        shares, edges = as_arrays(rho, p1, p2, q, P)
        return t * closest(np.hstack([shares * edges * present, shares * (1 - edges) * absent]))

    def thresholds(self) -> list[Threshold]:
        return super().thresholds() + [ONE_MATRIX] * (self.k == 2)


def _one_matrix(model: CSBM) -> float:
    return max(model.t_present, model.t_absent) / one_matrix_threshold(model)


ONE_MATRIX = Threshold(
    "one-matrix", r"one matrix, $t=t_\mathrm{one}$", _one_matrix, limits="some", costly=True
)
