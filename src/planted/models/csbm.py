"""The censored stochastic block model."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from planted.models import checks, declared
from planted.models.base import Threshold
from planted.models.block import BlockModel, blocks, weighted_rows
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.solving import Solvable
from planted.theory.divergence import closest
from planted.theory.one_matrix import one_matrix_threshold


def _inside(n: int) -> tuple[float, float]:
    return 1e-9, 1 - 1e-9


class CSBM(BlockModel):
    """Censored block model: each vertex joins a community at random, and each pair is revealed with chance
    α = t·log n/n. Give p1, p2 and q for two communities, or a list `rho` and a matrix `P`.

    `alpha` may stand in place of `t`. `signal` may stand in place of `t`, or of `p1`, `p2`, both, or `q` on a
    `side` ("above" or "below").

    >>> round(CSBM(n=3000, rho=0.5, p1=0.9, p2=0.1, q=0.5, signal=1).t, 4)
    9.4721
    """

    name, planted, censored = "csbm", False, True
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
    }
    solvable = (
        Solvable(("t",)),
        *(Solvable(names, ("q",), _inside) for names in (("p1",), ("p2",), ("p1", "p2"))),
        Solvable(("q",), ("p1", "p2"), _inside),
    )
    axes, formula = ("p1", "t"), "$t=t_c$"

    def setup(
        self, n: Any, rho: Any, t: Any, p1: Any = None, p2: Any = None, q: Any = None, P: Any = None
    ) -> dict[str, Parameter]:
        n, shares, t = checks.order(n), checks.shares(rho), checks.rate(t, "t", zero=True)
        rows, named = blocks({"p1": p1, "p2": p2, "q": q}, "P", P, len(shares))
        self.P = np.array(
            [[float(checks.probability(x, name, ends=False)) for name, x in row] for row in rows]
        )
        self.t, self.alpha = float(t), checks.scaled(t, "t", n, "α")
        self.set_sizes(n, shares)
        return {"n": n, "rho": shares if len(shares) > 2 else shares[0], "t": t, **named}

    @classmethod
    def signal_of(
        cls, n: float, rho: Any, t: float, p1: float = 0, p2: float = 0, q: float = 0, P: Any = None
    ) -> float:
        """t/t_c."""
        present = weighted_rows(rho, p1, p2, q, P)
        absent = weighted_rows(rho, 1 - p1, 1 - p2, 1 - q, P and [[1 - x for x in row] for row in P])
        return t * closest(first + second for first, second in zip(present, absent, strict=True))

    def thresholds(self) -> list[Threshold]:
        one = Threshold("one-matrix", r"one matrix, $t=t_\mathrm{one}$", _one_matrix_margin, costly=True)
        return super().thresholds() + [one] * (self.k == 2)


def _one_matrix_margin(model: CSBM) -> float:
    return model.t / _t_one(*map(model.exact, ("rho", "p1", "p2", "q")))


@lru_cache(maxsize=4096)
def _t_one(rho: Fraction, p1: Fraction, p2: Fraction, q: Fraction) -> float:
    return one_matrix_threshold(CSBM(10**12, rho, 1, p1, p2, q))  # it depends on neither n nor t
