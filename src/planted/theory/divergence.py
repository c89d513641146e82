"""The divergences that set the thresholds of exact recovery."""

import math
from collections.abc import Iterable
from itertools import combinations


def chernoff_hellinger(mu: Iterable[float], nu: Iterable[float]) -> float:
    """Δ₊(μ, ν) = max over ξ in [0, 1] of Σ ξμ + (1−ξ)ν − μ^ξ ν^(1−ξ), extended to zeros by continuity.

    >>> round(chernoff_hellinger([9.0], [1.0]), 6)
    2.063146
    """
    return chernoff_point(mu, nu)[1]


def chernoff_point(mu: Iterable[float], nu: Iterable[float]) -> tuple[float, float]:
    """The ξ that attains Δ₊(μ, ν), and Δ₊ itself."""
    pairs = [(float(m), float(v)) for m, v in zip(mu, nu, strict=True) if m != v]
    only_mu = sum(m for m, v in pairs if v == 0)
    only_nu = sum(v for m, v in pairs if m == 0)
    terms = [(v, math.log1p((m - v) / v) if m > v / 2 else math.log(m / v)) for m, v in pairs if m and v]

    # With r = log(μ/ν) a term is ν[ξ·g(r) − g(ξr)], g(x) = eˣ − 1 − x, which does not cancel near μ = ν.
    offset = only_mu - only_nu + sum(v * _exp_remainder(r) for v, r in terms)
    xi, low, high = 0.5, 0.0, 1.0
    for _ in range(60):  # Newton's method on a decreasing slope, inside a bracket
        slope = offset - sum(v * r * math.expm1(xi * r) for v, r in terms)
        if slope == 0:
            break
        low, high = (xi, high) if slope > 0 else (low, xi)
        curvature = sum(v * r * r * math.exp(xi * r) for v, r in terms)
        step = slope / curvature if curvature else math.inf
        if abs(step) < 1e-14:
            break
        xi = xi + step if low < xi + step < high else (low + high) / 2
    return xi, only_nu + xi * offset - sum(v * _exp_remainder(xi * r) for v, r in terms)


def _exp_remainder(x: float) -> float:
    return math.expm1(x) - x if abs(x) > 1e-3 else x * x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x / 120)))


def f(a: float, b: float) -> float:
    """f(a, b) = a − τ log(e·a/τ), τ = (a−b)/(log a − log b): equation (1.3) of the dense-subgraph paper.

    It is Δ₊ of two vectors of length one.

    >>> f(4, 0), f(3, 3)
    (4.0, 0.0)
    """
    return chernoff_hellinger([a], [b])


def delta_plus(p: float, q: float) -> float:
    """Δ₊(p, q) = Δ₊((p, 1−p), (q, 1−q)): Definition 1.2 of the dense-subgraph paper."""
    return chernoff_hellinger([p, 1 - p], [q, 1 - q])


def closest(profiles: Iterable[Iterable[float]]) -> float:
    """The least Δ₊ between two of the profiles."""
    return min(chernoff_hellinger(mu, nu) for mu, nu in combinations(profiles, 2))
