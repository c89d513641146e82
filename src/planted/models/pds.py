"""The planted dense subgraph."""

import math
from typing import Any

from planted.models import checks, declared
from planted.models.block import BlockModel
from planted.models.declared import Declared
from planted.models.numbers import Parameter
from planted.models.solving import Solvable
from planted.theory.divergence import f


def _rates(n: int) -> tuple[float, float]:
    return 0, n / math.log(n)


class PDS(BlockModel):
    """Planted dense subgraph: edges are denser, or sparser, inside a hidden set, which is to be found itself.

    The signal is ρ·f(a, b).

    Args:
        n: the number of vertices.
        rho: the set's share of them; it has K = ⌊ρn⌋. `K` may stand in its place.
        a: the edge probability inside the set is a·log n/n.
        b: every other edge probability is b·log n/n.
        signal: in place of `a` or `b`, which is then solved for on the `side` of the other: "above" (the
            default for `a`) or "below".

    >>> round(PDS(n=1000, rho=0.25, a=10, b=1).signal, 4)
    0.6049
    >>> PDS(n=1000, K=250, b=2, signal=1)
    PDS(n=1000, rho=0.25, a=17.6330832, b=2)
    """

    name, planted = "pds", True
    declared = {
        "n": declared.N,
        "rho": Declared("The planted set's share of the vertices."),
        "a": Declared("The edge probability inside the planted set is a·log n/n."),
        "b": Declared("Every other edge probability is b·log n/n."),
        "K": declared.K,
    }
    solvable = (Solvable(("a",), ("b",), _rates, usual=True), Solvable(("b",), ("a",), _rates))
    axes, formula = ("a", "b"), r"$\rho\,f(a,b)=1$"

    def setup(self, n: Any, rho: Any, a: Any, b: Any) -> dict[str, Parameter]:
        n, rho = checks.order(n), checks.probability(rho, "rho", ends=False)
        a, b = checks.rate(a, "a", zero=True), checks.rate(b, "b", zero=True)
        self.rho, self.a, self.b = float(rho), float(a), float(b)
        self.P = checks.edge_probabilities([[("a", a), ("b", b)], [("b", b), ("b", b)]], n)
        self.set_sizes(n, (rho, 1 - rho))
        return {"n": n, "rho": rho, "a": a, "b": b}

    @classmethod
    def signal_of(cls, n: float, rho: float, a: float, b: float) -> float:
        return rho * f(a, b)
