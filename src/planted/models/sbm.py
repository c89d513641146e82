"""The stochastic block model, with nothing censored."""

from typing import Any

import numpy as np

from planted.models import checks, declared
from planted.models.block import BlockModel, as_arrays, blocks
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.solving import Solvable
from planted.theory.divergence import closest


class SBM(BlockModel):
    """Stochastic block model: each vertex joins a community at random, and the partition is to be found.

    The signal is the least Δ₊ between two communities' mean numbers of edges into each, in units of log n.

    Args:
        n: the number of vertices.
        rho: the chance of joining community 0, or a list of 2 to 100 shares that add up to 1.
        a1, a2, b: the edge probabilities inside each of two communities and between them, in units of
            log n/n. They must be above 0.
        Q: in place of those three, a symmetric matrix with a row for each share.
        signal: in place of `a1`, `a2` or both, or of `b`, which is then solved for on a `side` of the others:
            "above" or "below".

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
        *(
            Solvable(names, ("b",), checks.positive_rates, usual=True)
            for names in (("a1",), ("a2",), ("a1", "a2"))
        ),
        Solvable(("b",), ("a1", "a2"), checks.positive_rates),
    )
    axes, formula = ("a1", "b"), r"$\min\,\Delta_+=1$"

    def setup(
        self, n: Any, rho: Any, a1: Any = None, a2: Any = None, b: Any = None, Q: Any = None
    ) -> dict[str, Parameter]:
        n, shares = checks.order(n), checks.shares(rho)
        rows, named = blocks({"a1": a1, "a2": a2, "b": b}, "Q", Q, len(shares))
        rates = [[(name, checks.rate(value, name, zero=False)) for name, value in row] for row in rows]
        self.Q = np.array([[float(value) for _, value in row] for row in rates])
        self.P = checks.edge_probabilities(rates, n)
        self.set_sizes(n, shares)
        return {"n": n, "rho": shares if len(shares) > 2 else shares[0], **named}

    @classmethod
    def signal_of(
        cls, n: float, rho: Any, a1: float = 0, a2: float = 0, b: float = 0, Q: Any = None
    ) -> float:
        """The least Δ₊(ρ∘Q_i, ρ∘Q_j)."""
        shares, rates = as_arrays(rho, a1, a2, b, Q)
        return closest(shares * rates)
