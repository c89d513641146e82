"""The named block models."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from planted.arrays import Floats
from planted.errors import InputError
from planted.models import checks
from planted.models.block import BlockModel, Parameter, Vector
from planted.models.numbers import Number, exact
from planted.theory.divergence import closest, delta_plus, f
from planted.theory.profiles import mean_profiles

Matrix = Sequence[Sequence[Number]] | Floats
Named = tuple[tuple[tuple[str, object], ...], ...]


class PDS(BlockModel):
    """Planted dense subgraph: edge probability a·log n/n inside a set of ⌊ρn⌋ vertices, b·log n/n elsewhere.

    >>> round(PDS(n=1000, rho=0.25, a=10, b=1).signal, 4)
    0.6049
    """

    name, planted, censored = "pds", True, False

    def __init__(self, n: Number, rho: Number, a: Number, b: Number) -> None:
        n, rho = checks.order(n), checks.probability(rho, "rho", ends=False)
        a, b = checks.rate(a, "a", zero=True), checks.rate(b, "b", zero=True)
        self.rho, self.a, self.b = float(rho), float(a), float(b)
        P = checks.edge_probabilities([[("a", a), ("b", b)], [("b", b), ("b", b)]], n)
        super().__init__({"n": n, "rho": rho, "a": a, "b": b}, n, (rho, 1 - rho), P, 1.0)

    @cached_property
    def signal(self) -> float:
        """ρ·f(a, b)."""
        return self.rho * f(self.a, self.b)


class CPDS(BlockModel):
    """Censored planted dense subgraph: p inside the set, q elsewhere, revealed with chance t·log n/n."""

    name, planted, censored = "cpds", True, True

    def __init__(self, n: Number, rho: Number, t: Number, p: Number, q: Number) -> None:
        n, rho, t = (
            checks.order(n),
            checks.probability(rho, "rho", ends=False),
            checks.rate(t, "t", zero=True),
        )
        p, q = checks.probability(p, "p", ends=True), checks.probability(q, "q", ends=True)
        self.rho, self.t, self.p, self.q = float(rho), float(t), float(p), float(q)
        P = np.array([[self.p, self.q], [self.q, self.q]])
        alpha = checks.scaled(t, "t", n, "α")
        super().__init__({"n": n, "rho": rho, "t": t, "p": p, "q": q}, n, (rho, 1 - rho), P, alpha)

    @cached_property
    def signal(self) -> float:
        """t·ρ·Δ₊(p, q)."""
        return self.t * self.rho * delta_plus(self.p, self.q)


class CSBM(BlockModel):
    """Censored block model: give p1, p2 and q for two communities, or a list `rho` and a matrix `P`."""

    name, planted, censored = "csbm", False, True

    def __init__(
        self,
        n: Number,
        rho: Number | Sequence[Number],
        t: Number,
        p1: Number | None = None,
        p2: Number | None = None,
        q: Number | None = None,
        P: Matrix | None = None,
    ) -> None:
        n, shares, t = checks.order(n), checks.shares(rho), checks.rate(t, "t", zero=True)
        rows, named = _matrix({"p1": p1, "p2": p2, "q": q}, "P", P, len(shares))
        chances = [
            [float(checks.probability(value, name, ends=False)) for name, value in row] for row in rows
        ]
        self.t = float(t)
        parameters = {"n": n, "rho": shares if len(shares) > 2 else shares[0], "t": t, **named}
        super().__init__(parameters, n, shares, np.array(chances), checks.scaled(t, "t", n, "α"))

    @cached_property
    def signal(self) -> float:
        """t/t_c."""
        return self.t * closest(mean_profiles(self))


class SBM(BlockModel):
    """Uncensored block model, P = Q·log n/n: give a1, a2 and b, or a list `rho` and a matrix `Q`."""

    name, planted, censored = "sbm", False, False

    def __init__(
        self,
        n: Number,
        rho: Number | Sequence[Number],
        a1: Number | None = None,
        a2: Number | None = None,
        b: Number | None = None,
        Q: Matrix | None = None,
    ) -> None:
        n, shares = checks.order(n), checks.shares(rho)
        rows, named = _matrix({"a1": a1, "a2": a2, "b": b}, "Q", Q, len(shares))
        rates = [[(name, checks.rate(value, name, zero=False)) for name, value in row] for row in rows]
        self.Q = np.array([[float(value) for _, value in row] for row in rates])
        parameters = {"n": n, "rho": shares if len(shares) > 2 else shares[0], **named}
        super().__init__(parameters, n, shares, checks.edge_probabilities(rates, n), 1.0)

    @cached_property
    def signal(self) -> float:
        """The least Δ₊(ρ∘Q_i, ρ∘Q_j)."""
        return closest(self.shares * self.Q)


MODELS: dict[str, type[BlockModel]] = {model.name: model for model in (PDS, CPDS, CSBM, SBM)}


def _matrix(
    scalars: dict[str, Number | None], name: str, matrix: Matrix | None, k: int
) -> tuple[Named, dict[str, Parameter]]:
    """Each entry with its name, and the parameters. A 2×2 matrix is the same model as its three scalars."""
    first, second, between = scalars
    given = [value is not None for value in scalars.values()]
    if any(given) if matrix is not None else not all(given) or k > 2:
        raise InputError(
            f"give either {first}, {second} and {between} (two communities), or the matrix {name}"
        )
    rows: tuple[Vector, ...]
    if matrix is None:
        x, y, z = (exact(value, key) for key, value in scalars.items())
        rows = ((x, z), (z, y))
    else:
        rows = checks.symmetric(matrix, name, k)
    if k > 2:
        return tuple(tuple((f"an entry of {name}", x) for x in row) for row in rows), {name: rows}
    (x, z), (_, y) = rows
    return (((first, x), (between, z)), ((between, z), (second, y))), {first: x, second: y, between: z}
