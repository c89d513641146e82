"""The stochastic block model, with nothing censored."""

import math
from typing import Any

import numpy as np

from planted.models import checks, declared
from planted.models.block import BlockModel, blocks, weighted_rows
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.solving import Solvable
from planted.theory.divergence import closest


def _rates(n: int) -> tuple[float, float]:
    return 1e-9, n / math.log(n) * (1 - 1e-9)


class SBM(BlockModel):
    """Stochastic block model: each vertex joins a community at random, and edge probabilities are Q·log n/n.
    Give a1, a2 and b for two communities, or a list `rho` and a matrix `Q`.

    `signal` may stand in place of `a1`, `a2` or both, or of `b` on a `side` ("above" or "below").

    >>> SBM(n=2000, rho=0.5, b=2, signal=1)
    SBM(n=2000, rho=0.5, a1=8, a2=8, b=2)
    """

    name, planted = "sbm", False
    declared = {
        "n": declared.N,
        "rho": Declared("The share of community 0, or of each of three or more.", "shares"),
        "a1": Declared("The edge probability inside community 0 is a1·log n/n."),
        "a2": Declared("The edge probability inside community 1 is a2·log n/n."),
        "b": Declared("The edge probability between the communities is b·log n/n."),
        "Q": Declared("The edge probabilities are Q·log n/n.", "matrix", ("a1", "a2", "b")),
        "K": declared.K,
    }
    solvable = (
        *(Solvable(names, ("b",), _rates, usual=True) for names in (("a1",), ("a2",), ("a1", "a2"))),
        Solvable(("b",), ("a1", "a2"), _rates),
    )
    axes, formula = ("a1", "b"), r"$\min\,\Delta_+=1$"

    def setup(
        self, n: Any, rho: Any, a1: Any = None, a2: Any = None, b: Any = None, Q: Any = None
    ) -> dict[str, Parameter]:
        n, shares = checks.order(n), checks.shares(rho)
        rows, named = blocks({"a1": a1, "a2": a2, "b": b}, "Q", Q, len(shares))
        rates = [[(name, checks.rate(value, name, zero=False)) for name, value in row] for row in rows]
        self.Q = np.array([[float(value) for _, value in row] for row in rates])
        self.P, self.alpha = checks.edge_probabilities(rates, n), 1.0
        self.set_sizes(n, shares)
        return {"n": n, "rho": shares if len(shares) > 2 else shares[0], **named}

    @classmethod
    def signal_of(
        cls, n: float, rho: Any, a1: float = 0, a2: float = 0, b: float = 0, Q: Any = None
    ) -> float:
        """The least Δ₊(ρ∘Q_i, ρ∘Q_j)."""
        return closest(weighted_rows(rho, a1, a2, b, Q))
